package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"github.com/charmbracelet/x/ansi"

	"skills-tui/author"
	"skills-tui/fsio"
	"skills-tui/termtext"
	"skills-tui/tui/editor"
)

// describe is the first screen: the idea, where the skill goes, and how to draft it.
type describe struct {
	form
	u       *ui
	idea    *item
	buttons [2]*item // generate and template
	more    bool
	paused  bool // browsing, although a text field has the focus

	material *item
	reading  int // files and folders that are still on their way into the material

	sending   author.Sending
	accounted [2]int // the changes and scans that sending is for
	recount   debounce
}

func (u *ui) showDescribe() {
	w := u.work
	d := &describe{u: u, accounted: [2]int{-1}, form: form{chosen: w.Touch}}
	d.paused = w.HasDraft() // one esc too many in Review must not turn keys into text
	d.idea = textItem("", "", u.newField(editor.Options{Placeholder: ideaExample}, w.Request.Idea).keepIn(&w.Request.Idea), 0)
	d.buttons = [2]*item{{press: d.generate}, {press: d.template}}
	d.buttons[0].button = func(focused bool) string { return button(d.generateLabel(), focused) }
	d.buttons[1].button = func(focused bool) string { return button("Start from a template", focused) }
	d.material = &item{label: "Material", button: u.materialSummary, press: d.openMaterial,
		help: "Your runbooks, scripts or notes are what make a skill worth having. Enter adds files, folders or pasted text."}
	d.items = slices.Concat([]*item{
		d.idea,
		u.scopeItem(),
		d.material,
		{label: "More options", button: d.moreSummary, press: do(func() { d.more = !d.more })},
	}, d.moreOptions(), d.buttons[:])
	u.show(d)
}

const ideaExample = "For example: write release notes from the pull requests merged since the last tag"

func (u *ui) scopeItem() *item {
	place := func(name string, scope fsio.Scope) huh.Option[fsio.Scope] {
		return huh.NewOption(fmt.Sprintf("%-8s %s/", name, clipStart(u.short(u.env.Places.SkillsRoot(scope)), 28)), scope)
	}
	return choiceItem("Save to", "A project's skill is shared with the repository. A global one is yours in every project.",
		&u.work.Scope, true, place("Project", fsio.Project), place("Global", fsio.Global))
}

func (d *describe) moreOptions() []*item {
	u, request := d.u, &d.u.work.Request
	phrases := u.newField(editor.Options{Placeholder: "one on each line"}, strings.Join(request.When, "\n"))
	phrases.edited = func(text string, _ bool) tea.Cmd { request.When = nonBlankLines(text); u.work.Touch(); return nil }
	include := func(label, help string, choice *author.Choice) *item {
		return choiceItem(label, help+" Auto leaves it to the model.", choice, false,
			huh.NewOption("auto", author.Choice("")), huh.NewOption("yes", author.Yes), huh.NewOption("no", author.No))
	}
	items := []*item{
		textItem("  Trigger phrases", "Things that you would say when you want this skill.", phrases, 3),
		include("  Scripts", "Programs for the steps that must be exact.", &request.Include.Scripts),
		include("  References", "Detail that the agent reads only when it needs it.", &request.Include.References),
		include("  Templates, assets", "Files that the skill's output is made from.", &request.Include.Assets),
		yesNoItem("  Ask me first", "The model asks up to four things that it couldn't guess, in one extra call.", &u.work.AskFirst),
		{label: "  Behaviour", help: "Who invokes the skill, its arguments, and the tools that it may use.",
			button: func(focused bool) string { return summary(behaviourSummary(request.Fields), focused) },
			press: func() tea.Cmd {
				return u.editBehaviour(request.Fields, func(b author.Behaviour) error {
					request.Fields = b
					u.work.Touch()
					return nil
				})
			}},
	}
	for _, it := range items {
		it.hidden = func() bool { return !d.more }
	}
	return items
}

func nonBlankLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// summary draws a row that opens something.
func summary(text string, focused bool) string {
	if focused {
		return accent.on("▸ " + text)
	}
	return faint.on("▸ " + text)
}

func (d *describe) moreSummary(bool) string {
	if d.more {
		return faint.on("▾")
	}
	return summary("triggers, scripts, questions, behaviour", d.current().label == "More options")
}

func (d *describe) generateLabel() string {
	if d.u.model.err != nil {
		return "Set up a model"
	}
	return "Generate with " + clip(d.u.model.name(), max(d.u.width-52, 8))
}

func (d *describe) typing() bool { return d.current().text != nil && !d.paused }

