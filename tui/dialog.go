package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/tui/editor"
)

// closing is the row by which a dialog or a screen is left.
func (u *ui) closing(s screen, hint string) binding {
	keys := "esc"
	if isDialog(s) {
		keys = "esc ctrl+c"
	}
	return binding{keys: keys, label: sentence(hint), hint: hint, run: do(func() { u.close(s) })}
}

// answer is one button of a question. The dialog has closed by the time it runs.
type answer struct {
	key, label string
	run        func() tea.Cmd // nil only closes
}

// question shows some rows and asks for a decision. The first answer is the
// default, and so must be the harmless one.
type question struct {
	floating
	browsing
	scroll
	u       *ui
	title   string
	body    func(width int) []string
	rows    memo[int, []string]
	answers []answer
	at      int
}

func (u *ui) ask(title string, body func(width int) []string, answers ...answer) *question {
	return &question{u: u, title: title, body: body, answers: answers}
}

func paragraph(text string) func(int) []string {
	return func(width int) []string { return wrap(text, width) }
}

func (u *ui) message(title, text string) *question {
	return u.ask(title, paragraph(text), answer{label: "OK"})
}

func (q *question) choose(a answer) tea.Cmd {
	if q.u.close(q); a.run == nil {
		return nil
	}
	return a.run()
}

func (q *question) bindings() []binding {
	turn := func(by int) func() tea.Cmd {
		return do(func() { q.at = (q.at + by + len(q.answers)) % len(q.answers) })
	}
	rows := []binding{
		{keys: "tab right", label: "Next button", run: turn(1)},
		{keys: "shift+tab left", label: "Previous button", run: turn(-1)},
	}
	for _, a := range q.answers {
		rows = append(rows, binding{keys: a.key, label: a.label, hint: strings.ToLower(a.label), run: func() tea.Cmd { return q.choose(a) }})
	}
	rows = append(rows, binding{keys: "enter", label: "Press the marked button", hint: when(len(q.answers) > 1, "choose"), run: func() tea.Cmd { return q.choose(q.answers[q.at]) }})
	for _, b := range q.scroll.bindings() {
		b.keys, _, _ = strings.Cut(b.keys, " ") // letters are for answers
		rows = append(rows, b)
	}
	return append(rows, q.u.closing(q, "close"))
}

func (q *question) view(width, height int) frame {
	width = dialogWidth(width, 92)
	buttons := []string{""}
	for i, a := range q.answers {
		b := button(a.label, i == q.at) + "  "
		if len(buttons) == 1 || cells(buttons[len(buttons)-1]+b) > width-2 {
			buttons = append(buttons, "")
		}
		buttons[len(buttons)-1] += b
	}
	body := q.rows.get(width, func() []string { return q.body(width - 4) })
	rows := append(append([]string(nil), q.window(body, height-2-len(buttons))...), buttons...)
	for i := range rows {
		rows[i] = strings.TrimRight(rows[i], " ")
	}
	return frame{rows: box{heading(q.title, true), q.note(), true}.draw(rows, width, len(rows)+2)}
}

// prompt asks for one line of text.
type prompt struct {
	floating
	u           *ui
	title, help string
	field       *field
	problem     func(text string) string // why the text won't do; may be nil
	submit      func(text string) tea.Cmd
}

func (u *ui) newPrompt(title, help, text string, problem func(string) string, submit func(string) tea.Cmd) *prompt {
	return &prompt{u: u, title: title, help: help, field: u.newField(editor.Options{SingleLine: true}, text), problem: problem, submit: submit}
}

func (p *prompt) typing() bool { return true }

func (p *prompt) input(msg tea.Msg) tea.Cmd {
	_, cmd := p.field.handle(msg)
	return cmd
}

func (p *prompt) why() string {
	if p.problem == nil {
		return ""
	}
	return sentence(p.problem(strings.TrimSpace(p.field.Text())))
}

func (p *prompt) bindings() []binding {
	return append(p.field.bindings(), binding{keys: "enter", label: "Accept", hint: "accept", why: p.why(), run: func() tea.Cmd {
		p.u.close(p)
		return p.submit(strings.TrimSpace(p.field.Text()))
	}}, p.u.closing(p, "cancel"))
}

func (p *prompt) view(width, _ int) frame {
	width = dialogWidth(width, 72)
	rows, cursor := p.field.grow(width-4, 1, 4)
	help := faint.wrap(p.help, width-4)
	if why := p.why(); why != "" && p.field.Version() > 1 {
		help = caution.wrap(why, width-4)
	}
	rows = append(append(append([]string(nil), rows...), ""), block(help, width-4, 2)...)
	return frame{rows: box{title: heading(p.title, true), focused: true}.draw(rows, width, len(rows)+2), cursor: cursor.shift(2, 1)}
}
