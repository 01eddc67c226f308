package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"skills-tui/fsio"
	"skills-tui/termtext"
	"skills-tui/workflow"
)

// app is what every command shares: the streams and the global flags.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string

	overrides fsio.Overrides
	readOnly  bool
	json      bool // the command prints JSON, so its failure does too
	started   bool
}

// env reads the settings, for the commands that need them.
func (a *app) env() (*workflow.Env, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	return workflow.Open(cwd, a.getenv, a.overrides, a.readOnly)
}

// bareEnv is env without the settings, so that a mistake in them never stands
// between someone and their backup.
func (a *app) bareEnv() (*workflow.Env, error) {
	places, err := fsio.Locate(".", a.getenv)
	return &workflow.Env{Places: places, Store: fsio.NewStore(places), ReadOnly: a.readOnly}, err
}

// printf writes data to stdout, with controls from files and models shown as text.
func (a *app) printf(format string, args ...any) {
	_, _ = io.WriteString(a.stdout, termtext.Safe(fmt.Sprintf(format, args...)))
}

// notef is printf for a line of progress, on stderr.
func (a *app) notef(format string, args ...any) {
	_, _ = io.WriteString(a.stderr, termtext.Safe(fmt.Sprintf(format, args...))+"\n")
}

// printJSON writes one JSON value to stdout.
func (a *app) printJSON(v any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return err
	}
	// JSON allows C1 and bidi controls raw, but this may be read on a terminal.
	var out strings.Builder
	out.Grow(text.Len())
	for _, r := range text.String() {
		if _, control := termtext.StandIn(r); control && r != '\n' {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	_, err := io.WriteString(a.stdout, out.String())
	return err
}

func isTerminal(stream any) bool {
	file, ok := stream.(interface{ Fd() uintptr })
	return ok && term.IsTerminal(int(file.Fd()))
}
