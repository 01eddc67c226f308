package provider

import (
	"context"
	"fmt"
)

// smallestContext is a little under the smallest context that a local server
// uses by default. A shorter prompt fits, and a lower count is no sign of a cut.
const smallestContext = 2000

// tokens estimates from UTF-8 bytes, which holds up across scripts better than characters do.
func tokens(bytes int) int { return (bytes + 3) / 4 }

// promptParts yields every text that req sends.
func promptParts(req Request) []string {
	parts := []string{req.System}
	for _, m := range req.Messages {
		parts = append(parts, m.Text)
		for _, call := range m.ToolCalls {
			parts = append(parts, call.Arguments)
		}
	}
	for _, tool := range req.Tools {
		parts = append(parts, tool.Name, tool.Description)
	}
	return parts
}

func promptBytes(req Request) (n int) {
	for _, part := range promptParts(req) {
		n += len(part)
	}
	return n
}

func promptTokens(req Request) int { return tokens(promptBytes(req)) }

// fewestTokens is a count that no tokenizer should fall below. The estimate runs
// up to 27% high on prose, and more on the padding and rules that tokenizers merge.
func fewestTokens(req Request) int {
	n := 0
	for _, part := range promptParts(req) {
		for i := range len(part) {
			if i < 2 || part[i] != part[i-1] || part[i] != part[i-2] {
				n++
			}
		}
	}
	return tokens(n) * 7 / 10
}

// checkFit refuses a prompt that can't fit the context which a local server lists.
func (s *server) checkFit(ctx context.Context, req Request) error {
	fewest := fewestTokens(req)
	if !s.preset.Local || fewest < smallestContext {
		return nil
	}
	if limit := s.listedContext(ctx); limit > 0 && fewest > limit {
		return &Error{
			Kind:    Overflow,
			Message: fmt.Sprintf("the prompt is about %d tokens, and the model on %s has a context of %d", promptTokens(req), s.host, limit),
			Advice:  s.overflowAdvice(),
		}
	}
	return nil
}

// checkRead notices a local server that read only part of the prompt and said nothing.
func (s *server) checkRead(req Request, used Usage) error {
	if !s.local || used.Input < smallestContext || used.Input >= fewestTokens(req) {
		return nil
	}
	return &Error{
		Kind:    Overflow,
		Message: fmt.Sprintf("%s read only %d tokens of a prompt of about %d, so the reply ignores part of it", s.host, used.Input, promptTokens(req)),
		Advice:  s.overflowAdvice(),
	}
}
