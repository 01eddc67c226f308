package author

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/provider"
	"skills-tui/secret"
	"skills-tui/termtext"
)

//go:embed guide.md
var builtInGuide string

//go:embed format.md
var replyFormat string

// Budget is the most that one call sends, in estimated tokens.
const Budget = 100_000

// Part is one piece of a prompt.
type Part struct {
	Label  string `json:"label"`
	Tokens int    `json:"tokens"`
}

// Sending is an account of what a call sends. Tokens are estimates.
type Sending struct {
	Parts   []Part         `json:"parts"`
	Tokens  int            `json:"tokens"`
	Masked  int            `json:"masked"`   // different credentials
	LeftOut []fsio.LeftOut `json:"left_out"` // files and material that are not sent
}

// Account says what Run would send first. It sends nothing.
func Account(job Job) Sending { return job.prompt().Sending }

// A prompt is one system message and one user message. All text enters through add, masked.
type prompt struct {
	Sending
	system, user string
	masker       secret.Masker
	unseen       []fsio.LeftOut // the files of the draft among LeftOut
}

func (p *prompt) add(to *string, label, masked string) {
	if masked == "" {
		return
	}
	if *to != "" {
		*to += "\n"
	}
	*to += masked
	tokens := draft.Tokens(len(masked))
	p.Parts, p.Tokens, p.Masked = append(p.Parts, Part{label, tokens}), p.Tokens+tokens, p.masker.Count()
}

func (p *prompt) request() (provider.Request, error) {
	if p.Tokens > Budget {
		largest := slices.MaxFunc(p.Parts, func(a, b Part) int { return a.Tokens - b.Tokens })
		return provider.Request{}, &TooLargeError{p.Tokens, largest}
	}
	return provider.Ask(p.system, p.user), nil
}

// TooLargeError says that what can't be left out of a prompt is over the Budget.
type TooLargeError struct {
	Tokens  int
	Largest Part
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("the request is about %d tokens and the limit is %d; shorten its largest part (%s, about %d)",
		e.Tokens, Budget, e.Largest.Label, e.Largest.Tokens)
}

// prompt puts the long data first and the task last, where small models heed it best.
func (job Job) prompt() *prompt {
	p, r := &prompt{}, job.Request
	guide, label := builtInGuide, "built-in guide"
	if strings.TrimSpace(r.Guide) != "" {
		guide, label = lines(r.Guide)+"\nYou can't run tools or open files here: follow what the guide says about writing.\n", "installed guide"
	}
	p.add(&p.system, label, "You write Agent Skills, following this guide.\n\n"+p.masker.Withhold(guide))
	p.add(&p.system, "reply format", replyFormat)

	// What can't be left out is measured first; files, then material, share the rest.
	about, received := p.about(r), p.masker.Hide(job.received())
	task := p.masker.Withhold(job.task())
	room := p.room(about) - len(received) - len(task)
	current := ""
	if job.Previous != nil {
		current = p.current(job, room)
	}
	for _, b := range append(p.material(r.Material, room-len(current)), about...) {
		p.add(&p.user, b.label, b.text)
	}
	p.add(&p.user, "current draft", current)
	p.add(&p.user, "reply so far", received)
	if strings.Contains(p.user+task, "[MASKED_SECRET_") {
		task = "Each numbered MASKED_SECRET token stands for a hidden credential. Where the current skill has one, copy it exactly. " +
			"Don't bring any other into the skill: name an environment variable instead.\n\n" + task
	}
	p.add(&p.user, "task", task)
	return p
}

type block struct{ label, text string }

// room returns the bytes that the budget will have left once the blocks are added.
func (p *prompt) room(blocks []block) int {
	const notes = 4000 // the prompt's own, on what was masked or left out
	room := (Budget-p.Tokens)*4 - notes
	for _, b := range blocks {
		room -= len(b.text)
	}
	return room
}

// about returns what the user has said, and the neighbours.
func (p *prompt) about(r Request) []block {
	var neighbours, answers strings.Builder
	for _, n := range r.Neighbours {
		fmt.Fprintf(&neighbours, "- %s: %s\n", draft.OneLine(n.Name), clip(draft.OneLine(p.masker.Withhold(n.Description)), 1024))
	}
	for _, a := range r.Answers {
		fmt.Fprintf(&answers, "Q: %s\nA: %s\n", a.Question, cmp.Or(strings.TrimSpace(a.Text), "(skipped; don't invent an answer)"))
	}
	var out []block
	if len(r.Neighbours) > 0 {
		out = append(out, block{termtext.Count(len(r.Neighbours), "nearby skill"),
			"These skills are installed already. This one needs its own name, and a description that doesn't compete with theirs.\n" +
				data("installed_skills", "", neighbours.String())})
	}
	if len(r.Answers) > 0 {
		out = append(out, block{"your answers", data("answers", "", p.masker.Withhold(answers.String()))})
	}
	if strings.TrimSpace(r.Idea) != "" {
		out = append(out, block{"your idea", data("idea", "", p.masker.Withhold(r.Idea))})
	}
	return out
}

