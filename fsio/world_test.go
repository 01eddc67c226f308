package fsio

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skills-tui/draft"
)

// world is a scratch machine: a home, a repository and a state folder.
type world struct {
	testing.TB
	top string
	env map[string]string
	*Store
}

func newWorld(t testing.TB) *world {
	t.Helper()
	w := worldAt(t, realPath(t.TempDir()))
	w.mkdir("home")
	w.mkdir("repo/.git")
	return worldAt(t, w.top)
}

// worldAt is the same machine as a newly started program sees it.
func worldAt(t testing.TB, top string) *world {
	t.Helper()
	w := &world{TB: t, top: top, env: map[string]string{"HOME": filepath.Join(top, "home"), "XDG_STATE_HOME": filepath.Join(top, "state")}}
	places, err := Locate(w.at("repo"), w.getenv)
	w.must(err)
	w.Store = NewStore(places)
	return w
}

func (w *world) getenv(name string) string { return w.env[name] }
func (w *world) at(rel string) string      { return filepath.Join(w.top, rel) }
func (w *world) mkdir(rel string)          { w.must(os.MkdirAll(w.at(rel), 0o755)) }

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) saved(s Saved, err error) Saved {
	w.Helper()
	w.must(err)
	return s
}

func (w *world) write(rel, data string) {
	w.mkdir(filepath.Dir(rel))
	w.must(os.WriteFile(w.at(rel), []byte(data), 0o644))
}

func (w *world) read(rel string) string {
	w.Helper()
	data, err := os.ReadFile(w.at(rel))
	w.must(err)
	return string(data)
}

func (w *world) symlink(rel, target string) {
	w.mkdir(filepath.Dir(rel))
	w.must(os.Symlink(target, w.at(rel)))
}

func (w *world) target(rel string) string {
	target, _ := os.Readlink(w.at(rel))
	return filepath.ToSlash(target)
}

func (w *world) mode(rel string) fs.FileMode {
	w.Helper()
	info, err := os.Stat(w.at(rel))
	w.must(err)
	return info.Mode().Perm()
}

func (w *world) load(rel string) draft.Draft {
	w.Helper()
	skill, err := Load(w.at(rel))
	w.must(err)
	return skill.Draft
}

func (w *world) equal(what string, got, want any) {
	w.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		w.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// refused checks for a refusal whose message holds each of the phrases.
func (w *world) refused(err error, phrases ...string) {
	w.Helper()
	if !errors.Is(err, ErrRefused) {
		w.Fatalf("got %v, want a refusal", err)
	}
	w.says(err, phrases...)
}

func (w *world) says(err error, phrases ...string) {
	w.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			w.Fatalf("got %v, want it to say %q", err, phrase)
		}
	}
}

// disk describes every file and link outside the state folder, and any litter.
func (w *world) disk() map[string]string {
	w.Helper()
	found := map[string]string{}
	w.must(filepath.WalkDir(w.top, func(path string, e fs.DirEntry, err error) error {
		rel, _ := Below(w.top, path)
		switch {
		case err != nil:
			return err
		case rel == "state":
			return fs.SkipDir
		case e.Type().IsRegular():
			found[rel] = fmt.Sprintf("%o %q", w.mode(rel), w.read(rel))
		case !e.IsDir():
			found[rel] = "-> " + w.target(rel)
		case strings.HasPrefix(e.Name(), stagePrefix):
			found[rel] = "litter"
		}
		return nil
	}))
	return found
}

func mainText(name, body string) string {
	return "---\nname: " + name + "\ndescription: Does a thing. Use when asked to.\n---\n" + body + "\n"
}

func newDraft(name, body string) draft.Draft {
	return draft.New(draft.NewFile("SKILL.md", mainText(name, body)), draft.NewFile("scripts/new.py", "print()\n"))
}

const demo = "repo/.agents/skills/demo"

// lived puts a skill with a bit of everything into the project, linked for Claude Code.
func (w *world) lived() {
	w.write(demo+"/SKILL.md", mainText("demo", "Old."))
	w.write(demo+"/scripts/run.sh", "echo\r\n")
	w.must(os.Chmod(w.at(demo+"/scripts/run.sh"), 0o750))
	w.write(demo+"/assets/logo.png", "\x89PNG\x00\xff")
	w.write(demo+"/.git/HEAD", "ref: main\n")
	w.write(demo+"/scripts/node_modules/x/index.js", "x")
	w.symlink(demo+"/run", "scripts/run.sh")
	w.write("repo/docs/style.md", "Style.")
	w.symlink(demo+"/style.md", "../../../docs/style.md")
	w.symlink("repo/.claude/skills/demo", "../../.agents/skills/demo")
}
