package agent

import (
	"strings"

	"skills-tui/draft"
)

// Three agents rewrite frontmatter that fails and try again, each in its own
// way, and a fourth falls back to reading lines.

// rewriteLines applies a change to each line, without its ending.
func rewriteLines(header string, change func(line string) string) string {
	var out strings.Builder
	for line := range strings.Lines(header) {
		out.WriteString(change(strings.TrimRight(line, "\r\n")))
		out.WriteByte('\n')
	}
	return out.String()
}

func singleQuoted(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

func startsWithAny(s, chars string) bool { return s != "" && strings.IndexByte(chars, s[0]) >= 0 }

func madeOf(s, chars string) bool { return s != "" && strings.Trim(s, chars) == "" }

const (
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits = "0123456789"
	word   = lower + upper + digits + "_"
)

func withoutOuterQuotes(s string) string {
	if len(s) >= 2 && startsWithAny(s, `"'`) && s[len(s)-1] == s[0] {
		return s[1 : len(s)-1]
	}
	return s
}

func isYAML(text string) bool {
	_, bad := draft.ParseYAML(text)
	return bad == nil
}

// quoteSpecials quotes each top-level value that holds YAML punctuation, and
// turns indenting tabs into spaces. With CRLF endings it quotes nothing if any
// of those values could have been meant as YAML.
func quoteSpecials(header string) string {
	header, crlf := rewriteLines(header, func(line string) string {
		text := strings.TrimLeft(line, "\t")
		return strings.Repeat("  ", len(line)-len(text)) + text
	}), strings.Contains(header, "\r\n")
	doubtful := false
	quoted := rewriteLines(header, func(line string) string {
		key, rest, _ := strings.Cut(line, ":")
		value := strings.TrimLeft(rest, " \t")
		switch {
		case !madeOf(key, lower+upper+"_-") || value == rest || withoutOuterQuotes(value) != value:
			return line
		case strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") && isYAML(value):
			return line
		case strings.ContainsAny(value, "{}[]*&#!|>%@`") || strings.Contains(value, ": ") || strings.HasPrefix(value, ","):
			doubtful = doubtful || mayBeMeantAsYAML(value)
			return key + ": " + singleQuoted(value)
		}
		return line
	})
	if crlf && doubtful {
		return header
	}
	return quoted
}

func mayBeMeantAsYAML(value string) bool {
	switch value[0] {
	case '>', '|', '"', '\'', '&':
		return true
	case '[':
		return !strings.HasSuffix(value, "]")
	case '{':
		return strings.HasSuffix(value, "}")
	}
	return strings.Contains(value, " #") || value[0] == '*' && madeOf(value[1:], word+"-")
}

// quoteColons quotes, at any depth, each plain value that holds a colon and a
// space, or that opens like a collection and is none. A comment stays a comment.
func quoteColons(header string) string {
	blockIndent := -1
	return rewriteLines(header, func(line string) string {
		indent := indentOf(line)
		if blockIndent >= 0 && (indent > blockIndent || strings.TrimSpace(line) == "") {
			return line
		}
		blockIndent = -1
		key, rest, _ := strings.Cut(line, ":")
		value, _, _ := strings.Cut(strings.ReplaceAll(rest, "\t", " "), " #")
		value = strings.TrimSpace(value)
		switch {
		case strings.TrimSpace(key) == "" || !startsWithAny(rest, " \t") || startsWithAny(value, `"'`):
			return line
		case startsWithAny(value, "|>"):
			blockIndent = indent
			return line
		case strings.Contains(value, ": "), startsWithAny(value, "[{@`") && !isYAML(value):
			return key + ": " + singleQuoted(value)
		}
		return line
	})
}

// blockColons turns each top-level value that holds a colon into a block of text.
func blockColons(header string) string {
	return rewriteLines(header, func(line string) string {
		key, value, _ := strings.Cut(line, ":")
		key, value = strings.TrimRight(key, " \t"), strings.TrimSpace(value)
		if !madeOf(key, word) || startsWithAny(key, digits) || startsWithAny(value, `"'`) || !strings.Contains(value, ":") {
			return line
		}
		return key + ": |-\n  " + value
	})
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// nameAndDescriptionLines takes the last name and description, at any depth and
// in any letter case. A description runs on until a blank line, a comment or another key.
func nameAndDescriptionLines(header string) draft.Value {
	var fields []draft.Field
	lines := strings.Split(header, "\n")
	for i := 0; i < len(lines); i++ {
		key, value := looseEntry(lines[i])
		if key == "description" {
			if len(value) <= 2 && startsWithAny(value, "|>") && strings.Trim(value[1:], "+-") == "" {
				value = ""
			}
			pieces, indent := []string{value}, indentOf(lines[i])
			for ; i+1 < len(lines) && continuesDescription(lines[i+1], indent); i++ {
				pieces = append(pieces, strings.TrimSpace(lines[i+1]))
			}
			value = strings.TrimSpace(strings.Join(pieces, " "))
		}
		if key == "name" || key == "description" {
			text := draft.Value{Type: draft.TypeString, Style: draft.Double, Text: withoutOuterQuotes(value)}
			fields = append(fields, draft.Field{Key: key, Value: text})
		}
	}
	return draft.Map(fields...)
}

func looseEntry(line string) (key, value string) {
	key, value, ok := strings.Cut(line, ":")
	if key = strings.Trim(key, " \t"); !ok || !madeOf(key, word+"-") {
		return "", ""
	}
	return strings.ToLower(key), strings.TrimSpace(value)
}

func continuesDescription(line string, indent int) bool {
	text := strings.TrimSpace(line)
	key, _ := looseEntry(line)
	return text != "" && text[0] != '#' && key != "name" && key != "description" && (key == "" || indentOf(line) > indent)
}
