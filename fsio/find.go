package fsio

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skills-tui/draft"
)

// foreign names the folders that belong to other tools: they are never read
// as part of a skill, and no save changes them.
func foreign(name string) bool { return name == ".git" || name == "node_modules" }

// FindSkills lists every skill folder at or below path, sorted, each once
// however many links reach it. A folder counts even if its SKILL.md is in the
// wrong case or unreadable, so that the fault can be reported. What lies inside
// a skill is not searched. The path of a SKILL.md gives its folder.
//
// With an error for a subfolder that cannot be read, the rest is still returned.
func FindSkills(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, failed("read", path, err)
	}
	if !info.IsDir() {
		if !strings.EqualFold(filepath.Base(path), draft.MainFile) {
			return nil, refuse("%s is neither a folder nor a %s", path, draft.MainFile)
		}
		return []string{filepath.Dir(path)}, nil
	}
	f := finder{seen: map[string]bool{}, links: []string{filepath.Clean(path)}}
	// Links wait until the real folders are done, so a skill is listed under its own path.
	for i := 0; i < len(f.links); i++ {
		if abs, err := filepath.Abs(f.links[i]); err == nil && isDir(abs) {
			f.search(f.links[i], realPath(abs), i > 0)
		}
	}
	slices.Sort(f.found)
	return f.found, f.err
}

type finder struct {
	seen  map[string]bool // by real path
	links []string
	found []string
	err   error
}

func (f *finder) search(dir, realDir string, linked bool) {
	// A link to a folder above would widen the search instead of deepening it.
	if f.seen[realDir] || linked && within(realDir, f.start()) {
		return
	}
	f.seen[realDir] = true
	entries, err := os.ReadDir(dir)
	if err != nil && f.err == nil {
		f.err = failed("read", dir, err)
	}
	if mainEntry(entries) != nil {
		f.found = append(f.found, dir)
		return
	}
	for _, e := range entries {
		switch name := e.Name(); {
		case foreign(name) || strings.HasPrefix(name, stagePrefix):
		case e.IsDir():
			f.search(filepath.Join(dir, name), filepath.Join(realDir, name), false)
		case e.Type()&fs.ModeSymlink != 0:
			f.links = append(f.links, filepath.Join(dir, name))
		}
	}
}

func (f *finder) start() string {
	abs, _ := filepath.Abs(f.links[0]) // It has been resolved once already.
	return realPath(abs)
}

// mainEntry picks a folder's SKILL.md, or failing that one in the wrong case.
func mainEntry(entries []fs.DirEntry) fs.DirEntry {
	var found fs.DirEntry
	for _, e := range entries {
		if !e.IsDir() && strings.EqualFold(e.Name(), draft.MainFile) && (found == nil || e.Name() == draft.MainFile) {
			found = e
		}
	}
	return found
}
