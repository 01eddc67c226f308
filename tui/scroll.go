package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"
)

// list is a cursor among count rows, and the window that keeps it in sight.
type list struct {
	at, count   int
	top, height int
}

func (l *list) resize(count int) { l.count = count; l.moveTo(l.at) }

func (l *list) moveTo(at int) { l.at = max(min(at, l.count-1), 0) }

// rows draws only the rows in sight.
func (l *list) rows(height int, draw func(i int, current bool) string) []string {
	l.height = height
	l.top = max(min(l.top, l.at, l.count-height), l.at-height+1, 0)
	var out []string
	for i := l.top; i < min(l.top+height, l.count); i++ {
		out = append(out, draw(i, i == l.at))
	}
	return out
}

func (l *list) bindings() []binding {
	return movement(func(by int) { l.moveTo(l.at + by) }, func() int { return l.height })
}

// position says where the cursor is, when not every row is in sight.
func (l *list) position() string {
	return faint.on(when(l.count > l.height, fmt.Sprintf("%d/%d", l.at+1, l.count)))
}

// pointer marks the current row of a list.
func pointer(current, focused bool) string {
	switch {
	case current && focused:
		return strong.on("›") + " "
	case current:
		return faint.on("›") + " "
	}
	return "  "
}

// scroll is a window on rows that are only read.
type scroll struct{ top, height, count int }

func (s *scroll) window(rows []string, height int) []string {
	s.height, s.count = max(height, 0), len(rows)
	s.by(0)
	return rows[s.top:min(s.top+s.height, len(rows))]
}

func (s *scroll) by(n int) { s.top = max(min(s.top+n, s.count-s.height), 0) }

// show scrolls as little as brings rows from to to into sight, the first above all.
func (s *scroll) show(from, to, height int) { s.top = min(max(s.top, to-height), from) }

// note says where the window is, when not everything fits.
func (s *scroll) note() string {
	if s.count <= s.height {
		return ""
	}
	return faint.on(fmt.Sprintf("↑↓ %d/%d", s.top+s.height, s.count))
}

func (s *scroll) bindings() []binding { return movement(s.by, func() int { return s.height }) }

// movement is the keys that move through any list or text.
func movement(move func(by int), page func() int) []binding {
	const far = 1 << 30
	by := func(n func() int) func() tea.Cmd { return do(func() { move(n()) }) }
	return []binding{
		{keys: "up k", label: "Up", common: true, run: by(func() int { return -1 })},
		{keys: "down j", label: "Down", common: true, run: by(func() int { return 1 })},
		{keys: "pgup", label: "Page up", common: true, run: by(func() int { return -max(page()-1, 1) })},
		{keys: "pgdown", label: "Page down", common: true, run: by(func() int { return max(page()-1, 1) })},
		{keys: "home g", label: "To the top", common: true, run: by(func() int { return -far })},
		{keys: "end G", label: "To the end", common: true, run: by(func() int { return far })},
	}
}
