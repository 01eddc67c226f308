package tui

import (
	"cmp"
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"skills-tui/draft"
	"skills-tui/eval"
	"skills-tui/provider"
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
	other     eval.Report // of the other kind of test, by name only or in full
	search    *improving  // the latest, if any
}

func (r *review) openTriggers() tea.Cmd {
	if r.proof.triggers == nil {
		r.proof.triggers = &triggers{r: r, read: -1}
	}
	r.isTyping = false
	return r.u.open(r.proof.triggers)
}

func (t *triggers) refresh() tea.Cmd { //nolint:unparam // it is a refresher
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

// test lacks the model and the neighbours, which a run adds.
func (t *triggers) test() eval.Test {
	return eval.Test{Skill: eval.Skill{Draft: t.r.work.Draft()}, Queries: t.queries, NamesOnly: t.namesOnly}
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
		t.r.reviseFrom(t, when(!t.running() && !t.stale(), t.results().Note())),
		{keys: "i", label: "Search for a better description", hint: when(one == "", "improve"), why: cmp.Or(calls, one), run: u.withModel(t.improve)},
		{keys: "I", label: "Show the last search again", why: cmp.Or(idle, unless(t.search != nil, "There has been no search")), run: func() tea.Cmd { return u.open(t.search) }},
		{keys: "a", label: "Add a query", hint: when(idle == "", "add"), why: idle, run: func() tea.Cmd { return t.edit(len(t.queries)) }},
		{keys: "space", label: "Flip whether it should trigger", hint: when(one == "", "flip"), why: one, run: do(func() {
			queries := slices.Clone(t.queries)
			queries[t.at].ShouldTrigger = !queries[t.at].ShouldTrigger
			t.store("flipped a query", queries)
		})},
		{keys: "e", label: "Edit the query", hint: when(one == "", "edit"), why: one, run: func() tea.Cmd { return t.edit(t.at) }},
		{keys: "d delete", label: "Remove the query", hint: when(one == "", "remove"), why: one, run: do(func() { t.store("removed a query", slices.Delete(slices.Clone(t.queries), t.at, t.at+1)) })},
		{keys: "D", label: "Have the model draft more queries", why: calls, run: u.withModel(t.draftQueries)},
		{keys: "o", label: "Test by name only, as Codex sees it, or in full", why: idle, run: do(func() { t.namesOnly, t.report, t.other = !t.namesOnly, t.other, t.report })},
		{keys: "u ctrl+z", label: "Undo", why: cmp.Or(unless(!t.running(), idle), unless(at > 0, "Nothing to undo")), run: do(t.r.undo)},
		t.leaving(u, t),
	}, t.list.bindings())
}

func (t *triggers) edit(i int) tea.Cmd {
	queries, title := slices.Clone(t.queries), "Edit the query"
	if i == len(queries) {
		queries, title = append(queries, eval.Query{ShouldTrigger: true}), "Add a query"
	}
	problem := func(text string) string {
		at := slices.IndexFunc(t.queries, func(q eval.Query) bool { return q.Text == text })
		return cmp.Or(unless(text != "", "write what a user might ask"), unless(at < 0 || at == i, "that query is in the list already"))
	}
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
		queries, usage, err = eval.DraftQueries(ctx, model, skill(), phrases, nil)
		return queries, err
	}, func(drafted []eval.Query, err error) tea.Cmd {
		if err != nil {
			return u.fail("No queries were drafted", err)
		}
		drafted = slices.DeleteFunc(drafted, func(q eval.Query) bool {
			return slices.ContainsFunc(t.queries, func(have eval.Query) bool { return have.Text == q.Text })
		})
		t.store("drafted queries", slices.Concat(t.queries, drafted))
		u.say("The model labelled these: check them. " + workflow.TokensUsed([]provider.Usage{usage}))
		return u.ignoreKeysInFlight()
	})
}

func (t *triggers) run() tea.Cmd {
	test, skill := t.test(), t.r.underTest()
	if err := test.Check(); err != nil {
		return t.r.u.fail("The test can't be run", err)
	}
	return conduct(t.r.u, t, &t.experiment, &t.report, func(ctx context.Context, model provider.Model, report func(eval.Report)) (eval.Report, error) {
		test.Model, test.Skill = model, skill()
		return test.Run(ctx, report)
	})
}

// results is the report for the queries as they are now, one result for each. A run
// doesn't depend on its query's label, so flipping that flips the outcome.
func (t *triggers) results() eval.Report {
	report, byText := t.report, map[string]eval.Result{}
	for _, r := range report.Results {
		byText[r.Text] = r
	}
	report.Results = make([]eval.Result, len(t.queries))
	for i, q := range t.queries {
		r := byText[q.Text]
		if flipped := r.ShouldTrigger != q.ShouldTrigger; flipped && r.Outcome == eval.Passed {
			r.Outcome = eval.Failed
		} else if flipped && r.Outcome == eval.Failed {
			r.Outcome = eval.Passed
		}
		r.Query = q
		report.Results[i] = r
	}
	return report
}

func (t *triggers) stale() bool { return len(t.report.Results) > 0 && t.report.Stale(t.r.work.Draft()) }
