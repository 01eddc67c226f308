package workflow

import (
	"fmt"
	"io"
	"os"
	"strings"

	"skills-tui/draft"
	"skills-tui/termtext"
)

// unsavedText is what the user would lose: what they said, and each file that differs from the disk.
func (w *Work) unsavedText() string {
	var out strings.Builder
	section := func(name, text string) {
		if text != "" {
			out.WriteString("=== " + name + " ===\n" + strings.TrimSuffix(text, "\n") + "\n")
		}
	}
	section("idea", w.Request.Idea)
	section("when", strings.Join(w.Request.When, "\n"))
	for _, a := range w.Request.Answers {
		section("answer: "+a.Question, a.Text)
	}
	section("note", w.Note)
	if w.Unfinished != nil {
		section("unfinished reply", strings.Join(w.Unfinished.Partial.Replies, "\n"))
	}
	for _, change := range draft.Diff(w.base, w.Draft()) {
		section("file: "+change.Path, change.New.Data)
	}
	return out.String()
}

// rescue writes the unsaved text to a private temporary file, for when the state folder fails.
func (w *Work) rescue() (path string, err error) {
	file, err := os.CreateTemp("", "skills-tui-draft-*.txt")
	if err != nil {
		return "", err
	}
	defer file.Close()
	if _, err := file.WriteString(w.unsavedText()); err != nil {
		return "", err
	}
	return file.Name(), file.Sync()
}

// PutAway closes the work at the end of the program, and says on out what became
// of it. If no disk takes it, the terminal is the last place left.
func (w *Work) PutAway(out io.Writer) error {
	err := w.Close()
	if err == nil {
		if w.Unsaved() && !w.env.ReadOnly {
			_, _ = fmt.Fprintln(out, "Your draft is kept. Start skills-tui to resume it.")
		}
		return nil
	}
	if path, rescueErr := w.rescue(); rescueErr == nil {
		return fmt.Errorf("the draft could not be kept as usual, so it is in %s: %w", path, err)
	}
	_, _ = io.WriteString(out, termtext.Safe(w.unsavedText()))
	return fmt.Errorf("the draft could not be kept, so it is printed above: %w", err)
}
