package fsio

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skills-tui/draft"
)

// Update turns the skill in dir, which was read as base, into d. It writes only
// the files that differ, SKILL.md last, and all of them or none. If the disk no
// longer holds base, it fails with a *ChangedError.
func (s *Store) Update(dir string, base, d draft.Draft) (Saved, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Saved{}, failed("edit", dir, err)
	}
	saved := Saved{Dir: dir, RealDir: realPath(dir), Draft: d}
	if base.Equal(d) {
		return saved, nil
	}
	e := edit{dir: saved.RealDir, base: base, next: d, units: map[string][]node{}}
	saved.Backup, err = s.change("edit", dir, func(c *change) error {
		if err := unchanged(dir, base); err != nil {
			return err
		}
		if err := e.plan(c); err != nil {
			return err
		}
		// Once more, now that each swap knows what it expects to find.
		return unchanged(dir, base)
	})
	if err != nil {
		return Saved{}, err
	}
	e.removeEmptied()
	if e.alias != "" {
		saved.Draft = d.WithMain(e.aliasText).With(e.alias, e.aliasText)
	}
	return saved, nil
}

// unchanged fails with a *ChangedError unless dir holds base. Modes don't
// count, because a save takes them from the disk.
func unchanged(dir string, base draft.Draft) error {
	now, err := loadFolder(dir)
	if err != nil && !absent(err) {
		return err
	}
	var paths []string
	for _, f := range slices.Concat(base.Files(), now.Draft.Files()) {
		a, _ := base.File(f.Path)
		b, _ := now.Draft.File(f.Path)
		// A large file that was saved from memory is read back as Unread.
		if a.Kind == draft.Unread || b.Kind == draft.Unread {
			a.Kind, a.Data = b.Kind, b.Data
		}
		if a.Mode = b.Mode; a != b {
			paths = append(paths, f.Path)
		}
	}
	if slices.Sort(paths); len(paths) > 0 {
		return &ChangedError{Dir: dir, Paths: slices.Compact(paths)}
	}
	return nil
}

// writable is the last guard on a file's path, whatever checks came before.
func writable(d draft.Draft, f draft.File) error {
	switch {
	case f.Path == "." || path.Clean(f.Path) != f.Path || !filepath.IsLocal(f.Path) || strings.ContainsAny(f.Path, "\\\x00"):
		return refuse("%q is not a path inside the skill", f.Path)
	case foreignPart(strings.ToLower(f.Path)) != "" || strings.Contains(f.Path, stagePrefix):
		return refuse("%s is in a folder that a save leaves alone", f.Path)
	case f.Kind == draft.Unread || f.Kind == draft.Special:
		return refuse("%s was never opened, so it cannot be written; restore brings back a deleted file", f.Path)
	}
	for parent := path.Dir(f.Path); parent != "."; parent = path.Dir(parent) {
		if _, found := d.File(parent); found {
			return refuse("%s cannot be written, because %s is a file or a link and not a folder", f.Path, parent)
		}
	}
	return nil
}

// edit turns the difference between two drafts into swaps.
type edit struct {
	dir        string
	base, next draft.Draft
	// units are the paths to swap, each with what it becomes: a changed file,
	// or a whole folder that is new.
	units   map[string][]node
	removed []string
	// alias is the file of the same skill that a linked SKILL.md points to.
	alias, aliasText string
}

func (e *edit) plan(c *change) error {
	if _, found := e.next.Main(); !found {
		return refuse("the draft has no %s", draft.MainFile)
	}
	root, err := c.open(e.dir)
	if err != nil {
		return err
	}
	through, err := e.writeThrough(c)
	if err != nil {
		return err
	}
	var untouched []verbatim
	for _, f := range e.next.Files() {
		if f.Kind == draft.Unread {
			untouched = append(untouched, verbatim(f.Path))
		}
		if err := e.write(root, f); err != nil {
			return err
		}
	}
	// Removals go first, which frees a name that differs only by case.
	for _, f := range e.base.Files() {
		if _, kept := e.next.File(f.Path); !kept && !e.covered(f.Path) {
			e.removed = append(e.removed, f.Path)
		}
	}
	for _, unit := range slices.Concat(e.removed, slices.SortedFunc(maps.Keys(e.units), mainLast)) {
		if err := e.swap(c, unit); err != nil {
			return err
		}
	}
	if err := c.keep(e.dir, false, untouched...); err != nil || through == nil {
		return err
	}
	return through()
}

