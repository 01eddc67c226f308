package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A command is a model behind a program that the user named. It runs with no
// shell, in an empty folder, and reads the prompt on its standard input.
type command struct {
	argv   []string
	preset string
	model  string
	source string
	idle   time.Duration
}

func newCommand(c Config, p Preset) (Model, error) {
	argv := c.command(p)
	if len(argv) == 0 || argv[0] == "" {
		return nil, &Error{Kind: BadConfig, Message: "the command provider has no command", Advice: "List the program and its arguments under command in the settings."}
	}
	return &command{argv: argv, preset: p.ID, model: c.Model, source: c.Host(), idle: cmp.Or(max(c.IdleTimeout, 0), localIdle)}, nil
}

func (c *command) Stream(caller context.Context, req Request, on func(Event)) (Reply, error) {
	if on == nil {
		on = func(Event) {}
	}
	got := &collector{on: on, source: c.source}
	if len(req.Tools) > 0 {
		return got.end(req, &Error{Kind: NoTools, Message: c.source + " runs with tools off, and this needs tool calls", Advice: "Choose a model on a server."})
	}
	ctx, dog := watch(caller, c.idle, c.source)
	defer dog.stop()
	return got.end(req, blame(caller, ctx, c.run(ctx, req, dog, got)))
}

func (c *command) run(ctx context.Context, req Request, dog *watchdog, got *collector) error {
	scratch, err := os.MkdirTemp("", "skills-tui-command-")
	if err != nil {
		return c.cantStart(err)
	}
	defer os.RemoveAll(scratch)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd, err := c.prepare(ctx, req, scratch)
	if err != nil {
		return c.cantStart(err)
	}
	output, writer := io.Pipe()
	var stderr tail
	cmd.Stdout, cmd.Stderr = writer, io.MultiWriter(&stderr, dog)
	if err := cmd.Start(); err != nil {
		return c.cantStart(err)
	}
	exited := make(chan error, 1)
	go func() {
		exited <- cmd.Wait()
		writer.Close()
	}()

	readErr := c.read(dog.reader(output), got)
	stop()
	output.Close()
	exitErr := <-exited
	_ = endGroup(cmd.Process) // whatever it left running; usually there is nothing
	switch {
	case readErr != nil:
		return readErr
	case exitErr != nil && !errors.Is(exitErr, exec.ErrWaitDelay):
		return c.failed(fmt.Sprintf("failed (%v)", exitErr), string(stderr))
	}
	return nil
}

// prepare builds the process. Its working folder stays empty: the system prompt lies beside it.
func (c *command) prepare(ctx context.Context, req Request, scratch string) (*exec.Cmd, error) {
	program, err := exec.LookPath(c.argv[0])
	if err == nil {
		program, err = filepath.Abs(program)
	}
	if err != nil {
		return nil, err
	}
	args, lead := slices.Clone(c.argv[1:]), req.System
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "SKILLS_TUI_API_KEY=") || strings.HasPrefix(v, "PWD=")
	})
	if c.model != "" && c.preset != AnyCommand {
		args = append(args, "--model="+c.model)
	}
	switch c.preset {
	case ClaudeCode:
		file := filepath.Join(scratch, "system.md")
		if err := os.WriteFile(file, []byte(req.System), 0o600); err != nil {
			return nil, err
		}
		// Even with tools off it would attach any file that the prompt names as
		// @path, and take a prompt that starts with a slash for a command.
		env = append(env, "CLAUDE_CODE_DISABLE_ATTACHMENTS=1")
		args, lead = append(args, "--system-prompt-file", file), "The request:"
	case Codex:
		args = append(args, "-")
	}

	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = filepath.Join(scratch, "work"), env, strings.NewReader(flatten(lead, req.Messages))
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return endGroup(cmd.Process) }
	cmd.WaitDelay = time.Second // for a child that keeps the output open
	return cmd, os.Mkdir(cmd.Dir, 0o700)
}

// flatten writes a conversation as one text, after a lead such as the system prompt.
func flatten(lead string, messages []Message) string {
	var parts []string
	if lead != "" {
		parts = append(parts, lead)
	}
	for _, m := range messages {
		if len(messages) > 1 {
			parts = append(parts, "["+string(cmp.Or(m.Role, User))+"]")
		}
		parts = append(parts, m.Text)
	}
	return strings.Join(parts, "\n\n")
}

func (c *command) cantStart(err error) *Error {
	return &Error{Kind: Unreachable, Message: saying("can't start "+c.source, quote(err.Error(), "")), Advice: "Install it, or give its full path under command in the settings."}
}

func (c *command) failed(what, words string) *Error {
	return &Error{Kind: ServerFault, Message: saying(c.source+" "+what, quote(words, "")), Advice: "Run it by hand to check that it is signed in and up to date."}
}

// A tail keeps the end of what is written to it, where a program says why it failed.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const keep = 380
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-keep):]
	return len(p), nil
}
