package draft

import (
	"sort"
	"strings"
)

// locate finds a fault's true line: the first at which the text so far fails in the same way.
func locate(text string, span Span, fault *Fault) *Fault {
	var starts []int
	for at := span.Start; at < span.End; at = lineEnd(text, at) {
		starts = append(starts, at)
	}
	if len(starts) == 0 {
		return fault
	}
	line := sort.Search(len(starts)-1, func(i int) bool {
		_, err := decode(text[span.Start:starts[i+1]])
		return err != nil && problem(err) == fault.Message
	})
	return &Fault{Offset: skip(text[:span.End], starts[line], " "), Message: fault.Message}
}

// salvage reads each top-level entry of a broken header on its own, so that
// the sound ones stay usable. It returns them with the header's first fault.
func salvage(text string, header Span, whole *Fault) (fields []Field, first *Fault) {
	for _, entry := range entries(text, header) {
		value, fault := parseSpan(text, entry, MaxHeader)
		if fault == nil {
			fields = append(fields, value.Fields...)
			continue
		}
		// An alias whose anchor is in another entry is no fault of this one.
		if strings.HasPrefix(fault.Message, "unknown anchor") && fault.Message != whole.Message {
			continue
		}
		fault = locate(text, entry, fault)
		if field, ok := rawField(text, entry); ok {
			field.Fault = fault
			if fault.Offset < field.Value.Span.Start {
				fault.Offset = field.Value.Span.Start
			}
			fields = append(fields, field)
		}
		if first == nil {
			first = fault
		}
	}
	if first == nil {
		first = locate(text, header, whole)
	}
	return fields, first
}

// entries cuts a header before each line that starts with a key.
func entries(text string, header Span) []Span {
	var spans []Span
	for at := header.Start; at < header.End; {
		end := lineEnd(text, at)
		if len(spans) == 0 || keyLength(text[at:end]) > 0 || gluedKey(text[at:end]) {
			spans = append(spans, Span{Start: at})
		}
		spans[len(spans)-1].End = end
		at = end
	}
	return spans
}

// gluedKey reports a key with no plain space after its colon, which would pass for the rest of the value above.
func gluedKey(line string) bool {
	n := skip(line, 0, "abcdefghijklmnopqrstuvwxyz_-")
	return n > 1 && (strings.HasPrefix(line[n:], ":") && !strings.HasPrefix(line[n:], "://") || strings.HasPrefix(line[n:], "："))
}

// keyLength returns the length of the one-word key that starts a line, or 0.
func keyLength(line string) int {
	key, rest, ok := strings.Cut(line, ":")
	if !ok || strings.ContainsAny(key, " \t#") || rest != "" && skip(rest, 0, " \t\r\n") == 0 {
		return 0
	}
	return len(key)
}

// rawField reads an entry as the text that its author probably meant.
func rawField(text string, entry Span) (Field, bool) {
	n := keyLength(text[entry.Start:lineEnd(text, entry.Start)])
	if n == 0 {
		return Field{}, false
	}
	for { // blank and comment lines at the end belong to what follows
		last := lineStart(text, entry.End-1)
		if line := text[last:entry.End]; strings.TrimSpace(line) != "" && line[0] != '#' {
			break
		}
		entry.End = last
	}
	key := Span{entry.Start, entry.Start + n}
	end := len(strings.TrimRight(text[:entry.End], " \t\r\n"))
	span := Span{skip(text[:end], key.End+1, " \t\r\n"), end}
	var lines []string
	for line := range strings.Lines(span.Of(text)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	value := Value{Type: TypeString, Text: strings.Join(lines, " "), Span: span}
	return Field{Key: strings.Trim(key.Of(text), `"'`), KeySpan: key, Entry: entry, Value: value}, true
}
