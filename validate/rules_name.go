package validate

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"skills-tui/agent"
	"skills-tui/draft"
)

const maxName = 64

func nameRules() []Rule {
	return []Rule{{
		ID: "name-missing", Severity: Error, Fixable: true, check: checkNameMissing,
		Summary: "There is no name",
		Why:     "The format requires one, and some agents skip a skill without it.",
		advice:  "Give the skill the name of its folder, such as \"name: release-notes\".",
		Bad:     header("name:"), Good: header("name: release-notes"),
	}, {
		ID: "name-format", Severity: Error, Fixable: true, check: checkNameFormat,
		Summary: "The name breaks the format's rules",
		Why:     "A name is at most 64 lower-case letters, digits and single hyphens, with no hyphen at either end.",
		advice:  "Use at most 64 lower-case letters, digits and single hyphens, in the name and in its folder.",
		Bad:     header("name: Release_Notes"), Good: header("name: release-notes"),
	}, {
		ID: "name-folder", Severity: Error, check: checkNameFolder,
		Summary: "The name differs from the folder's",
		Why:     "The format requires them to be equal. Some agents go by the folder and others by the name, and the strictest skip the skill.",
		advice:  "Change the name or rename the folder, so that they are equal.",
		Bad:     header("name: changelog"), Good: header("name: release-notes"),
	}, {
		ID: "name-ascii", Severity: Warning, InNewDraft: Error, check: nameCheck(asciiProblem),
		Summary: "The name has letters outside a to z",
		Why:     "The reference validator accepts them, but several agents skip the skill.",
		advice:  "Use a to z, digits and hyphens. The description and the body can be in any language.",
		Bad:     header("name: notas-de-versión"), Good: header("name: notas-de-version"),
	}, {
		ID: "name-reserved", Severity: Warning, InNewDraft: Error, refusedBy: agent.Upload, check: nameCheck(reservedProblem),
		Summary: "The name holds \"claude\" or \"anthropic\"",
		Why:     "claude.ai and the Skills API refuse such a name.",
		advice:  "Leave the word out of the name.",
		Bad:     header("name: claude-notes"), Good: header("name: release-notes"),
	}, {
		ID: "name-vague", Severity: Suggestion, check: nameCheck(vagueProblem),
		Summary: "The name says nothing of the task",
		Why:     "Codex shows the model names only, as other agents do when many skills are installed, so the name alone must carry the trigger.",
		advice:  "Some agents show the model only the name. Name the task, as in release-notes.",
		Bad:     header("name: data-helper"), Good: header("name: release-notes"),
	}, {
		ID: "name-shadow", Severity: Suggestion, check: checkNameShadow,
		Summary: "Another installed skill has this name",
		Why:     "Agents disagree on which of the two wins: Claude Code takes the user's, most others the project's, and OpenCode either.",
		advice:  "Agents disagree on which one wins. Choose another name, unless this one is meant to replace it.",
		Bad: unchanged("release-notes, in a project and also in ~/.agents/skills").
			under(Options{Scope: "project", Installed: []Installed{{Name: "release-notes", Scope: "global", Path: "~/.agents/skills/release-notes"}}}),
		Good: unchanged("no other skill is named release-notes"),
	}}
}

// NameProblem says why a new draft can't have this name, or returns "".
func NameProblem(name string) string {
	for _, problem := range []func(string) string{formatProblem, asciiProblem, reservedProblem} {
		if message := problem(name); message != "" {
			return message
		}
	}
	return ""
}

