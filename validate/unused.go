package validate

import (
	"path"
	"strings"

	"skills-tui/draft"
)

func checkUnusedFiles(p *pass) {
	pointed := map[string]bool{}
	for _, ptr := range p.pointers() {
		// A folder, or a glob in it, stands for all that it holds.
		name, _, _ := strings.Cut(ptr.path, "*")
		if name != ptr.path {
			name = path.Dir(name + "x")
		}
		pointed[foldPath(name)] = name != "."
	}
	// Each search reads the whole skill, so only so many are made.
	const mostSearches = 200
	var unused []string
	searches := 0
	for _, f := range p.others() {
		top, _, nested := strings.Cut(f.Path, "/")
		if f.Size == 0 || isHousekeeping(f.Path) || !isDocument(f) && (!nested || !oneOf(top, bundleFolders)) || says(f.Path, "test*|requirements*|package*") {
			continue
		}
		name := f.Path
		for name != "." && name != "/" && !pointed[foldPath(name)] {
			name = path.Dir(name)
		}
		if name != "." {
			continue
		}
		if searches++; searches > mostSearches {
			break
		}
		if !p.namedElsewhere(f) {
			unused = append(unused, f.Path)
		}
	}
	const mostListed = 3
	for i, name := range unused[:min(len(unused), mostListed)] {
		if f := p.about(name, "nothing points to %s", clip(name)); i == mostListed-1 {
			f.andMore(len(unused) - mostListed)
		}
	}
}

// namedElsewhere reports whether another file names this one or, as an import does, its stem or folder.
func (p *pass) namedElsewhere(f draft.File) bool {
	base := path.Base(f.Path)
	stem := strings.TrimSuffix(base, path.Ext(base))
	folder := path.Base(path.Dir(f.Path))
	for _, other := range p.draft.Files() {
		if other.Path == f.Path || other.Kind != draft.Text && other.Path != p.main.Path {
			continue
		}
		if strings.Contains(other.Data, base) || strings.Contains(other.Data, "`"+stem+"`") || strings.Contains(other.Data, folder+"."+stem) {
			return true
		}
		if isScript(other) && (strings.Contains(other.Data, stem) || folder != "scripts" && folder != "." && strings.Contains(other.Data, folder)) {
			return true
		}
	}
	return false
}
