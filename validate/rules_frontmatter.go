package validate

import (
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

func checkYAML(p *pass) {
	if p.doc.Fault == nil || p.doc.Fault.TooLarge {
		return
	}
	explained := false
	for _, field := range p.doc.Fields {
		if field.Fault != nil && !p.full() {
			p.invalidField(field)
			explained = explained || field.Fault == p.doc.Fault
		}
	}
	if !explained {
		p.invalidLine(p.doc.Fault)
	}
}

func (p *pass) invalidLine(fault *draft.Fault) *Finding {
	line := lineAt(p.doc.Text, fault.Offset)
	text := line.Of(p.doc.Text)
	key, rest, colon := strings.Cut(strings.TrimSpace(text), ":")
	switch indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]; {
	case strings.Contains(text, "\u00a0"):
		return p.at(line, "invalid YAML: this line holds a no-break space").advise(plainSpaces)
	case strings.Contains(fault.Message, "control"):
		return p.at(line, "invalid YAML: this line holds a control character").advise("Remove it. Terminal colours and copied text bring them along.")
	case indent == "" && strings.Contains(key, "："):
		return p.at(line, "invalid YAML: the colon is a full-width one").advise("Write an ASCII colon and a space after the key.")
	case strings.Contains(indent, "\t"):
		return p.at(line, "invalid YAML: a tab indents this line").advise("Indent with spaces.")
	case indent == "" && colon && rest != "" && rest[0] != ' ' && isKey(key):
		return p.at(line, "invalid YAML: no space after \"%s:\"", clip(key)).advise("Put a plain space after the colon.")
	case indent == "" && !isKey(key):
		return p.at(line, "invalid YAML: this line is not a field").
			advise("Indent it if it continues the value above. If the body starts here, put a --- line before it.")
	}
	return p.at(span(min(fault.Offset, line.End), line.End), "invalid YAML: %s", clip(fault.Message)).
		advise("Check the indentation, and put text that holds punctuation in double quotes.")
}

const plainSpaces = "YAML takes only plain spaces after a colon and in indentation. Text copied from a page often has others."

func isKey(word string) bool {
	return word != "" && strings.Trim(lowerASCII(word), "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

// invalidField explains a broken entry and, when it can only have been meant as text, offers to quote it.
func (p *pass) invalidField(field draft.Field) {
	raw, key := field.Value.Text, clip(field.Key)
	if !meantAsText(p.doc.Text, field) || strings.Contains(field.Fault.Message, "control") {
		p.invalidLine(field.Fault)
		return
	}
	var f *Finding
	last := raw[len(raw)-1]
	switch inner := raw[min(1, len(raw)-1) : len(raw)-1]; {
	case len(raw) > 1 && raw[0] == '"' && last == '"' && !strings.Contains(inner, `"`) && strings.Contains(inner, `\`):
		f = p.on(field, "invalid YAML: a backslash in %s is no escape", key).advise("In double quotes, write a backslash as \\\\.")
		if strings.Contains(inner, `\\`) || strings.Contains(inner, `\u`) || strings.Contains(inner, `\n`) {
			return // some of its backslashes may be escapes
		}
		raw = inner
	case len(raw) > 1 && raw[0] == '\'' && last == '\'' && strings.Contains(inner, "'"):
		f = p.on(field, "invalid YAML: an apostrophe ends %s early", key).advise("Use double quotes, or write the apostrophe twice.")
		raw = strings.ReplaceAll(inner, "''", "'")
	case (raw[0] == '"' || raw[0] == '\'') && strings.Count(raw, raw[:1]) == 1:
		p.on(field, "invalid YAML: the quote in %s never closes", key).advise("End the value with %s.", raw[:1])
		return
	case raw[0] == '"' && last == '"':
		p.on(field, "invalid YAML: a quote ends %s early", key).advise("Inside double quotes, write a quote as \\\" and a backslash as \\\\.")
		return
	case strings.IndexByte("\"'[{*&!%@`|>", raw[0]) >= 0:
		f = p.on(field, "invalid YAML: unquoted %s starts with %s", key, raw[:1]).advise("That character has a meaning in YAML. Put the whole value in double quotes.")
		// A list or block that lacks its last bracket or a line break was not meant as this text.
		if strings.IndexByte("|>", raw[0]) >= 0 || raw[0] == '[' && !oneOf(field.Key, proseFields) || raw[0] == '{' && !oneOf(field.Key, proseFields) {
			return
		}
	case strings.Contains(raw+" ", ": "):
		at := field.Value.Span
		if i := strings.Index(at.Of(p.doc.Text)+" ", ": "); i >= 0 {
			at = span(at.Start+i, at.Start+i+1)
		}
		f = p.at(at, "invalid YAML: a colon in unquoted %s", key).advise("A colon and a space start a new key. Put the whole value in double quotes.")
	default:
		p.invalidLine(field.Fault)
		return
	}
	p.quote(f, field.Value.Span, raw)
}

// proseFields hold free text, in which any punctuation may be meant.
const proseFields = "description|when_to_use|argument-hint|compatibility|license"

// meantAsText reports whether a broken entry starts on its key's line and swallows no other field.
func meantAsText(text string, field draft.Field) bool {
	at := field.Value.Span
	if field.Value.Text == "" || strings.Contains(text[field.KeySpan.End:at.Start], "\n") {
		return false
	}
	_, rest, _ := strings.Cut(at.Of(text), "\n")
	for line := range strings.Lines(rest) {
		key, _, colon := strings.Cut(strings.TrimSpace(line), ":")
		if line[0] != ' ' || colon && isKey(key) && key == lowerASCII(key) {
			return false
		}
	}
	return true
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
