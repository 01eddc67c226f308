package preview

import (
	"strings"
	"unicode/utf8"
)

const (
	// A block is cut at softLimit where that doesn't show, such as between list
	// items, and at hardLimit anywhere. Some input takes a Markdown parser time
	// that grows with the square of its size, so these bound the cost.
	softLimit = 2 << 10
	hardLimit = 8 << 10
	maxLines  = 300
)

// source is a piece of Markdown that renders by itself.
type source struct {
	text string
	// head is parsed before text: the fence or table header that it was cut from.
	head  string
	plain bool // not Markdown: a piece of an enormous line or comment
	gap   bool // a blank row comes first
}

type block struct {
	source
	line, end int   // its lines in the document, from 0
	rows      []row // nil until rendered, and never empty afterwards
}

// splitter cuts a document into top-level blocks in one pass over its lines.
type splitter struct {
	text        string
	blocks      []block
	definitions strings.Builder

	open       block // being read
	start, end int   // its bytes, without blank lines at the end
	blank      bool  // the last line was blank
	list       bool  // the block is a list

	fence  string // the backticks or tildes of the open code block
	margin int    // where the text of the list item that holds it starts
	opener string // the line that opened it
	closer string // what ends the open HTML comment
	header string // the first two lines of the open table
	last   string
}

// split returns the blocks and the link definitions, which any block may use.
func split(text string) ([]block, string) {
	s := splitter{text: text}
	offset, number := 0, 0
	if header, ok := frontmatter(text); ok {
		offset, number = len(header), strings.Count(header, "\n")
		s.blocks = append(s.blocks, block{source: source{head: "~~~~~~~~yaml\n", text: header}, end: number})
		s.start, s.end, s.blank = offset, offset, true
	}
	for line := range strings.Lines(text[offset:]) {
		s.read(line, offset, number)
		offset, number, s.last = offset+len(line), number+1, line
	}
	s.cut(offset, number, source{})
	return s.blocks, s.definitions.String()
}

// frontmatter finds a YAML header, which Markdown would take for a heading.
func frontmatter(text string) (string, bool) {
	const end = "\n---\n"
	i := strings.Index(text[:min(len(text), hardLimit)], end)
	if i < 0 || !strings.HasPrefix(text, "---\n") {
		return "", false
	}
	return text[:i+len(end)], true
}

func (s *splitter) read(line string, offset, number int) {
	trimmed := strings.TrimSpace(line)
	if trimmed == "" && s.fence == "" {
		s.blank, s.header = true, ""
		return
	}
	flush := line[0] != ' ' && line[0] != '\t' && trimmed != ""
	if s.fence != "" && s.list && flush {
		s.fence = "" // the item has ended, and its code with it
	}
	size, inside := s.end-s.start, s.fence != "" || s.closer != ""
	rest, item := cutMarker(trimmed)
	switch {
	case len(line) > hardLimit:
		s.longLine(line, offset, number)
		return
	case size == 0 && !inside,
		flush && !inside && (s.blank && (!s.list || !item) || line[0] == '#' && isHeading(line) || size > softLimit && item && s.list):
		s.cut(offset, number, source{gap: s.blank || line[0] == '#'})
		s.list = item
	case size == 0, size+len(line) > hardLimit, s.open.end-s.open.line >= maxLines:
		s.cut(offset, number, s.continuation())
	}
	s.end, s.open.end, s.blank = offset+len(line), number+1, false

	switch {
	case s.fence != "":
		if strings.HasPrefix(trimmed, s.fence) && strings.Trim(trimmed, s.fence[:1]) == "" && strings.Index(line, s.fence) < s.margin+4 {
			s.fence = ""
		}
	case s.closer != "":
		if strings.Contains(line, s.closer) {
			s.closer = ""
		}
	case fenceOf(rest) != "" && (s.list || item || !strings.HasPrefix(line, "    ")):
		s.fence, s.opener, s.list = fenceOf(rest), rest+"\n", item || s.list && !flush
		if s.margin = 0; s.list {
			s.margin = strings.Index(line, s.fence)
		}
	case strings.HasPrefix(trimmed, "<!--") && !strings.Contains(line, "-->"):
		s.closer = "-->"
	case strings.HasPrefix(trimmed, "[") && strings.Contains(trimmed, "]:") && s.definitions.Len() < 8*hardLimit:
		s.definitions.WriteString(trimmed + "\n\n")
	case strings.Contains(trimmed, "|") && strings.Trim(trimmed, "|-: ") == "" && len(s.last)+len(line) < softLimit:
		s.header = s.last + line
	case item && flush:
		s.list = true
	}
}

// continuation says how to read a block that starts in the middle of another.
func (s *splitter) continuation() source {
	switch {
	case s.fence != "":
		return source{head: s.opener}
	case s.closer != "":
		return source{plain: true}
	}
	return source{head: s.header, gap: s.blank}
}

// cut ends the open block, if it has any text, and opens the next.
func (s *splitter) cut(offset, number int, next source) {
	if s.end > s.start {
		s.open.text = s.text[s.start:s.end]
		s.blocks = append(s.blocks, s.open)
	}
	next.gap = next.gap && len(s.blocks) > 0
	s.open, s.start, s.end = block{source: next, line: number, end: number + 1}, offset, offset
}

func (s *splitter) longLine(line string, offset, number int) {
	for gap := s.blank; line != ""; gap = false {
		n := min(len(line), hardLimit)
		for n < len(line) && !utf8.RuneStart(line[n]) {
			n--
		}
		s.cut(offset, number, source{plain: true, gap: gap})
		line, offset = line[n:], offset+n
		s.end = offset
	}
	s.cut(offset, number+1, source{})
	s.blank = false
}

// cutMarker removes a list item's bullet or number.
func cutMarker(line string) (rest string, found bool) {
	rest, signs := strings.TrimLeft(line, "0123456789"), ".)"
	if rest == line {
		signs = "-*+"
	}
	if len(rest) > 1 && strings.IndexByte(signs, rest[0]) >= 0 && (rest[1] == ' ' || rest[1] == '\t') {
		return strings.TrimSpace(rest[1:]), true
	}
	return line, false
}

func isHeading(line string) bool {
	rest := strings.TrimLeft(line, "#")
	return len(line)-len(rest) <= 6 && strings.HasPrefix(rest, " ")
}

func fenceOf(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}
