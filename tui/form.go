package tui

import (
	"slices"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"
)

// form is a column of labelled controls. It moves the focus itself: a huh.Form
// does so by message, and a key typed right after tab would reach the old field.
type form struct {
	items  []*item
	at     int
	chosen func() // called after a choice changes; may be nil
	// passing says that an arrow brought the focus here, so the next takes it on and changes no choice.
	passing bool
	scroll
}

// item is one row of a form. It holds a text field, a choice or a button.
type item struct {
	label, help string
	question    string // in place of a label, on rows of its own
	hidden      func() bool

	text *field
	most int // rows that the text may grow to

	choice   huh.Field
	vertical bool

	button func(focused bool) string
	press  func() tea.Cmd
}

func textItem(label, help string, f *field, most int) *item {
	return &item{label: label, help: help, text: f, most: most}
}

// choiceItem picks one of a few values, on one row or on a row each.
func choiceItem[T comparable](label, help string, value *T, vertical bool, options ...huh.Option[T]) *item {
	// huh asks for its theme at every step, and building one is slow, so ours comes first and is built once.
	choice := huh.NewSelect[T]()
	choice.WithTheme(huh.ThemeFunc(func(bool) *huh.Styles { return formTheme() })).WithKeyMap(huh.NewDefaultKeyMap())
	choice.Options(options...).Value(value).Inline(!vertical)
	if vertical {
		choice.Height(len(options))
	}
	return &item{label: label, help: help, choice: choice, vertical: vertical}
}

func yesNoItem(label, help string, value *bool) *item {
	return choiceItem(label, help, value, false, huh.NewOption("no", false), huh.NewOption("yes", true))
}

var formTheme = sync.OnceValue(func() *huh.Styles {
	plain, colour := lipgloss.NewStyle(), lipgloss.NewStyle().Foreground(lipgloss.Cyan)
	var s huh.Styles
	s.Blurred = huh.FieldStyles{
		SelectSelector:   plain.SetString("● "),
		UnselectedOption: plain.Faint(true),
		PrevIndicator:    plain.Faint(true).SetString("‹ "),
		NextIndicator:    plain.Faint(true).SetString(" ›"),
	}
	s.Focused = s.Blurred
	s.Focused.SelectSelector, s.Focused.SelectedOption = colour.SetString("● "), colour.Bold(true)
	return &s
})

// button draws a button. Brackets show it where there is no colour.
func button(label string, focused bool) string {
	if focused {
		return selected.on("[ " + label + " ]")
	}
	return faint.on("[ ") + label + faint.on(" ]")
}

func (it *item) shown() bool { return it.hidden == nil || !it.hidden() }

func (f *form) current() *item { return f.items[f.at] }

func (f *form) focus(it *item) {
	for i := range f.items {
		if f.items[i] == it {
			f.at, f.passing = i, false
		}
	}
}

func (f *form) move(by int) {
	f.passing = false
	for range f.items {
		if f.at = (f.at + by + len(f.items)) % len(f.items); f.current().shown() {
			return
		}
	}
}

func (f *form) bindings() []binding {
	var rows []binding
	switch it := f.current(); {
	case it.text != nil:
		rows = it.text.bindings()
	case it.choice != nil:
		rows = []binding{{keys: "space", label: "Next choice", hint: "change", run: do(func() { f.turn(tea.KeyDown) })}}
	default:
		rows = []binding{{keys: "enter space", label: "Press the button", hint: "choose", common: true, run: it.press}}
	}
	return append(rows,
		binding{keys: "tab", label: "Next field", hint: "next", run: do(func() { f.move(1) })},
		binding{keys: "shift+tab", label: "Previous field", run: do(func() { f.move(-1) })})
}

// turn moves the current choice on (down) or back (up), whichever way it is laid out.
func (f *form) turn(code rune) {
	it := f.current()
	if !it.vertical {
		code = map[rune]rune{tea.KeyDown: tea.KeyRight, tea.KeyUp: tea.KeyLeft}[code]
	}
	if it.choice.Update(tea.KeyPressMsg{Code: code}); f.chosen != nil {
		f.chosen()
	}
}

// input gives a message to the current control; arrows that it has no use for move the focus.
func (f *form) input(msg tea.Msg, typing bool) tea.Cmd {
	it := f.current()
	if it.text != nil && typing {
		if used, cmd := it.text.handle(msg); used {
			return cmd
		}
	}
	key, ok := msg.(tea.KeyPressMsg)
	if !ok {
		return nil
	}
	switch name := key.String(); {
	case it.choice != nil && (name == "right" || name == "down" && it.vertical && !f.passing):
		f.turn(tea.KeyDown)
	case it.choice != nil && (name == "left" || name == "up" && it.vertical && !f.passing):
		f.turn(tea.KeyUp)
	case name == "down", name == "enter", name == "right" && it.button != nil:
		f.move(1)
		f.passing = name != "enter"
	case name == "up", name == "left" && it.button != nil:
		f.move(-1)
		f.passing = true
	}
	return nil
}

