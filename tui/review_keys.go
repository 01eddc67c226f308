package tui

import (
	"cmp"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"skills-tui/author"
	"skills-tui/draft"
	"skills-tui/fsio"
)

func (r *review) bindings() []binding {
	return slices.Concat(r.cancelBindings(), r.paneBindings(), r.source.matchBindings(), r.draftBindings(), r.source.findBindings(), r.viewBindings())
}

func (r *review) cancelBindings() []binding {
	var rows []binding
	if r.isTyping {
		rows = append(r.field().copying(), binding{keys: "esc", label: "Stop typing", hint: "done", run: do(func() {
			r.field().ClearSelection()
			r.source.endSearch()
			r.isTyping = false
			r.work.EndBurst()
		})})
	}
	if r.work.Running() != nil {
		rows = append(rows, binding{keys: "esc ctrl+c", label: "Cancel the revision", hint: "cancel", run: do(func() {
			r.work.Cancel()
			r.u.say("Cancelled. Your note is kept.")
		})})
	}
	return rows
}

// paneBindings are the keys of whatever has the focus.
func (r *review) paneBindings() []binding {
	if r.isTyping {
		return nil
	}
	edit := binding{keys: "enter", label: "Start typing", hint: "edit", why: r.whyNoTyping(), run: do(r.startTyping)}
	switch r.focus {
	case previewPart:
		return append(r.preview.bindings(), binding{keys: "enter", label: "Edit the source here", hint: "edit", run: do(func() {
			r.source.GoToLine(r.preview.Line())
			r.focusOn(sourcePart)
			r.isTyping = r.whyNoTyping() == ""
		})})
	case filesPart:
		return r.fileBindings()
	case diffPart:
		return r.diff.bindings()
	case agentPart:
		return r.agent.bindings()
	case historyPart:
		return r.historyBindings()
	case checksPart:
		return r.checks.bindings()
	case namePart, descriptionPart:
		return []binding{edit,
			{keys: "down j", label: "Down", common: true, run: do(func() { r.cycle(1) })},
			{keys: "up k", label: "Up", common: true, run: do(func() { r.focusOn(namePart) })}}
	}
	return []binding{edit}
}

func (r *review) draftBindings() []binding {
	u, w := r.u, r.work
	undo, redo := r.undoBindings()
	noModel := cmp.Or(u.readOnly(), unless(w.Running() == nil, "A revision is on its way"))
	found := len(r.checks.Findings) > 0
	return []binding{
		{keys: "s ctrl+s", label: "Save", hint: "save", why: u.readOnly(), run: r.save},
		{keys: "n", label: "Next finding", hint: when(found, "next check"), why: unless(found, "There are no findings"), run: do(func() { r.checks.step(1) })},
		{keys: "N", label: "Previous finding", why: unless(found, "There are no findings"), run: do(func() { r.checks.step(-1) })},
		{keys: "f", label: "Apply the finding's fix", hint: when(r.checks.whyNoFix() == "", "fix"), why: r.checks.whyNoFix(), run: r.checks.fix},
		{keys: "c", label: "Continue the cut-off reply", hint: when(w.Unfinished != nil, "continue"), why: cmp.Or(noModel, unless(w.Unfinished != nil, "No reply was cut off")), run: u.continueReply},
		{keys: "r ctrl+r", label: "Request changes", hint: "revise", why: noModel, run: u.withModel(r.askForChanges)},
		{keys: "F", label: "Ask the model to fix the findings", why: cmp.Or(noModel, unless(found, "There are no findings")), run: u.withModel(func() tea.Cmd {
			return r.reviseWith(author.FixNote(r.checks.current().Findings))
		})},
		undo, redo,
		{keys: "p", label: "Restore previous version", why: unless(w.PreviousVersion() >= 0, "No model has changed the draft"), run: do(r.restorePrevious)},
		{keys: "t ctrl+t", label: "Test whether it triggers", hint: when(!r.isTyping, "test"), run: r.openTriggers},
		{keys: "T", label: "Try it with and without the skill", run: r.openTrial},
		{keys: "e ctrl+o", label: "Open in $VISUAL or $EDITOR", why: cmp.Or(u.readOnly(), r.source.whyClosed()), run: func() tea.Cmd {
			line, _ := r.source.Position()
			return u.editOutside(r.source.path, line, r.source.sync)
		}},
		{keys: "b", label: "Behaviour: who invokes it, arguments, tools", hint: when(r.wide(), "behaviour"), why: r.whyNoForm(), run: r.editBehaviour},
		{keys: "i", label: "Details: licence, compatibility, metadata", hint: when(r.wide(), "details"), why: r.whyNoForm(), run: r.editDetails},
		{keys: "o", label: "Save options: project or global, link for Claude Code", why: unless(w.Dir == "", "It is saved in place; the library can move or link it"), run: r.editSaveOptions},
		{keys: "a", label: "Add a file", run: r.addFile},
		{keys: "x", label: "What it runs and grants", run: r.showPowers},
		{keys: "P", label: "Pack a zip for upload", why: u.readOnly(), run: func() tea.Cmd { return u.pack(fsio.Skill{RealDir: w.Dir, Draft: w.Draft()}) }},
		{label: "Save as a new skill", why: unless(w.Dir != "", "It is a new skill"), run: do(func() {
			w.Detach()
			r.focusOn(namePart)
			u.say("This is now a new skill. Give it a name of its own, and save.")
		})},
	}
}

func (r *review) viewBindings() []binding {
	rows := []binding{
		{keys: "w", label: "Show the whole file, or only its body", why: r.source.whyNotBody(), run: do(r.source.toggleWhole)},
		{keys: "shift+tab", label: "Previous pane", run: do(func() { r.cycle(-1) })},
		{keys: "tab", label: "Next pane", hint: "next pane", run: do(func() { r.cycle(1) })},
	}
	if r.isTyping && r.focus == sourcePart { // there they indent
		rows[1].keys, rows[2].keys = "", ""
	}
	for p := sourcePart; p <= checksPart; p++ {
		rows = append(rows, binding{keys: strconv.Itoa(int(p) + 1), label: "Go to " + p.String(), run: do(func() { r.focusOn(p) })})
	}
	return append(rows,
		binding{label: "Edit the name", run: do(func() { r.focusOn(namePart); r.isTyping = true })},
		binding{label: "Edit the description", run: do(func() { r.focusOn(descriptionPart); r.isTyping = true })},
		r.back())
}

// back is what esc does while browsing: one step out, as far as Describe.
func (r *review) back() binding {
	b := binding{keys: "esc", label: "Back"}
	switch {
	case r.source.Query() != "":
		b.run = do(r.source.endSearch)
	case r.focus != sourcePart:
		b.run = do(func() { r.focusOn(sourcePart) })
	case !r.source.isMain():
		b.label, b.hint, b.run = "Back to SKILL.md", "SKILL.md", do(r.source.openMain)
	case r.work.Dir != "":
		b.label = "Back to the library"
		b.run = r.u.openLibrary
	default:
		b.label = "Back to Describe"
		b.why, b.run = unless(r.work.Running() == nil, "A revision is on its way"), do(r.u.showDescribe)
	}
	return b
}

// apply makes a change to the draft as one undo step.
func (r *review) apply(label string, change func(draft.Draft) (draft.Draft, error)) error {
	changed, err := change(r.work.Draft())
	if err == nil {
		r.work.Edit(label, changed)
	}
	return err
}
