package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/termtext"
)

// screen is anything that takes the keys: a full screen, or a dialog over one.
type screen interface {
	// bindings is the key table for the screen's present state.
	bindings() []binding
	// typing reports whether printable keys type.
	typing() bool
	// input gets a paste, or a key that no binding took.
	input(msg tea.Msg) tea.Cmd
	// view draws into the room between the header and the status row.
	view(width, height int) frame
}

// refresher is a screen that has slow work to start whenever its state or size has changed.
type refresher interface{ refresh() tea.Cmd }

// frame is what a screen draws.
type frame struct {
	title, note string   // the two ends of the header
	rows        []string // exactly as wide and high as the room; a dialog's may be smaller
	status      string   // shown unless there is a notice
	cursor      *point   // within rows
}

type point struct{ x, y int }

func (p *point) shift(dx, dy int) *point {
	if p == nil {
		return nil
	}
	return &point{p.x + dx, p.y + dy}
}

// browsing is embedded by screens in which nothing is typed.
type browsing struct{}

func (browsing) typing() bool          { return false }
func (browsing) input(tea.Msg) tea.Cmd { return nil }

// floating is embedded by dialogs, which are drawn over the screen beneath them.
type floating struct{}

func (floating) floats() {}

func isDialog(s screen) bool {
	_, ok := s.(interface{ floats() })
	return ok
}

// dialogWidth leaves a margin, and keeps lines short enough to read.
func dialogWidth(room, most int) int { return min(room-4, most) }

// stages is the header of the three main screens, with one of them marked.
func stages(current string) string {
	names := []string{"Describe", "Generate", "Review"}
	for i, name := range names {
		if names[i] = faint.on(name); name == current {
			names[i] = heading(name, true)
		}
	}
	return strings.Join(names, faint.on(" › "))
}

// say shows a notice in the status row until the next key.
func (u *ui) say(text string) { u.notice, u.noticeStyle = text, good }

// warn is say for something that didn't happen.
func (u *ui) warn(text string) { u.notice, u.noticeStyle = text, caution }

// fail shows an error whole, in a dialog.
func (u *ui) fail(title string, err error) tea.Cmd {
	return u.appear(u.message(title, sentence(err.Error())))
}

// sentence gives an error's text a capital.
func sentence(s string) string {
	first, _, _ := strings.Cut(s, " ")
	if first == "" || strings.Trim(first, "abcdefghijklmnopqrstuvwxyz'") != "" { // a path or a name keeps its case
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}

// short is a path as the user would write it, safe to show.
func (u *ui) short(path string) string { return termtext.Line(u.env.Places.Short(path)) }
