package author

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/secret"
	"skills-tui/validate"
)

// Rules of the findings in Result.Problems.
const (
	ruleField   = "reply-field"
	ruleFile    = "reply-file"
	ruleHooks   = "reply-hooks"
	ruleKept    = "reply-overruled"
	ruleMask    = "reply-mask"
	ruleInclude = "reply-include"
	ruleRepair  = "reply-repair"
)

// A problem is a section that was not applied.
type problem struct {
	about marker
	validate.Finding
}

// An edit applies the sections of a reply to a draft.
type edit struct {
	base     draft.Draft
	unseen   []fsio.LeftOut // files of base that the model was not shown
	pinned   []setting      // fields that the model may not change
	draft    draft.Draft
	problems []problem
}

func (e *edit) refuse(m marker, rule, message, advice string) {
	f := validate.Finding{Rule: rule, Severity: validate.Error, File: m.name, Message: message, Advice: advice}
	if m.kind == fieldMarker {
		f.File = draft.MainFile
	}
	if rule == ruleKept {
		f.Severity = validate.Warning
	}
	e.problems = append(e.problems, problem{m, f})
}

func (e *edit) apply(sections []section) {
	e.draft = e.base
	proposed := map[string]string{}
	var keys []string
	propose := func(key, text string) {
		if _, twice := proposed[key]; !twice {
			keys = append(keys, key)
		}
		proposed[key] = text
	}
	// A delete goes first, so that deleting a path and writing it again leaves the new file.
	for _, s := range sections {
		if s.kind == deleteMarker {
			e.remove(s.marker)
		}
	}
	for _, s := range sections {
		if s.kind == fileMarker {
			for _, inHeader := range e.write(s) {
				propose(inHeader.key, inHeader.text)
			}
		}
	}
	for _, s := range sections {
		if s.kind == fieldMarker {
			propose(s.name, unwrap(s.text))
		}
	}
	for _, p := range e.pinned {
		if text, ok := proposed[p.key]; ok && len(e.base.Files()) > 0 && !holds(e.base, setting{p.key, text}) {
			e.refuse(marker{name: p.key}, ruleKept, fmt.Sprintf("the model changed %s, which you chose, so yours was kept", p.key), "Edit it yourself to change it.")
		}
		propose(p.key, p.text)
	}
	if len(e.base.Files()) == 0 {
		propose("name", proposed["name"])
		propose("description", proposed["description"])
	}
	rank := func(key string) int {
		return slices.IndexFunc(agent.Fields(), func(f agent.FieldSpec) bool { return f.Key == key })
	}
	slices.SortStableFunc(keys, func(a, b string) int { return rank(a) - rank(b) })
	for _, key := range keys {
		e.setField(key, proposed[key])
	}
	var err error
	if e.draft, err = followInvoker(e.base, e.draft); err != nil {
		e.refuse(marker{kind: fileMarker, name: codexFile}, ruleFile, err.Error(), "Until then Codex may start the skill by itself.")
	}
}

// holds reports whether the setting would change nothing.
func holds(d draft.Draft, s setting) bool {
	f, _ := fieldNamed(s.key)
	after, err := f.set(d, s.text)
	return err == nil && after.Equal(d)
}

func (e *edit) setField(key, text string) {
	m := marker{name: key}
	f, known := fieldNamed(key)
	_, existing := e.base.Doc().Field(key)
	if key != "name" && key != "description" && slices.Contains([]string{"none", "(none)", "n/a", "null", "[]", "{}"}, strings.ToLower(strings.TrimSpace(text))) {
		text = ""
	}
	old := f.show(e.base.Doc())
	switch {
	case !existing && strings.TrimSpace(text) == "" && (!known || f.shape == refused):
	case f.shape == refused:
		if strings.TrimSpace(text) != old {
			e.refuse(m, ruleHooks, "the model proposed hooks, which run commands by themselves and are never taken from a model", "If you want them, write them in the frontmatter yourself.")
		}
	case !known && !existing:
		e.refuse(m, ruleField, fmt.Sprintf("the model proposed a field that no agent knows, %q, so it was left out: %q", key, excerpt(text)), "Put it under metadata or in the body, if it matters.")
	case masksOver(old, text):
		e.refuse(m, ruleField, fmt.Sprintf("the model's %s has a mask where yours has a credential, so yours was kept", key), "Copy masks exactly.")
	default:
		var err error
		if e.draft, err = f.set(e.draft, text); err != nil {
			e.refuse(m, ruleField, fmt.Sprintf("the model's %s, %q, was left out: %v", key, excerpt(text), err), "Set it again.")
		}
	}
}

