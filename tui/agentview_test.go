package tui_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAgentViewShowsEachTierAsThatAgentGetsIt(t *testing.T) {
	t.Parallel()
	m := stockedMachine(t)
	m.shelve(".claude/skills/lint", "Lints code. Use when the user asks.")
	m.shelve(".claude/skills/launch", "Launches. Use when told to.", "disable-model-invocation: true\n")
	m.write(".agents/skills/ship/SKILL.md", "---\nname: ship\ndescription: Ships a branch. Use when the user asks to deploy.\n---\n"+
		strings.Repeat("Take care.\n", 30)+"Send [$1] to $2. Status: !`touch ran`\n")
	m.write(".agents/skills/ship/references/hosts.md", "Use the blue host.\n")
	m.write(".agents/skills/ship/evals/evals.json", "[]\n")
	term := m.start("edit", "ship")
	term.WaitFor("[Edit]")

	term.Press("5")
	term.WaitFor("‹ Claude Code ›", "● ship: Ships a branch.", "doesn't look in this folder")
	term.Press("end")
	term.WaitFor("- lint: Lints code.", "- launch (hidden)")

	term.Press("enter")
	term.Type(`main "far away"`)
	term.WaitFor("Send [far away] to") // counted from 0, and scrolled to
	term.Press("esc")
	term.WaitFor("BROWSE")
	term.Press("space", "end")
	term.WaitFor("‹ Codex ›", "Send [$1] to $2.")
	term.Press("space", "space", "end")
	term.WaitFor("‹ OpenCode ›", "Send [main] to far away.") // counted from 1

	term.Press("right")
	term.WaitFor("on demand ━", "read_skill_file ship/references/hosts.md", "Use the blue host.")
	if strings.Contains(term.Screen(), "evals.json") {
		t.Error("the skill's tests are shown as something for the model to read")
	}
	term.Press("right", "[", "[")
	term.WaitFor("‹ Codex ›", "● ship (name only)")
	if files, _ := filepath.Glob(filepath.Join(m.project, "ran")); len(files) > 0 {
		t.Error("a command was run")
	}
}
