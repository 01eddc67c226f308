package validate

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"skills-tui/agent"
	"skills-tui/draft"
)

// Limits of the open format, in characters.
const (
	MaxDescription   = 1024
	MaxCompatibility = 500
)

func descriptionRules() []Rule {
	good := header("description: Drafts release notes. Use when the user asks for a changelog.")
	repeated := func(words, key, piece string, n int) Example {
		return described(words, func(d draft.Draft) draft.Draft {
			d, _ = d.Set(key, draft.String(strings.Repeat(piece, n)))
			return d
		})
	}
	return []Rule{{
		ID: "description-missing", Severity: Error, check: func(p *pass) { p.required("description") },
		Summary: "There is no description",
		Why:     "It is all that the model knows of a skill before choosing it. Most agents skip a skill without one.",
		advice:  "Say what the skill does, and when to use it.",
		Bad:     header(`description: ""`), Good: good,
	}, {
		ID: "description-length", Severity: Error, check: lengthCheck("description", MaxDescription),
		Summary: "The description is over 1,024 characters",
		Why:     "That is the format's limit. Some agents cut the end off, and others skip the skill.",
		Bad:     repeated("a description of 1,025 characters", "description", "x", 1025),
		Good:    repeated("a description of 1,024 characters", "description", "x", 1024),
	}, {
		ID: "description-bytes", Severity: Warning, refusedBy: agent.Crush, check: checkDescriptionBytes,
		Summary: "The description is too long for agents that count bytes or UTF-16 units",
		Why:     "The format counts characters. Crush counts UTF-8 bytes, three for a Chinese character, and Copilot counts UTF-16 units, two for an emoji.",
		advice:  "Shorten it to 1,024 bytes, which every agent accepts.",
		Bad:     repeated("a description of 400 Chinese characters", "description", "字", 400),
		Good:    repeated("a description of 341 Chinese characters", "description", "字", 341),
	}, {
		ID: "description-angle", Severity: Warning, InNewDraft: Error, refusedBy: agent.Upload, check: checkDescriptionAngle,
		Summary: "The description holds < or >",
		Why:     "The upload to claude.ai refuses angle brackets, and Claude Code shows them to the model as &lt; and &gt;.",
		advice:  "Say it in words, without angle brackets.",
		Bad:     header("description: Drafts notes for <version>. Use when asked for them."),
		Good:    header("description: Drafts notes for a version. Use when asked for them."),
	}, {
		ID: "description-trigger", Severity: Suggestion, check: checkDescriptionTrigger,
		Summary: "The description doesn't say when to use the skill",
		Why:     "The model picks a skill by its description alone. Checked in English, Spanish and Chinese.",
		advice:  "The model picks a skill by its description alone. Add \"Use when...\" with the words that a user would say.",
		Bad:     header("description: Drafts release notes from a list of changes."), Good: good,
	}, {
		ID: "description-person", Severity: Suggestion, check: checkDescriptionPerson,
		Summary: "The description is in the first or second person",
		Why:     "It goes into the system prompt, where \"I\" and \"you\" mean someone else. Quoted phrases don't count.",
		advice:  "It goes into the system prompt, where that means someone else. Use the third person, as in \"Drafts release notes\".",
		Bad:     header("description: I draft release notes. Use when the user asks for a changelog."), Good: good,
	}, {
		ID: "compatibility-length", Severity: Error, check: lengthCheck("compatibility", MaxCompatibility),
		Summary: "The compatibility note is over 500 characters",
		Why:     "That is the format's limit.",
		Bad:     repeated("a compatibility note of 501 characters", "compatibility", "x", 501), Good: header("compatibility: Needs git and Python 3"),
	}}
}

// content is a field's text without the line ending that a block scalar adds.
func content(field draft.Field) string { return strings.TrimRight(field.Value.Text, "\n") }

