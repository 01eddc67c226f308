package tui

import (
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

// footer names the state and as many keys as fit. The last hint always stays.
func footer(table []binding, typing bool, width int) string {
	state := faint.on("BROWSE")
	if typing {
		state = strong.on("TYPING")
	}
	var hints []string
	taken := map[string]bool{}
	for _, b := range table {
		if b.hint == "" {
			continue
		}
		if keys := b.usable(typing); len(keys) > 0 && !taken[keys[0]] {
			taken[keys[0]] = true
			hints = append(hints, "  "+bold.on(keys[0])+" "+faint.on(b.hint))
		}
	}
	row := func() string { return " " + state + strings.Join(hints, "") }
	for len(hints) > 1 && cells(row()) > width {
		hints = append(hints[:len(hints)-2], hints[len(hints)-1])
	}
	return fit(row(), width)
}
