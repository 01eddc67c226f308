package editor

import (
	"cmp"
	"slices"
	"strings"
)

// pos is a byte within a line, both counted from 0.
type pos struct{ line, col int }

func (p pos) compare(q pos) int { return cmp.Or(p.line-q.line, p.col-q.col) }

type line struct {
	raw    string // with its ending; only the last line has none
	mark   string
	state  state   // the highlighter's, where the line starts
	layout *layout // made when the line is first needed on screen
}

// buffer is the text as lines, so that a key copies one line and no more.
type buffer struct {
	lines   []line
	version int
	ending  string // for a text with no line break
	text    string
	joined  bool // text is up to date
}

// Text returns the exact bytes. They are joined once for each version.
func (b *buffer) Text() string {
	if !b.joined {
		b.text, b.joined = b.between(pos{}, b.end()), true
	}
	return b.text
}

// Version grows whenever the text changes.
func (b *buffer) Version() int { return b.version }

func (b *buffer) load(text string) {
	b.lines, b.text, b.joined = splitLines(text), text, true
	b.version++
}

func splitLines(text string) []line {
	lines := make([]line, 0, strings.Count(text, "\n")+1)
	for raw := range strings.SplitAfterSeq(text, "\n") {
		lines = append(lines, line{raw: raw})
	}
	return lines
}

// content is a line without its ending.
func (b *buffer) content(i int) string {
	text, ended := strings.CutSuffix(b.lines[i].raw, "\n")
	if ended {
		return strings.TrimSuffix(text, "\r")
	}
	return text
}

// endingAt is the line ending to write at line i: its own or its neighbour's.
func (b *buffer) endingAt(i int) string {
	if i = min(i, len(b.lines)-2); i < 0 {
		return b.ending
	}
	return b.lines[i].raw[len(b.content(i)):]
}

func (b *buffer) endOf(i int) pos { return pos{i, len(b.content(i))} }

func (b *buffer) end() pos { return b.endOf(len(b.lines) - 1) }

func (b *buffer) offsetOf(p pos) int {
	offset := p.col
	for i := range p.line {
		offset += len(b.lines[i].raw)
	}
	return offset
}

func (b *buffer) posAt(offset int) pos {
	offset = max(offset, 0)
	for i := range b.lines {
		size := len(b.lines[i].raw)
		if offset < size {
			return pos{i, offset}
		}
		offset -= size
	}
	return b.end()
}

func (b *buffer) between(from, to pos) string {
	if from.line == to.line {
		return b.lines[from.line].raw[from.col:to.col]
	}
	var out strings.Builder
	out.Grow(b.offsetOf(to) - b.offsetOf(from))
	out.WriteString(b.lines[from.line].raw[from.col:])
	for i := from.line + 1; i < to.line; i++ {
		out.WriteString(b.lines[i].raw)
	}
	out.WriteString(b.lines[to.line].raw[:to.col])
	return out.String()
}

// splice replaces a range and returns where the new text ends.
func (b *buffer) splice(from, to pos, text string) pos {
	tail := b.lines[to.line].raw[to.col:]
	fresh := splitLines(b.lines[from.line].raw[:from.col] + text + tail)
	if to.line < len(b.lines)-1 {
		fresh = fresh[:len(fresh)-1] // what follows the last ending is the next line
	}
	last := len(fresh) - 1
	if from.col == 0 && to.col == 0 {
		fresh[last].mark = b.lines[to.line].mark
	} else {
		fresh[0].mark = b.lines[from.line].mark
	}
	b.lines = slices.Replace(b.lines, from.line, to.line+1, fresh...)
	b.text, b.joined = "", false
	b.version++
	return pos{from.line + last, len(fresh[last].raw) - len(tail)}
}

// commonEnds counts the bytes that two texts share at the start and, of the
// rest, at the end.
func commonEnds(a, b string) (prefix, suffix int) {
	limit := min(len(a), len(b))
	for prefix < limit && a[prefix] == b[prefix] {
		prefix++
	}
	for suffix < limit-prefix && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	return prefix, suffix
}