// formatProblem follows the open format, which allows letters of any script.
func formatProblem(name string) string {
	if n := utf8.RuneCountInString(name); n == 0 {
		return "the name is empty"
	} else if n > maxName {
		return fmt.Sprintf("the name has %d characters; the limit is %d", n, maxName)
	}
	for _, r := range norm.NFC.String(name) {
		switch {
		case unicode.IsUpper(r) || unicode.IsTitle(r):
			return "the name must be lower case"
		case r == ' ':
			return "the name can't hold a space"
		case r != '-' && !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r):
			return fmt.Sprintf("the name can't hold %q", r)
		}
	}
	switch {
	case name[0] == '-' || name[len(name)-1] == '-':
		return "the name can't start or end with a hyphen"
	case strings.Contains(name, "--"):
		return "the name can't hold two hyphens in a row"
	}
	return ""
}

func asciiProblem(name string) string {
	if len(name) != utf8.RuneCountInString(name) && formatProblem(name) == "" {
		return "the name has letters outside a to z"
	}
	return ""
}

func reservedProblem(name string) string {
	for _, word := range []string{"anthropic", "claude"} {
		if strings.Contains(lowerASCII(name), word) {
			return fmt.Sprintf("the name holds the reserved word %q", word)
		}
	}
	return ""
}

func vagueProblem(name string) string {
	const vague = "helper|helpers|util|utils|utility|utilities|tool|tools|data|files|documents|misc|stuff|common|general|" +
		"my|new|skill|skills|assistant|untitled|ayudante|utilidades|herramientas|datos|mi|工具|助手"
	for word := range strings.SplitSeq(name, "-") {
		if !oneOf(strings.TrimRight(word, "0123456789"), vague) {
			return ""
		}
	}
	return "the name " + quoted(name) + " is vague"
}

func nameCheck(problem func(string) string) func(*pass) {
	return func(p *pass) {
		if field, ok := p.scalar("name"); ok {
			if message := problem(field.Value.Text); message != "" {
				p.on(field, "%s", message)
			}
		}
	}
}

// required reports a field that is absent or empty. A value of the wrong type is another rule's.
func (p *pass) required(key string) *Finding {
	field, present := p.doc.Field(key)
	if _, filled := p.scalar(key); filled || field.Value.Type >= draft.TypeList || field.Fault != nil {
		return nil
	}
	switch {
	case present && field.Value.Type == draft.TypeNull && field.Value.Text != "":
		return p.on(field, "%s is read as no value", clip(field.Value.Text)).advise("If that word is meant as the %s, put it in double quotes.", key)
	case present:
		return p.on(field, "the %s is empty", key)
	case p.hasHeader():
		return p.at(lineAt(p.doc.Text, p.doc.Header.Start-1), "there is no %s", key)
	}
	return nil
}

func checkNameMissing(p *pass) {
	if f := p.required("name"); f != nil && formatProblem(p.Folder) == "" && !p.misspelt("name") {
		p.set(f, "Name it after its folder", "name", draft.String(p.Folder))
	}
}

func checkNameFormat(p *pass) {
	field, ok := p.scalar("name")
	problem := formatProblem(field.Value.Text)
	if !ok || problem == "" {
		return
	}
	f := p.on(field, "%s", problem)
	plain := strings.Join(strings.FieldsFunc(strings.ToLower(field.Value.Text), func(r rune) bool { return strings.ContainsRune("-_ .:", r) }), "-")
	if formatProblem(plain) == "" && (p.Folder == "" || p.Folder == plain) {
		p.set(f, "Change it to "+plain, "name", draft.String(plain))
	}
}

func checkNameFolder(p *pass) {
	field, ok := p.scalar("name")
	// macOS may store a folder's accents as separate marks.
	if name := field.Value.Text; ok && p.Folder != "" && name != p.Folder && norm.NFC.String(name) != norm.NFC.String(p.Folder) {
		p.on(field, "the name is %s but the folder is %s", quoted(name), quoted(p.Folder))
	}
}

func checkNameShadow(p *pass) {
	field, ok := p.scalar("name")
	for _, other := range p.Installed {
		if ok && other.Name == field.Value.Text && other.Scope != p.Scope {
			p.on(field, "the %s skill %s has the same name", other.Scope, other.Path)
			return
		}
	}
}
