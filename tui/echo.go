package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

// commitWithin is the longest that a typed character is in the editor but not yet in the work.
const commitWithin = 80 * time.Millisecond

// echo is the short way for a character typed into the source: the editor takes
// it and nothing else is touched. Any other message commits it to the work first.
func (u *ui) echo(key tea.KeyPressMsg) (_ tea.Cmd, done bool) {
	r, ok := u.top().(*review)
	if !ok || !r.isTyping || r.focus != sourcePart || key.Text == "" || key.Mod&^tea.ModShift != 0 ||
		u.deaf > 0 || u.notice != "" || u.cramped() || r.source.HasSelection() {
		return nil, false
	}
	if !r.source.Update(key).Edited() || u.uncommitted != nil {
		return nil, true
	}
	u.uncommitted = r.source.field
	return after(commitWithin, func() tea.Cmd { return nil }), true
}

func (u *ui) commit() {
	if f := u.uncommitted; f != nil {
		u.uncommitted = nil
		f.report(false) // the source starts no command
	}
}
