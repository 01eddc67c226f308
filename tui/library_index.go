package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/agent"
	"skills-tui/fsio"
	"skills-tui/termtext"
)

// overview is the whole index against each agent's budget, and the descriptions that compete.
type overview struct {
	scans    int
	indexes  []agent.Index // in the order of localAgents
	overlaps []agent.Overlap
	pending  bool
}

func (o *overview) refresh(l *library) tea.Cmd {
	if o.scans == l.scans || o.pending || l.u.scans == 0 {
		return nil
	}
	o.pending = true
	skills, scans := l.skills, l.scans
	return compute(func() overview {
		fresh := overview{scans: scans}
		for _, p := range localAgents() {
			fresh.indexes = append(fresh.indexes, p.Index(fsio.Entries(skills, p.ID)))
		}
		var entries []agent.Entry
		for _, s := range skills {
			if len(s.SeenBy()) > 0 {
				entries = append(entries, agent.Entry{Name: s.Name, Description: s.Description, Path: s.Dir, Hidden: s.Hidden()})
			}
		}
		fresh.overlaps = agent.Overlaps(entries)
		return fresh
	}, func(fresh overview) tea.Cmd { *o = fresh; return nil })
}

func (o *overview) rows(u *ui, width int) []string {
	const mostPairs = 100
	if o.indexes == nil {
		return []string{faint.on("Adding up…")}
	}
	width = min(width, 90)
	rows := []string{bold.on("Agent        Skills  Tokens  Budget")}
	for i, p := range localAgents() {
		index := o.indexes[i]
		listed := len(index.Items) - index.Count(agent.Hidden)
		rows = append(rows, fit(p.Name, 13)+fmt.Sprintf("%6d %7s  ", listed, roughly(index.Tokens))+budgetBar(index, max(width-56, 6)))
	}
	rows = append(rows, "", spread(bold.on("Descriptions that compete"), faint.on(when(len(o.overlaps) > 0, "alike")), width))
	for _, pair := range o.overlaps[:min(len(o.overlaps), mostPairs)] {
		a, b := termtext.Line(pair.A.Name), termtext.Line(pair.B.Name)
		if a == b {
			a, b = u.short(pair.A.Path), u.short(pair.B.Path)
		}
		rows = append(rows, spread(a+faint.on(" and ")+b, fmt.Sprintf("%.0f%%", pair.Score*100), width),
			faint.on("  both say "+termtext.Line(strings.Join(pair.Shared, ", "))))
	}
	if more := len(o.overlaps) - mostPairs; more > 0 {
		rows = append(rows, faint.on("and "+termtext.Count(more, "more pair")))
	} else if len(o.overlaps) == 0 {
		rows = append(rows, faint.on("None share enough words."))
	}
	return rows
}

func budgetBar(index agent.Index, width int) string {
	row := faint.on("no limit")
	switch {
	case index.NamesOnly:
		row = faint.on("sends names only")
	case index.Budget > 0:
		row = bar(index.Wanted, index.Budget, width) + " " + budgetShare(index)
	}
	if lost := index.Count(agent.Dropped) + index.Count(agent.LeftOut); lost > 0 {
		row += caution.on(fmt.Sprintf(", %d dropped", lost))
	}
	return row
}

// budgetShare rounds up, so that neither a little nor a little too much is hidden.
func budgetShare(index agent.Index) string {
	return fmt.Sprintf("%d%%", (index.Wanted*100+index.Budget-1)/index.Budget)
}
