package tui

import (
	tea "charm.land/bubbletea/v2"
)

// everywhere is the rows that every full screen has, after its own.
func (u *ui) everywhere() []binding {
	_, inLibrary := u.top().(*library)
	_, inReview := u.top().(*review)
	busy := unless(u.work.Running() == nil, "Wait for the model, or cancel it first")
	return []binding{
		{keys: "L ctrl+l", label: "Library of installed skills", why: unless(!inLibrary, "This is the library"), run: u.openLibrary},
		{label: "New skill", why: busy, run: func() tea.Cmd { return u.switchTo(u.env.NewWork()) }},
		{label: "Resume a kept draft", why: busy, run: u.pickKept},
		{keys: "M", label: "Switch or set up a model", why: u.readOnly(), run: u.pickModel},
		{keys: "q ctrl+c", label: "Quit and keep the draft", hint: when(!u.top().typing() && !inReview, "quit"), run: u.quit},
		{keys: "? ctrl+p", label: "Every action, searchable", hint: "all keys", common: true, run: u.palette},
	}
}

// readOnly is the reason that a model call or a write is disabled, if it is.
func (u *ui) readOnly() string { return unless(!u.env.ReadOnly, "Not with --read-only") }

// quit stays in the program while the draft is nowhere else.
func (u *ui) quit() tea.Cmd {
	leave := answer{"x", "Quit anyway", func() tea.Cmd { return tea.Quit }}
	if u.env.ReadOnly && u.work.HasDraft() && u.work.Unsaved() {
		return u.open(u.ask("Quit?", paragraph("With --read-only nothing is stored, so your changes will be gone."), answer{label: "Stay"}, leave))
	}
	if err := u.work.Keep().Write(); err != nil {
		text := sentence(err.Error()) + "\n\nIf you quit now, the text goes to a temporary file or, failing that, to the terminal."
		return u.open(u.ask("The draft could not be kept", paragraph(text), answer{label: "Stay"}, leave))
	}
	return tea.Quit
}
