package editor

import (
	"sort"

	"github.com/charmbracelet/x/ansi"
)

// metrics are what wrapping depends on besides the text.
type metrics struct {
	width  int // cells in a row; the last is kept for a space or the cursor
	method ansi.Method
	masked bool
}

// rowStart is where a row begins, in bytes and in characters.
type rowStart struct{ col, characters int }

// layout is one line wrapped into rows, only as far as anyone has looked.
type layout struct {
	metrics
	text   string
	hang   int // rows after the first start this far in, under a list item's text
	starts []rowStart
	done   bool // starts reaches the last row

	lexing lexing
	found  found
}

func (e *Editor) metrics() metrics {
	return metrics{width: max(e.width-e.gutterWidth(), 2), method: e.method, masked: e.opts.Masked}
}

func (e *Editor) layout(i int) *layout {
	l := &e.lines[i]
	if l.layout == nil || l.layout.metrics != e.metrics() {
		l.layout = e.newLayout(i)
	}
	return l.layout
}

func (e *Editor) newLayout(i int) *layout {
	l := &layout{metrics: e.metrics(), text: e.content(i), starts: []rowStart{{}}}
	if e.opts.Gutter {
		lead := indentOf(l.text)
		if item, ok := parseItem(l.text); ok && e.language == markdown {
			lead = l.text[:item.text]
		}
		if len(lead) <= l.width/2 && columns(lead) <= l.width/2 {
			l.hang = columns(lead)
		}
	}
	return l
}

// inherit takes over the rows that an edit at col cannot have changed, so that
// a key at the end of a huge line doesn't wrap it all again.
func (l *layout) inherit(old *layout, col int) {
	if old.metrics != l.metrics || old.hang != l.hang {
		return
	}
	// A row's end depends on the next row's first word and the character after.
	keep := sort.Search(len(old.starts), func(i int) bool { return old.starts[i].col >= col-maxCluster }) - 2
	if keep > 1 {
		l.starts = old.starts[:keep]
	}
}

// glyph reads the character at col, to be drawn at column x.
func (l *layout) glyph(col, x int) glyph {
	g := glyphAt(l.text[col:], x, l.method)
	switch {
	case l.masked:
		return glyph{size: g.size, width: 1, shown: "*"}
	case g.width > 1 && g.width >= l.width-l.hang:
		return standIn("?", g.size) // no row could hold it
	}
	return g
}

func (l *layout) indent(row int) int {
	if row == 0 {
		return 0
	}
	return l.hang
}

// wrapNext finds where the last known row ends: after a space or next to a wide
// character if it has one, otherwise where it is full.
func (l *layout) wrapNext() {
	row := len(l.starts) - 1
	start, x := l.starts[row], l.indent(row)
	at, best, inIndent := start, start, row == 0
	for at.col < len(l.text) {
		g := l.glyph(at.col, x)
		blank, wide := isBlank(l.text[at.col]), g.width > 1 && !g.standIn
		inIndent = inIndent && (blank || x < l.hang)
		room := l.width - 1
		if blank {
			room++
		} else if wide {
			best = at
		}
		if x+g.width > room && at != start {
			if best == start {
				best = at
			}
			l.starts = append(l.starts, best)
			return
		}
		x += g.width
		at = rowStart{at.col + g.size, at.characters + 1}
		if (blank || wide) && !inIndent {
			best = at
		}
	}
	if x >= l.width {
		l.starts = append(l.starts, at) // an empty row, for the cursor
	}
	l.done = true
}

// has reports whether the line wraps as far as a row.
func (l *layout) has(row int) bool {
	for !l.done && row >= len(l.starts) {
		l.wrapNext()
	}
	return row < len(l.starts)
}

// rowOf finds the row that shows col.
func (l *layout) rowOf(col int) int {
	for !l.done && l.starts[len(l.starts)-1].col <= col {
		l.wrapNext()
	}
	return sort.Search(len(l.starts), func(i int) bool { return l.starts[i].col > col }) - 1
}

// bounds gives the bytes of a row that exists.
func (l *layout) bounds(row int) (from, to int) {
	if l.has(row + 1) {
		return l.starts[row].col, l.starts[row+1].col
	}
	return l.starts[row].col, len(l.text)
}

// locate finds the character that holds col: where it starts, and its column.
func (l *layout) locate(col int) (at rowStart, x int) {
	row := l.rowOf(col)
	at, x = l.starts[row], l.indent(row)
	for at.col < len(l.text) {
		g := l.glyph(at.col, x)
		if at.col+g.size > col {
			break
		}
		at, x = rowStart{at.col + g.size, at.characters + 1}, x+g.width
	}
	return at, x
}

func (l *layout) charactersBefore(col int) int {
	at, _ := l.locate(col)
	return at.characters
}

// colAt finds the character of a row at column goal, or the last place in the row.
func (l *layout) colAt(row, goal int) int {
	col, to := l.bounds(row)
	for x := l.indent(row); col < to; {
		g := l.glyph(col, x)
		if x+g.width > goal || col+g.size == to && l.has(row+1) {
			break
		}
		col, x = col+g.size, x+g.width
	}
	return col
}
