package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"skills-tui/agent"
	"skills-tui/author"
	"skills-tui/draft"
	"skills-tui/termtext"
	"skills-tui/validate"
	"skills-tui/workflow"
)

type draftInput struct {
	Idea     string         `json:"idea"`
	When     []string       `json:"when"`
	Include  author.Include `json:"include"`
	Scope    string         `json:"scope"`
	Previous *draft.Spec    `json:"previous"`
	Feedback string         `json:"feedback"`
}

type draftOutput struct {
	Draft    draft.Spec         `json:"draft"`
	Errors   []validate.Finding `json:"errors"`
	Warnings []validate.Finding `json:"warnings"` // suggestions too
	// These two are for save, when the output is piped into it.
	Scope         string        `json:"scope,omitempty"`
	NeedsApproval []agent.Power `json:"needs_approval,omitempty"`
}

func (a *app) draftCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "draft",
		Short: "Read a JSON request, and print a JSON draft",
		Long: "Read a JSON request from standard input, and print the model's draft with its findings. No skill is written.\n\n" +
			`  {"idea", "when"?: [], "include"?: {"scripts", "references", "assets"}, "scope"?, "previous"?: DRAFT, "feedback"?}`,
		Args:        cobra.NoArgs,
		Annotations: map[string]string{alwaysJSON: "yes"},
		RunE: func(cmd *cobra.Command, _ []string) error {
			var in draftInput
			if err := a.readJSON(cmd.Context(), &in); err != nil {
				return err
			}
			return a.runDraft(cmd.Context(), in)
		},
	}
}

func (a *app) runDraft(ctx context.Context, in draftInput) error {
	env, work, err := a.newWork(ctx, describeFlags{scope: in.Scope})
	if err != nil {
		return err
	}
	work.Request = author.Request{Idea: in.Idea, When: in.When, Include: in.Include}
	start := func() (*workflow.Job, error) { return work.Generate(ctx) }
	switch feedback := strings.TrimSpace(in.Feedback); {
	case in.Previous != nil && feedback != "":
		if err := adopt(work, *in.Previous); err != nil {
			return err
		}
		start = func() (*workflow.Job, error) { return work.Revise(ctx, feedback) }
	case in.Previous != nil || feedback != "":
		return usagef(`a revision needs both "previous" and "feedback"`)
	case strings.TrimSpace(in.Idea) == "":
		return usagef(`the request has no "idea"; say what the skill should do`)
	}
	scan := sync.OnceValue(env.Scan) // nothing is written, so one look serves the model and the checks
	if outcome, err := a.runJob(env, work, scan, start); err != nil {
		if work.Unfinished != nil || outcome.Changed {
			return a.keepReply(work, err)
		}
		return err
	}
	out := draftOutput{work.Draft().Spec(), []validate.Finding{}, []validate.Finding{}, in.Scope, work.Unapproved()}
	for _, f := range work.Checker(scan()).Check(work.Draft()).Findings {
		if f.Severity == validate.Error {
			out.Errors = append(out.Errors, f)
		} else {
			out.Warnings = append(out.Warnings, f)
		}
	}
	if err := a.printJSON(out); err != nil {
		return a.keepReply(work, err)
	}
	if len(out.Errors) > 0 {
		return reported(exitRefused)
	}
	return nil
}

func adopt(work *workflow.Work, spec draft.Spec) error {
	d, err := draft.FromSpec(spec)
	if err != nil {
		return refusef("invalid_draft", "%w", err)
	}
	work.Adopt(d)
	return nil
}

// maxInput is far above the largest new draft, even with every character escaped.
const maxInput = 16 << 20

// readJSON reads one value from stdin.
func (a *app) readJSON(ctx context.Context, into any) error {
	if isTerminal(a.stdin) {
		return usagef("this command reads JSON from standard input; pipe it in")
	}
	return interruptible(ctx, func() error {
		if err := decodeJSON(a.stdin, into); err != nil {
			return usagef("standard input is not the JSON that this command takes (see --help): %w", err)
		}
		return nil
	})
}

func decodeJSON(from io.Reader, into any) error {
	input, err := io.ReadAll(io.LimitReader(from, maxInput+1))
	if err != nil {
		return err
	}
	if len(input) > maxInput {
		return fmt.Errorf("it is over the limit of %s", termtext.Bytes(maxInput))
	}
	if input, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), input); err != nil || !utf8.Valid(input) {
		return errors.New("it is not UTF-8; convert it first")
	}
	decoder := json.NewDecoder(bytes.NewReader(input))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	err = decoder.Decode(into)
	switch wrongType, isWrongType := errors.AsType[*json.UnmarshalTypeError](err); {
	case errors.Is(err, io.EOF):
		return errors.New("it is empty")
	case isWrongType:
		return fmt.Errorf("%s can't be a JSON %s", cmp.Or(wrongType.Field, "the whole"), wrongType.Value)
	case err == nil && len(bytes.TrimSpace(input[decoder.InputOffset():])) > 0:
		return errors.New("more follows the first value")
	}
	return err
}
