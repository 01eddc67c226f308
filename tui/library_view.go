package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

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
	if width >= wideFrom {
		return point{width * 11 / 20, height}, width - width*11/20, height
	}
	rows := min(max(len(l.skills), 1)+2, height*9/20)
	if l.reading {
		rows = 3
	}
	return point{width, rows}, width, height - rows
}

func (l *library) view(width, _ int) frame {
	size, paneWidth, paneHeight := l.layout()
	count := fmt.Sprint(len(l.skills))
	if len(l.shown) < len(l.skills) {
		count = fmt.Sprintf("%d of %s", len(l.shown), count)
	}
	rows := l.rows(size.y-2, func(i int, current bool) string { return l.row(l.skills[l.shown[i]], current, size.x-4) })
	switch {
	case l.scans == 0:
		rows, count = []string{faint.on("Looking…")}, ""
	case len(l.skills) == 0:
		rows = []string{"No skills are installed yet. n makes one."}
	case len(l.shown) == 0:
		rows = []string{faint.on("Nothing matches")}
	}
	listBox := box{heading("Skills", !l.reading) + " " + faint.on(count), faint.on(when(len(l.shown) > 0, "checks tokens")), !l.reading}.draw(rows, size.x, size.y)

	f := frame{title: heading("Library", true), note: l.u.audience()}
	if pane := l.pane(paneWidth, paneHeight); size.x < width {
		f.rows = beside(listBox, pane)
	} else {
		f.rows = append(listBox, pane...)
	}
	if l.filtering || l.filter.Text() != "" {
		filter, cursor := l.filter.draw(width-4, 1)
		if f.status = strong.on("/ ") + filter[0]; l.filtering {
			f.cursor = cursor.shift(3, len(f.rows))
		}
	}
	return f
}

func (l *library) row(s fsio.Installed, current bool, width int) string {
	state := faint.on(fit(string(s.Scope), 8))
	switch {
	case s.Disabled:
		state = faint.on("disabled")
	case s.Problem != "":
		state = bad.on("broken  ")
	case slices.ContainsFunc(s.Agents, func(seen fsio.Sighting) bool { return seen.Clash == fsio.Loses }):
		state = caution.on("shadowed")
	}
	var marks []string
	counts, counted := l.counts[s.RealDir]
	for _, severity := range severities {
		if letter, colour := severityMark(severity); counts[severity] > 0 && len(marks) < 2 {
			marks = append(marks, colour.on(fmt.Sprint(counts[severity], letter)))
		}
	}
	if counted && len(marks) == 0 {
		marks = []string{good.on("✓")}
	}
	name := termtext.Line(s.Name)
	if current {
		name = strong.on(name)
	}
	return spread(pointer(current, !l.reading)+name, state+" "+fit(strings.Join(marks, " "), 7)+faint.on(fmt.Sprintf("%6s ", roughly(s.Cost.OnUse))), width)
}

func (l *library) pane(width, height int) []string {
	var names []string
	for tab, name := range libraryTabs {
		names = append(names, tabName(fmt.Sprint(tab+1, " ", name), libraryTab(tab) == l.tab, l.reading))
	}
	b := box{title: strings.Join(names, "  "), focused: l.reading}
	var rows []string
	switch s, ok := l.current(); {
	case l.tab == overviewTab:
		rows = l.overview.rows(width - 4)
	case !ok:
	case l.tab == previewTab:
		l.preview.SetSize(width-4, height-2)
		return b.around(l.preview.Rows(), width)
	default:
		rows = l.details(s, width-4)
	}
	rows = l.detail.window(rows, height-2)
	b.note = l.detail.note()
	return b.draw(rows, width, height)
}

