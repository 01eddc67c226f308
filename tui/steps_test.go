package tui_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skills-tui/fsio"
	"skills-tui/provider/providertest"
	"skills-tui/tui/termtest"
	"skills-tui/workflow"
)

// Steps that the tests of Describe, Generate and Review share.

const (
	notesFile   = "project/.agents/skills/release-notes/SKILL.md"
	notesHeader = "---\nname: release-notes\ndescription: Writes release notes. Use when the user asks for a changelog.\n---\n"
	notesBody   = "# Release notes\n\n1. List the merged changes.\n2. Group the changes by area.\n3. Check every link.\n"
)

// editNotes opens an existing skill with this SKILL.md.
func (m *machine) editNotes(text string) *termtest.Terminal {
	m.t.Helper()
	m.write(notesFile, text)
	term := m.start("edit", "release-notes")
	term.WaitFor("[Edit]", "enter edit")
	return term
}

// generateBudget goes from Describe to Review. The skill will be saved globally, which needs no trust.
func (m *machine) generateBudget() *termtest.Terminal {
	m.t.Helper()
	term := m.start("--scope", "global")
	term.WaitFor("Generate with")
	term.Type(budgetIdea)
	term.Press("ctrl+r")
	term.WaitFor("[Review]", "enter edit")
	return term
}

const globalBudget = ".agents/skills/budget-report/"

// stopTyping waits for Esc to be taken, so that the next key is no Alt chord.
func stopTyping(term *termtest.Terminal) {
	term.Press("esc")
	term.WaitFor("BROWSE")
}

func requestChange(term *termtest.Terminal, note string) {
	term.Press("ctrl+r")
	term.WaitFor("[Request changes]")
	term.Type(note)
	term.Press("enter")
}

// saveExpecting presses ctrl+s and waits for the file to hold exactly want.
func (m *machine) saveExpecting(term *termtest.Terminal, path, want string) {
	m.t.Helper()
	term.Press("ctrl+s")
	term.WaitFor("Saved ")
	if got := m.read(path); got != want {
		m.t.Fatalf("%s holds\n%q\nand not\n%q", path, got[:min(len(got), 600)], want[:min(len(want), 600)])
	}
}

// gated answers once the returned function is called.
func gated(reply string) (providertest.Handler, func()) {
	release := make(chan struct{})
	return func(w *providertest.Response, _ providertest.Request) {
		if w.Hold(release) {
			w.Text(reply)
		}
	}, func() { close(release) }
}

// filesBelow maps everything below a folder of home to its content.
func (m *machine) filesBelow(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(filepath.Join(m.home, dir), func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			data, _ := os.ReadFile(path)
			files[path] = string(data)
		}
		return nil
	})
	return files
}

// waitStored waits until a finished write of the kept work holds text.
func (m *machine) waitStored(term *termtest.Terminal, text string) {
	m.t.Helper()
	term.WaitUntil("the draft is stored", func() bool {
		env := m.openEnv()
		env.ReadOnly = true // so that it takes no lock
		works, _ := env.Store.Works()
		for _, info := range works {
			w, err := env.Resume(info.ID)
			if err != nil {
				continue
			}
			if main, _ := w.Draft().Main(); strings.Contains(w.Request.Idea+w.Note+main.Data, text) {
				return true
			}
		}
		return false
	})
}

func (m *machine) openEnv() *workflow.Env {
	env, err := workflow.Open(m.project, func(name string) string { return map[string]string{"HOME": m.home}[name] }, fsio.Overrides{}, false)
	if err != nil {
		m.t.Fatal(err)
	}
	return env
}

// startInShell runs a shell line in which "$0" is the program.
func (m *machine) startInShell(line string) *termtest.Terminal {
	m.t.Helper()
	return termtest.Start(m.t, termtest.Options{Dir: m.project, Env: append(m.env, "PATH=/usr/bin:/bin")}, "/bin/sh", "-c", line, testProgram(m.t))
}

func testProgram(t *testing.T) string {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func wantAll(t *testing.T, what, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, got)
		}
	}
}

func wantNone(t *testing.T, what, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(got, part) {
			t.Errorf("%s holds %q", what, part)
		}
	}
}
