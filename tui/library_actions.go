package tui

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/termtext"
	"skills-tui/validate"
	"skills-tui/workflow"
)

func (l *library) actions() []binding {
	u, store := l.u, l.u.env.Store
	s, ok := l.current()
	none := cmp.Or(unless(ok, "There is no skill here"), unless(l.tab != overviewTab, "Choose a skill first: esc shows the list"))
	thinking := unless(u.work.Running() == nil, "Wait for the model, or cancel it first")
	locked := cmp.Or(u.readOnly(), unless(!l.busy, "The last change is still being made"))
	fixed := cmp.Or(none, locked)
	// Moving the folder from under unsaved edits would leave them with nowhere to be saved.
	pinned := cmp.Or(fixed, unless(s.RealDir != u.work.Dir || !u.work.Unsaved(), "It has unsaved changes here; save or undo them first"))
	asleep := unless(!s.Disabled, "Enable it first")

	toggle := binding{keys: "x", label: "Disable or enable", hint: when(none == "", "disable"), why: pinned, run: func() tea.Cmd {
		return l.change("Disabled "+s.Name, func() (fsio.Saved, error) { return store.Disable(s.Dir) })
	}}
	if s.Disabled {
		toggle.hint, toggle.run = when(none == "", "enable"), func() tea.Cmd {
			return l.change("Enabled "+s.Name, func() (fsio.Saved, error) { return store.Enable(s.Dir) })
		}
	}
	return []binding{
		{keys: "enter e", label: "Edit", hint: when(none == "", "edit"), why: cmp.Or(none, thinking), run: func() tea.Cmd { return u.edit(s.Dir) }},
		{keys: "/ ctrl+f", label: "Filter", hint: "filter", run: do(func() {
			if l.filtering, l.reading = true, false; l.tab == overviewTab {
				l.show(detailTab)
			}
		})},
		{keys: "n", label: "New skill", hint: "new", why: thinking, run: func() tea.Cmd { return u.switchTo(u.env.NewWork()) }},
		{keys: "u ctrl+z", label: "Undo the last change", hint: when(len(l.undo) > 0, "undo"), why: cmp.Or(locked, unless(len(l.undo) > 0, "Nothing to undo; b lists the backups")), run: l.undoLast},
		toggle,
		{keys: "d delete", label: "Delete", hint: when(none == "", "delete"), why: pinned, run: func() tea.Cmd { return l.confirmDelete(s) }},
		{keys: "r", label: "Rename", hint: when(none == "", "rename"), why: pinned, run: func() tea.Cmd { return l.askName("Rename", "Renamed to ", s, s.Name, store.Rename) }},
		{keys: "c", label: "Duplicate", hint: when(none == "", "duplicate"), why: fixed, run: func() tea.Cmd { return l.askName("Duplicate", "Duplicated as ", s, s.Name+"-copy", store.Duplicate) }},
		{keys: "m", label: "Move between project and global", hint: when(none == "", "move"), why: cmp.Or(pinned, asleep), run: func() tea.Cmd { return l.move(s) }},
		{keys: "l", label: "Link for an agent that can't see it", hint: when(none == "", "link"), why: cmp.Or(fixed, asleep), run: func() tea.Cmd { return l.link(s) }},
		{keys: "P", label: "Pack a zip for upload", hint: when(none == "", "pack"), why: fixed, run: func() tea.Cmd { return l.pack(s) }},
		{keys: "b", label: "Restore from a backup", why: locked, run: l.pickBackup},
	}
}

// undoable is the backup that undoes a change, and where the cursor was before it.
type undoable struct {
	fsio.Backup
	cursor string
}

// change makes one change on disk, which u can then undo.
func (l *library) change(done string, act func() (fsio.Saved, error)) tea.Cmd {
	was, _ := l.current()
	return l.perform("Nothing was changed", act, func(saved fsio.Saved) {
		if saved.Backup.File != "" {
			l.undo = append(l.undo, undoable{saved.Backup, was.RealDir})
		}
		if l.u.say(done + when(saved.Backup.File != "", "; u undoes that")); saved.LinkNote != "" {
			l.u.warn(done + ", but " + saved.LinkNote)
		}
	})
}

// perform takes no other change until the list shows this one, so that no key acts on a row that has gone.
func (l *library) perform(failure string, act func() (fsio.Saved, error), done func(fsio.Saved)) tea.Cmd {
	u, open := l.u, l.u.work.Dir
	var gone bool // the skill that is open beneath the library is no longer where it was
	l.busy = true
	return background(func() (fsio.Saved, error) {
		saved, err := act()
		if open != "" {
			_, missing := fsio.LoadMain(open)
			gone = missing != nil
		}
		return saved, err
	}, func(saved fsio.Saved, err error) tea.Cmd {
		if err != nil {
			l.busy = false
			return u.fail(failure, err)
		}
		var cmd tea.Cmd
		if gone && u.work.Dir == open && !u.work.Unsaved() && u.showing(l) {
			if cmd = u.switchTo(u.env.NewWork()); !u.showing(l) {
				u.open(l)
			}
		}
		return tea.Batch(cmd, u.rescanThen(func() tea.Cmd {
			l.busy = false
			recount := l.takeScan()
			if saved.Dir != "" && !l.goTo(saved.RealDir) { // its new name may not match
				l.clearFilter()
				l.goTo(saved.RealDir)
			}
			done(saved)
			return recount
		}))
	})
}

