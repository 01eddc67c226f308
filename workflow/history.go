package workflow

import (
	"slices"
	"time"

	"skills-tui/draft"
)

// TypingPause is the pause that ends a burst of typing, which is one undo step.
const TypingPause = time.Second

// Bounds on the history. What a model wrote is never forgotten.
const (
	maxSteps        = 300
	maxShelvedEdits = 20
)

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
	// Problems of the reply that it came from. Edits inherit them, so undo and redo keep them true.
	Problems []Problem `json:"problems,omitempty"`
}

func (v Version) paidFor() bool { return v.Origin == Drafted || v.Origin == Revised }

// history is the one undo list.
type history struct {
	Versions []Version `json:"versions"`
	At       int       `json:"at"`
	// Shelved are versions that were undone and then written over. They cost a model
	// call or much typing, so they stay within reach although redo no longer leads to them.
	Shelved []Version `json:"shelved,omitempty"`
	burst   bool      // the current version still takes typing
}

// Draft returns the current version, which is empty before there is any.
func (w *Work) Draft() draft.Draft { return w.current().Draft }

func (w *Work) current() Version {
	if !w.HasDraft() {
		return Version{}
	}
	return w.history.Versions[w.history.At]
}

// lastNotByHand is the version of which the current one is an edit, or the current one itself.
func (w *Work) lastNotByHand() Version {
	for i := w.history.At; i >= 0 && w.HasDraft(); i-- {
		if v := w.history.Versions[i]; v.Origin != ByHand {
			return v
		}
	}
	return Version{}
}

// HasDraft reports whether there is anything to review.
func (w *Work) HasDraft() bool { return len(w.history.Versions) > 0 }

// Versions returns the undo list, oldest first, with the current one's index, and the shelved versions.
func (w *Work) Versions() (versions []Version, at int, shelved []Version) {
	return w.history.Versions, w.history.At, w.history.Shelved
}

// Edit makes d the current version, as one undo step.
func (w *Work) Edit(label string, d draft.Draft) {
	from := w.current()
	if i := slices.IndexFunc(w.history.Shelved, func(v Version) bool { return v.Draft.Equal(d) }); i >= 0 {
		from = w.history.Shelved[i]
	}
	w.push(Version{Label: label, Origin: ByHand, Draft: d, Problems: from.Problems})
}

// Type is Edit for a key: it joins the step before if that is the same typing.
func (w *Work) Type(label string, d draft.Draft) {
	h, last := &w.history, w.current()
	if h.burst && last.Label == label && time.Since(last.Time) < TypingPause {
		h.Versions[h.At].Draft, h.Versions[h.At].Time = d, time.Now()
		w.Touch()
		return
	}
	h.burst = w.push(Version{Label: label, Origin: ByHand, Draft: d, Problems: last.Problems})
}

// EndBurst makes the next key start an undo step of its own.
func (w *Work) EndBurst() { w.history.burst = false }

// push makes v the current version, and reports whether its draft is another.
func (w *Work) push(v Version) bool {
	h := &w.history
	if w.HasDraft() {
		if v.Draft.Equal(w.Draft()) {
			if v.paidFor() {
				h.Versions[h.At].Problems = v.Problems
				w.Touch()
			}
			return false
		}
		h.dropRedo(v.Origin)
	}
	v.Time = time.Now()
	h.Versions = append(h.Versions, v)
	h.thin()
	h.At, h.burst = len(h.Versions)-1, false
	w.Touch()
	return true
}

// dropRedo shelves what is worth keeping of the undone versions: all but
// the steps on the way to the last, and a single step that the user retypes.
func (h *history) dropRedo(cause Origin) {
	undone := h.Versions[h.At+1:]
	for i, v := range undone {
		if v.paidFor() || i == len(undone)-1 && (i > 0 || cause != ByHand) {
			h.Shelved = append(h.Shelved, v)
		}
	}
	h.Versions = h.Versions[:h.At+1]
	if edits := slices.DeleteFunc(slices.Clone(h.Shelved), Version.paidFor); len(edits) > maxShelvedEdits {
		oldest := slices.IndexFunc(h.Shelved, func(v Version) bool { return !v.paidFor() })
		h.Shelved = slices.Delete(h.Shelved, oldest, oldest+1)
	}
}

// thin joins the two oldest steps of a kind, so what stood before a revision or a reload stays.
func (h *history) thin() {
	for i := 1; len(h.Versions) > maxSteps && i < len(h.Versions)-1; i++ {
		if v := h.Versions[i]; !v.paidFor() && v.Origin == h.Versions[i+1].Origin {
			h.Versions = slices.Delete(h.Versions, i, i+1)
		}
	}
}

// GoTo makes a version in the undo list the current one. Undo and redo are its neighbours.
func (w *Work) GoTo(index int) {
	if index >= 0 && index < len(w.history.Versions) {
		w.history.At, w.history.burst = index, false
		w.Touch()
	}
}

// PreviousVersion is the index of the version before the model's latest one, or -1.
func (w *Work) PreviousVersion() int {
	for i := w.history.At; i > 0; i-- {
		if w.history.Versions[i].paidFor() {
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
