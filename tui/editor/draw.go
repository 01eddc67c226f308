package editor

import (
	"math"
	"sort"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"skills-tui/termtext"
)

// rowKey is everything that a row's look depends on.
type rowKey struct {
	layout         *layout
	state          state
	from, to       int // bytes of the line
	indent         int
	selFrom, selTo int // selected bytes; the line's ending counts as one
	query          string
	width, gutter  int
	number         int // 0 on a wrapped row
	mark           string
	current        bool
}

type drawnRow struct {
	key  rowKey
	text string
}

// Rows draws the editor as exactly height rows of exactly width cells. No style
// runs on from one row to the next.
func (e *Editor) Rows() []string {
	rows := make([]string, e.height)
	if len(e.drawn) != e.height {
		e.drawn = make([]drawnRow, e.height)
	}
	p, more := e.top, 1
	for y := range rows {
		if more == 0 {
			rows[y] = spaces(e.width)
			continue
		}
		if key := e.rowKey(p); key != e.drawn[y].key {
			e.drawn[y] = drawnRow{key, key.draw()}
		}
		rows[y] = e.drawn[y].text
		p, more = e.step(p, 1)
	}
	if e.opts.Placeholder != "" && e.end() == (pos{}) {
		e.drawPlaceholder(rows)
	}
	return rows
}

func (e *Editor) drawPlaceholder(rows []string) {
	gutter := e.gutterWidth()
	width := e.width - gutter
	text := termtext.Safe(strings.ReplaceAll(e.opts.Placeholder, "\t", " "))
	if len(rows) > 1 {
		text = e.method.Wrap(text, width, "")
	}
	for y, row := range strings.Split(text, "\n") {
		if y < len(rows) {
			row = e.method.Truncate(row, width, "")
			rows[y] = spaces(gutter) + paint(muted, row) + spaces(width-e.method.StringWidth(row))
		}
	}
}

// gutterWidth has room for a mark, a number and a space. It is wide enough for
// 999 lines from the start, so that a growing text doesn't shift and wrap anew.
func (e *Editor) gutterWidth() int {
	if !e.opts.Gutter {
		return 0
	}
	width := 5
	for n := e.first + len(e.lines) - 1; n > 999; n /= 10 {
		width++
	}
	if width > e.width/2 {
		return 0
	}
	return width
}

func (e *Editor) rowKey(p place) rowKey {
	l := e.layout(p.line)
	key := rowKey{
		layout: l, state: e.stateAt(p.line), indent: l.indent(p.row),
		query: e.search.query, width: e.width, gutter: e.gutterWidth(),
	}
	key.from, key.to = l.bounds(p.row)
	if e.sideways() {
		key.from, key.to = e.left, len(l.text)
	}
	if p.row == 0 && key.gutter > 0 {
		key.number, key.mark, key.current = e.first+p.line, e.lines[p.line].mark, p.line == e.cursor.line
	}
	if from, to := e.selected(); from != to && from.line <= p.line && p.line <= to.line {
		key.selTo = math.MaxInt
		if from.line == p.line {
			key.selFrom = from.col
		}
		if to.line == p.line {
			key.selTo = to.col
		}
	}
	return key
}

func (k rowKey) draw() string {
	var out pen
	out.Grow(k.width + 32)
	k.drawGutter(&out)
	l, x, room := k.layout, min(k.indent, k.width), k.width-k.gutter
	out.write(look{}, spaces(x))

	spans, _ := l.lex(k.state)
	matches := l.matches(k.query)
	matches = matches[sort.SearchInts(matches, k.from-len(k.query)+1):]
	col := k.from
	for col < k.to {
		g := l.glyph(col, x)
		if x+g.width > room {
			break
		}
		for len(spans) > 0 && spans[0].to <= col {
			spans = spans[1:]
		}
		for len(matches) > 0 && matches[0]+len(k.query) <= col {
			matches = matches[1:]
		}
		look := look{selected: k.selFrom <= col && col < k.selTo}
		switch {
		case len(matches) > 0 && matches[0] <= col:
			look.style = match
		case g.standIn:
			look.style = control
		case len(spans) > 0 && spans[0].from <= col:
			look.style = spans[0].style
		}
		out.write(look, g.shown)
		col, x = col+g.size, x+g.width
	}
	if col == len(l.text) && k.selTo > col && x < room {
		out.write(look{selected: true}, " ")
		x++
	}
	out.write(look{}, spaces(room-x))
	return out.String()
}

func (k rowKey) drawGutter(out *pen) {
	if k.number == 0 {
		out.WriteString(spaces(k.gutter))
		return
	}
	if k.mark == "" {
		k.mark = " "
	}
	out.WriteString(k.mark)
	number, style := strconv.Itoa(k.number), muted
	if k.current {
		style = plain
	}
	out.WriteString(spaces(k.gutter - 2 - len(number)))
	out.write(look{style: style}, number)
	out.write(look{}, " ")
}

type look struct {
	style    style
	selected bool
}

// pen writes text, and an escape sequence only where the look changes.
type pen struct {
	strings.Builder
	look look
}

func (p *pen) write(l look, text string) {
	if l != p.look {
		if p.look != (look{}) {
			p.WriteString(ansi.ResetStyle)
		}
		p.WriteString(l.style.sequence())
		if l.selected {
			p.WriteString("\x1b[7m")
		}
		p.look = l
	}
	p.WriteString(text)
}

func paint(s style, text string) string { return s.sequence() + text + ansi.ResetStyle }
