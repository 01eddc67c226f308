package draft

import (
	"strings"
	"unicode/utf8"
)

const bom = "\ufeff"

// Span is a half-open range of bytes.
type Span struct{ Start, End int }

// Of returns the part of text that the span covers.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// Replace returns text with the span's bytes replaced.
func (s Span) Replace(text, with string) string { return text[:s.Start] + with + text[s.End:] }

// Position returns the line and the column, in characters, of a byte offset.
// Both count from 1.
func Position(text string, offset int) (line, col int) {
	before := strings.TrimPrefix(text[:min(offset, len(text))], bom)
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[lineStart(before, len(before)):]) + 1
}

// Newline returns the line ending that a text uses, judged by its first line.
func Newline(text string) string {
	if strings.HasSuffix(text[:lineEnd(text, 0)], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// lineEnd returns the offset just past the line ending of the line at offset.
func lineEnd(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(text)
}

// skip returns the first offset at or after from whose byte is not in set.
func skip(text string, from int, set string) int {
	return len(text) - len(strings.TrimLeft(text[from:], set))
}
