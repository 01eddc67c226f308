package tui_test

import (
	"archive/zip"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"skills-tui/tui/termtest"
)

// shelve installs a skill with no findings.
func (m *machine) shelve(dir, description string, fields ...string) {
	m.write(dir+"/SKILL.md", "---\nname: "+filepath.Base(dir)+"\ndescription: "+description+"\n"+strings.Join(fields, "")+"---\n# Steps\n\n1. Read the "+filepath.Base(dir)+" input.\n")
}

func stockedMachine(t *testing.T) *machine {
	m := newMachine(t)
	m.write(".claude/settings.json", "{}")
	m.shelve("project/.agents/skills/audit", "Audits dependencies for known flaws. Use when the user prepares a launch.")
	m.write("project/.agents/skills/audit/evals/evals.json", "[]")
	m.shelve("project/.agents/skills/notes", "Writes release notes from merged pull requests. Use when the user asks for a changelog.")
	m.shelve(".agents/skills/notes", "Writes release notes from merged pull requests. Use when the user wants a changelog.")
	m.write(".agents/skills/torn/SKILL.md", "No frontmatter here.\n")
	return m
}

// waitForRow waits for a row that has these words, in order.
func waitForRow(term *termtest.Terminal, words ...string) {
	for i := range words {
		words[i] = regexp.QuoteMeta(words[i])
	}
	row := regexp.MustCompile(strings.Join(words, ".*"))
	term.WaitUntil("a row matches "+row.String(), func() bool { return row.MatchString(term.Screen()) })
}

// skillFiles is every file and link in the agents' folders.
func (m *machine) skillFiles() map[string]string {
	files := map[string]string{}
	for _, root := range []string{".agents", ".claude", "project/.agents", "project/.claude"} {
		_ = fs.WalkDir(os.DirFS(m.home), root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				target, _ := os.Readlink(filepath.Join(m.home, path))
				files[path] = target + m.read(path)
			}
			return nil
		})
	}
	return files
}

func TestLibraryListsWhatIsWrongAndFilters(t *testing.T) {
	t.Parallel()
	term := stockedMachine(t).start("library")
	waitForRow(term, "› audit", "project", "✓")
	waitForRow(term, "notes", "shadowed", "global")
	waitForRow(term, "torn", "broken", "1E")
	waitForRow(term, "Not by", "Claude Code; l links it")

	term.Press("j", "j")
	waitForRow(term, "gemini", "shadowed by")
	term.Press("G")
	term.WaitFor("broken: ", "no agent")

	term.Type("/adt") // loosely, by name
	term.WaitFor("1 of 4", "› audit")
	term.Press("ctrl+u")
	term.Type("pull req") // exactly, by description
	term.WaitFor("2 of 4", "› notes")
	term.Press("enter", "2")
	term.WaitFor("Read the notes input")

	term.Press("enter")
	term.WaitFor("[Edit]")
	term.Press("esc")
	term.WaitFor("[Library]", "2 of 4") // as it was left
	term.Press("esc")
	term.WaitFor("torn", "› notes")

	term.Press("3")
	waitForRow(term, "Codex", " 3 ", "sends names only")
	waitForRow(term, "Copilot CLI", " 2 ", "%")
	term.WaitFor("Descriptions that compete", "./.agents/skills/notes", "~/.agents/skills/notes")
}

func TestEveryLibraryActionCanBeUndone(t *testing.T) {
	t.Parallel()
	const before = "project/.agents/skills/audit/SKILL.md"
	for _, c := range []struct {
		name, key, asks, answer string
		said, now               string
		stays                   bool
	}{
		{"disable", "x", "", "", "Disabled audit", "project/.agents/disabled-skills/audit/SKILL.md", false},
		{"delete", "d", "with 2 files", "y", "Deleted audit", "", false},
		{"rename", "r", "Rename audit", "or\r", "Renamed to auditor", "project/.agents/skills/auditor/SKILL.md", false},
		{"duplicate", "c", "Duplicate audit", "\r", "Duplicated as audit-copy", "project/.agents/skills/audit-copy/SKILL.md", true},
		{"move", "m", "", "", "Moved audit to ~/.agents/skills", ".agents/skills/audit/SKILL.md", false},
		{"link", "l", "finds it already", "\r", "Linked audit for Claude Code", "project/.claude/skills/audit/SKILL.md", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			m := stockedMachine(t)
			original := m.skillFiles()
			term := m.start("library")
			term.WaitFor("› audit")
			term.Press(c.key)
			term.WaitFor(c.asks)
			term.Type(c.answer)
			term.WaitFor(c.said + "; u undoes that")
			if name := filepath.Base(filepath.Dir(c.now)); c.now != "" {
				term.WaitFor("› " + name + " ")
				if got := m.read(c.now); !strings.Contains(strings.ReplaceAll(got, `"`, ""), "name: "+name+"\n") {
					t.Errorf("%s holds %q", c.now, got)
				}
			}
			if stays := m.read(before) != ""; stays != c.stays {
				t.Errorf("the original is there: %v, want %v", stays, c.stays)
			}
			term.Press("u")
			term.WaitFor("Undid: "+c.name, "› audit ")
			if got := m.skillFiles(); !maps.Equal(got, original) {
				t.Errorf("after the undo the files are %v, want %v", got, original)
			}
		})
	}
}

