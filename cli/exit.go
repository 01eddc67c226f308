package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"skills-tui/author"
	"skills-tui/fsio"
	"skills-tui/provider"
	"skills-tui/workflow"
)

const (
	exitRefused   = 1 // findings, or a refusal
	exitUsage     = 2
	exitFailed    = 3 // the disk or the provider
	exitCancelled = 130
)

// failure is an error with its exit code and its code in JSON output.
type failure struct {
	exit int
	code string
	err  error
}

func (f *failure) Error() string { return f.err.Error() }
func (f *failure) Unwrap() error { return f.err }

// reported ends a command with this exit code when its output has said everything.
type reported int

func (r reported) Error() string { return fmt.Sprintf("exit code %d", int(r)) }

func usagef(format string, args ...any) error {
	return &failure{exitUsage, "usage", fmt.Errorf(format, args...)}
}

func refusef(code, format string, args ...any) error {
	return &failure{exitRefused, code, fmt.Errorf(format, args...)}
}

// classify gives each kind of error its codes, in one place for every command.
func classify(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	switch {
	case errors.Is(err, context.Canceled):
		return &failure{exitCancelled, "cancelled", errors.New("cancelled")}
	case errors.Is(err, author.ErrCutOff), errors.Is(err, author.ErrUnreadable):
		return &failure{exitFailed, "bad_reply", err}
	case is[*author.TooLargeError](err):
		return &failure{exitRefused, "too_large", err}
	case is[*workflow.InvalidError](err):
		return &failure{exitRefused, "invalid_draft", err}
	case is[*workflow.ApprovalError](err):
		return &failure{exitRefused, "needs_approval", err}
	case errors.Is(err, fsio.ErrNoModel), is[*provider.Error](err):
		return &failure{exitFailed, "provider_unavailable", err}
	case errors.Is(err, workflow.ErrReadOnly), errors.Is(err, workflow.ErrUntrusted), is[*fsio.EscapeError](err):
		return &failure{exitRefused, "not_manageable", err}
	case is[*workflow.NotFoundError](err):
		return &failure{exitUsage, "not_found", err}
	case is[*fsio.SettingsError](err):
		return &failure{exitUsage, "invalid_settings", err}
	case is[*fsio.ExistsError](err), is[*workflow.ReplaceError](err):
		return &failure{exitRefused, "skill_exists", err}
	case is[*fsio.ChangedError](err):
		return &failure{exitRefused, "changed_on_disk", err}
	case errors.Is(err, fsio.ErrRefused):
		return &failure{exitRefused, "refused", err}
	}
	return &failure{exitFailed, "io_error", err}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

type errorOutput struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// alwaysJSON annotates a command that has no other output.
const alwaysJSON = "json"

// printsJSON holds also when a wrong flag ended the parsing before --json was reached.
func (a *app) printsJSON(cmd *cobra.Command) bool {
	return a.json || cmd.Annotations[alwaysJSON] != "" || !a.started && cmd.Flags().Lookup("json") != nil && slices.Contains(os.Args, "--json")
}

func (a *app) exit(cmd *cobra.Command, err error) int {
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[reported](err); ok {
		return int(code)
	}
	if !a.started {
		err = usagef("%w", err)
	}
	f := classify(err)
	// If stdout fails, stderr is left to say why.
	if a.printsJSON(cmd) && a.printJSON(map[string]errorOutput{"error": {f.code, f.Error()}}) == nil {
		return f.exit
	}
	a.notef("skills-tui: %v", f)
	if f.code == "usage" {
		a.notef("Run '%s --help' for usage.", cmd.CommandPath())
	}
	return f.exit
}
