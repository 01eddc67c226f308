// Package provider makes one streamed model call, to an OpenAI-compatible server,
// to Ollama's native API or through a command. It knows nothing of skills.
package provider

import (
	"context"
	"time"
)

// MaxReply is the most that one reply may hold, in bytes, reasoning included.
const MaxReply = 2 << 20

// A Model answers requests. It is safe for concurrent use.
type Model interface {
	// Stream sends req and calls on, which may be nil, as the reply arrives. The
	// calls come one at a time and end before Stream returns.
	//
	// The Reply holds what arrived, also with an error. The error is ctx.Err()
	// after a cancel, and otherwise an *Error. A reply that has text but was cut
	// off by a length limit is no error: its Finish is Length.
	Stream(ctx context.Context, req Request, on func(Event)) (Reply, error)
}

// New checks c and returns its model. It connects nowhere and starts nothing.
func New(c Config) (Model, error) {
	preset, err := c.preset()
	if err != nil {
		return nil, err
	}
	if preset.RunsCommand() {
		return newCommand(c, preset)
	}
	s, err := newServer(c, preset)
	if err != nil {
		return nil, err
	}
	if c.Model == "" {
		return nil, &Error{Kind: BadConfig, Message: "no model is named for " + s.host, Advice: "List the models with `skills-tui models` and pass one with --model."}
	}
	return s, nil
}

// Role says who wrote a message.
type Role string

const (
	User      Role = "user"
	Assistant Role = "assistant"
	// ToolResult answers the call named by the message's ToolCallID.
	ToolResult Role = "tool"
)

// A Request is one conversation so far.
type Request struct {
	System   string
	Messages []Message
	Tools    []Tool
}

// Ask is the usual request: instructions and one user message.
func Ask(system, user string) Request {
	return Request{System: system, Messages: []Message{{Role: User, Text: user}}}
}

// A Message is one turn. Reply.Message makes the assistant's.
type Message struct {
	Role       Role
	Text       string
	ToolCalls  []ToolCall
	ToolCallID string
	Reasoning  string // see Reply.Reasoning
}

// A Tool is a function that the model may call.
type Tool struct {
	Name        string
	Description string
	Parameters  map[string]any // a JSON schema
}

// A ToolCall is the model's request to run a tool.
type ToolCall struct {
	ID        string
	Name      string
	Arguments string // as the model wrote them: JSON, unless it made a mistake
	Extra     string // opaque JSON that the server wants back, such as Gemini's thought signature
}

// EventKind says what an Event reports.
type EventKind int

const (
	Text       EventKind = iota // Text is the next piece of the reply
	Reasoning                   // Text is thinking, which is no part of the reply
	ToolCalled                  // Call is complete
	Retry                       // Text says why the request is sent again, after Wait
)

// An Event is something that happened during a call.
type Event struct {
	Kind        EventKind
	Text        string
	Call        ToolCall
	Wait        time.Duration
	RateLimited bool
}

// Finish says how a reply ended.
type Finish string

const (
	Stop        Finish = "stop"        // whole
	Length      Finish = "length"      // cut off by an output or context limit
	Tools       Finish = "tools"       // waiting for the results of its tool calls
	Interrupted Finish = "interrupted" // anything else; the error says what
)

// A Reply is what arrived.
type Reply struct {
	Text      string
	ToolCalls []ToolCall
	Finish    Finish
	Usage     Usage
	// Reasoning is what came as reasoning_content, which DeepSeek wants back with tool results.
	Reasoning string
}

// Message returns the reply as a turn of the conversation.
func (r Reply) Message() Message {
	return Message{Role: Assistant, Text: r.Text, ToolCalls: r.ToolCalls, Reasoning: r.Reasoning}
}

// Usage counts a call's tokens.
type Usage struct {
	Input     int  `json:"input"`
	Output    int  `json:"output"`
	Estimated bool `json:"estimated,omitempty"` // the server gave no count
}

// Plus returns the sum of two counts.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.Input + v.Input, u.Output + v.Output, u.Estimated || v.Estimated}
}

// Total is input and output together.
func (u Usage) Total() int { return u.Input + u.Output }
