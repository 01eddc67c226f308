package editor

import "cmp"

// place is a row on screen: a line and one of the rows that it wraps into.
type place struct{ line, row int }

func (p place) before(q place) bool { return cmp.Or(p.line-q.line, p.row-q.row) < 0 }

func (e *Editor) placeOf(p pos) place { return place{p.line, e.layout(p.line).rowOf(p.col)} }

// step goes n rows down, or up when n is negative, and says how many it could.
func (e *Editor) step(p place, n int) (place, int) {
	moved := 0
	for ; moved < n; moved++ {
		switch {
		case e.layout(p.line).has(p.row + 1):
			p.row++
		case p.line+1 < len(e.lines):
			p = place{line: p.line + 1}
		default:
			return p, moved
		}
	}
	for ; moved < -n; moved++ {
		switch {
		case p.row > 0:
			p.row--
		case p.line > 0:
			p = e.placeOf(e.endOf(p.line - 1))
		default:
			return p, moved
		}
	}
	return p, moved
}

// RowCount is the height that would show the whole text, up to limit.
func (e *Editor) RowCount(limit int) int {
	_, below := e.step(place{}, max(limit-1, 0))
	return below + 1
}

// Cursor gives the cell for the terminal's cursor, from the editor's corner.
func (e *Editor) Cursor() (x, y int) {
	l := e.layout(e.cursor.line)
	if e.sideways() {
		x = l.widthOf(e.left, e.cursor.col)
	} else {
		_, x = l.locate(e.cursor.col)
		for p, at := e.top, e.placeOf(e.cursor); p.before(at); y++ {
			p, _ = e.step(p, 1)
		}
	}
	return min(e.gutterWidth()+x, max(e.width-1, 0)), y
}

func (e *Editor) sideways() bool { return e.opts.SingleLine && e.height == 1 }

// follow scrolls as little as shows the cursor, and leaves no rows unused.
func (e *Editor) follow() {
	last := max(e.height-1, 0)
	if l := e.layout(e.top.line); !l.has(e.top.row) {
		e.top.row = len(l.starts) - 1
	}
	at := e.placeOf(e.cursor)
	if highest, _ := e.step(at, -last); e.top.before(highest) {
		e.top = highest
	} else if at.before(e.top) {
		e.top = at
	}
	if _, below := e.step(e.top, last); below < last {
		e.top, _ = e.step(e.top, below-last)
	}
	if e.sideways() {
		e.followSideways()
	}
}

func (e *Editor) followSideways() {
	l := e.layout(e.cursor.line)
	e.left = min(e.snap(pos{e.cursor.line, e.left}).col, e.leftToShow(e.endOf(e.cursor.line), l), e.cursor.col)
	e.left = max(e.left, e.leftToShow(e.cursor, l))
}

// leftToShow finds the earliest start of a sideways view that still shows p.
func (e *Editor) leftToShow(p pos, l *layout) int {
	used := 0
	if p.col < len(l.text) {
		used = l.glyph(p.col, 0).width - 1
	}
	for p.col > 0 {
		before := e.before(p)
		if used += l.glyph(before.col, 0).width; used >= l.width {
			break
		}
		p = before
	}
	return p.col
}

// widthOf measures the bytes from one col to another, drawn from column 0.
func (l *layout) widthOf(from, to int) int {
	x := 0
	for from < to {
		g := l.glyph(from, x)
		from, x = from+g.size, x+g.width
	}
	return x
}

// jump moves the cursor and drops the selection. A place that was out of sight
// comes up in the middle of the pane.
func (e *Editor) jump(to pos) {
	e.cursor, e.goal = to, goal{}
	e.ClearSelection()
	was := e.top
	if e.follow(); e.top != was {
		e.top, _ = e.step(e.placeOf(to), -e.height/2)
		e.follow()
	}
}

// scroll moves the view and the cursor together by n rows.
func (e *Editor) scroll(n int) pos {
	e.top, _ = e.step(e.top, n)
	return e.vertical(n)
}
