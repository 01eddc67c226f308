package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"skills-tui/eval"
	"skills-tui/provider"
	"skills-tui/termtext"
)

func (a *app) tryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "try PATH|NAME [PROMPT]",
		Short: "Compare a model's answers with and without a skill",
		Long: "Ask a prompt with and without the skill. With no prompt, run each case in " + eval.CasesFile + " both ways\n" +
			"and grade its assertions: exits 1 if one fails with the skill, and 3 if a call fails.\n" + eval.TryCaveat,
		Example: "  skills-tui try budget-report \"How did March go?\"",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := a.openSubject(args[0])
			switch {
			case err != nil:
				return err
			case len(args) == 2:
				return asUsage(a.tryPrompt(cmd.Context(), s, args[1]))
			default:
				return asUsage(a.tryCases(cmd.Context(), s))
			}
		},
	}
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	return cmd
}

type answerJSON struct {
	Text    string         `json:"text"`
	Files   []string       `json:"files"`
	Tokens  provider.Usage `json:"tokens"`
	Seconds float64        `json:"seconds"`
	Error   string         `json:"error,omitempty"`
	Grades  []eval.Grade   `json:"grades,omitempty"`
}

func newAnswerJSON(answer eval.Answer, grades []eval.Grade) answerJSON {
	out := answerJSON{answer.Text, append([]string{}, answer.Files...), answer.Usage, answer.Time.Round(time.Millisecond).Seconds(), "", grades}
	if answer.Err != nil {
		out.Error = classify(answer.Err).Error()
	}
	return out
}

func (a *app) tryPrompt(ctx context.Context, s subject, prompt string) error {
	a.notef("Asking %s, with and without the skill.", s.via())
	note := a.retryNotes()
	line := a.progressLine()
	c, err := eval.Try(ctx, s.model, s.Draft, prompt, func(now eval.Comparison) {
		line.clear()
		note(now.Notice)
		fmt.Fprintf(line.out, "with: %s, without: %s", termtext.Bytes(int64(len(now.With.Text))), termtext.Bytes(int64(len(now.Without.Text))))
	})
	line.clear()
	if is[*eval.InputError](err) {
		return err
	}
	return a.conclude(func(failed *errorOutput) any {
		return struct {
			Version int          `json:"version"`
			Prompt  string       `json:"prompt"`
			With    answerJSON   `json:"with"`
			Without answerJSON   `json:"without"`
			Calls   int          `json:"calls"`
			Note    string       `json:"note"`
			Error   *errorOutput `json:"error,omitempty"`
		}{1, prompt, newAnswerJSON(c.With, nil), newAnswerJSON(c.Without, nil), c.Calls, eval.TryCaveat, failed}
	}, func() {
		a.printAnswer("With the skill", c.With, true)
		a.printAnswer("Without the skill", c.Without, false)
		a.printf("%s\n", eval.TryCaveat)
	}, 0, err)
}

func (a *app) printAnswer(title string, answer eval.Answer, withSkill bool) {
	facts := fmt.Sprintf("%s, %.1f s", tokenCount(answer.Usage), answer.Time.Seconds())
	switch {
	case len(answer.Files) > 0:
		facts += ", read " + termtext.Line(strings.Join(answer.Files, ", "))
	case withSkill:
		facts += ", but it read none of the skill"
	}
	if answer.Err != nil {
		facts += ", unfinished"
	}
	a.printf("== %s (%s)\n\n%s\n\n", title, facts, strings.TrimSpace(answer.Text))
}

