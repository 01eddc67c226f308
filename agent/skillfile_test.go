//go:build unix

package agent_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"skills-tui/agent"
)

// linkedSkill lays out skills/x as a link to a folder that holds every kind of entry.
func linkedSkill(t *testing.T) (top string) {
	top = t.TempDir()
	at := func(path string) string { return filepath.Join(top, path) }
	write := func(path, text string) error { return os.WriteFile(at(path), []byte(text), 0o644) }
	if err := errors.Join(
		os.MkdirAll(at("real/docs"), 0o755), os.MkdirAll(at("skills/pipe"), 0o755), os.Symlink("../real", at("skills/x")),
		write("real/SKILL.md", "---\nname: x\ndescription: Text.\n---\n"), write("real/docs/a.md", "inside"), write("private", "outside"),
		write("real/big.md", strings.Repeat("字", agent.MaxRead)), write("real/full.md", strings.Repeat("a", agent.MaxRead)), write("real/a.png", "\x89PNG\x00"),
		os.Symlink("../docs/a.md", at("real/docs/in")), os.Symlink("../private", at("real/out")), os.Symlink(at("private"), at("real/absolute")),
		os.Symlink("../..", at("real/docs/up")), os.Symlink("loop", at("real/loop")),
		syscall.Mkfifo(at("real/fifo"), 0o644), syscall.Mkfifo(at("skills/pipe/SKILL.md"), 0o644),
	); err != nil {
		t.Fatal(err)
	}
	return top
}

func TestReadSkillFileStaysInside(t *testing.T) {
	top := linkedSkill(t)
	root, err := os.OpenRoot(filepath.Join(top, "skills/x"))
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	for _, fsys := range []fs.FS{root.FS(), os.DirFS(root.Name())} {
		for name, want := range map[string]error{
			"docs/a.md": nil, "./docs//a.md": nil, `docs\a.md`: nil, "docs/in": nil,
			"../private": agent.ErrOutside, "docs/../SKILL.md": agent.ErrOutside, `..\private`: agent.ErrOutside,
			filepath.Join(top, "private"): agent.ErrOutside, `C:\private`: agent.ErrOutside,
			"out": agent.ErrOutside, "absolute": agent.ErrOutside, "docs/up/private": agent.ErrOutside,
			"fifo": agent.ErrNotFile, "docs": agent.ErrNotFile, "": agent.ErrNotFile, "loop": agent.ErrNotFile,
			"a.png": agent.ErrNotText, "missing.md": fs.ErrNotExist,
		} {
			if text, err := agent.ReadSkillFile(fsys, name); !errors.Is(err, want) || (want == nil) != (text == "inside") {
				t.Errorf("%q: %q, %v; want %v", name, text, err, want)
			}
		}
	}
}

func TestReadSkillFileCutsBetweenCharacters(t *testing.T) {
	fsys := os.DirFS(filepath.Join(linkedSkill(t), "real"))
	text, err := agent.ReadSkillFile(fsys, "big.md")
	kept, mark, _ := strings.Cut(text, "\n")
	if err != nil || !utf8.ValidString(text) || len(kept) != agent.MaxRead/3*3 || !strings.HasPrefix(mark, "[cut") {
		t.Errorf("%d bytes, then %q; %v", len(kept), mark, err)
	}
	if text, err := agent.ReadSkillFile(fsys, "full.md"); err != nil || len(text) != agent.MaxRead {
		t.Errorf("a file at the limit gives %d bytes; %v", len(text), err)
	}
}

func TestALibraryReadsALinkedSkillAndNothingBeside(t *testing.T) {
	library, err := agent.LoadDir(os.DirFS(filepath.Join(linkedSkill(t), "skills")))
	if err != nil || len(library.Entries) != 1 || len(library.Broken) != 1 {
		t.Fatalf("%+v, %v", library, err)
	}
	for name, want := range map[string]error{"x/docs/a.md": nil, "x/out": agent.ErrOutside, "x/../pipe/SKILL.md": agent.ErrOutside, "pipe/SKILL.md": agent.ErrNoSkill} {
		if _, err := library.ReadSkillFile(name); !errors.Is(err, want) {
			t.Errorf("%q: %v, want %v", name, err, want)
		}
	}
}
