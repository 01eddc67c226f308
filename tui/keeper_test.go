//go:build unix

package tui_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"skills-tui/fsio"
	"skills-tui/provider/providertest"
	"skills-tui/tui"
	"skills-tui/tui/termtest"
	"skills-tui/workflow"
)

func (m *machine) resumeLatest() *termtest.Terminal {
	m.t.Helper()
	term := m.start()
	term.WaitFor("Unfinished: ", "Enter resumes")
	term.Press("enter")
	term.WaitFor("Resumed")
	return term
}

func TestWorkOutlivesTheProgram(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]os.Signal{"quit": nil, "hang-up": syscall.SIGHUP, "termination": syscall.SIGTERM, "kill": syscall.SIGKILL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.model(providertest.Say(budgetReply))
			term := m.generateBudget()
			term.Type("\rLast words ")
			term.WaitFor("Last words #")
			if signal == syscall.SIGKILL {
				m.waitStored(term, "Last words #")
			}
			if signal == nil {
				term.Press("ctrl+c")
			} else {
				term.Signal(signal)
			}
			if term.WaitExit(); signal != syscall.SIGKILL && (term.AltScreen() || !strings.Contains(term.Screen(), "Your draft is kept")) {
				t.Errorf("it left the terminal like this:\n%s", term.Screen())
			}

			term = m.resumeLatest()
			term.WaitFor("Last words # Budget report")
			term.Press("6")
			term.WaitFor("1 first draft", "edited the body", "~/.agents/skills/budget-report/")
		})
	}
}

// A connection that drops without a word leaves the first program running.
func TestADraftThatIsOpenElsewhereCanBeResumed(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	first := m.editNotes(notesHeader + notesBody)
	first.Type("\rHeld ")
	m.waitStored(first, "Held #")
	m.start("edit", "release-notes").WaitFor("open in another terminal")
	second := m.start()
	second.WaitFor("Open in another terminal: release-notes")
	second.Press("enter")
	second.WaitFor("Held # Release notes")
}

func TestEditResumesTextFromAnOpenForm(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	term := m.editNotes(notesHeader + notesBody)
	term.Type("iApache-2.0")
	term.WaitFor("Apache-2.0")
	term.Signal(syscall.SIGHUP)
	term.WaitExit()

	term = m.start("edit", "release-notes")
	term.WaitFor("Resume your changes?")
	term.Press("enter")
	term.WaitFor("Resumed")
	m.saveExpecting(term, notesFile, strings.TrimSuffix(notesHeader, "---\n")+"license: \"Apache-2.0\"\n---\n"+notesBody)
}

// outsideEditor installs a shell script as the user's editor, under a name that is known to take a line.
func (m *machine) outsideEditor(script string) {
	m.write("bin/vim", "#!/bin/sh\n"+script+"\n")
	path := filepath.Join(m.home, "bin/vim")
	if err := os.Chmod(path, 0o755); err != nil {
		m.t.Fatal(err)
	}
	m.env = append(m.env, "EDITOR="+path)
}

func TestTheOutsideEditorOpensAtTheLineAndIsOneStep(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.outsideEditor(`echo "Opened at $1" >>"$2"; echo Second >>"$2"`)
	term := m.editNotes(notesHeader + notesBody)
	term.Press("enter", "down", "down")
	term.Type("Typed ")
	term.Press("ctrl+o")
	term.WaitFor("Opened at +7", "Second", "Typed 1. List", "TYPING")
	term.Press("ctrl+z")
	m.saveExpecting(term, notesFile, notesHeader+strings.Replace(notesBody, "1.", "Typed 1.", 1))
}

func TestAHangUpInTheOutsideEditorLosesNothing(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.outsideEditor(`echo "Written outside" >>"$2"; echo Editing; read -r _`)
			term := m.editNotes(notesHeader + notesBody)
			term.Press("e")
			term.WaitFor("Editing")
			term.Signal(signal)
			term.WaitExit()
			m.resumeLatest().WaitFor("Written outside")
		})
	}
}

func TestAnUnwritableStateFolder(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(".local/state", "a file where the folder should be")
	m.env = append(m.env, "TMPDIR="+m.home)
	term := m.start()
	term.WaitFor("What should")
	term.Type("An idea worth keeping")
	term.WaitFor("Your draft is not being kept")
	term.Press("ctrl+c")
	term.WaitFor("The draft could not be kept", "Quit anyway")
	term.Press("x")
	if code := term.WaitExit(); code == 0 || term.AltScreen() {
		t.Errorf("exit code %d", code)
	}
	rescued := regexp.MustCompile(`skills-tui-draft-\d+\.txt`).FindString(term.Raw())
	wantAll(t, "the file that it names", m.read(rescued), "An idea worth keeping")
}

