package preview

import (
	"cmp"
	"slices"
	"sort"

	"skills-tui/termtext"
)

// row is one rendered row and the line of its block that it comes from.
type row struct {
	text string
	line int
}

// document is a text in blocks, some of them rendered. It never changes once
// made, so a command can read one while the screen shows it.
type document struct {
	text        string
	look        look
	definitions string
	blocks      []block
}

type place struct{ block, row int }

func (p place) before(q place) bool { return cmp.Or(p.block-q.block, p.row-q.row) < 0 }

// render makes the document for a request, with the rows of every block that d
// already has and of those within three panes of the line asked for.
func (d document) render(want request) document {
	next := document{text: want.text, look: want.look}
	if d.text == want.text && d.look == want.look {
		next.blocks, next.definitions = slices.Clone(d.blocks), d.definitions
	} else {
		next.blocks, next.definitions = split(termtext.Safe(want.text))
		next.reuse(d)
	}
	if len(next.blocks) == 0 {
		return next
	}
	r := newRenderer(want.look, next.definitions)
	count := func(i int) int {
		b := &next.blocks[i]
		if b.rows == nil {
			b.rows = r.render(b.source)
		}
		return len(b.rows)
	}
	at := min(next.blockOf(want.line)+want.piece, len(next.blocks)-1)
	count(at)
	for _, direction := range []int{1, -1} {
		for i, rows := at+direction, 0; i >= 0 && i < len(next.blocks) && rows < 3*want.height; i += direction {
			rows += count(i)
		}
	}
	return next
}

func (d document) reuse(old document) {
	if old.look != d.look || old.definitions != d.definitions {
		return
	}
	rendered := map[source][]row{}
	for _, b := range old.blocks {
		if b.rows != nil {
			rendered[b.source] = b.rows
		}
	}
	for i := range d.blocks {
		d.blocks[i].rows = rendered[d.blocks[i].source]
	}
}

// covers reports whether n rows on both sides of a place are rendered.
func (d document) covers(at place, n int) bool {
	if len(d.blocks) == 0 {
		return true
	}
	first, above := d.step(at, -n)
	last, below := d.step(at, n)
	return d.has(at) && (above == n || first.block == 0) && (below == n || last.block == len(d.blocks)-1)
}

func (d document) has(p place) bool {
	return p.block >= 0 && p.block < len(d.blocks) && p.row < len(d.blocks[p.block].rows)
}

// step goes n rows down, or up when n is negative, as far as rows are rendered.
func (d document) step(p place, n int) (_ place, moved int) {
	if !d.has(p) {
		return p, 0
	}
	for ; moved < max(n, -n); moved++ {
		switch {
		case n > 0 && d.has(place{p.block, p.row + 1}):
			p.row++
		case n > 0 && d.has(place{block: p.block + 1}):
			p = place{block: p.block + 1}
		case n < 0 && p.row > 0:
			p.row--
		case n < 0 && d.has(place{block: p.block - 1}):
			p = place{p.block - 1, len(d.blocks[p.block-1].rows) - 1}
		default:
			return p, moved
		}
	}
	return p, moved
}

// blockOf finds the first block of a line, or the last one before it.
func (d document) blockOf(line int) int {
	i := sort.Search(len(d.blocks), func(i int) bool { return d.blocks[i].line >= line })
	if i < len(d.blocks) && d.blocks[i].line == line {
		return i
	}
	return max(i-1, 0)
}

// placeOf finds the first row of a source line, or of the nearest line before
// it. Past the end of the text it finds the last row.
func (d document) placeOf(line int) place {
	p := place{block: d.blockOf(line)}
	if !d.has(p) {
		return p
	}
	b := d.blocks[p.block]
	if line >= b.end {
		return place{p.block, len(b.rows) - 1}
	}
	for i, r := range b.rows {
		if b.line+r.line <= line && r.line > b.rows[p.row].line {
			p.row = i
		}
	}
	return p
}

func (d document) lineAt(p place) int {
	if !d.has(p) {
		return 0
	}
	return d.blocks[p.block].line + d.blocks[p.block].rows[p.row].line
}

// carry finds the place that corresponds to one in an older document.
func (d document) carry(old document, p place) place {
	if !old.has(p) || len(d.blocks) == 0 {
		return place{}
	}
	was := old.blocks[p.block]
	i := d.blockOf(was.line) + p.block - old.blockOf(was.line)
	if d.look == old.look && d.has(place{i, p.row}) && d.blocks[i].line == was.line {
		return place{i, p.row}
	}
	return d.placeOf(old.lineAt(p))
}
