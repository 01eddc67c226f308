package fsio

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
)

// change is a set of writes that happen together or not at all. The new
// content is built in staging folders, the old is backed up, and only then are
// the two swapped. Every path is absolute, with no link above its last element.
type change struct {
	*Store
	journal journal
	id      string
	roots   map[string]*os.Root
	seen    map[string]string // fingerprints, as first looked at
	backup  Backup
	kept    []tree // one for each of backup.Items
}

// change runs plan under the store's lock and carries out what it planned.
// It returns the backup that undoes it, if plan kept anything.
func (s *Store) change(action, subject string, plan func(*change) error) (Backup, error) {
	c := &change{Store: s, journal: journal{Version: formatVersion}, id: temporaryName(), roots: map[string]*os.Root{}, seen: map[string]string{}}
	c.backup = Backup{Name: filepath.Base(subject), Dir: subject, Action: action}
	err := withLock(s.places.StateDir, func() error {
		if err := s.recover(); err != nil {
			return err
		}
		err := plan(c)
		if err == nil {
			err = c.prepare()
		}
		// Windows won't rename a folder that is open.
		for _, root := range c.roots {
			_ = root.Close()
		}
		if err != nil {
			c.journal.Swaps = nil
			return errors.Join(failed(action, subject, err), s.rollBack(c.journal))
		}
		return c.commit()
	})
	if err != nil || c.backup.File == "" {
		return Backup{}, err
	}
	return c.backup, nil
}

func (c *change) prepare() error {
	if len(c.journal.Swaps) == 0 {
		return nil
	}
	if len(c.kept) > 0 {
		if err := c.writeBackup(); err != nil {
			return err
		}
	}
	return c.record()
}

func (c *change) commit() error {
	for i, w := range c.journal.Swaps {
		err := c.checkpoint("swap " + filepath.Base(string(w.Path)))
		if err == nil {
			err = c.withSwap(w, swapper.apply)
		}
		if err != nil {
			c.journal.Swaps = c.journal.Swaps[:i+1]
			return errors.Join(failed(c.backup.Action, c.backup.Dir, err), c.rollBack(c.journal))
		}
	}
	// The change stands from here on. If this is cut short, Recover finds it complete.
	if c.checkpoint("settle") == nil && c.settle(c.journal) == nil && c.backup.File != "" {
		pruneBackups(filepath.Dir(c.backup.File))
	}
	return nil
}

func (c *change) record() error {
	if err := c.checkpoint("write journal"); err != nil {
		return err
	}
	return writeState(c.statePath(journalOpen), c.journal)
}

func (c *change) open(dir string) (*os.Root, error) {
	if c.roots[dir] == nil {
		root, err := openFolder(dir)
		if err != nil {
			return nil, err
		}
		c.roots[dir] = root
	}
	return c.roots[dir], nil
}

// list is what stands at a path now.
func (c *change) list(path string, withForeign bool) (tree, error) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if info, err := os.Lstat(path); absent(err) {
		return nil, nil
	} else if err == nil && info.IsDir() {
		dir, name = path, "."
	}
	root, err := c.open(dir)
	if err != nil {
		return nil, err
	}
	return readTree(root, name, withForeign)
}

// watch is list for a path that will be replaced. The change fails if what is
// there differs by then from what was first seen.
func (c *change) watch(path string) (tree, error) {
	t, err := c.list(path, true)
	if _, seen := c.seen[path]; err == nil && !seen {
		c.seen[path], err = t.fingerprint()
	}
	return t, err
}

// keep puts a path into the backup as it is now, which may be absent.
func (c *change) keep(path string, withForeign bool, untouched ...verbatim) error {
	t, err := c.list(path, withForeign)
	t = slices.DeleteFunc(t, func(n node) bool { return slices.Contains(untouched, verbatim(n.path)) })
	c.backup.Items, c.kept = append(c.backup.Items, BackupItem{path, len(t) == 0, untouched}), append(c.kept, t)
	return err
}

// replace backs up a path and plans that it becomes t.
func (c *change) replace(path string, t tree) error {
	if err := c.put(path, t); err != nil {
		return err
	}
	return c.keep(path, true)
}

// put plans that path becomes t.
func (c *change) put(path string, t tree) error {
	base, err := c.stagingBase(path)
	if err != nil {
		return err
	}
	return c.putVia(base, path, t)
}

// stagingBase picks the folder in which to stage what is meant for path, where no agent looks.
func (c *change) stagingBase(path string) (string, error) {
	dir := filepath.Dir(path)
	if err := c.makeDirs(dir); err != nil {
		return "", err
	}
	// Some agents load hidden folders, so in a skills folder even one of those won't do.
	if root := c.places.rootAround(path); root != "" {
		if beside, err := c.stageBeside(root); beside || err != nil {
			return filepath.Dir(root), err
		}
	}
	return dir, nil
}

// stageBeside is false when root's parent is read-only or root is a mount
// point, as in a container. Only then is the staging done inside root.
func (c *change) stageBeside(root string) (bool, error) {
	stage, err := c.stage(filepath.Dir(root))
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	// Linux compares mounts before it looks for the file, so this moves nothing.
	return !errors.Is(os.Rename(filepath.Join(stage, "probe"), filepath.Join(root, c.id)), syscall.EXDEV), nil
}

// putVia is put with the staging folder in base, a folder above path.
func (c *change) putVia(base, path string, t tree) error {
	if _, err := c.watch(path); err != nil {
		return err
	}
	if _, err := c.stage(base); err != nil {
		return err
	}
	root, err := c.open(base)
	if err != nil {
		return err
	}
	slot := filepath.Join(c.id, strconv.Itoa(len(c.journal.Swaps)))
	if err := t.write(root, slot, c.checkpoint); err != nil {
		return err
	}
	syncDir(root.Open(c.id))
	after, err := fingerprintAt(root, slot)
	if err != nil {
		return err
	}
	if after == c.seen[path] {
		return removeTree(filepath.Join(base, slot))
	}
	rel, _ := Below(base, path)
	c.journal.Swaps = append(c.journal.Swaps, swap{Base: verbatim(base), Path: verbatim(rel), Slot: verbatim(slot), Before: c.seen[path], After: after})
	return nil
}

// stage makes this change's staging folder in dir.
func (c *change) stage(dir string) (string, error) {
	stage := filepath.Join(dir, c.id)
	if exists(stage) {
		return stage, nil
	}
	c.journal.Stages = append(c.journal.Stages, verbatim(stage))
	if err := c.recordPlanning(); err != nil {
		return "", err
	}
	if err := os.Mkdir(stage, ownerDir); err != nil {
		return "", err
	}
	syncDir(os.Open(dir))
	return stage, nil
}

// recordPlanning leaves out the swaps, since a partial list of them could pass for a complete change.
func (c *change) recordPlanning() error {
	planning := *c
	planning.journal.Swaps = nil
	return planning.record()
}

func (c *change) makeDirs(dir string) error {
	var missing []string
	for at := dir; !exists(at) && at != filepath.Dir(at); at = filepath.Dir(at) {
		missing = append(missing, at)
	}
	for _, at := range slices.Backward(missing) {
		if err := os.Mkdir(at, skillDir); err != nil {
			return err
		}
		c.journal.Made = append(c.journal.Made, verbatim(at))
		syncDir(os.Open(filepath.Dir(at)))
	}
	return nil
}
