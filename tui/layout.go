package tui

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"skills-tui/termtext"
)

// Screens are lists of rows. A row may hold styles, but any text from a file,
// a model or a server must have passed through termtext first.

func cells(row string) int { return ansi.StringWidthWc(row) }

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// clip shortens a row that is wider than width, marking the cut.
func clip(row string, width int) string {
	if cells(row) <= width {
		return row
	}
	// TruncateWc first asks whether the row fits by graphemes, which a joined emoji can while it doesn't by cells.
	return ansi.TruncateWc(row+spaces(width+1), max(width, 0), "…")
}

// clipStart is clip for a path, whose end says the most.
func clipStart(row string, width int) string {
	if cells(row) <= width {
		return row
	}
	return clip("…"+lastCells(row, width-1), width)
}

// lastCells returns the end of a row, with spaces for a wide character that lies across the cut.
func lastCells(row string, width int) string {
	for cut := cells(row) - width; width > 0; cut++ {
		if end := ansi.TruncateLeftWc(row, max(cut, 0), ""); cells(end) <= width {
			return spaces(width-cells(end)) + end
		}
	}
	return ""
}

// fit makes a row exactly width cells wide.
func fit(row string, width int) string {
	n := cells(row)
	if n > width {
		row = clip(row, width)
		n = cells(row)
	}
	return row + spaces(width-n)
}

// spread puts left and right at the two ends of a row. Left gives way first.
func spread(left, right string, width int) string {
	if right == "" || cells(right)+2 > width {
		return fit(left, width)
	}
	return fit(left, width-cells(right)-1) + " " + right
}

// block makes exactly height rows of exactly width cells.
func block(rows []string, width, height int) []string {
	out := make([]string, max(height, 0))
	empty := spaces(width)
	for i := range out {
		if out[i] = empty; i < len(rows) && rows[i] != "" {
			out[i] = fit(rows[i], width)
		}
	}
	return out
}

// beside joins blocks of the same height from left to right.
func beside(blocks ...[]string) []string {
	out := make([]string, len(blocks[0]))
	parts := make([]string, len(blocks))
	for y := range out {
		for i, b := range blocks {
			parts[i] = b[y]
		}
		out[y] = strings.Join(parts, "")
	}
	return out
}

// wrap makes any text safe and breaks it into rows.
func wrap(text string, width int) []string {
	var rows []string
	for line := range strings.SplitSeq(strings.ReplaceAll(termtext.Safe(text), "\t", "    "), "\n") {
		for more := true; more; more = line != "" {
			end := rowEnd(line, max(width, 2))
			rows, line = append(rows, strings.TrimRight(line[:end], " ")), strings.TrimLeft(line[end:], " ")
		}
	}
	return rows
}

// rowEnd returns how many bytes of a line go on its first row. Unlike ansi.Wrap
// it doesn't break at a hyphen, which nearly every skill's name and path has.
func rowEnd(line string, width int) int {
	used, lastBreak := 0, 0
	for at := 0; at < len(line); {
		cluster, n := ansi.FirstGraphemeCluster(line[at:], ansi.WcWidth)
		if at > 0 && (n > 1 || cluster == " " && line[at-1] != ' ') { // Chinese and Japanese break anywhere
			lastBreak = at
		}
		if used += n; used > width && at > 0 {
			return cmp.Or(lastBreak, at)
		}
		at += len(cluster)
	}
	return len(line)
}

// wrap is the function wrap with every row in this style.
func (s style) wrap(text string, width int) []string {
	rows := wrap(text, width)
	for i := range rows {
		rows[i] = s.on(rows[i])
	}
	return rows
}

// hang wraps text after a lead, such as a mark or a label, and indents the rest to match.
func hang(lead, text string, width int) []string {
	return prefix(lead, wrap(text, width-cells(lead)))
}

// prefix puts lead before the first row and as much space before the others.
func prefix(lead string, rows []string) []string {
	out, rest := make([]string, len(rows)), spaces(cells(lead))
	for i, row := range rows {
		out[i], lead = lead+row, rest
	}
	return out
}

// box is a rounded border with words in its top edge.
type box struct {
	title, note string // left and right
	focused     bool
}

// heading is a box's title. Brackets show the focus where there is no colour.
func heading(text string, focused bool) string {
	if focused {
		return strong.on("[" + text + "]")
	}
	return text
}

// tabName is one of several titles of a box.
func tabName(name string, current, focused bool) string {
	switch {
	case !current:
		return faint.on(name)
	case focused:
		return heading(name, true)
	}
	return bold.on(name)
}

// draw puts the border around any rows. Its inside is width-4 by height-2.
func (b box) draw(rows []string, width, height int) []string {
	return b.around(block(rows, width-4, height-2), width)[:max(height, 0)]
}

// around is draw for rows that are already exactly width-4 cells wide.
func (b box) around(rows []string, width int) []string {
	edge := faint
	if b.focused {
		edge = accent
	}
	title, note := "", ""
	if b.title != "" {
		title = " " + clip(b.title, width-6) + " "
	}
	if room := width - 7 - cells(title); b.note != "" && room >= min(cells(b.note), 10) {
		note = " " + clipStart(b.note, room) + " "
	}
	line := strings.Repeat("─", max(width-4-cells(title)-cells(note), 0))
	out := make([]string, 0, len(rows)+2)
	out = append(out, edge.on("╭─")+title+edge.on(line)+note+edge.on("─╮"))
	side := edge.on("│")
	for _, row := range rows {
		out = append(out, side+" "+row+" "+side)
	}
	return append(out, edge.on("╰"+strings.Repeat("─", max(width-2, 0))+"╯"))
}

// caption puts words at the right of a box's bottom edge.
func caption(box []string, text string) []string {
	last := len(box) - 1
	if room := cells(box[last]) - cells(text) - 4; text != "" && room > 1 {
		box[last] = ansi.TruncateWc(box[last], room, "") + " " + text + " " + ansi.TruncateLeftWc(box[last], cells(box[last])-2, "")
	}
	return box
}

// overlay draws rows over a dimmed screen, with their top left corner at x, y.
func overlay(base, rows []string, x, y int) []string {
	out := make([]string, len(base))
	for i, row := range base {
		row = ansi.Strip(row)
		if i < y || i >= y+len(rows) {
			out[i] = faint.on(row)
			continue
		}
		end := x + cells(rows[i-y])
		out[i] = faint.on(fit(ansi.TruncateWc(row, x, ""), x)) + rows[i-y] + faint.on(lastCells(row, cells(row)-end))
	}
	return out
}

// bar draws value out of total in width cells. Any value above zero shows.
func bar(value, total, width int) string {
	filled := 0
	if total > 0 && value > 0 {
		filled = min(max(value*width/total, 1), width)
	}
	return accent.on(strings.Repeat("━", max(filled, 0))) + faint.on(strings.Repeat("─", max(width-filled, 0)))
}

func clock(d time.Duration) string {
	return fmt.Sprintf("%d:%02d", int(d.Minutes()), int(d.Seconds())%60)
}

// spinEvery is slow enough to cost nothing over SSH.
const spinEvery = 250 * time.Millisecond

func spinner(elapsed time.Duration) string {
	return accent.on([]string{"◐", "◓", "◑", "◒"}[elapsed/spinEvery%4])
}

func ago(t time.Time) string {
	switch d := time.Since(t); {
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return termtext.Count(int(d.Minutes()), "minute") + " ago"
	case d < 48*time.Hour:
		return termtext.Count(int(d.Hours()), "hour") + " ago"
	}
	return t.Local().Format("2 Jan 2006")
}
