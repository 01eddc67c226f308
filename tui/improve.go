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
	t      *triggers
	search eval.Search
	change scroll
	moved  bool // the user has chosen a round to look at
}

func (t *triggers) improve() tea.Cmd {
	u, test, skill := t.r.u, t.test(), t.r.underTest()
	if err := test.CheckImprove(); err != nil {
		return u.fail("The search can't be run", err)
	}
	what := fmt.Sprintf("The model rewrites the description up to %d times, seeing only 60%% of the queries. The other 40%% choose the best. Nothing changes until you accept.", eval.MaxRounds)
	return u.confirmCalls("Search for a better description?", what, test.EstimateImprove(), func() tea.Cmd {
		s := &improving{t: t}
		t.search = s
		u.open(s)
		return conduct(u, s, &s.experiment, &s.search, func(ctx context.Context, model provider.Model, report func(eval.Search)) (eval.Search, error) {
			test.Model, test.Skill = model, skill()
			return test.Improve(ctx, report)
		})
	})
}

func (s *improving) refresh() tea.Cmd { //nolint:unparam // it is a refresher
	if s.resize(len(s.search.Rounds)); !s.moved {
		if s.moveTo(s.search.Best); s.running() {
			s.moveTo(s.count - 1)
		}
	}
	return nil
}

// tested reports whether every query of a round was decided.
func tested(round eval.Round) bool {
	return len(round.Report.Results) > 0 && round.Report.Count(eval.Pending) == 0
}

func (s *improving) bindings() []binding {
	why := unless(!s.running(), "Wait for the search to end, or cancel it")
	if why == "" && (s.at == 0 || !tested(s.search.Rounds[s.at])) {
		why = "Choose a round that was tested; esc keeps the original"
	}
	choose := func(by int) func() tea.Cmd {
		return do(func() { s.moved, s.change.top = true, 0; s.moveTo(s.at + by) })
	}
	return slices.Concat([]binding{
		{keys: "enter a", label: "Accept this description", hint: when(why == "", "accept"), why: why, run: s.accept},
		{keys: "down j", label: "Next round", hint: when(s.count > 1, "next round"), run: choose(1)},
		{keys: "up k", label: "Previous round", run: choose(-1)},
		s.leaving(s.t.r.u, s),
	}, s.change.bindings()[2:]) // up and down are taken
}

func (s *improving) accept() tea.Cmd {
	t, u, round := s.t, s.t.r.u, s.search.Rounds[s.at]
	if err := t.r.apply("improved the description", func(d draft.Draft) (draft.Draft, error) { return eval.WithDescription(d, round.Description) }); err != nil {
		return u.fail("The description could not be changed", err)
	}
	if t.namesOnly {
		t.namesOnly, t.other = false, t.report
	}
	t.report, t.model = round.Report, s.model // it has just been tested
	t.report.Spent = s.search.Spent
	u.close(s)
	u.say("The description is changed; u undoes that.")
	return nil
}

func (s *improving) row(i int, current bool, width int) string {
	round, name := s.search.Rounds[i], fmt.Sprint("round ", i)
	if i == 0 {
		name = "original"
	}
	lead := pointer(current, true) + fit(name, 10)
	switch {
	case round.Rejected != "":
		return lead + caution.on("not tested: "+termtext.Line(round.Rejected))
	case !tested(round) && s.running():
		return lead + faint.on("testing…")
	case !tested(round):
		return lead + faint.on("not finished")
	}
	score := func(label string, score eval.Score) string {
		return faint.on(label) + bar(score.Passed, score.Total, min((width-50)/2, 20)) + fit(fmt.Sprintf(" %d/%d", score.Passed, score.Total), 7)
	}
	lost := round.Train.NoResult + round.HeldOut.NoResult
	return lead + score("training ", round.Train) + score("held out ", round.HeldOut) + good.on(when(i == s.search.Best, "best ")) +
		caution.on(when(lost > 0, fmt.Sprint(lost, " without a result")))
}

func (s *improving) summary(width int) string {
	search, n := s.search, len(s.search.Rounds)
	verdict := "No round beat the original, so it stays."
	switch {
	case s.running() && n == 0:
		return s.gauge(0, search.Spent, width)
	case s.running():
		return s.gauge((float64(n-1)+search.Rounds[n-1].Report.Done())/(eval.MaxRounds+1), search.Spent, width)
	case search.Best > 0:
		verdict = good.on(fmt.Sprintf("Round %d does best on the held-out queries.", search.Best))
	case n == 0 || !tested(search.Rounds[0]):
		verdict = "Stopped before the original was scored."
	case n == 1 && search.Rounds[0].Train.Passed == search.Rounds[0].Train.Total:
		verdict = "The original passes every training query, so it stays."
	}
	return withCost(verdict, search.Spent, width)
}

func (s *improving) view(width, height int) frame {
	inner, rounds := width-4, s.search.Rounds
	chartRows := min(eval.MaxRounds+3, height/2)
	s.top = 0 // the original stays in sight if it can
	chart := s.rows(chartRows-2, func(i int, current bool) string { return s.row(i, current, inner) })
	if s.running() && s.search.Proposing {
		chart = append(chart, faint.on("  "+fit(fmt.Sprint("round ", len(rounds)), 10)+"writing…"))
	}
	var change []string
	if s.count > 0 && s.at == 0 {
		change = wrap(rounds[0].Description, inner)
	} else if s.count > 0 && rounds[s.at].Description != "" {
		lines := []draft.DiffLine{{Op: '-', Text: rounds[0].Description}, {Op: '+', Text: rounds[s.at].Description}}
		change = hunkRows(draft.Hunk{Lines: lines}, inner, false)
	}
	if s.count > 0 && rounds[s.at].Report.Count(eval.Failed) > 0 {
		change = append(change, "", bold.on("What it gets wrong"))
		for _, r := range rounds[s.at].Report.Results {
			if r.Outcome == eval.Failed {
				change = append(change, queryRow(r, false, false, inner))
			}
		}
	}
	change = s.change.window(change, height-3-chartRows)
	return frame{
		title: faint.on("Review › Trigger test › ") + heading("Improve", true), note: faint.on(clip(s.model, width-49)), status: s.status(s.search.Spent, simulated),
		rows: slices.Concat(block([]string{"  " + s.summary(width-3)}, width, 1),
			box{heading("Rounds", true), s.position(), true}.draw(chart, width, chartRows),
			box{title: "Description", note: faint.on(when(s.change.note() != "", "pgdown for more"))}.draw(change, width, height-1-chartRows)),
	}
}
