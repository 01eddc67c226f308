package tui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"skills-tui/tui/editor"
	"skills-tui/workflow"
)

// field is an editor that reports its edits.
type field struct {
	*editor.Editor
	u      *ui
	edited func(text string, bulk bool) tea.Cmd // may be nil

	// Text that is no part of the draft has an undo list of its own.
	past, future []string
	text         string
	typedAt      time.Time
}

func (u *ui) newField(opts editor.Options, text string) *field {
	opts.Clipboard = &u.clipboard
	f := &field{Editor: editor.New(opts), u: u}
	f.SetSize(40, 1)
	f.set(text)
	return f
}

// lineField is a one-line field whose text is kept in a variable.
func (u *ui) lineField(text *string, placeholder string) *field {
	return u.newField(editor.Options{SingleLine: true, Placeholder: placeholder}, *text).keepIn(text)
}

// keepIn keeps the text in a variable, which may be part of the work.
func (f *field) keepIn(variable *string) *field {
	f.edited = func(text string, _ bool) tea.Cmd { *variable = text; f.u.work.Touch(); return nil }
	return f
}

// set replaces the text, without reporting it, and puts the cursor at its end.
func (f *field) set(text string) {
	f.Reset(text)
	f.SetOffset(len(text))
	f.text = text
}

// replace is set as a step that the field's own undo can take back.
func (f *field) replace(text string) {
	f.past, f.future, f.typedAt = append(f.past, f.text), nil, time.Time{}
	f.set(text)
}

// handle gives the editor a key or a paste, and reports whether it had a use for it.
func (f *field) handle(msg tea.Msg) (bool, tea.Cmd) {
	result := f.Update(msg)
	return result.Outcome != editor.Nothing, f.settle(result)
}

func (f *field) settle(result editor.Result) tea.Cmd {
	var cmds []tea.Cmd
	if result.Copied != "" {
		cmds = append(cmds, tea.SetClipboard(result.Copied))
	}
	if result.Edited() {
		bulk := result.Outcome == editor.Bulk
		if bulk || time.Since(f.typedAt) > workflow.TypingPause {
			f.past = append(f.past[max(len(f.past)-100, 0):], f.text)
		}
		if f.future, f.typedAt = nil, time.Now(); bulk {
			f.typedAt = time.Time{}
		}
		cmds = append(cmds, f.report(bulk))
	}
	return tea.Batch(cmds...)
}

func (f *field) report(bulk bool) tea.Cmd {
	f.text = f.Text()
	if f.edited == nil {
		return nil
	}
	return f.edited(f.text, bulk)
}

func (f *field) travel(from, to *[]string) func() tea.Cmd {
	return func() tea.Cmd {
		last := len(*from) - 1
		*to, f.typedAt = append(*to, f.text), time.Time{}
		f.SetText((*from)[last])
		*from = (*from)[:last]
		return f.report(true)
	}
}

// bindings is the field's own undo, and copying.
func (f *field) bindings() []binding {
	return append(f.copying(),
		binding{keys: "ctrl+z", label: "Undo", why: unless(len(f.past) > 0, "Nothing to undo"), run: f.travel(&f.past, &f.future)},
		binding{keys: "ctrl+y", label: "Redo", why: unless(len(f.future) > 0, "Nothing to redo"), run: f.travel(&f.future, &f.past)},
	)
}

// copying takes ctrl+c from quitting while there is a selection.
func (f *field) copying() []binding {
	if !f.HasSelection() {
		return nil
	}
	return []binding{{keys: "ctrl+c", label: "Copy selection", hint: "copy", run: func() tea.Cmd {
		f.u.say("Copied")
		return f.settle(f.Copy())
	}}}
}

// actions turns the editor's own keys into rows for the palette.
func (f *field) actions(table []editor.Binding) []binding {
	var rows []binding
	for _, b := range table {
		rows = append(rows, binding{keys: strings.Join(b.Keys, " "), label: b.Label, common: b.Basic,
			run: func() tea.Cmd { return f.settle(f.Do(b.Action)) }})
	}
	return rows
}

// draw gives exactly height rows of exactly width cells, and the cursor among them.
func (f *field) draw(width, height int) ([]string, *point) {
	f.SetWidthMethod(f.u.widthMethod)
	f.SetSize(max(width, 1), max(height, 1))
	x, y := f.Cursor()
	return f.Rows(), &point{x, y}
}

// grow is draw at the height that the text needs, from least to most rows.
func (f *field) grow(width, least, most int) ([]string, *point) {
	if most > 1 {
		f.SetSize(max(width, 1), most) // the count depends on the width
	}
	return f.draw(width, max(f.RowCount(most), least))
}
