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
	case r.checks.visited:
		l.checks = min(3+len(r.checks.explain(width-4)), height/3+1)
	case height < 17:
		l.checks = 3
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
	s := r.drawn.get(r.u.epoch, func() surround { return r.surround(width, height) })
	if s.left == nil {
		return s.frame
	}
	f := s.frame
	f.rows = slices.Clone(f.rows)
	text, cursor := r.source.view(s.width-4, len(s.left)-2)
	copy(f.rows[s.at.y:], beside(s.left, caption(s.box.around(text, s.width), s.below), s.right))
	if r.focus == sourcePart && (r.isTyping || r.source.Offset() > 0) {
		f.cursor = cursor.shift(s.at.x+2, s.at.y+1)
	}
	return f
}

// surround is all of Review but the source's text, which is all that a typed character changes.
type surround struct {
	frame
	left, right []string // beside the source's box; nil when it is out of sight
	box         box
	below       string // the box's note, where its top edge has no room for it
	at          point
	width       int
}

func (r *review) surround(width, height int) surround {
	l := r.layout()
	header, cursor := r.header(width, l.description)
	s := surround{at: point{0, 2*l.gap + len(header)}, width: l.source}
	s.frame = frame{title: r.u.stageTitle("Review"), note: r.headerNote(), status: r.saveStatus()}
	if r.work.Dir != "" {
		s.title = faint.on("Library › ") + heading("Edit", true)
	}
	s.box = box{r.tabs(0, sourcePart), r.source.note(), r.focus == sourcePart}

	left, right := make([]string, l.panes), make([]string, l.panes)
	var inPane *point
	if r.wide() {
		left, s.at.x = r.column(l.panes), columnWidth
		right, inPane = r.pane(r.side, r.tabs(l.side, previewPart, diffPart, agentPart), l.side, l.panes)
	} else if s.box.title = r.tabs(width, sourcePart, previewPart, filesPart, diffPart, agentPart, historyPart); r.tab != sourcePart {
		right, inPane = r.pane(r.tab, s.box.title, width, l.panes)
	}
	if cells(s.box.title+s.box.note)+9 > s.width {
		s.below, s.box.note = clipStart(s.box.note, s.width-8), ""
	}
	if r.visible(sourcePart) {
		s.left, s.right = left, right
	}
	if r.isTyping && r.focus >= namePart {
		s.cursor = cursor.shift(0, l.gap)
	} else if r.isTyping {
		s.cursor = inPane.shift(s.at.x, s.at.y)
	}
	gap := block(nil, width, l.gap)
	checks := caption(r.checks.view(width, l.checks), faint.on(workflow.TokensUsed(r.work.Calls)))
	s.rows = slices.Concat(gap, header, gap, beside(left, right), checks)[:height]
	return s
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

// tabs is a title that names several views, with their keys.
func (r *review) tabs(width int, parts ...part) string {
	current := r.tab
	if r.wide() {
		current = r.side
	}
	var names []string
	for _, p := range parts {
		names = append(names, tabName(fmt.Sprintf("%d %s", p+1, p), p == current || len(parts) == 1, p == r.focus))
	}
	return strings.Join(names, " "+when(width >= 80 || r.wide() && width > 34, " "))
}

// pane draws a view other than the source, in its box.
func (r *review) pane(p part, title string, width, height int) ([]string, *point) {
	b := box{title: title, focused: r.focus == p}
	inner, high := width-4, height-2
	var rows []string
	var cursor *point
	switch p {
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

// column is the left of a wide screen.
func (r *review) column(height int) []string {
	var cost []string
	if height >= 16 {
		cost = box{title: "Tokens" + faint.on(" (estimate)")}.draw(costChart(agent.Tiers(r.work.Draft()), columnWidth-4), columnWidth, 5)
	}
	files, _ := r.pane(filesPart, r.tabs(0, filesPart), columnWidth, (height-len(cost)+1)/2)
	history, _ := r.pane(historyPart, r.tabs(0, historyPart), columnWidth, height-len(cost)-len(files))
	return slices.Concat(files, history, cost)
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
