// Package fsio is everything that touches the disk: finding, loading and
// saving skills, backups, work in progress, settings and upload archives.
package fsio

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Scope says whom a skill is for: one project or every project.
type Scope string

// The two scopes.
const (
	Project Scope = "project"
	Global  Scope = "global"
)

// Places are the folders that the program works in. All are absolute.
type Places struct {
	Home string
	Cwd  string
	// Project is the enclosing git repository, else Cwd.
	Project string
	InRepo  bool
	// ConfigDir holds settings and keys; StateDir holds drafts, backups and trust.
	ConfigDir string
	StateDir  string
	Getenv    func(string) string
}

// Locate works out the places for a program started in cwd. It creates nothing.
func Locate(cwd string, getenv func(string) string) (Places, error) {
	home := getenv("HOME")
	if profile := getenv("USERPROFILE"); runtime.GOOS == "windows" && profile != "" {
		home = profile
	}
	if !filepath.IsAbs(home) {
		return Places{}, errors.New("cannot tell where your home folder is: set HOME to its full path")
	}
	cwd, err := filepath.Abs(cwd)
	if err != nil {
		return Places{}, fmt.Errorf("cannot tell which folder this is: %w", err)
	}
	base := func(variable, fallback string) string {
		// The XDG specification says that a relative path is to be ignored.
		if dir := getenv(variable); filepath.IsAbs(dir) {
			return filepath.Join(dir, "skills-tui")
		}
		return filepath.Join(home, fallback, "skills-tui")
	}
	p := Places{
		Home:      filepath.Clean(home),
		Cwd:       cwd,
		ConfigDir: base("XDG_CONFIG_HOME", ".config"),
		StateDir:  base("XDG_STATE_HOME", ".local/state"),
		Getenv:    getenv,
	}
	p.Project, p.InRepo = repository(cwd)
	// Git and the agents go by the physical folder, which matters when the
	// shell came in through a link to somewhere inside a repository.
	if physical := realPath(cwd); physical != cwd {
		if repo, found := repository(physical); found != p.InRepo || repo != realPath(p.Project) {
			p.Cwd, p.Project, p.InRepo = physical, repo, found
		}
	}
	return p, nil
}

// repository finds the git repository around dir, and otherwise returns dir.
func repository(dir string) (string, bool) {
	for at := dir; ; at = filepath.Dir(at) {
		if exists(filepath.Join(at, ".git")) {
			return at, true
		}
		if at == filepath.Dir(at) {
			return dir, false
		}
	}
}

// DefaultScope is Project inside a repository and Global outside one.
func (p Places) DefaultScope() Scope {
	if p.InRepo {
		return Project
	}
	return Global
}

// SkillsRoot is the folder in which new skills of a scope are saved.
func (p Places) SkillsRoot(scope Scope) string {
	return filepath.Join(p.base(scope), ".agents", "skills")
}

// DisabledRoot is where a scope's disabled skills wait, out of every agent's reach.
func (p Places) DisabledRoot(scope Scope) string {
	return filepath.Join(p.base(scope), ".agents", "disabled-skills")
}

func (p Places) base(scope Scope) string {
	if scope == Project {
		return p.Project
	}
	return p.Home
}

// Short writes a path for display: ./x below the current folder, ~/x below home.
func (p Places) Short(path string) string {
	for _, start := range []struct{ dir, sign string }{{p.Cwd, "."}, {p.Home, "~"}} {
		rel, ok := Below(start.dir, path)
		_, holdsHome := Below(start.dir, p.Home)
		if !ok || start.sign == "." && holdsHome {
			continue
		}
		if rel == "." {
			return start.sign
		}
		return start.sign + string(filepath.Separator) + rel
	}
	return path
}

// projectIsHome reports the case in which a project's folders are the user's own.
func (p Places) projectIsHome() bool { return realPath(p.Project) == realPath(p.Home) }

// confine refuses a folder of the project that a link takes out of the
// project: a cloned repository must not choose where the program writes.
func (p Places) confine(scope Scope, dir string) error {
	if scope != Project || p.projectIsHome() {
		return nil
	}
	if leadsTo := realPath(dir); !within(realPath(p.Project), leadsTo) {
		return &EscapeError{Path: dir, LeadsTo: leadsTo}
	}
	return nil
}

// Below returns path relative to dir if it is dir or lies inside it, by name alone.
func Below(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && rel != ".." && !strings.HasPrefix(rel, ".."+string(filepath.Separator))
}

func within(dir, path string) bool {
	_, ok := Below(dir, path)
	return ok
}

// exists is true for a link that leads nowhere, too.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// realPath resolves the links in an absolute path as far as they go, so it
// also says where a path that doesn't exist yet would be created.
func realPath(path string) string {
	const maxLinks = 40
	missing := ""
	for links := 0; links < maxLinks && path != filepath.Dir(path); {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(resolved, missing)
		}
		if target, err := os.Readlink(path); err == nil {
			dir, _ := filepath.EvalSymlinks(filepath.Dir(path)) // It was just read through.
			path = followLink(dir, target)
			links++
			continue
		}
		path, missing = filepath.Dir(path), filepath.Join(filepath.Base(path), missing)
	}
	return filepath.Join(path, missing)
}

// realParent resolves every link in a path but its last element.
func realParent(path string) string {
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

// followLink is where a link in dir points.
func followLink(dir, target string) string {
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(dir, target)
}

// linkTarget is what a link in dir must say to reach path: a relative path
// wherever there is one, so that the pair can be moved or cloned together.
func linkTarget(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		return rel
	}
	return path
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&os.ModeSymlink != 0
}
