//go:build unix

package cli

import (
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestCheckOddFiles(t *testing.T) {
	runScripts(t, "check-odd", scriptCommands{"mkfifo": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(syscall.Mkfifo(ts.MkAbs(args[0]), 0o644))
	}})
}
