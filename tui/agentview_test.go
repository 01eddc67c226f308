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

// The other tests of hostile text read frames; this one reads the bytes that reach the terminal.
func TestNoEscapeSequenceReachesTheTerminal(t *testing.T) {
	t.Parallel()
	const title = "\x1b]0;owned\a"
	m := newMachine(t)
	m.write(".agents/skills/a"+title+"/SKILL.md", "---\nname: \"x\\e]0;owned\\a\"\ndescription: \"y\\u202e\"\n---\nBody "+title+" &#27;]0;owned&#7; \u009b2J\n")
	term := m.start("library")
	term.WaitFor("x^[]0;owned", "y<U+202E>")
	term.Press("2")
	term.WaitFor("Body ^[]0;owned")
	term.Press("enter")
	term.WaitFor("[Edit]")
	term.Press("5", "right")
	term.WaitFor("Arguments")
	term.Press("1", "enter", "!", "ctrl+c") // the farewell names the kept draft
	term.WaitExit()
	if raw := term.Raw(); strings.Contains(raw, "\x1b]0;") || strings.ContainsAny(raw, "\u009b\u202e") {
		t.Errorf("the terminal got %q", raw)
	}
}