func (d *describe) input(msg tea.Msg) tea.Cmd {
	if paste, pasted := msg.(tea.PasteMsg); pasted {
		if d.current() == d.material {
			d.u.addPasted(paste.Content)
			return nil
		}
		if d.paused = false; d.current().text == nil {
			d.focus(d.idea)
		}
	}
	return d.form.input(msg, d.typing())
}

func (d *describe) blank() bool { return strings.TrimSpace(d.u.work.Request.Idea) == "" }

// offersResume reports whether a kept draft is offered, which is until the user begins another.
func (d *describe) offersResume() bool { return !d.u.work.Unsaved() && len(d.u.resumable) > 0 }

func (d *describe) bindings() []binding {
	u, w := d.u, d.u.work
	var rows []binding
	if d.offersResume() && d.current() == d.idea {
		rows = append(rows, binding{keys: "enter", label: "Resume the latest draft", hint: "resume", run: func() tea.Cmd { return u.resume(u.resumable[0].ID) }})
	}
	generate := "generate"
	if u.model.err != nil {
		generate = "set up a model"
	}
	rows = append(rows,
		binding{keys: "v", label: "Back to the draft", hint: when(w.HasDraft(), "back to the draft"), why: unless(w.HasDraft(), "There is no draft yet"), run: u.showReview},
		binding{keys: "r ctrl+r", label: "Generate", hint: when(!u.env.ReadOnly, generate), why: u.readOnly(), run: d.generate},
		binding{keys: "t ctrl+t", label: "Start from a template", hint: "template", run: d.template})
	if d.typing() {
		rows = append(rows, binding{keys: "esc", label: "Stop typing", common: true, run: do(func() { d.paused = !d.current().text.ClearSelection() })})
	} else if d.current().text != nil {
		rows = append(rows, binding{keys: "enter", label: "Start typing", hint: "type", run: do(func() { d.paused = false })})
	}
	return slices.Concat(rows, d.form.bindings(), []binding{
		{keys: "ctrl+g", label: "Kept drafts", hint: when(d.offersResume(), "drafts"), run: u.pickKept},
		{keys: "a ctrl+f", label: "Add material", run: d.openMaterial},
		{keys: "w", label: "See what will be sent", run: func() tea.Cmd { return u.showSending("") }},
		{keys: "e ctrl+o", label: "Write the idea in $VISUAL or $EDITOR", why: u.readOnly(), run: func() tea.Cmd {
			return u.editOutside("", 1, func() { d.idea.text.replace(w.Request.Idea) })
		}},
		{keys: "c", label: "Continue the cut-off reply", why: unless(w.Unfinished != nil, "No reply was cut off"), run: u.continueReply},
		{keys: "L ctrl+l", label: "Library of installed skills", hint: "library", run: u.openLibrary},
	})
}

func (d *describe) editorActions() []binding {
	if !d.typing() {
		return nil
	}
	return d.current().text.actions(editor.Bindings())
}

// needsIdea sends the user to the one required field, if it is empty.
func (d *describe) needsIdea() bool {
	if d.blank() {
		d.focus(d.idea)
		d.paused = false
		d.u.warn("Say what the skill should do first")
	}
	return d.blank()
}

func (d *describe) generate() tea.Cmd {
	switch u := d.u; {
	case u.env.ReadOnly:
		u.warn(u.readOnly())
	case u.model.err != nil:
		return u.pickModel()
	case d.needsIdea():
	case d.reading > 0:
		u.warn("Your material is still being read; try again in a moment")
	case u.work.AskFirst:
		return d.afresh(u.askFirst)
	default:
		return d.afresh(func() tea.Cmd { return u.generate(u.work.Generate) })
	}
	return nil
}

// afresh asks before a first draft takes the place of one that there is already.
func (d *describe) afresh(draft func() tea.Cmd) tea.Cmd {
	u := d.u
	if !u.work.HasDraft() {
		return draft()
	}
	text := "A new draft takes the place of " + u.work.Title() + ", which stays in History. To improve that one instead, go back to it and request changes."
	return u.open(u.ask("Start over?", paragraph(text), answer{label: "Cancel"}, answer{"v", "Back to the draft", u.showReview}, answer{"o", "Start over", draft}))
}

func (d *describe) template() tea.Cmd {
	if d.needsIdea() {
		return nil
	}
	return d.afresh(func() tea.Cmd {
		d.u.work.UseTemplate()
		return d.u.showReview()
	})
}

