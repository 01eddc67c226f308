package tui

import (
	"slices"

	"skills-tui/draft"
	"skills-tui/termtext"
)

// diffView shows what has changed, and takes any hunk or file back out.
type diffView struct {
	r        *review
	from     draft.Draft
	label    string
	diffs    []draft.FileDiff
	hunks    []hunkAt
	rejected map[hunkAt]bool
	shown    draft.Draft // the draft that these choices give
	at       int
	drawn    memo[[2]int, [][]string] // each hunk's rows, by width and version
	version  int
	scroll
	follow bool // bring the current hunk into sight
}

type hunkAt struct{ file, hunk int }

// update compares afresh, unless the draft has changed only through this pane.
func (v *diffView) update() {
	w := v.r.work
	from, label := w.Baseline()
	if v.version > 0 && (v.shown.Equal(w.Draft()) || v.r.isTyping && v.r.settling.waiting) && v.from.Equal(from) {
		return
	}
	v.from, v.label, v.shown, v.diffs = from, label, w.Draft(), draft.Diff(from, w.Draft())
	v.hunks, v.rejected, v.at, v.top = nil, map[hunkAt]bool{}, 0, 0
	for i, d := range v.diffs {
		for j := range max(len(d.Hunks), 1) {
			v.hunks = append(v.hunks, hunkAt{i, j})
		}
	}
	v.version++
}

// toggle flips the current hunk, or its whole file.
func (v *diffView) toggle(wholeFile bool) {
	if v.update(); len(v.hunks) == 0 {
		return
	}
	current := v.hunks[v.at]
	reject := !v.rejected[current]
	for _, h := range v.hunks {
		if h == current || wholeFile && h.file == current.file {
			v.rejected[h] = reject
		}
	}
	v.shown = draft.Pick(v.from, v.diffs, func(file, hunk int) bool { return !v.rejected[hunkAt{file, hunk}] })
	label := "accepted a change to "
	if reject {
		label = "rejected a change to "
	}
	v.r.work.Edit(label+v.diffs[current.file].Path, v.shown)
	v.version++
}

// move goes to another hunk, once the rest of a tall one has been scrolled through.
func (v *diffView) move(by int) {
	rows := v.drawn.value
	start := 0
	for _, own := range rows[:min(v.at, len(rows))] {
		start += len(own)
	}
	if v.at < len(rows) && (by == 1 && start+len(rows[v.at]) > v.top+v.height || by == -1 && start < v.top) {
		v.by(by * max(v.height/2, 1))
		return
	}
	v.at, v.follow = max(min(v.at+by, len(v.hunks)-1), 0), true
}

func (v *diffView) bindings() []binding {
	if v.r.work.Running() != nil {
		return nil
	}
	v.update()
	none := unless(len(v.hunks) > 0, "Nothing has changed")
	hint := "reject"
	if none == "" && v.rejected[v.hunks[v.at]] {
		hint = "accept"
	}
	return slices.Concat([]binding{
		{keys: "space", label: "Reject or accept the change", hint: when(none == "", hint), why: none, run: do(func() { v.toggle(false) })},
		{keys: "d", label: "Reject or accept the whole file", hint: when(none == "", hint+" file"), why: none, run: do(func() { v.toggle(true) })},
		{keys: "enter", label: "Go to the change", why: none, run: do(v.visit)},
	}, movement(v.move, func() int { return 4 }))
}

func (v *diffView) visit() {
	if v.update(); len(v.hunks) == 0 {
		return
	}
	h, s := v.hunks[v.at], v.r.source
	d := v.diffs[h.file]
	if _, exists := v.r.work.Draft().File(d.Path); exists {
		if s.open(d.Path); len(d.Hunks) > 0 {
			s.goTo(firstChanged(d.Hunks[h.hunk]))
		}
	}
	v.r.focusOn(sourcePart)
}

func (v *diffView) draw(width int) [][]string {
	drawn := make([][]string, len(v.hunks))
	for i, h := range v.hunks {
		d := v.diffs[h.file]
		state := good.on("✓ ")
		if v.rejected[h] {
			state = caution.on("✗ rejected ")
		}
		drawn[i] = []string{state + diffHeading(d)}
		if len(d.Hunks) > 0 {
			drawn[i][0] += "  " + faint.on(hunkHeading(d.Hunks[h.hunk]))
			drawn[i] = append(drawn[i], hunkRows(d.Hunks[h.hunk], width-2, v.rejected[h])...)
		}
		drawn[i] = append(drawn[i], "")
	}
	return drawn
}

func (v *diffView) view(width, height int) (rows []string, note string) {
	if p := v.r.progress; v.r.work.Running() != nil && p != nil {
		if rows = append(p.stages(), ""); p.notice != "" {
			rows = append(rows, caution.wrap(p.notice, width)...)
		}
		return append(rows, p.arriving(width, height-len(rows))...), ""
	}
	if v.update(); len(v.hunks) == 0 {
		return faint.wrap("No difference from "+v.label+".", width), ""
	}
	for i, own := range v.drawn.get([2]int{width, v.version}, func() [][]string { return v.draw(width) }) {
		if i == v.at && v.follow {
			v.show(len(rows), len(rows)+len(own), height)
		}
		rows = append(rows, prefix(pointer(i == v.at, v.r.focus == diffPart), own)...)
	}
	v.follow = false
	return v.window(rows, height), faint.on(termtext.Count(len(v.hunks), "change"))
}
