package fsio

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

type scenario struct {
	prepare func(*world)
	run     func(*world) (Saved, error)
}

// scenarios are every kind of change, each starting from world.lived.
func scenarios() map[string]scenario {
	none := func(*world) {}
	edit := func(w *world) (Saved, error) {
		base := w.load(demo)
		d := base.WithBody("New.\n").With("scripts/run.sh", "true\n").With("references/a/b.md", "B").Without("assets/logo.png")
		return w.Update(w.at(demo), base, d)
	}
	undo := func(w *world) (Saved, error) {
		b, err := w.Latest("demo")
		w.must(err)
		return w.Restore(b)
	}
	return map[string]scenario{
		"create": {none, func(w *world) (Saved, error) {
			return w.Create(Target{Scope: Global, Name: "fresh"}, newDraft("fresh", "New."), nil)
		}},
		"replace": {none, func(w *world) (Saved, error) {
			old := w.load(demo)
			return w.Create(Target{Scope: Project, Name: "demo"}, newDraft("demo", "New."), &old)
		}},
		"edit":      {none, edit},
		"rename":    {none, func(w *world) (Saved, error) { return w.Rename(w.at(demo), "other") }},
		"duplicate": {none, func(w *world) (Saved, error) { return w.Duplicate(w.at(demo), "other") }},
		"move":      {none, func(w *world) (Saved, error) { return w.Move(w.at(demo), Global) }},
		"delete":    {none, func(w *world) (Saved, error) { return w.Delete(w.at(demo)) }},
		"disable":   {none, func(w *world) (Saved, error) { return w.Disable(w.at(demo)) }},
		"enable": {func(w *world) { w.saved(w.Disable(w.at(demo))) }, func(w *world) (Saved, error) {
			return w.Enable(w.at("repo/.agents/disabled-skills/demo"))
		}},
		"link": {func(w *world) { w.must(os.Remove(w.at("repo/.claude/skills/demo"))) }, func(w *world) (Saved, error) {
			return w.Link(w.at(demo), "claude")
		}},
		"restore": {func(w *world) { w.saved(edit(w)) }, undo},
	}
}

func (s scenario) start(t *testing.T, plain bool) *world {
	w := newWorld(t)
	w.lived()
	s.prepare(w)
	w.plainRenames = plain
	return w
}

// rehearse runs a scenario undisturbed, and says which steps it took.
func (s scenario) rehearse(t *testing.T, plain bool) (before, after map[string]string, steps []string) {
	w := s.start(t, plain)
	before = w.disk()
	w.checkpoint = func(step string) error {
		steps = append(steps, step)
		return nil
	}
	w.saved(s.run(w))
	if after = w.disk(); maps.Equal(before, after) {
		t.Fatal("the scenario changes nothing")
	}
	return before, after, steps
}

// eachScenario also covers a system without an atomic exchange, for the changes that would use one.
func eachScenario(t *testing.T, test func(t *testing.T, name string, s scenario, plain bool)) {
	for name, s := range scenarios() {
		for _, plain := range []bool{false, true} {
			if !plain || name == "create" || name == "replace" || name == "edit" || name == "restore" {
				t.Run(fmt.Sprintf("%s/plain=%v", name, plain), func(t *testing.T) {
					t.Parallel()
					test(t, name, s, plain)
				})
			}
		}
	}
}

func atStep(n int, do func() error) func(string) error {
	return func(string) error {
		if n--; n == -1 {
			return do()
		}
		return nil
	}
}

func TestAFailureAtAnyStepChangesNothing(t *testing.T) {
	eachScenario(t, func(t *testing.T, _ string, s scenario, plain bool) {
		before, after, steps := s.rehearse(t, plain)
		w := s.start(t, plain)
		backups, _ := w.Backups("")
		for n, step := range steps {
			w.checkpoint = atStep(n, func() error { return syscall.ENOSPC })
			_, err := s.run(w)
			if step == "settle" {
				// Past the last swap the change stands, and a later start tidies up.
				w.must(err)
				w.must(w.Recover())
				w.equal("after a failure to settle", w.disk(), after)
				return
			}
			w.says(err, "the disk is full", "free some space")
			w.equal("after a failure at "+step, w.disk(), before)
			now, _ := w.Backups("")
			w.equal("backups", len(now), len(backups))
		}
		t.Fatal("the change never settled")
	})
}

