package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"skills-tui/author"
	"skills-tui/provider"
	"skills-tui/tui/editor"
	"skills-tui/workflow"
)

// generating shows a first draft arriving, or why it didn't.
type generating struct {
	browsing
	scroll
	u        *ui
	progress *progress
	failure  error
}

// generate starts a first draft, or its continuation, over Describe.
func (u *ui) generate(start func(context.Context) (*workflow.Job, error)) tea.Cmd {
	job, err := start(u.ctx)
	if err != nil {
		return u.fail("The model can't be called", err)
	}
	g := &generating{u: u}
	var cmd tea.Cmd
	g.progress, cmd = u.run(job, g.finished)
	u.open(g)
	return cmd
}

// finished leaves whatever the user has opened meanwhile, such as the library, where it is.
func (g *generating) finished(outcome workflow.Outcome, err error) tea.Cmd {
	u := g.u
	var above []screen
	if i := slices.Index(u.stack, screen(g)); i >= 0 {
		above = slices.Clone(u.stack[i+1:])
	}
	var cmd tea.Cmd
	if g.failure = err; err == nil {
		cmd = u.showReview()
		u.stack = append(u.stack, above...)
	}
	switch {
	case len(above) == 0:
		u.warn(bothChanged(outcome))
		return tea.Batch(cmd, u.ignoreKeysInFlight())
	case err != nil:
		u.warn("No complete draft arrived. Esc goes back to see why.")
	default:
		u.say("Your draft has arrived. Esc goes back to it.")
	}
	return cmd
}

// continueReply asks for the rest of a reply that ended early.
func (u *ui) continueReply() tea.Cmd {
	return u.withModel(func() tea.Cmd {
		switch {
		case u.work.Unfinished == nil:
			return nil
		case !u.work.Unfinished.Revision:
			return u.generate(u.work.Continue)
		}
		r, shown := u.stack[0].(*review)
		if !shown {
			return tea.Batch(u.showReview(), u.continueReply())
		}
		return r.revise(u.work.Continue)
	})()
}

func (g *generating) bindings() []binding {
	u, w := g.u, g.u.work
	leaveFor := func(next func() tea.Cmd) func() tea.Cmd { return func() tea.Cmd { u.close(g); return next() } }
	if g.failure == nil {
		return []binding{{keys: "esc ctrl+c", label: "Cancel", hint: "cancel", run: leaveFor(do(func() {
			if w.Running() != nil { // from the palette, it may have finished by now
				w.Cancel()
				u.say("Cancelled. Everything is as you left it.")
			}
		}))}}
	}
	partial := w.Unfinished != nil && !w.Unfinished.Revision
	arrived := partial && w.Unfinished.HasArrived()
	return append([]binding{
		{keys: "c", label: "Continue the reply", hint: when(partial, "continue"), why: unless(partial, "Nothing had arrived"), run: leaveFor(u.continueReply)},
		{keys: "r enter ctrl+r", label: "Retry", hint: "retry", run: leaveFor(func() tea.Cmd { return u.generate(w.Generate) })},
		{keys: "v", label: "Review what arrived", hint: when(arrived, "review so far"), why: unless(arrived, "No section had finished"), run: func() tea.Cmd {
			w.TakeUnfinished()
			return u.showReview()
		}},
		u.closing(g, "back"),
		{keys: "M", label: "Switch or set up a model", hint: "model", run: u.pickModel},
	}, g.scroll.bindings()...)
}

