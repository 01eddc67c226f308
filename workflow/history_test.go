package workflow

import (
	"fmt"
	"testing"

	pt "skills-tui/provider/providertest"
)

func TestABurstOfTypingIsOneStep(t *testing.T) {
	w := newWorld(t)
	work := w.edit(w.install(w.home, "notes", ""))
	key := func(label, text string) { work.Type(label, work.Draft().WithBody(work.Draft().Body()+text)) }
	key("body", "a")
	key("body", "b")
	work.history.Versions[1].Time = work.history.Versions[1].Time.Add(-TypingPause)
	key("body", "c")
	key("name", "d")
	work.EndBurst()
	key("name", "e")
	for _, want := range []string{"abcd", "abc", "ab", "", ""} {
		undo(work)
		w.same("the body", work.Draft().Body(), want)
	}
	redo(work)
	key("body", "x")
	undo(work)
	w.same("the body", work.Draft().Body(), "ab")
}

func TestAnUndoneRevisionStaysWithinReach(t *testing.T) {
	w := newWorld(t, pt.Say(newBody("Short.\n")))
	work := w.edit(w.install(w.home, "notes", steps))
	w.revise(work)
	baseline, _ := work.Baseline()
	w.same("the baseline", baseline.Body(), steps)
	work.GoTo(work.PreviousVersion())
	w.same("edited", work.Edited(), false)
	work = w.restart(work)
	replace(work, "Sort", "Rank")
	w.same("shelved", isShelved(work, "Short."), true)
}

func TestUndoneTypingStaysWithinReach(t *testing.T) {
	w := newWorld(t, pt.Say(restOfReply))
	work := w.edit(w.install(w.home, "notes", steps))
	replace(work, "Sort", "Srot")
	undo(work)
	replace(work, "Sort", "Rank")
	w.same("a slip that was retyped is shelved", isShelved(work, "Srot"), false)

	replace(work, "Write.", "Compose.")
	work.GoTo(0)
	replace(work, "Group", "Bundle")
	w.same("the end of several steps is shelved", isShelved(work, "Rank.\n4. Compose"), true)

	job := must(work.Revise(t.Context(), "shorter"))
	undo(work)
	must(finish(work, job))
	w.same("what a revision took from redo is shelved", isShelved(work, "Bundle"), true)
}

func TestALongHistoryKeepsItsLandmarks(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps)), pt.Say(newBody("Short.\n")))
	work := w.drafted()
	replace(work, "Sort", "Rank")
	w.revise(work)
	for i := range 3 * maxSteps {
		work.Edit("typing", work.Draft().WithBody(fmt.Sprint(i)))
		if i%10 == 5 {
			work.GoTo(work.history.At - 2)
		}
	}
	versions, at, shelved := work.Versions()
	w.same("steps", at+1, maxSteps)
	w.same("shelved", len(shelved), maxShelvedEdits)
	w.same("the first draft", versions[0].Draft.Body(), steps)
	w.holds(versions[work.PreviousVersion()].Draft.Body(), "Rank", true)
	w.same("the revision", versions[2].Draft.Body(), "Short.\n")
}
