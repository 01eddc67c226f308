package tui

import (
	"fmt"
	"slices"
	"strings"

	"skills-tui/agent"
	"skills-tui/workflow"
)

const (
	wideFrom    = 110 // columns; below this the panes become tabs
	columnWidth = 27
)

// layout is the size of each part of Review.
type layout struct {
	gap, description, panes, checks int // rows
	source, side                    int // columns; on a narrow screen each has them all
}

func (r *review) wide() bool { return r.u.width >= wideFrom }

// zoomed reports whether the side pane takes the source's room as well, as wide text needs.
func (r *review) zoomed() bool { return r.focus == diffPart || r.focus == agentPart }

func (r *review) visible(p part) bool {
	if !r.wide() {
		return r.tab == p
	}
	return p == r.side || p == sourcePart && !r.zoomed()
}

func (r *review) layout() layout {
	width, height := r.u.room()
	l := layout{description: r.descriptionRows(width, height), checks: 4, source: width, side: width}
	switch {
	case r.focus == checksPart:
		l.checks = height / 2
	case height >= 30:
		l.checks = 7
	case height < 17:
		l.checks = 3
	case r.checks.visited:
		l.checks = 5
	}
	if height >= 30 {
		l.gap = 1
	}
	l.panes = height - 2*l.gap - 1 - l.description - l.checks
	if r.wide() {
		l.source = (width - columnWidth) * 3 / 5
		if l.side = width - columnWidth - l.source; r.zoomed() {
			l.side += l.source
		}
	}
	return l
}

func (r *review) view(width, height int) frame {
	l := r.layout()
	header, cursor := r.header(width, l.description)
	gap := block(nil, width, l.gap)
	var panes []string
	var inPane *point
	if r.wide() {
		panes, inPane = r.widePanes(l)
	} else {
		panes, inPane = r.pane(r.tab, r.tabs(width, sourcePart, previewPart, filesPart, diffPart, agentPart, historyPart), width, l.panes)
	}
	if cursor = cursor.shift(0, l.gap); r.focus < namePart {
		cursor = inPane.shift(0, 2*l.gap+len(header))
	}
	if !r.isTyping && (r.focus != sourcePart || r.source.Offset() == 0) {
		cursor = nil
	}
	f := frame{title: stages("Review"), note: r.headerNote(), status: r.saveStatus(), cursor: cursor}
	if r.work.Dir != "" {
		f.title = faint.on("Library › ") + heading("Edit", true)
	}
	f.rows = slices.Concat(gap, header, gap, panes, caption(r.checks.view(width, l.checks), faint.on(workflow.TokensUsed(r.work.Calls))))[:height]
	return f
}

func (r *review) headerNote() string {
	notes := []string{r.u.keptNote()}
	if r.work.FromTemplate() && r.work.Dir == "" {
		notes = []string{caution.on("template: no model wrote it")}
		if r.wide() {
			notes = append(notes, r.u.keptNote())
		}
	} else if r.wide() && r.u.model.err == nil {
		notes = slices.Insert(notes, 0, faint.on(clip(r.u.model.name(), 24)))
	}
	if r.wide() && r.u.audience() != "" {
		notes = slices.Insert(notes, 0, r.u.audience())
	}
	return strings.Join(notes, "   ")
}

// tabs is a title that names several views, with their keys where there is room.
func (r *review) tabs(width int, parts ...part) string {
	current := r.tab
	if r.wide() {
		current = r.side
	}
	var names []string
	for _, p := range parts {
		name := fmt.Sprintf("%d %s", p+1, p)
		if width < 72 && len(parts) > 3 && p != current {
			name = name[:5]
		}
		names = append(names, tabName(name, p == current || len(parts) == 1, p == r.focus))
	}
	return strings.Join(names, " "+when(width >= 80, " "))
}

// pane draws one view in its box.
func (r *review) pane(p part, title string, width, height int) ([]string, *point) {
	b := box{title: title, focused: r.focus == p}
	inner, high := width-4, height-2
	var rows []string
	var cursor *point
	switch p {
	case sourcePart:
		rows, cursor = r.source.view(inner, high)
		b.note = r.source.note()
		return b.around(rows, width), cursor.shift(2, 1)
	case previewPart:
		r.preview.SetSize(inner, high)
		return b.around(r.preview.Rows(), width), nil
	case filesPart:
		rows = r.fileRows(inner, high)
	case historyPart:
		rows = r.historyRows(inner, high)
	case diffPart:
		rows, b.note = r.diff.view(inner, high)
	case agentPart:
		rows, cursor = r.agent.view(inner, high)
		b.note = r.agent.note()
	}
	return b.draw(rows, width, height), cursor.shift(2, 1)
}

func (r *review) widePanes(l layout) ([]string, *point) {
	costRows := 0
	if l.panes >= 16 {
		costRows = 5
	}
	fileRows := (l.panes - costRows + 1) / 2
	files, _ := r.pane(filesPart, r.tabs(0, filesPart), columnWidth, fileRows)
	history, _ := r.pane(historyPart, r.tabs(0, historyPart), columnWidth, l.panes-costRows-fileRows)
	column := slices.Concat(files, history)
	if costRows > 0 {
		column = append(column, box{title: "Tokens" + faint.on(" (estimate)")}.draw(costChart(agent.Tiers(r.work.Draft()), columnWidth-4), columnWidth, costRows)...)
	}
	side, cursor := r.pane(r.side, r.tabs(l.side, previewPart, diffPart, agentPart), l.side, l.panes)
	if r.zoomed() {
		return beside(column, side), cursor.shift(columnWidth, 0)
	}
	source, cursor := r.pane(sourcePart, r.tabs(0, sourcePart), l.source, l.panes)
	return beside(column, source, side), cursor.shift(columnWidth, 0)
}

// costChart draws what a skill costs in each tier.
func costChart(cost agent.Cost, width int) []string {
	most := max(cost.Always, cost.OnUse, cost.OnDemand)
	row := func(label string, tokens int) string {
		return fit(label, 10) + bar(tokens, most, width-16) + fmt.Sprintf("%6s", roughly(tokens))
	}
	return []string{row("always", cost.Always), row("on use", cost.OnUse), row("on demand", cost.OnDemand)}
}

// roughly gives an estimate no more digits than it deserves.
func roughly(n int) string {
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 100_000:
		return fmt.Sprintf("%.1fk", float64(n)/1000)
	}
	return fmt.Sprintf("%dk", n/1000)
}