func (g *generating) view(width, height int) frame {
	p := g.progress
	gap := make([]string, min(height/18, 1))
	rows := slices.Concat(gap, []string{spread("  Drafting with "+bold.on(p.model), faint.on(clock(p.elapsed())), width-2)}, gap, prefix("    ", p.stages()), gap)
	f := frame{title: g.u.stageTitle("Generate"), note: g.u.audience(), status: faint.on("Cancelling keeps your description.")}
	room := height - len(rows)
	if g.failure == nil {
		title := "Arriving"
		if p.thinking {
			title = "Thinking"
		}
		if p.notice != "" {
			notice := prefix("  ", caution.wrap(p.notice, width-4))
			rows = slices.Concat(rows, notice[:min(len(notice), room-3-len(gap))], gap)
			room = height - len(rows)
		}
		f.rows = append(block(rows, width, len(rows)), box{title: title}.draw(p.arriving(width-4, room-2), width, room)...)
		return f
	}
	choices := "r retries from the start, and esc goes back."
	if partial := g.u.work.Unfinished; partial != nil && !partial.Revision {
		choices = "What arrived is kept: c asks the model for the rest, " + choices
	}
	text := slices.Concat(wrap(sentence(g.failure.Error()), width-4), []string{""}, faint.wrap(choices, width-4))
	text = g.window(text, room-2)
	f.rows = block(append(rows, box{title: bad.on("No complete draft"), note: g.note()}.draw(text, width, len(text)+2)...), width, height)
	f.status = faint.on("Your description is kept. " + workflow.TokensUsed(g.u.work.Calls))
	return f
}

// waiting is a dialog that shows a short call running. Closing it cancels the call.
type waiting struct {
	floating
	browsing
	u       *ui
	text    string
	started time.Time
}

// wait runs a call behind that dialog, and hands its result to done unless the user cancelled.
func wait[T any](u *ui, text string, call func(context.Context) (T, error), done func(T, error) tea.Cmd) tea.Cmd {
	w := &waiting{u: u, text: text, started: time.Now()}
	u.open(w)
	ctx := u.lifetime(w)
	return tea.Batch(spin(func() bool { return u.showing(w) }), background(func() (T, error) { return call(ctx) }, func(result T, err error) tea.Cmd {
		if !u.showing(w) {
			return nil
		}
		u.close(w)
		return done(result, err)
	}))
}

func (w *waiting) bindings() []binding { return []binding{w.u.closing(w, "cancel")} }

func (w *waiting) view(width, _ int) frame {
	width, elapsed := dialogWidth(width, 64), time.Since(w.started)
	return frame{rows: box{focused: true}.draw([]string{spread(spinner(elapsed)+" "+w.text, faint.on(clock(elapsed)), width-4)}, width, 3)}
}

// askFirst has the model ask its questions, and then drafts with the answers.
func (u *ui) askFirst() tea.Cmd {
	work := u.work
	ask, err := work.Questions(u.installed)
	if err != nil {
		return u.fail("The model can't be called", err)
	}
	var usage provider.Usage
	return wait(u, "Asking "+u.model.name()+" what it needs to know", func(ctx context.Context) (questions []string, err error) {
		questions, usage, err = ask(ctx)
		return questions, err
	}, func(questions []string, err error) tea.Cmd {
		switch {
		case err != nil:
			return u.appear(u.ask("The model asked nothing", paragraph(sentence(err.Error())), answer{label: "Back"},
				answer{"r", "Retry", u.askFirst}, answer{"g", "Generate without questions", func() tea.Cmd { return u.generate(work.Generate) }}))
		case len(questions) == 0:
			return u.generate(work.Generate)
		}
		u.say(workflow.TokensUsed([]provider.Usage{usage}))
		return u.appear(u.answersForm(questions))
	})
}

func (u *ui) answersForm(questions []string) screen {
	work := u.work
	// Answers from an earlier round stay, so that asking again loses nothing.
	answers := slices.DeleteFunc(slices.Clone(work.Request.Answers), func(a author.Answer) bool { return a.Text == "" })
	for _, question := range questions {
		if !slices.ContainsFunc(answers, func(a author.Answer) bool { return a.Question == question }) {
			answers = append(answers, author.Answer{Question: question})
		}
	}
	var items []*item
	for i, a := range answers {
		f := u.newField(editor.Options{SingleLine: true, Placeholder: "leave empty to skip"}, a.Text)
		f.edited = func(text string, _ bool) tea.Cmd {
			answers[i].Text = text
			work.Request.Answers = slices.Clone(answers)
			work.Touch()
			return nil
		}
		items = append(items, &item{question: a.Question, text: f, most: 3, help: "Answer what you can. Enter goes on, and any question can be skipped."})
	}
	return u.newFormDialog("Before drafting", "Generate", items, func() (tea.Cmd, error) { return u.generate(work.Generate), nil })
}
