package tui_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"skills-tui/provider/providertest"
	"skills-tui/tui/termtest"
)

func TestNameStatusFollowsEveryKey(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(".agents/skills/sort-mail-fast/SKILL.md", "---\nname: sort-mail-fast\ndescription: Sorts.\n---\nSort.\n")
	term := m.start()
	term.WaitFor("What should")
	term.Type("Sort mail")
	term.Press("ctrl+t")
	term.WaitFor("sort-mail", "✓ available")
	term.Press("shift+tab", "shift+tab", "enter")
	term.Type("-")
	term.WaitFor("E ", "Fix 1 error to save")
	term.Type("fast")
	term.WaitFor("shadows ~/.agents/skills/sort-mail-fast")
	term.Type("er")
	term.WaitFor("✓ available", "sort-mail-faster/")
}

func TestAnEditChangesOnlyWhatWasTyped(t *testing.T) {
	t.Parallel()
	const original = "---\n# owned by the release team\nname: release-notes   # keep\ndescription: \"Writes notes. Use when asked.\"\nx-team: [a,   b]\n---\n\n# Notes\n\tTabbed  \n- one\nno final newline"
	for name, spell := range map[string]func(string) string{
		"LF":           func(s string) string { return s },
		"CRLF":         func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM and CRLF": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			term := m.editNotes(spell(original))
			term.Type("\rTop\r")
			term.Press("down", "down", "down", "end")
			term.Type("\rtwo 二")
			term.Paste(" pasted\nline")
			want := strings.NewReplacer("---\n\n", "---\nTop\n\n", "- one\n", "- one\n- two 二 pasted\nline\n").Replace(original)
			m.saveExpecting(term, notesFile, spell(want))

			term.Press("ctrl+p")
			term.Type("edit the description\r Really.")
			want = strings.Replace(want, "asked.", "asked. Really.", 1)
			term.WaitFor("Really.", "unsaved")
			m.saveExpecting(term, notesFile, spell(want))
		})
	}
}

func TestBrokenYAMLOpensAtTheFault(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const broken = "---\nname: release-notes\nlicense: MIT\ndescription: \"Writes notes. Use when asked.\n---\n" + notesBody
	term := m.editNotes(broken)
	term.WaitFor("1 ---", "E  4 description", "SKILL.md:4")
	term.Press("enter", "end")
	term.Type(`"`)
	term.WaitFor("Nothing to report")
	m.saveExpecting(term, notesFile, strings.Replace(broken, "asked.", `asked."`, 1))
}

func TestFilesAndUndoAcrossThem(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const dir = "project/.agents/skills/release-notes/"
	m.write(dir+"references/old.md", "Old.\n")
	term := m.editNotes(notesHeader + notesBody)
	term.Type("a../out.md\r")
	term.WaitFor("[Add a file]", "..")
	term.Press("ctrl+u")
	term.Type("scripts/a.sh\recho one")
	term.Paste("; echo two")
	term.Press("alt+3", "m", "ctrl+u") // esc and a key, as tmux delivers them
	term.Type("scripts/list.sh\r")
	term.WaitFor("list.sh")
	term.Press("up", "d")
	term.WaitFor("Removed references/old.md")
	m.saveExpecting(term, dir+"scripts/list.sh", "echo one; echo two")
	if left := m.read(dir+"references/old.md") + m.read(dir+"scripts/a.sh"); left != "" {
		t.Errorf("a removed or renamed file is still there: %q", left)
	}

	term.Press("home", "enter", "u", "u", "u")
	term.WaitFor("Undid: edited scripts/a.sh", "1 echo one")
	m.saveExpecting(term, dir+"scripts/a.sh", "echo one")
	if m.read(notesFile) != notesHeader+notesBody || m.read(dir+"references/old.md") != "Old.\n" {
		t.Error("undo left the other files changed")
	}
}

func TestFormsApplyAsOneStepWhateverClosesThem(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	term := m.editNotes(notesHeader + notesBody)
	term.Type("iMIT\t\tteam")
	term.Press("esc")
	term.WaitFor("key: value", "leave that out")
	term.Type(": docs")
	term.Press("esc")
	term.WaitGone("[Details]")
	term.Type("b\t[tag]\t\tRead")
	stopTyping(term)
	details := strings.TrimSuffix(notesHeader, "---\n") + "license: \"MIT\"\nmetadata:\n  team: \"docs\"\n"
	m.saveExpecting(term, notesFile, details+"argument-hint: \"[tag]\"\nallowed-tools: \"Read\"\n---\n"+notesBody)
	term.Press("u")
	term.WaitFor("Undid: edited the behaviour")
	m.saveExpecting(term, notesFile, details+"---\n"+notesBody)
	term.Press("u")
	term.WaitFor("Undid: edited the details")
	m.saveExpecting(term, notesFile, notesHeader+notesBody)
}

