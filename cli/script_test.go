package cli

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"skills-tui": func() { os.Exit(Main()) }})
}

type scriptCommands = map[string]func(ts *testscript.TestScript, neg bool, args []string)

// runScripts runs testdata/script/DIR/*.txtar, each with $WORK/home as its home.
// Besides the extra commands, scripts have "exits CODE ARG...", which runs the program.
func runScripts(t *testing.T, dir string, extra scriptCommands) {
	t.Helper()
	commands := scriptCommands{"exits": exits}
	maps.Copy(commands, extra)
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join("testdata", "script", dir),
		Cmds: commands,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			env.Setenv("USERPROFILE", home)
			return os.MkdirAll(home, 0o755)
		},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec("skills-tui", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}

func TestUsage(t *testing.T) { runScripts(t, "usage", nil) }
