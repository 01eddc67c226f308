package tui

import (
	"cmp"
	"fmt"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"skills-tui/termtext"
	"skills-tui/tui/editor"
)

func (s *source) findBindings() []binding {
	closed := s.whyClosed()
	return []binding{
		{keys: "/ ctrl+f", label: "Find and replace", hint: when(s.r.isTyping, "find"), why: closed, run: s.openFinder},
		{keys: ": ctrl+g", label: "Go to line", why: closed, run: s.askLine},
	}
}

// matchBindings give n and N to a search for as long as its matches show.
func (s *source) matchBindings() []binding {
	if s.Query() == "" || s.r.focus != sourcePart {
		return nil
	}
	return []binding{
		{keys: "n ctrl+n", label: "Next match", hint: when(!s.r.isTyping, "next match"), run: do(func() { s.FindNext() })},
		{keys: "N ctrl+b", label: "Previous match", run: do(func() { s.FindPrevious() })},
	}
}

func (s *source) endSearch() {
	s.Find("")
	s.ClearSelection()
}

// goTo shows a line, and with it the frontmatter if that is where it is.
func (s *source) goTo(line int) {
	s.GoToLine(line)
	if reached, _ := s.Position(); s.bodyOnly() && reached > line {
		s.toggleWhole()
		s.GoToLine(line)
	}
}

func (s *source) askLine() tea.Cmd {
	u := s.r.u
	problem := func(text string) string {
		n, err := strconv.Atoi(text)
		return unless(err == nil && n > 0, "give a line number")
	}
	return u.open(u.newPrompt("Go to line", "The number in the margin.", "", problem, func(text string) tea.Cmd {
		line, _ := strconv.Atoi(text)
		s.goTo(line)
		s.r.focusOn(sourcePart)
		return nil
	}))
}

// finder is Review with a row for finding and replacing, so the matches stay in sight.
type finder struct {
	s           *source
	query, with *field
	replacing   bool // the focus is on the replacement
}

func (s *source) openFinder() tea.Cmd {
	u := s.r.u
	f := &finder{s: s, query: u.newField(editor.Options{SingleLine: true}, ""), with: u.newField(editor.Options{SingleLine: true, Placeholder: "press tab"}, "")}
	f.query.edited = func(text string, _ bool) tea.Cmd { s.Find(text); return nil }
	s.Find("")
	s.r.focusOn(sourcePart)
	return u.open(f)
}

func (f *finder) field() *field {
	if f.replacing {
		return f.with
	}
	return f.query
}

func (f *finder) typing() bool { return true }

func (f *finder) input(msg tea.Msg) tea.Cmd {
	_, cmd := f.field().handle(msg)
	return cmd
}

func (f *finder) bindings() []binding {
	s, u := f.s, f.s.r.u
	_, total := s.Matches()
	none := unless(total > 0, "Nothing matches")
	stay := func() {
		if u.close(f); s.r.isTyping { // the next key must not replace the match
			s.ClearSelection()
		}
	}
	done := do(func() { stay(); s.endSearch() })
	enter := binding{keys: "enter", label: "Stay at this match", hint: "go", run: do(stay)}
	if f.replacing {
		enter = binding{keys: "enter", label: "Replace this match", hint: "replace", why: none, run: func() tea.Cmd { return s.settle(s.ReplaceMatch(f.with.Text())) }}
	}
	undo, redo := s.r.undoBindings()
	undo.hint = ""
	return []binding{
		enter, undo, redo,
		{keys: "ctrl+s", label: "Save", why: u.readOnly(), run: func() tea.Cmd { return tea.Batch(done(), s.r.save()) }},
		{keys: "ctrl+r", label: "Replace every match", hint: when(f.replacing, "all"), why: cmp.Or(none, unless(f.replacing, "Press tab and type the replacement first")), run: func() tea.Cmd {
			u.say("Replaced " + termtext.Count(s.ReplaceAll(f.with.Text()), "place"))
			done()
			return s.report(true)
		}},
		{keys: "down ctrl+n ctrl+f", label: "Next match", hint: "next", why: none, run: do(func() { s.FindNext() })},
		{keys: "up ctrl+b", label: "Previous match", hint: "previous", why: none, run: do(func() { s.FindPrevious() })},
		{keys: "tab shift+tab", label: "Switch between find and replace", hint: when(!f.replacing, "replace"), run: do(func() { f.replacing = !f.replacing })},
		{keys: "esc ctrl+c", label: "Close", hint: "close", run: done},
	}
}

func (f *finder) view(width, height int) frame {
	under := f.s.r.view(width, height)
	room := (width - 32) / 2
	query, atQuery := f.query.draw(room, 1)
	with, atWith := f.with.draw(room, 1)
	current, total := f.s.Matches()
	under.status = strong.on("Find ") + query[0] + strong.on("  Replace ") + with[0] + faint.on(fmt.Sprintf("  %d/%d", current, total))
	if under.cursor = atQuery.shift(6, height); f.replacing {
		under.cursor = atWith.shift(16+room, height)
	}
	return under
}
