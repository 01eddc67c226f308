package tui

import (
	"fmt"
	"slices"

	"skills-tui/draft"
	"skills-tui/termtext"
	"skills-tui/workflow"
)

func (r *review) undoBindings() (undo, redo binding) {
	versions, at, _ := r.work.Versions()
	undo = binding{keys: "u ctrl+z", label: "Undo", hint: when(at > 0, "undo"), why: unless(at > 0, "Nothing to undo"), run: do(r.undo)}
	redo = binding{keys: "U ctrl+y", label: "Redo", why: unless(at+1 < len(versions), "Nothing to redo"), run: do(r.redo)}
	return undo, redo
}

func (r *review) undo() { r.travel(-1) }
func (r *review) redo() { r.travel(1) }

// travel undoes or redoes one step, and shows the file that it changes.
func (r *review) travel(by int) {
	versions, at, _ := r.work.Versions()
	to := at + by
	if to < 0 || to >= len(versions) {
		return
	}
	var changed []string
	for _, f := range versions[to].Draft.Files() {
		if old, ok := r.work.Draft().File(f.Path); ok && old != f {
			changed = append(changed, f.Path)
		}
	}
	if len(changed) > 0 && !slices.Contains(changed, r.source.path) {
		r.source.open(changed[0])
	}
	if r.work.GoTo(to); by < 0 {
		r.u.say("Undid: " + versions[at].Label)
	} else {
		r.u.say("Redid: " + versions[to].Label)
	}
}

// showLatestEdit puts the cursor where the user left off.
func (r *review) showLatestEdit() {
	versions, at, _ := r.work.Versions()
	if at == 0 || versions[at].Origin != workflow.ByHand {
		return
	}
	for _, d := range draft.Diff(versions[at-1].Draft, versions[at].Draft) {
		if d.Change != draft.Removed && len(d.Hunks) > 0 {
			r.source.open(d.Path)
			r.source.GoToLine(firstChanged(d.Hunks[0]))
			return
		}
	}
}

// restore brings back a version from the undo list or, past its end, from the shelf.
func (r *review) restore(index int) {
	versions, _, shelved := r.work.Versions()
	all := slices.Concat(versions, shelved)
	if index < 0 || index >= len(all) {
		return
	}
	if index < len(versions) {
		r.work.GoTo(index)
	} else {
		r.work.Edit("restored "+all[index].Label, all[index].Draft)
		r.history.at = 0
	}
	r.u.say("Restored " + all[index].Label + ". The other versions stay in History.")
}

func (r *review) restorePrevious() { r.restore(r.work.PreviousVersion()) }

// The history lists the undo steps, newest first, and then the shelved versions.

func (r *review) historyBindings() []binding {
	versions, _, shelved := r.work.Versions()
	r.history.resize(len(versions) + len(shelved))
	return slices.Concat(r.history.bindings(), []binding{{keys: "enter", label: "Restore this version", hint: "restore", run: do(func() {
		if i := r.history.at; i < len(versions) {
			r.restore(len(versions) - 1 - i)
		} else {
			r.restore(i)
		}
	})}})
}

func (r *review) historyRows(width, height int) []string {
	versions, at, shelved := r.work.Versions()
	focused := r.focus == historyPart
	if r.history.resize(len(versions) + len(shelved)); !focused {
		r.history.at = len(versions) - 1 - at
	}
	return r.history.rows(height, func(i int, current bool) string {
		lead := pointer(current && focused, focused)
		if i >= len(versions) {
			return lead + faint.on("  undone: "+termtext.Line(shelved[i-len(versions)].Label))
		}
		n := len(versions) - 1 - i
		label, age := fmt.Sprintf("%d %s", n+1, termtext.Line(versions[n].Label)), ""
		if width > 40 {
			age = faint.on(ago(versions[n].Time))
		}
		switch {
		case n == at:
			label = accent.on("●") + " " + bold.on(label)
		case n > at:
			label = "  " + faint.on(label)
		default:
			label = "  " + label
		}
		return spread(lead+label, age, width)
	})
}
