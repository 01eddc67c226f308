package editor

import "strings"

// indent moves the selected lines or a list item in by one level. Elsewhere it
// types one level at the cursor.
func (e *Editor) indent() Result {
	if !e.opts.Gutter {
		return Result{}
	}
	from, _ := e.selected()
	unit := e.indentUnit()
	if it, ok := e.itemAt(from.line); ok {
		// Markdown nests an item only if it reaches the text of the one above.
		if above, ok := e.itemAbove(from.line, it.depth); ok && unit != "\t" {
			parent, _ := parseItem(above)
			unit = spaces(max(columns(above[:parent.body])-it.depth, 2))
		}
	} else if !e.HasSelection() {
		return e.insert(unit, Typed)
	}
	return e.reindent(func(text string) (int, string) {
		if text == "" {
			return 0, ""
		}
		return 0, unit
	})
}

func (e *Editor) outdent() Result {
	if !e.opts.Gutter {
		return Result{}
	}
	from, _ := e.selected()
	level := columns(e.indentUnit())
	if it, ok := e.itemAt(from.line); ok {
		if parent, ok := e.itemAbove(from.line, it.depth-1); ok {
			level = it.depth - columns(indentOf(parent))
		}
	}
	return e.reindent(func(text string) (int, string) {
		n := 0
		for n < len(text) && isBlank(text[n]) && columns(text[:n]) < level {
			n++
		}
		return n, ""
	})
}

// reindent changes the start of each selected line, and keeps the selection.
func (e *Editor) reindent(change func(text string) (drop int, add string)) Result {
	from, to := e.selected()
	if to.line > from.line && to.col == 0 {
		to.line--
	}
	selected, anchor, cursor := e.HasSelection(), e.anchor, e.cursor
	var out strings.Builder
	changed := false
	for i := from.line; i <= to.line; i++ {
		drop, add := change(e.content(i))
		changed = changed || drop > 0 || add != ""
		out.WriteString(add)
		out.WriteString(e.lines[i].raw[drop:])
		for _, p := range []*pos{&anchor, &cursor} {
			if p.line == i && (p.col > 0 || !selected) {
				p.col = max(p.col-drop, 0) + len(add)
			}
		}
	}
	if !changed {
		return Result{Outcome: Moved} // still the editor's key: it must not change panes
	}
	top := e.top
	old, isItem := e.itemAt(from.line)
	e.replace(pos{line: from.line}, e.after(e.endOf(to.line)), out.String())
	e.cursor, e.top = e.snap(cursor), top
	if !selected {
		if isItem {
			e.relevel(old)
		}
		return Result{Outcome: Typed}
	}
	e.selectRange(e.snap(anchor), e.cursor)
	return Result{Outcome: Bulk}
}

// indentUnit is one level of indent as this file writes it.
func (e *Editor) indentUnit() string {
	if e.language == tabbed {
		return "\t"
	}
	for i := range e.lines {
		text := e.content(i)
		switch indent := indentOf(text); {
		case indent == text:
		case e.language == markdown:
			if _, isItem := parseItem(text); isItem && indent == "\t" {
				return indent
			}
		case indent == "\t", indent == "  ", indent == "    ":
			return indent
		}
	}
	if e.language == python {
		return "    "
	}
	return "  "
}
