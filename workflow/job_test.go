package workflow

import (
	"context"
	"errors"
	"strings"
	"testing"

	"skills-tui/author"
	pt "skills-tui/provider/providertest"
)

func TestAStaleResultIsDropped(t *testing.T) {
	w := newWorld(t, pt.Say(reply("from-a", steps)), pt.Say(reply("from-b", steps)))
	work := w.work()
	a := must(work.Generate(t.Context()))
	a.Run(nil) // its whole reply is on the way when the user cancels
	work.Cancel()
	b := must(work.Generate(t.Context()))
	b.Run(nil)
	for _, step := range []struct {
		job  *Job
		want error
	}{{a, ErrStale}, {b, nil}, {a, ErrStale}, {b, ErrStale}} {
		_, err := work.Finish(step.job)
		w.same("the error", err, step.want)
	}
	w.same("the name", work.Draft().Name(), "from-b")
	w.same("the number of versions", len(work.history.Versions), 1)
}

func TestANewJobClosesTheRequestOfTheLast(t *testing.T) {
	closed := make(chan struct{})
	w := newWorld(t, func(r *pt.Response, _ pt.Request) { r.Hold(nil); close(closed) })
	work := w.work()
	go must(work.Generate(t.Context())).Run(nil)
	w.server.Wait(1)
	must(work.Generate(t.Context()))
	<-closed
}

func TestEditsDuringARevisionSurvive(t *testing.T) {
	revised := strings.NewReplacer("Collect", "Gather", "Check", "Verify").Replace(steps)
	for name, c := range map[string]struct {
		edit      func(*Work)
		body      string
		conflicts int
	}{
		"another line":  {func(w *Work) { replace(w, "Sort", "Rank") }, strings.Replace(revised, "Sort", "Rank", 1), 0},
		"the same line": {func(w *Work) { replace(w, "Check", "Proofread") }, strings.Replace(revised, "Verify", "Proofread", 1), 1},
		"a new file":    {func(w *Work) { w.Edit("add", w.Draft().With("assets/a.txt", "mine")) }, revised, 0},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, pt.Say(reply("notes", steps)), pt.Say(newBody(revised)))
			work := w.drafted()
			work.Note = " improve it "
			job := must(work.Revise(t.Context(), "improve it"))
			c.edit(work)
			mine := work.Draft()
			outcome := must(finish(work, job))
			w.same("the body", work.Draft().Body(), c.body)
			w.same("the number of files", len(work.Draft().Files()), len(mine.Files()))
			w.same("the conflicts", len(outcome.Conflicts), c.conflicts)
			w.same("the model's own is shelved", isShelved(work, revised), c.conflicts > 0)
			w.same("the note", work.Note, "")
			undo(work)
			w.same("undo gives mine", work.Draft().Equal(mine), true)
		})
	}
}

func TestARevisionDoesNotDeleteAFileEditedMeanwhile(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps)), pt.Say("=== delete: assets/a.txt ===\n=== end ===\n"))
	work := w.drafted()
	work.Edit("add", work.Draft().With("assets/a.txt", "old"))
	job := must(work.Revise(t.Context(), "tidy"))
	work.Edit("typing", work.Draft().With("assets/a.txt", "mine"))
	must(finish(work, job))
	file, _ := work.Draft().File("assets/a.txt")
	w.same("the file", file.Data, "mine")
}

func TestAFailedRevisionChangesNothing(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps)), pt.Fail(400, "no"))
	work := w.drafted()
	before := work.Draft()
	work.Note = "shorter"
	_, err := finish(work, must(work.Revise(t.Context(), work.Note)))
	w.same("failed with all kept", err != nil && work.Draft().Equal(before) && work.Note == "shorter" && work.Unfinished == nil, true)
}

const cutReply = "=== name ===\nnotes\n=== description ===\n" + about + "\n=== file: SKILL.md ===\n" + steps + "=== file: assets/a.txt ===\nhal"
const restOfReply = "=== file: assets/a.txt ===\nhalf and half\n=== end ===\n"

func (w *world) cutOff() *Work {
	work := w.work()
	if _, err := finish(work, must(work.Generate(w.Context()))); !errors.Is(err, author.ErrCutOff) {
		w.Fatal(err)
	}
	return work
}

