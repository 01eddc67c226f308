package author

import (
	"path"
	"slices"
	"strings"

	"skills-tui/draft"
)

// A marker is a line such as "=== file: SKILL.md ===", which starts or ends a section of a reply.
type marker struct {
	kind markerKind
	// name is a field's key or a file's path.
	name string
	// inline is a value given on the marker line itself, as in "=== name: report ===".
	inline string
	// exact says that the line is written just as the format asks.
	exact bool
}

type markerKind uint8

const (
	fieldMarker markerKind = iota
	fileMarker
	deleteMarker
	endMarker
)

const (
	thinkOpen  = "<think>"
	thinkClose = "</think>"
)

func (m marker) String() string {
	return "=== " + [...]string{"", "file: ", "delete: ", "end"}[m.kind] + m.name + " ==="
}

// parseMarker reads anything between two runs of equals signs. Whether the line counts as a marker
// where it stands is for the parser to say.
func parseMarker(line string) (marker, bool) {
	bare := strings.Trim(line, " \t\r\n*#`\ufeff")
	if !strings.HasPrefix(bare, "==") || !strings.HasSuffix(bare, "==") {
		return marker{}, false
	}
	label := strings.Trim(bare, "= \t*")
	if label == "" {
		return marker{}, false
	}
	m := readLabel(label)
	m.exact = m.String() == strings.TrimRight(line, " \r\n")
	return m, true
}

func readLabel(label string) marker {
	word, rest, hasColon := strings.Cut(strings.Replace(label, "：", ":", 1), ":")
	if hasColon {
		rest = strings.TrimLeft(strings.TrimPrefix(label[len(word):], ":"), " ")
		rest = strings.TrimPrefix(rest, "：")
	} else if first, after, _ := strings.Cut(label, " "); strings.Contains(after, ".") {
		word, rest = first, after
	}
	word, rest = strings.ToLower(draft.OneLine(word)), unquote(strings.TrimSpace(rest))
	switch {
	case word == "file":
		return marker{kind: fileMarker, name: filePath(rest)}
	case word == "delete":
		return marker{kind: deleteMarker, name: filePath(rest)}
	case word == "body":
		return marker{kind: fileMarker, name: draft.MainFile}
	case slices.Contains([]string{"end", "/file", "end file", "end of file", "end of reply"}, word):
		return marker{kind: endMarker}
	case !strings.ContainsAny(label, " :") && path.Ext(label) != "":
		return marker{kind: fileMarker, name: filePath(label)}
	}
	return marker{kind: fieldMarker, name: fieldKey(word), inline: rest}
}

// filePath respells only what has one meaning. Any other fault stays, for the checks to show.
func filePath(p string) string {
	p = strings.TrimPrefix(p, "./")
	if strings.EqualFold(p, draft.MainFile) {
		return draft.MainFile
	}
	return p
}

// unquote removes one pair of quotes or backticks from around all of s.
func unquote(s string) string {
	if len(s) > 1 && strings.IndexByte("\"'`", s[0]) >= 0 && strings.IndexByte(s[1:], s[0]) == len(s)-2 {
		return s[1 : len(s)-1]
	}
	return s
}

// needsEscape holds for a line of content that the parser might act on, and for the escaped forms of
// such a line, which keeps escaping reversible.
func needsEscape(line string) bool {
	line = strings.TrimLeft(line, `\`)
	_, ok := parseMarker(line)
	return ok || strings.TrimSpace(line) == thinkClose
}

func escape(content string) string {
	var out strings.Builder
	for line := range strings.Lines(content) {
		if needsEscape(line) {
			out.WriteByte('\\')
		}
		out.WriteString(line)
	}
	return out.String()
}

func unescape(line string) string {
	if needsEscape(line) {
		return strings.TrimPrefix(line, `\`)
	}
	return line
}

// fence follows the code fences of Markdown, line by line.
type fence struct {
	open string // the run of backticks or tildes that is not yet closed
}

// cutFence splits a fence line into its run and the words after it.
func cutFence(line string) (run, info string) {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(line, line[:1])
	if strings.Contains(info, "`") {
		return "", ""
	}
	return line[:len(line)-len(info)], strings.TrimSpace(info)
}

func (f *fence) see(line string) {
	run, info := cutFence(line)
	if f.open == "" {
		f.open = run
	} else if info == "" && strings.HasPrefix(run, f.open) {
		f.open = ""
	}
}
