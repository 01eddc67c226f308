package author

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"skills-tui/draft"
	"skills-tui/secret"
	"skills-tui/termtext"
)

// Template builds a draft from the idea and the options, with no model. It is valid whatever the idea
// says; only a name or a behaviour that the user chose can make it otherwise.
func Template(r Request) draft.Draft {
	r.Idea = visible(r.Idea)
	r.When = strings.Split(visible(strings.Join(r.phrases(), "\n")), "\n")
	w, name := wordingFor(r.Idea), r.Name
	if name == "" {
		name = suggestName(r)
	}
	t := template{Request: r, wording: w}
	body := "\n# " + inert(upperFirst(strings.ReplaceAll(name, "-", " "))) + "\n" + t.goalPart() + t.stepsPart() + t.examplesPart()

	t.addFile(draft.MainFile, body)
	e := edit{pinned: r.chosen()}
	e.apply(append(t.files, section{marker{name: "name"}, name}, section{marker{name: "description"}, describe(r, w, name)}))
	return e.draft
}

type template struct {
	Request
	wording
	files []section
}

func (t *template) addFile(path, text string) {
	t.files = append(t.files, section{marker{kind: fileMarker, name: path}, text})
}

// goalPart quotes the idea, and moves a long one into a file so that the body stays short.
func (t *template) goalPart() string {
	const goalFile = "references/goal.md"
	idea := strings.TrimSpace(secret.Redact(t.Idea))
	if idea == "" {
		return ""
	}
	heading := "\n## " + t.goal + "\n\n"
	quoted := quote(idea)
	switch {
	case len(quoted) <= 8<<10 && strings.Count(quoted, "\n") <= 200:
		return heading + quoted
	case t.Include.References == No:
		return heading + t.within(quoted, 56<<10)
	}
	t.addFile(goalFile, "# "+t.goal+"\n\n"+t.within(quoted, 250<<10))
	return heading + quote(opening(draft.OneLine(clip(idea, 2000)), 600, false)) + "\n" + fmt.Sprintf(t.wholeIdea, goalFile) + "\n"
}

// within cuts text to a size that a new skill may have, and says so where it does.
func (t *template) within(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return clip(text, limit) + "\n\n" + fmt.Sprintf(t.ideaCut, termtext.Bytes(int64(len(text)-limit))) + "\n"
}

func (t *template) stepsPart() string {
	var steps []string
	if names := strings.Fields(strings.Join(items(t.Fields.Arguments), " ")); len(names) > 0 {
		steps = append(steps, fmt.Sprintf(t.arguments, "$"+strings.Join(names, ", $")))
	} else if t.Fields.ArgumentHint != "" {
		steps = append(steps, fmt.Sprintf(t.arguments, "$ARGUMENTS"))
	}
	steps = append(steps, t.gather)
	if t.Include.References == Yes {
		steps = append(steps, t.read)
		t.addFile("references/notes.md", t.notes)
	}
	steps = append(steps, t.work)
	if t.Include.Assets == Yes {
		steps = append(steps, t.fill)
		t.addFile("assets/template.md", t.output)
	}
	if t.Include.Scripts == Yes {
		steps = append(steps, t.run)
		t.addFile("scripts/check.py", checkScript)
	}
	out := "\n## " + t.steps + "\n\n"
	for i, step := range append(steps, t.check) {
		out += fmt.Sprintf("%d. %s\n", i+1, step)
	}
	return out
}

func (t *template) examplesPart() string {
	var list strings.Builder
	for _, phrase := range t.phrases() {
		if list.Len() < 4<<10 {
			list.WriteString("- " + inert(clip(secret.Redact(phrase), 500)) + "\n")
		}
	}
	if list.Len() == 0 {
		return ""
	}
	return "\n## " + t.examples + "\n\n" + list.String()
}

// visible removes controls and the characters that hide or reorder text. Joiners stay: scripts and emoji need them.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		_, control := termtext.StandIn(r)
		switch {
		case r == '\n' || r == '\t' || r == '\u200c' || r == '\u200d':
			return r
		case unicode.IsSpace(r) && control:
			return ' '
		case control || unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, plain(text))
}

// quote keeps the idea's own headings and code fences from reshaping the page.
func quote(text string) string {
	var out strings.Builder
	for line := range strings.Lines(inert(text)) {
		out.WriteString(strings.TrimRight("> "+line, " \t\n") + "\n")
	}
	return out.String()
}

var active = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\*\$(?:\d|ARGUMENTS|\{CLAUDE)|\\?<|\][(:]`)
})

// ownPath matches a path that an agent would look for in the skill's folder.
var ownPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[^a-z0-9/\\.$@~%}-])(?:\.[/\\])?((?:scripts|references|assets|agents|\.\.)[/\\])|((?:skill[-_]dir|basedir)[}>]?"?)([/\\])`)
})

// inert keeps the user's words from acting as a command, a placeholder, HTML, a link or a bundled file.
func inert(text string) string {
	text = ownPath().ReplaceAllStringFunc(text, func(s string) string {
		m := ownPath().FindStringSubmatch(s)
		if m[2] == "" {
			return m[3] + " " + m[4]
		}
		return m[1] + "PROJECT/" + m[2]
	})
	text = strings.ReplaceAll(strings.ReplaceAll(text, "!`", "! `"), "```!", "``` !")
	return active().ReplaceAllStringFunc(text, func(s string) string {
		switch bare := strings.TrimLeft(s, `\`); {
		case s[0] == ']':
			return "] " + s[1:]
		case strings.HasPrefix(bare, "${"):
			return "$ " + bare[1:] // a backslash doesn't stop these
		default:
			return `\` + bare
		}
	})
}
