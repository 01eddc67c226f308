package workflow

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"skills-tui/draft"
)

// TestCorpus edits a copy of each skill below $SKILLS_TUI_CORPUS.
func TestCorpus(t *testing.T) {
	corpus := os.Getenv("SKILLS_TUI_CORPUS")
	if corpus == "" {
		t.Skip("set SKILLS_TUI_CORPUS to a folder of skills")
	}
	skills := must(doublestar.Glob(os.DirFS(corpus), "**/SKILL.md")) // also those inside another
	if len(skills) == 0 {
		t.Fatal("no skills below", corpus)
	}
	for _, main := range skills {
		from := filepath.Join(corpus, filepath.Dir(main))
		t.Run(filepath.Base(from), func(t *testing.T) {
			w := newWorld(t)
			dir := filepath.Join(w.project, filepath.Base(from))
			w.ok(os.CopyFS(dir, os.DirFS(from)))
			w.editsOnlyTheDescription(dir)
		})
	}
	t.Log(len(skills), "skills")
}

func TestEditingADescriptionChangesNothingElse(t *testing.T) {
	w := newWorld(t)
	dir := w.install(w.project, "notes", "")
	w.write(dir+"/SKILL.md", "\ufeff---\r\n# why\r\nz: 'a'\r\ndescription: >-\r\n  Two\r\n  lines\r\n\r\nname:   notes\r\n---\r\n\tBody")
	w.write(dir+"/.git/HEAD", "x")
	w.write(dir+"/assets/a.bin", "\xff\x00")
	w.ok(os.Chmod(dir+"/SKILL.md", 0o600))
	w.ok(os.Symlink("assets/a.bin", dir+"/link"))
	w.editsOnlyTheDescription(dir)
}

func (w *world) editsOnlyTheDescription(dir string) {
	const description = `Says "a": b # c \ 中文. Use when asked.`
	before, work := contents(dir), w.edit(dir)
	main, _ := work.Draft().Main()
	old, had := work.Draft().Doc().Field("description")
	work.Edit("description", must(work.Draft().Set("description", draft.String(description))))
	undo(work)
	must(save(work))
	w.same("identical after undo", maps.Equal(contents(dir), before), true)

	redo(work)
	must(save(work))
	after, text := contents(dir), read(dir, main.Path)
	w.same("the description", draft.Parse(text).Scalar("description"), description)
	if had {
		head, tail := main.Data[:old.KeySpan.End], main.Data[old.Value.Span.End:]
		value := strings.TrimSuffix(strings.TrimPrefix(text, head), tail)
		w.same("what was written", strings.TrimLeft(value, ": \r\n"), draft.Quote(description))
		w.same("what is around it", len(text)-len(value), len(head)+len(tail))
	} else {
		w.same("the file without it", must(w.edit(dir).Draft().Unset("description")).Body(), draft.New(main).Body())
	}
	after[main.Path] = strings.Replace(after[main.Path], text, main.Data, 1)
	w.same("all else is identical", maps.Equal(after, before), true)
}
