package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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
}

func (a *app) draftCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "draft",
		Short: "Read a JSON request, and print a JSON draft",
		Long: "Read a JSON request from standard input, and print the model's draft with its findings. No skill is written.\n\n" +
			`  {"idea", "when"?: [], "include"?: {"scripts", "references", "assets"}, "scope"?, "previous"?: DRAFT, "feedback"?}`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var in draftInput
			if err := a.readJSON(&in); err != nil {
				return err
			}
			return a.runDraft(cmd.Context(), in)
		},
	}
}

func (a *app) runDraft(ctx context.Context, in draftInput) error {
	env, work, err := a.newWork(describeFlags{scope: in.Scope})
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
	if _, err := a.runJob(start, work); err != nil {
		if work.Unfinished != nil {
			return a.keepReply(work, err)
		}
		return err
	}
	out := draftOutput{work.Draft().Spec(), []validate.Finding{}, []validate.Finding{}}
	for _, f := range work.Checker(env.Scan()).Check(work.Draft()).Findings {
		if f.Severity == validate.Error {
			out.Errors = append(out.Errors, f)
		} else {
			out.Warnings = append(out.Warnings, f)
		}
	}
	if err := a.printJSON(out); err != nil || len(out.Errors) == 0 {
		return err
	}
	return reported(exitRefused)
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

// readJSON reads one value from stdin. From here on, failures are JSON too.
func (a *app) readJSON(into any) error {
	a.json = true
	if isTerminal(a.stdin) {
		return usagef("this command reads JSON from standard input; pipe it in")
	}
	input := &io.LimitedReader{R: a.stdin, N: maxInput}
	decoder := json.NewDecoder(transform.NewReader(input, unicode.BOMOverride(encoding.UTF8Validator)))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	err := decoder.Decode(into)
	switch {
	case input.N == 0:
		err = fmt.Errorf("it is over the limit of %s", termtext.Bytes(maxInput))
	case errors.Is(err, io.EOF):
		err = errors.New("it is empty")
	case err == nil && decoder.More():
		err = errors.New("it holds more than one value")
	case err == nil:
		return nil
	}
	return usagef("standard input is not the JSON that this command takes (see --help): %w", err)
}
