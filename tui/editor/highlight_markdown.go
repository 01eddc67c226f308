package editor

import "strings"

func (x *lexer) markdown() {
	trimmed := strings.Trim(x.text, " \t")
	switch x.state.zone {
	case opening:
		if strings.TrimPrefix(trimmed, "\ufeff") == "---" {
			x.delimiter(state{zone: frontmatter, language: yaml})
			return
		}
		x.state.zone = prose
		x.prose(trimmed)
	case frontmatter:
		if trimmed == "---" && x.text[0] == '-' {
			x.delimiter(state{zone: prose})
			return
		}
		x.code()
	case fenced:
		fence, near := x.state.fence, len(indentOf(x.text)) < x.state.margin+4
		if near && strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
			x.delimiter(state{zone: prose})
			return
		}
		if x.state.language == unknown {
			x.addRest(0, code)
			return
		}
		x.code()
	default:
		x.prose(trimmed)
	}
}

func (x *lexer) delimiter(next state) {
	x.addRest(0, muted)
	x.state = next
}

func (x *lexer) prose(trimmed string) {
	if x.state.closer != "" {
		x.inline(x.finish(0, 0, muted))
		return
	}
	at := len(indentOf(x.text))
	if level := runOf(trimmed, '#'); level >= 1 && level <= 6 && (level == len(trimmed) || isBlank(trimmed[level])) {
		x.addRest(at, heading)
		return
	}
	if isRule(trimmed) {
		x.addRest(at, muted)
		return
	}
	for at < len(x.text) && x.text[at] == '>' {
		at = x.add(at, at+1, marker)
		at += len(indentOf(x.text[at:]))
	}
	if it, ok := parseItem(x.text[at:]); ok {
		x.add(at, at+len(strings.TrimRight(x.text[at:at+it.text], " \t")), marker)
		at += it.text
	}
	if fence, info := fenceOf(x.text[at:]); fence != "" && !strings.HasPrefix(trimmed, ">") {
		x.addRest(at, muted)
		x.state = state{zone: fenced, fence: fence, margin: at, language: languageNamed(info)}
		return
	}
	x.inline(at)
}

// fenceOf reads the line that opens a code block, and its language's name.
func fenceOf(text string) (fence, info string) {
	n := max(runOf(text, '`'), runOf(text, '~'))
	if n < 3 || text[0] == '`' && strings.Contains(text[n:], "`") {
		return "", ""
	}
	info, _, _ = strings.Cut(strings.TrimSpace(text[n:]), " ")
	return text[:n], info
}

// inline colours only what is closed on the line, so that typing an opening
// mark doesn't repaint the rest of it.
func (x *lexer) inline(at int) {
	table := strings.HasPrefix(x.text[at:], "|")
	for at < len(x.text) {
		rest := x.text[at:]
		switch c := rest[0]; {
		case c == '\\':
			at += 2
		case c == '`':
			at = x.pair(at, runOf(rest, c), code)
		case c == '*', c == '_' && (at == 0 || !isWordByte(x.text[at-1])):
			at = x.emphasis(at, runOf(rest, c))
		case c == '[':
			at = x.link(at)
		case c == '|' && table:
			at = x.add(at, at+1, muted)
		case strings.HasPrefix(rest, "<!--"):
			x.state.closer = "-->"
			blockStart := strings.TrimSpace(x.text[:at]) == ""
			at = x.finish(at, at+len("<!--"), muted)
			if !blockStart {
				x.state.closer = ""
			}
		case c == 'h' && (strings.HasPrefix(rest, "https://") || strings.HasPrefix(rest, "http://")):
			at = x.add(at, at+lengthUntil(rest, " \t)>"), link)
		default:
			at++
		}
	}
}

// pair colours from a run of n marks to the next run like it.
func (x *lexer) pair(at, n int, s style) int {
	if i := strings.Index(x.text[at+n:], x.text[at:at+n]); i >= 0 {
		return x.add(at, at+n+i+n, s)
	}
	return at + n
}

func (x *lexer) emphasis(at, n int) int {
	switch {
	case at+n == len(x.text) || isBlank(x.text[at+n]):
		return at + n
	case n == 1:
		return x.pair(at, n, emphasis)
	}
	return x.pair(at, n, strong)
}

func (x *lexer) link(at int) int {
	label := at + 1 + lengthUntil(x.text[at+1:], "[]")
	if !strings.HasPrefix(x.text[label:], "](") {
		return at + 1
	}
	target := strings.IndexByte(x.text[label:], ')')
	if target < 0 {
		return label
	}
	x.add(at, label+1, link)
	return x.add(label+1, label+target+1, muted)
}

// isRule reports whether a line is a thematic break, such as "* * *".
func isRule(text string) bool {
	text = strings.TrimLeft(text, " \t")
	if text == "" || strings.IndexByte("-*_", text[0]) < 0 {
		return false
	}
	return strings.TrimLeft(text, text[:1]+" \t") == "" && strings.Count(text, text[:1]) >= 3
}

// runOf counts how many times text starts with c.
func runOf(text string, c byte) int {
	n := 0
	for n < len(text) && text[n] == c {
		n++
	}
	return n
}

// lengthUntil counts the bytes before the first of stops, or all of them.
func lengthUntil(text, stops string) int {
	if i := strings.IndexAny(text, stops); i >= 0 {
		return i
	}
	return len(text)
}
