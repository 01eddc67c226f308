package validate

import (
	"strings"

	"skills-tui/draft"
)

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

func (p *pass) invalidLine(fault *draft.Fault) {
	line := lineAt(p.doc.Text, fault.Offset)
	text := line.Of(p.doc.Text)
	key, rest, colon := strings.Cut(strings.TrimSpace(text), ":")
	switch indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]; {
	case strings.Contains(text, "\u00a0"):
		p.at(line, "invalid YAML: this line holds a no-break space").advise(plainSpaces)
	case strings.Contains(fault.Message, "control"):
		p.at(line, "invalid YAML: this line holds a control character").advise("Remove it. Terminal colours and copied text bring them along.")
	case indent == "" && strings.Contains(key, "："):
		p.at(line, "invalid YAML: the colon is a full-width one").advise("Write an ASCII colon and a space after the key.")
	case strings.Contains(indent, "\t"):
		p.at(line, "invalid YAML: a tab indents this line").advise("Indent with spaces.")
	case indent == "" && colon && rest != "" && rest[0] != ' ' && isKey(key):
		p.at(line, "invalid YAML: no space after \"%s:\"", clip(key)).advise("Put a plain space after the colon.")
	case indent == "" && !isKey(key):
		p.at(line, "invalid YAML: this line is not a field").
			advise("Indent it if it continues the value above. If the body starts here, put a --- line before it.")
	default:
		p.at(span(min(fault.Offset, line.End), line.End), "invalid YAML: %s", clip(fault.Message)).
			advise("Check the indentation, and put text that holds punctuation in double quotes.")
	}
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