func TestLibraryEnablesAndRestoresInALaterRun(t *testing.T) {
	t.Parallel()
	m := stockedMachine(t)
	original := m.skillFiles()
	term := m.start("library")
	term.WaitFor("› audit")
	term.Press("x")
	term.WaitFor("Disabled audit", "x enable")
	term.Press("x")
	term.WaitFor("Enabled audit")
	term.Press("d")
	term.WaitFor("Delete audit?")
	term.Press("enter") // the default is Cancel
	term.WaitGone("Delete audit?")
	if !maps.Equal(m.skillFiles(), original) {
		t.Fatal("disabling, enabling and a cancelled delete changed the files")
	}
	term.Press("d")
	term.WaitFor("Delete audit?")
	term.Press("y")
	term.WaitFor("Deleted audit")
	term.Press("q")
	term.WaitExit()

	term = m.start("library")
	term.WaitFor("› notes")
	term.Press("b")
	term.WaitFor("› audit, before delete")
	term.Press("enter")
	term.WaitFor("Restored audit")
	if !maps.Equal(m.skillFiles(), original) {
		t.Error("the restore didn't bring the files back")
	}
}

func TestMovingIntoAProjectAsksForTrust(t *testing.T) {
	t.Parallel()
	m := stockedMachine(t)
	term := m.start("library")
	term.WaitFor("torn")
	term.Press("G", "m")
	term.WaitFor("Trust this project")
	if m.read(".agents/skills/torn/SKILL.md") == "" {
		t.Fatal("it was moved before the answer")
	}
	term.Press("t")
	term.WaitFor("Moved torn to ./.agents/skills")
	waitForRow(term, "› torn", "project")
}

func TestDeletingALinkedSkillSaysThatItStays(t *testing.T) {
	t.Parallel()
	m := stockedMachine(t)
	m.shelve("dotfiles/a-guest", "Greets. Use when the user says hello.")
	if err := os.Symlink(filepath.Join(m.home, "dotfiles/a-guest"), filepath.Join(m.home, ".agents/skills/a-guest")); err != nil {
		t.Skip(err)
	}
	term := m.start("library")
	term.WaitFor("› a-guest")
	term.Press("d")
	term.WaitFor("Removes the link", "~/dotfiles/a-guest")
	term.Press("y")
	term.WaitFor("Deleted a-guest")
	if m.read("dotfiles/a-guest/SKILL.md") == "" || m.read(".agents/skills/a-guest/SKILL.md") != "" {
		t.Error("only the link should have gone")
	}
}

func TestLibraryProtectsTheSkillThatIsOpen(t *testing.T) {
	t.Parallel()
	term := stockedMachine(t).start("edit", "audit")
	term.WaitFor("[Edit]")
	term.Press("enter", "!", "ctrl+l")
	term.WaitFor("› audit")
	term.Press("x")
	term.WaitFor("It has unsaved changes")
	term.Press("enter")
	term.WaitFor("!# Steps")
	term.Press("ctrl+z", "ctrl+l")
	term.WaitFor("› audit")
	term.Press("x")
	term.WaitFor("Disabled audit")
	term.Press("esc")
	term.WaitFor("[Describe]") // and not an editor on a folder that has gone
}

func TestLibraryFollowsTheDisk(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	term := m.start("library")
	term.WaitFor("No skills are installed yet")
	m.shelve(".agents/skills/maps", "Draws maps. Use when the user asks for one.")
	waitForRow(term, "› maps", "✓")

	m.shelve(".agents/skills/atlas", "Binds maps. Use when the user has several.")
	m.write(".agents/skills/maps/SKILL.md", m.read(".agents/skills/maps/SKILL.md")+"2. See [the legend](legend.md).\n")
	term.WaitFor("atlas", "legend.md is not in this skill")
	waitForRow(term, "› maps", "1E")
	m.write(".agents/skills/maps/legend.md", "Blue is water.\n") // SKILL.md stays as it is
	waitForRow(term, "› maps", "✓")

	if err := os.RemoveAll(filepath.Join(m.home, ".agents/skills/maps")); err != nil {
		t.Fatal(err)
	}
	term.WaitFor("› atlas")
}

func TestPackFromTheLibrary(t *testing.T) {
	t.Parallel()
	m := stockedMachine(t)
	m.write("project/audit.zip", "someone else's")
	term := m.start("library")
	term.WaitFor("› audit")
	term.Press("P")
	term.WaitFor("Pack to", "audit.zip")
	term.Press("enter")
	term.WaitFor("Overwrite the file?")
	term.Press("o")
	term.WaitFor("Wrote ./audit.zip", "Left out evals")

	archive, err := zip.OpenReader(filepath.Join(m.project, "audit.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if files, _ := fs.Glob(archive, "*/*"); !slices.Equal(files, []string{"audit/SKILL.md"}) {
		t.Errorf("the zip holds %q", files)
	}
	term.Press("enter", "G", "P")
	term.WaitFor("It can't be uploaded", "frontmatter")
}

func TestPaletteRunsAnActionOrSaysWhyNot(t *testing.T) {
	t.Parallel()
	term := stockedMachine(t).start("library")
	term.WaitFor("› audit")
	term.Type("?undo")
	waitForRow(term, "› Undo the last change", "Nothing to undo")
	term.Press("enter", "ctrl+u") // it stays open
	term.Type("dsbl")
	waitForRow(term, "› Disable or enable", "x")
	term.Press("enter")
	term.WaitFor("Disabled audit")
	term.Type("?undo\r")
	term.WaitFor("Undid: disable audit")
}

func TestReadOnlyLibraryChangesNothing(t *testing.T) {
	t.Parallel()
	m := stockedMachine(t)
	original := m.skillFiles()
	term := m.start("library", "--read-only")
	term.WaitFor("› audit")
	term.Type("xdrcmlPbu")
	term.WaitFor("Not with --read-only")
	term.Press("q")
	if term.WaitExit() != 0 || !maps.Equal(m.skillFiles(), original) {
		t.Error("a key did something")
	}
}
