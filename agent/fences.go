package agent

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"skills-tui/draft"
)

const (
	bom    = "\ufeff"
	dashes = "---"
)

// parts is a SKILL.md cut at its fences. Each function below is one agent's way to cut it.
type parts struct{ header, body string }

func isUTF8(f draft.File) bool { return f.Kind == draft.Text || utf8.ValidString(f.Data) }

func isUTF16(data string) bool {
	return strings.HasPrefix(data, "\xff\xfe") || strings.HasPrefix(data, "\xfe\xff")
}

// fencedBy cuts at the first line, which must be a fence, and the next one that is.
func fencedBy(text string, isFence func(line string) bool, leastLines int) (parts, bool) {
	start, at, count := 0, 0, 0
	for line := range strings.Lines(text) {
		switch {
		case at == 0 && !isFence(line):
			return parts{}, false
		case at == 0:
			start = len(line)
		case count > leastLines && isFence(line):
			return parts{text[start:at], text[at+len(line):]}, true
		}
		at += len(line)
		count++
	}
	return parts{}, false
}

func isDashLine(line string) bool { return strings.TrimRight(line, " \t\r\n") == dashes }

// wholeLines takes fences at the margin, with nothing but space after them.
func wholeLines(text string) (parts, bool) { return fencedBy(text, isDashLine, 0) }

// linesAroundText is wholeLines, except that the second line never closes.
func linesAroundText(text string) (parts, bool) { return fencedBy(text, isDashLine, 1) }

// trimmedLines takes indented fences too, even inside a block of text.
func trimmedLines(text string) (parts, bool) {
	return fencedBy(text, func(line string) bool { return strings.TrimSpace(line) == dashes }, 0)
}

func afterBlankLines(text string) (parts, bool) { return wholeLines(trimLeftSpace(text)) }

// firstDashes closes at the next three dashes, wherever they stand.
func firstDashes(text string) (parts, bool) {
	first, rest, ok := strings.Cut(text, "\n")
	if !ok || !isDashLine(first) {
		return parts{}, false
	}
	header, body, ok := strings.Cut(rest, dashes)
	return parts{header, trimLeftSpace(body)}, ok
}

// untilDashes opens at any leading dashes, and closes at any line that starts with three.
func untilDashes(text string) (parts, bool) {
	if !strings.HasPrefix(text, dashes) {
		return parts{}, false
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	header, body, ok := strings.Cut(text[len(dashes):], "\n"+dashes)
	return parts{header[min(1, len(header)):] + "\n", body}, ok
}

// untilDashesOrEnd allows a language after the opening dashes, and needs no closing ones.
func untilDashesOrEnd(text string) (parts, bool) {
	first, _, _ := strings.Cut(text, "\n")
	language, ok := strings.CutPrefix(first, dashes)
	if language = strings.ToLower(strings.TrimSpace(language)); !ok || language != "" && language != "yaml" && language != "yml" {
		return parts{}, false
	}
	header, body, _ := strings.Cut(text[len(first):], "\n"+dashes)
	body = strings.TrimPrefix(strings.TrimPrefix(body, "\r"), "\n")
	return parts{strings.TrimPrefix(header+"\n", "\n"), body}, true
}

func opensPlainly(doc *draft.Doc) bool {
	return doc.State != draft.HeaderUnclosed && (strings.HasPrefix(doc.Text, "---\n") || strings.HasPrefix(doc.Text, "---\r\n"))
}

func trimLeftSpace(s string) string { return strings.TrimLeftFunc(s, unicode.IsSpace) }
