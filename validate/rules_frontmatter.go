package validate

import (
	"slices"
	"strings"

	"skills-tui/draft"
)

const exampleHeader = "---\nname: release-notes\ndescription: Drafts release notes. Use when asked for them.\n---"

func frontmatterRules() []Rule {
	return []Rule{{
		ID: "frontmatter-missing", Severity: Error, Fixable: true, check: checkFrontmatterMissing,
		Summary: "The file doesn't open with frontmatter",
		Why:     "The name and description must stand between two --- lines at the very top. Even a blank line above them hides the skill from most agents.",
		advice:  "Start the file with a line of ---, the name and description, and another line of ---.",
		Bad:     whole("\n" + exampleHeader), Good: whole(exampleHeader),
	}, {
		ID: "frontmatter-unclosed", Severity: Error, check: checkFrontmatterUnclosed,
		Summary: "The frontmatter has no closing line",
		Why:     "Without a second --- line, an agent finds no fields at all.",
		advice:  "Put --- on a line of its own after the last field.",
		Bad:     whole(strings.TrimSuffix(exampleHeader, "---") + "\n# Release notes"), Good: whole(exampleHeader + "\n# Release notes"),
	}, {
		ID: "frontmatter-shape", Severity: Error, check: checkFrontmatterShape,
		Summary: "The frontmatter is not keys and values, or is over 64 KB",
		Why:     "Agents expect a small YAML mapping. Aliases count at their expanded size.",
		Bad:     whole("---\n- release-notes\n- Drafts release notes.\n---"), Good: whole(exampleHeader),
	}, {
		ID: "yaml-invalid", Severity: Error, Fixable: true, check: checkYAML,
		Summary: "The frontmatter is not valid YAML",
		Why:     "Strict agents skip the skill, and lenient ones guess or drop every field. The usual cause is a colon and a space in an unquoted value.",
		Bad:     header("description: Drafts notes in groups: added and fixed. Use when asked for them."),
		Good:    header(`description: "Drafts notes in groups: added and fixed. Use when asked for them."`),
	}, {
		ID: "key-duplicate", Severity: Error, Fixable: true, check: checkDuplicateKeys,
		Summary: "A key appears twice",
		Why:     "YAML forbids it. Strict agents skip the skill, and lenient ones keep the last value in silence.",
		advice:  "Keep one of the two.",
		Bad:     header("license: MIT\nlicense: MIT"), Good: header("license: MIT"),
	}, {
		ID: "value-comment", Severity: Warning, Fixable: true, check: checkValueComment,
		Summary: "A # cuts an unquoted value short",
		Why:     "After a space, # starts a YAML comment. Every agent drops the rest of the line, which is often the part that says when to use the skill.",
		Bad:     header("description: Posts notes to #releases. Use when asked for release notes."),
		Good:    header(`description: "Posts notes to #releases. Use when asked for release notes."`),
	}, {
		ID: "value-dashes", Severity: Warning, Fixable: true, check: checkValueDashes,
		Summary: "Three dashes stand inside the frontmatter",
		Why:     "Claude Code ends the frontmatter at the first ---, even in quotes or in a comment, and loses the fields after it, guards included.",
		Bad:     header(`description: "Puts --- between versions. Use when asked for release notes."`),
		Good:    header(`description: "Puts a rule between versions. Use when asked for release notes."`),
	}}
}

func checkFrontmatterMissing(p *pass) {
	text, start := p.doc.Text, len(p.doc.Text)-len(strings.TrimPrefix(p.doc.Text, byteOrderMark))
	first := span(start, max(start, lineAt(text, start).End))
	switch p.doc.State {
	case draft.HeaderMisplaced:
		space := span(start, strings.Index(text, "---"))
		f := p.at(space, "blank space comes before the frontmatter").advise("The opening --- must be the first thing in the file. Remove what is above it.")
		p.replace(f, "Remove the blank space", space, "")
	case draft.HeaderMissing:
		p.missingFrontmatter(first)
	}
}

