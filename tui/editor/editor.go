// Package editor is a text editor for a source pane or a small field. It keeps
// every byte it is given, and the cost of a key follows the size of the pane,
// not of the text. Undo, prompts and the system clipboard belong to the host.
package editor

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Options choose between a source pane and a field.
type Options struct {
	// Gutter makes a source pane: line numbers, marks, and tab to indent.
	Gutter bool
	// SingleLine leaves Enter to the host and pastes line breaks as spaces. The
	// line scrolls sideways in a field one row high and wraps in a taller one.
	SingleLine bool
	// Masked shows a star for each character and turns copying off.
	Masked bool
	// Placeholder is shown while the text is empty.
	Placeholder string
	// Clipboard is shared by editors that paste each other's cuts. It may be nil.
	Clipboard *Clipboard
}

// Outcome says what a message did.
type Outcome int

const (
	// Nothing happened, so the host may use the key: Up on a field's first row.
	Nothing Outcome = iota
	// Moved changed the cursor, selection or view but not the text.
	Moved
	// Typed made a small edit that belongs to a burst of typing.
	Typed
	// Bulk made an edit, such as a paste or a cut, that is an undo step by itself.
	Bulk
)

// Result is what the host needs to know after a message.
type Result struct {
	Outcome Outcome
	Copied  string // to send to the terminal's clipboard
}

// Edited reports whether the text changed.
func (r Result) Edited() bool { return r.Outcome >= Typed }

// Mark is a letter in the gutter.
type Mark struct {
	Letter rune
	Style  lipgloss.Style
}

// Editor holds a text, a cursor and a view of them.
type Editor struct {
	buffer
	opts Options

	cursor    pos
	anchor    pos  // the other end of the selection
	selecting bool // anchor is set
	marking   bool // plain movement extends the selection
	goal      goal

	width, height int
	method        ansi.Method
	first         int   // number of the first line
	top           place // first row shown
	left          int   // first byte shown in a field that scrolls sideways

	language language
	lexed    int // lines whose starting state is known
	search   search
	drawn    []drawnRow
}

// New returns an empty editor. Give it a size with SetSize.
func New(opts Options) *Editor {
	if opts.Clipboard == nil {
		opts.Clipboard = &Clipboard{}
	}
	e := &Editor{opts: opts, first: 1, width: 80, height: 1, method: ansi.WcWidth}
	e.ending = "\n"
	e.Reset("")
	return e
}

// Reset starts over with another text: cursor at the top, no marks.
func (e *Editor) Reset(text string) {
	e.load(text)
	e.cursor, e.top, e.left, e.lexed, e.goal = pos{}, place{}, 0, 0, goal{}
	e.ClearSelection()
}

// SetText changes the text, as for undo, and puts the cursor at the change:
// after it when it lies within a line, otherwise where it starts.
func (e *Editor) SetText(text string) {
	old := e.Text()
	if text == old {
		return
	}
	start, same := commonEnds(old, text)
	changed := text[start : len(text)-same]
	from := e.posAt(start)
	end := e.replace(from, e.posAt(len(old)-same), changed)
	e.text, e.joined = text, true
	if strings.Contains(changed, "\n") {
		end = e.snap(from)
	}
	e.jump(end)
}

// Replace puts text in place of the bytes from start to end and leaves the
// cursor after it.
func (e *Editor) Replace(start, end int, text string) {
	e.jump(e.replace(e.posAt(min(start, end)), e.posAt(max(start, end)), text))
}

// SetSize sets the size in cells, gutter included.
func (e *Editor) SetSize(width, height int) {
	e.width, e.height = max(width, 0), max(height, 0)
	e.follow()
}

// SetWidthMethod must be told how the renderer measures: see WidthMethod.
func (e *Editor) SetWidthMethod(m ansi.Method) {
	e.method = m
	e.follow()
}

