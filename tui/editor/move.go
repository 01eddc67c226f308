package editor

import (
	"unicode"
	"unicode/utf8"
)

// motion says where a key takes the cursor.
type motion func(*Editor) pos

// goal is the column that Up and Down aim for while the cursor stays where the
// last of them left it.
type goal struct {
	x   int
	at  pos
	set bool
}

// snap moves a place back to the start of the character that holds it.
func (e *Editor) snap(p pos) pos {
	at, _ := e.layout(p.line).locate(p.col)
	return pos{p.line, at.col}
}

// before is one character to the left; a line's ending counts as one.
func (e *Editor) before(p pos) pos {
	switch {
	case p.col > 0:
		return e.snap(pos{p.line, p.col - 1})
	case p.line > 0:
		return e.endOf(p.line - 1)
	}
	return p
}

func (e *Editor) after(p pos) pos {
	switch text := e.content(p.line); {
	case p.col < len(text):
		return pos{p.line, p.col + glyphAt(text[p.col:], 0, e.method).size}
	case p.line+1 < len(e.lines):
		return pos{line: p.line + 1}
	}
	return p
}

func (e *Editor) charLeft() pos   { return e.before(e.cursor) }
func (e *Editor) charRight() pos  { return e.after(e.cursor) }
func (e *Editor) rowUp() pos      { return e.vertical(-1) }
func (e *Editor) rowDown() pos    { return e.vertical(1) }
func (e *Editor) pageUp() pos     { return e.scroll(-max(e.height-1, 1)) }
func (e *Editor) pageDown() pos   { return e.scroll(max(e.height-1, 1)) }
func (e *Editor) scrollUp() pos   { return e.scroll(-1) }
func (e *Editor) scrollDown() pos { return e.scroll(1) }
func (e *Editor) textStart() pos  { return pos{} }

// vertical goes n rows, keeping to the column where the run of moves began.
func (e *Editor) vertical(n int) pos {
	to, moved := e.step(e.placeOf(e.cursor), n)
	if moved == 0 || e.sideways() {
		return e.cursor
	}
	if !e.goal.set || e.goal.at != e.cursor {
		_, e.goal.x = e.layout(e.cursor.line).locate(e.cursor.col)
	}
	e.goal.at, e.goal.set = pos{to.line, e.layout(to.line).colAt(to.row, e.goal.x)}, true
	return e.goal.at
}

// lineStart goes to the line's first character, and from there to its margin.
func (e *Editor) lineStart() pos {
	first := e.snap(pos{e.cursor.line, len(indentOf(e.content(e.cursor.line)))})
	if first == e.cursor {
		first.col = 0
	}
	return first
}

func (e *Editor) lineEnd() pos { return e.endOf(e.cursor.line) }

// A word is a run of letters and digits, or a run of anything else but space.
type class int

const (
	space class = iota
	letter
	symbol
)

func classOf(r rune) class {
	switch {
	case unicode.IsSpace(r):
		return space
	case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
		return letter
	}
	return symbol
}

// wordLength measures space and then one word, taking runes from one end of text.
func wordLength(size int, runeAt func(taken int) (rune, int)) int {
	taken := 0
	for word := space; taken < size; {
		r, n := runeAt(taken)
		if word != space && classOf(r) != word {
			break
		}
		word, taken = classOf(r), taken+n
	}
	return taken
}

func (e *Editor) wordLeft() pos {
	text := e.content(e.cursor.line)[:e.cursor.col]
	if text == "" {
		return e.charLeft()
	}
	n := wordLength(len(text), func(taken int) (rune, int) {
		return utf8.DecodeLastRuneInString(text[:len(text)-taken])
	})
	return e.snap(pos{e.cursor.line, len(text) - n})
}

func (e *Editor) wordRight() pos {
	text := e.content(e.cursor.line)[e.cursor.col:]
	if text == "" {
		return e.charRight()
	}
	n := wordLength(len(text), func(taken int) (rune, int) { return utf8.DecodeRuneInString(text[taken:]) })
	return e.after(e.snap(pos{e.cursor.line, e.cursor.col + n - 1}))
}

// travel runs a motion, extending the selection or dropping it.
func (e *Editor) travel(m motion, extend bool) Result {
	from, top, had := e.cursor, e.top, e.HasSelection()
	switch {
	case !extend && !e.marking:
		e.ClearSelection()
	case !e.selecting:
		e.anchor, e.selecting = from, true
	}
	e.cursor = m(e)
	e.goal.set = e.goal.set && e.goal.at == e.cursor
	if e.follow(); e.cursor == from && e.top == top && had == e.HasSelection() {
		return Result{}
	}
	return Result{Outcome: Moved}
}
