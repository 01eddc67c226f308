package workflow

import (
	"slices"
	"time"

	"skills-tui/draft"
)

// TypingPause is the pause that ends a burst of typing, which is one undo step.
const TypingPause = time.Second

// maxSteps bounds the history. Only steps that the user made by hand are forgotten.
const maxSteps = 300

// Origin says what made a version of the draft.
type Origin string

const (
	ByHand   Origin = "hand"
	Drafted  Origin = "drafted" // a first draft, from a model or the template
	Revised  Origin = "revised" // a model's revision
	FromDisk Origin = "disk"    // as it was opened or reloaded
)

// Version is one step of the history.
type Version struct {
	Label  string      `json:"label"`
	Origin Origin      `json:"origin"`
	Time   time.Time   `json:"time"`
	Draft  draft.Draft `json:"-"`
}

// history is the one undo list.
type history struct {
	Versions []Version `json:"versions"`
	At       int       `json:"at"`
	// Shelved are versions that were undone and then typed over. They cost a
	// model call, so they stay within reach although redo no longer leads to them.
	Shelved []Version `json:"shelved,omitempty"`
	burst   bool      // the current version still takes typing
}

// Draft returns the current version, which is empty before there is any.
func (w *Work) Draft() draft.Draft {
	if !w.HasDraft() {
		return draft.Draft{}
	}
	return w.history.Versions[w.history.At].Draft
}

// HasDraft reports whether there is anything to review.
func (w *Work) HasDraft() bool { return len(w.history.Versions) > 0 }

// Versions returns the undo list, oldest first, with the current one's index, and the shelved versions.
func (w *Work) Versions() (versions []Version, at int, shelved []Version) {
	return w.history.Versions, w.history.At, w.history.Shelved
}

// Edit makes d the current version, as one undo step.
func (w *Work) Edit(label string, d draft.Draft) { w.push(label, ByHand, d) }

// Type is Edit for a key: it joins the step before if that is the same typing.
func (w *Work) Type(label string, d draft.Draft) {
	h := &w.history
	if last := &h.Versions[h.At]; h.burst && last.Label == label && time.Since(last.Time) < TypingPause {
		last.Draft, last.Time = d, time.Now()
		w.Touch()
		return
	}
	h.burst = w.push(label, ByHand, d)
}

// EndBurst makes the next key start an undo step of its own.
func (w *Work) EndBurst() { w.history.burst = false }

func (w *Work) push(label string, origin Origin, d draft.Draft) bool {
	h := &w.history
	if w.HasDraft() {
		if d.Equal(w.Draft()) {
			return false
		}
		for _, undone := range h.Versions[h.At+1:] {
			if undone.Origin == Drafted || undone.Origin == Revised {
				h.Shelved = append(h.Shelved, undone)
			}
		}
		h.Versions = h.Versions[:h.At+1]
	}
	if i := slices.IndexFunc(h.Versions, func(v Version) bool { return v.Origin == ByHand }); len(h.Versions) >= maxSteps && i >= 0 {
		h.Versions = slices.Delete(h.Versions, i, i+1)
	}
	h.Versions = append(h.Versions, Version{label, origin, time.Now(), d})
	h.At, h.burst = len(h.Versions)-1, false
	w.Touch()
	return true
}

// GoTo makes a version in the undo list the current one. Undo and redo are its neighbours.
func (w *Work) GoTo(index int) {
	w.history.At, w.history.burst = index, false
	w.Touch()
}

// PreviousVersion is the index of the version before the model's latest one, or -1.
func (w *Work) PreviousVersion() int {
	for i := w.history.At; i > 0; i-- {
		if origin := w.history.Versions[i].Origin; origin == Revised || origin == Drafted {
			return i - 1
		}
	}
	return -1
}

// Baseline is what the current version is best compared with: the draft before
// the latest revision, else the skill on disk, else the first draft.
func (w *Work) Baseline() (d draft.Draft, label string) {
	for i := w.history.At; i >= 0 && w.HasDraft(); i-- {
		switch v := w.history.Versions[i]; {
		case v.Origin == Revised && i > 0 && v.Time.After(w.savedAt):
			return w.history.Versions[i-1].Draft, "before the revision"
		case v.Origin == Drafted && w.Dir == "":
			return v.Draft, "the first draft"
		}
	}
	return w.base, "the saved skill"
}
