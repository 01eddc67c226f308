package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skills-tui/agent"
	"skills-tui/fsio"
	"skills-tui/termtext"
)

type libraryTab int

const (
	detailTab libraryTab = iota
	previewTab
	overviewTab
)

var libraryTabs = [...]string{"Details", "Preview", "Index"}

// layout gives the size of the list, and of the pane that is beside it or, on a narrow screen, below.
func (l *library) layout() (list point, width, height int) {
	width, height = l.u.room()
	switch {
	case l.tab == overviewTab:
		return point{}, width, height
	case width >= wideFrom:
		return point{width / 2, height}, width - width/2, height
	case l.reading:
		return point{width, 3}, width, height - 3
	}
	rows := min(max(len(l.skills), 1)+2, height/2)
	return point{width, rows}, width, height - rows
}

func (l *library) view(width, _ int) frame {
	size, paneWidth, paneHeight := l.layout()
	f := frame{title: heading("Library", true), note: l.u.audience(), rows: l.pane(paneWidth, paneHeight)}
	switch {
	case l.tab == overviewTab:
		f.status = faint.on("What goes into every request. Tokens are estimates.")
		return f
	case size.x < width:
		f.rows = beside(l.listBox(size), f.rows)
	default:
		f.rows = append(l.listBox(size), f.rows...)
	}
	if l.filtering || l.filter.Text() != "" {
		filter, cursor := l.filter.draw(width-4, 1)
		if f.status = strong.on("/ ") + filter[0]; l.filtering {
			f.cursor = cursor.shift(3, len(f.rows))
		}
	}
	return f
}

func (l *library) listBox(size point) []string {
	count := fmt.Sprint(len(l.skills))
	if len(l.shown) < len(l.skills) {
		count = fmt.Sprintf("%d of %s", len(l.shown), count)
	}
	rows := l.rows(size.y-2, func(i int, current bool) string { return l.row(l.skills[l.shown[i]], current, size.x-4) })
	switch {
	case l.u.scans == 0:
		rows, count = []string{faint.on("Looking…")}, ""
	case len(l.skills) == 0:
		rows = []string{"No skills are installed yet. n makes one."}
	case len(l.shown) == 0:
		rows = []string{faint.on("Nothing matches")}
	}
	b := box{heading("Skills", !l.reading) + " " + faint.on(count), faint.on(when(len(l.shown) > 0, "checks  tokens")), !l.reading}
	return caption(b.draw(rows, size.x, size.y), l.position())
}

// skillState is the word for a skill that not every agent can use.
func skillState(s fsio.Installed) string {
	switch {
	case s.Disabled:
		return faint.on("disabled")
	case s.Problem != "":
		return bad.on("broken")
	case slices.ContainsFunc(s.Agents, func(seen fsio.Sighting) bool { return seen.Clash == fsio.Loses }):
		return caution.on("shadowed")
	}
	return ""
}

func (l *library) row(s fsio.Installed, current bool, width int) string {
	var marks []string
	found, done := l.tallies.byDir[s.RealDir]
	for _, severity := range severities {
		if letter, colour := severityMark(severity); found.counts[severity] > 0 && len(marks) < 2 {
			marks = append(marks, colour.on(fmt.Sprint(found.counts[severity], letter)))
		}
	}
	if done && len(marks) == 0 {
		marks = []string{good.on("✓")}
	}
	name := termtext.Line(s.Name)
	if current {
		name = strong.on(name)
	}
	facts := skillState(s) + "  " + faint.on(fit(string(s.Scope), 9)) + fit(strings.Join(marks, " "), 8) + faint.on(fmt.Sprintf("%6s ", roughly(s.Cost.OnUse)))
	return spread(pointer(current, !l.reading)+name, facts, width)
}

func (l *library) pane(width, height int) []string {
	b := box{focused: l.reading || l.tab == overviewTab}
	var names []string
	for tab, name := range libraryTabs {
		names = append(names, tabName(fmt.Sprint(tab+1, " ", name), libraryTab(tab) == l.tab, b.focused))
	}
	b.title = strings.Join(names, "  ")
	var rows []string
	switch s, ok := l.current(); {
	case l.tab == overviewTab:
		rows = l.overview.rows(l.u, width-4)
	case !ok:
	case l.tab == previewTab:
		l.preview.SetSize(width-4, height-2)
		return b.around(l.preview.Rows(), width)
	default:
		rows = l.details(s, width-4)
	}
	rows = l.detail.window(rows, height-2)
	if b.note = l.detail.note(); b.note != "" && !b.focused {
		b.note = faint.on("tab for more")
	}
	return b.draw(rows, width, height)
}

// details puts what is wrong before the rest, which a short pane may cut off.
func (l *library) details(s fsio.Installed, width int) []string {
	const labelWidth, mostFindings = 9, 200
	u, read := l.u, l.examined.Dir == s.Dir
	var rows []string
	fact := func(label string, text []string) {
		rows = append(rows, prefix(faint.on(fit(label, labelWidth)), text)...)
	}
	width -= labelWidth

	fact("Folder", wrap(u.short(s.Dir)+when(s.RealDir != s.Dir, ", really "+u.short(s.RealDir)), width))
	fact("Seen by", wrap(cmp.Or(strings.Join(agent.Names(s.SeenBy()), ", "), "no agent"+when(s.Disabled, "; x enables it")), width))
	if blind := l.blindTo(s); len(blind) > 0 {
		fact("Not by", caution.wrap(enumerate(agent.Names(blind))+"; l links it", width))
	}
	var remarks []string
	for _, remark := range s.Remarks(u.env.Places) {
		remarks = append(remarks, caution.wrap(remark, width)...)
	}
	fact("Trouble", remarks)
	cost := fmt.Sprintf("about %s always, %s on use", roughly(s.Cost.Always), roughly(s.Cost.OnUse))
	if onDemand := agent.Tiers(l.examined.Draft).OnDemand; read && onDemand > 0 {
		cost += ", " + roughly(onDemand) + " on demand"
	}
	fact("Tokens", wrap(cost, width))

	if width += labelWidth; s.Description != "" {
		rows = slices.Concat(rows, []string{""}, wrap(s.Description, width))
	}
	switch findings := l.examined.Findings; {
	case !read:
	case l.examined.Err != nil:
		rows = slices.Concat(rows, []string{""}, bad.wrap(sentence(l.examined.Err.Error()), width))
	case len(findings) > 0:
		rows = append(rows, "")
		for _, f := range findings[:min(len(findings), mostFindings)] {
			rows = append(rows, findingRow(f, width))
		}
		if more := len(findings) - mostFindings; more > 0 {
			rows = append(rows, faint.on(fmt.Sprintf("and %d more; enter opens them all", more)))
		}
	}
	return rows
}

// blindTo returns the user's agents that don't look where a skill lies.
func (l *library) blindTo(s fsio.Installed) []agent.ID {
	return slices.DeleteFunc(slices.Clone(l.u.agents()), func(id agent.ID) bool {
		_, finds := s.Sighting(id)
		return finds || s.Disabled || id == agent.Upload
	})
}