// TestKilledProgram is the program that TestAKillAtAnyStep starts.
func TestKilledProgram(t *testing.T) {
	args := strings.Split(os.Getenv("KILL_AT"), "|")
	if len(args) != 4 {
		t.Skip("only run by TestAKillAtAnyStep")
	}
	w := worldAt(t, args[0])
	n, _ := strconv.Atoi(args[2])
	w.plainRenames = args[3] == "true"
	w.checkpoint = atStep(n, func() error {
		self, _ := os.FindProcess(os.Getpid())
		w.must(self.Kill())
		select {}
	})
	w.saved(scenarios()[args[1]].run(w))
}

func (w *world) killAt(name string, step int) {
	w.Helper()
	child := exec.Command(os.Args[0], "-test.run=^TestKilledProgram$")
	child.Env = []string{fmt.Sprintf("KILL_AT=%s|%s|%d|%v", w.top, name, step, w.plainRenames)}
	if out, err := child.CombinedOutput(); err == nil || len(out) > 0 {
		w.Fatalf("the program was not killed at step %d: %v\n%s", step, err, out)
	}
}

func TestAKillAtAnyStep(t *testing.T) {
	eachScenario(t, func(t *testing.T, name string, s scenario, plain bool) {
		before, after, steps := s.rehearse(t, plain)
		w := s.start(t, plain)
		for n, step := range steps {
			// Writing a staged file is the same step each time.
			if n > 1 && strings.HasPrefix(step, "write ") && step != "write journal" && step != "write backup" && !strings.HasSuffix(step, "SKILL.md") {
				continue
			}
			w.killAt(name, n)
			want := before
			if step == "settle" || step == "tidy" {
				want = after
			}
			if !plain && (name == "create" || name == "replace") {
				// One rename publishes, so no recovery is needed to see a whole skill.
				seen := w.disk()
				maps.DeleteFunc(seen, func(path, _ string) bool { return strings.Contains(path, filepath.Join(".agents", stagePrefix)) })
				w.equal("before recovery from a kill at "+step, seen, want)
			}
			w.must(w.Recover())
			w.equal("after a kill at "+step, w.disk(), want)
			if step == "settle" {
				w = s.start(t, plain)
			}
		}
	})
}

func TestRecoveryKeepsWhatWasEditedSinceTheCrash(t *testing.T) {
	s := scenarios()["edit"]
	_, _, steps := s.rehearse(t, false)
	w := s.start(t, false)
	for n, step := range steps {
		if step == "swap SKILL.md" {
			w.killAt("edit", n)
		}
	}
	w.write(demo+"/scripts/run.sh", "later work")
	w.must(w.Recover())
	w.equal("the later edit", w.read(demo+"/scripts/run.sh"), "later work")
	w.equal("the rest", w.read(demo+"/assets/logo.png"), "\x89PNG\x00\xff")
	w.saved(scenarios()["restore"].run(w))
	w.equal("the backup", w.read(demo+"/scripts/run.sh"), "echo\r\n")
}

func TestAnEditorThatGetsInAtTheLastMomentWins(t *testing.T) {
	for _, name := range []string{"edit", "replace", "delete", "move"} {
		for _, plain := range []bool{false, true} {
			s := scenarios()[name]
			w := s.start(t, plain)
			var theirs map[string]string
			w.checkpoint = func(step string) error {
				if theirs == nil && strings.HasPrefix(step, "swap") {
					w.write(demo+"/SKILL.md", "theirs")
					theirs = w.disk()
					maps.DeleteFunc(theirs, func(path, _ string) bool { return strings.Contains(path, stagePrefix) })
				}
				return nil
			}
			_, err := s.run(w)
			if _, changed := errors.AsType[*ChangedError](err); !changed {
				t.Fatalf("%s: got %v, want a ChangedError", name, err)
			}
			w.equal(name, w.disk(), theirs)
		}
	}
}

func TestRestoreUndoesEveryChangeAndItself(t *testing.T) {
	eachScenario(t, func(t *testing.T, name string, s scenario, plain bool) {
		w := s.start(t, plain)
		before := w.disk()
		saved := w.saved(s.run(w))
		if name == "create" {
			w.equal("the backup of nothing", saved.Backup.File, "")
			return
		}
		after := w.disk()
		restored := w.saved(w.Restore(saved.Backup))
		w.equal("restored", w.disk(), before)
		w.equal("a second time", w.saved(w.Restore(saved.Backup)).Backup.File, "")
		w.saved(w.Restore(restored.Backup))
		w.equal("restore undone", w.disk(), after)
	})
}
