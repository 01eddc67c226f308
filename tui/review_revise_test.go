package tui_test

import (
	"strings"
	"testing"

	"skills-tui/provider/providertest"
)

func bodyReply(body string) string { return "=== file: SKILL.md ===\n" + body + "=== end ===\n" }

func TestChangesAreRejectedByHunkAndByFile(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	middle := "a\n\nb\n\nc\n\nd\n\ne\n"
	m.model(providertest.Say("=== file: references/more.md ===\nMore.\n" + bodyReply("New first.\n"+middle+"New last.\n")))
	term := m.editNotes(notesHeader + "First.\n" + middle + "Last.\n")
	requestChange(term, "renew it")
	term.WaitFor("3 changes", "space reject")
	term.Press("space")
	term.WaitFor("✗ rejected SKILL.md")
	term.Press("end", "d")
	term.WaitFor("✗ rejected references/more.md")
	m.saveExpecting(term, notesFile, notesHeader+"First.\n"+middle+"New last.\n")
	if m.read("project/.agents/skills/release-notes/references/more.md") != "" {
		t.Error("the rejected file was saved")
	}
}

func TestEditsWhileWaitingStay(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	revised := strings.Replace(notesBody, "# Release notes\n", "# Notes\n\nBe brief.\n", 1)
	reply, release := gated(bodyReply(revised))
	m.model(reply)
	term := m.editNotes(notesHeader + notesBody)
	requestChange(term, "be brief")
	term.WaitFor("Revising with")
	term.Press("1", "enter", "ctrl+end")
	term.Type("Before ")
	term.WaitFor("Before")
	release()
	term.WaitFor("The revision has arrived", "Be brief.")
	term.Type("and after.")
	m.saveExpecting(term, notesFile, notesHeader+revised+"Before and after.")
}

func TestAnOpenFormDoesNotUndoARevision(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	reply, release := gated("=== compatibility ===\nNeeds git\n=== end ===\n")
	m.model(reply)
	term := m.editNotes(strings.NewReplacer("---\nname", "---\nlicense: GPL\nname", "changelog.\n", "changelog.\ncompatibility: Any\n").Replace(notesHeader) + notesBody)
	requestChange(term, "say what it needs")
	term.Type("i\x15M")
	term.WaitFor("[Details]")
	release()
	term.WaitFor("The revision has arrived")
	term.Type("IT")
	stopTyping(term)
	term.Press("s")
	term.WaitFor("Saved ")
	wantAll(t, "the skill", m.read(notesFile), "MIT", "Needs git")
}

func TestRestoringAVersionLosesNoOther(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.model(providertest.Say(bodyReply("Shorter.\n")))
	term := m.editNotes(notesHeader + notesBody)
	term.Press("r", "down", "enter") // the first ready-made note
	term.WaitFor("+ Shorter.", "space reject")
	term.Type("1\rBy hand. ")
	stopTyping(term)
	term.Press("p")
	term.WaitFor("Restored opened", "# Release notes")
	term.Type("\rLater. ")
	stopTyping(term)
	term.Press("6")
	term.WaitFor("2 edited the body", "undone: edited the body")
	term.Press("end", "enter")
	m.saveExpecting(term, notesFile, notesHeader+"By hand. Shorter.\n")
}

func TestAFailedRevisionKeepsTheNote(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.model(providertest.Fail(400, "out of sorts"), providertest.Say(bodyReply("Shorter.\n")))
	term := m.editNotes(notesHeader + notesBody)
	requestChange(term, "cut it down ")
	term.WaitFor("out of sorts", "r retry")
	term.Press("enter", "r")
	term.WaitFor("› cut it down")
	term.Press("enter")
	term.WaitFor("+ Shorter.", "space reject")
	wantAll(t, "the second prompt", server.Wait(2)[1].Prompt(), "cut it down")
	term.Press("r")
	term.WaitFor("What should change?")
}

func TestApprovalCoversOnlyWhatWasShown(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const first, second = "Status: !`git status`\n", "Log: !`git log`\n"
	late, release := gated(bodyReply(first + second))
	m.model(providertest.Say("=== allowed-tools ===\nBash(git status)\n"+bodyReply(first)), late)
	term := m.editNotes(notesHeader + notesBody)
	requestChange(term, "show the status")
	term.WaitFor("space reject")
	requestChange(term, "and the log")
	term.Press("s")
	term.WaitFor("Approve what this skill runs?", "new grants", "Bash(git status)", "new runs on load")
	release()
	term.WaitFor("The revision has arrived")
	term.Press("a")
	term.WaitFor("Approve what this skill runs?", "git log  (SKILL.md")
	if m.read(notesFile) != notesHeader+notesBody {
		t.Fatal("a command that nobody had seen was saved")
	}
	term.Press("a")
	term.WaitFor("Saved ")
	wantAll(t, "the skill", m.read(notesFile), first+second)
}
