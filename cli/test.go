package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"skills-tui/draft"
	"skills-tui/eval"
	"skills-tui/provider"
	"skills-tui/termtext"
)

type testOptions struct {
	queries                    string
	when                       []string
	runs                       int
	namesOnly, optimize, apply bool
}

func (a *app) testCommand() *cobra.Command {
	var o testOptions
	cmd := &cobra.Command{
		Use:   "test PATH|NAME",
		Short: "Test whether a model chooses a skill when it should",
		Long: "Ask a model each query in " + eval.QueriesFile + ", with the skill listed among the installed ones, and see\n" +
			"whether it reads the skill. With no queries, the model drafts some and they are kept in the skill.\n" +
			"Exits 1 if a query fails, and 3 if one has no result.",
		Example: "  skills-tui test budget-report\n  skills-tui test budget-report --optimize --apply",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return asUsage(a.runTest(cmd.Context(), args[0], o)) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.queries, "queries", "", "read the queries from this `file`, or - for standard input")
	flags.StringArrayVar(&o.when, "when", nil, "a `phrase` that should trigger the skill, to seed drafted queries")
	flags.IntVar(&o.runs, "runs", eval.DefaultRuns, "the most times to ask each query")
	flags.BoolVar(&o.namesOnly, "names-only", false, "show the model names without descriptions, as Codex does")
	flags.BoolVar(&o.optimize, "optimize", false, "search for a description that scores better")
	flags.BoolVar(&o.apply, "apply", false, "with --optimize, write the better description into the skill")
	flags.BoolVar(&a.json, "json", false, "print JSON")
	return cmd
}

func (a *app) runTest(ctx context.Context, target string, o testOptions) error {
	switch {
	case o.apply && !o.optimize:
		return usagef("--apply writes the description that --optimize finds; give both")
	case o.optimize && o.namesOnly:
		return usagef("--names-only hides the description that --optimize would change; give one of them")
	case o.runs < 1 || o.runs > eval.MaxRuns:
		return usagef("--runs must be from 1 to %d", eval.MaxRuns)
	}
	s, err := a.openSubject(target)
	if err != nil {
		return err
	}
	test := eval.Test{Model: s.model, Runs: o.runs, NamesOnly: o.namesOnly}
	test.Neighbours = s.env.Scan().Neighbours(s.RealDir)
	var drafting eval.Spent
	if test.Queries, err = a.readQueries(s.Draft, o.queries); err == nil && test.Queries == nil {
		test.Queries, drafting, err = a.draftQueries(ctx, &s, test.Skill, o.when)
	} else if err == nil && len(o.when) > 0 {
		err = usagef("--when seeds drafted queries, and there are queries already; add the phrase to them")
	}
	if err != nil {
		return err
	}
	test.Draft = s.Draft
	if o.optimize {
		return a.optimize(ctx, s, test, drafting, o.apply)
	}

	if err := test.Check(); err != nil {
		return err
	}
	a.announce(s, test, test.Estimate())
	note := a.retryNotes()
	line := a.progressLine()
	report, err := test.Run(ctx, func(r eval.Report) {
		line.clear()
		note(r.Notice)
		line.show(r.Done(), r.Calls)
	})
	line.clear()
	return a.reportTest(testResults{Report: report, spent: report.Spent, drafting: drafting}, err)
}

// readQueries returns nil when there is no file of them.
func (a *app) readQueries(d draft.Draft, path string) ([]eval.Query, error) {
	if path == "" {
		return eval.Queries(d)
	}
	source, name := a.stdin, "standard input"
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, usagef("can't read the queries: %w", err)
		}
		defer file.Close()
		source, name = file, path
	}
	data, err := io.ReadAll(io.LimitReader(source, draft.MaxText+1))
	switch {
	case err != nil:
		return nil, usagef("can't read the queries: %w", err)
	case len(data) > draft.MaxText:
		return nil, usagef("%s is over the limit of %d MiB", name, draft.MaxText>>20)
	}
	return eval.ParseQueries(name, string(data))
}

// draftQueries has the model write queries, and keeps them in the skill.
func (a *app) draftQueries(ctx context.Context, s *subject, skill eval.Skill, phrases []string) ([]eval.Query, eval.Spent, error) {
	a.notef("The skill has no queries. Drafting some with %s.", s.via())
	skill.Draft = s.Draft
	note := a.retryNotes()
	queries, used, err := eval.DraftQueries(ctx, s.model, skill, phrases, func(e provider.Event) {
		if e.Kind == provider.Retry {
			note(e.Text)
		}
	})
	if err != nil {
		return nil, eval.Spent{}, err
	}
	if err := s.update(eval.WithQueries(s.Draft, queries)); err != nil {
		a.notef("The queries will be used, but couldn't be kept: %v", err)
	} else {
		a.notef("Kept them in %s. Their labels are model-labelled: correct any that are wrong.", eval.QueriesFile)
	}
	return queries, eval.Spent{Calls: 1, Usage: used}, nil
}

func (s *subject) update(d draft.Draft) error {
	_, err := s.env.Store.Update(s.RealDir, s.Draft, d)
	if err == nil {
		s.Draft = d
	}
	return err
}

func (a *app) announce(s subject, test eval.Test, calls eval.Estimate) {
	if warning := test.Warning(); warning != "" {
		a.notef("%s", warning)
	}
	queries := fmt.Sprintf("%d queries", len(test.Queries))
	if len(test.Queries) == 1 {
		queries = "1 query"
	}
	a.notef("Testing %s on %s with %s, among %s: %s.",
		termtext.Line(s.Draft.Name()), queries, s.via(), termtext.Count(len(test.Neighbours), "other skill"), calls)
}

func (a *app) optimize(ctx context.Context, s subject, test eval.Test, drafting eval.Spent, apply bool) error {
	if err := test.CheckImprove(); err != nil {
		return err
	}
	a.announce(s, test, test.EstimateImprove())
	note := a.retryNotes()
	line := a.progressLine()
	search, err := test.Improve(ctx, func(now eval.Search) {
		line.clear()
		note(now.Notice)
		line.label = fmt.Sprintf("round %d ", len(now.Rounds)-1)
		line.show(now.Rounds[len(now.Rounds)-1].Report.Done(), now.Calls)
	})
	line.clear()

	// The table and the exit code are those of the description that is on disk at the end.
	results := testResults{Report: search.Rounds[0].Report, spent: search.Spent, drafting: drafting, search: &search}
	if best := search.Rounds[search.Best]; err == nil && apply && search.Best > 0 {
		var better draft.Draft
		if better, err = eval.WithDescription(s.Draft, best.Description); err == nil {
			err = s.update(better)
		}
		if err == nil {
			results.Report, results.applied = best.Report, true
		}
	}
	return a.reportTest(results, err)
}