// WidthMethod reports the way of measuring that Bubble Tea's renderer changes
// to on this message, if it does. Until then it uses ansi.WcWidth.
func WidthMethod(msg tea.Msg) (ansi.Method, bool) {
	report, ok := msg.(tea.ModeReportMsg)
	if ok && report.Mode == ansi.ModeUnicodeCore && (report.Value.IsSet() || report.Value == ansi.ModeReset) {
		return ansi.GraphemeWidth, true
	}
	return ansi.WcWidth, false
}

// SetFileName chooses highlighting and indenting. Without one, text is plain.
func (e *Editor) SetFileName(name string) {
	if l := languageOfFile(name); l != e.language {
		e.language, e.lexed = l, 0
		for i := range e.lines {
			e.lines[i].layout = nil
		}
		e.follow()
	}
}

// SetFirstLine numbers the text as part of a longer file. Position, GoToLine
// and SetMarks all use these numbers.
func (e *Editor) SetFirstLine(n int) {
	if n = max(n, 1); n != e.first {
		e.first, e.lexed = n, 0
		e.follow()
	}
}

// SetLineEnding sets the ending to use while the text has none of its own.
func (e *Editor) SetLineEnding(ending string) { e.ending = ending }

// SetMarks replaces the gutter marks, by line number. They move with their lines.
func (e *Editor) SetMarks(marks map[int]Mark) {
	for i := range e.lines {
		e.lines[i].mark = ""
	}
	for n, m := range marks {
		if i := n - e.first; i >= 0 && i < len(e.lines) {
			e.lines[i].mark = m.Style.Render(string(m.Letter))
		}
	}
}

// Position gives the cursor's line number and its column in characters, from 1.
func (e *Editor) Position() (line, col int) {
	return e.first + e.cursor.line, e.layout(e.cursor.line).charactersBefore(e.cursor.col) + 1
}

// Offset gives the cursor's place in bytes.
func (e *Editor) Offset() int { return e.offsetOf(e.cursor) }

// SetOffset moves the cursor to the character that holds a byte.
func (e *Editor) SetOffset(offset int) { e.jump(e.snap(e.posAt(offset))) }

// GoToLine moves to the start of a line, or of the nearest one.
func (e *Editor) GoToLine(n int) {
	e.jump(pos{line: min(max(n, e.first)-e.first, len(e.lines)-1)})
}

// Update handles a key or a paste while the user is typing.
func (e *Editor) Update(msg tea.Msg) Result {
	switch msg := msg.(type) {
	case tea.PasteMsg:
		return e.Do(func(e *Editor) Result { return e.paste(msg.Content) })
	case tea.KeyPressMsg:
		if msg.Text != "" && msg.Mod&(tea.ModCtrl|tea.ModAlt|tea.ModSuper) == 0 {
			return e.Do(func(e *Editor) Result { return e.insert(msg.Text, Typed) })
		}
		return e.press(Bindings(), msg)
	}
	return Result{}
}

// Browse handles a key while the user is reading. It never edits.
func (e *Editor) Browse(msg tea.KeyPressMsg) Result { return e.press(BrowseBindings(), msg) }

// Do runs an action, as from a palette, and keeps the cursor in view.
func (e *Editor) Do(action Action) Result {
	result := action(e)
	e.follow()
	return result
}

// replace is the one way that the text changes. It returns the first place for
// a cursor at or after the end of the new text.
func (e *Editor) replace(from, to pos, text string) pos {
	old, count := e.lines[from.line].layout, len(e.lines)
	end := e.splice(from, to, text)
	if old != nil {
		l := e.newLayout(from.line)
		l.inherit(old, from.col)
		e.lines[from.line].layout = l
	}
	e.lexed = min(e.lexed, from.line)
	switch {
	case e.top.line > to.line:
		e.top.line += len(e.lines) - count
	case e.top.line > from.line:
		e.top = place{line: from.line}
	}
	e.goal = goal{}
	e.ClearSelection()
	// New text can fuse with what follows it, as a letter does with an accent.
	at := e.snap(end)
	if at.col < end.col && at.col < len(e.content(at.line)) {
		return e.after(at)
	}
	return at
}
