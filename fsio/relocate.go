package fsio

import (
	"errors"
	"path/filepath"
	"slices"

	"skills-tui/draft"
)

// add plans t at a path that must be free.
func (c *change) add(path string, t tree) error {
	if exists(path) {
		return &ExistsError{Path: path}
	}
	return c.replace(path, t)
}

// remove plans that paths go, but for those that the change has given new content.
func (c *change) remove(paths ...string) error {
	for _, path := range paths {
		if !c.keeps(path) {
			if err := c.replace(path, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *change) keeps(path string) bool {
	return slices.ContainsFunc(c.backup.Items, func(item BackupItem) bool { return item.Path == path })
}

// relocate plans a skill at a new path, with some files edited. Copying, and
// then removing the old path, works alike within and across file systems.
func (c *change) relocate(k placed, to string, edited ...draft.File) error {
	old, err := c.watch(k.body)
	if err != nil {
		return err
	}
	t := old.relinked(k.body, to)
	for _, f := range edited {
		t = t.withFile(f)
	}
	switch {
	case slices.Contains(k.links, to):
		return c.replace(to, t)
	case old.isDir() && filepath.Dir(to) == filepath.Dir(k.body) && !exists(to):
		return c.renameFolder(k.body, to, old, t)
	}
	return c.add(to, t)
}

// renameFolder keeps the very folder, since it may be someone's working
// directory. Of t, only what was made anew or relinked is written.
func (c *change) renameFolder(from, to string, old, t tree) error {
	base, err := c.stagingBase(from)
	for i, n := range t {
		if err == nil && (n.modified.IsZero() || n.target != old[i].target) {
			err = c.putVia(base, filepath.Join(from, n.path), t.sub(n.path))
		}
	}
	if err != nil {
		return err
	}
	c.journal.Swaps = append(c.journal.Swaps,
		swap{Base: verbatim(filepath.Dir(to)), Path: verbatim(filepath.Base(to)), Slot: verbatim(filepath.Base(from)), Plain: true})
	return errors.Join(c.keep(to, true), c.keep(from, true))
}

// link plans a link at a path that is free, or is one of the skill's own.
func (c *change) link(path, to string, own []string) error {
	t := tree{linkNode(".", linkTarget(filepath.Dir(path), to))}
	switch {
	case c.keeps(path):
		return nil
	case slices.Contains(own, path):
		return c.replace(path, t)
	}
	return c.add(path, t)
}

// linkClaude plans Claude Code's link to a skill that is to be at to, if it is wanted and can be made.
func (c *change) linkClaude(wanted bool, scope Scope, to string, own ...string) (Saved, error) {
	if !wanted {
		return Saved{Dir: to}, nil
	}
	link := filepath.Join(c.places.claudeRoot(scope), filepath.Base(to))
	if !slices.Contains(own, realParent(link)) {
		if linked, err := c.places.linkable(scope, link, to); err != nil {
			return Saved{Dir: to, LinkNote: err.Error()}, nil //nolint:nilerr // The skill is worth having without the link.
		} else if linked {
			return Saved{Dir: to, Link: link}, nil
		}
	}
	return Saved{Dir: to, Link: link}, c.link(realParent(link), to, own)
}

// relinked is t, taken from one path to another, with each link still reaching what it did.
func (t tree) relinked(from, to string) tree {
	t = slices.Clone(t)
	for i, n := range t {
		if !n.isLink() {
			continue
		}
		reached := followLink(filepath.Dir(filepath.Join(from, n.path)), n.target)
		rel, inside := Below(from, reached)
		if inside {
			reached = filepath.Join(to, rel)
		}
		switch dir := filepath.Dir(filepath.Join(to, n.path)); {
		case inside && followLink(dir, n.target) == reached:
		case filepath.IsAbs(n.target):
			t[i].target = reached
		default:
			t[i].target = linkTarget(dir, reached)
		}
	}
	return t
}

// withFile is t with other content for one of its files, which is no link afterwards.
func (t tree) withFile(f draft.File) tree {
	t = slices.Clone(t)
	for i, n := range t {
		if n.path == f.Path {
			t[i] = fileNode(f.Path, f.Data, f.Mode)
		}
	}
	return t
}
