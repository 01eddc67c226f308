package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/sahilm/fuzzy"

	"skills-tui/termtext"
	"skills-tui/tui/editor"
)

// option is one row of a picker. Its texts may come from anywhere.
type option struct {
	label, detail string
	key           string // what it stands for, if the picker's owner needs that
	why           string // the reason that it is disabled, if it is
	run           func() tea.Cmd
}

// picker is a list that narrows as the user types.
type picker struct {
	floating
	list
	u       *ui
	title   string
	help    string // below the list
	filter  *field
	options []option
	typed   func(text string) option       // offers the typed text itself; may be nil
	extra   func(current option) []binding // may be nil
	back    screen                         // opens again on esc; may be nil
	shown   []option
}

func (u *ui) newPicker(title, placeholder string, options []option) *picker {
	p := &picker{u: u, title: title, filter: u.newField(editor.Options{SingleLine: true, Placeholder: placeholder}, "")}
	p.filter.edited = func(string, bool) tea.Cmd { p.offer(p.options); return nil }
	p.offer(options)
	return p
}

// matching returns the indexes of the texts that a query finds: those that hold
// it whole, in their own order, then looser matches, the best first.
func matching(query string, texts []string) []int {
	var found []int
	whole, lower := make([]bool, len(texts)), strings.ToLower(query)
	for i, text := range texts {
		if whole[i] = strings.Contains(strings.ToLower(text), lower); whole[i] {
			found = append(found, i)
		}
	}
	for _, match := range fuzzy.Find(query, texts) {
		if !whole[match.Index] {
			found = append(found, match.Index)
		}
	}
	return found
}

// offer replaces the options.
func (p *picker) offer(options []option) {
	query := strings.TrimSpace(p.filter.Text())
	labels := make([]string, len(options))
	for i, o := range options {
		labels[i] = termtext.Line(o.label)
	}
	p.options, p.shown = options, nil
	for _, i := range matching(query, labels) {
		p.shown = append(p.shown, options[i])
	}
	if p.typed != nil && query != "" && !slices.Contains(labels, query) {
		p.shown = append(p.shown, p.typed(query))
	}
	p.at = max(slices.IndexFunc(p.shown, func(o option) bool { return strings.EqualFold(o.label, query) }), 0)
	p.resize(len(p.shown))
}

func (p *picker) typing() bool { return true }

func (p *picker) input(msg tea.Msg) tea.Cmd {
	_, cmd := p.filter.handle(msg)
	return cmd
}

func (p *picker) bindings() []binding {
	chosen := option{why: "Nothing matches"}
	if len(p.shown) > 0 {
		chosen = p.shown[p.at]
	}
	rows := []binding{{keys: "enter", label: "Choose", hint: "choose", why: chosen.why, run: func() tea.Cmd {
		p.u.close(p)
		return chosen.run()
	}}}
	if p.extra != nil && len(p.shown) > 0 {
		rows = append(rows, p.extra(chosen)...)
	}
	if p.back != nil {
		rows = append(rows, binding{keys: "esc", label: "Back", hint: "back", run: func() tea.Cmd { p.u.close(p); return p.u.open(p.back) }})
	}
	return slices.Concat(rows, p.filter.copying(), p.list.bindings(), []binding{p.u.closing(p, "close")})
}

// most is how many rows there can be, whatever is typed.
func (p *picker) most() int {
	if p.typed != nil {
		return len(p.options) + 1
	}
	return len(p.options)
}

func (p *picker) view(width, height int) frame {
	width = dialogWidth(width, 76)
	inner := width - 4
	filter, cursor := p.filter.draw(inner, 1)
	var help []string
	if p.help != "" {
		help = append([]string{""}, faint.wrap(p.help, inner)...)
	}
	room := max(min(height-4-len(help), max(p.most(), 3), 18), 1)
	choices := p.rows(room, func(i int, current bool) string {
		o := p.shown[i]
		label, detail := termtext.Line(o.label), termtext.Line(o.detail)
		switch {
		case o.why != "":
			label, detail = faint.on(label), termtext.Line(o.why)
		case current:
			label = strong.on(label)
		}
		return spread(pointer(current, true)+label, faint.on(clip(detail, max(inner-4-cells(label), inner/3))), inner)
	})
	if len(choices) == 0 && len(p.options) > 0 {
		choices = []string{faint.on("  Nothing matches")}
	}
	rows := slices.Concat(filter, []string{faint.on(strings.Repeat("─", inner))}, block(choices, inner, room), help)
	note := ""
	if len(p.shown) > room {
		note = faint.on(termtext.Count(len(p.shown), "choice"))
	}
	return frame{rows: box{heading(p.title, true), note, true}.draw(rows, width, min(len(rows)+2, height)), cursor: cursor.shift(2, 1)}
}

// palette offers every action of the screen, and says why a disabled one is.
func (u *ui) palette() tea.Cmd {
	var options []option
	seen := map[string]bool{}
	for _, b := range u.actions() {
		if !seen[b.label] {
			seen[b.label] = true
			options = append(options, option{label: b.label, detail: strings.ReplaceAll(b.keys, " ", ", "), why: b.why, run: func() tea.Cmd { return u.act(b.label) }})
		}
	}
	return u.open(u.newPicker("Actions", "Type to search", options))
}

func (u *ui) actions() []binding {
	table := u.bindings()
	if s, ok := u.top().(interface{ editorActions() []binding }); ok {
		table = append(table, s.editorActions()...)
	}
	return slices.DeleteFunc(table, func(b binding) bool { return b.common })
}

// act looks an action up afresh, since a result may have changed the screen while the palette was open.
func (u *ui) act(label string) tea.Cmd {
	for _, b := range u.actions() {
		if b.label == label {
			return u.obey(b)
		}
	}
	u.warn("The screen has changed, and that no longer applies")
	return nil
}
