package editor

import "strings"

// edit replaces a range for a key and leaves the cursor after the new text.
func (e *Editor) edit(from, to pos, text string, outcome Outcome) Result {
	if from == to && text == "" {
		return Result{}
	}
	e.cursor = e.replace(from, to, text)
	return Result{Outcome: outcome}
}

// insert puts text in place of the selection, or at the cursor.
func (e *Editor) insert(text string, outcome Outcome) Result {
	from, to := e.selected()
	if from != to {
		outcome = Bulk
	}
	return e.edit(from, to, text, outcome)
}

// paste inserts text with this file's line endings. Terminals send CR for each.
func (e *Editor) paste(text string) Result {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	ending := e.endingAt(e.cursor.line)
	if e.opts.SingleLine {
		text, ending = strings.Trim(text, "\n"), " "
	}
	if text == "" {
		return Result{}
	}
	return e.insert(strings.ReplaceAll(text, "\n", ending), Bulk)
}

// erase deletes the selection, or else as far as a motion goes.
func erase(m motion, outcome Outcome) Action {
	return func(e *Editor) Result {
		if e.HasSelection() {
			return e.insert("", Bulk)
		}
		from, to := e.cursor, m(e)
		if to.compare(from) < 0 {
			from, to = to, from
		}
		return e.edit(from, to, "", outcome)
	}
}

func (e *Editor) margin() pos { return pos{line: e.cursor.line} }

// restOfLine reaches the line's end, or from there the next line.
func (e *Editor) restOfLine() pos {
	if end := e.lineEnd(); end != e.cursor {
		return end
	}
	return e.charRight()
}

// newline breaks the line, keeping its indent and carrying on a list.
func (e *Editor) newline() Result {
	if e.opts.SingleLine {
		return Result{}
	}
	from, _ := e.selected()
	text := e.content(from.line)
	if item, ok := e.itemAt(from.line); ok && !e.HasSelection() && from.col >= item.text {
		return e.continueList(item)
	}
	return e.insert(e.endingAt(from.line)+indentOf(text[:from.col]), Typed)
}
