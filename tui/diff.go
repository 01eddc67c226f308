package tui

import (
	"fmt"
	"slices"
	"strings"

	"skills-tui/draft"
	"skills-tui/termtext"
)

// diffRowLimit keeps a huge change from stalling the screen.
const diffRowLimit = 2000

// diffRows draws whole diffs, for a question.
func diffRows(diffs []draft.FileDiff, width int) []string {
	var rows []string
	for _, d := range diffs {
		rows = append(rows, diffHeading(d))
		for _, h := range d.Hunks {
			if len(rows) < diffRowLimit {
				rows = append(append(rows, faint.on(hunkHeading(h))), hunkRows(h, width, false)...)
			}
		}
	}
	return rows
}

func diffHeading(d draft.FileDiff) string {
	note := ""
	switch {
	case d.Change == draft.Added:
		note = good.on("  added")
	case d.Change == draft.Removed:
		note = bad.on("  removed")
	case d.Old.Data == d.New.Data && d.Old.Mode != d.New.Mode:
		note = faint.on(fmt.Sprintf("  mode %o to %o", d.Old.Mode, d.New.Mode))
	case len(d.Hunks) == 0:
		note = faint.on("  changed, not text")
	}
	return bold.on(termtext.Line(d.Path)) + note
}

// firstChanged is the number of the line at which a hunk's context ends.
func firstChanged(h draft.Hunk) int {
	return h.NewStart + slices.IndexFunc(h.Lines, func(l draft.DiffLine) bool { return l.Op != ' ' })
}

func hunkHeading(h draft.Hunk) string { return fmt.Sprintf("line %d", firstChanged(h)) }

func hunkRows(h draft.Hunk, width int, muted bool) []string {
	var rows []string
	for i, line := range h.Lines {
		if len(rows) >= diffRowLimit {
			return append(rows, faint.on("  and "+termtext.Count(len(h.Lines)-i, "more line")))
		}
		colour := faint
		if line.Op == '+' && !muted {
			colour = good
		} else if line.Op == '-' && !muted {
			colour = bad
		}
		text := strings.TrimRight(line.Text, "\r\n")
		for _, row := range hang(string(line.Op)+" ", text[:min(len(text), 1<<14)], width) {
			rows = append(rows, colour.on(row))
		}
	}
	return rows
}
