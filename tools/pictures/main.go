// Command pictures remakes docs/pictures from the real program, which it runs
// against a scripted model in a scratch home. Run it from the top of a clone.
package main

import (
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"skills-tui/cli"
	"skills-tui/provider/providertest"
	"skills-tui/tui/demo"
	"skills-tui/tui/termtest"
)

// asProgram makes this binary act as skills-tui itself.
const asProgram = "SKILLS_TUI_PICTURES_AS_PROGRAM"

const folder = "docs/pictures"

func main() {
	if os.Getenv(asProgram) != "" {
		os.Exit(cli.Main())
	}
	log.SetFlags(0)
	if _, err := os.Stat(filepath.Dir(folder)); err != nil {
		log.Fatal("run this from the top of a clone: go run ./tools/pictures")
	}
	s := &studio{}
	defer s.close()
	s.must(os.MkdirAll(folder, 0o755))
	s.furnish()
	s.tour()
}

// studio is the scratch home and the terminal in it. It is as much of a test as termtest needs.
type studio struct {
	testing.TB
	*termtest.Terminal
	home, host    string
	width, height int
	cleanups      []func()
}

func (s *studio) Helper()           {}
func (s *studio) Cleanup(f func())  { s.cleanups = append(s.cleanups, f) }
func (s *studio) Error(args ...any) { log.Print(args...) }
func (s *studio) Skip(args ...any)  { s.Fatalf("%v", args) }

func (s *studio) Fatalf(format string, args ...any) {
	s.close()
	log.Fatalf(format, args...)
}

func (s *studio) must(err error) {
	if err != nil {
		s.Fatalf("%v", err)
	}
}

func (s *studio) close() {
	for i := len(s.cleanups) - 1; i >= 0; i-- {
		s.cleanups[i]()
	}
}

func (s *studio) write(path, text string) {
	path = filepath.Join(s.home, path)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(text), 0o644))
}

// furnish makes a home with three agents, a project and a few other skills.
func (s *studio) furnish() {
	dir, err := os.MkdirTemp("/tmp", "") // short, so that no path wraps
	s.must(err)
	s.Cleanup(func() { _ = os.RemoveAll(dir) })
	s.home, err = filepath.EvalSymlinks(dir)
	s.must(err)
	for _, path := range []string{"shop/.git/HEAD", ".claude/settings.json", ".codex/config.toml", ".gemini/settings.json"} {
		s.write(path, "")
	}
	for _, skill := range [][3]string{
		{".agents/skills", "changelog", "Drafts a changelog from merged pull requests. Use when the user prepares a release."},
		{"shop/.agents/skills", "changelog", "Drafts the shop's changelog from merged pull requests. Use when the user prepares a release."},
		{"shop/.agents/skills", "db-migration", "Writes a reversible schema migration. Use when the user changes a table."},
		{".agents/skills", "flaky-tests", "Finds why a test fails only at times. Use when the user reports a flaky test."},
		{".claude/skills", "standup", "Sums up commits: one line each. Use when the user prepares a standup."},
		{".agents/disabled-skills", "weekly-report", "Sums up a week of work. Use when the user asks for a weekly report."},
	} {
		s.write(skill[0]+"/"+skill[1]+"/SKILL.md", "---\nname: "+skill[1]+"\ndescription: "+skill[2]+"\n---\n# Steps\n\n1. Gather the facts.\n2. Write them up.\n3. Check the result.\n")
	}
}

// start runs the program. Its first draft stops part of the way until goOn is closed.
func (s *studio) start(goOn <-chan struct{}) {
	server := providertest.New(s, func(w *providertest.Response, _ providertest.Request) {
		cut := strings.Index(demo.Draft, " not only")
		w.Text(demo.Draft[:cut])
		w.Hold(goOn)
		w.Text(demo.Draft[cut:])
	}, demo.Model)
	program, err := os.Executable()
	s.must(err)
	s.host, s.width, s.height = server.Config().Host(), 80, 24
	s.Terminal = termtest.Start(s, termtest.Options{Dir: filepath.Join(s.home, "shop"), Env: []string{
		asProgram + "=1", "HOME=" + s.home, "SKILLS_TUI_BASE_URL=" + server.URL, "SKILLS_TUI_MODEL=" + providertest.ModelName,
	}}, program)
}

func (s *studio) resize(width, height int) {
	s.width, s.height = width, height
	s.Resize(width, height)
	s.WaitUntil("the new size is drawn", func() bool {
		rows := strings.Split(s.Screen(), "\n")
		return strings.Contains(rows[len(rows)-1], "all keys") && slices.ContainsFunc(rows, func(row string) bool {
			return strings.HasSuffix(row, "╯") && utf8.RuneCountInString(row) == width
		})
	})
}

// shoot takes a picture once the screen shows the texts, and its footer, which is drawn last.
func (s *studio) shoot(name string, texts ...string) {
	s.WaitFor(texts...)
	s.WaitUntil("the footer is drawn", func() bool {
		rows := strings.Split(s.Screen(), "\n")
		return len(rows) >= s.height && strings.Contains(rows[s.height-1], "all keys")
	})
	// What differs from run to run is replaced, keeping every column in its place.
	const neutralHome = "/home/me"
	screen := strings.ReplaceAll(s.ANSI(), s.host, ("127.0.0.1:18080")[:len(s.host)])
	screen = regexp.MustCompile(regexp.QuoteMeta(s.home)+`[\w./-]*`).ReplaceAllStringFunc(screen, func(path string) string {
		return neutralHome + path[len(s.home):] + strings.Repeat(" ", len(s.home)-len(neutralHome))
	})
	path := filepath.Join(folder, name+".svg")
	s.must(os.WriteFile(path, []byte(svg(screen, s.width, s.height)), 0o644))
	log.Print(path)
}

func (s *studio) tour() {
	goOn := make(chan struct{})
	s.start(goOn)
	s.WaitFor("What should the skill do?")
	s.Paste(demo.Idea)
	s.shoot("describe", "owner.", " tokens")

	s.Press("ctrl+r")
	s.shoot("generate", "contributing cause")

	s.resize(120, 40)
	close(goOn)
	s.shoot("review", "[Review]", "time-sensitive", "5. Check that each action has one  ", "enter edit")

	s.Press("5", "enter")
	s.Type("412")
	s.WaitFor("Review incident 412")
	s.Press("esc")
	s.shoot("agent", "BROWSE")

	s.Press("r")
	s.WaitFor("Request changes")
	s.Paste(demo.Note)
	s.Press("enter")
	s.shoot("diff", "unconfirmed", "Nothing to report", "reject")

	s.resize(80, 24)
	s.Press("t")
	s.WaitFor("enter draft queries")
	s.Press("enter")
	s.WaitFor("enter run")
	s.Press("enter")
	s.shoot("triggers", " passed")

	s.Press("esc")
	s.WaitFor("[Review]")
	s.Press("s")
	s.WaitFor("t trust this project")
	s.Press("t")
	s.shoot("saved", "Saved "+demo.Name)

	s.Press("L")
	s.WaitFor("› "+demo.Name, "on demand")
	s.WaitUntil("every skill is checked", func() bool { return strings.Count(s.Screen(), "✓") == 6 })
	s.shoot("library")
}
