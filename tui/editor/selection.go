package editor

// Clipboard holds the last cut or copy. Terminals rarely let a program read
// their clipboard, so ctrl+v pastes from here.
type Clipboard struct {
	text   string
	ending string // of the text that it came from
}

// HasSelection reports whether any text is selected.
func (e *Editor) HasSelection() bool { return e.selecting && e.anchor != e.cursor }

// Marking reports whether ctrl+space is on, so that plain movement selects.
func (e *Editor) Marking() bool { return e.marking }

// ClearSelection drops the selection and the mark, and reports whether there
// was either: the host's Esc does this first.
func (e *Editor) ClearSelection() bool {
	had := e.HasSelection() || e.marking
	e.selecting, e.marking = false, false
	return had
}

// Selection returns the selected text.
func (e *Editor) Selection() string { return e.between(e.selected()) }

// selected gives the selection in order, or the cursor twice.
func (e *Editor) selected() (from, to pos) {
	switch {
	case !e.selecting:
		return e.cursor, e.cursor
	case e.anchor.compare(e.cursor) < 0:
		return e.anchor, e.cursor
	}
	return e.cursor, e.anchor
}

func (e *Editor) selectRange(anchor, cursor pos) {
	e.anchor, e.cursor, e.selecting, e.marking = anchor, cursor, true, false
}

func (e *Editor) selectAll() Result {
	e.selectRange(pos{}, e.end())
	return Result{Outcome: Moved}
}

func (e *Editor) toggleMark() Result {
	on := !e.marking
	e.anchor, e.selecting, e.marking = e.cursor, on, on
	return Result{Outcome: Moved}
}

// Copy copies the selection, or the line when nothing is selected.
func (e *Editor) Copy() Result {
	text := e.between(e.selectedOrLine())
	if text == "" || e.opts.Masked {
		return Result{}
	}
	*e.opts.Clipboard = Clipboard{text: text, ending: e.endingAt(e.cursor.line)}
	e.ClearSelection()
	return Result{Outcome: Moved, Copied: text}
}

func (e *Editor) cut() Result {
	from, to := e.selectedOrLine()
	copied := e.Copy().Copied
	result := e.edit(from, to, "", Bulk)
	result.Copied = copied
	return result
}

func (e *Editor) selectedOrLine() (from, to pos) {
	if e.HasSelection() {
		return e.selected()
	}
	return pos{line: e.cursor.line}, e.after(e.lineEnd())
}

func (e *Editor) pasteClipboard() Result {
	clip := e.opts.Clipboard
	if clip.text != "" && clip.ending == e.endingAt(e.cursor.line) && !e.opts.SingleLine {
		return e.insert(clip.text, Bulk) // a cut and a paste move the exact bytes
	}
	return e.paste(clip.text)
}
