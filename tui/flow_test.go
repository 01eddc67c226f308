package tui_test

import (
	"strings"
	"testing"

	"skills-tui/provider/providertest"
)

const (
	budgetIdea  = "Build a monthly budget report from my bank exports"
	budgetReply = `=== name ===
budget-report
=== description ===
Builds a monthly budget report. Use when the user asks for a budget summary.
=== file: SKILL.md ===
# Budget report

1. Read each export that the user names.
2. Group spending by [category](references/categories.md).
3. Check the totals against the statement.
=== file: references/categories.md ===
Rent, food and travel.
=== end ===
`
	budgetFile = "project/.agents/skills/budget-report/SKILL.md"
)

func TestFromAnIdeaToASavedSkill(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(".claude/settings.json", "{}")
	m.write(budgetFile, "---\nname: budget-report\ndescription: The old one.\n---\nOld instructions.\n")
	hungUp := make(chan struct{})
	server := m.model(
		func(w *providertest.Response, _ providertest.Request) {
			start, _, _ := strings.Cut(budgetReply, "2. Group")
			w.Text(start)
			w.Hold(nil)
			close(hungUp)
		},
		providertest.Fail(400, "the server is out of sorts"),
		providertest.Say(budgetReply),
		providertest.Say("=== file: references/categories.md ===\nRent only.\n=== end ===\n"))
	term := m.start()

	term.WaitFor("What should the skill do?", "Generate with scripted", "Sends your description")
	term.Type(budgetIdea)
	term.Press("ctrl+r")
	term.WaitFor("✓  Analysing the idea", "Read each export", "·  Validating")
	term.Press("esc")
	<-hungUp
	term.WaitFor("[Describe]", budgetIdea)

	term.Press("ctrl+r")
	term.WaitFor("out of sorts", "r retry")
	term.Press("r")
	term.WaitFor("[Review]", "budget-report", "enter edit")

	term.Press("enter", "end")
	term.Type(" for March")
	term.Press("ctrl+r")
	term.WaitFor("Request changes")
	term.Type("fewer categories")
	term.Press("enter")
	term.WaitFor("- Rent, food and travel.", "+ Rent only.", "space reject")
	if sent := server.Wait(4)[3].User(); !strings.Contains(sent, "# Budget report for March") || !strings.Contains(sent, "fewer categories") {
		t.Errorf("the revision was not sent the edited draft and the note:\n%s", sent)
	}

	term.Press("u")
	term.WaitFor(`Undid: "fewer categories"`)
	term.Press("s")
	term.WaitFor("Trust this project", "Save globally")
	term.Press("t")
	term.WaitFor("Replace the existing skill?", "- description: The old one.")
	term.Press("enter") // the default is Cancel
	term.WaitGone("Replace the existing skill?")
	if !strings.Contains(m.read(budgetFile), "Old instructions.") {
		t.Fatal("cancelling replaced the skill")
	}
	term.Press("s")
	term.WaitFor("Replace the existing skill?")
	term.Press("r")
	term.WaitFor("Saved budget-report", "picks it up by itself")

	if got := m.read("project/.claude/skills/budget-report/SKILL.md"); !strings.Contains(got, "# Budget report for March\n") {
		t.Errorf("through Claude Code's link, the skill is:\n%s", got)
	}
	if got := m.read("project/.agents/skills/budget-report/references/categories.md"); got != "Rent, food and travel.\n" {
		t.Errorf("the undone revision was saved: %q", got)
	}
	term.Press("q")
	if code := term.WaitExit(); code != 0 || strings.Contains(term.Raw(), "draft is kept") {
		t.Errorf("exit code %d; a saved skill leaves no draft behind", code)
	}
}
