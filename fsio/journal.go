package fsio

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// journal is written before a change does anything, so that a later start can
// finish or undo it. The store's lock allows one at a time.
type journal struct {
	Version int        `json:"version"`
	Stages  []verbatim `json:"stages"`
	Made    []verbatim `json:"made"` // folders that the change had to create
	Backup  verbatim   `json:"backup"`
	Swaps   []swap     `json:"swaps"`
}

// A journal is renamed from the first to the second once its outcome stands and
// only litter remains. Unlike a write, that works on a full disk.
const (
	journalOpen    = "journal.json"
	journalSettled = "journal-settled.json"
)

// Recover finishes or undoes a change that a crash cut short. Every change
// does so first. With nothing to recover, it writes nothing.
func (s *Store) Recover() error {
	if !exists(s.statePath(journalOpen)) && !exists(s.statePath(journalSettled)) {
		return nil
	}
	return withLock(s.places.StateDir, s.recover)
}

func (s *Store) recover() error {
	var open, settled journal
	if err := errors.Join(readState(s.statePath(journalOpen), &open), readState(s.statePath(journalSettled), &settled)); err != nil {
		return err
	}
	if settled.Version > 0 {
		s.tidy(settled)
	}
	if open.Version == 0 {
		return nil
	}
	removeTemporaries(s.places.StateDir)
	complete := len(open.Swaps) > 0
	for _, w := range open.Swaps {
		err := s.withSwap(w, func(w swapper) error {
			done, err := w.done()
			complete = complete && done
			return err
		})
		complete = complete && err == nil
	}
	if complete {
		return s.settle(open)
	}
	return s.rollBack(open)
}

func (s *Store) rollBack(j journal) error {
	restored := true
	for _, w := range slices.Backward(j.Swaps) {
		err := s.withSwap(w, swapper.undo)
		if absent(err) || errors.Is(err, errEditedSince) {
			restored = false // Later work stands, and the backup has what was there before.
		} else if err != nil {
			path := filepath.Join(string(w.Base), string(w.Path))
			return failed("undo an unfinished save of", path, fmt.Errorf("%s; the next start tries again, unless you remove %s",
				explain(err, path), s.statePath(journalOpen)))
		}
	}
	if backup := string(j.Backup); restored && backup != "" {
		_ = os.Remove(backup)
		removeTemporaries(filepath.Dir(backup))
		_ = os.Remove(filepath.Dir(backup))
	}
	err := s.settle(j)
	for _, dir := range slices.Backward(j.Made) {
		_ = os.Remove(string(dir)) // Only if it is still empty.
	}
	return err
}

func (s *Store) settle(j journal) error {
	err := os.Rename(s.statePath(journalOpen), s.statePath(journalSettled))
	if err != nil && !absent(err) {
		return failed("write to", s.places.StateDir, err)
	}
	syncDir(os.Open(s.places.StateDir))
	if s.checkpoint("tidy") == nil {
		s.tidy(j)
	}
	return nil
}

// tidy cannot fail a change that has already happened. What it leaves is tried again at the next start.
func (s *Store) tidy(j journal) {
	var err error
	for _, stage := range j.Stages {
		err = errors.Join(err, removeTree(string(stage)))
	}
	if err == nil {
		_ = os.Remove(s.statePath(journalSettled))
	}
}
