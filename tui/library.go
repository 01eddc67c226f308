package tui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/fsio"
	"skills-tui/tui/editor"
	"skills-tui/validate"
	"skills-tui/workflow"
)

// library lists every installed skill.
type library struct {
	list
	u         *ui
	filter    *field
	filtering bool
	skills    []fsio.Installed
	shown     []int  // indexes into skills
	scans     int    // the scan that skills came from
	want      string // the folder to put the cursor on once it is listed

	counts       map[string]findingCounts // by real folder, filled in as they come
	stopCounting context.CancelFunc

	tab      libraryTab
	reading  bool // the focus is on the right-hand pane
	examined workflow.Examined
	asked    askedFor
	preview  markdown
	detail   scroll
	overview overview
	undo     []fsio.Backup
	busy     bool
}

type askedFor struct {
	dir   string
	scans int
}

// findingCounts is how many errors, warnings and suggestions a skill has.
type findingCounts map[validate.Severity]int

func countFindings(findings []validate.Finding) findingCounts {
	counts := findingCounts{}
	for _, f := range findings {
		counts[f.Severity]++
	}
	return counts
}

func (u *ui) openLibrary() tea.Cmd {
	l := &library{u: u, counts: map[string]findingCounts{}, preview: u.newMarkdown(), want: u.work.Dir, stopCounting: func() {}}
	l.filter = u.newField(editor.Options{SingleLine: true, Placeholder: "filter"}, "")
	l.filter.edited = func(string, bool) tea.Cmd { l.at = 0; l.narrow(); return nil }
	u.open(l)
	places := u.env.Places
	return u.follow(l, func(ctx context.Context, changed func()) error { return fsio.Watch(ctx, places, changed) }, u.rescan)
}

func (l *library) current() (fsio.Installed, bool) {
	if len(l.shown) == 0 {
		return fsio.Installed{}, false
	}
	return l.skills[l.shown[l.at]], true
}

// narrow lists the skills whose name matches the filter, however loosely, then those whose description holds it.
func (l *library) narrow() {
	query := strings.TrimSpace(l.filter.Text())
	names := make([]string, len(l.skills))
	for i, s := range l.skills {
		names[i] = s.Name
	}
	l.shown = matching(query, names)
	byName := make([]bool, len(l.skills))
	for _, i := range l.shown {
		byName[i] = true
	}
	for i, s := range l.skills {
		if !byName[i] && strings.Contains(strings.ToLower(s.Description), strings.ToLower(query)) {
			l.shown = append(l.shown, i)
		}
	}
	l.resize(len(l.shown))
}

func (l *library) refresh() tea.Cmd {
	u := l.u
	var cmds []tea.Cmd
	if l.scans != u.scans {
		was, _ := l.current()
		l.scans, l.skills = u.scans, u.installed.Skills
		l.narrow()
		for _, dir := range []string{was.RealDir, l.want} {
			if i := slices.IndexFunc(l.shown, func(i int) bool { return l.skills[i].RealDir == dir }); i >= 0 {
				if l.at = i; dir == l.want {
					l.want = ""
				}
			}
		}
		cmds = append(cmds, l.countAll())
	}
	if s, ok := l.current(); ok && l.asked != (askedFor{s.Dir, l.scans}) {
		l.asked = askedFor{s.Dir, l.scans}
		cmds = append(cmds, l.examine(s))
	}
	if _, width, height := l.layout(); l.tab == previewTab {
		cmds = append(cmds, l.preview.render(width-4, height-2))
	} else if l.tab == overviewTab {
		cmds = append(cmds, l.overview.refresh(l))
	}
	return tea.Batch(cmds...)
}

func (l *library) examine(s fsio.Installed) tea.Cmd {
	env, asked := *l.u.env, l.asked
	return compute(func() workflow.Examined { return env.Examine(s) }, func(e workflow.Examined) tea.Cmd {
		if l.asked != asked {
			return nil
		}
		if l.examined.Dir != e.Dir {
			l.preview.Reset("", 1)
			l.detail.top = 0
		}
		l.examined = e
		l.preview.SetText(e.Draft.Body(), 1)
		return nil
	})
}

// countAll checks every skill again, starting with those in sight.
func (l *library) countAll() tea.Cmd {
	type counted struct {
		dir    string
		counts findingCounts
	}
	l.stopCounting()
	ctx, stop := context.WithCancel(l.u.lifetime(l))
	l.stopCounting = stop
	env, first := *l.u.env, 0
	if len(l.shown) > 0 {
		first = l.shown[min(l.top, len(l.shown)-1)]
	}
	skills := slices.Concat(l.skills[first:], l.skills[:first])
	return stream(func(report func(counted)) (struct{}, error) {
		env.ExamineAll(ctx, skills, func(e workflow.Examined) {
			counts := countFindings(e.Findings)
			if e.Err != nil {
				counts[validate.Error]++
			}
			report(counted{e.RealDir, counts})
		})
		return struct{}{}, nil
	}, func(c counted) {
		if ctx.Err() == nil {
			l.counts[c.dir] = c.counts
		}
	}, func(struct{}, error) tea.Cmd { return nil })
}

func (l *library) typing() bool { return l.filtering }

func (l *library) input(msg tea.Msg) tea.Cmd {
	if !l.filtering {
		return nil
	}
	_, cmd := l.filter.handle(msg)
	return cmd
}

func (l *library) bindings() []binding {
	u := l.u
	moving := l.list.bindings()
	if l.reading && l.tab == previewTab {
		moving = l.preview.bindings()
	} else if l.reading {
		moving = l.detail.bindings()
	}
	clearFilter := do(func() {
		was, _ := l.current()
		l.filtering = false
		l.filter.set("")
		l.narrow()
		l.moveTo(slices.IndexFunc(l.skills, func(s fsio.Installed) bool { return s.Dir == was.Dir }))
	})
	if l.filtering {
		return append([]binding{
			{keys: "enter tab", label: "Keep the filter", hint: "done", run: do(func() { l.filtering = false })},
			{keys: "esc", label: "Clear the filter", hint: "clear", run: clearFilter},
		}, moving...)
	}
	back := u.closing(l, "back")
	if l.reading {
		back.run = do(func() { l.reading = false })
	} else if l.filter.Text() != "" {
		back.run = clearFilter
	}
	rows := slices.Concat(l.actions(), moving, []binding{
		{keys: "tab shift+tab", label: "Switch between the list and the pane beside it", run: do(func() { l.reading = !l.reading })},
		back,
	})
	for tab, name := range libraryTabs {
		rows = append(rows, binding{keys: string(rune('1' + tab)), label: "Show " + name, run: do(func() { l.tab, l.detail.top = libraryTab(tab), 0 })})
	}
	return rows
}
