package tui

import (
	tea "charm.land/bubbletea/v2"

	"skills-tui/author"
	"skills-tui/draft"
	"skills-tui/tui/editor"
	"skills-tui/workflow"
)

// visit makes all that is done in one form a single undo step. Each change is
// applied to the draft as it was before the first, so a value that is put back
// keeps the bytes that it was written in.
type visit struct {
	work             *workflow.Work
	label            string
	before, produced draft.Draft
}

func (v *visit) apply(change func(draft.Draft) (draft.Draft, error)) error {
	w := v.work
	if !w.Draft().Equal(v.produced) { // the first change, or a revision or a reload has come since
		v.before, v.produced = w.Draft(), w.Draft()
	}
	changed, err := change(v.before)
	if err != nil || changed.Equal(v.produced) {
		return err
	}
	if versions, at, _ := w.Versions(); at > 0 && versions[at].Label == v.label && versions[at-1].Draft.Equal(v.before) {
		w.GoTo(at - 1)
	}
	w.Edit(v.label, changed)
	v.produced = changed
	return nil
}

// takeEdited lets a form write only what the user changed in it, since the
// draft may have moved on while it was open.
func takeEdited[T comparable](into *T, opened, now T) {
	if now != opened {
		*into = now
	}
}

func (r *review) editBehaviour() tea.Cmd {
	opened, v := author.BehaviourOf(r.work.Draft()), &visit{work: r.work, label: "edited the behaviour"}
	return r.u.editBehaviour(opened, func(now author.Behaviour) error {
		return v.apply(func(d draft.Draft) (draft.Draft, error) {
			b := author.BehaviourOf(d)
			takeEdited(&b.Invoker, opened.Invoker, now.Invoker)
			for i, f := range b.Texts() {
				takeEdited(f.Text, *opened.Texts()[i].Text, *now.Texts()[i].Text)
			}
			return b.Apply(d)
		})
	})
}

func (r *review) editDetails() tea.Cmd {
	u, opened, v := r.u, workflow.DetailsOf(r.work.Draft()), &visit{work: r.work, label: "edited the details"}
	now := opened
	metadata := u.newField(editor.Options{Placeholder: "key: value, one on each line"}, now.Metadata).keepIn(&now.Metadata)
	return u.open(u.newLiveForm("Details", []*item{
		textItem("Licence", "A licence's name, such as MIT, or the name of a bundled licence file.", u.lineField(&now.License, "not set"), 2),
		textItem("Compatibility", "What the skill needs in order to work, in at most 500 characters. Most skills leave it out.", u.lineField(&now.Compatibility, "not set"), 4),
		textItem("Metadata", "Your own keys with text values, such as version: 1.0. Agents don't act on them.", metadata, 6),
	}, func() error {
		return v.apply(func(d draft.Draft) (draft.Draft, error) {
			details := workflow.DetailsOf(d)
			takeEdited(&details.License, opened.License, now.License)
			takeEdited(&details.Compatibility, opened.Compatibility, now.Compatibility)
			takeEdited(&details.Metadata, opened.Metadata, now.Metadata)
			return details.Apply(d)
		})
	}))
}

func (r *review) editSaveOptions() tea.Cmd {
	link := yesNoItem("Link for Claude Code", "Claude Code doesn't read .agents/skills. Where it is in use, a link in its own folder lets it load the skill.", &r.work.LinkClaude)
	return r.u.open(r.u.newLiveForm("Save options", []*item{r.u.scopeItem(), link}, func() error { r.work.Touch(); return nil }))
}

// whyNoForm is the reason that the frontmatter can't be edited in a form, if it can't.
func (r *review) whyNoForm() string {
	state := r.work.Draft().Doc().State
	return unless(state == draft.HeaderOK || state == draft.HeaderMissing, "The frontmatter has to be mended first")
}