// material takes each source whole or not at all, in the order given.
func (p *prompt) material(sources []fsio.Source, room int) []block {
	var out []block
	missing := 0
	for _, s := range sources {
		why := overBudget(len(s.Text))
		if draft.NewFile(s.Name, s.Text).Kind != draft.Text {
			why = "not text"
		} else if text := s.Text; len(text) <= room {
			name := fmt.Sprintf(" name=%q", p.masker.Withhold(s.Name))
			if text = data("material", name, p.masker.Withhold(text)); len(text) < room {
				out, room = append(out, block{s.Name, text}), room-len(text)-4
				continue
			}
		}
		p.LeftOut = append(p.LeftOut, fsio.LeftOut{Name: s.Name, Why: why})
		missing++
	}
	if missing > 0 {
		out = append(out, block{"note on material", fmt.Sprintf("The material is incomplete: %s had to be left out.\n", termtext.Count(missing, "file"))})
	}
	return out
}

func overBudget(size int) string {
	return fmt.Sprintf("its %d tokens or so don't fit in the %d that one call sends", draft.Tokens(size), Budget)
}

var dataTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(?i:(/?(?:material|answers|installed_skills|current_skill|received|idea)[\s>]))`)
})

// data sets text off in tags that it can't close, and keeps its lines from passing for markers.
func data(tag, attributes, text string) string {
	text = dataTag().ReplaceAllString(escape(lines(text)), `<\$1`)
	return "<" + tag + attributes + ">\n" + text + "</" + tag + ">\n"
}

// lines returns text as whole lines with LF endings.
func lines(text string) string { return strings.TrimRight(plain(text), "\n") + "\n" }

// current writes the draft in the reply format, which doubles as an example of it.
func (p *prompt) current(job Job, room int) string {
	d := *job.Previous
	var out strings.Builder
	put := func(m marker, text string) { out.WriteString(p.masker.Hide(section{m, plain(text)}.String())) }
	var fixed []string
	for _, entry := range d.Doc().Fields {
		f, known := fieldNamed(entry.Key)
		m, _ := parseMarker(marker{name: f.key}.String())
		if f.shape == refused || !known && (entry.Value.Type >= draft.TypeList || !m.exact || m.kind != fieldMarker || strings.Contains(f.key, " ")) {
			fixed = append(fixed, fmt.Sprintf("the field %q", f.key))
			continue
		}
		put(m, f.show(d.Doc()))
	}
	put(marker{kind: fileMarker, name: draft.MainFile}, d.Body())

	main, _ := d.Main()
	for _, f := range d.Files() {
		if f.Path == main.Path {
			continue
		}
		why := ""
		if !slices.Contains(job.written, f.Path) {
			why = whyNotSent(f)
		}
		if why == "" && out.Len()+len(f.Path)+len(f.Data)*21/20+20 > room {
			why = overBudget(len(f.Data))
		}
		if why == "" {
			put(marker{kind: fileMarker, name: f.Path}, f.Data)
			continue
		}
		p.unseen = append(p.unseen, fsio.LeftOut{Name: f.Path, Why: why})
		if !isHidden(f.Path) {
			fixed = append(fixed, fmt.Sprintf("%q", f.Path))
		}
	}
	p.LeftOut = append(p.LeftOut, p.unseen...)
	text := "<current_skill>\n" + out.String() + "=== end ===\n</current_skill>\n"
	if len(fixed) > 0 {
		text += "The skill also has these, which you can't see or change: " + clip(p.masker.Withhold(strings.Join(fixed, ", ")), 2000) + "\n"
	}
	return text
}

func whyNotSent(f draft.File) string {
	m, _ := parseMarker(marker{kind: fileMarker, name: f.Path}.String())
	switch {
	case f.Kind == draft.Link:
		return "link"
	case f.Kind == draft.Unread:
		return "not opened"
	case f.Kind != draft.Text:
		return "not text"
	case strings.HasPrefix(f.Path, "evals/"):
		return "tests stay independent of the skill"
	case m.name != f.Path || strings.Contains(f.Path, "\n"):
		return "its name can't be written in a marker"
	case isHidden(f.Path):
		return "hidden file"
	}
	for name := range strings.SplitSeq(f.Path, "/") {
		if why := fsio.Private(name); why != "" {
			return why
		}
	}
	return ""
}

// clip shortens s to at most n bytes, at a character, and shows that it did.
func clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:n-len("…")], "") + "…"
}
