package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"

	"skills-tui/fsio"
	"skills-tui/termtext"
	"skills-tui/workflow"
)

// keepWithin leaves most of a second for the write itself.
const keepWithin = 400 * time.Millisecond

// keeper is the state of storing the work as it changes.
type keeper struct {
	keptChanges int
	keeping     bool
	keepFailed  error
	resumable   []fsio.WorkInfo
	outside     bool // the user's own editor has been asked for, and has not come back
}

// keepSoon stores the work shortly after any change, however long the typing goes on.
func (u *ui) keepSoon() tea.Cmd {
	if u.keeping || u.keptChanges == u.work.Changes() {
		return nil
	}
	u.keeping = true
	return after(keepWithin, func() tea.Cmd {
		u.keptChanges = u.work.Changes()
		return attempt(u.work.Keep().Write, func(err error) tea.Cmd {
			if u.keepFailed = err; err == nil {
				u.keeping = false
				return nil
			}
			if cause, ok := errors.AsType[syscall.Errno](err); ok { // the whole of it would not fit the status row
				u.keepFailed = fmt.Errorf("%w (%s)", cause, u.short(u.env.Places.StateDir))
			}
			return after(keepWithin, do(func() { u.keeping, u.keptChanges = false, -1 })) // the user may be making room
		})
	})
}

// begin shows a work on the screen that suits it.
func (u *ui) begin(work *workflow.Work) tea.Cmd {
	u.work, u.keptChanges, u.waiting = work, -1, nil
	if work.HasDraft() {
		return u.showReview()
	}
	u.showDescribe()
	return nil
}

// switchTo puts the current work away, to be resumed, and begins another.
func (u *ui) switchTo(work *workflow.Work) tea.Cmd {
	old := u.work
	if err := old.Close(); err != nil {
		_ = work.Close() // it is as it was stored
		return u.fail("The current draft could not be kept", err)
	}
	if old.Unsaved() && !u.env.ReadOnly {
		u.say("Kept " + old.Title() + " as a draft")
	}
	return tea.Batch(u.begin(work), u.listKept(nil))
}

// edit opens a skill, or returns to it if it is the current work.
func (u *ui) edit(dir string) tea.Cmd {
	env := u.env
	work, err := env.EditSkill(dir)
	switch {
	case err != nil:
		return u.fail("The skill could not be opened", err)
	case work.Dir == u.work.Dir:
		return u.showReview()
	}
	return tea.Batch(u.switchTo(work), u.offerKeptEdit())
}

// offerKeptEdit asks about changes to this skill that were never saved.
func (u *ui) offerKeptEdit() tea.Cmd {
	if u.work.Dir == "" {
		return nil
	}
	kept, _ := u.env.Resumable() // the list of drafts reports a failure
	i := slices.IndexFunc(kept, func(info fsio.WorkInfo) bool { return info.Dir == u.work.Dir && info.Err == nil })
	if i < 0 {
		return nil
	}
	text := "You changed " + u.work.Title() + " " + ago(kept[i].Updated) + " and didn't save. Those changes stay among your drafts until you discard them."
	if kept[i].Busy {
		text = "Unsaved changes to " + u.work.Title() + " are open in another terminal, or in one whose connection has dropped. You can go on with a copy of them."
	}
	return u.open(u.ask("Resume your changes?", paragraph(text),
		answer{"r", "Resume", func() tea.Cmd { return u.resume(kept[i].ID) }},
		answer{key: "o", label: "Open the saved skill"}))
}

func (u *ui) resume(id string) tea.Cmd {
	work, err := u.env.Resume(id)
	if err != nil {
		return u.fail("The draft could not be resumed", err)
	}
	err = work.TakeBack()
	cmd := u.switchTo(work)
	if r, ok := u.top().(*review); ok && r.work == work {
		r.showLatestEdit()
	}
	switch {
	case u.work != work:
	case err != nil:
		return tea.Batch(cmd, u.fail("Text from your editor could not be brought back", err))
	case work.Project != u.env.Places.Project && work.Dir == "" && work.Scope == fsio.Project:
		u.warn("Resumed. It was begun in " + u.short(work.Project) + ", but saves to this project.")
	default:
		u.say("Resumed " + work.Title())
	}
	return cmd
}

// keptTitle names stored work, which may be material with no idea yet.
func keptTitle(info fsio.WorkInfo) string { return termtext.Line(cmp.Or(info.Title, "untitled")) }

func (u *ui) listKept(then func() tea.Cmd) tea.Cmd {
	return background(u.env.Resumable, func(kept []fsio.WorkInfo, err error) tea.Cmd {
		u.resumable = slices.DeleteFunc(kept, func(info fsio.WorkInfo) bool { return info.ID == u.work.ID() })
		if then == nil {
			return nil
		}
		if err != nil {
			return u.fail("The kept drafts could not be listed", err)
		}
		return then()
	})
}

func (u *ui) pickKept() tea.Cmd {
	return u.listKept(func() tea.Cmd {
		if len(u.resumable) == 0 {
			u.warn("There are no other drafts")
			return nil
		}
		var options []option
		for _, info := range u.resumable {
			o := option{label: keptTitle(info), detail: "new, " + ago(info.Updated), key: info.ID, run: func() tea.Cmd { return u.resume(info.ID) }}
			if info.Dir != "" {
				o.detail = u.short(info.Dir) + ", " + ago(info.Updated)
			}
			if info.Busy {
				o.detail = "open in another terminal; resumes a copy"
			}
			if info.Err != nil {
				o.label, o.why = info.ID, info.Err.Error()
			}
			options = append(options, o)
		}
		p := u.newPicker("Kept drafts", "Type to search", options)
		p.extra = func(o option) []binding {
			return []binding{{keys: "ctrl+x", label: "Discard the draft", hint: "discard", why: u.readOnly(), run: func() tea.Cmd {
				return u.confirmDiscard(p, o)
			}}}
		}
		return u.open(p)
	})
}

func (u *ui) confirmDiscard(list *picker, o option) tea.Cmd {
	text := "The draft " + termtext.Line(o.label) + " and all its versions will be gone for good."
	return u.open(u.ask("Discard this draft?", paragraph(text), answer{label: "Cancel"}, answer{"d", "Discard", func() tea.Cmd {
		if err := u.env.Discard(o.key); err != nil {
			return u.fail("The draft could not be discarded", err)
		}
		list.offer(slices.DeleteFunc(list.options, func(other option) bool { return other.key == o.key }))
		u.say("Discarded")
		return u.listKept(nil)
	}}))
}

// keptNote tells, in the header, how safe the work is.
func (u *ui) keptNote() string {
	switch {
	case u.env.ReadOnly:
		return caution.on("read-only")
	case !u.work.Edited():
		return good.on("saved")
	case u.keepFailed != nil:
		return bad.on("unsaved")
	}
	return faint.on("unsaved, draft kept")
}
