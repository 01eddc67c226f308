package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"skills-tui/fsio"
	"skills-tui/tui/editor"
	"skills-tui/workflow"
)

// part is something on the Review screen that can have the focus.
type part int

// The views come first, in the order of their number keys.
const (
	sourcePart part = iota
	previewPart
	filesPart
	diffPart
	agentPart
	historyPart
	checksPart
	namePart
	descriptionPart
)

func (p part) String() string {
	return [...]string{"Source", "Preview", "Files", "Diff", "Agent", "History", "Checks", "Name", "Description"}[p]
}

// checkAfter is the pause in typing after which the checks and the preview catch up.
const checkAfter = 120 * time.Millisecond

// review is where a draft is read, edited, checked and saved.
type review struct {
	u    *ui
	work *workflow.Work

	focus    part
	tab      part // the view in the one pane of a narrow screen
	side     part // the view beside the source on a wide one
	isTyping bool

	name, description *headerField
	source            *source
	preview           markdown
	files, history    list
	filesScroll       scroll
	checks            checks
	diff              diffView
	agent             agentView

	drawn    memo[int, surround]
	synced   int // the change that the editors show
	scans    int
	settling debounce
	progress *progress // of the latest revision
	watched  string    // the folder that is followed on disk
	proof    proof

	saving, saveAgain bool
	// The latest question of each kind, which the next one takes the place of.
	conflict, failure, refusal screen
}

func (u *ui) showReview() tea.Cmd {
	if len(u.stack) > 0 {
		if r, ok := u.stack[0].(*review); ok && r.work == u.work {
			u.show(r)
			return nil
		}
	}
	r := &review{u: u, work: u.work, side: previewPart, synced: -1, preview: u.newMarkdown()}
	r.name, r.description, r.source = r.newHeaderField("name"), r.newHeaderField("description"), r.newSource()
	r.diff.r, r.checks.r = r, r
	r.agent = r.newAgentView()
	u.show(r)
	r.source.openMain()
	return nil
}

// field returns the text that has the focus, or nil.
func (r *review) field() *field {
	switch r.focus {
	case namePart:
		return r.name.field
	case descriptionPart:
		return r.description.field
	case sourcePart:
		return r.source.field
	case agentPart:
		return r.agent.arguments
	}
	return nil
}

func (r *review) typing() bool { return r.isTyping }

func (r *review) input(msg tea.Msg) tea.Cmd {
	f := r.field()
	if _, pasted := msg.(tea.PasteMsg); pasted && !r.isTyping {
		if r.whyNoTyping() != "" {
			r.u.warn("Choose where to paste first: 1 goes to the source")
			return nil
		}
		r.startTyping()
	}
	key, isKey := msg.(tea.KeyPressMsg)
	if !r.isTyping {
		if isKey && r.focus == sourcePart {
			return f.settle(f.Browse(key))
		}
		return nil
	}
	version := f.Version()
	used, cmd := f.handle(msg)
	if f.Version() == version {
		r.work.EndBurst()
	}
	if isKey && r.focus == agentPart && key.Code == tea.KeyEnter {
		r.isTyping = false
	}
	if !used && isKey && r.focus >= namePart {
		switch key.String() {
		case "enter", "down":
			r.cycle(1)
		case "up":
			r.focusOn(namePart)
		}
	}
	return cmd
}

// startTyping drops the match that a search left selected, which the first key would replace.
func (r *review) startTyping() {
	r.source.ClearSelection()
	r.isTyping = true
}

func (r *review) whyNoTyping() string {
	if r.focus == sourcePart {
		return r.source.whyClosed()
	}
	return unless(r.field() != nil, "There is nothing to type in here")
}

func (r *review) focusOn(p part) {
	if p != r.focus {
		r.name.park(p == namePart)
		r.description.park(p == descriptionPart)
	}
	r.focus = p
	r.isTyping = r.isTyping && p != agentPart && r.whyNoTyping() == ""
	if p < checksPart {
		r.tab = p
	}
	if p == previewPart || p == diffPart || p == agentPart {
		r.side = p
	}
	r.work.EndBurst()
}

func (r *review) cycle(by int) {
	order := []part{namePart, descriptionPart, r.tab, checksPart}
	if r.wide() {
		order = []part{namePart, descriptionPart, sourcePart, r.side, checksPart, filesPart, historyPart}
	}
	r.focusOn(order[(max(slices.Index(order, r.focus), 0)+by+len(order))%len(order)])
}

// refresh brings every pane into line with the work. On a key it does only what that key shows.
func (r *review) refresh() tea.Cmd {
	var cmds []tea.Cmd
	if changes := r.work.Changes(); changes != r.synced || r.scans != r.u.scans {
		r.synced, r.scans = changes, r.u.scans
		r.name.sync()
		r.description.sync()
		r.source.sync()
		if r.isTyping = r.isTyping && r.whyNoTyping() == ""; r.isTyping {
			cmds = append(cmds, r.settling.call(checkAfter, r.catchUp))
		} else {
			cmds = append(cmds, r.catchUp())
		}
	}
	if dir := r.work.Dir; dir != r.watched {
		if r.watched = dir; dir != "" {
			cmds = append(cmds, r.u.follow(r, func(ctx context.Context, changed func()) error { return fsio.WatchSkill(ctx, dir, changed) }, r.lookAtDisk))
		}
	}
	if l := r.layout(); r.visible(previewPart) {
		if line, _ := r.source.Position(); r.focus == sourcePart {
			r.preview.Follow(line)
		}
		cmds = append(cmds, r.preview.render(l.side-4, l.panes-2))
	}
	return tea.Batch(cmds...)
}

// catchUp does what waits for a pause in typing.
func (r *review) catchUp() tea.Cmd {
	r.source.feedPreview()
	return r.checks.run()
}

func (r *review) editorActions() []binding {
	if r.isTyping {
		return r.field().actions(editor.Bindings())
	}
	return nil
}
