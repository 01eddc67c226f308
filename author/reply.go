package author

import (
	"path"
	"slices"
	"strings"

	"skills-tui/draft"
)

// A section is a marker and the lines under it.
type section struct {
	marker
	text string
}

// String writes the section as the format asks.
func (s section) String() string {
	text := escape(s.text)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return s.marker.String() + "\n" + text
}

// A reply is what could be read from a model's text.
type reply struct {
	sections []section // the finished ones
	// unfinished is the section that a cut-off reply stopped in.
	unfinished *marker
	// marked says that the text followed the format at all.
	marked bool
}

// A parser reads a reply as it arrives. It decides on whole lines only, so the way in which the text was
// split into chunks changes nothing.
type parser struct {
	// sent returns the text of a file as the model saw it, if it did.
	sent func(path string) string

	pending  strings.Builder // the line that is still arriving
	preamble []string        // the lines before the first marker
	thinking bool
	thought  bool // an opening think tag has been seen

	drafts []*openSection // the last one takes new lines
	// ended says that an end marker has closed the last section. after holds that marker and what followed.
	ended bool
	after []string
	// habits of this model, learnt from its first marker
	loose, crlf bool
}

type openSection struct {
	marker
	lines []string
	fence fence
	// last is the latest line that is not blank.
	last string
	// own holds the marker-like lines that the file had when it was sent, each with the lines that stood
	// just before it. It is dropped once the model shows that it keeps escapes.
	own map[string][]string
}

func (p *parser) write(chunk string) {
	for part := range strings.Lines(chunk) {
		p.pending.WriteString(part)
		if strings.HasSuffix(part, "\n") {
			p.line(p.pending.String())
			p.pending.Reset()
		}
	}
}

// current returns the section that the latest lines belong to.
func (p *parser) current() *openSection {
	if len(p.drafts) == 0 {
		return nil
	}
	return p.drafts[len(p.drafts)-1]
}

func (p *parser) line(line string) {
	s := p.current()
	if s == nil || p.ended || s.kind != fileMarker {
		if line = p.withoutThought(line); line == "" {
			return
		}
	}
	if strings.TrimSpace(line) == thinkClose && !p.thought && hasText(p.preamble) && (s == nil || s.fence.open == "") {
		// Some servers leave out the opening tag: all so far was reasoning.
		p.preamble, p.drafts, p.ended, p.after, p.thought = nil, nil, false, nil, true
		return
	}
	p.thought = p.thought || strings.Contains(line, thinkOpen)
	if p.crlf && strings.HasSuffix(line, "\r\n") {
		line = line[:len(line)-2] + "\n"
	}
	m, ok := parseMarker(line)
	switch {
	case ok && p.counts(m, line):
		p.mark(m, line)
	case s == nil:
		p.preamble = append(p.preamble, line)
	case p.ended:
		p.after = append(p.after, line)
	default:
		content := unescape(line)
		if s.add(content); content != line {
			s.own = nil
		}
	}
}

// withoutThought removes reasoning, which may hold markers of its own.
func (p *parser) withoutThought(line string) string {
	start := strings.TrimSpace(line)
	if strings.HasPrefix(start, thinkOpen) || strings.HasPrefix(start, "<thinking>") {
		p.thinking, p.thought = true, true
	}
	if !p.thinking {
		return line
	}
	for _, tag := range []string{thinkClose, "</thinking>"} {
		if _, rest, closed := strings.Cut(line, tag); closed {
			p.thinking = false
			return rest
		}
	}
	return ""
}

// counts tells a marker from a line of content that looks like one, such as a script's "=== Results ===".
func (p *parser) counts(m marker, line string) bool {
	s := p.current()
	_, known := fieldNamed(m.name)
	unknown := m.kind == fieldMarker && !known
	if s == nil || p.ended {
		return !unknown || m.exact && !strings.Contains(m.name, " ")
	}
	if s.kind != fileMarker {
		return true
	}
	if s.owns(strings.TrimSpace(line), unknown) {
		return false
	}
	prose := isMarkdown(s.name) && s.fence.open == ""
	switch {
	case unknown:
		return prose && m.exact && !strings.Contains(m.name, " ")
	case m.exact || p.loose:
		return m.inline == ""
	}
	// An oddly written marker from a model that began with exact ones has to be beyond doubt.
	named := strings.Contains(strings.ToLower(line), "file") || m.name == draft.MainFile || strings.Contains(m.name, "/")
	return s.fence.open == "" && m.inline == "" && (prose || line[0] == '=') && (m.kind != fileMarker || named)
}