// missingFrontmatter names the cause when something that looks like frontmatter is there.
func (p *pass) missingFrontmatter(first draft.Span) {
	text := p.doc.Text
	line := strings.TrimSpace(first.Of(text))
	head := text[:min(len(text), 4096)]
	switch later := strings.Index(head, "\n---"); {
	case strings.TrimSpace(text[first.Start:]) == "":
		p.at(first, "the file is empty")
	case strings.HasPrefix(line, "---\r"):
		f := p.at(span(first.Start, first.Start+3), "the lines end in CR alone").advise("Agents see one long line and no frontmatter. Save the file with LF line endings.")
		p.rewrite(f, "End the lines with LF", strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	case line == "+++":
		p.at(first, "the frontmatter is TOML, not YAML")
	case line != "" && strings.Trim(line, "-–—\u00a0\u200b"+byteOrderMark) == "" || strings.HasPrefix(line, "---"):
		p.at(first, "the first line is not exactly ---").advise("Frontmatter opens with three plain hyphens on a line of their own.")
	case strings.HasPrefix(line, "name:") || strings.HasPrefix(line, "description:"):
		p.at(first, "the fields have no --- line above them")
	case later >= 0 && draft.Parse(text[later+1:]).Scalar("description") != "":
		number, _ := draft.Position(text, later+1)
		p.at(first, "text comes before the frontmatter").advise("The --- on line %d must be the first thing in the file. Move or remove what is above it.", number)
	default:
		p.at(first, "there is no frontmatter")
	}
}

func checkFrontmatterUnclosed(p *pass) {
	if p.doc.State == draft.HeaderUnclosed {
		open := strings.Index(p.doc.Text, "---")
		p.at(span(open, open+3), "the frontmatter never closes")
	}
	// A rule further down can close it by accident, with the start of the body read as a comment and a key.
	if at := strings.Index(p.doc.Header.Of(p.doc.Text), "\n# "); at >= 0 && p.doc.State == draft.HeaderOK {
		title := lineAt(p.doc.Text, p.doc.Header.Start+at+1)
		if slices.ContainsFunc(p.doc.Fields, func(f draft.Field) bool {
			return f.KeySpan.Start > title.End && strings.Contains(f.Key, " ") && f.Key != lowerASCII(f.Key)
		}) {
			p.at(title, "the body starts before the frontmatter closes")
		}
	}
}

func checkFrontmatterShape(p *pass) {
	first := lineAt(p.doc.Text, p.doc.Header.Start)
	switch p.doc.State {
	case draft.HeaderNotMap:
		if strings.Contains(p.doc.Header.Of(p.doc.Text), ":\u00a0") {
			p.at(first, "a no-break space follows the colon").advise(plainSpaces)
			return
		}
		p.at(first, "the frontmatter is not keys and values").advise("Write one field a line, with a space after the colon, as in \"name: release-notes\".")
	case draft.HeaderTooLarge:
		p.at(first, "the frontmatter is %s", p.doc.Fault.Message).advise("Its fields were not checked. Move long text to the body.")
	}
}

func checkDuplicateKeys(p *pass) {
	var walk func(draft.Value)
	walk = func(v draft.Value) {
		if v.Style == draft.Alias {
			return
		}
		first := map[string]draft.Field{}
		for _, field := range v.Fields {
			if earlier, twice := first[field.Key]; !twice {
				first[field.Key] = field
			} else if !p.full() {
				line, _ := draft.Position(p.doc.Text, earlier.KeySpan.Start)
				f := p.at(field.KeySpan, "%s appears twice", clip(field.Key)).advise("It is also on line %d. Keep one of the two.", line)
				if entry := field.Entry.Of(p.doc.Text); entry == earlier.Entry.Of(p.doc.Text) && strings.HasSuffix(entry, "\n") {
					p.replace(f, "Remove the repeated entry", field.Entry, "")
				}
			}
			walk(field.Value)
		}
		for _, item := range v.Items {
			walk(item)
		}
	}
	walk(draft.Map(p.doc.Fields...))
}

func checkValueComment(p *pass) {
	var walk func(fields []draft.Field)
	walk = func(fields []draft.Field) {
		for _, field := range fields {
			if field.Key == "metadata" && field.Value.Style == draft.Block {
				walk(field.Value.Fields)
			}
			v := field.Value
			if v.Style != draft.Plain || field.Fault != nil {
				continue
			}
			tail := strings.TrimRight(p.doc.Text[v.Span.End:max(v.Span.End, lineAt(p.doc.Text, v.Span.End).End)], " \t")
			comment, ok := strings.CutPrefix(strings.TrimLeft(tail, " \t"), "#")
			if !ok || comment == "" {
				continue
			}
			// "# note" after a finished sentence, or after a setting, is a comment that was meant.
			glued, prose := comment[0] != ' ', oneOf(field.Key, "description|when_to_use")
			finished := strings.TrimRight(v.Text, ".!?。") != v.Text
			if !glued && (!prose || finished) || !oneOf(field.Key, proseFields) && v.Text != "" && !strings.Contains(v.Text, " ") {
				continue
			}
			end := v.Span.End + len(tail)
			f := p.at(span(end-len(comment)-1, end), "# starts a comment and cuts %s short", clip(field.Key)).
				advise("Agents read only %s. Put the whole value in double quotes.", quotedEnd(v.Text))
			if glued && !finished && v.Text != "" {
				p.quote(f, span(v.Span.Start, end), v.Text+tail)
			}
		}
	}
	walk(p.doc.Fields)
}

// quotedEnd is like quoted, but keeps the end of a long text.
func quotedEnd(text string) string {
	words := strings.Fields(text)
	if len(text) > 60 && len(words) > 6 {
		return quoted("..." + strings.Join(words[len(words)-6:], " "))
	}
	return quoted(text)
}

func checkValueDashes(p *pass) {
	at := strings.Index(p.doc.Header.Of(p.doc.Text), "---")
	if at < 0 {
		return
	}
	at += p.doc.Header.Start
	f := p.at(span(at, at+3), "--- ends the frontmatter early in Claude Code").
		advise(`Reword it, or write the dashes as \x2d\x2d\x2d inside double quotes.`)
	for _, field := range p.doc.Fields {
		if v := field.Value; v.Type == draft.TypeString && field.Fault == nil && v.Span.Start <= at && at < v.Span.End && strings.Contains(v.Text, "---") {
			p.replace(f, "Escape the dashes", v.Span, draft.Quote(v.Text))
		}
	}
}
