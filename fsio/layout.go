package fsio

import (
	"path/filepath"
	"slices"

	"skills-tui/agent"
)

// ClaudeInUse reports whether Claude Code, which doesn't read .agents/skills, is set up here.
func (p Places) ClaudeInUse() bool {
	return p.Getenv("CLAUDE_CONFIG_DIR") != "" || exists(filepath.Join(p.Project, ".claude")) || exists(filepath.Join(p.Home, ".claude"))
}

func (p Places) claudeRoot(scope Scope) string {
	if dir := p.Getenv("CLAUDE_CONFIG_DIR"); dir != "" && (scope == Global || p.projectIsHome()) {
		return filepath.Join(followLink(p.Cwd, dir), "skills")
	}
	return filepath.Join(p.base(scope), ".claude", "skills")
}

// skillRoots lists the real path of every folder in which some agent looks for skills.
func (p Places) skillRoots() []string {
	var roots []string
	for _, shelf := range p.scanRoots() {
		if !shelf.disabled {
			roots = append(roots, realPath(shelf.path))
		}
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// rootAround is the outermost skills folder that holds a real path, or "".
func (p Places) rootAround(path string) string {
	for _, root := range p.skillRoots() {
		if root != path && within(root, path) {
			return root
		}
	}
	return ""
}

func (p Places) isDisabled(path string) bool {
	dir := filepath.Dir(path)
	return dir == realPath(p.DisabledRoot(Project)) || dir == realPath(p.DisabledRoot(Global))
}

// manages reports whether a real path is in a folder that is there to hold skills.
func (p Places) manages(path string) bool { return p.isDisabled(path) || p.rootAround(path) != "" }

// linkRoot is the folder of a scope in which a link would reach an agent, the shared one if possible.
func (p Places) linkRoot(id agent.ID, scope Scope) (string, error) {
	profile, known := agent.ByID(id)
	if !known {
		return "", refuse("there is no agent %q", id)
	}
	found := ""
	for _, root := range profile.Roots(p.AgentEnv()) {
		fits := root.User
		if scope == Project {
			fits = filepath.Dir(filepath.Dir(root.Path)) == p.Project
		}
		if fits && !root.Layout.SkipsLinks && (found == "" || root.Path == p.SkillsRoot(scope)) {
			found = root.Path
		}
	}
	if found == "" {
		return "", refuse("%s has no %s folder in which it follows links: move the skill instead", profile.Name, scope)
	}
	return found, nil
}

// scopeOf says whose a path is. What lies in neither place counts as global.
func (p Places) scopeOf(path string) Scope {
	project, home, path := realPath(p.Project), realPath(p.Home), realParent(path)
	// The user's own folders stay theirs when the program is started inside one.
	for _, shelf := range p.scanRoots() {
		if shelf.scope == Global && within(realPath(shelf.path), path) {
			return Global
		}
	}
	if within(project, path) && (!within(project, home) || !within(home, path)) {
		return Project
	}
	return Global
}
