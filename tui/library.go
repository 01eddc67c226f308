package tui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/fsio"
	"skills-tui/tui/editor"
	"skills-tui/workflow"
)

// library lists every installed skill. There is one, which keeps its place and its findings between visits.
type library struct {
	list
	u         *ui
	visit     context.Context
	filter    *field
	filtering bool
	skills    []fsio.Installed
	lowered   memo[int, []string] // their descriptions, for the filter
	shown     []int               // indexes into skills
	scans     int                 // the scan that skills came from
	want      string              // the folder to put the cursor on at the next scan
	tallies   tallies

	tab       libraryTab
	reading   bool // the focus is on the pane, not the list
	examined  workflow.Examined
	asked     askedFor
	examining bool
	preview   markdown
	detail    scroll
	overview  overview
	undo      []undoable
	busy      bool
}

type askedFor struct {
	dir   string
	scans int
}

func (u *ui) openLibrary() tea.Cmd {
	if u.library == nil {
		l := &library{u: u, tallies: tallies{byDir: map[string]counted{}}, preview: u.newMarkdown()}
		l.filter = u.newField(editor.Options{SingleLine: true, Placeholder: "a name, or words of a description"}, "")
		l.filter.edited = func(string, bool) tea.Cmd { l.at = 0; l.narrow(); return nil }
		u.library = l
	}
	l, places := u.library, u.env.Places
	// Undoing a change from an earlier visit would take back the edits made since, too.
	l.undo, l.filtering, l.reading = nil, false, false
	l.scans, l.want = -1, u.work.Dir
	u.close(l)
	u.open(l)
	l.visit = u.lifetime(l)
	follow := func() tea.Cmd {
		return u.follow(l, func(ctx context.Context, changed func()) error { return fsio.Watch(ctx, places, changed) }, u.rescan)
	}
	if u.scans == 0 { // the list comes first; setting up the watches takes as long again
		return u.rescanThen(follow)
	}
	return follow()
}

func (l *library) current() (fsio.Installed, bool) {
	if len(l.shown) == 0 {
		return fsio.Installed{}, false
	}
	return l.skills[l.shown[l.at]], true
}

// narrow lists the skills whose name matches the filter, however loosely, then those whose description holds it.
func (l *library) narrow() {
	query := strings.ToLower(strings.TrimSpace(l.filter.Text()))
	names := make([]string, len(l.skills))
	for i, s := range l.skills {
		names[i] = s.Name
	}
	l.shown = matching(query, names)
	byName := make([]bool, len(l.skills))
	for _, i := range l.shown {
		byName[i] = true
	}
	for i := range l.skills {
		if !byName[i] && strings.Contains(l.lowered.get(l.scans, l.lowerDescriptions)[i], query) {
			l.shown = append(l.shown, i)
		}
	}
	l.resize(len(l.shown))
}

func (l *library) lowerDescriptions() []string {
	texts := make([]string, len(l.skills))
	for i, s := range l.skills {
		texts[i] = strings.ToLower(s.Description)
	}
	return texts
}

// goTo puts the cursor on the skill in a folder, and reports whether that is listed.
func (l *library) goTo(dir string) bool {
	at := slices.IndexFunc(l.shown, func(i int) bool { return l.skills[i].RealDir == dir || l.skills[i].Dir == dir })
	if at >= 0 {
		l.at = at
	}
	return at >= 0
}

func (l *library) clearFilter() {
	was, _ := l.current()
	l.filtering = false
	l.filter.set("")
	l.narrow()
	l.goTo(was.Dir)
}

func (l *library) refresh() tea.Cmd {
	cmds := []tea.Cmd{l.takeScan(), l.examine()}
	if _, width, height := l.layout(); l.tab == previewTab {
		cmds = append(cmds, l.preview.render(width-4, height-2))
	} else if l.tab == overviewTab {
		cmds = append(cmds, l.overview.refresh(l))
	}
	return tea.Batch(cmds...)
}

// takeScan lists the latest scan, if it is new. The cursor stays with its skill unless another is wanted.
func (l *library) takeScan() tea.Cmd {
	u := l.u
	if l.scans == u.scans || u.scans == 0 {
		return nil
	}
	was, _ := l.current()
	l.scans, l.skills = u.scans, u.installed.Skills
	l.narrow()
	if l.goTo(was.RealDir); l.goTo(l.want) || !u.scanning {
		l.want = ""
	}
	first := 0 // those in sight are checked first
	if len(l.shown) > 0 {
		first = l.shown[max(l.at-l.height, 0)]
	}
	return l.tallies.recount(l.visit, *u.env, slices.Concat(l.skills[first:], l.skills[:first]))
}

// examine reads the current skill, one at a time however fast the cursor moves.
func (l *library) examine() tea.Cmd {
	s, ok := l.current()
	if !ok || l.examining || l.asked == (askedFor{s.Dir, l.scans}) {
		return nil
	}
	l.asked, l.examining = askedFor{s.Dir, l.scans}, true
	env := *l.u.env
	return compute(func() workflow.Examined { return env.Examine(s) }, func(e workflow.Examined) tea.Cmd {
		if l.examined.Dir != e.Dir {
			l.preview.Reset("", 1)
		}
		l.examined, l.examining = e, false
		l.preview.SetText(e.Draft.Body(), 1)
		return nil
	})
}

func (l *library) typing() bool { return l.filtering }

func (l *library) input(msg tea.Msg) tea.Cmd {
	if _, pasted := msg.(tea.PasteMsg); !l.filtering && !pasted {
		return nil
	}
	l.filtering, l.reading = true, false
	_, cmd := l.filter.handle(msg)
	return cmd
}

func (l *library) bindings() []binding {
	moving := movement(func(by int) { l.moveTo(l.at + by); l.detail.top = 0 }, func() int { return l.height })
	if l.filtering {
		return slices.Concat([]binding{
			{keys: "enter tab", label: "Keep the filter", hint: "done", run: do(func() { l.filtering = false })},
			{keys: "esc", label: "Clear the filter", hint: "clear", run: do(l.clearFilter)},
		}, l.filter.bindings(), moving[:4]) // home and end move in the text
	}
	if l.tab == overviewTab || l.reading && l.tab == detailTab {
		moving = l.detail.bindings()
	} else if l.reading {
		moving = l.preview.bindings()
	}
	back := l.u.closing(l, "back")
	switch {
	case l.tab == overviewTab:
		back.run = do(func() { l.show(detailTab) })
	case l.reading:
		back.run = do(func() { l.reading = false })
	case l.filter.Text() != "":
		back.hint, back.run = "clear", do(l.clearFilter)
	}
	rows := slices.Concat(l.actions(), moving, []binding{
		{keys: "tab shift+tab", label: "Switch between the list and the pane", why: unless(l.tab != overviewTab, "The index has no list"), run: do(func() { l.reading = !l.reading })},
	})
	for tab, name := range libraryTabs {
		rows = append(rows, binding{keys: string(rune('1' + tab)), label: "Go to " + name, run: do(func() { l.show(libraryTab(tab)) })})
	}
	return append(rows, back)
}

func (l *library) show(tab libraryTab) { l.tab, l.detail.top = tab, 0 }