func excerpt(text string) string { return clip(secret.Redact(draft.OneLine(text)), 120) }

// masksOver reports whether text would put a mask that can't be undone over something that was masked.
func masksOver(old, text string) bool {
	return secret.Tokens(text) > secret.Tokens(old) && secret.Redact(old) != old
}

// pathIn returns the draft's own spelling of the main file's path.
func pathIn(d draft.Draft, path string) string {
	if main, _ := d.Main(); path == draft.MainFile {
		return main.Path
	}
	return path
}

// blind refuses a change to a file that the model never saw.
func (e *edit) blind(m marker) bool {
	i := slices.IndexFunc(e.unseen, func(l fsio.LeftOut) bool { return l.Name == m.name })
	if i >= 0 {
		e.refuse(m, ruleFile, fmt.Sprintf("the model changed %s without having seen it (%s), so it was kept as it is", m.name, e.unseen[i].Why), "Leave that file alone, or edit it yourself.")
	}
	return i >= 0
}

func (e *edit) remove(m marker) {
	_, exists := e.base.File(m.name)
	switch {
	case m.name == draft.MainFile:
		e.refuse(m, ruleFile, "the model asked to delete SKILL.md, which every skill needs, so it was kept", "Change its text instead.")
	case !exists:
		e.refuse(m, ruleFile, fmt.Sprintf("the model asked to delete %q, which is not in this skill", m.name), "Check the path.")
	case !e.blind(m):
		e.draft = e.draft.Without(m.name)
	}
}

// write applies a file section, and returns the fields of any frontmatter that the model put in the body.
func (e *edit) write(s section) (header []setting) {
	_, exists := e.base.File(pathIn(e.base, s.name))
	old, text := contentOf(e.base, s.name), s.text
	if e.blind(s.marker) {
		return nil
	}
	if !exists && reserved(s.name) {
		e.refuse(s.marker, ruleFile, fmt.Sprintf("the model wrote %q, where this program keeps settings and tests, so it was left out", s.name), "Use scripts/, references/ or assets/.")
		return nil
	}
	if firstFence(plain(old)) == "" && mayBeWrapped(s) {
		text = unwrap(text)
	}
	if own, _ := cutHeader(plain(old)); s.name == draft.MainFile && own == nil {
		header, text = cutHeader(text)
	}
	if masksOver(old, text) {
		e.refuse(s.marker, ruleFile, fmt.Sprintf("the model's %s has a mask where yours has a credential, so yours was kept", s.name), "Copy masks exactly.")
		return header
	}
	text = inStyleOf(old, text)
	if s.name == draft.MainFile {
		e.draft = withBody(e.draft, text)
	} else {
		e.draft = e.draft.With(s.name, text)
	}
	return header
}

// withBody keeps a body that opens with --- from becoming the frontmatter of a file that has none yet.
func withBody(d draft.Draft, body string) draft.Draft {
	old, next := d.Doc(), draft.Parse(body)
	if old.Header.Start == 0 && next.State != draft.HeaderMissing && next.State != old.State {
		return d.WithMain("---\n---\n" + body)
	}
	return d.WithBody(body)
}

// reserved holds for the folders that the checks allow because the program itself writes there.
func reserved(path string) bool {
	top, _, _ := strings.Cut(strings.ToLower(path), "/")
	return top == "agents" || top == "evals"
}

// refuseUnflagged takes out each new file with an unsafe path that check lets pass, as it may in an
// existing skill. One that check flags stays, as an error that the user can mend.
func (e *edit) refuseUnflagged(check func(draft.Draft) []validate.Finding) {
	all := e.draft
	errs := sync.OnceValue(func() []validate.Finding { return validate.Errors(check(all)) })
	for _, f := range all.Files() {
		if _, old := e.base.File(f.Path); old || f.Path == draft.MainFile || validate.PathProblem(f.Path, false) == "" && !isHidden(f.Path) {
			continue
		}
		if !slices.ContainsFunc(errs(), func(found validate.Finding) bool { return found.File == f.Path }) {
			e.draft = e.draft.Without(f.Path)
			e.refuse(marker{kind: fileMarker, name: f.Path}, ruleFile,
				fmt.Sprintf("the model wrote %q, which is hidden or not a plain path inside the skill, so it was left out", f.Path), "Use scripts/, references/ or assets/.")
		}
	}
}

func isHidden(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool {
		return strings.HasPrefix(name, ".") && name != "." && name != ".."
	})
}

// contentOf returns a file as a section holds it: SKILL.md without its frontmatter.
func contentOf(d draft.Draft, path string) string {
	if path == draft.MainFile {
		return d.Body()
	}
	f, _ := d.File(path)
	return f.Data
}
