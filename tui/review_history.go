package tui

import (
	"fmt"
	"slices"

	"skills-tui/termtext"
)

// The history lists the undo steps, newest first, and then the shelved versions.

func (r *review) historyBindings() []binding {
	versions, _, shelved := r.work.Versions()
	r.history.resize(len(versions) + len(shelved))
	return slices.Concat(r.history.bindings(), []binding{{keys: "enter", label: "Restore this version", hint: "restore", run: do(func() {
		if i := r.history.at; i < len(versions) {
			r.work.GoTo(len(versions) - 1 - i)
		} else {
			v := shelved[i-len(versions)]
			r.work.Edit("restored "+v.Label, v.Draft)
			r.history.at = 0
		}
		r.u.say("Restored. The other versions stay in the history.")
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
