package tui

import (
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"mvdan.cc/sh/v3/shell"

	"skills-tui/workflow"
)

// editOutside opens a file of the draft, or the idea, in the user's own editor.
func (u *ui) editOutside(file string, line int, back func()) tea.Cmd {
	if u.outside {
		return nil
	}
	words, err := editorCommand(u.env.Places.Getenv)
	if err != nil {
		return u.fail("Your editor could not be started", err)
	}
	u.outside = true
	visit := &outsideVisit{u: u, work: u.work, words: words, file: file, line: line, back: back}
	return tea.Exec(visit, func(err error) tea.Msg {
		return step(func() tea.Cmd {
			if u.outside = false; err != nil {
				return u.fail("The text could not be edited outside", err)
			}
			if visit.failed != nil {
				u.warn(fmt.Sprintf("Check $VISUAL and $EDITOR: %s: %v", words[0], visit.failed))
			}
			return nil
		})
	})
}

// outsideVisit runs in place of Update, from handing the text out to taking it
// back, so no key, revision or reload can come between and be overwritten.
type outsideVisit struct {
	u     *ui
	work  *workflow.Work
	words []string
	file  string
	line  int
	back  func()

	stdin          io.Reader
	stdout, stderr io.Writer
	failed         error // the editor's own failure
}

func (v *outsideVisit) SetStdin(r io.Reader)  { v.stdin = r }
func (v *outsideVisit) SetStdout(w io.Writer) { v.stdout = w }
func (v *outsideVisit) SetStderr(w io.Writer) { v.stderr = w }

func (v *outsideVisit) Run() error {
	v.u.commit()
	defer v.back()
	path, err := v.work.HandOut(v.file)
	if err != nil {
		return cmp.Or(v.work.TakeBack(), err)
	}
	command := exec.CommandContext(v.u.ctx, v.words[0], append(v.words[1:], openAt(v.words[0], path, v.line)...)...)
	command.Stdin, command.Stdout, command.Stderr = v.stdin, v.stdout, v.stderr
	// When the program is told to end, the editor gets the signal on which editors save their buffers.
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGHUP) }
	command.WaitDelay = 2 * time.Second
	v.failed = command.Run()
	return v.work.TakeBack() // what it wrote counts even if it then failed; undo takes it back
}

func editorCommand(getenv func(string) string) ([]string, error) {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	setting := cmp.Or(strings.TrimSpace(getenv("VISUAL")), strings.TrimSpace(getenv("EDITOR")), fallback)
	if _, err := exec.LookPath(setting); err == nil { // a path may hold spaces or backslashes
		return []string{setting}, nil
	}
	words, err := shell.Fields(setting, getenv)
	if err != nil || len(words) == 0 {
		return nil, fmt.Errorf("%q is not a command; set $VISUAL or $EDITOR to one", setting)
	}
	return words, nil
}

// openAt gives the arguments that open a file at a line, for the editors known to take one.
func openAt(program, path string, line int) []string {
	switch strings.TrimSuffix(filepath.Base(program), ".exe") {
	case "vi", "vim", "nvim", "view", "nano", "pico", "micro", "emacs", "emacsclient", "kak", "joe", "mg", "ne", "mcedit", "gedit", "editor", "sensible-editor":
		return []string{fmt.Sprintf("+%d", line), path}
	case "code", "code-insiders", "codium", "cursor":
		return []string{"--wait", "--goto", fmt.Sprintf("%s:%d", path, line)}
	case "hx", "helix", "subl", "zed":
		return []string{fmt.Sprintf("%s:%d", path, line)}
	}
	return []string{path}
}
