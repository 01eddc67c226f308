package providertest

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// scriptedModel writes a model of about 300 KB, in the GGUF format, that answers
// every prompt with reply. Each piece of the reply is one token, and the weights
// lead from each to the next. A prompt costs one token a byte.
func scriptedModel(reply string) []byte {
	const (
		width                        = 64
		endToken                     = 2
		normal, unknown, control, by = 1, 2, 3, 6 // the kinds of token
		space                        = "\u2581"
	)
	texts, kinds := []string{"<unk>", "<s>", "<|im_end|>", "<|im_start|>"}, []int32{unknown, control, control, control}
	for b := range 256 {
		texts, kinds = append(texts, fmt.Sprintf("<0x%02X>", b)), append(kinds, by)
	}
	first := len(texts) + 1
	pieces := distinctPieces(reply, width-4)
	for _, piece := range append([]string{" "}, pieces...) {
		texts, kinds = append(texts, strings.ReplaceAll(piece, " ", space)), append(kinds, normal)
	}

	// Dimension 0 means "the reply hasn't begun", and dimension n "after piece n".
	size := len(texts)
	embedding, output := make([]float32, size*width), make([]float32, size*width)
	for token := range size {
		embedding[token*width+max(0, token-first+1)] = 1
	}
	for i := range pieces {
		output[(first+i)*width+i] = 5
	}
	output[endToken*width+len(pieces)] = 5

	var file gguf
	file.set("general.architecture", "llama")
	file.set("general.name", ModelName)
	file.set("general.file_type", uint32(0))
	file.set("llama.context_length", uint32(RealContext))
	file.set("llama.embedding_length", uint32(width))
	file.set("llama.block_count", uint32(1))
	file.set("llama.feed_forward_length", uint32(width))
	file.set("llama.vocab_size", uint32(size))
	file.set("llama.attention.head_count", uint32(1))
	file.set("llama.attention.head_count_kv", uint32(1))
	file.set("llama.rope.dimension_count", uint32(width))
	file.set("llama.attention.layer_norm_rms_epsilon", float32(1e-5))
	file.set("tokenizer.ggml.model", "llama")
	file.set("tokenizer.ggml.tokens", texts)
	file.set("tokenizer.ggml.scores", make([]float32, size))
	file.set("tokenizer.ggml.token_type", kinds)
	file.set("tokenizer.ggml.bos_token_id", uint32(1))
	file.set("tokenizer.ggml.eos_token_id", uint32(endToken))
	file.set("tokenizer.ggml.unknown_token_id", uint32(0))
	file.set("tokenizer.ggml.add_bos_token", false)
	file.set("tokenizer.ggml.add_space_prefix", false)
	file.set("tokenizer.chat_template", jinjaTemplate)
	file.tensor("token_embd", embedding, width, uint64(size))
	file.tensor("output", output, width, uint64(size))
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		file.tensor(name, slices.Repeat([]float32{1}, width), width)
	}
	for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"} {
		file.tensor("blk.0."+name, make([]float32, width*width), width, width)
	}
	return file.bytes()
}

// distinctPieces splits text into at most n pieces, all different, since equal
// tokens would share a successor.
func distinctPieces(text string, n int) (pieces []string) {
	rest := []rune(text)
	size := max(12, len(rest)/n+1)
	for len(rest) > 0 {
		end := min(size, len(rest))
		for end < len(rest) && slices.Contains(pieces, string(rest[:end])) {
			end++
		}
		// A last piece of one character would be chosen for that character in a prompt.
		if piece := string(rest[:end]); len(pieces) > 0 && (end == 1 || slices.Contains(pieces, piece)) {
			pieces[len(pieces)-1] += piece
		} else {
			pieces = append(pieces, piece)
		}
		rest = rest[end:]
	}
	return pieces
}

// A gguf is a model file being written.
type gguf struct {
	keys, tensors       uint64
	header, index, data []byte
}

func (g *gguf) set(key string, value any) {
	const uint32s, int32s, float32s, bools, texts, arrays uint32 = 4, 5, 6, 7, 8, 9
	g.keys++
	g.header = pack(g.header, key)
	switch v := value.(type) {
	case uint32:
		g.header = pack(g.header, uint32s, v)
	case float32:
		g.header = pack(g.header, float32s, v)
	case bool:
		g.header = pack(g.header, bools, v)
	case string:
		g.header = pack(g.header, texts, v)
	case []int32:
		g.header = pack(g.header, arrays, int32s, uint64(len(v)), v)
	case []float32:
		g.header = pack(g.header, arrays, float32s, uint64(len(v)), v)
	case []string:
		g.header = pack(g.header, arrays, texts, uint64(len(v)))
		for _, text := range v {
			g.header = pack(g.header, text)
		}
	}
}

func (g *gguf) tensor(name string, values []float32, shape ...uint64) {
	const float32Tensor uint32 = 0
	g.tensors++
	g.index = pack(g.index, name+".weight", uint32(len(shape)), shape, float32Tensor, uint64(len(g.data)))
	g.data = pack(g.data, values)
}

func (g *gguf) bytes() []byte {
	const version, alignment = 3, 32
	head := pack([]byte("GGUF"), uint32(version), g.tensors, g.keys, g.header, g.index)
	return slices.Concat(head, make([]byte, -len(head)&(alignment-1)), g.data)
}

// pack appends values in little-endian order, and strings after their length.
func pack(out []byte, values ...any) []byte {
	for _, value := range values {
		if text, ok := value.(string); ok {
			out = append(pack(out, uint64(len(text))), text...)
			continue
		}
		var err error
		if out, err = binary.Append(out, binary.LittleEndian, value); err != nil {
			panic(err) // a value without a fixed size
		}
	}
	return out
}
