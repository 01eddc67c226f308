package fsio

import (
	"os"
	"path/filepath"
	"testing"
)

func TestStampChangesOnlyWithWhatLoadReads(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	changes := func(path, text string) bool {
		before, path := Stamp(dir), filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		return Stamp(dir) != before
	}
	changes(".git/HEAD", "")
	if !changes("SKILL.md", "a") || !changes("SKILL.md", "ab") || !changes("references/deep/a.md", "") || !changes("references/deep/a.md", "a") {
		t.Error("a change to a file went unnoticed")
	}
	if changes(".git/HEAD", "moved") {
		t.Error("a change in .git counted")
	}
}
