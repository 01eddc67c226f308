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
}

func (it item) numbered() bool { return it.digits > it.marker }

func parseItem(line string) (item, bool) {
	it := item{marker: len(indentOf(line))}
	it.digits = it.marker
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
	if e.language != markdown || e.stateAt(i).zone != prose {
		return item{}, false
	}
	return parseItem(e.content(i))
}

// continueList starts the next item. On an empty item it steps out one level,
// and at the outermost level ends the list.
func (e *Editor) continueList(it item) Result {
	i := e.cursor.line
	text := e.content(i)
	if strings.TrimSpace(text[it.text:]) == "" {
		if parent, ok := e.itemAbove(i, columns(text[:it.marker])-1); ok {
			return e.edit(pos{line: i}, e.endOf(i), nextMarker(parent), Typed)
		}
		return e.edit(pos{line: i}, e.endOf(i), "", Typed)
	}
	if it.numbered() {
		e.renumber(i, it)
	}
	return e.insert(e.endingAt(i)+nextMarker(text), Typed)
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

// renumber makes room after the item on line i, as far as the numbers below it
// count up by one.
func (e *Editor) renumber(i int, it item) {
	depth := columns(e.content(i)[:it.marker])
	for i, want := i+1, it.number+1; i < len(e.lines); i++ {
		text := e.content(i)
		if indent := indentOf(text); indent == text || columns(indent) > depth {
			continue
		}
		next, ok := parseItem(text)
		if !ok || next.number != want || columns(text[:next.marker]) != depth {
			return
		}
		want++
		e.replace(pos{i, next.marker}, pos{i, next.digits}, strconv.Itoa(want))
	}
}

// itemAbove finds the nearest item of the list above line i that is indented by
// no more than depth.
func (e *Editor) itemAbove(i, depth int) (string, bool) {
	for i--; i >= 0; i-- {
		text := e.content(i)
		it, ok := parseItem(text)
		if ok && columns(text[:it.marker]) <= depth {
			return text, true
		}
		if text != "" && !isBlank(text[0]) {
			break
		}
	}
	return "", false
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
