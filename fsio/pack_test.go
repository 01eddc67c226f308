package fsio

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"strings"
	"testing"

	"skills-tui/draft"
)

func TestPackRefusesWhatTheUploadWould(t *testing.T) {
	w := newWorld(t)
	good := newDraft("demo", "Body.")
	set := func(key, value string) draft.Draft {
		d, err := good.Set(key, draft.String(value))
		w.must(err)
		return d
	}
	token := "ghp_" + "R7kq2LmZ9xVb4NcT8wYd" + "3HsF6jPa1GeU5oKi"
	wide := "\xff\xfe" + strings.Join(strings.Split(token, ""), "\x00") + "\x00"
	for want, d := range map[string]draft.Draft{
		"model":                     set("model", "fast"),
		"claude":                    set("name", "claude-helper"),
		"SKILL.md:2":                set("name", "../up"),
		"SKILL.md:3":                set("description", "Fills in <b>tags</b>."),
		"SKILL.md:1":                good.WithMain("No frontmatter."),
		"exactly one SKILL.md":      good.With("references/skill.md", "x"),
		"scripts/new.py:2: this ho": good.With("scripts/new.py", "\ntoken = '"+token+"'\n"),
		"a.bin:1: this holds a":     good.With("a.bin", "\x00\xff "+token),
		"a.ps1:1: this holds a":     good.With("a.ps1", wide),
		"not safe in a zip":         good.With(`a\b`, "x"),
		"30 MB":                     good.WithFile(draft.File{Path: "big", Kind: draft.Unread, Size: maxUpload}),
	} {
		_, err := Pack(Skill{Draft: d})
		w.refused(err, want)
		w.equal("quotes the credential", strings.Contains(err.Error(), token), false)
	}
	_, err := Pack(Skill{Draft: good.With(".env", token).With("evals/SKILL.md", token)})
	w.must(err)
}

func TestPackTakesUnsavedEditsLargeFilesAndInnerLinks(t *testing.T) {
	w := newWorld(t)
	w.lived()
	w.write(demo+"/assets/big.bin", "")
	w.must(os.Truncate(w.at(demo+"/assets/big.bin"), draft.MaxText+1))
	w.symlink(demo+"/bin", w.at(demo+"/scripts"))
	w.symlink(demo+"/scripts/again", "../bin")
	w.symlink(demo+"/self", "self")
	skill, err := Load(w.at(demo))
	w.must(err)
	skill.Draft = skill.Draft.WithBody("See [the style](style.md).\n")
	packed, err := Pack(skill)
	w.must(err)
	archive, err := zip.NewReader(bytes.NewReader(packed.Zip), int64(len(packed.Zip)))
	w.must(err)
	for name, want := range map[string]int{"SKILL.md": len(skill.Draft.Doc().Text), "assets/big.bin": draft.MaxText + 1, "bin/run.sh": 6, "run": 6} {
		data, err := fs.ReadFile(archive, "demo/"+name)
		w.must(err)
		w.equal(name, len(data), want)
	}
	w.equal("a link to what stayed out", packed.Findings[0].Rule, "link-missing")
}
