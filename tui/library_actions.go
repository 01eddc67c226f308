package tui

import (
	"cmp"
	"errors"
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
	none := unless(ok, "There is no skill here")
	thinking := unless(u.work.Running() == nil, "Wait for the model, or cancel it first")
	locked := cmp.Or(u.readOnly(), unless(!l.busy, "The last change is still being made"))
	fixed := cmp.Or(none, locked)
	// Moving the folder from under unsaved edits would leave them with nowhere to be saved.
	pinned := cmp.Or(fixed, unless(s.RealDir != u.work.Dir || !u.work.Unsaved(), "It has unsaved changes here; save or undo them first"))
	asleep := unless(!s.Disabled, "Enable it first")

	toggle := binding{keys: "x", label: "Disable or enable", hint: "disable", why: pinned, run: func() tea.Cmd {
		return l.change("Disabled "+s.Name, s, func() (fsio.Saved, error) { return store.Disable(s.Dir) })
	}}
	if s.Disabled {
		toggle.hint, toggle.run = "enable", func() tea.Cmd {
			return l.change("Enabled "+s.Name, s, func() (fsio.Saved, error) { return store.Enable(s.Dir) })
		}
	}
	return []binding{
		{keys: "enter e", label: "Edit", hint: "edit", why: cmp.Or(none, thinking), run: func() tea.Cmd { return u.edit(s.Dir) }},
		{keys: "/ ctrl+f", label: "Filter", hint: "filter", run: do(func() { l.filtering, l.reading = true, false })},
		{keys: "n", label: "New skill", hint: "new", why: thinking, run: func() tea.Cmd { return u.switchTo(u.env.NewWork()) }},
		{keys: "u ctrl+z", label: "Undo the last change", hint: when(len(l.undo) > 0, "undo"), why: cmp.Or(locked, unless(len(l.undo) > 0, "Nothing to undo; b lists the backups")), run: l.undoLast},
		toggle,
		{keys: "d delete", label: "Delete", hint: "delete", why: pinned, run: func() tea.Cmd { return l.confirmDelete(s) }},
		{keys: "r", label: "Rename", hint: "rename", why: pinned, run: func() tea.Cmd { return l.askName("Rename", "Renamed to ", s, s.Name, store.Rename) }},
		{keys: "c", label: "Duplicate", hint: "duplicate", why: fixed, run: func() tea.Cmd { return l.askName("Duplicate", "Duplicated as ", s, s.Name+"-copy", store.Duplicate) }},
		{keys: "m", label: "Move between project and global", hint: "move", why: cmp.Or(pinned, asleep), run: func() tea.Cmd { return l.move(s) }},
		{keys: "l", label: "Link for an agent that can't see it", hint: "link", why: cmp.Or(fixed, asleep), run: func() tea.Cmd { return l.link(s) }},
		{keys: "P", label: "Pack a zip for upload", why: cmp.Or(fixed, unless(l.examined.Dir == s.Dir && l.examined.Err == nil, "It has not been read")), run: func() tea.Cmd { return u.pack(l.examined.Skill) }},
		{keys: "b", label: "Restore from a backup", why: locked, run: l.pickBackup},
	}
}

// change makes one change on disk, which u can then undo.
func (l *library) change(done string, s fsio.Installed, do func() (fsio.Saved, error)) tea.Cmd {
	u := l.u
	l.busy = true
	return background(do, func(saved fsio.Saved, err error) tea.Cmd {
		if l.busy = false; err != nil {
			return u.fail("Nothing was changed", err)
		}
		if l.want = saved.RealDir; saved.Backup.File != "" {
			l.undo = append(l.undo, saved.Backup)
		}
		if u.say(done + ". u undoes that."); saved.LinkNote != "" {
			u.warn(done + ", but " + saved.LinkNote)
		}
		if _, err := fsio.LoadMain(s.RealDir); err != nil && s.RealDir == u.work.Dir && !u.work.Unsaved() {
			// The skill that was open beneath the library is no longer there.
			cmd := u.begin(u.env.NewWork())
			return tea.Batch(cmd, u.open(l), u.rescan())
		}
		return u.rescan()
	})
}

func (l *library) undoLast() tea.Cmd {
	u, last := l.u, l.undo[len(l.undo)-1]
	l.busy = true
	return background(func() (fsio.Saved, error) { return u.env.Store.Restore(last) }, func(_ fsio.Saved, err error) tea.Cmd {
		if l.busy = false; err != nil {
			return u.fail("That could not be undone", err)
		}
		l.undo, l.want = l.undo[:len(l.undo)-1], last.Dir
		u.say("Undid: " + last.Action + " " + last.Name)
		return u.rescan()
	})
}

func (l *library) askName(title, done string, s fsio.Installed, name string, act func(dir, name string) (fsio.Saved, error)) tea.Cmd {
	problem := func(name string) string {
		return cmp.Or(validate.NameProblem(name), unless(name != filepath.Base(s.Dir) || name != s.Name, "that is its name now"))
	}
	return l.u.open(l.u.newPrompt(title+" "+termtext.Line(s.Name), "The folder and the name field both get this name.", name, problem, func(name string) tea.Cmd {
		return l.change(done+name, s, func() (fsio.Saved, error) { return act(s.Dir, name) })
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
	return l.change("Moved "+s.Name+" to "+u.short(u.env.Places.SkillsRoot(scope)), s, func() (fsio.Saved, error) { return u.env.Store.Move(s.Dir, scope) })
}

func (l *library) link(s fsio.Installed) tea.Cmd {
	var blind, seeing []option
	for _, p := range localAgents() {
		o := option{label: p.Name, run: func() tea.Cmd {
			return l.change("Linked "+s.Name+" for "+p.Name, s, func() (fsio.Saved, error) { return l.u.env.Store.Link(s.Dir, p.ID) })
		}}
		if _, sees := s.Sighting(p.ID); sees {
			o.why = "finds it already"
			seeing = append(seeing, o)
		} else {
			blind = append(blind, o)
		}
	}
	return l.u.open(l.u.newPicker("Link "+termtext.Line(s.Name)+" for", "Type to search", append(blind, seeing...)))
}

func (l *library) confirmDelete(s fsio.Installed) tea.Cmd {
	u := l.u
	return background(func() (fsio.Skill, error) { return fsio.Load(s.Dir) }, func(skill fsio.Skill, _ error) tea.Cmd { // what can't be read can still be deleted
		text := "Deletes " + u.short(s.Dir) + " and the agents' links to it. It is backed up first, and u brings it back."
		if s.RealDir != s.Dir {
			text += "\nIts real folder is " + s.RealDir + "."
		}
		return u.open(u.ask("Delete "+termtext.Line(s.Name)+"?", func(width int) []string {
			return slices.Concat(wrap(text, width), []string{""}, diffRows(draft.Diff(skill.Draft, draft.Draft{}), width))
		}, answer{label: "Cancel"}, answer{"y", "Delete", func() tea.Cmd {
			return l.change("Deleted "+s.Name, s, func() (fsio.Saved, error) { return u.env.Store.Delete(s.Dir) })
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
				return l.change("Restored "+b.Name, fsio.Installed{}, func() (fsio.Saved, error) { return u.env.Store.Restore(b) })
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
