package fsio

import (
	"archive/zip"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skills-tui/draft"
)

// Latest is the backup that undoes the last change to a skill of this name.
// Another project's skill of the same name is never picked.
func (s *Store) Latest(name string) (Backup, error) {
	backups, err := s.Backups(name)
	if err != nil {
		return Backup{}, err
	}
	for _, b := range backups {
		if b.Project == "" || within(b.Project, realPath(s.places.Cwd)) {
			return b, nil
		}
	}
	if len(backups) > 0 {
		return Backup{}, refuse("%s has backups only in another project, %s: run this there, or add --id %s", name, backups[0].Project, backups[0].ID)
	}
	return Backup{}, refuse("there is no backup of %q: 'skills-tui restore' lists them", name)
}

// Restore puts every item of a backup back as it was. What that replaces is
// backed up in turn, so a restore can be undone. A .git or node_modules that is
// there now stays as it is. If all is already as it was, Saved has no Backup.
func (s *Store) Restore(b Backup) (Saved, error) {
	if b = readBackup(b.File); b.Err != nil {
		return Saved{}, b.Err
	}
	archive, err := zip.OpenReader(b.File)
	if err != nil {
		return Saved{}, failed("read the backup", b.File, err)
	}
	defer archive.Close()
	all, err := unzip(&archive.Reader)
	if err != nil {
		return Saved{}, failed("read the backup", b.File, err)
	}
	undo, err := s.change("restore", b.Dir, func(c *change) error {
		c.backup.Project = b.Project
		for i, item := range b.Items {
			t := all.sub(itemName(i, item))
			if item.Absent != (len(t) == 0) || !filepath.IsAbs(item.Path) {
				return fmt.Errorf("the backup %s is damaged: it lacks %s", b.File, item.Path)
			}
			// A link may have been put in the way since.
			path := realParent(item.Path)
			if b.Project != "" && within(b.Project, item.Path) && !within(realPath(b.Project), path) {
				return &EscapeError{Path: item.Path, LeadsTo: path}
			}
			if err := c.restore(path, t, item.untouched); err != nil {
				return err
			}
		}
		return nil
	})
	return Saved{Dir: b.Dir, RealDir: realPath(b.Dir), Backup: undo}, err
}

func (c *change) restore(path string, t tree, untouched []verbatim) error {
	current, err := c.list(path, true)
	if err != nil || len(current)+len(t) == 0 {
		return err
	}
	if !current.isDir() || !t.isDir() {
		return c.replace(path, t)
	}
	// The folder itself stays, since it may be someone's working directory.
	t = t.keepingForeign(current, untouched...)
	var names []string
	for _, n := range slices.Concat(current, t) {
		if n.path != "." && !strings.Contains(n.path, "/") {
			names = append(names, n.path)
		}
	}
	slices.SortFunc(names, mainLast)
	for _, name := range slices.Compact(names) {
		now := current.sub(name)
		if foreign(name) && len(now) > 0 {
			continue
		}
		if len(now) == 0 {
			c.seen[filepath.Join(path, name)] = ""
		}
		if err := c.putVia(path, filepath.Join(path, name), t.sub(name)); err != nil {
			return err
		}
	}
	return c.keep(path, false, untouched...)
}

// mainLast orders SKILL.md after the rest, so that an agent which reloads on
// seeing it change finds the files that it points to.
func mainLast(a, b string) int {
	switch {
	case a == b:
		return 0
	case a == draft.MainFile:
		return 1
	case b == draft.MainFile:
		return -1
	}
	return strings.Compare(a, b)
}
