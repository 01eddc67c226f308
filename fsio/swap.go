package fsio

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// swap trades what is at a path for what waits in a slot of a staging folder.
// Either may be nothing. The old content ends up in the slot, so a swap can be
// undone, and the fingerprints tell after a crash how far it got.
type swap struct {
	Base   verbatim `json:"base"` // the folder that holds both
	Path   verbatim `json:"path"`
	Slot   verbatim `json:"slot"`
	Before string   `json:"before"`
	After  string   `json:"after"`
	// Plain makes this a plain rename: the slot is the folder's old name.
	Plain bool `json:"plain,omitempty"`
}

type renameKind int

const (
	noReplace renameKind = iota
	exchange
)

// swapper is a swap with its base folder open.
type swapper struct {
	*Store
	swap
	root *os.Root
	// aside holds the old content between two plain renames.
	path, slot, aside string
}

func (s *Store) withSwap(w swap, do func(swapper) error) error {
	root, err := openFolder(string(w.Base))
	if err != nil {
		return err
	}
	defer root.Close()
	return do(swapper{s, w, root, string(w.Path), string(w.Slot), string(w.Slot) + ".old"})
}

func (w swapper) has(name string) bool {
	_, err := w.root.Lstat(name)
	return err == nil
}

// old names the old content once it has left its path.
func (w swapper) old() string {
	if w.has(w.aside) {
		return w.aside
	}
	return w.slot
}

func (w swapper) apply() error {
	full := filepath.Join(string(w.Base), w.path)
	changed := &ChangedError{Dir: filepath.Dir(full), Paths: []string{filepath.Base(full)}}
	var err error
	switch {
	case w.Before == "":
		err = w.move(w.slot, w.path)
	case w.After == "":
		err = w.move(w.path, w.slot)
	default:
		err = w.trade()
	}
	switch {
	case errors.Is(err, fs.ErrExist):
		return &ExistsError{Path: full}
	case absent(err):
		return changed
	case err != nil:
		return err
	}
	syncDir(w.root.Open(filepath.Dir(w.path)))
	if w.Plain {
		return nil
	}
	// Other editors take no lock. What came out shows whether one got in first.
	old, err := fingerprintAt(w.root, w.old())
	if err == nil && old != w.Before {
		return changed
	}
	return err
}

func (w swapper) trade() error {
	if err := w.rename(w.slot, w.path, exchange); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	// A file can keep its name throughout, by way of a second one. A folder cannot.
	if !w.isFile(w.path) || !w.isFile(w.slot) || w.root.Link(w.path, w.aside) != nil {
		if err := w.root.Rename(w.path, w.aside); err != nil {
			return err
		}
	}
	if err := w.checkpoint("second rename"); err != nil {
		return err
	}
	return w.root.Rename(w.slot, w.path)
}

func (w swapper) isFile(name string) bool {
	info, err := w.root.Lstat(name)
	return err == nil && info.Mode().IsRegular()
}

// done reports whether the new content has left its slot. It looks at the
// slot, which nobody else touches, and not at the path.
func (w swapper) done() (bool, error) {
	if w.Plain {
		return !w.has(w.slot), nil
	}
	if !w.has(filepath.Dir(w.slot)) {
		return false, fs.ErrNotExist
	}
	waiting, err := fingerprintAt(w.root, w.slot)
	return waiting != w.After, err
}

// errEditedSince says that undoing a swap would overwrite later work.
var errEditedSince = errors.New("edited since")

// undo puts the old content back. It can be cut short and run again.
func (w swapper) undo() error {
	done, err := w.done()
	switch {
	case err != nil || w.Plain && !done:
		return err
	case w.Plain:
		return w.move(w.path, w.slot)
	case done:
		if now, err := fingerprintAt(w.root, w.path); err != nil {
			return err
		} else if now != w.After {
			return errEditedSince
		}
		switch {
		case w.After == "":
			err = w.move(w.slot, w.path)
		case w.Before == "" || w.has(w.aside):
			err = w.move(w.path, w.slot)
		default:
			err = w.rename(w.slot, w.path, exchange)
		}
	}
	if err == nil && w.has(w.aside) && !w.has(w.path) {
		err = w.move(w.aside, w.path)
	}
	syncDir(w.root.Open(filepath.Dir(w.path)))
	return err
}

// move renames to a name that must be free.
func (w swapper) move(from, to string) error {
	if err := w.rename(from, to, noReplace); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if w.has(to) {
		return fs.ErrExist
	}
	return w.root.Rename(from, to)
}

// rename gives errors.ErrUnsupported where the system or the file system lacks that kind.
func (w swapper) rename(from, to string, how renameKind) error {
	if w.plainRenames {
		return errors.ErrUnsupported
	}
	fromDir, err := w.root.Open(filepath.Dir(from))
	if err != nil {
		return err
	}
	defer fromDir.Close()
	toDir, err := w.root.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer toDir.Close()
	err = renameAt(fromDir.Fd(), filepath.Base(from), toDir.Fd(), filepath.Base(to), how)
	if errors.Is(err, syscall.EINVAL) { // NFS, and many FUSE drivers
		return errors.ErrUnsupported
	}
	return err
}