func (a *app) tryCases(ctx context.Context, s subject) error {
	cases, err := eval.Cases(s.Draft)
	if err != nil {
		return err
	}
	if cases == nil {
		return usagef("the skill has no %s; give a prompt to try, or add that file", eval.CasesFile)
	}
	a.notef("Running %s both ways with %s: %s.", termtext.Count(len(cases), "case"), s.via(), eval.EstimateCases(cases))
	note := a.retryNotes()
	line := a.progressLine()
	b, err := eval.RunCases(ctx, s.model, s.Draft, cases, func(now eval.Benchmark) {
		line.clear()
		note(now.Notice)
		line.show(now.Done(), now.Calls)
	})
	line.clear()
	if is[*eval.InputError](err) {
		return err
	}
	exit := 0
	switch {
	case b.Summary().Errored > 0:
		exit = exitFailed
	case b.Note() != "":
		exit = exitRefused
	}
	return a.conclude(func(failed *errorOutput) any { return benchmarkJSON(b, failed) }, func() { a.printBenchmark(b) }, exit, err)
}

func benchmarkJSON(b eval.Benchmark, failed *errorOutput) any {
	type caseJSON struct {
		Prompt  string     `json:"prompt"`
		With    answerJSON `json:"with"`
		Without answerJSON `json:"without"`
		Skipped string     `json:"skipped,omitempty"`
	}
	var cases []caseJSON
	for _, c := range b.Cases {
		cases = append(cases, caseJSON{c.Prompt, newAnswerJSON(c.With.Answer, c.With.Grades), newAnswerJSON(c.Without.Answer, c.Without.Grades), c.Skipped})
	}
	return struct {
		Version int `json:"version"`
		eval.Summary
		Calls    int          `json:"calls"`
		Cases    []caseJSON   `json:"cases"`
		Feedback string       `json:"feedback,omitempty"`
		Note     string       `json:"note"`
		Error    *errorOutput `json:"error,omitempty"`
	}{1, b.Summary(), b.Calls, cases, b.Note(), eval.GradeCaveat + " " + eval.TryCaveat, failed}
}

func (a *app) printBenchmark(b eval.Benchmark) {
	for i, c := range b.Cases {
		a.printf("%d. %s\n", i+1, termtext.Line(c.Prompt))
		switch {
		case c.Skipped != "":
			a.printf("   not judged: %s\n", termtext.Line(c.Skipped))
		case !c.With.Done || !c.Without.Done:
			a.printf("   stopped\n")
		default:
			a.printCase(c)
		}
		a.printf("\n")
	}
	s := b.Summary()
	if s.Judged > 0 {
		a.printf("With the skill %d of %d passed (%d%%); without it, %d (%d%%).\n",
			s.PassedWith, s.Judged, 100*s.PassedWith/s.Judged, s.PassedWithout, 100*s.PassedWithout/s.Judged)
	}
	if s.NotJudged > 0 {
		a.printf("Not judged: %s.\n", termtext.Count(s.NotJudged, "assertion"))
	}
	a.printf("The answers took %s with the skill and %s without (%+d).\n", tokenCount(s.With), tokenCount(s.Without), s.With.Total()-s.Without.Total())
	a.printf("%s\n%s\n", eval.GradeCaveat, eval.TryCaveat)
}

func (a *app) printCase(c eval.CaseResult) {
	labels := map[eval.Verdict]string{eval.Pass: "pass", eval.Fail: "FAIL", eval.NotJudged: "not judged"}
	sides := []struct {
		name string
		eval.Graded
	}{{"with", c.With}, {"without", c.Without}}
	for _, side := range sides {
		if side.Err != nil {
			a.printf("   %s: %v\n", side.name, classify(side.Err))
		}
	}
	if c.With.Err == nil && len(c.With.Files) == 0 {
		a.printf("   The model read none of the skill.\n")
	}
	if len(c.Assertions) == 0 {
		a.printf("   It has no assertions to grade; --json prints its answers.\n")
	}
	for i, assertion := range c.Assertions {
		a.printf("   %s\n", termtext.Line(assertion))
		for _, side := range sides {
			grade := side.Grades[i]
			why := grade.Reason
			if grade.Evidence != "" {
				why = `"` + grade.Evidence + `" ` + why
			}
			a.printf("     %-7s  %-10s  %s\n", side.name, labels[grade.Verdict], termtext.Line(strings.TrimSpace(why)))
		}
	}
}
