package editor

// style is a role in the text. Each has one of the terminal's 16 colours or an
// attribute, so the user's own theme decides how it looks on their background.
type style uint8

const (
	plain style = iota
	muted
	heading
	strong
	emphasis
	code
	link
	marker
	keyword
	literal
	quoted
	name
	control
	match
)

func (s style) sequence() string {
	return [...]string{
		plain:    "",
		muted:    "\x1b[2m",
		heading:  "\x1b[1;35m",
		strong:   "\x1b[1m",
		emphasis: "\x1b[3m",
		code:     "\x1b[36m",
		link:     "\x1b[34m",
		marker:   "\x1b[35m",
		keyword:  "\x1b[35m",
		literal:  "\x1b[36m",
		quoted:   "\x1b[32m",
		name:     "\x1b[34m",
		control:  "\x1b[1;31m",
		match:    "\x1b[4;30;43m", // underlined, to show without colour too
	}[s]
}

// maxLexed is the longest line that is highlighted. Longer ones are minified
// code or data, and a key on one must not read it all.
const maxLexed = 8 << 10

// zone is the part of a file that a line lies in.
type zone uint8

const (
	script  zone = iota // any file that isn't Markdown
	opening             // Markdown's first line, which may open frontmatter
	frontmatter
	prose
	fenced
)

// state is what the highlighter carries from one line to the next.
type state struct {
	zone     zone
	language language
	fence    string // the run of backticks or tildes that opened the block
	margin   int    // where the fence stood; one much further in is only code
	closer   string // what ends the open string, comment or here-document
	heredoc  bool
	scalar   int // lines indented at least this far are a YAML block scalar
}

type span struct {
	from, to int
	style    style
}

// lexer collects the spans of one line, from left to right.
type lexer struct {
	text  string
	state state
	spans []span
}

func (x *lexer) add(from, to int, s style) int {
	x.spans = append(x.spans, span{from, to, s})
	return to
}

func (x *lexer) addRest(from int, s style) int { return x.add(from, len(x.text), s) }

func (x *lexer) run() {
	switch {
	case len(x.text) > maxLexed:
		if x.state.zone == opening {
			x.state.zone = prose
		}
	case x.state.zone == script:
		x.code()
	default:
		x.markdown()
	}
}

// lexing is a line's highlighting, good while the state before it is the same.
type lexing struct {
	before, after state
	spans         []span
	done          bool
}

func (l *layout) lex(before state) ([]span, state) {
	if !l.lexing.done || l.lexing.before != before {
		x := lexer{text: l.text, state: before}
		x.run()
		l.lexing = lexing{before: before, after: x.state, spans: x.spans, done: true}
	}
	return l.lexing.spans, l.lexing.after
}

// stateAt gives the state where line i starts, reading on from the last edit.
func (e *Editor) stateAt(i int) state {
	if e.lexed == 0 {
		e.lines[0].state, e.lexed = e.firstState(), 1
	}
	var x lexer
	for ; e.lexed <= i; e.lexed++ {
		above := &e.lines[e.lexed-1]
		if above.layout != nil {
			_, e.lines[e.lexed].state = above.layout.lex(above.state)
			continue
		}
		x = lexer{text: e.content(e.lexed - 1), state: above.state, spans: x.spans[:0]}
		x.run()
		e.lines[e.lexed].state = x.state
	}
	return e.lines[i].state
}

func (e *Editor) firstState() state {
	switch {
	case e.language == unknown && e.opts.Gutter:
		return state{language: languageOfShebang(e.content(0))}
	case e.language != markdown:
		return state{language: e.language}
	case e.first == 1:
		return state{zone: opening}
	}
	return state{zone: prose}
}