// refresh counts what would be sent once typing pauses.
func (d *describe) refresh() tea.Cmd {
	u := d.u
	now := [2]int{u.work.Changes(), u.scans}
	if now == d.accounted || d.blank() || u.model.err != nil {
		return nil
	}
	d.accounted = now
	return d.recount.call(150*time.Millisecond, func() tea.Cmd {
		return compute(u.work.Account(u.installed, ""), func(sending author.Sending) tea.Cmd { d.sending = sending; return nil })
	})
}

// account says what leaves the machine, and for where.
func (d *describe) account() string {
	u := d.u
	switch {
	case u.env.ReadOnly:
		return "Read-only: no model is called and nothing is written."
	case u.model.missing():
		return "No model is set up yet. A template needs no model and no network."
	case u.model.err != nil:
		return sentence(u.model.err.Error())
	}
	what := []string{"your description"}
	if len(u.work.Request.Material) > 0 {
		what = append(what, "material")
	}
	if len(u.installed.Skills) > 0 {
		what = append(what, "any similar skills' names and descriptions")
	}
	text := "Sends " + enumerate(what) + " to " + u.model.config.Host()
	if !d.blank() && d.sending.Tokens > 0 {
		text += ", about " + termtext.Count(d.sending.Tokens, "token")
	}
	text += "."
	if d.sending.Masked > 0 {
		text += " " + termtext.Count(d.sending.Masked, "credential") + " masked."
	}
	if n := len(d.sending.LeftOut); n > 0 {
		text += " No room for " + termtext.Count(n, "file") + "."
	}
	if dir := u.installed.Guide.Dir; dir != "" {
		return text + " The guide in " + u.short(dir) + " replaces the built-in one."
	}
	return text + " You review before saving."
}

func enumerate(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

func (d *describe) status() string {
	switch u := d.u; {
	case d.offersResume():
		latest := u.resumable[0]
		if latest.Busy {
			return accent.on("Open in another terminal: ") + clip(keptTitle(latest), max(u.width-54, 8)) + faint.on(". Enter resumes a copy.")
		}
		return accent.on("Unfinished: ") + clip(keptTitle(latest), max(u.width-50, 12)) + faint.on(", "+ago(latest.Updated)+". Enter resumes it.")
	case u.work.Unfinished != nil:
		return caution.on("A cut-off reply is kept: " + when(d.typing(), "esc, then ") + "c continues it.")
	case u.work.HasDraft():
		return accent.on("Your draft is waiting: ") + faint.on(when(d.typing(), "esc, then ")+"v goes back to it.")
	}
	return ""
}

func (d *describe) view(width, height int) frame {
	note := faint.wrap(d.account(), width-4)
	if help := d.current().help; help != "" {
		note = faint.wrap(help, width-4)
	}
	noteRows := 2
	if height > 16 {
		noteRows = 3
	}
	// The idea keeps a few rows whatever is open: the outer gaps go first, and then the fields scroll.
	gap := make([]string, min(height/18, 1))
	outer := gap
	if d.more && height < 26 {
		outer = nil
	}
	fixed := 3 + noteRows + 2*len(gap) + 2*len(outer) // with the idea's border and the buttons
	fields, cursor := d.column(d.items[1:len(d.items)-2], width-1, height-fixed-min(height/6, 3))

	ideaRows := min(height-fixed-len(fields), 12)
	text, at := d.idea.text.draw(width-4, ideaRows)
	focused := d.current() == d.idea
	if cursor = cursor.shift(0, len(outer)+ideaRows+2+len(gap)); focused {
		cursor = at.shift(2, len(outer)+1)
	}
	if !d.typing() {
		cursor = nil
	}
	if last := len(fields) - 1; d.note() != "" {
		fields = append(slices.Clone(fields[:last]), spread(ansi.TruncateWc(fields[last], width-2-cells(d.note()), ""), d.note(), width-1))
	}
	if outer == nil && len(note) < noteRows {
		note = slices.Concat(gap, note)
	}
	buttons := "  " + d.buttons[0].button(d.current() == d.buttons[0]) + "   " + d.buttons[1].button(d.current() == d.buttons[1])
	rows := slices.Concat(outer, box{title: heading("What should the skill do?", focused), focused: focused}.around(text, width),
		gap, fields, gap, []string{buttons}, outer, prefix("  ", note))
	return frame{title: d.u.stageTitle("Describe"), note: d.u.audience(), rows: block(rows, width, height), status: d.status(), cursor: cursor}
}

// stageTitle is the header of one of the three main screens. A narrow one has room for its own name only.
func (u *ui) stageTitle(current string) string {
	if u.width < 76 {
		return heading(current, true)
	}
	return stages(current)
}
