package tui

import (
	"cmp"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"skills-tui/author"
	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/tui/editor"
	"skills-tui/workflow"
)

func (r *review) bindings() []binding {
	return slices.Concat(r.cancelBindings(), r.paneBindings(), r.draftBindings(), r.source.findBindings(), r.viewBindings())
}

func (r *review) cancelBindings() []binding {
	var rows []binding
	if r.isTyping {
		rows = append(r.field().copying(), binding{keys: "esc", label: "Stop typing", hint: "done", run: do(func() {
			r.field().ClearSelection()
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
	edit := binding{keys: "enter", label: "Start typing", hint: "edit", why: r.whyNoTyping(), run: do(func() { r.isTyping = true })}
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
	versions, at, _ := w.Versions()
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
		{keys: "u ctrl+z", label: "Undo", hint: when(at > 0, "undo"), why: unless(at > 0, "Nothing to undo"), run: do(r.undo)},
		{keys: "U ctrl+y", label: "Redo", why: unless(at+1 < len(versions), "Nothing to redo"), run: do(func() {
			w.GoTo(at + 1)
			u.say("Redid: " + versions[at+1].Label)
		})},
		{keys: "p", label: "Restore previous version", why: unless(w.PreviousVersion() >= 0, "No model has changed the draft"), run: do(func() {
			w.GoTo(w.PreviousVersion())
			u.say("Restored the version before the model's. Redo goes forward again.")
		})},
		{keys: "t ctrl+t", label: "Test whether it triggers", hint: when(!r.isTyping, "test"), run: r.openTriggers},
		{keys: "T", label: "Try it with and without the skill", run: r.openTrial},
		{keys: "e ctrl+o", label: "Open in $VISUAL or $EDITOR", why: cmp.Or(u.readOnly(), r.source.whyClosed()), run: func() tea.Cmd {
			line, _ := r.source.Position()
			return u.editOutside(r.source.path, line, func() {})
		}},
		{keys: "b", label: "Behaviour: who invokes it, arguments, tools", run: func() tea.Cmd {
			return u.editBehaviour(author.BehaviourOf(w.Draft()), func(b author.Behaviour) error { return r.apply("behaviour", b.Apply) })
		}},
		{keys: "i", label: "Details: licence, compatibility, metadata", run: r.editDetails},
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
		b.run = do(func() { r.source.Find(""); r.source.ClearSelection() })
	case r.focus != sourcePart:
		b.run = do(func() { r.focusOn(sourcePart) })
	case r.work.Dir != "":
		b.run = r.u.openLibrary
	default:
		b.why, b.run = unless(r.work.Running() == nil, "A revision is on its way"), do(r.u.showDescribe)
	}
	return b
}

func (r *review) undo() {
	versions, at, _ := r.work.Versions()
	r.work.GoTo(at - 1)
	r.u.say("Undid: " + versions[at].Label)
}

// apply makes a change to the draft as one undo step.
func (r *review) apply(label string, change func(draft.Draft) (draft.Draft, error)) error {
	changed, err := change(r.work.Draft())
	if err == nil {
		r.work.Edit(label, changed)
	}
	return err
}

func (r *review) editDetails() tea.Cmd {
	u, details := r.u, workflow.DetailsOf(r.work.Draft())
	metadata := u.newField(editor.Options{Placeholder: "key: value, one on each line"}, details.Metadata).keepIn(&details.Metadata)
	return u.open(u.newFormDialog("Details", "Apply", []*item{
		textItem("Licence", "A licence's name, such as MIT, or the name of a bundled licence file.", u.lineField(&details.License, "not set"), 2),
		textItem("Compatibility", "What the skill needs in order to work, in at most 500 characters. Most skills leave it out.", u.lineField(&details.Compatibility, "not set"), 4),
		textItem("Metadata", "Your own keys with text values, such as version: 1.0. Agents don't act on them.", metadata, 6),
	}, func() (tea.Cmd, error) { return nil, r.apply("details", details.Apply) }))
}

func (r *review) editSaveOptions() tea.Cmd {
	link := yesNoItem("Link for Claude Code", "Claude Code doesn't read .agents/skills. Where it is in use, a link in its own folder lets it load the skill.", &r.work.LinkClaude)
	d := r.u.newFormDialog("Save options", "Done", []*item{r.u.scopeItem(), link}, func() (tea.Cmd, error) { return nil, nil })
	d.chosen = r.work.Touch
	return r.u.open(d)
}