// column draws the items among these, scrolled to keep the current one in sight.
func (f *form) column(items []*item, width, height int) (rows []string, cursor *point) {
	labels := 0
	for _, it := range items {
		if it.shown() {
			labels = max(labels, cells(it.label))
		}
	}
	for _, it := range items {
		if !it.shown() {
			continue
		}
		focused := it == f.current()
		lead := pointer(focused, focused)
		if label := fit(it.label, labels+2); it.label != "" && focused {
			lead += strong.on(label)
		} else if it.label != "" {
			lead += label
		}
		if it.question != "" && len(rows) > 0 {
			rows = append(rows, "")
		}
		start := len(rows)
		if it.question != "" {
			rows = append(rows, bold.wrap(it.question, width)...)
		}
		own, at := it.draw(width-cells(lead), focused)
		if focused {
			cursor = at.shift(cells(lead), len(rows))
			f.show(max(start, len(rows)+len(own)-height), len(rows)+len(own), height)
		}
		rows = append(rows, prefix(lead, own)...)
	}
	rows = f.window(rows, height)
	return rows, cursor.shift(0, -f.top)
}

func (it *item) draw(width int, focused bool) ([]string, *point) {
	switch {
	case it.text != nil:
		return it.text.grow(width, 1, it.most)
	case it.choice != nil:
		if it.choice.WithWidth(width).Blur(); focused {
			it.choice.Focus()
		}
		rows := strings.Split(it.choice.View(), "\n")
		for i, row := range rows {
			if rest, unchosen := strings.CutPrefix(row, "  "); unchosen && it.vertical {
				rows[i] = faint.on("○ ") + rest
			}
		}
		return rows, nil
	}
	return strings.Split(it.button(focused), "\n"), nil
}

// formDialog is a form over the screen, with help for the current field.
type formDialog struct {
	floating
	form
	u             *ui
	title, action string
	intro         string
	submit        func() (tea.Cmd, error) // an error keeps the dialog open
	problem       string
	live          bool   // each change takes effect as it is made, so there is nothing to cancel
	back          screen // opens again on esc; may be nil
}

// newFormDialog adds a button for the action. Leaving with esc discards nothing
// that the fields keep in variables, but doesn't submit.
func (u *ui) newFormDialog(title, action string, items []*item, submit func() (tea.Cmd, error)) *formDialog {
	d := &formDialog{u: u, title: title, action: action, submit: submit}
	d.items = slices.Concat(items, []*item{{button: func(focused bool) string { return "\n" + button(action, focused) }, press: d.send}})
	return d
}

// newLiveForm is a form whose every change is applied, and so stored, at once.
// What can't be applied yet, such as half a line, is reported on leaving.
func (u *ui) newLiveForm(title string, items []*item, apply func() error) *formDialog {
	d := u.newFormDialog(title, "Done", items, func() (tea.Cmd, error) { return nil, apply() })
	d.live, d.chosen = true, func() { _ = apply() }
	for _, it := range items {
		if f := it.text; f != nil {
			keep := f.edited
			f.edited = func(text string, bulk bool) tea.Cmd {
				defer d.chosen()
				return keep(text, bulk)
			}
		}
	}
	return d
}

func (d *formDialog) send() tea.Cmd {
	cmd, err := d.submit()
	if err != nil {
		d.problem = sentence(err.Error())
		return nil
	}
	d.u.close(d)
	return cmd
}

func (d *formDialog) typing() bool { return d.current().text != nil }

func (d *formDialog) input(msg tea.Msg) tea.Cmd {
	d.problem = ""
	return d.form.input(msg, true)
}

func (d *formDialog) bindings() []binding {
	send := binding{keys: "ctrl+s ctrl+r", label: d.action, hint: strings.ToLower(d.action), run: d.send}
	leave := d.u.closing(d, "cancel")
	switch {
	case d.live && d.problem != "":
		leave.hint = "leave that out"
	case d.live:
		send.keys = "esc " + send.keys
		leave.hint = ""
	case d.back != nil:
		leave.hint, leave.run = "back", func() tea.Cmd { d.u.close(d); return d.u.open(d.back) }
	}
	return append(d.form.bindings(), send, leave)
}

func (d *formDialog) view(width, height int) frame {
	width = dialogWidth(width, 84)
	helpRows := 1 // as many as the longest needs, so that the dialog keeps its size
	for _, it := range d.items {
		helpRows = max(helpRows, len(wrap(it.help, width-4)))
	}
	var rows []string
	if d.intro != "" {
		rows = append(wrap(d.intro, width-4), "")
	}
	help := faint.wrap(d.current().help, width-4)
	if d.problem != "" {
		help = bad.wrap(d.problem, width-4)
		helpRows = max(helpRows, min(len(help), height/2))
	}
	fields, cursor := d.column(d.items, width-4, max(height-3-helpRows-len(rows), 1))
	cursor = cursor.shift(2, 1+len(rows))
	rows = append(append(append(rows, fields...), ""), block(help, width-4, helpRows)...)
	return frame{rows: box{heading(d.title, true), d.note(), true}.draw(rows, width, min(len(rows)+2, height)), cursor: cursor}
}
