package editor

import "strings"

func (x *lexer) code() {
	switch {
	case x.state.language == yaml:
		x.yaml()
	case x.state.heredoc:
		x.addRest(0, quoted)
		if strings.TrimSpace(x.text) == x.state.closer {
			x.state.closer, x.state.heredoc = "", false
		}
	case x.state.language > tabbed:
		x.tokens(x.state.language.grammar())
	}
}

func (x *lexer) tokens(g grammar) {
	at, heredoc := 0, ""
	switch x.state.closer {
	case "":
	case "*/":
		at = x.finish(0, 0, muted)
	default:
		at = x.finish(0, 0, quoted)
	}
	isShell := x.state.language == shell
	for at < len(x.text) {
		rest := x.text[at:]
		switch c := rest[0]; {
		case c == '\\':
			at += 2
		case strings.HasPrefix(rest, g.comment) && (!isShell || at == 0 || isBlank(x.text[at-1])):
			at = x.addRest(at, muted)
		case g.blockComments && strings.HasPrefix(rest, "/*"):
			x.state.closer = "*/"
			at = x.finish(at, at+2, muted)
		case g.longQuote(rest) != "":
			x.state.closer = g.longQuote(rest)
			at = x.finish(at, at+len(x.state.closer), quoted)
		case c == '"' || c == '\'':
			at = x.quote(at)
		case isShell && c == '$':
			at = x.variable(at)
		case isShell && strings.HasPrefix(rest, "<<"):
			n := runOf(rest, '<')
			if word := strings.TrimLeft(rest[n:], "- '\""); n == 2 && word != "" && !isDigit(word[0]) {
				heredoc = word[:wordOf(word)]
			}
			at += n
		case isShell && c == '-':
			at += 1 + wordOf(rest[1:]) // an option such as --in is no keyword
		case isWordByte(c):
			at = x.word(at, g)
		default:
			at++
		}
	}
	if heredoc != "" {
		x.state.closer, x.state.heredoc = heredoc, true
	}
}

// finish colours from start through the state's closer, which it looks for from
// at. If the line ends first, the closer stays open for the next.
func (x *lexer) finish(start, at int, s style) int {
	end := closing(x.text, at, x.state.closer, s == quoted)
	if end < 0 {
		return x.addRest(start, s)
	}
	x.state.closer = ""
	return x.add(start, end, s)
}

// closing finds the end of the first closer from at, or -1.
func closing(text string, at int, closer string, escapes bool) int {
	for ; at < len(text); at++ {
		if escapes && text[at] == '\\' {
			at++
		} else if strings.HasPrefix(text[at:], closer) {
			return at + len(closer)
		}
	}
	return -1
}

// quote colours a string that closes on its line. One that doesn't is left
// plain, so that typing a quote repaints nothing else.
func (x *lexer) quote(at int) int {
	mark := x.text[at : at+1]
	end := closing(x.text, at+1, mark, mark == `"` || x.state.language != shell)
	switch {
	case end < 0:
		return at + 1
	case x.state.language == json && strings.HasPrefix(x.text[end:], ":"):
		return x.add(at, end, name)
	}
	return x.add(at, end, quoted)
}

func (x *lexer) variable(at int) int {
	rest := x.text[at+1:]
	n := wordOf(rest)
	if strings.HasPrefix(rest, "{") {
		n = strings.IndexByte(rest, '}') + 1
	} else if rest != "" && strings.IndexByte("@#?*!$", rest[0]) >= 0 {
		n = 1
	}
	return x.add(at, at+1+n, name)
}

func (x *lexer) word(at int, g grammar) int {
	end := at + wordOf(x.text[at:])
	switch word := x.text[at:end]; {
	case isDigit(word[0]), listed(constants, word):
		x.add(at, end, literal)
	case listed(g.keywords, word) && (at == 0 || x.text[at-1] != '.'):
		x.add(at, end, keyword)
	}
	return end
}

func (x *lexer) yaml() {
	at := len(indentOf(x.text))
	if at == len(x.text) || x.state.scalar > 0 && at >= x.state.scalar {
		return
	}
	x.state.scalar = 0
	depth := at
	for strings.HasPrefix(x.text[at:], "- ") {
		at = x.add(at, at+1, marker)
		at += len(indentOf(x.text[at:]))
	}
	rest := x.text[at:]
	if n := lengthUntil(rest, ": \t#"); n > 0 && strings.HasPrefix(rest[n:], ":") && (n+1 == len(rest) || isBlank(rest[n+1])) {
		depth = at
		at = x.add(at, at+n+1, name)
		at += len(indentOf(x.text[at:]))
	}
	value, _, _ := strings.Cut(x.text[at:], " #")
	switch {
	case value == "":
	case value[0] == '#':
		x.addRest(at, muted)
		return
	case value[0] == '"' || value[0] == '\'':
		at = x.quote(at)
	case value[0] == '|' || value[0] == '>':
		x.state.scalar = depth + 1
		at = x.add(at, at+len(value), marker)
	case listed(constants, value) || strings.Trim(value, "0123456789.") == "":
		at = x.add(at, at+len(value), literal)
	}
	if i := strings.Index(x.text[at:], " #"); i >= 0 {
		x.addRest(at+i+1, muted)
	}
}

func isWordByte(c byte) bool {
	return c == '_' || isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

// wordOf is the length of the identifier or number that starts text.
func wordOf(text string) int {
	n := 0
	for n < len(text) && isWordByte(text[n]) {
		n++
	}
	return n
}
