package fsio

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"skills-tui/draft"
	"skills-tui/termtext"
)

// maxLoaded bounds the memory for one skill. Files past it are kept unread.
const maxLoaded = 64 << 20

// Skill is a skill folder as it was read.
type Skill struct {
	Dir     string // absolute, as it was asked for
	RealDir string // with every link resolved
	Draft   draft.Draft
	// Foreign lists each .git and node_modules, which are neither read nor changed.
	Foreign []string
}

// Load reads a skill folder. Links are recorded and not followed, except that
// a SKILL.md which is itself a link is read and has its Target set.
func Load(dir string) (Skill, error) { return loadSkill(dir, loadFolder) }

// LoadMain is Load for SKILL.md alone. It leaves RealDir empty.
func LoadMain(dir string) (Skill, error) { return loadSkill(dir, loadMain) }

func loadSkill(dir string, load func(string) (Skill, error)) (Skill, error) {
	skill, err := load(dir)
	if err != nil {
		return Skill{}, err
	}
	main, found := skill.Draft.Main()
	path := filepath.Join(dir, main.Path)
	switch {
	case !found:
		err = refuse("%s has no %s, so it is not a skill", dir, draft.MainFile)
	case main.Kind == draft.Link:
		err = refuse("%s is a link to %s, which is not a file that can be read", path, main.Target)
	case main.Kind == draft.Special:
		err = refuse("%s is not a regular file", path)
	case main.Kind == draft.Unread && main.Size > draft.MaxText:
		err = refuse("%s is %s, over the limit of %s: move detail into reference files",
			path, termtext.Bytes(main.Size), termtext.Bytes(draft.MaxText))
	case main.Kind == draft.Unread:
		err = failed("read", path, fs.ErrPermission)
	}
	return skill, err
}

// loadMain does without an os.Root, which would confine nothing here and looks at every entry.
func loadMain(dir string) (Skill, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return Skill{}, failed("read", dir, err)
	}
	l := loader{skill: Skill{Dir: abs}, room: maxLoaded}
	entries, err := os.ReadDir(abs)
	if main := mainEntry(entries); err == nil && main != nil {
		err = l.main(main)
	}
	l.skill.Draft = draft.New(l.files...)
	return l.skill, failed("read", abs, err)
}

// loadFolder reads any folder, skill or not.
func loadFolder(dir string) (Skill, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return Skill{}, failed("read", dir, err)
	}
	root, err := openFolder(abs)
	if err != nil {
		return Skill{}, failed("read", abs, err)
	}
	defer root.Close()
	l := loader{skill: Skill{Dir: abs, RealDir: realPath(abs)}, room: maxLoaded}
	entries, err := readDir(root, ".")
	if main := mainEntry(entries); err == nil && main != nil {
		err = l.main(main)
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == main.Name() })
	}
	if err == nil {
		err = l.folder(root, "", entries)
	}
	l.skill.Draft = draft.New(l.files...)
	return l.skill, failed("read", abs, err)
}

// openFolder looks first, because opening a FIFO would block.
func openFolder(dir string) (*os.Root, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, syscall.ENOTDIR
	}
	return os.OpenRoot(dir)
}

// readDir lists a folder in order, without what a save in progress has put there.
func readDir(root *os.Root, name string) ([]fs.DirEntry, error) {
	dir, err := root.OpenFile(name, readFlags, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	entries, err := dir.ReadDir(-1)
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), stagePrefix) })
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

type loader struct {
	skill Skill
	files []draft.File
	room  int64
}

// main reads SKILL.md, the one file that is read through a link, as agents do.
func (l *loader) main(e fs.DirEntry) (err error) {
	path := filepath.Join(l.skill.Dir, e.Name())
	f := draft.File{Path: e.Name(), Kind: draft.Special}
	if e.Type()&fs.ModeSymlink != 0 {
		f.Kind, f.Mode = draft.Link, fs.ModePerm
		if f.Target, err = os.Readlink(path); err != nil {
			return err
		}
	}
	switch info, statErr := os.Stat(path); {
	case statErr == nil && info.Mode().IsRegular():
		target := f.Target
		f, err = l.content(os.OpenFile, path, e.Name(), info)
		f.Target = target
	case f.Kind == draft.Link:
	case statErr != nil:
		return statErr
	default:
		f.Mode = info.Mode().Perm()
	}
	l.files = append(l.files, f)
	return err
}

func (l *loader) folder(root *os.Root, prefix string, entries []fs.DirEntry) error {
	for _, e := range entries {
		var err error
		switch path := prefix + e.Name(); {
		case foreign(e.Name()):
			l.skill.Foreign = append(l.skill.Foreign, path)
		case e.IsDir():
			err = l.subfolder(root, e.Name(), path+"/")
		case len(l.files) == draft.MaxFiles:
			err = refuse("%s holds more than %d files, the limit for one skill", l.skill.Dir, draft.MaxFiles)
		default:
			var f draft.File
			if f, err = l.read(root, e, path); err == nil {
				l.files = append(l.files, f)
			}
		}
		// An editor's temporary file may go between the listing and the reading.
		if err != nil && !absent(err) {
			return err
		}
	}
	return nil
}

func (l *loader) subfolder(parent *os.Root, name, prefix string) error {
	root, err := parent.OpenRoot(name)
	if err != nil {
		return err
	}
	defer root.Close()
	entries, err := readDir(root, ".")
	if err != nil {
		return err
	}
	return l.folder(root, prefix, entries)
}

func (l *loader) read(root *os.Root, e fs.DirEntry, path string) (draft.File, error) {
	info, err := e.Info()
	switch {
	case err != nil:
		return draft.File{}, err
	case info.Mode().IsRegular():
		return l.content(root.OpenFile, e.Name(), path, info)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := root.Readlink(e.Name())
		return draft.File{Path: path, Kind: draft.Link, Mode: fs.ModePerm, Target: target}, err
	}
	return draft.File{Path: path, Kind: draft.Special, Mode: info.Mode().Perm()}, nil
}

func (l *loader) content(open opener, name, path string, info fs.FileInfo) (draft.File, error) {
	data, err := "", errTooLarge
	if info.Size() == 0 {
		err = nil
	} else if limit := min(draft.MaxText, l.room); info.Size() <= limit {
		data, err = readRegular(open, name, limit)
	}
	f := draft.NewFile(path, data)
	f.Mode = info.Mode().Perm()
	l.room -= f.Size
	if errors.Is(err, errTooLarge) || errors.Is(err, fs.ErrPermission) {
		f.Kind, f.Size, err = draft.Unread, info.Size(), nil
	}
	return f, err
}

// opener is os.OpenFile, or the same of an os.Root.
type opener func(name string, flag int, perm fs.FileMode) (*os.File, error)

// readFlags keep an open from blocking on a FIFO.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

var (
	errTooLarge   = errors.New("it is too large")
	errNotRegular = errors.New("it is not a regular file")
)

func openRegular(open opener, name string) (*os.File, fs.FileInfo, error) {
	f, err := open(name, readFlags, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := f.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errNotRegular
	}
	if err != nil {
		_ = f.Close()
		return nil, nil, err
	}
	return f, info, nil
}

func readRegular(open opener, name string, limit int64) (string, error) {
	f, info, err := openRegular(open, name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	if info.Size() > limit {
		return "", errTooLarge
	}
	return readUpTo(f, info.Size(), limit)
}

func readUpTo(r io.Reader, expected, limit int64) (string, error) {
	data := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	if n, err := data.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
		return "", err
	} else if n > limit {
		return "", errTooLarge
	}
	return data.String(), nil
}