func (e *edit) swap(c *change, unit string) error {
	at := filepath.Join(e.dir, unit)
	if _, was := e.base.File(unit); !was && !isDir(at) {
		c.seen[at] = ""
	}
	old, err := c.watch(at)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(old, func(n node) bool { return foreignPart(n.path) != "" }) {
		return refuse("%s cannot become a file, because it holds a .git or node_modules", unit)
	}
	if f, _ := e.base.File(unit); f.Kind == draft.Special {
		return refuse("%s is not a regular file; remove it on disk", unit)
	}
	return c.putVia(e.dir, at, folderOf(e.units[unit]))
}

// covered reports whether a path lies in a unit that is swapped whole.
func (e *edit) covered(rel string) bool {
	for ; rel != "."; rel = path.Dir(rel) {
		if e.units[rel] != nil {
			return true
		}
	}
	return false
}

func (e *edit) write(root *os.Root, f draft.File) error {
	old, existed := e.base.File(f.Path)
	main, _ := e.base.Main()
	stillLinked := f.Target != "" && f.Target == main.Target && strings.EqualFold(f.Path, main.Path)
	if existed && (f == old || stillLinked) || e.alias != "" && f.Path == e.alias {
		return nil
	}
	// A name that is on disk already is fit to be written, however odd.
	if !existed || f.Kind == draft.Unread || f.Kind == draft.Special {
		if err := writable(e.next, f); err != nil {
			return err
		}
	}
	unit := f.Path
	for parent := path.Dir(f.Path); parent != "."; parent = path.Dir(parent) {
		if info, err := root.Lstat(parent); err != nil || !info.IsDir() {
			unit = parent
		}
	}
	n := fileNode(path.Join(".", f.Path[len(unit):]), f.Data, f.Mode)
	if info, err := root.Lstat(f.Path); existed && err == nil && info.Mode().IsRegular() && f.Mode == old.Mode {
		n.mode = info.Mode()
	}
	if f.Kind == draft.Link || stillLinked {
		n = linkNode(n.path, f.Target)
	}
	e.units[unit] = append(e.units[unit], n)
	return nil
}

// writeThrough returns what plans the write to a linked SKILL.md's real file, or nil.
func (e *edit) writeThrough(c *change) (func() error, error) {
	old, _ := e.base.Main()
	main, _ := e.next.Main()
	if old.Target == "" || main.Target != old.Target {
		return nil, nil
	}
	link := filepath.Join(e.dir, old.Path)
	file, text := realPath(link), main.Data
	if rel, inside := Below(e.dir, file); inside && foreignPart(filepath.ToSlash(rel)) == "" {
		e.alias = filepath.ToSlash(rel)
		twin, found := e.next.File(e.alias)
		switch {
		case !found:
			return nil, refuse("%s cannot be removed, because %s is a link to it", e.alias, old.Path)
		case text == old.Data:
			text = twin.Data
		case twin.Data != old.Data && twin.Data != text:
			return nil, refuse("%s and %s are one file and were edited differently: undo one edit", old.Path, e.alias)
		}
		e.aliasText = text
	}
	if text == old.Data {
		return nil, nil
	}
	return func() error { return c.writeMain(link, text, e.alias == "") }, nil
}

// writeMain plans new text for a SKILL.md or, if it is a link, the file that it leads to.
func (c *change) writeMain(link, text string, backUp bool) error {
	file := realPath(link)
	// A cloned repository must not be able to aim an edit at, say, a shell profile.
	if !within(filepath.Dir(link), file) && !strings.EqualFold(filepath.Ext(file), ".md") {
		return refuse("%s is a link to %s, which is not a Markdown file and won't be changed: replace the link with a copy", link, file)
	}
	info, err := os.Stat(file)
	if err == nil {
		err = c.putVia(filepath.Dir(file), file, tree{fileNode(".", text, info.Mode()&^fs.ModeType)})
	}
	if err != nil || !backUp {
		return err
	}
	return c.keep(file, false)
}

// removeEmptied takes away the folders whose last file was removed.
func (e *edit) removeEmptied() {
	root, err := os.OpenRoot(e.dir)
	if err != nil {
		return
	}
	defer root.Close()
	for _, rel := range e.removed {
		for dir := path.Dir(rel); dir != "." && root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
	}
}
