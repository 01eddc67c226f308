package fsio

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"skills-tui/draft"
)

// Work is one piece of work in progress.
type Work struct {
	Title   string
	Dir     string // the skill being edited, or "" for a new one
	Updated time.Time
	Meta    json.RawMessage // the caller's own, kept byte for byte
	Drafts  []draft.Draft
}

// WorkInfo describes stored work without opening it.
type WorkInfo struct {
	ID      string
	Title   string
	Dir     string
	Updated time.Time
	Busy    bool  // a running program, perhaps this one, holds its lock
	Err     error // why it cannot be opened
}

// ErrWorkBusy says that another running program has this work open.
var ErrWorkBusy = refuse("this draft is open in another skills-tui: use that one, or close it first")

// workIndex names the blobs that make up a Work. Replacing it is the one step
// that moves from one stored state to the next.
type workIndex struct {
	Version int       `json:"version"`
	Title   verbatim  `json:"title"`
	Dir     verbatim  `json:"dir"`
	Updated time.Time `json:"updated"`
	Meta    string    `json:"meta"`
	Drafts  []string  `json:"drafts"`
}

const workIndexName = "work.json"

func (s *Store) workDir(id string) (string, error) {
	if !plainName(id) {
		return "", refuse("%q cannot name a draft", id)
	}
	return s.statePath("work", id), nil
}

// plainName reports whether name is one visible element of a path.
func plainName(name string) bool {
	return filepath.IsLocal(name) && name[0] != '.' && !strings.ContainsAny(name, "/\\\x00")
}

// PutWork stores work under an ID that is fit for a folder's name. It writes
// only content that isn't stored yet, and drops what is no longer used. After
// a failure or a crash, the previous state is intact.
func (s *Store) PutWork(id string, w Work) error {
	dir, err := s.workDir(id)
	if err != nil {
		return err
	}
	s.workMu.Lock()
	defer s.workMu.Unlock()
	path := filepath.Join(dir, workIndexName)
	var stored workIndex
	if err, newer := errors.AsType[*VersionError](readState(path, &stored)); newer {
		return err
	}
	cache := s.works[id]
	delete(s.works, id) // It is only good again once the index is written.
	if cache == nil || !cache.describes(stored) {
		cache = newWorkCache(dir)
	}
	if w.Updated.IsZero() {
		w.Updated = time.Now()
	}
	index := workIndex{Version: formatVersion, Title: verbatim(w.Title), Dir: verbatim(w.Dir), Updated: w.Updated}
	err = cache.put(w, func(meta string, drafts []string) error {
		index.Meta, index.Drafts = meta, drafts
		if err := s.checkpoint("write index"); err != nil {
			return err
		}
		return writeState(path, index)
	})
	if err == nil {
		s.works[id] = cache
	}
	return failed("keep the draft in", dir, err)
}

// GetWork opens stored work. The error matches fs.ErrNotExist if there is none.
func (s *Store) GetWork(id string) (Work, error) {
	dir, err := s.workDir(id)
	if err != nil {
		return Work{}, err
	}
	s.workMu.Lock()
	defer s.workMu.Unlock()
	index, err := readWorkIndex(dir)
	if err != nil {
		return Work{}, err
	}
	cache := newWorkCache(dir)
	w, err := cache.get(index)
	if err != nil {
		return Work{}, failed("open the draft in", dir, err)
	}
	s.works[id] = cache
	return w, nil
}

func readWorkIndex(dir string) (workIndex, error) {
	var index workIndex
	err := readState(filepath.Join(dir, workIndexName), &index)
	if err == nil && index.Version == 0 {
		err = failed("open the draft in", dir, os.ErrNotExist)
	}
	return index, err
}

// Works lists the stored work, newest first.
func (s *Store) Works() ([]WorkInfo, error) {
	entries, err := os.ReadDir(s.statePath("work"))
	if err != nil && !absent(err) {
		return nil, failed("read", s.statePath("work"), err)
	}
	var works []WorkInfo
	for _, e := range entries {
		if !e.IsDir() {
			continue
		}
		dir := s.statePath("work", e.Name())
		if index, err := readWorkIndex(dir); !absent(err) {
			works = append(works, WorkInfo{e.Name(), string(index.Title), string(index.Dir), index.Updated, held(dir + ".lock"), err})
		}
	}
	slices.SortStableFunc(works, func(a, b WorkInfo) int { return b.Updated.Compare(a.Updated) })
	return works, nil
}

// DeleteWork removes stored work, unless a later release wrote it.
func (s *Store) DeleteWork(id string) error {
	dir, err := s.workDir(id)
	if err != nil {
		return err
	}
	s.workMu.Lock()
	defer s.workMu.Unlock()
	_, err = readWorkIndex(dir)
	if _, newer := errors.AsType[*VersionError](err); newer {
		return err
	}
	delete(s.works, id)
	// The index goes first, so that a crash leaves no work with parts missing.
	if err := os.Remove(filepath.Join(dir, workIndexName)); err != nil && !absent(err) {
		return failed("remove", dir, err)
	}
	return failed("remove", dir, os.RemoveAll(dir))
}

// LockWork claims work for this program until release is called or the
// program ends, however it ends. It fails with ErrWorkBusy if another has it.
func (s *Store) LockWork(id string) (release func(), err error) {
	dir, err := s.workDir(id)
	if err != nil {
		return nil, err
	}
	path := dir + ".lock"
	lock := flock.New(path)
	// Taking, testing and removing a lock file all happen under one more lock,
	// or a program could end up holding a file that another had just removed.
	err = withLock(filepath.Dir(path), func() error {
		locked, err := lock.TryLock()
		if err == nil && !locked {
			return ErrWorkBusy
		}
		return failed("write", path, err)
	})
	if err != nil {
		return nil, err
	}
	return func() {
		_ = withLock(filepath.Dir(path), func() error {
			if !lock.Locked() {
				return nil
			}
			return errors.Join(lock.Close(), os.Remove(path))
		})
		_ = lock.Close()
	}, nil
}

func held(path string) (busy bool) {
	if !exists(path) {
		return false
	}
	_ = withLock(filepath.Dir(path), func() error {
		lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
		defer lock.Close()
		locked, err := lock.TryRLock()
		busy = err == nil && !locked
		return err
	})
	return busy
}
