package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/draft"
	"skills-tui/eval"
	"skills-tui/provider"
	"skills-tui/termtext"
	"skills-tui/workflow"
)

// triggers tests whether a model chooses the skill for the queries that it is meant for.
type triggers struct {
	browsing
	list
	experiment
	r         *review
	queries   []eval.Query
	err       error // of the queries file
	read      int   // the change that queries are from
	namesOnly bool
	report    eval.Report
}

func (r *review) openTriggers() tea.Cmd {
	if r.proof.triggers == nil {
		r.proof.triggers = &triggers{r: r, read: -1}
	}
	r.isTyping = false
	return r.u.open(r.proof.triggers)
}

func (t *triggers) refresh() tea.Cmd {
	if w := t.r.work; t.read != w.Changes() {
		t.read = w.Changes()
		t.queries, t.err = eval.Queries(w.Draft())
		t.resize(len(t.queries))
	}
	return nil
}

// store keeps the queries in the skill, as one undo step.
func (t *triggers) store(label string, queries []eval.Query) {
	t.r.work.Edit(label, eval.WithQueries(t.r.work.Draft(), queries))
	t.refresh()
}

func (t *triggers) test() eval.Test {
	return eval.Test{Skill: t.r.underTest(), Queries: t.queries, NamesOnly: t.namesOnly}
}

func (t *triggers) bindings() []binding {
	u := t.r.u
	broken := unless(t.err == nil, "Mend "+eval.QueriesFile+" first; it is among the files in Review")
	idle := cmp.Or(broken, unless(!t.running(), "Wait for the run to end, or cancel it"))
	one := cmp.Or(idle, unless(len(t.queries) > 0, "There are no queries yet"))
	calls := cmp.Or(broken, t.whyNotStart(u))
	main := binding{keys: "enter r ctrl+r", label: "Run the test", hint: when(!t.running(), "run"), why: calls, run: u.withModel(t.run)}
	if len(t.queries) == 0 {
		main.label, main.hint, main.run = "Have the model draft queries", "draft queries", u.withModel(t.draftQueries)
	}
	_, at, _ := t.r.work.Versions()
	return slices.Concat([]binding{
		main,
		t.r.reviseFrom(t, when(!t.running(), t.report.Note())),
		{keys: "i", label: "Search for a better description", hint: when(one == "", "improve"), why: cmp.Or(calls, one), run: u.withModel(t.improve)},
		{keys: "a", label: "Add a query", hint: when(idle == "", "add"), why: idle, run: func() tea.Cmd { return t.edit(len(t.queries)) }},
		{keys: "space", label: "Flip whether it should trigger", hint: when(one == "", "flip"), why: one, run: do(func() {
			queries := slices.Clone(t.queries)
			queries[t.at].ShouldTrigger = !queries[t.at].ShouldTrigger
			t.store("flipped a query", queries)
		})},
		{keys: "e", label: "Edit the query", hint: when(one == "", "edit"), why: one, run: func() tea.Cmd { return t.edit(t.at) }},
		{keys: "d delete", label: "Remove the query", why: one, run: do(func() { t.store("removed a query", slices.Delete(slices.Clone(t.queries), t.at, t.at+1)) })},
		{keys: "D", label: "Have the model draft more queries", why: calls, run: u.withModel(t.draftQueries)},
		{keys: "o", label: "Test by name only, as Codex sees it, or in full", why: idle, run: do(func() { t.namesOnly, t.report = !t.namesOnly, eval.Report{} })},
		{keys: "u ctrl+z", label: "Undo", why: cmp.Or(unless(!t.running(), idle), unless(at > 0, "Nothing to undo")), run: do(t.r.undo)},
		t.leaving(u, t),
	}, t.list.bindings())
}

func (t *triggers) edit(i int) tea.Cmd {
	queries, title := slices.Clone(t.queries), "Edit the query"
	if i == len(queries) {
		queries, title = append(queries, eval.Query{ShouldTrigger: true}), "Add a query"
	}
	problem := func(text string) string { return unless(text != "", "write what a user might ask") }
	return t.r.u.open(t.r.u.newPrompt(title, "What a user might ask, in their own words. Space in the list flips whether it should trigger.", draft.OneLine(queries[i].Text), problem, func(text string) tea.Cmd {
		queries[i].Text = text
		t.store("edited the queries", queries)
		t.moveTo(i)
		return nil
	}))
}

func (t *triggers) draftQueries() tea.Cmd {
	u, skill, phrases := t.r.u, t.r.underTest(), t.r.work.Request.When
	model, _, err := u.env.Model()
	if err != nil {
		return u.fail("The model can't be called", err)
	}
	var usage provider.Usage
	return wait(u, "Drafting queries with "+u.model.name(), func(ctx context.Context) (queries []eval.Query, err error) {
		queries, usage, err = eval.DraftQueries(ctx, model, skill, phrases, nil)
		return queries, err
	}, func(drafted []eval.Query, err error) tea.Cmd {
		if err != nil {
			return u.fail("No queries were drafted", err)
		}
		drafted = slices.DeleteFunc(drafted, func(q eval.Query) bool {
			return slices.ContainsFunc(t.queries, func(have eval.Query) bool { return have.Text == q.Text })
		})
		t.store("drafted queries", slices.Concat(t.queries, drafted))
		u.say("Model-labelled: read them before you run. " + workflow.TokensUsed([]provider.Usage{usage}))
		return u.ignoreKeysInFlight()
	})
}

