package fsio

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"skills-tui/draft"
)

const blobsDir = "state/skills-tui/work/one/blobs"

func (w *world) blobs() map[string]fs.FileInfo {
	entries, err := os.ReadDir(w.at(blobsDir))
	w.must(err)
	blobs := map[string]fs.FileInfo{}
	for _, e := range entries {
		blobs[e.Name()], err = e.Info()
		w.must(err)
	}
	return blobs
}

// stored is the work as the next start finds it.
func (w *world) stored() Work {
	w.Helper()
	work, err := NewStore(w.places).GetWork("one")
	w.must(err)
	return work
}

func TestWorkComesBackExactlyAndKeepsNothingElse(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	anyBytes := rapid.Map(rapid.SliceOfN(rapid.Byte(), 0, 3), func(b []byte) string { return string(b) })
	anyFile := rapid.Custom(func(t *rapid.T) draft.File {
		f := draft.NewFile(anyBytes.Draw(t, "path"), anyBytes.Draw(t, "data"))
		f.Mode, f.Target = fs.FileMode(rapid.IntRange(0, 0o777).Draw(t, "mode")), anyBytes.Draw(t, "target")
		f.Kind = draft.Kind(rapid.IntRange(0, int(draft.Special)).Draw(t, "kind"))
		return f
	})
	work := Work{Drafts: []draft.Draft{newDraft("x", "Body.")}}
	for seed := range 40 {
		switch last := work.Drafts[len(work.Drafts)-1]; seed % 5 {
		case 0:
			work.Drafts = append(work.Drafts, last)
		case 1:
			work.Drafts = slices.Delete(work.Drafts, 0, 1)
			slices.Reverse(work.Drafts)
		default:
			work.Drafts = append(work.Drafts, last.WithFile(anyFile.Example(seed)))
		}
		if seed%7 == 0 {
			w.Store = NewStore(w.places)
		} else if seed%11 == 0 {
			_, err := w.GetWork("one")
			w.must(err)
		}
		work.Title, work.Dir, work.Meta, work.Updated = anyBytes.Example(seed), "\"\\\xff", fmt.Appendf(nil, ` {"a": "<%d>"}`, seed), time.Unix(int64(seed), 1)
		w.must(w.PutWork("one", work))
		reader := NewStore(w.places)
		got, err := reader.GetWork("one")
		w.must(err)
		w.equal("work", got, work)
		w.equal("blobs", len(w.blobs()), len(reader.works["one"].blobs))
	}
}

func TestPutWorkWritesOnlyWhatChanged(t *testing.T) {
	w := newWorld(t)
	work := Work{Drafts: []draft.Draft{newDraft("x", "One."), newDraft("x", "Two.")}}
	w.must(w.PutWork("one", work))
	before := w.blobs()
	work.Drafts[1] = work.Drafts[1].WithBody("Two, typed on.")
	w.must(w.PutWork("one", work))
	written := 0
	for name, info := range w.blobs() {
		if !os.SameFile(info, before[name]) {
			written++
		}
		w.equal("mode", info.Mode().Perm(), ownerFile)
	}
	w.equal("a file and its listing", []int{written, len(w.blobs())}, []int{2, len(before)})
}

func TestAFailedPutKeepsThePreviousWork(t *testing.T) {
	w := newWorld(t)
	first, second := Work{Drafts: []draft.Draft{newDraft("x", "One.")}}, Work{Drafts: []draft.Draft{newDraft("x", "Two.")}}
	w.must(w.PutWork("one", first))
	count := len(w.blobs())
	w.checkpoint = atStep(0, func() error { return syscall.ENOSPC })
	w.says(w.PutWork("one", second), "cannot keep the draft", "the disk is full")
	w.equal("previous", w.stored().Drafts, first.Drafts)
	w.must(w.PutWork("one", first))
	w.equal("litter", len(w.blobs()), count)

	w.must(os.RemoveAll(w.at("state")))
	w.must(w.PutWork("one", first))
	w.equal("after the state folder was cleared", w.stored().Drafts, first.Drafts)

	w.write(filepath.Join(blobsDir, digest(mainText("x", "One."))), "damaged")
	_, err := NewStore(w.places).GetWork("one")
	w.says(err, "missing or damaged")
}

func TestWorkIsHeldByOneProgramAtATime(t *testing.T) {
	w := newWorld(t)
	other := NewStore(w.places)
	w.must(w.PutWork("old", Work{Updated: time.Unix(1, 0)}))
	w.must(w.PutWork("one", Work{Title: "Title"}))
	listed := func() string {
		works, err := other.Works()
		w.must(err)
		var out []string
		for _, info := range works {
			out = append(out, fmt.Sprint(info.ID, " ", info.Busy))
		}
		return strings.Join(out, ", ")
	}
	release, err := w.LockWork("one")
	w.must(err)
	w.equal("held", listed(), "one true, old false")
	_, err = other.LockWork("one")
	w.equal("busy", errors.Is(err, ErrWorkBusy), true)
	release()
	again, err := other.LockWork("one")
	w.must(err)
	release()
	w.equal("a second release", listed(), "one true, old false")
	again()
	w.must(w.DeleteWork("one"))
	w.equal("deleted", listed(), "old false")
	_, err = w.GetWork("one")
	w.equal("gone", errors.Is(err, fs.ErrNotExist), true)
	w.refused(w.DeleteWork(".."))
}

// BenchmarkPutWork stores one more keystroke in a 256 KB file, with a long or a short history.
func BenchmarkPutWork(b *testing.B) {
	for _, versions := range []int{1, 300} {
		b.Run(fmt.Sprint(versions, " versions"), func(b *testing.B) {
			w, text := newWorld(b), strings.Repeat("x", 256<<10)
			var work Work
			for i := range versions {
				work.Drafts = append(work.Drafts, newDraft("x", fmt.Sprint(text, i)))
			}
			w.must(w.PutWork("one", work))
			for i := 0; b.Loop(); i++ {
				work.Drafts[versions-1] = newDraft("x", fmt.Sprint(text, "typed", i))
				w.must(w.PutWork("one", work))
			}
		})
	}
}
