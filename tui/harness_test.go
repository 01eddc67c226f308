package tui_test

import (
	"os"
	"path/filepath"
	"testing"

	"skills-tui/cli"
	"skills-tui/provider/providertest"
	"skills-tui/tui/termtest"
)

// asProgram makes the test binary act as the real program, so tests need no build.
const asProgram = "SKILLS_TUI_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

// machine is a scratch home with one git project in it.
type machine struct {
	t             *testing.T
	home, project string
	env           []string
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	m := &machine{t: t, home: home, project: filepath.Join(home, "project"), env: []string{asProgram + "=1", "HOME=" + home}}
	m.write("project/.git/HEAD", "ref: refs/heads/main\n")
	return m
}

// model starts a scripted server that answers successive requests, and sets it up.
func (m *machine) model(handlers ...providertest.Handler) *providertest.Server {
	server := providertest.New(m.t, handlers...)
	m.env = append(m.env, "SKILLS_TUI_BASE_URL="+server.URL, "SKILLS_TUI_MODEL="+providertest.ModelName)
	return server
}

// start runs the program in the project, at 80x24.
func (m *machine) start(args ...string) *termtest.Terminal {
	return m.startIn(termtest.Options{}, args...)
}

func (m *machine) startIn(opts termtest.Options, args ...string) *termtest.Terminal {
	m.t.Helper()
	program, err := os.Executable()
	if err != nil {
		m.t.Fatal(err)
	}
	opts.Dir, opts.Env = m.project, append(opts.Env, m.env...)
	return termtest.Start(m.t, opts, program, args...)
}

// write creates a file at a path below home.
func (m *machine) write(path, text string) {
	m.t.Helper()
	path = filepath.Join(m.home, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		m.t.Fatal(err)
	}
}

// read returns a file below home, or "" if there is none.
func (m *machine) read(path string) string {
	data, _ := os.ReadFile(filepath.Join(m.home, path))
	return string(data)
}
