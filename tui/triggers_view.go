package tui

import (
	"fmt"
	"slices"
	"strings"

	"skills-tui/draft"
	"skills-tui/eval"
	"skills-tui/termtext"
)

func (t *triggers) view(width, height int) frame {
	inner, report, stale := width-4, t.results(), t.stale()
	f := frame{title: faint.on("Review › ") + heading("Trigger test", true), note: t.modelNote(t.r.u), status: t.status(report.Spent, simulated)}
	b := box{title: heading("Queries", true), focused: true}
	if len(t.queries) == 0 {
		rows := wrap("A skill that loads may still never be chosen. This test gives a model the index of your skills and sees which one it reads.\n\n"+
			"Enter has the model draft about 20 queries in one call, half of them near misses. Or press a to write your own.\n\nThey are kept in "+eval.QueriesFile+".", min(inner, 76))
		if t.err != nil {
			rows = bad.wrap(t.err.Error()+"\n\nMend it in Review, where it is among the files.", inner)
		}
		f.rows = b.draw(rows, width, height)
		return f
	}
	b.title += faint.on(fmt.Sprint(" ", len(t.queries), when(t.namesOnly, ", by name only")))
	b.note = faint.on(fmt.Sprint("a run takes ", t.test().Estimate()))
	rows := t.rows(height-5, func(i int, current bool) string { return queryRow(report.Results[i], current, stale, inner) })
	f.rows = slices.Concat(block([]string{"  " + t.summary(report, width-3)}, width, 1),
		caption(b.draw(rows, width, height-3), t.position()),
		block(prefix("  ", t.remark(report.Results[t.at], inner)), width, 2))
	return f
}

func queryRow(r eval.Result, current, stale bool, width int) string {
	should := faint.on("shouldn't  ")
	if r.ShouldTrigger {
		should = "should     "
	}
	mark, colour := " ", faint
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
	var facts []string
	if r.Errors > 0 {
		facts = append(facts, termtext.Count(r.Errors, "error"))
	}
	if len(r.TakenBy) > 0 {
		facts = append(facts, "to "+clip(termtext.Line(r.TakenBy[0]), width/5))
	}
	if r.Runs > 0 {
		facts = append(facts, fmt.Sprintf("read %d/%d", r.Triggered, r.Runs))
	}
	text := termtext.Line(r.Text)
	if current {
		text = strong.on(text)
	}
	return spread(pointer(current, true)+colour.on(mark)+" "+should+text, faint.on(strings.Join(facts, ", ")), width)
}

// summary says how a run is going, or how it came out.
func (t *triggers) summary(report eval.Report, width int) string {
	switch {
	case t.running():
		return t.gauge(t.report.Done(), report.Spent, width)
	case len(t.report.Results) == 0:
		return "Not run yet. Check each label; space flips one."
	case t.stale():
		return caution.on("Stale: the name or description has changed since.")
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
	return withCost(strings.Join(parts, ", "), report.Spent, width)
}

// remark is the most useful thing to say below the table, given the current row.
func (t *triggers) remark(r eval.Result, width int) []string {
	switch {
	case t.report.Control == eval.ControlFailed:
		return caution.wrap("No score: not even a control read a skill. This model may be unable to call tools.", width)
	case r.Error != "":
		return caution.wrap(sentence(r.Error), width)
	case t.report.Control == eval.ControlPassed:
		return caution.wrap("No query read any skill, but a control did: the model can call tools, so the description is at fault.", width)
	}
	outcome := "It should trigger"
	if !r.ShouldTrigger {
		outcome = "It shouldn't trigger"
	}
	if r.Runs > 0 {
		outcome += fmt.Sprintf("; the model read this skill in %d of %s", r.Triggered, termtext.Count(r.Runs, "run"))
	}
	// The query comes first, since its row may have cut it short.
	return slices.Concat(wrap(draft.OneLine(r.Text), width), faint.wrap(outcome+when(len(r.TakenBy) > 0, "; it went to "+enumerate(r.TakenBy))+".", width))
}
