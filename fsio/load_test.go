package fsio

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skills-tui/draft"
)

func TestLoadKeepsEveryKindOfFile(t *testing.T) {
	w := newWorld(t)
	w.lived()
	w.write(demo+"/big.txt", "")
	w.must(os.Truncate(w.at(demo+"/big.txt"), draft.MaxText+1))
	skill, err := Load(w.at("repo/.claude/skills/demo"))
	w.must(err)
	w.equal("real folder", skill.RealDir, w.at(demo))
	w.equal("unread folders", skill.Foreign, []string{".git", "scripts/node_modules"})
	w.equal("files", skill.Draft.Files(), []draft.File{
		draft.NewFile("SKILL.md", mainText("demo", "Old.")),
		{Path: "assets/logo.png", Data: "\x89PNG\x00\xff", Mode: 0o644, Kind: draft.Binary, Size: 6},
		{Path: "big.txt", Mode: 0o644, Kind: draft.Unread, Size: draft.MaxText + 1},
		{Path: "run", Mode: 0o777, Kind: draft.Link, Target: "scripts/run.sh"},
		{Path: "scripts/run.sh", Data: "echo\r\n", Mode: 0o750, Size: 6},
		{Path: "style.md", Mode: 0o777, Kind: draft.Link, Target: "../../../docs/style.md"},
	})
	main, err := LoadMain(w.at(demo))
	w.must(err)
	w.equal("SKILL.md alone", main.Draft.Files(), skill.Draft.Files()[:1])
}

func TestLoadSaysWhyAFolderIsNoSkill(t *testing.T) {
	w := newWorld(t)
	w.write("none/README.md", "")
	w.symlink("dangling/SKILL.md", "gone.md")
	w.write("huge/SKILL.md", "")
	w.must(os.Truncate(w.at("huge/SKILL.md"), draft.MaxText+1))
	for dir, want := range map[string]string{"none": "has no SKILL.md", "dangling": "link to gone.md", "huge": "over the limit of 8"} {
		_, err := Load(w.at(dir))
		w.refused(err, want)
	}
}

func TestLoadRefusesTooManyFiles(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("many/SKILL.md", "")
	for i := range draft.MaxFiles - 1 {
		w.must(os.Link(w.at("many/SKILL.md"), w.at(fmt.Sprint("many/", i))))
	}
	w.equal("at the limit", len(w.load("many").Files()), draft.MaxFiles)
	w.write("many/one-more", "")
	_, err := Load(w.at("many"))
	w.refused(err, "more than 10000 files")
}

func TestFindSkills(t *testing.T) {
	w := newWorld(t)
	for _, file := range []string{
		"top/a/SKILL.md", "top/a/examples/inner/SKILL.md", "top/.hidden/group/b/SKILL.md", "top/case/skill.md",
		"top/.git/c/SKILL.md", "top/node_modules/d/SKILL.md", "elsewhere/e/SKILL.md", "sibling/SKILL.md",
	} {
		w.write(file, "")
	}
	w.symlink("top/0-alias", "a")
	w.symlink("top/e", "../elsewhere/e")
	w.symlink("top/up", "..")
	w.symlink("top/.hidden/loop", "..")
	w.symlink("top/self", "self")
	for path, want := range map[string]string{
		"top":                  "top/.hidden/group/b top/a top/case top/e",
		"top/a":                "top/a",
		"top/a/SKILL.md":       "top/a",
		"top/a/examples/inner": "top/a/examples/inner",
		"top/0-alias":          "top/0-alias",
		"top/node_modules":     "top/node_modules/d",
		"home":                 "",
	} {
		found, err := FindSkills(w.at(path))
		w.must(err)
		w.equal(path, filepath.ToSlash(strings.ReplaceAll(strings.Join(found, " "), w.top+string(filepath.Separator), "")), want)
	}
}

func TestPlaces(t *testing.T) {
	w := newWorld(t)
	w.mkdir("repo/a/b")
	w.symlink("shortcut", "repo/a/b")
	w.env["XDG_CONFIG_HOME"] = "relative"
	for cwd, project := range map[string]string{"repo/a/b": "repo", "shortcut": "repo", "home": "home"} {
		p, err := Locate(w.at(cwd), w.getenv)
		w.must(err)
		w.equal(cwd, []any{p.Project, p.DefaultScope() == Project, p.ConfigDir}, []any{w.at(project), project == "repo", w.at("home/.config/skills-tui")})
	}
	for path, want := range map[string]string{"repo/x": "./x", "home/.agents": "~/.agents", "repo2": w.at("repo2")} {
		w.equal(path, w.places.Short(w.at(path)), filepath.FromSlash(want))
	}
	_, err := Locate(w.top, func(string) string { return "" })
	w.says(err, "set HOME")
}

func TestTrustIsForOneProjectByItsRealPath(t *testing.T) {
	w := newWorld(t)
	w.mkdir("repo/vendor/theirs/.git")
	w.symlink("alias", "repo")
	w.must(w.SetTrust(true))
	for cwd, want := range map[string]bool{"repo": true, "alias": true, "repo/vendor": true, "repo/vendor/theirs": false, "home": false} {
		p, err := Locate(w.at(cwd), w.getenv)
		w.must(err)
		trusted, err := NewStore(p).Trusted()
		w.must(err)
		w.equal(cwd, trusted, want)
	}
}

func BenchmarkLoad(b *testing.B) {
	w := newWorld(b)
	w.write(demo+"/SKILL.md", mainText("demo", strings.Repeat("A line of instructions.\n", 400)))
	for i := range 10 {
		w.write(fmt.Sprintf("%s/references/%d.md", demo, i), strings.Repeat("A line of reference.\n", 400))
	}
	for b.Loop() {
		w.load(demo)
	}
}
