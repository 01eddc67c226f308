package providertest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

// Say answers with text, whole.
func Say(text string) Handler { return func(w *Response, _ Request) { w.Text(text) } }

// Fail answers with an error status. A client retries 408, 409, 429 and 5xx, without waiting.
func Fail(status int, message string) Handler {
	return func(w *Response, _ Request) { w.Fail(status, message) }
}

// CutOff answers with text that an output limit cut off.
func CutOff(text string) Handler {
	return func(w *Response, _ Request) {
		w.Text(text)
		w.Finish("length")
	}
}

// Hang sends text and then nothing more, until the client hangs up.
func Hang(text string) Handler {
	return func(w *Response, _ Request) {
		w.Text(text)
		w.Hold(nil)
	}
}

// A Response streams one reply. When the handler returns, the reply is finished
// in the ordinary way unless Finish, Fail or Drop has ended it.
type Response struct {
	w           http.ResponseWriter
	gone        <-chan struct{}
	promptBytes int
	sentBytes   int
	calls       int
	ended       bool
}

type object = map[string]any

// Text sends text in small chunks.
func (r *Response) Text(text string) {
	for _, piece := range r.pieces(text) {
		r.delta(object{"content": piece})
	}
}

// Reasoning sends thinking.
func (r *Response) Reasoning(text string) {
	for _, piece := range r.pieces(text) {
		r.delta(object{"reasoning_content": piece})
	}
}

// Call sends a tool call, with its arguments split across chunks.
func (r *Response) Call(name, arguments string) {
	index := r.calls
	r.calls++
	r.delta(object{"tool_calls": []object{{"index": index, "id": fmt.Sprint("call_", index), "type": "function", "function": object{"name": name}}}})
	for _, piece := range r.pieces(arguments) {
		r.delta(object{"tool_calls": []object{{"index": index, "function": object{"arguments": piece}}}})
	}
}

// Hold waits until release is closed, and reports false if the client hung up
// first. With a nil channel it waits for that.
func (r *Response) Hold(release <-chan struct{}) bool {
	select {
	case <-release:
		return true
	case <-r.gone:
		r.ended = true
		return false
	}
}

// Finish ends the reply with a finish reason, and usage of a token for four bytes.
func (r *Response) Finish(reason string) {
	r.event(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": reason}}})
	r.event(object{"choices": []object{}, "usage": object{"prompt_tokens": (r.promptBytes + 3) / 4, "completion_tokens": (r.sentBytes + 3) / 4}})
	fmt.Fprint(r.w, "data: [DONE]\n\n")
	r.ended = true
}

// Fail answers with an error status, in place of a reply. It asks for no wait
// before a retry, unless the handler has set Retry-After.
func (r *Response) Fail(status int, message string) {
	if r.Header().Get("Retry-After") == "" {
		r.Header().Set("Retry-After", "0")
	}
	r.Header().Set("Content-Type", "application/json")
	r.w.WriteHeader(status)
	_ = json.NewEncoder(r.w).Encode(object{"error": object{"message": message}})
	r.ended = true
}

// Drop breaks the connection, as a server that dies does. It doesn't return.
func (r *Response) Drop() { panic(http.ErrAbortHandler) }

// Header returns the response's headers, to set before anything is sent.
func (r *Response) Header() http.Header { return r.w.Header() }

func (r *Response) end() {
	switch {
	case r.ended:
	case r.calls > 0:
		r.Finish("tool_calls")
	default:
		r.Finish("stop")
	}
}

func (r *Response) pieces(text string) (pieces []string) {
	r.sentBytes += len(text)
	runes := []rune(text)
	for piece := range slices.Chunk(runes, max(11, len(runes)/200)) {
		pieces = append(pieces, string(piece))
	}
	return pieces
}

func (r *Response) delta(delta object) {
	r.event(object{"choices": []object{{"index": 0, "delta": delta}}})
}

func (r *Response) event(chunk object) {
	data, _ := json.Marshal(chunk) // maps of strings and numbers always encode
	r.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(r.w, "data: %s\n\n", data)
	_ = http.NewResponseController(r.w).Flush() // fails only when the client has gone
}
