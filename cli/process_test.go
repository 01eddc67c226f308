//go:build unix

package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"skills-tui/provider"
	"skills-tui/provider/providertest"
)

const notesReply = "=== name ===\nnotes\n=== description ===\nWrites notes, año 中文. Use when asked for notes.\n" +
	"=== file: SKILL.md ===\n1. Write them.\n2. Check them.\n=== end ===\n"

// program runs in a scratch home, which is also its Dir.
func program(t *testing.T, model provider.Config, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute) // a server that never answers fails the test
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "skills-tui", append(args, "--provider="+model.Provider, "--base-url", model.BaseURL, "--model", model.Model)...)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"HOME=" + cmd.Dir, "TERM=xterm-256color"}
	return cmd
}

func succeed(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func wantCancelled(t *testing.T, cmd *exec.Cmd, output fmt.Stringer) {
	t.Helper()
	_ = cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code != 130 || !strings.Contains(output.String(), `"code": "cancelled"`) {
		t.Fatalf("exit code %d, with\n%s", code, output)
	}
	if _, err := os.Stat(filepath.Join(cmd.Dir, ".agents")); err == nil {
		t.Fatal("a skill was saved")
	}
}

func TestASignalClosesTheRequestAndKeepsAWholeReply(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		for _, args := range [][]string{{"new", "notes", "--json"}, {"draft"}} {
			closed := make(chan struct{})
			server := providertest.New(t, providertest.Say(strings.Replace(notesReply, "notes", "Needs Repair", 1)+"\n"),
				func(w *providertest.Response, _ providertest.Request) { w.Hold(nil); close(closed) })
			var output strings.Builder
			cmd := program(t, server.Config(), args...)
			cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(`{"idea": "notes"}`), &output, &output
			succeed(t, cmd.Start())
			server.Wait(2)
			succeed(t, cmd.Process.Signal(signal))
			wantCancelled(t, cmd, &output)
			<-closed
			if !strings.Contains(output.String(), "draft is kept") {
				t.Errorf("%v, %v: the reply was not kept:\n%s", args, signal, &output)
			}
		}
	}
}

func TestAnInterruptEndsTheWaitForAPipe(t *testing.T) {
	for _, args := range [][]string{{"new", "notes", "--template", "--json", "--from", "-"}, {"draft"}, {"save"}} {
		var output strings.Builder
		cmd := program(t, provider.Config{}, args...)
		cmd.Stdout = &output
		pipe, err := cmd.StdinPipe()
		succeed(t, err)
		succeed(t, cmd.Start())
		_, err = io.WriteString(pipe, strings.Repeat(" ", 256<<10)) // more than a pipe holds, so the program is reading
		succeed(t, err)
		succeed(t, cmd.Process.Signal(os.Interrupt))
		wantCancelled(t, cmd, &output)
	}
}

func TestADraftThatNobodyReadsIsKept(t *testing.T) {
	cmd := program(t, providertest.New(t, providertest.Say(notesReply)).Config(), "draft")
	reader, writer, err := os.Pipe()
	succeed(t, err)
	defer writer.Close()
	succeed(t, reader.Close())
	var notes strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(`{"idea": "notes"}`), writer, &notes
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != 3 || !strings.Contains(notes.String(), "draft is kept") {
		t.Fatalf("%v, with\n%s", cmd.ProcessState, &notes)
	}
}

func TestCommandsAskATerminalNothing(t *testing.T) {
	server := providertest.New(t, providertest.Say(notesReply))
	for _, c := range []struct{ args, want string }{{"new notes", "Saved notes"}, {"draft", "pipe it in"}, {"save", "pipe it in"}} {
		cmd := program(t, server.Config(), strings.Fields(c.args)...)
		terminal, err := pty.Start(cmd)
		succeed(t, err)
		output, _ := io.ReadAll(terminal) // it ends in an error when the program does
		_, _ = cmd.Wait(), terminal.Close()
		if strings.Contains(string(output), "\x1b") || !strings.Contains(string(output), c.want) {
			t.Errorf("%s wrote %q", c.args, output)
		}
	}
}

// The model only recites, so this shows that the servers are spoken to rightly and nothing about drafts.
func TestNewThroughRealServers(t *testing.T) {
	for name, start := range map[string]func(*testing.T) provider.Config{
		"llama.cpp": func(t *testing.T) provider.Config { return providertest.LlamaCpp(t, notesReply) },
		"Ollama":    func(t *testing.T) provider.Config { return providertest.Ollama(t, notesReply) },
	} {
		t.Run(name, func(t *testing.T) {
			cmd := program(t, start(t), "new", "Write notes")
			output, err := cmd.CombinedOutput()
			saved, _ := os.ReadFile(filepath.Join(cmd.Dir, ".agents/skills/notes/SKILL.md"))
			const want = "---\nname: \"notes\"\ndescription: \"Writes notes, año 中文. Use when asked for notes.\"\n---\n1. Write them.\n2. Check them.\n"
			if err != nil || string(saved) != want {
				t.Fatalf("%v\n%s\nsaved %q", err, output, saved)
			}
		})
	}
}