func (t *triggers) run() tea.Cmd {
	test := t.test()
	if err := test.Check(); err != nil {
		return t.r.u.fail("The test can't be run", err)
	}
	return conduct(t.r.u, t, &t.experiment, &t.report, func(ctx context.Context, model provider.Model, report func(eval.Report)) (eval.Report, error) {
		test.Model = model
		return test.Run(ctx, report)
	})
}

// result finds a query's result, unless the query has changed since.
func (t *triggers) result(q eval.Query) (eval.Result, bool) {
	i := slices.IndexFunc(t.report.Results, func(r eval.Result) bool { return r.Query == q })
	if i < 0 {
		return eval.Result{}, false
	}
	return t.report.Results[i], true
}

func (t *triggers) stale() bool { return len(t.report.Results) > 0 && t.report.Stale(t.r.work.Draft()) }

func (t *triggers) row(q eval.Query, current, stale bool, width int) string {
	should := faint.on("shouldn't ")
	if q.ShouldTrigger {
		should = "should    "
	}
	mark, outcome := " ", ""
	if r, ok := t.result(q); ok {
		colour := faint
		switch {
		case r.Outcome == eval.Passed:
			mark, colour = "✓", good
		case r.Outcome == eval.Failed:
			mark, colour = "✗", bad
		case r.Outcome == eval.NoResult:
			mark, colour = "?", caution
		case r.Running > 0:
			mark = "…"
		}
		if stale {
			colour = faint
		}
		outcome = when(r.Runs > 0, fmt.Sprintf("read %d/%d", r.Triggered, r.Runs))
		if len(r.TakenBy) > 0 {
			outcome = "to " + clip(termtext.Line(r.TakenBy[0]), width/5) + ", " + outcome
		}
		if r.Errors > 0 {
			outcome = strings.TrimSuffix(termtext.Count(r.Errors, "error")+", "+outcome, ", ")
		}
		mark, outcome = colour.on(mark), faint.on(outcome)
	}
	return spread(pointer(current, true)+mark+" "+should+termtext.Line(q.Text), outcome, width)
}

// summary says what a run would cost, how it is going, or how it came out.
func (t *triggers) summary(width int) string {
	report := t.report
	switch {
	case t.running():
		return t.gauge(report.Done(), report.Spent, width)
	case len(t.queries) == 0:
		return ""
	case len(report.Results) == 0 || t.stale():
		lead := caution.on(when(t.stale(), "Stale: the name or description has changed. "))
		return lead + fmt.Sprintf("A run takes %s.", eval.Test{Queries: t.queries}.Estimate())
	}
	parts := []string{good.on(fmt.Sprint(report.Count(eval.Passed), " passed"))}
	for _, c := range []struct {
		outcome eval.Outcome
		name    string
		colour  style
	}{{eval.Failed, " failed", bad}, {eval.NoResult, " without a result", caution}, {eval.Pending, " not run", faint}} {
		if n := report.Count(c.outcome); n > 0 {
			parts = append(parts, c.colour.on(fmt.Sprint(n, c.name)))
		}
	}
	return spread(strings.Join(parts, ", "), t.gauge(1, report.Spent, width), width)
}

// remark is the most useful thing to say below the table.
func (t *triggers) remark(width int) []string {
	switch {
	case t.report.Control == eval.ControlFailed:
		return caution.wrap("No query read any skill, nor did a control that should have. This model may be unable to call tools, so there is no score.", width)
	case len(t.queries) > 0:
		if r, _ := t.result(t.queries[t.at]); r.Error != "" {
			return caution.wrap(r.Error, width)
		} else if len(r.TakenBy) > 1 || cells(termtext.Line(t.queries[t.at].Text)) > width-34 {
			return wrap(t.queries[t.at].Text+when(len(r.TakenBy) > 0, "  (went to "+enumerate(r.TakenBy)+")"), width)
		}
	}
	if t.report.Control == eval.ControlPassed {
		return caution.wrap("No query read any skill, but a control did: the model can call tools, so the description is at fault.", width)
	}
	return faint.wrap(eval.Caveat, width)
}

func (t *triggers) view(width, height int) frame {
	u, inner, stale := t.r.u, width-4, t.stale()
	rows := t.rows(height-5, func(i int, current bool) string { return t.row(t.queries[i], current, stale, inner) })
	if t.err != nil {
		rows = bad.wrap(t.err.Error(), inner)
	} else if len(rows) == 0 {
		rows = wrap("A skill that loads may still never be chosen. This test gives a model the index of your skills and sees which one it reads.\n\n"+
			"Enter has the model draft about 20 queries, half of them near misses, in one call. Or press a to write your own. They are kept in "+eval.QueriesFile+".", inner)
	}
	note := faint.on(fmt.Sprint(len(t.queries)) + when(t.namesOnly, ", names only"))
	table := box{heading("Queries", true), note, true}.draw(rows, width, height-3)
	f := frame{title: faint.on("Review › ") + heading("Trigger test", true), note: t.modelNote(u), status: faint.on("Simulated agent: the score is this model's alone.")}
	f.rows = slices.Concat(block([]string{"  " + t.summary(inner)}, width, 1), table, block(prefix("  ", t.remark(inner)), width, 2))
	if t.running() && t.report.Notice != "" {
		f.status = caution.on(termtext.Line(t.report.Notice))
	}
	return f
}

// modelNote names the model that gave the results or, before there are any, the one that would.
func (e *experiment) modelNote(u *ui) string {
	switch {
	case e.model != "":
		return faint.on(e.model)
	case u.model.err != nil:
		return caution.on("no model is set up")
	}
	return faint.on(u.model.name() + " at " + termtext.Line(u.model.config.Host()))
}
