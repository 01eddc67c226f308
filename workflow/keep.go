package workflow

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"skills-tui/draft"
	"skills-tui/fsio"
)

const storedVersion = 1

// stored is the JSON kept with a work's drafts, which are in the order of drafts().
type stored struct {
	Version int `json:"version"`
	state
	History history   `json:"history"`
	SavedAt time.Time `json:"saved_at,omitzero"`
}

// keeping orders the writes of one work, which may come from several goroutines.
type keeping struct {
	sync.Mutex
	written int    // the latest change that is on disk
	stored  bool   // the state folder holds some state of the work
	release func() // set while this program holds the stored work
}

// drafts points to every draft of the work, in the order in which they are stored.
func (w *Work) drafts() []*draft.Draft {
	all := []*draft.Draft{&w.base}
	for _, versions := range [][]Version{w.history.Versions, w.history.Shelved} {
		for i := range versions {
			all = append(all, &versions[i].Draft)
		}
	}
	if u := w.Unfinished; u != nil {
		all = append(all, &u.previous, &u.arrived)
	}
	return all
}

// Snapshot is a work at one moment, ready to be stored from any goroutine.
type Snapshot struct {
	env     Env
	id      string
	keeping *keeping
	change  int
	unsaved bool
	work    fsio.Work
	meta    stored
}

// Keep takes a snapshot. It is cheap, since drafts share their bytes.
func (w *Work) Keep() Snapshot {
	s := Snapshot{env: *w.env, id: w.id, keeping: w.store, change: w.changes, unsaved: w.Unsaved(),
		work: fsio.Work{Title: w.Title(), Dir: w.Dir, Updated: time.Now()},
		meta: stored{storedVersion, w.state, w.history, w.savedAt}}
	// Both lists change in place.
	s.meta.History.Versions, s.meta.History.Shelved = slices.Clone(w.history.Versions), slices.Clone(w.history.Shelved)
	for _, d := range w.drafts() {
		s.work.Drafts = append(s.work.Drafts, *d)
	}
	return s
}

// Write stores the snapshot unless a later one has been. Work with nothing unsaved is removed instead.
func (s Snapshot) Write() (err error) {
	k := s.keeping
	k.Lock()
	defer k.Unlock()
	if s.env.ReadOnly || s.change <= k.written {
		return nil
	}
	if !s.unsaved && !k.stored {
		k.written = s.change
		return nil
	}
	if k.release == nil {
		if k.release, err = s.env.Store.LockWork(s.id); err != nil {
			return err
		}
	}
	if !s.unsaved {
		err = s.env.Store.DeleteWork(s.id)
		k.stored = err != nil
		k.letGo()
	} else if s.work.Meta, err = json.Marshal(s.meta); err == nil {
		k.stored = true
		err = s.env.Store.PutWork(s.id, s.work)
	}
	if err == nil {
		k.written = s.change
	}
	return err
}

func (k *keeping) letGo() {
	if k.release != nil {
		k.release()
		k.release = nil
	}
}

// Close ends the running job, keeps what had arrived, and stores the work for
// any program to resume. After an error the work is still held and usable.
func (w *Work) Close() error {
	if job := w.job; job != nil {
		job.cancel()
		select {
		case <-job.started:
			<-job.done
			_, _ = w.Finish(job) // its error is the cancelling
		default:
			w.job = nil
		}
	}
	if err := w.Keep().Write(); err != nil {
		return err
	}
	w.store.Lock()
	defer w.store.Unlock()
	w.store.letGo()
	return nil
}

// Resumable lists the stored work, newest first.
func (e Env) Resumable() ([]fsio.WorkInfo, error) { return e.Store.Works() }

// Resume opens stored work, and holds it until Close. If a running program holds it, this
// opens a copy: that program may be at the far end of a connection that has gone silent.
func (e *Env) Resume(id string) (w *Work, err error) {
	w = &Work{env: e, id: id, store: &keeping{stored: true}}
	if !e.ReadOnly {
		w.store.release, err = e.Store.LockWork(id)
	}
	held := errors.Is(err, fsio.ErrWorkBusy)
	if err != nil && !held {
		return nil, err
	}
	if err := w.load(); err != nil {
		w.store.letGo()
		return nil, err
	}
	if held {
		w.id, w.store = newWorkID(), &keeping{}
		w.Touch()
	}
	return w, nil
}

// ID names the work among the stored ones.
func (w *Work) ID() string { return w.id }

var errLater = errors.New("this draft was stored by a later release of skills-tui; open it with that one")

// isLater looks at the version alone, since the rest of a later format need not fit.
func isLater(kept fsio.Work) bool {
	var head struct {
		Version int `json:"version"`
	}
	return json.Unmarshal(kept.Meta, &head) == nil && head.Version > storedVersion
}

func (w *Work) load() error {
	kept, err := w.env.Store.GetWork(w.id)
	if err != nil {
		return err
	}
	if isLater(kept) {
		return errLater
	}
	var meta stored
	err = json.Unmarshal(kept.Meta, &meta)
	w.state, w.Dir, w.savedAt = meta.state, kept.Dir, meta.SavedAt
	w.history = meta.History
	slots := w.drafts()
	if err != nil || meta.Version < 1 || len(slots) != len(kept.Drafts) || w.Unfinished != nil && w.Unfinished.Partial == nil ||
		w.history.At < 0 || w.history.At >= max(len(w.history.Versions), 1) {
		return fmt.Errorf("the stored draft %s is damaged; its files are under %s", w.id, w.env.Places.StateDir)
	}
	for i, slot := range slots {
		*slot = kept.Drafts[i]
	}
	return nil
}

// Discard removes stored work that no running program holds.
func (e Env) Discard(id string) error {
	if err := e.Writable(); err != nil {
		return err
	}
	release, err := e.Store.LockWork(id)
	if err != nil {
		return err
	}
	defer release()
	if kept, err := e.Store.GetWork(id); err == nil && isLater(kept) {
		return errLater
	}
	return e.Store.DeleteWork(id)
}
