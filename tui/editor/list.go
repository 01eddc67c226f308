package editor

import (
	"strconv"
	"strings"
)

// item is the start of a Markdown list item, as offsets into its line.
type item struct {
	marker int // after the indent
	digits int // after the number; the same as marker for a bullet
	body   int // after the marker and its space
	text   int // after the checkbox, if there is one
	number int
	depth  int // the indent in columns
}

func (it item) numbered() bool { return it.digits > it.marker }

func parseItem(line string) (item, bool) {
	it := item{marker: len(indentOf(line))}
	it.digits, it.depth = it.marker, columns(line[:it.marker])
	for it.digits < len(line) && it.digits-it.marker < 9 && isDigit(line[it.digits]) {
		it.number = it.number*10 + int(line[it.digits]-'0')
		it.digits++
	}
	signs := "-*+"
	if it.numbered() {
		signs = ".)"
	}
	rest := line[it.digits:]
	if len(rest) < 2 || strings.IndexByte(signs, rest[0]) < 0 || !isBlank(rest[1]) || isRule(line) {
		return item{}, false
	}
	it.body = it.digits + 1 + len(indentOf(rest[1:]))
	it.text = it.body
	switch line[it.body:min(it.body+4, len(line))] {
	case "[ ] ", "[x] ", "[X] ":
		it.text += 4
	}
	return it, true
}

// itemAt reads line i as a list item, unless it is code.
func (e *Editor) itemAt(i int) (item, bool) {
	if zone := e.stateAt(i).zone; zone != prose && zone != opening {
		return item{}, false
	}
	return parseItem(e.content(i))
}

// continueList starts the next item. On an empty item it steps out one level,
// and at the outermost level ends the list.
func (e *Editor) continueList(it item) Result {
	i := e.cursor.line
	text := e.content(i)
	if strings.TrimSpace(text[it.text:]) != "" {
		e.renumber(i, it, +1)
		return e.insert(e.endingAt(i)+nextMarker(text), Typed)
	}
	e.renumber(i, it, -1)
	marker := ""
	if above, ok := e.itemAbove(i, it.depth-1); ok {
		parent, _ := parseItem(above)
		e.renumber(i, parent, +1)
		marker = nextMarker(above)
	}
	return e.edit(pos{line: i}, e.endOf(i), marker, Typed)
}

// relevel gives the numbered item at the cursor, which was old before its indent
// changed, the number of its new place. Markdown starts a nested list only at 1.
func (e *Editor) relevel(old item) {
	i := e.cursor.line
	it, _ := parseItem(e.content(i))
	if !it.numbered() || it.depth == old.depth {
		return
	}
	e.renumber(i, old, -1)
	it.number = 0
	if above, ok := e.itemAbove(i, it.depth); ok {
		if sibling, _ := parseItem(above); sibling.depth == it.depth {
			it.number = sibling.number
		}
	}
	e.renumber(i, it, +1)
	end := e.replace(pos{i, it.marker}, pos{i, it.digits}, strconv.Itoa(it.number+1))
	if e.cursor.col > it.marker {
		e.cursor.col = max(e.cursor.col+end.col-it.digits, it.marker)
	}
}

// nextMarker is how the item after this one starts.
func nextMarker(line string) string {
	it, _ := parseItem(line)
	marker := line[:it.body]
	if it.numbered() {
		marker = line[:it.marker] + strconv.Itoa(it.number+1) + line[it.digits:it.body]
	}
	if it.text > it.body {
		marker += "[ ] "
	}
	return marker
}

// renumber adds change to the items below line i that carry on from it, as far as
// they count up by one.
func (e *Editor) renumber(i int, it item, change int) {
	for i, want := i+1, it.number+1; it.numbered() && i < len(e.lines); i, want = i+1, want+1 {
		for i+1 < len(e.lines) && (isEmpty(e.content(i)) || columns(indentOf(e.content(i))) > it.depth) {
			i++
		}
		next, ok := parseItem(e.content(i))
		if !ok || next.number != want || next.depth != it.depth {
			return
		}
		e.replace(pos{i, next.marker}, pos{i, next.digits}, strconv.Itoa(want+change))
	}
}

func isEmpty(text string) bool { return indentOf(text) == text }

// itemAbove finds the nearest item of the list above line i that is indented by
// no more than depth.
func (e *Editor) itemAbove(i, depth int) (string, bool) {
	for i--; i >= 0; i-- {
		text := e.content(i)
		it, ok := parseItem(text)
		if ok && it.depth <= depth {
			return text, true
		}
		if text != "" && !isBlank(text[0]) {
			break
		}
	}
	return "", false
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
