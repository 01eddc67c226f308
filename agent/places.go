package agent

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Env is where an agent is started.
type Env struct {
	Home    string
	Cwd     string
	Project string // the enclosing git repository, else Cwd
	NoRepo  bool   // outside a repository, where some agents search every parent folder
	Getenv  func(string) string
}

// Clash is what an agent does with two skills of one name.
type Clash uint8

const (
	FirstWins     Clash = iota // in the order of Roots, then by path
	BothListed                 // the model sees both
	Unpredictable              // one of them, not always the same
	LastPathWins               // the path that sorts last
)

// Layout is how an agent searches a skills folder.
type Layout struct {
	Depth            int  // folders from the root down to a skill; 0 for any number
	Hidden           bool // it enters folders whose name starts with a dot
	IntoSkills       bool // it finds a skill inside another one
	SkipsLinks       bool // it doesn't follow a link to a folder
	SkipsNodeModules bool
	SkipsRootFile    bool // a SKILL.md in the root itself is no skill
	IgnoreFiles      bool // it obeys .gitignore, .ignore and .fdignore inside the root
	ExactName        bool // only SKILL.md counts here, though the agent takes skill.md elsewhere
	Clash            Clash
}

// Root is a folder in which an agent looks for skills.
type Root struct {
	Path   string
	User   bool // the user's own, seen from every project
	Layout Layout
}

// reach is which folders, from the current one upwards, count as the project.
type reach uint8

const (
	userWide   reach = iota
	inCwd            // the current folder only
	atEnds           // the current folder and the repository's root
	toRepoRoot       // each folder up to the repository's root
	toTop            // the same, and without a repository every parent
)

// place is a path below the project's folders, the home folder or a variable.
type place struct {
	reach    reach
	base     string // below home, unless the variable is set
	variable string
	dir      string // below the base or each project folder
	onlyVar  bool   // there is no default, and the variable may hold a list
	offVar   string // setting it turns the place off
	visible  bool
	exact    bool
}

func project(dir string, r reach) place { return place{reach: r, dir: dir} }
func user(base string) place            { return place{base: base} }
func listedIn(variable string) place    { return place{variable: variable, onlyVar: true} }

func (p place) or(variable string) place     { p.variable = variable; return p }
func (p place) in(dir string) place          { p.dir = path.Join(p.dir, dir); return p }
func (p place) unless(variable string) place { p.offVar = variable; return p }
func (p place) visibleOnly() place           { p.visible = true; return p }
func (p place) exactNameOnly() place         { p.exact = true; return p }

func (p place) paths(env Env) []string {
	var bases []string
	switch set := env.get(p.variable); {
	case env.get(p.offVar) != "":
	case p.reach != userWide:
		bases = env.folders(p.reach)
	case p.onlyVar:
		bases = strings.FieldsFunc(set, func(r rune) bool { return r == ',' })
	case set != "":
		bases = []string{set}
	case env.Home != "":
		bases = []string{filepath.Join(env.Home, p.base)}
	}
	for i, base := range bases {
		if !filepath.IsAbs(base) {
			base = filepath.Join(env.Cwd, base)
		}
		bases[i] = filepath.Join(base, p.dir)
	}
	return bases
}

func (env Env) get(variable string) string {
	if variable == "" || env.Getenv == nil {
		return ""
	}
	return env.Getenv(variable)
}

// folders returns the project's folders within reach, the nearest first.
func (env Env) folders(r reach) []string {
	switch {
	case env.Cwd == "":
		return nil
	case r == inCwd || env.Project == "":
		return []string{env.Cwd}
	case r == atEnds:
		return slices.Compact([]string{env.Cwd, env.Project})
	}
	top := env.Project
	if env.NoRepo && r == toTop {
		top = env.Home
	}
	dirs := []string{env.Cwd}
	for dir := env.Cwd; dir != top && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// Roots returns the folders that the agent searches, whether or not they exist.
// Where the first of two skills with one name wins, the order says which.
func (p Profile) Roots(env Env) []Root {
	var roots []Root
	for _, pl := range p.places {
		layout := p.Layout
		layout.Hidden = layout.Hidden && !pl.visible
		layout.ExactName = pl.exact
		for _, dir := range pl.paths(env) {
			// Started at home, a project's folder is the user's own.
			if i := slices.IndexFunc(roots, func(r Root) bool { return r.Path == dir }); i >= 0 {
				roots[i].User = roots[i].User || pl.reach == userWide
				continue
			}
			roots = append(roots, Root{Path: dir, User: pl.reach == userWide, Layout: layout})
		}
	}
	return roots
}

// Marks returns the files and folders of which any one shows that the agent is in use.
func (p Profile) Marks(env Env) []string {
	var paths []string
	for _, pl := range p.marks {
		paths = append(paths, pl.paths(env)...)
	}
	return paths
}
