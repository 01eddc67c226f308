package provider

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// read takes the reply from the command's standard output, in its preset's format.
func (c *command) read(output io.Reader, got *collector) error {
	take := c.takeClaude
	switch c.preset {
	case AnyCommand:
		return readPlain(output, got)
	case Codex:
		take = c.takeCodex
	}
	err := readLines(output, func(line string) error { return cmp.Or(take(gjson.Parse(line), got), got.overLimit()) })
	if errors.Is(err, bufio.ErrTooLong) {
		return tooLarge(c.source)
	}
	return err
}

// readPlain passes output on as it comes, never dividing a character.
func readPlain(output io.Reader, got *collector) error {
	chunks := bufio.NewScanner(output)
	chunks.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		for start := max(0, end-utf8.UTFMax+1); start < end && !atEOF; start++ {
			if !utf8.FullRune(data[start:]) {
				end = start
			}
		}
		if end == 0 {
			return 0, nil, nil
		}
		return end, data[:end], nil
	})
	for chunks.Scan() {
		got.addText(chunks.Text())
		if err := got.overLimit(); err != nil {
			return err
		}
	}
	got.reason = "stop"
	return chunks.Err()
}

func (c *command) takeClaude(line gjson.Result, got *collector) error {
	switch line.Get("type").Str {
	case "stream_event":
		if line.Get("event.content_block.type").Str == "tool_use" {
			return c.usedTool(line.Get("event.content_block.name").Str)
		}
		delta := line.Get("event.delta")
		got.addReasoning(delta.Get("thinking").Str)
		got.addText(delta.Get("text").Str)
		if delta.Get("stop_reason").Str == "max_tokens" {
			got.reason = "length"
		}
	case "system":
		if line.Get("subtype").Str == "api_retry" {
			got.on(Event{Kind: Retry, Text: saying(c.source+" is trying again", quote(line.Get("error").Str, ""))})
		}
	case "result":
		usage := line.Get("usage")
		got.usage.Input = int(usage.Get("input_tokens").Int() + usage.Get("cache_read_input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int())
		got.usage.Output = int(usage.Get("output_tokens").Int())
		if line.Get("is_error").Bool() || line.Get("subtype").Str != "success" {
			return c.failed("failed", cmp.Or(line.Get("result").Str, joined(line, "errors"), line.Get("subtype").Str))
		}
		if got.text.Len() == 0 { // it didn't stream
			got.addText(line.Get("result").Str)
		}
		got.reason = cmp.Or(got.reason, "stop")
	}
	return nil
}

func (c *command) takeCodex(line gjson.Result, got *collector) error {
	switch event := line.Get("type").Str; event {
	case "item.started", "item.completed":
		text := ""
		if event == "item.completed" {
			text = line.Get("item.text").Str
		}
		switch kind := line.Get("item.type").Str; kind {
		case "agent_message":
			if text != "" && got.text.Len() > 0 {
				text = "\n" + text
			}
			got.addText(text)
		case "reasoning":
			got.addReasoning(text)
		case "error", "todo_list": // a warning or a plan, after which it carries on
		default:
			return c.usedTool(kind)
		}
	case "error":
		got.on(Event{Kind: Retry, Text: saying(c.source+" reports", quote(line.Get("message").Str, ""))})
	case "turn.failed":
		return c.failed("failed", line.Get("error.message").Str)
	case "turn.completed":
		got.reason = "stop"
		got.usage = Usage{Input: int(line.Get("usage.input_tokens").Int()), Output: int(line.Get("usage.output_tokens").Int())}
	}
	return nil
}

func (c *command) usedTool(name string) *Error {
	return &Error{Kind: Rejected, Message: c.source + " tried to use a tool (" + quote(name, "") + ") and was stopped", Advice: "Try again, or choose a model on a server."}
}