func (l *library) undoLast() tea.Cmd {
	store, last := l.u.env.Store, l.undo[len(l.undo)-1]
	return l.perform("That could not be undone", func() (fsio.Saved, error) { return store.Restore(last.Backup) }, func(fsio.Saved) {
		l.undo = slices.DeleteFunc(l.undo, func(other undoable) bool { return other.ID == last.ID })
		l.goTo(last.cursor)
		l.u.say("Undid: " + last.Action + " " + last.Name)
	})
}

func (l *library) pack(s fsio.Installed) tea.Cmd {
	return background(func() (fsio.Skill, error) { return fsio.Load(s.Dir) }, func(skill fsio.Skill, err error) tea.Cmd {
		if err != nil {
			return l.u.fail("The skill could not be read", err)
		}
		return l.u.pack(skill)
	})
}

func (l *library) askName(title, done string, s fsio.Installed, name string, act func(dir, name string) (fsio.Saved, error)) tea.Cmd {
	problem := func(name string) string {
		return cmp.Or(validate.NameProblem(name), unless(name != filepath.Base(s.Dir) || name != s.Name, "that is its name now"))
	}
	return l.u.open(l.u.newPrompt(title+" "+termtext.Line(s.Name), "The folder and the name field both get this name.", name, problem, func(name string) tea.Cmd {
		return l.change(done+name, func() (fsio.Saved, error) { return act(s.Dir, name) })
	}))
}

func (l *library) move(s fsio.Installed) tea.Cmd {
	u, scope := l.u, fsio.Project
	if s.Scope == fsio.Project {
		scope = fsio.Global
	}
	if err := u.env.MaySave(scope); errors.Is(err, workflow.ErrUntrusted) {
		return u.open(u.askTrust(func() tea.Cmd { return l.move(s) }))
	} else if err != nil {
		return u.fail("Nothing was changed", err)
	}
	return l.change("Moved "+s.Name+" to "+u.short(u.env.Places.SkillsRoot(scope)), func() (fsio.Saved, error) { return u.env.Store.Move(s.Dir, scope) })
}

func (l *library) link(s fsio.Installed) tea.Cmd {
	var blind, seeing []option
	for _, p := range localAgents() {
		o := option{label: p.Name, run: func() tea.Cmd {
			return l.change("Linked "+s.Name+" for "+p.Name, func() (fsio.Saved, error) { return l.u.env.Store.Link(s.Dir, p.ID) })
		}}
		if _, sees := s.Sighting(p.ID); sees {
			o.why = "finds it already"
			seeing = append(seeing, o)
		} else {
			blind = append(blind, o)
		}
	}
	if len(blind) == 0 {
		l.u.say("Every agent finds it already")
		return nil
	}
	return l.u.open(l.u.newPicker("Link "+termtext.Line(s.Name)+" for", "Type to search", append(blind, seeing...)))
}

func (l *library) confirmDelete(s fsio.Installed) tea.Cmd {
	u := l.u
	var lost []draft.FileDiff
	return compute(func() string {
		if _, err := os.Readlink(s.Dir); err == nil {
			return "Removes the link " + u.short(s.Dir) + " and any others. The skill itself stays in " + u.short(s.RealDir) + "."
		}
		skill, err := fsio.Load(s.Dir) // what can't be read can still be deleted
		lost = draft.Diff(skill.Draft, draft.Draft{})
		holds := append([]string{termtext.Count(len(lost), "file")}, skill.Foreign...)
		return "Deletes " + u.short(s.Dir) + when(err == nil, ", with "+enumerate(holds)) + when(len(s.Links) > 0, ", and the links to it") + "."
	}, func(text string) tea.Cmd {
		if u.top() != screen(l) {
			return nil
		}
		return u.open(u.ask("Delete "+termtext.Line(s.Name)+"?", func(width int) []string {
			rows := wrap(text+" A backup is made first, and u brings it back.", width)
			if len(lost) == 0 {
				return rows
			}
			return slices.Concat(rows, []string{""}, diffRows(lost, width))
		}, answer{label: "Cancel"}, answer{"y", "Delete", func() tea.Cmd {
			return l.change("Deleted "+s.Name, func() (fsio.Saved, error) { return u.env.Store.Delete(s.Dir) })
		}}))
	})
}

func (l *library) pickBackup() tea.Cmd {
	u := l.u
	return background(func() ([]fsio.Backup, error) { return u.env.Store.Backups("") }, func(backups []fsio.Backup, err error) tea.Cmd {
		if err != nil {
			return u.fail("The backups could not be listed", err)
		}
		var options []option
		for _, b := range backups {
			o := option{label: b.Name + ", before " + b.Action, detail: u.short(filepath.Dir(b.Dir)) + ", " + ago(b.Time), run: func() tea.Cmd {
				return l.change("Restored "+b.Name, func() (fsio.Saved, error) { return u.env.Store.Restore(b) })
			}}
			if b.Err != nil {
				o.why = b.Err.Error()
			}
			options = append(options, o)
		}
		p := u.newPicker("Restore from a backup", "Type to search", options)
		p.help = cmp.Or(when(len(backups) == 0, "There are no backups yet."), "What a restore replaces is backed up in turn.")
		return u.open(p)
	})
}