func TestContinueAfterAFailureAndARestart(t *testing.T) {
	w := newWorld(t, pt.CutOff(cutReply), pt.Fail(400, "no"), pt.Say(restOfReply))
	work := w.cutOff()
	w.same("has a draft", work.HasDraft(), false)
	_, err := finish(work, must(work.Continue(t.Context())))
	w.same("failed, with the sections kept", err != nil && work.Unfinished.HasArrived(), true)
	work = w.restart(work)
	must(finish(work, must(work.Continue(t.Context()))))
	file, _ := work.Draft().File("assets/a.txt")
	w.same("the draft", work.Draft().Body()+file.Data, steps+"half and half\n")
	_, err = work.Continue(t.Context())
	w.same("nothing is left to continue", err != nil, true)
}

func TestContinueKeepsEditsToWhatWasTaken(t *testing.T) {
	w := newWorld(t, pt.CutOff(cutReply), pt.Say(restOfReply))
	work := w.cutOff()
	work.TakeUnfinished()
	replace(work, "Sort", "Rank")
	work = w.restart(work)
	w.same("blocking", rulesOf(blocking(work)), "reply-cut-off")
	must(finish(work, must(work.Continue(t.Context()))))
	w.holds(work.Draft().Body(), "Rank", true)
	w.same("the number of files", len(work.Draft().Files()), 2)
	must(save(work))
}

func TestACutOffDraftNeverPassesForWhole(t *testing.T) {
	w := newWorld(t, pt.CutOff(cutReply))
	work := w.cutOff()
	work.TakeUnfinished()
	replace(work, "Sort", "Rank")
	taken := work.Draft()
	work.UseTemplate()
	w.same("blocking the template", rulesOf(blocking(work)), "")
	undo(work)
	w.same("blocking after undo", rulesOf(blocking(work)), "reply-cut-off")
	_, err := save(work)
	w.same("refused", is[*InvalidError](err), true)

	w.ok(work.Fix(blocking(work)[0]))
	w.same("accepting changes no byte", work.Draft().Equal(taken), true)
	undo(work)
	must(save(work))
}

func TestContinueARevisionWhoseStartWasUndone(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps)), pt.CutOff("=== file: SKILL.md ===\nShort.\n=== file: assets/a.txt ===\nhal"), pt.Say(restOfReply))
	work := w.drafted()
	_, err := finish(work, must(work.Revise(t.Context(), "shorter")))
	w.same("the error", err, author.ErrCutOff)
	work.TakeUnfinished()
	undo(work)
	w.same("blocking once it is undone", rulesOf(blocking(work)), "")
	must(finish(work, must(work.Continue(t.Context()))))
	w.same("the body", work.Draft().Body(), "Short.\n")
	w.same("the number of files", len(work.Draft().Files()), 2)
}

func TestARefusedSectionBlocksOnlyItsOwnVersion(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps)), pt.Say("=== hooks ===\nStop: x\n"+newBody("Short.\n")))
	work := w.drafted()
	w.revise(work)
	revised := work.Draft()
	w.same("blocking", rulesOf(blocking(work)), "reply-hooks")
	undo(work)
	replace(work, "Sort", "Rank")
	w.same("blocking after undo", rulesOf(blocking(work)), "")
	work.Edit("restored", revised)
	w.same("blocking once restored from the shelf", rulesOf(blocking(work)), "reply-hooks")
}

func TestClosingKeepsWhatHadArrived(t *testing.T) {
	w := newWorld(t, pt.Hang(cutReply))
	work := w.work()
	arrived, signal := context.WithCancel(t.Context())
	go must(work.Generate(t.Context())).Run(func(p author.Progress) {
		if p.File == "assets/a.txt" {
			signal()
		}
	})
	<-arrived.Done()
	w.holds(w.restart(work).Unfinished.Partial.Replies[0], steps, true)
}

func TestClosingDuringTheRepairRoundKeepsTheReply(t *testing.T) {
	w := newWorld(t, pt.Say(reply("Bad Name", steps)), pt.Hang(""))
	work := w.work()
	go must(work.Generate(t.Context())).Run(nil)
	w.server.Wait(2)
	w.same("the body", w.restart(work).Draft().Body(), steps)
}

func TestReadOnlyCallsNoModelAndWritesNothing(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps)))
	work := w.work()
	work.env.ReadOnly = true
	work.UseTemplate()
	_, generate := work.Generate(t.Context())
	_, revise := work.Revise(t.Context(), "shorter")
	_, ask := work.Questions(Installed{})
	_, saving := save(work)
	_, handOut := work.HandOut("SKILL.md")
	for _, err := range []error{generate, revise, ask, saving, handOut, work.env.Discard("x"), work.env.UseModel("x")} {
		w.same("the error", err, ErrReadOnly)
	}
	w.ok(work.Close())
	w.same("the entries of the home", len(contents(w.home)), 1)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
