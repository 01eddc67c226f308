package tui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/author"
	"skills-tui/termtext"
	"skills-tui/tui/editor"
	"skills-tui/workflow"
)

// noteDialog takes a request for changes: the user's own words, or a ready-made note.
type noteDialog struct {
	floating
	list    // 0 is the field
	r       *review
	note    *field
	ready   []author.Note
	sending author.Sending
}

func (r *review) askForChanges() tea.Cmd {
	u := r.u
	d := &noteDialog{r: r, ready: author.Notes()}
	d.note = u.newField(editor.Options{SingleLine: true, Placeholder: "What should change?"}, r.work.Note).keepIn(&r.work.Note)
	if findings := r.checks.current().Findings; len(findings) > 0 {
		d.ready = slices.Insert(d.ready, 0, author.Note{Label: "Fix the findings", Text: author.FixNote(findings)})
	}
	d.resize(len(d.ready) + 1)
	u.open(d)
	return compute(r.work.Account(u.installed, d.text()+" "), func(s author.Sending) tea.Cmd { d.sending = s; return nil })
}

func (d *noteDialog) text() string {
	if d.at > 0 {
		return d.ready[d.at-1].Text
	}
	return strings.TrimSpace(d.note.Text())
}

func (d *noteDialog) typing() bool { return true }

func (d *noteDialog) input(msg tea.Msg) tea.Cmd {
	d.at = 0
	_, cmd := d.note.handle(msg)
	return cmd
}

func (d *noteDialog) bindings() []binding {
	u := d.r.u
	return append(d.note.bindings(),
		binding{keys: "enter ctrl+r", label: "Send", hint: "send", why: unless(d.text() != "", "Say what should change, or choose a note below"), run: func() tea.Cmd {
			u.close(d)
			d.r.work.Note = strings.TrimSpace(d.r.work.Note) // so that the revision is known to have come of it
			return d.r.reviseWith(d.text())
		}},
		binding{keys: "down tab", label: "Next ready-made note", hint: "ready-made notes", run: do(func() { d.at = (d.at + 1) % d.count })},
		binding{keys: "up shift+tab", label: "Previous ready-made note", run: do(func() { d.at = (d.at + d.count - 1) % d.count })},
		binding{keys: "ctrl+g", label: "See what will be sent", hint: "what is sent", run: func() tea.Cmd { return u.showSending(d.text() + " ") }},
		u.closing(d, "close"))
}

func (d *noteDialog) view(width, height int) frame {
	width = dialogWidth(width, 76)
	own, cursor := d.note.grow(width-6, 2, max(min(height-11, 6), 2))
	rows := append(prefix(pointer(d.at == 0, true), own), "")
	for i, note := range d.ready {
		if label := sentence(note.Label); d.at == i+1 {
			rows, cursor = append(rows, pointer(true, true)+strong.on(label)), nil
		} else {
			rows = append(rows, "  "+label)
		}
	}
	account := "Sends the edited draft" + when(len(d.r.work.Request.Material) > 0, " and your material") + " to " + d.r.u.model.config.Host()
	if d.sending.Tokens > 0 {
		account += ", about " + termtext.Count(d.sending.Tokens, "token") + when(d.sending.Masked > 0, ", with credentials masked")
	}
	rows = slices.Concat(rows, []string{""}, faint.wrap(account+".", width-4))
	return frame{rows: box{title: heading("Request changes", true), focused: true}.draw(rows, width, min(len(rows)+2, height)), cursor: cursor.shift(4, 1)}
}

func (r *review) reviseWith(note string) tea.Cmd {
	return r.revise(func(ctx context.Context) (*workflow.Job, error) { return r.work.Revise(ctx, note) })
}

// revise runs a revision while the draft stays open for editing.
func (r *review) revise(start func(context.Context) (*workflow.Job, error)) tea.Cmd {
	u := r.u
	job, err := start(u.ctx)
	if err != nil {
		return u.fail("The model can't be called", err)
	}
	u.dismiss(r.failure)
	var cmd tea.Cmd
	r.progress, cmd = u.run(job, func(outcome workflow.Outcome, err error) tea.Cmd {
		if err != nil {
			r.failure = r.revisionFailed(err, start)
			return u.interrupt(r.failure, "The revision failed")
		}
		return r.revised(outcome)
	})
	r.isTyping = false
	r.focusOn(diffPart)
	return cmd
}

// bothChanged tells of the files in which the user's edits won over the model's, if there are any.
func bothChanged(outcome workflow.Outcome) string {
	return when(len(outcome.Conflicts) > 0, "Where you both changed "+enumerate(outcome.Conflicts)+", yours stays; History has the model's.")
}

func (r *review) revised(outcome workflow.Outcome) tea.Cmd {
	u := r.u
	r.source.syncInPlace()
	switch {
	case len(outcome.Conflicts) > 0:
		u.warn(bothChanged(outcome))
	case !outcome.Changed:
		u.warn("The model changed nothing.")
	case r.isTyping || u.top() != screen(r):
		u.say("The revision has arrived, and your edits stay. Diff shows it.")
	default:
		u.say("Revised" + when(outcome.Repaired, " and repaired") + "; u undoes it.")
	}
	if r.isTyping || u.top() != screen(r) {
		return nil
	}
	if !outcome.Changed {
		r.focusOn(sourcePart)
		return nil
	}
	r.focusOn(diffPart)
	return u.ignoreKeysInFlight()
}

func (r *review) revisionFailed(err error, start func(context.Context) (*workflow.Job, error)) screen {
	w := r.work
	answers := []answer{{label: "Close"}, {"r", "Retry", func() tea.Cmd { return r.revise(start) }}}
	text := sentence(err.Error()) + "\n\nYour draft and your note are as they were."
	if partial := w.Unfinished; partial != nil {
		answers = append(answers, answer{"c", "Continue", r.u.continueReply})
		if partial.HasArrived() {
			answers = append(answers, answer{"v", "Use what arrived", do(w.TakeUnfinished)})
		}
	}
	return r.u.ask("No complete revision", paragraph(text), answers...)
}