func (l *library) details(s fsio.Installed, width int) []string {
	u := l.u
	fact := func(label, text string) []string { return hang(faint.on(fit(label, 9)), text, width) }
	rows := fact("Folder", u.short(s.Dir)+when(s.RealDir != s.Dir, ", really "+u.short(s.RealDir)))
	seenBy := strings.Join(agent.Names(s.SeenBy()), ", ")
	if seenBy == "" {
		seenBy = "no agent" + when(s.Disabled, ", since it is disabled")
	}
	rows = append(rows, fact("Seen by", seenBy)...)
	cost := fmt.Sprintf("about %s always, %s on use", roughly(s.Cost.Always), roughly(s.Cost.OnUse))
	read := l.examined.Dir == s.Dir
	if onDemand := agent.Tiers(l.examined.Draft).OnDemand; read && onDemand > 0 {
		cost += ", " + roughly(onDemand) + " on demand"
	}
	rows = append(rows, fact("Tokens", cost)...)
	for _, remark := range s.Remarks(u.env.Places) {
		rows = append(rows, caution.wrap(remark, width)...)
	}
	if s.Description != "" {
		rows = slices.Concat(rows, []string{""}, wrap(s.Description, width))
	}
	if !read {
		return rows
	}
	if rows = append(rows, ""); l.examined.Err != nil {
		return append(rows, bad.wrap(sentence(l.examined.Err.Error()), width)...)
	}
	for _, f := range l.examined.Findings[:min(len(l.examined.Findings), 200)] {
		rows = append(rows, findingRow(f, width))
	}
	return rows
}

// overview is the whole index against each agent's budget, and the descriptions that compete.
type overview struct {
	scans    int
	indexes  []agent.Index // in the order of localAgents
	overlaps []agent.Overlap
}

func (o *overview) refresh(l *library) tea.Cmd {
	if o.scans == l.scans {
		return nil
	}
	o.scans = l.scans
	skills, scans := l.skills, l.scans
	return compute(func() overview {
		fresh := overview{scans: scans}
		for _, p := range localAgents() {
			fresh.indexes = append(fresh.indexes, p.Index(fsio.Entries(skills, p.ID)))
		}
		var entries []agent.Entry
		for _, s := range skills {
			if len(s.SeenBy()) > 0 {
				entries = append(entries, agent.Entry{Name: s.Name, Description: s.Description, Path: s.Dir})
			}
		}
		fresh.overlaps = agent.Overlaps(entries)
		return fresh
	}, func(fresh overview) tea.Cmd {
		if fresh.scans == o.scans {
			*o = fresh
		}
		return nil
	})
}

func (o *overview) rows(width int) []string {
	if o.indexes == nil {
		return nil
	}
	rows := []string{bold.on("In every request") + faint.on(" (tokens are estimates)")}
	for i, p := range localAgents() {
		index := o.indexes[i]
		load := faint.on(fit("no budget", 10))
		switch {
		case index.NamesOnly:
			load = faint.on("names only")
		case index.Budget > 0:
			load = bar(index.Wanted, index.Budget, 10) + fmt.Sprintf(" %d%%", index.Wanted*100/index.Budget)
		}
		if lost := index.Count(agent.Dropped) + index.Count(agent.LeftOut); lost > 0 {
			load += caution.on(fmt.Sprintf(", %d dropped", lost))
		}
		rows = append(rows, fit(p.Name, 13)+fmt.Sprintf("%11s %6s  ", termtext.Count(len(index.Items), "skill"), roughly(index.Tokens))+load)
	}
	rows = append(rows, "", bold.on("Descriptions that compete"))
	for _, pair := range o.overlaps[:min(len(o.overlaps), 100)] {
		rows = append(rows, spread(termtext.Line(pair.A.Name)+faint.on(" and ")+termtext.Line(pair.B.Name), fmt.Sprintf("%.0f%%", pair.Score*100), width),
			faint.on("  "+termtext.Line(strings.Join(pair.Shared, ", "))))
	}
	if len(o.overlaps) == 0 {
		rows = append(rows, faint.on("None share enough words."))
	}
	return rows
}
