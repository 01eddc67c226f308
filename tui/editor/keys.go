package editor

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// Action is something that a key or a palette does. Run it with Editor.Do.
type Action func(*Editor) Result

// Binding is one row of a key table. The first key is the one to show.
type Binding struct {
	Keys   []string
	Label  string
	Action Action
	// Basic rows, such as Left, are too obvious for a palette.
	Basic bool
}

// Bindings lists the keys that work while typing. Alt chords are only ever
// second spellings, for terminals that send them in place of Ctrl with an arrow.
func Bindings() []Binding {
	return []Binding{
		basic("Left", (*Editor).moveLeft, "left"),
		basic("Right", (*Editor).moveRight, "right"),
		basic("Up", move((*Editor).rowUp), "up"),
		basic("Down", move((*Editor).rowDown), "down"),
		bind("Previous word", move((*Editor).wordLeft), "ctrl+left", "alt+left"),
		bind("Next word", move((*Editor).wordRight), "ctrl+right", "alt+right"),
		bind("Start of line", move((*Editor).lineStart), "home"),
		bind("End of line", move((*Editor).lineEnd), "end", "ctrl+e"),
		bind("Page up", move((*Editor).pageUp), "pgup"),
		bind("Page down", move((*Editor).pageDown), "pgdown"),
		bind("Start of text", move((*Editor).textStart), "ctrl+home"),
		bind("End of text", move((*Editor).end), "ctrl+end"),
		bind("Scroll up", move((*Editor).scrollUp), "ctrl+up"),
		bind("Scroll down", move((*Editor).scrollDown), "ctrl+down"),

		bind("Start or stop selecting", (*Editor).toggleMark, "ctrl+space", "ctrl+@"),
		bind("Select all", (*Editor).selectAll, "ctrl+a"),
		basic("Select left", extend((*Editor).charLeft), "shift+left"),
		basic("Select right", extend((*Editor).charRight), "shift+right"),
		basic("Select up", extend((*Editor).rowUp), "shift+up"),
		basic("Select down", extend((*Editor).rowDown), "shift+down"),
		basic("Select previous word", extend((*Editor).wordLeft), "ctrl+shift+left", "alt+shift+left"),
		basic("Select next word", extend((*Editor).wordRight), "ctrl+shift+right", "alt+shift+right"),
		basic("Select to start of line", extend((*Editor).lineStart), "shift+home"),
		basic("Select to end of line", extend((*Editor).lineEnd), "shift+end"),
		basic("Select page up", extend((*Editor).pageUp), "shift+pgup"),
		basic("Select page down", extend((*Editor).pageDown), "shift+pgdown"),
		basic("Select to start of text", extend((*Editor).textStart), "ctrl+shift+home"),
		basic("Select to end of text", extend((*Editor).end), "ctrl+shift+end"),

		bind("Cut selection or line", (*Editor).cut, "ctrl+x"),
		bind("Copy selection", (*Editor).Copy, "ctrl+c"),
		bind("Paste last cut or copy", (*Editor).pasteClipboard, "ctrl+v"),

		basic("New line or list item", (*Editor).newline, "enter", "shift+enter", "ctrl+j"),
		basic("Delete left", erase((*Editor).charLeft, Typed), "backspace", "shift+backspace", "ctrl+h"),
		basic("Delete right", erase((*Editor).charRight, Typed), "delete"),
		bind("Delete previous word", erase((*Editor).wordLeft, Typed), "ctrl+w", "ctrl+backspace", "alt+backspace"),
		bind("Delete next word", erase((*Editor).wordRight, Typed), "ctrl+d", "ctrl+delete"),
		bind("Delete to start of line", erase((*Editor).margin, Bulk), "ctrl+u"),
		bind("Delete to end of line", erase((*Editor).restOfLine, Bulk), "ctrl+k"),
		bind("Indent", (*Editor).indent, "tab"),
		bind("Outdent", (*Editor).outdent, "shift+tab"),

		bind("Next match", (*Editor).findNext, "ctrl+n"),
		bind("Previous match", (*Editor).findPrevious, "ctrl+b"),
	}
}

// BrowseBindings lists the keys that work while reading.
func BrowseBindings() []Binding {
	return []Binding{
		basic("Scroll up", move((*Editor).scrollUp), "up", "k"),
		basic("Scroll down", move((*Editor).scrollDown), "down", "j"),
		basic("Page up", move((*Editor).pageUp), "pgup"),
		basic("Page down", move((*Editor).pageDown), "pgdown", "space"),
		bind("Go to the top", move((*Editor).textStart), "home", "g", "ctrl+home"),
		bind("Go to the bottom", move((*Editor).end), "end", "G", "ctrl+end"),
		bind("Next match", (*Editor).findNext, "ctrl+n"),
		bind("Previous match", (*Editor).findPrevious, "ctrl+b"),
	}
}

func bind(label string, action Action, keys ...string) Binding {
	return Binding{Keys: keys, Label: label, Action: action}
}

func basic(label string, action Action, keys ...string) Binding {
	return Binding{Keys: keys, Label: label, Action: action, Basic: true}
}

func move(m motion) Action   { return func(e *Editor) Result { return e.travel(m, false) } }
func extend(m motion) Action { return func(e *Editor) Result { return e.travel(m, true) } }

// Left and Right leave a selection at its near end.
func (e *Editor) moveLeft() Result {
	if from, to := e.selected(); from != to && !e.marking {
		return e.travel(func(*Editor) pos { return from }, false)
	}
	return e.travel((*Editor).charLeft, false)
}

func (e *Editor) moveRight() Result {
	if from, to := e.selected(); from != to && !e.marking {
		return e.travel(func(*Editor) pos { return to }, false)
	}
	return e.travel((*Editor).charRight, false)
}

func (e *Editor) press(table []Binding, msg tea.KeyPressMsg) Result {
	name := msg.String()
	for _, b := range table {
		if slices.Contains(b.Keys, name) {
			return e.Do(b.Action)
		}
	}
	return Result{}
}
