package editor

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// search is the text being looked for and, once asked for, where it is.
type search struct {
	query   string
	version int // of the text that matches describes
	matches []pos
}

// found caches the matches in one line.
type found struct {
	query string
	cols  []int
}

// Find highlights every match and selects the first at or after the selection's
// start, so it can be called for each key of the query. Case matters only if
// the query has a capital. An empty query ends the search.
func (e *Editor) Find(query string) bool {
	e.search = search{query: query}
	from, _ := e.selected()
	i, _ := slices.BinarySearchFunc(e.matches(), from, pos.compare)
	if e.showMatch(i) {
		return true
	}
	if query != "" {
		e.jump(e.snap(from))
	}
	return false
}

// Query is the text last given to Find.
func (e *Editor) Query() string { return e.search.query }

// FindNext selects the next match, going round at the end.
func (e *Editor) FindNext() bool {
	_, to := e.selected()
	i, _ := slices.BinarySearchFunc(e.matches(), to, pos.compare)
	return e.showMatch(i)
}

// FindPrevious selects the match before, going round at the start.
func (e *Editor) FindPrevious() bool {
	from, _ := e.selected()
	i, _ := slices.BinarySearchFunc(e.matches(), from, pos.compare)
	return e.showMatch(i - 1)
}

// Matches counts the matches. The selected one is current, from 1; 0 is none.
func (e *Editor) Matches() (current, total int) {
	from, to := e.selected()
	if i, ok := slices.BinarySearchFunc(e.matches(), from, pos.compare); ok && to == e.matchEnd(from) {
		current = i + 1
	}
	return current, len(e.matches())
}

// ReplaceMatch replaces the selected match and selects the next. With none
// selected it only selects one, so that nothing changes unseen.
func (e *Editor) ReplaceMatch(with string) Result {
	if current, _ := e.Matches(); current == 0 {
		return e.findNext()
	}
	from, to := e.selected()
	e.jump(e.replace(from, to, with))
	e.FindNext()
	return Result{Outcome: Bulk}
}

// ReplaceAll replaces every match as one edit and says how many there were.
func (e *Editor) ReplaceAll(with string) int {
	matches := e.matches()
	if len(matches) == 0 {
		return 0
	}
	var out strings.Builder
	done := matches[0]
	for _, m := range matches {
		for ; done.line < m.line; done = (pos{line: done.line + 1}) {
			out.WriteString(e.lines[done.line].raw[done.col:])
		}
		out.WriteString(e.between(done, m))
		out.WriteString(with)
		done = e.matchEnd(m)
	}
	cursor, top := e.cursor, e.top
	e.replace(matches[0], done, out.String())
	e.top = top
	e.jump(e.snap(cursor))
	return len(matches)
}

func (e *Editor) findNext() Result     { return movedIf(e.FindNext()) }
func (e *Editor) findPrevious() Result { return movedIf(e.FindPrevious()) }

func movedIf(moved bool) Result {
	if moved {
		return Result{Outcome: Moved}
	}
	return Result{}
}

func (e *Editor) showMatch(i int) bool {
	matches := e.matches()
	if len(matches) == 0 {
		return false
	}
	m := matches[(i+len(matches))%len(matches)]
	e.jump(e.matchEnd(m))
	e.selectRange(m, e.cursor)
	return true
}

func (e *Editor) matchEnd(m pos) pos { return pos{m.line, m.col + len(e.search.query)} }

func (e *Editor) matches() []pos {
	s := &e.search
	if s.query != "" && s.version != e.version {
		s.version, s.matches = e.version, nil
		for i := range e.lines {
			for _, col := range findAll(e.content(i), s.query) {
				s.matches = append(s.matches, pos{i, col})
			}
		}
	}
	return s.matches
}

func (l *layout) matches(query string) []int {
	if l.found.query != query {
		l.found = found{query, findAll(l.text, query)}
	}
	return l.found.cols
}

func findAll(text, query string) (cols []int) {
	if query == "" {
		return nil
	}
	if lower(query) == query {
		text = lower(text)
	}
	for at := 0; ; {
		i := strings.Index(text[at:], query)
		if i < 0 {
			return cols
		}
		at += i + len(query)
		// "cafe" is not in "café", however the accent is encoded.
		if next, _ := utf8.DecodeRuneInString(text[at:]); !unicode.Is(unicode.Mn, next) || next == '\ufe0f' {
			cols = append(cols, at-len(query))
		}
	}
}

// lower is strings.ToLower that keeps every byte where it was.
func lower(s string) string {
	var out []byte
	for i, r := range s {
		if small := unicode.ToLower(r); small != r && utf8.RuneLen(small) == utf8.RuneLen(r) {
			if out == nil {
				out = []byte(s)
			}
			utf8.EncodeRune(out[i:], small)
		}
	}
	if out == nil {
		return s
	}
	return string(out)
}
