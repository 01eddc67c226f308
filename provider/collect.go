package provider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// A collector builds a Reply from the pieces of one attempt, whatever protocol
// they came in, and tells the caller of each.
type collector struct {
	on     func(Event)
	source string // who is answering, for messages
	key    string

	think      thinkSplitter
	text, echo strings.Builder
	held       string // text that may be the start of the key
	calls      []*partialCall
	size       int  // bytes of text, reasoning and tool calls
	reasoned   bool // some of them were reasoning
	reason     string
	usage      Usage
}

type partialCall struct {
	ToolCall
	index     int
	arguments strings.Builder
	told      bool
}

func (c *collector) addText(piece string) {
	c.size += len(piece)
	c.route(c.think.write(piece))
}

func (c *collector) addReasoning(piece string) {
	c.size += len(piece)
	c.route(piece, "")
}

func (c *collector) route(reasoning, text string) {
	if reasoning != "" {
		c.reasoned = true
		c.on(Event{Kind: Reasoning, Text: reasoning})
	}
	c.emit(c.withoutKey(text))
}

func (c *collector) emit(text string) {
	if text != "" {
		c.text.WriteString(text)
		c.on(Event{Kind: Text, Text: text})
	}
}

// withoutKey keeps the key out of a draft, should a server echo it. Short keys
// are left alone: they are placeholders, such as "ollama", that prose may hold.
func (c *collector) withoutKey(text string) string {
	const shortestSecret = 16
	if len(c.key) < shortestSecret {
		return text
	}
	text = strings.ReplaceAll(c.held+text, c.key, keyStandIn)
	cut := max(0, len(text)-len(c.key))
	for !strings.HasPrefix(c.key, text[cut:]) {
		cut++
	}
	c.held = text[cut:]
	return text[:cut]
}

// addCall takes a piece of a tool call. Servers tell calls apart by index, by
// ID or, when every call comes whole, by neither.
func (c *collector) addCall(index int, piece ToolCall) {
	c.size += len(piece.ID) + len(piece.Name) + len(piece.Arguments) + len(piece.Extra)
	var call *partialCall
	for i := len(c.calls) - 1; i >= 0 && call == nil; i-- {
		if c.calls[i].index == index {
			call = c.calls[i]
		}
	}
	if call == nil || (piece.ID != "" && call.ID != "" && piece.ID != call.ID) || (call.told && piece.Name != "" && piece.Arguments != "") {
		call = &partialCall{index: index}
		c.calls = append(c.calls, call)
	}
	call.ID, call.Name, call.Extra = cmp.Or(call.ID, piece.ID), cmp.Or(call.Name, piece.Name), cmp.Or(call.Extra, piece.Extra)
	call.arguments.WriteString(piece.Arguments)
	// Long arguments wait for the end, so that they aren't parsed again at every brace.
	const short = 8 << 10
	if call.Name != "" && call.arguments.Len() < short && strings.HasSuffix(strings.TrimSpace(piece.Arguments), "}") && json.Valid([]byte(call.arguments.String())) {
		c.tell(call)
	}
}

func (c *collector) tell(call *partialCall) {
	call.Arguments = call.arguments.String()
	if !call.told {
		call.told = true
		c.on(Event{Kind: ToolCalled, Call: call.ToolCall})
	}
}

// overLimit stops a reply that runs away.
func (c *collector) overLimit() error {
	const maxCalls = 256
	if c.size > MaxReply || len(c.calls) > maxCalls {
		return tooLarge(c.source)
	}
	return nil
}

func tooLarge(source string) *Error {
	return &Error{
		Kind:    TooLarge,
		Message: fmt.Sprintf("the reply from %s passed the limit of %d MiB and was stopped", source, MaxReply>>20),
		Advice:  "The model is probably repeating itself: try again, or choose another model.",
	}
}

// end returns what arrived and, unless err already says why it failed, judges whether it is whole.
func (c *collector) end(req Request, err error) (Reply, error) {
	c.route(c.think.flush())
	c.emit(c.held)
	reply := Reply{Text: c.text.String(), Reasoning: c.echo.String(), Finish: Interrupted, Usage: c.usage}
	if reply.Usage.Total() == 0 && c.size > 0 {
		reply.Usage = Usage{Input: promptTokens(req), Output: tokens(c.size), Estimated: true}
	}
	if err == nil {
		reply.Finish, err = c.judge(strings.TrimSpace(reply.Text) != "")
	}
	for i, call := range c.calls {
		if call.told || reply.Finish == Tools {
			call.ID = cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", len(req.Messages), i))
			c.tell(call)
			reply.ToolCalls = append(reply.ToolCalls, call.ToolCall)
		}
	}
	return reply, err
}

func (c *collector) judge(hasText bool) (Finish, error) {
	stopped := c.reason == "stop" || c.reason == "tool_calls" || c.reason == "function_call"
	switch {
	case stopped && len(c.calls) > 0:
		return Tools, nil
	case c.reason == "stop" && hasText:
		return Stop, nil
	case c.reason == "length" && (hasText || len(c.calls) > 0):
		return Length, nil
	case c.reason == "length":
		return Length, &Error{
			Kind:    Empty,
			Message: "the model used up its output limit on reasoning, before it wrote any reply",
			Advice:  "Raise or remove max_tokens in the settings, give a local server a larger context, or choose a model that reasons less.",
		}
	case c.reason == "stop" && c.reasoned:
		return Interrupted, &Error{Kind: Empty, Message: c.source + " sent reasoning but no reply", Advice: "Try again, or choose another model."}
	case c.reason == "stop":
		return Interrupted, &Error{Kind: Empty, Message: c.source + " sent an empty reply", Advice: "Try again. On a local server, check that the prompt fits the model's context."}
	case c.reason == "content_filter":
		return Interrupted, &Error{Kind: Filtered, Message: c.source + " stopped the reply with its content filter", Advice: filterAdvice}
	case c.reason == "" && c.size == 0:
		return Interrupted, &Error{Kind: Broken, Message: c.source + " ended the reply before any text", Advice: "Try again. On a local server, check its log and that the prompt fits the model's context."}
	case c.reason == "":
		return Interrupted, &Error{Kind: Broken, Message: "the reply from " + c.source + " ended before it was finished", Advice: serverAdvice}
	default:
		return Interrupted, &Error{Kind: Broken, Message: c.source + " stopped the reply early (" + quote(c.reason, c.key) + ")", Advice: serverAdvice}
	}
}
