package tui

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	tea "charm.land/bubbletea/v2"
	"mvdan.cc/sh/v3/shell"
)

// editOutside opens a file of the draft, or the idea, in the user's own editor.
func (u *ui) editOutside(file string, line int, back func()) tea.Cmd {
	work := u.work
	words, err := editorCommand(u.env.Places.Getenv)
	if err != nil {
		return u.fail("Your editor could not be started", err)
	}
	path, err := work.HandOut(file)
	if err != nil {
		return u.fail("Your editor could not be started", cmp.Or(work.TakeBack(), err))
	}
	command := exec.Command(words[0], append(words[1:], openAt(words[0], path, line)...)...)
	return tea.ExecProcess(command, func(failed error) tea.Msg {
		return step(func() tea.Cmd {
			// What it wrote counts even if it then failed; undo takes it back.
			err := work.TakeBack()
			if back(); err != nil {
				return u.fail("The edit could not be brought back", err)
			}
			if failed != nil {
				u.warn(fmt.Sprintf("%s: %v. Check $VISUAL and $EDITOR.", words[0], failed))
			}
			return nil
		})
	})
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
