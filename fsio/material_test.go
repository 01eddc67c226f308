package fsio

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func (w *world) material(stdin string, paths ...string) (texts, left map[string]string) {
	w.Helper()
	for i, path := range paths {
		if path != "-" {
			paths[i] = w.at(path)
		}
	}
	m, err := ReadMaterial(paths, strings.NewReader(stdin))
	w.must(err)
	texts, left = map[string]string{}, map[string]string{}
	for _, s := range m.Sources {
		texts[s.Name] += s.Text
	}
	for _, l := range m.LeftOut {
		left[l.Name] = l.Why
	}
	return texts, left
}

func TestMaterialNamesWhatItLeavesOut(t *testing.T) {
	w := newWorld(t)
	for name, text := range map[string]string{
		"plain.md": "café\n", "bom.md": "\ufeffcafé\r\n", "utf16.txt": "\xff\xfec\x00a\x00f\x00\xe9\x00\n\x00", ".env.example": "A=\n",
		".env": "A=1", ".env.local": "A=1", "keys/id_ed25519": "k", "keys/site.PEM": "k", "logo.png": "\x89PNG\x00", "latin1.txt": "caf\xe9",
		"huge.log": strings.Repeat("x", maxSource+1), "node_modules/x/a.js": "x", "empty.md": "\n",
	} {
		w.write("repo/docs/"+name, text)
	}
	w.write("home/diary.md", "private")
	w.symlink("repo/docs/out.md", "../../home/diary.md")
	w.symlink("repo/docs/in.md", ".env")
	w.symlink("innocent.txt", "repo/docs/.env")
	texts, left := w.material("piped", "repo/docs", "repo/docs/plain.md", "-", "innocent.txt")
	w.equal("texts", texts, map[string]string{
		"docs/plain.md": "café\n", "docs/bom.md": "café\n", "docs/utf16.txt": "café\n", "docs/.env.example": "A=\n", "standard input": "piped",
	})
	w.equal("left out", left, map[string]string{
		"docs/.env": "environment file", "docs/.env.local": "environment file", "innocent.txt": "environment file",
		"docs/keys/id_ed25519": "key file", "docs/keys/site.PEM": "key file", "docs/logo.png": "binary", "docs/empty.md": "empty",
		"docs/latin1.txt": "not UTF-8 text; if it is text, save it as UTF-8", "docs/huge.log": "over the limit of 1.0 MB for one file",
		"docs/node_modules": "installed packages", "docs/out.md": "link that leads outside",
	})
	_, err := ReadMaterial([]string{w.at("missing")}, nil)
	w.says(err, "cannot read", "missing")
}

func TestMaterialPastTheTotalIsNamedAndNotCut(t *testing.T) {
	w := newWorld(t)
	for i := range 5 {
		w.write(fmt.Sprint("docs/", i), strings.Repeat("x", maxSource-1))
	}
	w.write("docs/small", "fits")
	texts, left := w.material("", "docs")
	w.equal("taken", len(texts), 5)
	w.equal("left out", left, map[string]string{"docs/4": "past the limit of 4.0 MB in all"})
}

func TestMaterialIgnoresWhatGitIgnores(t *testing.T) {
	w := newWorld(t)
	w.write("repo/.git/info/exclude", "mine.txt\n")
	w.write("repo/.gitignore", "\ufeff# comment\r\n*.log\r\n/docs/top.txt\nbuild/\nv?.txt\n[ab].md\n{x,y}.txt\nc++.txt  \n\\#hash\n\\!bang\ndocs/**/deep.txt\ndocs/all/**\n!docs/all/kept.txt\n")
	w.write("repo/docs/sub/.gitignore", "!keep.log\n/local.txt\n!build/again.txt\n")
	kept := []string{"all/kept.txt", "build", "c.md", "local.txt", "sub/keep.log", "sub/more/local.txt", "sub/top.txt", "v10.txt", "x.txt"}
	for _, name := range append(slices.Clone(kept), "mine.txt", "a.log", "keep.log", "top.txt", "sub/build/again.txt", "v1.txt", "a.md",
		"{x,y}.txt", "c++.txt", "#hash", "!bang", "deep.txt", "sub/more/deep.txt", "all/a.txt", "sub/local.txt") {
		w.write("repo/docs/"+name, "text")
	}
	texts, left := w.material("", "repo/docs")
	w.equal("read", strings.ReplaceAll(strings.Join(slices.Sorted(maps.Keys(texts)), "\n"), "docs/", ""), strings.Join(kept, "\n"))
	w.equal("a folder is named once", left["docs/sub/build"], "ignored by git")
	texts, _ = w.material("", "repo/docs/a.log")
	w.equal("a file that the user names", texts, map[string]string{"a.log": "text"})

	if _, err := exec.LookPath("git"); err == nil {
		git := func(args ...string) string {
			cmd := exec.Command("git", args...)
			cmd.Dir, cmd.Env = w.at("repo/docs"), []string{"HOME=" + w.at("home"), "GIT_CONFIG_NOSYSTEM=1"}
			out, err := cmd.Output()
			w.must(err)
			return string(out)
		}
		git("init", "-q", "..")
		w.equal("git's own view", strings.Fields(git("ls-files", "-o", "--exclude-standard", "-x", ".gitignore")), kept)
	}
}
