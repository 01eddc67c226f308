package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"skills-tui/draft"
	"skills-tui/provider"
)

// How many times a query is asked, at most.
const (
	DefaultRuns = 3
	MaxRuns     = 99
)

// A Test asks whether a model chooses the skill for the queries that it is meant for, and no others.
type Test struct {
	Model provider.Model
	Skill
	Queries   []Query
	Runs      int  // DefaultRuns if zero
	NamesOnly bool // leave every description out of the index, as Codex does
}

// An Estimate is how many calls something takes when none fails.
type Estimate struct{ Least, Most int }

func (e Estimate) String() string {
	if e.Least == e.Most {
		return fmt.Sprintf("%d calls", e.Least)
	}
	return fmt.Sprintf("%d to %d calls", e.Least, e.Most)
}

func (t Test) runs() int { return cmp.Or(t.Runs, DefaultRuns) }

// Estimate counts the calls of Run. The last is the control run.
func (t Test) Estimate() Estimate {
	return Estimate{len(t.Queries) * Result{}.wanted(t.runs()), len(t.Queries)*t.runs() + 1}
}

// Check says why the test can't be run, as an *InputError.
func (t Test) Check() error {
	switch {
	case t.runs() < 1 || t.runs() > MaxRuns:
		return inputErrorf("the number of runs must be from 1 to %d", MaxRuns)
	case len(t.Queries) == 0:
		return inputErrorf("there are no queries to test; add some in the form %s", queriesShape)
	case len(t.Queries) > MaxQueries:
		return inputErrorf("there are %d queries, and the limit is %d; test them in parts", len(t.Queries), MaxQueries)
	case slices.ContainsFunc(t.Queries, func(q Query) bool { return strings.TrimSpace(q.Text) == "" }):
		return inputErrorf("a query is empty; write it or remove it")
	}
	return t.check()
}

// Run runs the test, calling progress, which may be nil, at every change. A
// single failed call is no error: it is counted in its query's Result.
func (t Test) Run(ctx context.Context, progress func(Report)) (Report, error) {
	if err := t.Check(); err != nil {
		return Report{}, err
	}
	return t.run(ctx, newSession(t.Model), true, orNothing(progress))
}

// A trial is a Test under way.
type trial struct {
	chooser
	runs   int
	report Report
	worked bool // some call has
	failed int
	stop   context.CancelCauseFunc
}

func (t Test) run(ctx context.Context, s *session, control bool, progress func(Report)) (Report, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	tr := &trial{
		chooser: chooser{s, t.Draft.Name(), index(t.Draft, t.others(), t.NamesOnly)},
		runs:    t.runs(),
		report:  Report{name: t.Draft.Name(), description: t.Draft.Description(), namesOnly: t.NamesOnly},
		stop:    stop,
	}
	for _, q := range t.Queries {
		tr.report.Results = append(tr.report.Results, Result{Query: q})
	}
	changed := func() { progress(tr.snapshot()) }
	changed()
	s.run(ctx, func() task { return tr.next(ctx) }, changed)

	readNothing := !slices.ContainsFunc(tr.report.Results, func(r Result) bool { return r.Triggered > 0 || len(r.TakenBy) > 0 })
	if control && tr.worked && readNothing {
		s.run(ctx, each(tr.control(ctx, t.Draft)), changed)
	}
	return tr.snapshot(), context.Cause(ctx)
}

func (tr *trial) snapshot() Report {
	r := tr.report
	r.Spent, r.Results = tr.account(), slices.Clone(r.Results)
	return r
}

// next starts a run of the first query that is sure to need one.
func (tr *trial) next(ctx context.Context) task {
	i := slices.IndexFunc(tr.report.Results, func(r Result) bool {
		return r.Errors < errorsAllowed(tr.runs) && r.Running < r.wanted(tr.runs)
	})
	if i < 0 {
		return nil
	}
	result := &tr.report.Results[i]
	result.Running++
	query := result.Text
	return func(post func(func())) {
		post(func() {}) // shows the query as running
		chosen, err := tr.choose(ctx, query, showRetries(post))
		post(func() {
			result.Running--
			if err != nil && ctx.Err() != nil {
				return // stopped, which is no failure
			}
			result.record(tr.runs, tr.name, chosen, err)
			tr.note(err)
		})
	}
}

// note ends a test in which nothing can work, rather than fail every call in turn.
func (tr *trial) note(err error) {
	const hopeless = 3 * MaxParallel
	if err == nil {
		tr.worked = true
		return
	}
	if tr.failed++; lasting(err) || (!tr.worked && tr.failed >= hopeless) {
		tr.stop(err)
	}
}

// control asks for the skill outright, to tell a model that can't call tools from a weak description.
func (tr *trial) control(ctx context.Context, d draft.Draft) task {
	query := fmt.Sprintf("Use the %s skill. First call %s with the path %s/%s. I need what it offers: %s", d.Name(), toolName, d.Name(), draft.MainFile, d.Description())
	if tr.report.namesOnly {
		query, _, _ = strings.Cut(query, " I need what it offers")
	}
	return func(post func(func())) {
		var chosen string
		var err error
		for range DefaultRuns {
			if chosen, err = tr.choose(ctx, query, showRetries(post)); err == nil || lasting(err) || ctx.Err() != nil {
				break
			}
		}
		post(func() {
			switch {
			case err == nil && chosen != "":
				tr.report.Control = ControlPassed
			case ctx.Err() == nil:
				tr.report.Control = ControlFailed
				for i := range tr.report.Results {
					tr.report.Results[i].Outcome = NoResult
				}
				tr.stop(cmp.Or(err, errNoTools("the model read no skill even when told to, so it seems unable to call tools, and the test says nothing about the description")))
			}
		})
	}
}
