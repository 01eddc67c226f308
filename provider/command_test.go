//go:build unix

package provider_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"skills-tui/provider"
)

// script is a command provider that runs a shell script, which the provider itself never does.
func script(preset, text string, args ...string) provider.Config {
	return provider.Config{Provider: preset, Command: append([]string{"sh", "-c", text, "script"}, args...)}
}

func TestACommandGetsThePromptAnEmptyFolderAndNoShell(t *testing.T) {
	t.Setenv("SKILLS_TUI_API_KEY", testKey)
	got := call(t, script("", `cat; echo "|$1|$(ls -A)|$SKILLS_TUI_API_KEY|"; pwd`, "$HOME; *"), hello())
	text, folder, _ := strings.Cut(got.reply.Text, "|||\n")
	if got.err != nil || got.reply.Finish != provider.Stop || text != "the guide\n\nthe idea|$HOME; *" {
		t.Errorf("got %+v, %v", got.reply, got.err)
	}
	if _, err := os.Stat(strings.TrimSpace(folder)); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("its folder is left: %v", err)
	}
}

func TestCancelEndsTheCommandsWholeGroup(t *testing.T) {
	// The child holds the pipe open, so reading it ends only when the child does.
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	childEnded := make(chan error)
	go func() {
		file, err := os.Open(pipe)
		if err == nil {
			defer file.Close()
			_, err = io.ReadAll(file)
		}
		childEnded <- err
	}()
	model, _ := provider.New(script("", `(exec 3>"$1"; echo started; sleep 3600) & wait`, pipe))
	ctx, cancel := context.WithCancel(t.Context())
	reply, err := model.Stream(ctx, hello(), func(provider.Event) { cancel() })
	if !errors.Is(err, context.Canceled) || reply.Text != "started\n" || <-childEnded != nil {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestCommandOutcomes(t *testing.T) {
	prints := func(preset string, lines ...string) provider.Config {
		return script(preset, `echo "$1"`, strings.Join(lines, "\n"))
	}
	const (
		claudeText = `{"type":"stream_event","event":{"delta":{"type":"text_delta","text":"hi"}}}`
		claudeEnd  = `{"type":"result","subtype":"success","result":"hi","usage":{"input_tokens":3,"cache_read_input_tokens":4,"output_tokens":2}}`
		codexText  = `{"type":"item.completed","item":{"type":"agent_message","text":"hi"}}`
	)
	whole := outcome{text: "hi", finish: provider.Stop, usage: provider.Usage{Input: 7, Output: 2}}
	for name, c := range map[string]struct {
		config provider.Config
		want   outcome
	}{
		"missing":              {provider.Config{Command: []string{"no-such-program"}}, outcome{kind: provider.Unreachable, says: "Install it"}},
		"fails":                {script("", "printf half; echo not signed in >&2; exit 7"), outcome{text: "half", kind: provider.ServerFault, says: "(exit status 7): not signed in"}},
		"says nothing":         {script("", "true"), outcome{kind: provider.Empty}},
		"outlives its output":  {script("", "printf hi; exec >&-; sleep 0.05"), outcome{text: "hi", finish: provider.Stop}},
		"Claude Code":          {prints(provider.ClaudeCode, "a warning", claudeText, claudeEnd), whole},
		"Claude Code unsigned": {prints(provider.ClaudeCode, `{"type":"result","subtype":"success","is_error":true,"result":"Not logged in"}`), outcome{kind: provider.ServerFault, says: "Not logged in"}},
		"Claude Code cut off":  {prints(provider.ClaudeCode, claudeText, `{"type":"stream_event","event":{"delta":{"stop_reason":"max_tokens"}}}`, claudeEnd), outcome{text: "hi", finish: provider.Length}},
		"Claude Code no end":   {prints(provider.ClaudeCode, claudeText), outcome{text: "hi", kind: provider.Broken}},
		"Codex":                {prints(provider.Codex, codexText, `{"type":"turn.completed","usage":{"input_tokens":7,"output_tokens":2}}`), whole},
		"Codex fails":          {prints(provider.Codex, `{"type":"turn.failed","error":{"message":"no quota"}}`), outcome{kind: provider.ServerFault, says: "no quota"}},
		"Codex uses a tool":    {prints(provider.Codex, `{"type":"item.started","item":{"type":"command_execution"}}`, codexText), outcome{kind: provider.Rejected, says: "(command_execution)"}},
	} {
		t.Run(name, func(t *testing.T) { call(t, c.config, hello()).check(t, c.want) })
	}
	checkError(t, call(t, script("", "yes"), hello()).err, provider.TooLarge, "2 MiB")
	checkError(t, call(t, script("", "true"), withTool(hello())).err, provider.NoTools, "tools off")
}

func TestClaudeCodeTakesThePromptAsTextOnly(t *testing.T) {
	const report = `printf '{"type":"result","subtype":"success","result":"%s|%s|%s|%s"}\n' "$1 $2" "$(cat "$3")" "$(tr '\n' ' ')" "$CLAUDE_CODE_DISABLE_ATTACHMENTS"`
	config := script(provider.ClaudeCode, report)
	config.Model = "m"
	call(t, config, provider.Ask("the guide", "/help")).check(t, outcome{text: "--model=m --system-prompt-file|the guide|The request:  /help|1", finish: provider.Stop})
}
