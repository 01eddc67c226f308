package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"skills-tui/draft"
	"skills-tui/eval"
	"skills-tui/provider"
	"skills-tui/termtext"
)

// proof holds the screens that test a draft, so that their results outlast a visit to Review.
type proof struct {
	triggers *triggers
	trial    *trial
}

// experiment is the one run of model calls that a screen has going.
type experiment struct {
	cancel  context.CancelFunc // nil unless it is running
	started time.Time
	model   string
}

func (e *experiment) running() bool { return e.cancel != nil }

// whyNotStart is the reason that a screen can't call the model now, if there is one.
func (e *experiment) whyNotStart(u *ui) string {
	return cmp.Or(u.readOnly(), unless(!e.running(), "Wait for the run to end, or cancel it"))
}

// leaving is what esc does: cancel the run, else leave the screen.
func (e *experiment) leaving(u *ui, s screen) binding {
	if e.running() {
		return binding{keys: "esc ctrl+c", label: "Cancel, and keep the results so far", hint: "cancel", run: do(e.cancel)}
	}
	return u.closing(s, "back")
}

// conduct runs an operation of package eval, keeping its latest state in into.
func conduct[T any](u *ui, s screen, e *experiment, into *T, run func(context.Context, provider.Model, func(T)) (T, error)) tea.Cmd {
	model, _, err := u.env.Model()
	if err != nil {
		return u.fail("The model can't be called", err)
	}
	ctx, cancel := context.WithCancel(u.lifetime(s))
	*e, *into = experiment{cancel, time.Now(), u.model.name()}, *new(T)
	return tea.Batch(spin(e.running), stream(
		func(report func(T)) (T, error) { return run(ctx, model, report) },
		func(state T) { *into = state },
		func(state T, err error) tea.Cmd {
			cancel()
			e.cancel, *into = nil, state
			if errors.Is(err, context.Canceled) {
				u.say("Cancelled. The results so far are kept.")
			} else if err != nil && u.showing(s) {
				return u.interrupt(u.message("The run stopped", sentence(err.Error())), "The run stopped")
			}
			return nil
		}))
}

// gauge is a run's progress and cost in one row.
func (e *experiment) gauge(done float64, spent eval.Spent, width int) string {
	elapsed := time.Since(e.started)
	return withCost(fmt.Sprintf("%s %s %3.0f%%  %s", spinner(elapsed), bar(int(done*1000), 1000, min(width/3, 30)), done*100, faint.on(clock(elapsed))), spent, width)
}

// withCost adds what a run has cost to the end of a row, if there is room.
func withCost(row string, spent eval.Spent, width int) string {
	cost := termtext.Count(spent.Calls, "call") + ", " + roughly(spent.Usage.Total()) + " tokens"
	return spread(row, faint.on(when(cells(row)+len(cost) < width, cost)), width)
}

// confirmCalls says what a run will cost before it starts.
func (u *ui) confirmCalls(title, what string, calls eval.Estimate, start func() tea.Cmd) tea.Cmd {
	text := fmt.Sprintf("%s\n\nThis takes %s to %s at %s.", what, calls, u.model.name(), u.model.config.Host())
	return u.open(u.ask(title, paragraph(text), answer{label: "Cancel"}, answer{"s", "Start", start}))
}

// reviseFrom closes a test's screen and offers its failures as a request for changes.
func (r *review) reviseFrom(s screen, note string) binding {
	why := cmp.Or(r.u.readOnly(), unless(note != "", "Nothing has failed"), unless(r.work.Running() == nil, "A revision is on its way"))
	return binding{keys: "f", label: "Turn the failures into a request for changes", hint: when(why == "", "fix failures"), why: why, run: func() tea.Cmd {
		r.u.close(s)
		if line := draft.OneLine(note); !strings.Contains(r.work.Note, line) {
			r.work.Note = strings.TrimSpace(r.work.Note + " " + line)
			r.work.Touch()
		}
		return r.askForChanges()
	}}
}

// underTest returns a slow function that gives the draft among the skills installed by then, as the test command has it.
func (r *review) underTest() func() eval.Skill {
	env, d, dir := *r.u.env, r.work.Draft(), r.work.Dir
	return func() eval.Skill { return eval.Skill{Draft: d, Neighbours: env.Scan().Neighbours(dir)} }
}

// modelNote names the model that gave the results or, before there are any, the one that would.
func (e *experiment) modelNote(u *ui) string {
	switch {
	case e.model != "":
		return faint.on(clip(e.model, u.width/3))
	case u.model.err != nil:
		return caution.on("no model is set up")
	}
	return faint.on(clip(u.model.name(), u.width/3-2) + when(u.width >= 80, " at "+clip(termtext.Line(u.model.config.Host()), 18)))
}

// status is a caveat, unless a run has something to say.
func (e *experiment) status(spent eval.Spent, caveat string) string {
	if e.running() && spent.Notice != "" {
		return caution.on(termtext.Line(spent.Notice))
	}
	return faint.on(caveat)
}

// simulated is eval.Caveat, short enough for the narrowest screen.
const simulated = "Scored by this model in a simulated agent, not a real one."
