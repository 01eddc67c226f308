package validate

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"skills-tui/draft"
)

// tree answers whether a path is in the skill.
type tree struct {
	files   []draft.File
	folders map[string]bool
	links   map[string]bool   // what lies behind them is unknown
	folded  map[string]string // every file and folder, by foldPath
	exact   map[string]bool   // every file and folder, with accents composed
	globs   map[string]bool
}

func foldPath(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func newTree(d draft.Draft) *tree {
	t := &tree{files: d.Files(), folders: map[string]bool{".": true}, links: map[string]bool{}, globs: map[string]bool{}, folded: map[string]string{}, exact: map[string]bool{".": true}}
	for _, f := range t.files {
		t.exact[norm.NFC.String(f.Path)], t.folded[foldPath(f.Path)] = true, f.Path
		if f.Kind == draft.Link {
			t.links[f.Path] = true
		}
		for dir := path.Dir(f.Path); !t.folders[dir]; dir = path.Dir(dir) {
			t.folders[dir], t.exact[norm.NFC.String(dir)], t.folded[foldPath(dir)] = true, true, dir
		}
	}
	return t
}

// has reports whether a clean path or a glob names something in the skill, or may do so through a link.
func (t *tree) has(name string) bool {
	if t.exact[norm.NFC.String(name)] {
		return true
	}
	for dir := name; len(t.links) > 0 && dir != "." && dir != "/"; dir = path.Dir(dir) {
		if t.links[dir] {
			return true
		}
	}
	return strings.Contains(name, "*") && t.matches(name)
}

// matches gives the benefit of the doubt to more globs, or wilder ones, than anyone writes by hand.
func (t *tree) matches(glob string) bool {
	const mostGlobs, mostStars = 100, 4
	found, known := t.globs[glob]
	if !known && len(t.globs) < mostGlobs && strings.Count(glob, "*") <= mostStars {
		found, known = slices.ContainsFunc(t.files, func(f draft.File) bool {
			return doublestar.MatchUnvalidated(glob, f.Path) || doublestar.MatchUnvalidated(glob+"/**", f.Path)
		}), true
		t.globs[glob] = found
	}
	return found || !known
}

// sameName returns the only file that has a path's last element, wherever it is, or that differs in its extension alone.
func (t *tree) sameName(name string) (string, bool) {
	found, count, base := "", 0, path.Base(name)
	for _, f := range t.files {
		if path.Base(f.Path) == base || strings.TrimSuffix(f.Path, path.Ext(f.Path)) == strings.TrimSuffix(name, path.Ext(name)) {
			found, count = f.Path, count+1
		}
	}
	return found, count == 1
}
