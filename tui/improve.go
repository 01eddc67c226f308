package tui

import (
	"context"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"skills-tui/draft"
	"skills-tui/eval"
	"skills-tui/provider"
	"skills-tui/termtext"
)

// improving shows the search for a description that scores better.
type improving struct {
	browsing
	list
	experiment
	r      *review
	search eval.Search
	moved  bool // the user has chosen a round to look at
}

func (t *triggers) improve() tea.Cmd {
	u, test := t.r.u, t.test()
	if err := test.CheckImprove(); err != nil {
		return u.fail("The search can't be run", err)
	}
	what := fmt.Sprintf("The model rewrites the description up to %d times, seeing only 60%% of the queries. The other 40%% choose the best. Nothing changes until you accept.", eval.MaxRounds)
	return u.confirmCalls("Search for a better description?", what, test.EstimateImprove(), func() tea.Cmd {
		s := &improving{r: t.r}
		u.open(s)
		return conduct(u, s, &s.experiment, &s.search, func(ctx context.Context, model provider.Model, report func(eval.Search)) (eval.Search, error) {
			test.Model = model
			return test.Improve(ctx, report)
		})
	})
}

func (s *improving) refresh() tea.Cmd {
	if s.resize(len(s.search.Rounds)); !s.moved {
		if s.moveTo(s.search.Best); s.running() {
			s.moveTo(s.count - 1)
		}
	}
	return nil
}

func (s *improving) bindings() []binding {
	u := s.r.u
	why := unless(!s.running(), "Wait for the search to end, or cancel it")
	if why == "" && (s.at == 0 || s.search.Rounds[s.at].Rejected != "") {
		why = "Choose a round that was tested; esc keeps the original"
	}
	accept := binding{keys: "enter a", label: "Accept this description", hint: when(why == "", "accept"), why: why, run: func() tea.Cmd {
		description := s.search.Rounds[s.at].Description
		if err := s.r.apply("improved the description", func(d draft.Draft) (draft.Draft, error) { return eval.WithDescription(d, description) }); err != nil {
			return u.fail("The description could not be changed", err)
		}
		u.close(s)
		u.say("The description is changed; u undoes that.")
		return nil
	}}
	return append([]binding{accept, s.leaving(u, s)}, movement(func(by int) { s.moved = true; s.moveTo(s.at + by) }, func() int { return 1 })...)
}

func (s *improving) row(i int, current bool, width int) string {
	round, name := s.search.Rounds[i], fmt.Sprint("round ", i)
	if i == 0 {
		name = "original"
	}
	lead := pointer(current, true) + fit(name, 10)
	if round.Rejected != "" {
		return lead + caution.on("not tested: "+termtext.Line(round.Rejected))
	}
	if s.running() && i == s.count-1 && !s.search.Proposing {
		return lead + faint.on("testing…")
	}
	score := func(label string, score eval.Score) string {
		return faint.on(label) + bar(score.Passed, score.Total, min((width-54)/2, 20)) + fit(fmt.Sprintf(" %d/%d", score.Passed, score.Total), 8)
	}
	return lead + score("training ", round.Train) + score("held out ", round.HeldOut) + good.on(when(i == s.search.Best, "best"))
}

func (s *improving) view(width, height int) frame {
	inner, search := width-4, s.search
	done, verdict := 0.0, "No proposal beat the original on the held-out queries, so it stays."
	if n := len(search.Rounds); n > 0 {
		done = (float64(n-1) + search.Rounds[n-1].Report.Done()) / (eval.MaxRounds + 1)
	}
	if search.Best > 0 {
		verdict = fmt.Sprintf("Round %d does best on the held-out queries.", search.Best)
	}
	summary := s.gauge(done, search.Spent, inner)
	if !s.running() {
		summary = spread(verdict, summary, inner)
	}
	chartRows := min(eval.MaxRounds+3, height/2)
	chart := box{title: heading("Rounds", true), focused: true}.draw(s.rows(chartRows-2, func(i int, current bool) string { return s.row(i, current, inner) }), width, chartRows)
	var change []string
	if s.count > 0 && s.at == 0 {
		change = wrap(search.Rounds[0].Description, inner)
	} else if s.count > 0 {
		lines := []draft.DiffLine{{Op: '+', Text: search.Rounds[s.at].Description}, {Op: '-', Text: search.Rounds[0].Description}}
		change = hunkRows(draft.Hunk{Lines: lines}, inner, false)
	}
	f := frame{title: faint.on("Review › Trigger test › ") + heading("Improve", true), note: s.modelNote(s.r.u), status: faint.on("Simulated agent: the scores are this model's alone.")}
	f.rows = slices.Concat(block([]string{"  " + summary}, width, 1), chart, box{title: "Description"}.draw(change, width, height-1-chartRows))
	if s.running() && search.Notice != "" {
		f.status = caution.on(termtext.Line(search.Notice))
	}
	return f
}
