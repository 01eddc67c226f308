package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"skills-tui/draft"
	"skills-tui/eval"
	"skills-tui/provider"
	"skills-tui/termtext"
	"skills-tui/tui/editor"
)

// trial answers a prompt, or the skill's own cases, with and without the skill.
type trial struct {
	experiment
	r        *review
	prompt   *field
	isTyping bool

	comparison eval.Comparison
	benchmark  eval.Benchmark
	showCases  bool
	tried      map[bool]draft.Draft // what the answers and, under true, the cases were run on
	sides      [2]memo[wrapped, []string]
	scroll
	pinned bool // the user has scrolled, so the view no longer follows the end
}

type wrapped struct {
	text  string
	width int
}

func (r *review) openTrial() tea.Cmd {
	if r.proof.trial == nil {
		r.proof.trial = &trial{r: r, tried: map[bool]draft.Draft{}, prompt: r.u.newField(editor.Options{SingleLine: true, Placeholder: "Ask something that the skill should help with"}, "")}
	}
	t := r.proof.trial
	_, hasCases := r.work.Draft().File(eval.CasesFile)
	r.isTyping, t.isTyping = false, !hasCases && t.model == ""
	return r.u.open(t)
}

func (t *trial) typing() bool { return t.isTyping }

func (t *trial) input(msg tea.Msg) tea.Cmd {
	if _, pasted := msg.(tea.PasteMsg); !t.isTyping && (!pasted || t.running()) {
		return nil
	}
	t.startTyping()
	_, cmd := t.prompt.handle(msg)
	return cmd
}

func (t *trial) startTyping() { t.isTyping, t.showCases = true, false }

// stale reports whether the skill has changed since the results in sight.
func (t *trial) stale() bool {
	d, ran := t.tried[t.showCases]
	return ran && !d.Equal(t.r.work.Draft())
}

func (t *trial) bindings() []binding {
	u := t.r.u
	ask := binding{keys: "r ctrl+r", label: "Ask, with and without the skill", run: u.withModel(t.ask),
		why: cmp.Or(t.whyNotStart(u), unless(strings.TrimSpace(t.prompt.Text()) != "", "Type a prompt first"))}
	if t.isTyping {
		ask.keys, ask.hint = "enter ctrl+r", "ask"
		return append(t.prompt.bindings(), ask, binding{keys: "esc", label: "Stop typing", hint: "done", run: do(func() { t.isTyping = false })})
	}
	ask.hint = when(ask.why == "", "ask again")
	_, hasCases := t.r.work.Draft().File(eval.CasesFile)
	_, graded := t.tried[true]
	return slices.Concat([]binding{
		{keys: "enter", label: "Type a prompt", hint: when(!t.running(), "prompt"), why: unless(!t.running(), "Wait for the run to end, or cancel it"), run: do(t.startTyping)},
		t.r.reviseFrom(t, when(t.showCases && !t.running() && !t.stale(), t.benchmark.Note())),
		{keys: "c", label: "Run and grade the skill's cases", hint: when(hasCases && !t.running(), "run cases"), run: u.withModel(t.runCases),
			why: cmp.Or(t.whyNotStart(u), unless(hasCases, "The skill has no "+eval.CasesFile))},
		ask,
		{keys: "tab", label: "Switch between the answers and the grades", hint: when(graded && !t.showCases && !t.running(), "grades"),
			why: unless(graded && !t.running(), "There are no grades to switch to"), run: do(func() { t.showCases, t.top = !t.showCases, 0 })},
		t.leaving(u, t),
	}, movement(func(by int) { t.pinned = true; t.by(by) }, func() int { return t.height }))
}

func (t *trial) ask() tea.Cmd {
	d, prompt := t.r.work.Draft(), strings.TrimSpace(t.prompt.Text())
	t.isTyping, t.showCases, t.pinned, t.top, t.tried[false] = false, false, false, 0, d
	return conduct(t.r.u, t, &t.experiment, &t.comparison, func(ctx context.Context, model provider.Model, report func(eval.Comparison)) (eval.Comparison, error) {
		return eval.Try(ctx, model, d, prompt, report)
	})
}

func (t *trial) runCases() tea.Cmd {
	u, d := t.r.u, t.r.work.Draft()
	cases, err := eval.Cases(d)
	if err != nil {
		return u.fail("The cases can't be run", err)
	}
	what := "The model answers " + termtext.Count(len(cases), "case") + " with and without the skill, then grades each answer blind."
	return u.confirmCalls("Run the cases?", what, eval.EstimateCases(cases), func() tea.Cmd {
		t.showCases, t.top, t.tried[true] = true, 0, d
		return conduct(u, t, &t.experiment, &t.benchmark, func(ctx context.Context, model provider.Model, report func(eval.Benchmark)) (eval.Benchmark, error) {
			return eval.RunCases(ctx, model, d, cases, report)
		})
	})
}

func (t *trial) view(width, height int) frame {
	const caveat = "Scripts aren't run; the model can read only this skill."
	f := frame{title: faint.on("Review › ") + heading("Try it", true), note: t.modelNote(t.r.u)}
	if t.showCases {
		f.rows, f.status = t.grades(width, height), t.status(t.benchmark.Spent, caveat)
	} else {
		text, cursor := t.prompt.grow(width-4, 1, 3)
		rows := box{heading("Prompt", t.isTyping), faint.on("2 calls, and 1 for each file read"), t.isTyping}.around(text, width)
		f.rows, f.status = slices.Concat(rows, t.answers(width, height-len(rows))), t.status(t.comparison.Spent, caveat)
		if t.isTyping {
			f.cursor = cursor.shift(2, 1)
		}
	}
	if t.stale() {
		f.status = caution.on("Stale: the skill has changed since.")
	}
	return f
}

