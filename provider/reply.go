package provider

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// maxLine allows a whole reply in one line of JSON, every byte escaped.
const maxLine = 6*MaxReply + 64<<10

func lineScanner(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	return lines
}

// errDone ends the reading of a stream that said it is over.
var errDone = errors.New("the stream is over")

// readReply reads a response of any of the three forms into got.
func (s *server) readReply(ctx context.Context, body io.Reader, contentType string, d *dialect, got *collector) error {
	take := func(data string) error {
		if ctx.Err() != nil { // chunks may be buffered still
			return ctx.Err()
		}
		return cmp.Or(s.take(strings.TrimSpace(data), d, got), got.overLimit())
	}
	var err error
	switch contentType = strings.ToLower(contentType); {
	case strings.Contains(contentType, "event-stream"):
		err = s.readEvents(body, take)
	case strings.Contains(contentType, "ndjson"):
		err = readLines(body, take)
	default:
		err = s.readDocument(body, take)
	}

	_, explained := errors.AsType[*Error](err)
	switch {
	case err == nil || errors.Is(err, errDone):
		return nil
	case explained || errors.Is(err, errOtherAPI):
		return err
	case errors.Is(err, bufio.ErrTooLong):
		return tooLarge(s.host)
	case got.reason != "" && !errors.Is(context.Cause(ctx), context.Canceled):
		return nil // only the usage was still to come
	default:
		return &Error{Kind: Broken, Message: "the connection to " + s.host + " broke before the reply was finished", Advice: serverAdvice, transient: true}
	}
}

// readEvents reads server-sent events. The SDK's reader can't be used: it drops a
// last event with no blank line after it, and the "error:" lines of older llama.cpp.
func (s *server) readEvents(body io.Reader, take func(string) error) error {
	var data strings.Builder
	failed := false
	dispatch := func() error {
		defer func() { data.Reset(); failed = false }()
		if failed {
			return s.explain(readComplaint(data.String()))
		}
		return take(data.String())
	}
	err := readLines(body, func(line string) error {
		field, value, _ := strings.Cut(strings.TrimPrefix(line, "\ufeff"), ":")
		switch {
		case line == "":
			return dispatch()
		case field == "event":
			failed = strings.TrimSpace(value) == "error"
		case field == "data" || field == "error":
			failed = failed || field == "error"
			data.WriteString(value + "\n")
		case strings.HasPrefix(line, `{"error"`): // a plain body under the wrong type
			return take(line)
		}
		if data.Len() > maxLine {
			return bufio.ErrTooLong
		}
		return nil
	})
	if last := strings.TrimSpace(data.String()); failed || gjson.Valid(last) { // else it was cut short
		return cmp.Or(dispatch(), err)
	}
	return err
}

func readLines(body io.Reader, take func(string) error) error {
	lines := lineScanner(body)
	for lines.Scan() {
		if err := take(lines.Text()); err != nil {
			return cmp.Or(lines.Err(), err) // a broken connection explains half a line
		}
	}
	return lines.Err()
}

// readDocument reads a body that isn't labelled as a stream: a whole reply, an
// error, a web page, or a stream all the same.
func (s *server) readDocument(body io.Reader, take func(string) error) error {
	buffered := bufio.NewReader(body)
	if start, _ := buffered.Peek(len("data:")); string(start) == "data:" {
		return s.readEvents(buffered, take)
	}
	data, err := io.ReadAll(io.LimitReader(buffered, maxLine))
	switch document := gjson.ParseBytes(data); {
	case err != nil:
		return err
	case len(data) == maxLine:
		return bufio.ErrTooLong
	case !gjson.ValidBytes(data):
		return s.notAPI(string(data))
	case !document.Get("choices").Exists() && !document.Get("done").Exists():
		return cmp.Or[error](s.errorIn(document), s.notAPI(string(data)))
	default:
		return take(string(data))
	}
}

func (s *server) notAPI(body string) *Error {
	words := quote(readComplaint(body).message, s.config.Key)
	return &Error{Kind: BadReply, Message: saying(s.host+" answered with something that isn't a model's reply", words), Advice: addressAdvice}
}

// errorIn returns the failure that a document reports under a success status, if any.
func (s *server) errorIn(document gjson.Result) error {
	for _, holder := range []gjson.Result{document, document.Get("0"), document.Get("x_groq"), document.Get("choices.0")} {
		if e := holder.Get("error"); e.Str != "" || (e.IsObject() && len(e.Map()) > 0) {
			return s.explain(readComplaint(holder.Raw))
		}
	}
	if document.Get("object").Str == "error" {
		return s.explain(readComplaint(document.Raw))
	}
	return nil
}

// take reads one chunk, or one whole reply.
func (s *server) take(data string, d *dialect, got *collector) error {
	switch {
	case data == "":
		return nil
	case data == "[DONE]":
		return errDone
	case !gjson.Valid(data) && strings.HasPrefix(data, "{"):
		// Skipping it could leave a hole in the middle of a file.
		return &Error{Kind: BadReply, Message: "part of the reply from " + s.host + " was damaged", Advice: serverAdvice}
	}
	chunk := gjson.Parse(data)
	if chunk.Get("system_fingerprint").Str == "fp_ollama" && !d.native && !d.noNative && got.size == 0 {
		d.native = true // this endpoint may have cut the prompt already
		return errOtherAPI
	}
	if chunk.Get("done").Exists() {
		takeNative(chunk, d, got)
	} else {
		takeChat(chunk, got)
	}
	return s.errorIn(chunk)
}

func takeChat(chunk gjson.Result, got *collector) {
	for _, usage := range []gjson.Result{chunk.Get("usage"), chunk.Get("x_groq.usage")} {
		got.usage.Input = cmp.Or(int(usage.Get("prompt_tokens").Int()), got.usage.Input)
		got.usage.Output = cmp.Or(int(usage.Get("completion_tokens").Int()), got.usage.Output)
	}
	choice := chunk.Get("choices.0")
	delta := choice.Get("delta")
	if !delta.IsObject() {
		delta = choice.Get("message")
	}
	// OpenRouter sends the same reasoning under two names.
	echo := delta.Get("reasoning_content").Str
	got.echo.WriteString(echo)
	got.addReasoning(cmp.Or(echo, delta.Get("reasoning").Str, joined(delta, "reasoning_details.#.text"), joined(delta, "reasoning_details.#.summary")))
	got.addText(cmp.Or(delta.Get("content").Str, joined(delta, "content.#.text"), delta.Get("refusal").Str))
	takeCalls(delta, got)
	// A later "stop" must not hide an earlier cut.
	if reason := choice.Get("finish_reason").Str; reason != "" && (got.reason == "" || got.reason == "stop") {
		got.reason = reason
	}
}

func takeCalls(message gjson.Result, got *collector) {
	for position, call := range message.Get("tool_calls").Array() {
		if index := call.Get("index"); index.Type == gjson.Number {
			position = int(index.Int())
		}
		got.addCall(position, ToolCall{
			ID:        call.Get("id").Str,
			Name:      call.Get("function.name").Str,
			Arguments: call.Get("function.arguments").String(), // a string, or from Ollama an object
			Extra:     call.Get("extra_content").Raw,
		})
	}
}

func joined(value gjson.Result, path string) string {
	var text strings.Builder
	for _, part := range value.Get(path).Array() {
		text.WriteString(part.Str)
	}
	return text.String()
}
