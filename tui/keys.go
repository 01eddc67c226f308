package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// binding is one row of a screen's key table. The table drives dispatch, the
// footer, the palette and docs/keys.md. The first row that has a key takes it.
type binding struct {
	keys   string // separated by spaces; none for an action that only the palette has
	label  string // in the palette and the docs
	hint   string // in the footer; none keeps it out
	common bool   // plain movement, which the palette leaves out
	why    string // the reason that it is disabled, if it is
	run    func() tea.Cmd
}

// do adapts a handler that starts no command.
func do(f func()) func() tea.Cmd { return func() tea.Cmd { f(); return nil } }

// unless returns the reason for disabling a binding when its condition fails.
func unless(ok bool, why string) string {
	if ok {
		return ""
	}
	return why
}

// when returns a footer hint that shows only at times.
func when(ok bool, hint string) string { return unless(!ok, hint) }

func printable(key string) bool { return len(key) == 1 || key == "space" }

// usable returns the binding's keys that work now: while typing, every printable key types.
func (b binding) usable(typing bool) []string {
	var keys []string
	for key := range strings.FieldsSeq(b.keys) {
		if !typing || !printable(key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func find(table []binding, key string, typing bool) (binding, bool) {
	if typing && printable(key) {
		return binding{}, false
	}
	for _, b := range table {
		for bound := range strings.FieldsSeq(b.keys) {
			if bound == key {
				return b, true
			}
		}
	}
	return binding{}, false
}

// footer names the state and as many keys as fit. The way out and the last hint always stay.
func footer(table []binding, typing bool, width int) string {
	state := faint.on("BROWSE")
	if typing {
		state = strong.on("TYPING")
	}
	var keys, hints []string
	for _, b := range table {
		if usable := b.usable(typing); b.hint != "" && len(usable) > 0 && !slices.Contains(keys, usable[0]) {
			keys, hints = append(keys, usable[0]), append(hints, "  "+bold.on(cmp.Or(when(usable[0] == "right", "→"), usable[0]))+" "+faint.on(b.hint))
		}
	}
	row := func() string { return " " + state + strings.Join(hints, "") }
	for i := len(hints) - 2; i >= 0 && cells(row()) > width; i-- {
		if keys[i] != "esc" {
			hints[i] = ""
		}
	}
	return fit(row(), width)
}