// answers draws the two side by side, scrolling together.
func (t *trial) answers(width, height int) []string {
	answers, widths := [2]eval.Answer{t.comparison.With, t.comparison.Without}, [2]int{width / 2, width - width/2}
	var texts [2][]string
	for i, a := range answers {
		inner := widths[i] - 4
		for _, file := range a.Files {
			texts[i] = append(texts[i], accent.on("read "+clipStart(termtext.Line(file), inner-5)))
		}
		texts[i] = append(texts[i], t.sides[i].get(wrapped{a.Text, inner}, func() []string { return wrapStart(a.Text, inner) })...)
		if a.Err != nil {
			texts[i] = append(texts[i], caution.wrap("Not a whole answer: "+a.Err.Error(), inner)...)
		}
	}
	if _, asked := t.tried[false]; !asked {
		_, hasCases := t.r.work.Draft().File(eval.CasesFile)
		texts[0] = faint.wrap("The two answers appear side by side, with the files that the model read."+
			when(hasCases, "\n\nOr c runs and grades the cases in "+eval.CasesFile+"."), widths[0]-4)
	}
	longest := max(len(texts[0]), len(texts[1]))
	if !t.pinned {
		t.top = 0
		if t.running() {
			t.top = longest
		}
	}
	t.window(make([]string, longest), height-2)
	var boxes [2][]string
	for i, a := range answers {
		cost := ""
		switch {
		case a.Done:
			cost = faint.on(fmt.Sprintf("%s tokens, %.1f s", roughly(a.Usage.Total()), a.Time.Seconds()))
		case t.running():
			cost = spinner(time.Since(t.started)) + faint.on(when(a.Thinking, " thinking"))
		}
		top := min(t.top, len(texts[i]))
		if t.running() && !t.pinned {
			top = max(len(texts[i])-t.height, 0)
		}
		boxes[i] = caption(box{title: []string{"With the skill", "Without"}[i], note: when(i == 1, t.note())}.draw(texts[i][top:], widths[i], height), cost)
	}
	return beside(boxes[0], boxes[1])
}

func verdictMark(grades []eval.Grade, i int) string {
	switch {
	case i >= len(grades):
		return faint.on("·")
	case grades[i].Verdict == eval.Pass:
		return good.on("✓")
	case grades[i].Verdict == eval.Fail:
		return bad.on("✗")
	}
	return faint.on("-")
}

// score is the pass rates and what the skill adds in tokens, or the progress towards them.
func (t *trial) score(width int) []string {
	if t.running() {
		return []string{t.gauge(t.benchmark.Done(), t.benchmark.Spent, width), "", ""}
	}
	s := t.benchmark.Summary()
	rate := func(label string, passed int, usage provider.Usage) string {
		return fit(label, 16) + bar(passed, s.Judged, min(width-50, 30)) + fit(fmt.Sprintf(" %d/%d passed", passed, s.Judged), 14) + faint.on(roughly(usage.Total())+" tokens")
	}
	return []string{
		rate("With the skill", s.PassedWith, s.With) + faint.on(fmt.Sprintf(" (%+d)", s.With.Total()-s.Without.Total())),
		rate("Without", s.PassedWithout, s.Without),
		faint.on(when(s.NotJudged > 0, termtext.Count(s.NotJudged, "assertion")+" not judged, marked -")),
	}
}

func (t *trial) grades(width, height int) []string {
	const indent = 15
	inner := width - 4
	var rows []string
	for _, c := range t.benchmark.Cases {
		rows = append(rows, faint.on("with  without  ")+bold.on(termtext.Line(c.Prompt)))
		if err := cmp.Or(c.With.Err, c.Without.Err); err != nil {
			rows = append(rows, prefix(spaces(indent), caution.wrap(sentence(err.Error()), inner-indent))...)
		} else if c.Skipped != "" {
			rows = append(rows, prefix(spaces(indent), caution.wrap("Not run: "+c.Skipped, inner-indent))...)
		}
		for i, assertion := range c.Assertions {
			rows = append(rows, hang(fit(" "+verdictMark(c.With.Grades, i)+"       "+verdictMark(c.Without.Grades, i), indent), assertion, inner)...)
			if text := grounds(c, i); text != "" {
				rows = append(rows, prefix(spaces(indent), faint.wrap(text, inner-indent))...)
			}
		}
		rows = append(rows, "")
	}
	head := block(prefix("  ", t.score(inner)), width, 3)
	rows = t.window(rows[:max(len(rows)-1, 0)], height-2-len(head))
	return append(head, box{heading("Cases", true) + faint.on(" model-graded"), t.note(), true}.draw(rows, width, height-len(head))...)
}

// grounds quotes the grader's evidence for an assertion, or else gives its reason.
func grounds(c eval.CaseResult, i int) string {
	of := func(side eval.Graded) string {
		if i >= len(side.Grades) || side.Err != nil {
			return ""
		}
		g := side.Grades[i]
		return draft.OneLine(cmp.Or(when(g.Evidence != "", `"`+g.Evidence+`"`), g.Reason))
	}
	with, without := of(c.With), of(c.Without)
	if with == without {
		return with
	}
	return strings.TrimSpace(when(with != "", "with: "+with) + when(without != "", "\nwithout: "+without))
}
