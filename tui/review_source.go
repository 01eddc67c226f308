package tui

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"skills-tui/draft"
	"skills-tui/termtext"
	"skills-tui/tui/editor"
	"skills-tui/validate"
)

// source is the editor on one file of the draft. Of SKILL.md it shows the body
// alone, with the file's own line numbers, unless asked for the whole file.
type source struct {
	*field
	r     *review
	path  string
	whole bool
	start int            // where in the file the editor's text begins
	seen  map[string]int // the cursor's place in files that were open before
}

func (r *review) newSource() *source {
	s := &source{field: r.u.newField(editor.Options{Gutter: true}, ""), r: r, seen: map[string]int{}}
	s.edited = s.store
	return s
}

func (s *source) draft() draft.Draft { return s.r.work.Draft() }

func (s *source) isMain() bool {
	main, _ := s.draft().Main()
	return s.path == main.Path
}

func (s *source) bodyOnly() bool { return s.isMain() && !s.whole }

// openMain opens SKILL.md: its body or, when the frontmatter is broken, all of it at the fault.
func (s *source) openMain() {
	main, _ := s.draft().Main()
	doc := s.draft().Doc()
	s.whole = doc.State != draft.HeaderOK
	if s.open(main.Path); doc.Fault != nil {
		s.SetOffset(doc.Fault.Offset)
	}
}

func (s *source) open(file string) {
	s.seen[s.path] = s.start + s.Offset()
	s.path = file
	text := s.locate()
	s.SetFileName(file)
	s.Reset(text)
	s.SetOffset(max(s.seen[file]-s.start, 0))
	s.r.preview.Reset("", 1)
	s.feedPreview()
	s.mark()
}

// locate returns the text to show, and numbers its lines.
func (s *source) locate() string {
	f, _ := s.draft().File(s.path)
	if s.start = 0; s.whyClosed() != "" {
		return ""
	}
	if s.bodyOnly() {
		s.start = s.draft().Doc().Body.Start
	}
	s.SetFirstLine(strings.Count(f.Data[:s.start], "\n") + 1)
	s.SetLineEnding(draft.Newline(f.Data))
	return f.Data[s.start:]
}

// whyClosed says why the file can't be edited here, if it can't.
func (s *source) whyClosed() string {
	switch f, _ := s.draft().File(s.path); {
	case f.Kind == draft.Link:
		return "This is a link to " + f.Target + ". It is kept as it is."
	case f.Kind == draft.Special:
		return "This is not a regular file. It is kept as it is."
	case f.Kind == draft.Unread:
		return "This file (" + termtext.Bytes(f.Size) + ") is not opened, and is kept as it is."
	case f.Kind == draft.Binary && !s.isMain() && s.Text() != f.Data:
		return "This file (" + termtext.Bytes(f.Size) + ") is not UTF-8 text. It is kept as it is."
	}
	return ""
}

func (s *source) whyNotBody() string {
	if !s.isMain() {
		return "Only SKILL.md has frontmatter"
	}
	return unless(!s.whole || s.draft().Doc().Header.Start > 0, "The frontmatter has to be mended first")
}

func (s *source) toggleWhole() {
	s.whole = !s.whole
	s.open(s.path)
	s.r.focusOn(sourcePart)
}

func (s *source) store(text string, bulk bool) tea.Cmd {
	switch {
	case s.start+len(text) > draft.MaxText:
		s.r.u.warn("A file can be edited up to " + termtext.Bytes(draft.MaxText) + "; that change was not made")
		s.SetText(s.locate())
	case s.bodyOnly():
		s.r.record("edited the body", s.draft().WithBody(text), bulk)
	default:
		s.r.record("edited "+s.path, s.draft().With(s.path, text), bulk)
	}
	return nil
}

// sync shows a change that was not typed here.
func (s *source) sync() {
	_, exists := s.draft().File(s.path)
	if !exists && !s.isMain() || s.bodyOnly() && s.draft().Doc().Header.Start == 0 {
		s.openMain()
	}
	if text := s.locate(); text != s.Text() {
		s.SetText(text) // the cursor goes to the change
	}
}

// syncInPlace is sync for a change that the user didn't make: the cursor stays with its text.
func (s *source) syncInPlace() {
	old, offset := s.Text(), s.Offset()
	if s.sync(); old != s.Text() {
		s.SetOffset(draft.Follow(old, s.Text(), offset))
	}
}

func (s *source) feedPreview() {
	text, first := s.Text(), 1
	switch doc := s.draft().Doc(); {
	case s.isMain():
		text, first = s.draft().Body(), strings.Count(doc.Text[:doc.Body.Start], "\n")+1
	case !strings.EqualFold(path.Ext(s.path), ".md"):
		text, first = "~~~~~~~~"+strings.TrimPrefix(path.Ext(s.path), ".")+"\n"+text, 0
	}
	s.r.preview.SetText(text, first)
}

// mark puts each line's gravest finding in the gutter.
func (s *source) mark() {
	marks := map[int]editor.Mark{}
	for _, f := range s.r.checks.Findings {
		if _, taken := marks[f.Line]; f.File == s.path && f.Line > 0 && !taken {
			letter, colour := severityMark(f.Severity)
			marks[f.Line] = editor.Mark{Letter: rune(letter[0]), Style: lipgloss.NewStyle().Foreground(lipgloss.Color(string(colour[1:]))).Bold(true)}
		}
	}
	s.SetMarks(marks)
}

// jump shows the place of a finding.
func (s *source) jump(f validate.Finding) {
	file, ok := s.draft().File(f.File)
	if !ok {
		return
	}
	doc := s.draft().Doc()
	if main, _ := s.draft().Main(); file.Path == main.Path && f.Line > 0 && f.Span.Start < doc.Body.Start {
		for key, p := range map[string]part{"name": namePart, "description": descriptionPart} {
			if field, ok := doc.Field(key); ok && !s.whole && doc.State == draft.HeaderOK && field.Entry.Start <= f.Span.Start && f.Span.Start < field.Entry.End {
				s.r.focusOn(p)
				return
			}
		}
		s.whole = true
	}
	s.open(file.Path)
	s.SetOffset(max(f.Span.Start-s.start, 0))
	s.r.focusOn(sourcePart)
}

func (s *source) view(width, height int) ([]string, *point) {
	if why := s.whyClosed(); why != "" {
		return block(faint.wrap(why, width), width, height), nil
	}
	return s.draw(width, height)
}

func (s *source) note() string {
	line, _ := s.Position()
	if current, total := s.Matches(); current > 0 {
		return faint.on(fmt.Sprintf("match %d/%d", current, total))
	}
	if s.r.isTyping && s.r.focus == sourcePart && s.Marking() {
		return accent.on("selecting")
	}
	return faint.on(termtext.Line(s.path) + ":" + strconv.Itoa(line))
}