func TestFindingsAreVisitedAndFixed(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("project/.agents/skills/release-notes/references/style.md", "Short.\n")
	text := notesHeader + strings.Repeat("Filler.\n\n", 30) + "Read [the style](references/Style.md).\n"
	term := m.editNotes(text)
	term.WaitFor("1 error")
	term.Press("7", "enter")
	term.WaitFor("E 65 Read [the style]", "f fix")
	term.Press("f")
	term.WaitFor("Done: ", "Nothing to report")
	m.saveExpecting(term, notesFile, strings.Replace(text, "Style.md", "style.md", 1))
}

func TestTypingOnAfterARefusedSaveStillTypes(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	term := m.editNotes(notesHeader + notesBody)
	term.Type("\r[x](references/none.md) ")
	term.Press("ctrl+s")
	term.WaitFor("Not saved: fix 1 error")
	term.Type("quit ")
	term.WaitFor("none.md) quit # Release notes", "TYPING")
}

func TestLettersTypedAfterSavingAnswerNoQuestion(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	term := m.start()
	term.WaitFor("What should")
	term.Type("Sort mail")
	term.Press("ctrl+t", "enter", "ctrl+s")
	term.WaitFor("Trust this project")
	term.Type("the thing\r")
	term.WaitGone("Trust this project")
	term.Type("still typing")
	term.WaitFor("still typing")
	if trusted, _ := m.openEnv().Store.Trusted(); trusted {
		t.Error("a typed t trusted the project")
	}
}

func TestReplacingNamesTheFilesThatGo(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(globalBudget+"SKILL.md", notesHeader+strings.Repeat("Old.\n", 60))
	m.write(globalBudget+"scripts/only-copy.py", "print()\n")
	m.model(providertest.Say(budgetReply))
	term := m.generateBudget()
	term.Press("s")
	term.WaitFor("Replace the existing skill?", "It also removes 1 file: scripts/only-copy.py")
}

func TestFindReplaceGoToLineAndCopy(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	term := m.editNotes(notesHeader + notesBody)
	term.Type("/changes\r")
	term.WaitFor("match 1/2", "n next match")
	term.Press("n")
	term.WaitFor("match 2/2")
	term.Type("\r!") // typing must not replace the match
	term.WaitFor("Group the changes! by")
	term.Press("ctrl+f")
	term.Type("the \tall \r")
	term.WaitFor("List all merged", "Group the")
	term.Press("ctrl+z")
	term.WaitFor("List the merged")
	term.Press("ctrl+r")
	term.WaitFor("Replaced 2 places")
	term.Press("ctrl+g")
	term.Type("9\r")
	term.Press("shift+end", "ctrl+c")
	term.WaitUntil("the terminal is asked to copy", func() bool {
		return strings.Contains(term.Raw(), "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte("3. Check every link.")))
	})
	term.Press("ctrl+g")
	term.Type("2\r")
	term.WaitFor("2 name: release-notes", "SKILL.md:2")
	m.saveExpecting(term, notesFile, notesHeader+strings.NewReplacer("the changes", "all changes!", "the ", "all ").Replace(notesBody))
}

func TestALargePasteIsOneStep(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	term := m.editNotes(notesHeader + notesBody)
	large := strings.Repeat("q s u\tkeys that a paste must not press, 界.\n", 4700)
	term.Type("\rA")
	term.Paste(large)
	term.Type("Z")
	m.saveExpecting(term, notesFile, notesHeader+"A"+large+"Z"+notesBody)
	term.Press("ctrl+z", "ctrl+z")
	term.WaitFor("5 A# Release notes")
	m.saveExpecting(term, notesFile, notesHeader+"A"+notesBody)
}

func TestEveryViewAtEverySize(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(notesFile, notesHeader+notesBody)
	term := m.startIn(termtest.Options{Width: 120, Height: 40}, "edit", "release-notes")
	term.WaitFor("Nothing to report")
	for _, size := range [][2]int{{60, 16}, {110, 16}, {80, 24}, {120, 40}} {
		term.Resize(30, 8)
		term.WaitFor("Please make the window")
		term.Resize(size[0], size[1])
		term.WaitFor("BROWSE")
		for _, view := range []string{"2 Preview", "3 Files", "4 Diff", "5 Agent", "6 History", "7 Checks", "1 Source"} {
			term.Press(view[:1])
			term.WaitFor("["+view+"]", "all keys")
		}
	}
}