func lengthCheck(key string, limit int) func(*pass) {
	return func(p *pass) {
		field, _ := p.scalar(key)
		if n := utf8.RuneCountInString(content(field)); n > limit {
			p.on(field, "the %s has %d characters; the limit is %d", key, n, limit).advise("Cut at least %d, and move the detail to the body.", n-limit)
		}
	}
}

func checkDescriptionBytes(p *pass) {
	field, _ := p.scalar("description")
	text := content(field)
	if len(text) <= MaxDescription || utf8.RuneCountInString(text) > MaxDescription {
		return
	}
	if units := len(utf16.Encode([]rune(text))); units > MaxDescription {
		p.on(field, "the description is %d UTF-16 units; some agents allow %d", units, MaxDescription)
	} else {
		p.on(field, "the description is %d bytes; some agents allow %d", len(text), MaxDescription)
	}
}

// within narrows a field's value to where a piece of its text is written, if it is written plainly.
func (p *pass) within(field draft.Field, piece string) draft.Span {
	at := field.Value.Span
	from := at.Start
	if field.Value.Style == draft.Folded || field.Value.Style == draft.Literal {
		from++
	}
	if found, ok := findPhrase(p.doc.Text[min(from, at.End):at.End], piece); ok {
		return span(from+found.Start, from+found.End)
	}
	return at
}

func checkDescriptionAngle(p *pass) {
	field, _ := p.scalar("description")
	if i := strings.IndexAny(field.Value.Text, "<>"); i >= 0 {
		bracket := field.Value.Text[i : i+1]
		p.at(p.within(field, bracket), "the description holds the angle bracket %s", bracket)
	}
}

func checkDescriptionTrigger(p *pass) {
	field, ok := p.scalar("description")
	if _, elsewhere := p.scalar("when_to_use"); !ok || elsewhere || p.flag("disable-model-invocation", true) {
		return
	}
	if slices.ContainsFunc(p.findings, func(f *Finding) bool { return f.Rule == "value-comment" }) {
		return // the trigger may be in the part that was cut off
	}
	// A description may be in one language and its trigger in another.
	text := strings.ToLower(strings.ReplaceAll(field.Value.Text, "\n", " "))
	if says(text, english().trigger) || says(text, spanish().trigger) || len(text) > utf8.RuneCountInString(text) && says(text, chinese().trigger) {
		return
	}
	if languageOf(text) != nil {
		p.on(field, "the description doesn't say when to use the skill")
	}
}

func checkDescriptionPerson(p *pass) {
	field, _ := p.scalar("description")
	// Later sentences often hold a user's own words, quoted or not.
	text := unquote(field.Value.Text)
	lower := lowerASCII(text)
	for word := range strings.SplitSeq("when|whenever|trigger*|cuando|当|asks|says", "|") {
		if end, ok := findPhrase(lower, word); ok {
			lower = lower[:end.Start]
		}
	}
	for _, lang := range []*language{english(), spanish(), chinese()} {
		at, ok := findPhrase(lower, lang.person)
		if !ok {
			continue
		}
		// "I" is a pronoun only at the start of a sentence: not in I/O, Type I or i.e.
		if word := at.Of(lower); word == "i" || word == "we" {
			before := strings.TrimSpace(lower[:at.Start])
			if before != "" && !strings.HasSuffix(before, ".") || strings.IndexAny(lower[at.End:], " '’") != 0 {
				continue
			}
		}
		if known := languageOf(field.Value.Text); known != nil && *known == *lang {
			p.at(p.within(field, at.Of(text)), "the description says %s", quoted(at.Of(text)))
			return
		}
	}
}

const (
	trueWords  = "true|yes|on|1"
	falseWords = "false|no|off|0"
)

// flag reports whether a field is set to that boolean, in any of the spellings that Claude Code accepts.
func (p *pass) flag(key string, want bool) bool {
	if want {
		return oneOf(lowerASCII(p.doc.Scalar(key)), trueWords)
	}
	return oneOf(lowerASCII(p.doc.Scalar(key)), falseWords)
}
