package fsio

import (
	"archive/zip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/provider"
	"skills-tui/validate"
)

// The files in testdata/v1 are what version 1 of each format looks like on a
// user's disk. They are never regenerated: a change that breaks them breaks users.

const stateDir = "state/skills-tui/"

// thaw installs a frozen file, with its paths moved into this world.
func (w *world) thaw(name, to string) {
	data, err := os.ReadFile(filepath.Join("testdata", "v1", name))
	w.must(err)
	w.write(to, strings.ReplaceAll(string(data), "/TOP", w.top))
}

// thawBackup installs the frozen backup as the given version.
func (w *world) thawBackup(to, version string) {
	frozen, err := zip.OpenReader("testdata/v1/backup.zip")
	w.must(err)
	defer frozen.Close()
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for _, f := range frozen.File {
		if f.Name != manifestName {
			w.must(archive.Copy(f))
		}
	}
	index, err := fs.ReadFile(frozen, manifestName)
	w.must(err)
	moved := strings.NewReplacer("/TOP", w.top, `"version": 1`, `"version": `+version).Replace(string(index))
	w.must(errors.Join(tree{fileNode(".", moved, ownerFile)}.zip(archive, manifestName), archive.Close()))
	w.write(to, out.String())
}

func TestVersion1SettingsKeysAndTrust(t *testing.T) {
	w := newWorld(t)
	w.thaw("config.yaml", configFile)
	w.thaw("keys.json", stateDir+"keys.json")
	w.thaw("trust.json", stateDir+"trust.json")
	warm, s := 0.5, w.settings()
	w.equal("model", w.resolved(Overrides{}), provider.Config{
		BaseURL: "https://gateway.example/v1", Model: "large", Key: "not-a-real-key", MaxTokens: 8000, Temperature: &warm, IdleTimeout: 10 * time.Minute,
	})
	w.equal("the rest", []any{s.modelNames(), s.AllowHTTP, s.Checks, s.SkillFolders, s.LinkClaude}, []any{
		[]string{"gateway", "hosted", "own"}, []string{"http://192.168.1.20:8000"},
		Checks{[]agent.ID{"claude", "codex"}, map[string]validate.Severity{"link-missing": "warning"}}, []string{w.at("home/team/skills")}, false,
	})
	trusted, err := w.Trusted()
	w.must(err)
	w.equal("trusted", trusted, true)
}

func TestVersion1Work(t *testing.T) {
	w := newWorld(t)
	w.must(os.CopyFS(w.at(stateDir+"work/one"), os.DirFS("testdata/v1/work")))
	w.equal("work", w.stored(), Work{
		Title: "café \xff", Updated: time.Unix(1800000000, 0), Meta: []byte(`{"idea":"x"}`),
		Drafts: []draft.Draft{newDraft("demo", "One."), newDraft("demo", "Two.").With("a.bin", "\x00\xff")},
	})
}

func TestVersion1Backup(t *testing.T) {
	want, w := newWorld(t), newWorld(t)
	want.lived()
	w.write("repo/docs/style.md", "Style.")
	w.thawBackup(stateDir+"backups/any/00000001-abcdef01.zip", "1")
	b, err := w.Latest("demo")
	w.must(err)
	w.equal("backup", []string{b.ID, b.Action}, []string{"abcdef01", "delete"})
	w.saved(w.Restore(b))
	w.equal("disk", w.disk(), want.disk())
}

func TestVersion1OriginOfADisabledSkill(t *testing.T) {
	w := newWorld(t)
	const dir = "home/.agents/disabled-skills/own"
	w.write(dir+"/SKILL.md", mainText("own", "Body."))
	w.thaw("disabled.json", stateDir+"disabled/"+digest(w.at(dir))[:16]+".json")
	w.saved(w.Enable(w.at(dir)))
	w.equal("link", w.target("home/.codex/skills/own"), "../../.claude/skills/own")
}

func TestVersion1Journal(t *testing.T) {
	w := newWorld(t)
	w.write("cut/SKILL.md", "old")
	w.write("cut/a.md", "old")
	want := w.disk()
	for name, text := range map[string]string{"a.md": "new", stagePrefix + "frozen/0": "old", stagePrefix + "frozen/1": "new"} {
		w.write("cut/"+name, text)
	}
	w.thaw("journal.json", stateDir+"journal.json")
	w.must(w.Recover())
	w.equal("undone", w.disk(), want)
}

func TestALaterVersionIsRefusedAndLeftAlone(t *testing.T) {
	const later = `{"version": 2, "projects": 7, "keys": 7, "drafts": 7, "swaps": 7, "new": true}`
	model := ModelSettings{Provider: "openai", Model: "m"}
	for _, c := range []struct {
		file string
		use  func(*world) error
	}{
		{configFile, func(w *world) error { return SaveModel(w.places, "a", model, "") }},
		{stateDir + "keys.json", func(w *world) error { return SaveModel(w.places, "a", model, "key") }},
		{stateDir + "trust.json", func(w *world) error { return w.SetTrust(true) }},
		{stateDir + "work/one/work.json", func(w *world) error { return w.PutWork("one", Work{}) }},
		{stateDir + "work/one/work.json", func(w *world) error { return w.DeleteWork("one") }},
		{stateDir + "journal.json", func(w *world) error { _, err := scenarios()["create"].run(w); return err }},
	} {
		w := newWorld(t)
		w.write(c.file, later)
		w.refused(c.use(w), "format version 2", "update skills-tui")
		w.equal(c.file, w.read(c.file), later)
	}

	w := newWorld(t)
	const dir = stateDir + "backups/any/"
	for _, name := range strings.Split("abcdefghijkl", "") {
		w.thawBackup(dir+name+".zip", "2")
	}
	pruneBackups(w.at(dir))
	backups, err := w.Backups("demo")
	w.must(err)
	w.equal("kept", len(backups), 12)
	_, err = w.Restore(backups[0])
	w.refused(err, "format version 2")
}
