package eval

import (
	"fmt"

	"skills-tui/provider"
)

// InputError says that the skill, its queries or its cases can't be tested as they are.
type InputError struct{ Reason string }

func (e *InputError) Error() string { return e.Reason }

func inputErrorf(format string, args ...any) error {
	return &InputError{fmt.Sprintf(format, args...)}
}

// badReply is a call that worked, but whose answer is of no use.
func badReply(message string) error {
	return &provider.Error{Kind: provider.BadReply, Message: message, Advice: "Try again, or choose a stronger model."}
}

func errCutOff() error {
	return &provider.Error{
		Kind:    provider.Broken,
		Message: "the reply was cut off by a length limit",
		Advice:  "Raise or remove max_tokens in the settings, or give a local server a larger context.",
	}
}

func errNoTools(message string) error {
	return &provider.Error{Kind: provider.NoTools, Message: message, Advice: "Choose a model with tool calls, or turn them on in the server."}
}
