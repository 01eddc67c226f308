package draft

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Change says what happened to a file.
type Change uint8

const (
	Modified Change = iota
	Added
	Removed
)

// FileDiff is the difference in one file. A file that isn't text, or whose
// text is the same, has no hunks.
type FileDiff struct {
	Path     string
	Change   Change
	Old, New File
	Hunks    []Hunk
}

// Hunk is a run of changed lines with the lines around it.
type Hunk struct {
	OldStart, NewStart int // of the first line, from 1
	Lines              []DiffLine
	edits              []udiff.Edit
}

// DiffLine is one line of a hunk, with its own ending.
type DiffLine struct {
	Op   byte // ' ', '-' or '+'
	Text string
}

const contextLines = 2

// Diff returns what turns a into b, sorted by path.
func Diff(a, b Draft) []FileDiff {
	var diffs []FileDiff
	for _, old := range a.files {
		if now, kept := b.File(old.Path); !kept {
			diffs = append(diffs, FileDiff{Path: old.Path, Change: Removed, Old: old})
		} else if now != old {
			diffs = append(diffs, FileDiff{Path: old.Path, Old: old, New: now})
		}
	}
	for _, now := range b.files {
		if _, had := a.File(now.Path); !had {
			diffs = append(diffs, FileDiff{Path: now.Path, Change: Added, New: now})
		}
	}
	slices.SortFunc(diffs, func(x, y FileDiff) int { return strings.Compare(x.Path, y.Path) })
	for i, d := range diffs {
		if d.Old.Kind == Text && d.New.Kind == Text {
			diffs[i].Hunks = hunks(d.Old.Data, udiff.Lines(d.Old.Data, d.New.Data))
		}
	}
	return diffs
}

// hunks groups whole-line edits that lie close together.
func hunks(old string, edits []udiff.Edit) []Hunk {
	var out []Hunk
	add := func(op byte, lines []string) {
		h := &out[len(out)-1]
		for _, line := range lines {
			h.Lines = append(h.Lines, DiffLine{op, line})
		}
	}
	split := func(s string) []string { return slices.Collect(strings.Lines(s)) }
	at, oldLine, newLine := 0, 1, 1
	for _, e := range edits {
		same, removed, added := split(old[at:e.Start]), split(old[e.Start:e.End]), split(e.New)
		oldLine, newLine = oldLine+len(same), newLine+len(same)
		if len(out) == 0 || len(same) > 2*contextLines {
			if len(out) > 0 {
				add(' ', same[:contextLines])
			}
			same = same[max(0, len(same)-contextLines):]
			out = append(out, Hunk{OldStart: oldLine - len(same), NewStart: newLine - len(same)})
		}
		add(' ', same)
		add('-', removed)
		add('+', added)
		out[len(out)-1].edits = append(out[len(out)-1].edits, e)
		at, oldLine, newLine = e.End, oldLine+len(removed), newLine+len(added)
	}
	if len(out) > 0 {
		rest := split(old[at:])
		add(' ', rest[:min(len(rest), contextLines)])
	}
	return out
}

// Pick applies to a the parts of its diff that accept chooses. A file without
// hunks, or one that is added or removed, is asked about once, as hunk 0.
func Pick(a Draft, diffs []FileDiff, accept func(file, hunk int) bool) Draft {
	for i, d := range diffs {
		switch {
		case d.Change == Modified && len(d.Hunks) > 0:
			var edits []udiff.Edit
			for j, h := range d.Hunks {
				if accept(i, j) {
					edits = append(edits, h.edits...)
				}
			}
			if len(edits) > 0 {
				a = a.WithFile(d.New.holding(splice(d.Old.Data, edits)))
			}
		case !accept(i, 0):
		case d.Change == Removed:
			a = a.Without(d.Path)
		default:
			a = a.WithFile(d.New)
		}
	}
	return a
}

// splice applies sorted edits that don't overlap.
func splice(text string, edits []udiff.Edit) string {
	var out strings.Builder
	at := 0
	for _, e := range edits {
		out.WriteString(text[at:e.Start] + e.New)
		at = e.End
	}
	return out.String() + text[at:]
}

// Merge brings what theirs changed in base into mine. Where both changed the
// same lines mine stays, and the file is named among the conflicts.
func Merge(base, mine, theirs Draft) (merged Draft, conflicts []string) {
	merged = mine
	for _, d := range Diff(base, theirs) {
		now, exists := mine.File(d.Path)
		switch {
		case now == d.New:
		case now == d.Old && d.Change == Removed:
			merged = merged.Without(d.Path)
		case now == d.Old:
			merged = merged.WithFile(d.New)
		case exists && now.Kind == Text && d.Change == Modified && len(d.Hunks) > 0:
			text, clean := mergeText(d.Old.Data, now.Data, d.New.Data)
			merged = merged.With(d.Path, text)
			if !clean {
				conflicts = append(conflicts, d.Path)
			}
		default:
			conflicts = append(conflicts, d.Path)
		}
	}
	return merged, conflicts
}

func mergeText(base, mine, theirs string) (text string, clean bool) {
	own := udiff.Lines(base, mine)
	edits, clean := slices.Clone(own), true
	for _, e := range udiff.Lines(base, theirs) {
		i := slices.IndexFunc(own, func(o udiff.Edit) bool { return o.Start == e.Start || o.Start < e.End && e.Start < o.End })
		if i < 0 {
			edits = append(edits, e)
		} else if own[i] != e {
			clean = false
		}
	}
	slices.SortFunc(edits, func(a, b udiff.Edit) int { return a.Start - b.Start })
	return splice(base, edits), clean
}

// Follow returns where an offset in old lies once the text has become now, so a cursor can stay put.
func Follow(old, now string, offset int) int {
	moved := offset
	for _, e := range udiff.Lines(old, now) {
		if e.End <= offset {
			moved += len(e.New) - (e.End - e.Start)
		} else if e.Start < offset {
			moved -= max(offset-e.Start-len(e.New), 0)
		}
	}
	return moved
}

// Unified writes diffs in the format of diff -u.
func Unified(diffs []FileDiff) string {
	var out strings.Builder
	for _, d := range diffs {
		from, to := "a/"+d.Path, "b/"+d.Path
		switch d.Change {
		case Added:
			from = "/dev/null"
		case Removed:
			to = "/dev/null"
		}
		if d.Change == Modified && d.Old.Mode != d.New.Mode {
			fmt.Fprintf(&out, "mode of %s: %04o to %04o\n", d.Path, d.Old.Mode.Perm(), d.New.Mode.Perm())
		}
		if d.Old.Kind != Text || d.New.Kind != Text {
			fmt.Fprintf(&out, "Binary files %s and %s differ\n", from, to)
		} else if len(d.Hunks) > 0 {
			text, _ := udiff.ToUnified(from, to, d.Old.Data, udiff.Lines(d.Old.Data, d.New.Data), udiff.DefaultContextLines)
			out.WriteString(text)
		}
	}
	return out.String()
}
