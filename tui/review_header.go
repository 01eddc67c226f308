package tui

import (
	"fmt"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"skills-tui/draft"
	"skills-tui/termtext"
	"skills-tui/tui/editor"
	"skills-tui/validate"
)

// headerField edits one frontmatter field.
type headerField struct {
	*field
	r   *review
	key string
	// Each key is applied to the draft as it was before the first, so typing
	// a value back restores the bytes that it was written in.
	before, produced draft.Draft
}

func (r *review) newHeaderField(key string) *headerField {
	h := &headerField{field: r.u.newField(editor.Options{SingleLine: true, Placeholder: "missing"}, ""), r: r, key: key}
	h.edited = h.store
	return h
}

func (h *headerField) value(d draft.Draft) string { return draft.OneLine(d.Doc().Scalar(h.key)) }

func (h *headerField) store(text string, bulk bool) tea.Cmd {
	w := h.r.work
	if !w.Draft().Equal(h.produced) {
		h.before = w.Draft()
	}
	d, err := h.before, error(nil)
	if text = draft.OneLine(text); text != h.value(d) {
		d, err = d.Set(h.key, draft.String(text))
	}
	if err != nil {
		h.r.u.warn(sentence(err.Error()))
		h.set(h.value(w.Draft()))
		return nil
	}
	h.produced = d
	h.r.record("edited "+h.key, d, bulk)
	return nil
}

// record makes an edit an undo step of its own, or part of a burst of typing.
func (r *review) record(label string, d draft.Draft, bulk bool) {
	if bulk {
		r.work.Edit(label, d)
	} else {
		r.work.Type(label, d)
	}
}

func (h *headerField) sync() {
	if value := h.value(h.r.work.Draft()); value != draft.OneLine(h.Text()) {
		h.set(value)
		h.park(h.r.field() == h.field)
	}
}

// park puts the cursor at the end, ready to type, or at the start, so that the start shows.
func (h *headerField) park(focused bool) {
	if h.SetOffset(0); focused {
		h.SetOffset(len(h.Text()))
	}
}

// The label's column holds the counter too, and the last cells mark a description that goes on.
const labelWidth, moreWidth = 15, 2

// descriptionRows is how many rows the description takes: more while it has the focus.
func (r *review) descriptionRows(width, height int) int {
	most := 2
	if r.focus == descriptionPart {
		most = height / 3
	} else if height > 30 {
		most = 3
	}
	r.description.SetSize(width-labelWidth-moreWidth, most)
	return max(r.description.RowCount(most), 2)
}

// header draws the name and the description.
func (r *review) header(width, descriptionRows int) ([]string, *point) {
	label := func(p part) string {
		if r.focus == p {
			return fit(pointer(true, true)+strong.on(p.String()), labelWidth)
		}
		return fit("  "+faint.on(p.String()), labelWidth)
	}
	status, severity := r.work.NameStatus(r.u.installed)
	if mark, colour := severityMark(severity); severity != "" {
		room := max(width-labelWidth-cells(r.name.Text())-5, (width-labelWidth)/2)
		status = colour.on(clip(mark+" "+termtext.Line(status), room))
	} else if status != "" {
		status = good.on("✓ " + status)
	}
	name, cursor := r.name.draw(width-labelWidth-cells(status)-2, 1)
	rows := []string{label(namePart) + name[0] + " " + status + " "}

	count := utf8.RuneCountInString(r.work.Draft().Description())
	counter := faint.on(fmt.Sprintf("%d/%d", count, validate.MaxDescription))
	if count == 0 || count > validate.MaxDescription {
		counter = bad.on(fmt.Sprintf("%d/%d", count, validate.MaxDescription))
	}
	description, at := r.description.draw(width-labelWidth-moreWidth, descriptionRows)
	leads := block([]string{label(descriptionPart), "  " + counter}, labelWidth, descriptionRows)
	for i, row := range description {
		if i == descriptionRows-1 && r.focus != descriptionPart && r.description.RowCount(descriptionRows+1) > descriptionRows {
			row = strings.TrimRight(row, " ") + faint.on(" …")
		}
		rows = append(rows, fit(leads[i]+row, width))
	}
	if r.focus == descriptionPart {
		cursor = at.shift(0, 1)
	}
	return rows, cursor.shift(labelWidth, 0)
}
