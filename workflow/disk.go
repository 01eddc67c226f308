package workflow

import (
	"skills-tui/draft"
)

// Conflict is a change on disk to files that the user has edited too.
type Conflict struct {
	Paths []string
	Disk  draft.Draft
	Clean bool // the two touch different lines, so both can be kept
}

// Base is the skill as it was last read from disk or written to it.
func (w *Work) Base() draft.Draft { return w.base }

// Sync takes in what the skill's folder now holds. Files that the user hasn't
// edited are reloaded, as one undo step. If any has been, nothing changes until Resolve.
func (w *Work) Sync(disk draft.Draft) (reloaded bool, conflict *Conflict) {
	var paths []string
	for _, change := range draft.Diff(w.base, disk) {
		if mine, _ := w.Draft().File(change.Path); mine != change.Old && mine != change.New {
			paths = append(paths, change.Path)
		}
	}
	merged, overlapping := draft.Merge(w.base, w.Draft(), disk)
	if len(paths) > 0 {
		return false, &Conflict{paths, disk, len(overlapping) == 0}
	}
	return w.rebase(disk, merged), nil
}

// Choice is a way to settle a conflict. The other version is never lost: mine
// stays in the history, and the disk's goes into a backup when it is overwritten.
type Choice int

const (
	KeepMine Choice = iota
	TakeDisk
	KeepBoth
)

// Resolve settles a conflict.
func (w *Work) Resolve(c *Conflict, choice Choice) {
	merged, _ := draft.Merge(w.base, w.Draft(), c.Disk)
	if choice != KeepBoth {
		winner := c.Disk
		if choice == KeepMine {
			winner = w.Draft()
		}
		for _, path := range c.Paths {
			merged = merged.Without(path)
			if f, ok := winner.File(path); ok {
				merged = merged.WithFile(f)
			}
		}
	}
	w.rebase(c.Disk, merged)
}

func (w *Work) rebase(disk, merged draft.Draft) bool {
	if !disk.Equal(w.base) {
		w.base = disk
		w.Touch()
	}
	return w.push("changed on disk", FromDisk, merged)
}
