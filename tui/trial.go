package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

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
		r.proof.trial = &trial{r: r, prompt: r.u.newField(editor.Options{SingleLine: true, Placeholder: "Ask something that the skill should help with"}, "")}
	}
	t := r.proof.trial
	_, hasCases := r.work.Draft().File(eval.CasesFile)
	r.isTyping, t.isTyping = false, !hasCases && t.model == ""
	return r.u.open(t)
}

func (t *trial) typing() bool { return t.isTyping }

func (t *trial) input(msg tea.Msg) tea.Cmd {
	if _, pasted := msg.(tea.PasteMsg); !t.isTyping && !pasted {
		return nil
	}
	t.isTyping = true
	_, cmd := t.prompt.handle(msg)
	return cmd
}

func (t *trial) bindings() []binding {
	u := t.r.u
	ask := binding{keys: "r ctrl+r", label: "Ask, with and without the skill", run: u.withModel(t.ask),
		why: cmp.Or(t.whyNotStart(u), unless(strings.TrimSpace(t.prompt.Text()) != "", "Type a prompt first"))}
	if t.isTyping {
		ask.keys, ask.hint = "enter ctrl+r", "ask"
		return append(t.prompt.bindings(), ask, binding{keys: "esc", label: "Stop typing", hint: "done", run: do(func() { t.isTyping = false })})
	}
	_, hasCases := t.r.work.Draft().File(eval.CasesFile)
	return slices.Concat([]binding{
		{keys: "enter", label: "Type a prompt", hint: when(!t.running(), "prompt"), run: do(func() { t.isTyping = true })},
		ask,
		{keys: "c", label: "Run and grade the skill's cases", hint: when(hasCases && !t.running(), "run cases"), run: u.withModel(t.runCases),
			why: cmp.Or(t.whyNotStart(u), unless(hasCases, "The skill has no "+eval.CasesFile))},
		t.r.reviseFrom(t, when(t.showCases && !t.running(), t.benchmark.Note())),
		t.leaving(u, t),
	}, movement(func(by int) { t.pinned = true; t.by(by) }, func() int { return t.height }))
}

func (t *trial) ask() tea.Cmd {
	d, prompt := t.r.work.Draft(), strings.TrimSpace(t.prompt.Text())
	t.isTyping, t.showCases, t.pinned, t.top = false, false, false, 0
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
	what := "Each of the " + termtext.Count(len(cases), "case") + " is answered with and without the skill, and the model grades both answers."
	return u.confirmCalls("Run the cases?", what, eval.EstimateCases(cases), func() tea.Cmd {
		t.showCases, t.top = true, 0
		return conduct(u, t, &t.experiment, &t.benchmark, func(ctx context.Context, model provider.Model, report func(eval.Benchmark)) (eval.Benchmark, error) {
			return eval.RunCases(ctx, model, d, cases, report)
		})
	})
}

func (t *trial) view(width, height int) frame {
	text, cursor := t.prompt.grow(width-4, 1, 3)
	rows := box{title: heading("Prompt", t.isTyping), note: faint.on("2 calls, and 1 for each file read"), focused: t.isTyping}.around(text, width)
	f := frame{title: faint.on("Review › ") + heading("Try it", true), note: t.modelNote(t.r.u), status: faint.on(eval.TryCaveat)}
	if t.isTyping {
		f.cursor = cursor.shift(2, 1)
	}
	notice := t.comparison.Notice
	if t.showCases {
		f.rows, notice = append(rows, t.grades(width, height-len(rows))...), t.benchmark.Notice
	} else {
		f.rows = append(rows, t.answers(width, height-len(rows))...)
	}
	if t.running() && notice != "" {
		f.status = caution.on(termtext.Line(notice))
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

func (t *trial) grades(width, height int) []string {
	inner, s := width-4, t.benchmark.Summary()
	head := []string{t.gauge(t.benchmark.Done(), t.benchmark.Spent, inner)}
	if !t.running() {
		head = wrap(fmt.Sprintf("Passed %d/%d with the skill and %d/%d without, for %+d tokens. %d not judged (-).",
			s.PassedWith, s.Judged, s.PassedWithout, s.Judged, s.With.Total()-s.Without.Total(), s.NotJudged), inner)
	}
	head = append(head, faint.on("with without"))
	var rows []string
	for _, c := range t.benchmark.Cases {
		rows = append(rows, bold.on(termtext.Line(c.Prompt)))
		if err := cmp.Or(c.With.Err, c.Without.Err); err != nil {
			rows = append(rows, caution.wrap(err.Error(), inner)...)
		} else if c.Skipped != "" {
			rows = append(rows, caution.wrap("Not run: "+c.Skipped, inner)...)
		}
		for i, assertion := range c.Assertions {
			rows = append(rows, hang(" "+verdictMark(c.With.Grades, i)+"     "+verdictMark(c.Without.Grades, i)+"     ", assertion, inner)...)
			if i < len(c.With.Grades) {
				g := c.With.Grades[i]
				rows = append(rows, prefix(spaces(13), faint.wrap(cmp.Or(when(g.Evidence != "", `"`+g.Evidence+`"`), g.Reason), inner-13))...)
			}
		}
	}
	rows = append(head, t.window(rows, height-2-len(head))...)
	return box{title: "Cases" + faint.on(" (model-graded)"), note: t.note()}.draw(rows, width, height)
}