func TestKeepingGoesOnOnceTheStateFolderIsMended(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(".local/state", "a file where the folder should be")
	term := m.editNotes(notesHeader + strings.Repeat("Filler.\n", 100))
	term.Press("enter", "ctrl+end")
	term.Type("Far down")
	term.WaitFor("not being kept: not a directory")
	if err := os.Remove(filepath.Join(m.home, ".local/state")); err != nil {
		t.Fatal(err)
	}
	m.waitStored(term, "Far down")
	term.WaitGone("not being kept")
	term.Signal(syscall.SIGKILL)
	term.WaitExit()
	m.resumeLatest().WaitFor("105 Far down")
}

func TestAnUnwritableSkillsFolder(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(".agents/skills", "a file where the folder should be")
	m.model(providertest.Say(budgetReply))
	term := m.generateBudget()
	term.Press("s")
	term.WaitFor("[Not saved]", ".agents/skills", "Your draft is as it was")
	if err := os.Remove(filepath.Join(m.home, ".agents/skills")); err != nil {
		t.Fatal(err)
	}
	term.Press("enter")
	m.saveExpecting(term, globalBudget+"references/categories.md", "Rent, food and travel.\n")
}

func TestNoRoomOnAnyDisk(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(notesFile, notesHeader+notesBody)
	m.env = append(m.env, "TMPDIR="+m.home)
	term := m.startInShell(`ulimit -f 0; exec "$0" edit release-notes`) // no file can grow, even for root
	term.WaitFor("enter edit")
	term.Type("\rPrecious ")
	term.WaitFor("Your draft is not being kept")
	term.Press("ctrl+s")
	term.WaitFor("[Not saved]")
	term.Signal(syscall.SIGTERM)
	term.WaitExit()
	wantAll(t, "the terminal", term.Screen(), "Precious # Release notes", "printed above")
	if m.read(notesFile) != notesHeader+notesBody {
		t.Error("the failed save damaged the skill")
	}
}

// TestAPanic runs itself as the program, with an environment that panics when asked for $VISUAL.
func TestAPanic(t *testing.T) {
	if dir := os.Getenv("PANICKING_SKILL"); dir != "" {
		env, err := workflow.Open(dir, func(name string) string {
			if name == "VISUAL" {
				panic("a planted fault")
			}
			return os.Getenv(name)
		}, fsio.Overrides{}, false)
		if err != nil {
			t.Fatal(err)
		}
		work, err := env.EditSkill(dir)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Println(tui.Run(t.Context(), env, tui.Start{Work: work}, os.Stderr))
		return
	}
	t.Parallel()
	m := newMachine(t)
	m.write(notesFile, notesHeader+notesBody)
	env := []string{"HOME=" + m.home, "PATH=/usr/bin:/bin", "PANICKING_SKILL=" + filepath.Dir(filepath.Join(m.home, notesFile))}
	term := termtest.Start(t, termtest.Options{Env: env}, "/bin/sh", "-c", `before=$(stty -g); "$0" -test.run='^TestAPanic$'; [ "$(stty -g)" = "$before" ] && echo Modes restored`, testProgram(t))
	term.WaitFor("enter edit")
	term.Type("\rJust typed \x0f")
	term.WaitExit()
	wantAll(t, "the terminal", term.Screen(), "Your draft is kept", "a fault in skills-tui itself", "Modes restored")
	if _, _, visible := term.Cursor(); term.AltScreen() || !visible {
		t.Error("the terminal was left on the alternate screen, or without a cursor")
	}
	m.resumeLatest().WaitFor("Just typed # Release notes")
}

func TestReadOnlyWritesNothing(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.model(providertest.Say(budgetReply))
	term := m.editNotes(notesHeader + notesBody)
	term.Type("\rKept earlier \x03")
	term.WaitExit()
	before := m.filesBelow("")

	term = m.start("--read-only")
	term.WaitFor("Read-only", "Enter resumes")
	term.Press("enter")
	term.WaitFor("Kept earlier")
	term.Type("\rTyped ")
	stopTyping(term)
	for _, key := range []string{"s", "r", "e", "P", "M"} {
		term.Press("1")
		term.WaitGone("Not with --read-only")
		term.Press(key)
		term.WaitFor("Not with --read-only")
	}
	term.Press("q")
	term.WaitFor("your changes will be gone")
	term.Press("x")
	term.WaitExit()
	if after := m.filesBelow(""); !maps.Equal(before, after) || len(server.Requests()) > 0 {
		t.Errorf("%d calls were made, and %d files became %d or changed", len(server.Requests()), len(before), len(after))
	}
}
