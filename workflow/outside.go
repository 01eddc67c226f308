package workflow

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"skills-tui/draft"
	"skills-tui/termtext"
)

// OutsideEdit is a text that has been handed to the user's own editor. It is
// stored with the work, so what they wrote there survives a dropped connection.
type OutsideEdit struct {
	Path string `json:"path"` // in the draft; "" for the idea
	Copy string `json:"copy"` // on disk
}

// HandOut copies a file of the draft, or the idea, to where an editor can open it.
func (w *Work) HandOut(file string) (copyPath string, err error) {
	if err := w.env.Writable(); err != nil {
		return "", err
	}
	name, text := "idea.md", w.Request.Idea
	if file != "" {
		f, ok := w.Draft().File(file)
		if !ok || f.Kind != draft.Text && f.Kind != draft.Binary {
			return "", fmt.Errorf("%s is not a file that has been opened here; edit it where it lies", file)
		}
		name, text = path.Base(file), f.Data
	}
	if !filepath.IsLocal(name) || filepath.Base(name) != name || name == "." { // a bad path from a model
		name = "file.txt"
	}
	editing := filepath.Join(w.env.Places.StateDir, "editing")
	if err := os.MkdirAll(editing, 0o700); err != nil {
		return "", err
	}
	// A folder of its own each time, so that a text which couldn't be taken back is never written over.
	dir, err := os.MkdirTemp(editing, w.id+"-")
	if err != nil {
		return "", err
	}
	copyPath = filepath.Join(dir, name)
	if err := os.WriteFile(copyPath, []byte(text), 0o600); err != nil {
		return "", err
	}
	w.Outside = &OutsideEdit{file, copyPath}
	w.Touch()
	return copyPath, w.Keep().Write()
}

// TakeBack brings in what the editor wrote, as one undo step.
func (w *Work) TakeBack() error {
	edit := w.Outside
	if edit == nil {
		return nil
	}
	w.Outside = nil
	w.Touch()
	if info, err := os.Stat(edit.Copy); err == nil && info.Size() > draft.MaxText {
		return fmt.Errorf("the edited text is over the limit of %s; it is still in %s", termtext.Bytes(draft.MaxText), edit.Copy)
	}
	text, err := os.ReadFile(edit.Copy)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("the edited text stays where it is: %w", err)
	case edit.Path == "":
		idea, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), text)
		if err != nil {
			return fmt.Errorf("the idea was not saved as UTF-8; it is still in %s", edit.Copy)
		}
		w.Request.Idea = string(idea)
	default:
		w.Edit("edited "+edit.Path+" outside", w.Draft().With(edit.Path, string(text)))
	}
	if err := w.Keep().Write(); err != nil {
		return err // the copy stays until its text is stored
	}
	if w.env.ReadOnly || !strings.HasPrefix(filepath.Base(filepath.Dir(edit.Copy)), w.id) {
		return nil // the stored work that it belongs to still needs it
	}
	_ = os.Remove(edit.Copy)
	_ = os.Remove(filepath.Dir(edit.Copy)) // unless the editor left a swap file there
	return nil
}