func (p *parser) mark(m marker, line string) {
	s := p.current()
	if s == nil {
		p.loose, p.crlf = !m.exact, strings.HasSuffix(line, "\r\n")
	}
	if p.ended && s.kind == fileMarker && p.endWasContent(m) {
		for _, l := range p.after {
			s.add(unescape(l))
		}
	}
	if m.kind == endMarker {
		if s == nil {
			p.drafts = append(p.drafts, &openSection{marker: m})
		}
		p.ended, p.after = true, []string{line}
		return
	}
	next := &openSection{marker: m}
	if m.inline != "" {
		next.add(m.inline + "\n")
	}
	if m.kind == fileMarker && p.sent != nil {
		next.own = markerLines(p.sent(m.name))
	}
	p.drafts, p.ended, p.after = append(p.drafts, next), false, nil
}

// endWasContent judges an end marker once another marker has followed it. Some models end every section
// with one; others forget to escape one that a file holds.
func (p *parser) endWasContent(next marker) bool {
	return hasText(p.after[1:]) && (next.kind == endMarker || p.current().fence.open != "")
}

func (s *openSection) add(line string) {
	s.lines = append(s.lines, line)
	if isMarkdown(s.name) {
		s.fence.see(line)
	}
	if bare := strings.TrimSpace(line); bare != "" {
		s.last = bare
	}
}

// owns reports whether a line is the file's own, copied without its escape. Each is accepted once.
func (s *openSection) owns(line string, unknown bool) bool {
	before := s.own[line]
	if len(before) == 0 || before[0] != s.last && !unknown && s.fence.open == "" {
		return false
	}
	s.own[line] = before[1:]
	return true
}

func markerLines(text string) map[string][]string {
	own, last := map[string][]string{}, ""
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if _, ok := parseMarker(line); ok {
			own[line] = append(own[line], last)
		}
		last = line
	}
	return own
}

// finish returns what was read. whole says that the model stopped by itself, so that its last section
// is finished even without an end marker.
func (p *parser) finish(whole bool) reply {
	if last := p.pending.String(); last != "" && (whole || last == (marker{kind: endMarker}).String()) {
		p.line(last + "\n")
	}
	p.pending.Reset()
	if len(p.drafts) == 0 {
		return p.unmarked(whole)
	}
	r := reply{marked: true}
	open := p.drafts
	if last := p.current(); !whole && (!p.ended || last.fence.open != "") {
		r.unfinished, open = &last.marker, open[:len(open)-1]
	} else if openFence(p.preamble) >= 0 && !slices.ContainsFunc(p.after, isFence) {
		last.lines = withoutClosingFence(last.lines)
	}
	// A model that leaves a blank line after its fields leaves one after its files too.
	spaced := false
	for _, s := range open {
		lines := s.lines
		endsBlank := len(lines) > 1 && !hasText(lines[len(lines)-1:])
		if spaced = spaced || s.kind == fieldMarker && endsBlank; spaced {
			lines = trimBlank(lines)
		}
		if s.kind != endMarker {
			r.sections = append(r.sections, section{s.marker, strings.Join(lines, "")})
		}
	}
	return r
}

// unmarked accepts a finished SKILL.md from a model that ignored the format.
func (p *parser) unmarked(whole bool) reply {
	lines := p.preamble
	start := slices.IndexFunc(lines, func(l string) bool { return strings.TrimSpace(l) == "---" })
	if !whole || start < 0 {
		return reply{}
	}
	if lines = lines[start:]; openFence(p.preamble[:start]) >= 0 {
		lines = withoutClosingFence(lines)
	}
	text := strings.Join(lines, "")
	if draft.Parse(text).Scalar("description") == "" {
		return reply{}
	}
	return reply{marked: true, sections: []section{{marker{kind: fileMarker, name: draft.MainFile}, text}}}
}

// openFence returns the line that opens a fence which is never closed, or -1.
func openFence(lines []string) int {
	var f fence
	at := -1
	for i, line := range lines {
		was := f.open
		if f.see(line); f.open == "" {
			at = -1
		} else if was == "" {
			at = i
		}
	}
	return at
}

// withoutClosingFence removes the end of a fence around the whole reply, and any chatter after it.
func withoutClosingFence(lines []string) []string {
	if at := openFence(lines); at >= 0 {
		if _, info := cutFence(lines[at]); info == "" {
			return lines[:at]
		}
	}
	return lines
}

func isFence(line string) bool {
	run, _ := cutFence(line)
	return run != ""
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

func hasText(lines []string) bool { return len(trimBlank(lines)) > 0 }

func trimBlank(lines []string) []string {
	for len(lines) > 0 && strings.TrimSpace(lines[0]) == "" {
		lines = lines[1:]
	}
	for len(lines) > 0 && strings.TrimSpace(lines[len(lines)-1]) == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}
