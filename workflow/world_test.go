package workflow

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/provider/providertest"
	"skills-tui/validate"
)

// world is a scratch home, a repository and a scripted model.
type world struct {
	*testing.T
	home, project string
	server        *providertest.Server
}

func newWorld(t *testing.T, replies ...providertest.Handler) *world {
	root := must(filepath.EvalSymlinks(t.TempDir()))
	w := &world{T: t, home: filepath.Join(root, "home"), project: filepath.Join(root, "project")}
	w.write(filepath.Join(w.project, ".git", "HEAD"), "ref: refs/heads/main\n")
	w.ok(os.Mkdir(w.home, 0o755))
	if len(replies) > 0 {
		w.server = providertest.New(t, replies...)
	}
	return w
}

// env is one start of the program.
func (w *world) env() *Env {
	var overrides fsio.Overrides
	if w.server != nil {
		overrides = fsio.Overrides{BaseURL: w.server.URL, Model: providertest.ModelName}
	}
	vars := map[string]string{"HOME": w.home, "USERPROFILE": w.home}
	return must(Open(w.project, func(key string) string { return vars[key] }, overrides, false))
}

// work starts a global skill.
func (w *world) work() *Work {
	work := w.env().NewWork()
	work.Scope, work.Request.Idea = fsio.Global, "Write release notes"
	return work
}

// drafted is work with the model's next reply as its first draft.
func (w *world) drafted() *Work {
	w.Helper()
	work := w.work()
	must(finish(work, must(work.Generate(w.Context()))))
	return work
}

func (w *world) revise(work *Work) Outcome {
	return must(finish(work, must(work.Revise(w.Context(), "improve it"))))
}

func finish(work *Work, job *Job) (Outcome, error) {
	job.Run(nil)
	return work.Finish(job)
}

func save(work *Work) (Saved, error) {
	s := work.PrepareSave()
	saved, err := s.Run()
	if err == nil {
		work.Saved(s, saved)
	}
	return saved, err
}

func (w *world) edit(dir string) *Work { return must(w.env().EditSkill(dir)) }

const (
	about = "Writes release notes. Use when the user asks for release notes."
	steps = "1. Collect.\n2. Group.\n3. Sort.\n4. Write.\n5. Check.\n"
)

func reply(name, body string) string {
	return "=== name ===\n" + name + "\n=== description ===\n" + about + "\n" + newBody(body)
}

func newBody(body string) string { return "=== file: SKILL.md ===\n" + body + "=== end ===\n" }

func skillText(name, body string) string {
	return "---\nname: " + name + "\ndescription: " + about + "\n---\n" + body
}

// install puts a skill below base, which is the home or the project.
func (w *world) install(base, name, body string) string {
	dir := filepath.Join(base, ".agents", "skills", name)
	w.write(filepath.Join(dir, "SKILL.md"), skillText(name, body))
	return dir
}

func (w *world) write(path, text string) {
	w.ok(os.MkdirAll(filepath.Dir(path), 0o755))
	w.ok(os.WriteFile(path, []byte(text), 0o644))
}

func read(path ...string) string { return string(must(os.ReadFile(filepath.Join(path...)))) }

// contents is each file's mode and bytes, or a link's target, read without this program's own code.
func contents(dir string) map[string]string {
	files := map[string]string{}
	must(0, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		rel, mode := must(filepath.Rel(dir, path)), must(entry.Info()).Mode()
		if files[rel] = mode.String(); mode.IsRegular() {
			files[rel] += read(path)
		} else if !mode.IsDir() {
			files[rel] += must(os.Readlink(path))
		}
		return nil
	}))
	return files
}

func replace(work *Work, old, now string) {
	work.Edit("typing", replaced(work.Draft(), old, now))
}

func replaced(d draft.Draft, old, now string) draft.Draft {
	if !strings.Contains(d.Doc().Text, old) {
		panic("the draft has no " + old)
	}
	return d.WithMain(strings.Replace(d.Doc().Text, old, now, 1))
}

func undo(work *Work) { work.GoTo(work.history.At - 1) }
func redo(work *Work) { work.GoTo(work.history.At + 1) }

func blocking(work *Work) []validate.Finding {
	return work.Checker(Installed{}).Check(work.Draft()).Blocking
}

func rulesOf(findings []validate.Finding) string {
	var rules []string
	for _, f := range findings {
		rules = append(rules, f.Rule)
	}
	return strings.Join(rules, " ")
}

func isShelved(work *Work, text string) bool {
	return slices.ContainsFunc(work.history.Shelved, func(v Version) bool { return strings.Contains(v.Draft.Body(), text) })
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (w *world) ok(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *world) same(what string, got, want any) {
	if w.Helper(); got != want {
		w.Fatalf("%s is %#v, want %#v", what, got, want)
	}
}

func (w *world) holds(text, part string, want bool) {
	if w.Helper(); strings.Contains(text, part) != want {
		w.Fatalf("holding %q should be %v of:\n%s", part, want, text)
	}
}
