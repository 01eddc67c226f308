package eval

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"skills-tui/agent"
	"skills-tui/provider"
)

const (
	// answerBytes of text with no tool call mean that the model is answering by
	// itself. A preamble to a call is a sentence or two.
	answerBytes = 800
	// A model that gets its call wrong is told so, and has this many turns in all.
	choiceTurns = 3
)

// A chooser asks which skill the model reads for a query.
type chooser struct {
	*session
	name  string // of the skill under test
	index agent.Index
}

// choose returns the name of the skill that the model read, or "" when it read
// none. Of several read at once, the one under test counts.
func (c chooser) choose(ctx context.Context, query string, on func(provider.Event)) (string, error) {
	req := agentRequest(role+"\n\n"+c.index.Markdown(), query)
	for range choiceTurns {
		chosen, reply, err := c.turn(ctx, req, on)
		if err != nil || chosen != "" {
			return chosen, err
		}
		if len(reply.ToolCalls) == 0 {
			return "", callInText(reply.Text)
		}
		req.Messages = append(req.Messages, reply.Message())
		for _, call := range reply.ToolCalls {
			_, err := c.skillOf(call)
			req.Messages = append(req.Messages, toolResult(call, "", err))
		}
	}
	return "", badReply("the model kept making tool calls that name no skill")
}

// turn makes one call, and hangs up as soon as the reply has decided.
func (c chooser) turn(ctx context.Context, req provider.Request, on func(provider.Event)) (chosen string, reply provider.Reply, err error) {
	call, hangUp := context.WithCancel(ctx)
	defer hangUp()
	text, called, decided := 0, false, false
	reply, err = c.stream(call, req, func(e provider.Event) {
		on(e)
		switch e.Kind {
		case provider.Text:
			text += len(e.Text)
		case provider.ToolCalled:
			called = true
			if name, _ := c.skillOf(e.Call); chosen == "" || name == c.name {
				chosen = name
			}
		}
		if chosen == c.name || (text > answerBytes && !called) {
			decided = true
			hangUp()
		}
	})
	switch {
	case decided:
		return chosen, reply, nil
	case err == nil && reply.Finish == provider.Length:
		return "", reply, errCutOff()
	default: // after a failure, a call to another skill may not have been the last
		return chosen, reply, err
	}
}

func (c chooser) skillOf(call provider.ToolCall) (string, error) {
	p, err := pathOf(call)
	name, _ := splitPath(p)
	if slices.ContainsFunc(c.index.Items, func(item agent.Item) bool { return item.Name == name }) {
		return name, nil
	}
	return "", cmp.Or(err, errors.New("no skill has that path; use one from the list of skills"))
}
