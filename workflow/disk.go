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
	base, edited := w.withModesOf(disk)
	var paths []string
	for _, change := range draft.Diff(base, disk) {
		if mine, _ := edited.File(change.Path); mine != change.Old && mine != change.New {
			paths = append(paths, change.Path)
		}
	}
	merged, overlapping := draft.Merge(base, edited, disk)
	if len(paths) > 0 {
		return false, &Conflict{paths, disk, len(overlapping) == 0}
	}
	return w.rebase(disk, merged), nil
}

// withModesOf returns the base and the draft with each change of mode on disk, which clashes with no edit of the text.
func (w *Work) withModesOf(disk draft.Draft) (base, edited draft.Draft) {
	base, edited = w.base, w.Draft()
	for _, now := range disk.Files() {
		old, had := base.File(now.Path)
		mine, has := edited.File(now.Path)
		if had && has && old.Mode != now.Mode && mine.Mode == old.Mode && old.Kind == now.Kind {
			old.Mode, mine.Mode = now.Mode, now.Mode
			base, edited = base.WithFile(old), edited.WithFile(mine)
		}
	}
	return base, edited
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
	base, edited := w.withModesOf(c.Disk)
	merged, _ := draft.Merge(base, edited, c.Disk)
	if choice != KeepBoth {
		winner := c.Disk
		if choice == KeepMine {
			winner = edited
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
	return w.push(Version{Label: "changed on disk", Origin: FromDisk, Draft: merged, Problems: w.current().Problems})
}
