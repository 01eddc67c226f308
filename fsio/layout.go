package fsio

import "path/filepath"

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

// skillRoots lists every folder in which some agent looks for skills.
func (p Places) skillRoots() []string {
	return []string{p.SkillsRoot(Project), p.SkillsRoot(Global), p.claudeRoot(Project), p.claudeRoot(Global)}
}

// rootAround is the real path of the skills folder that holds a real path, or "".
func (p Places) rootAround(path string) string {
	for _, root := range p.skillRoots() {
		if root = realPath(root); root != path && within(root, path) {
			return root
		}
	}
	return ""
}

// scopeOf says whose a path is. What lies in neither place counts as global.
func (p Places) scopeOf(path string) Scope {
	project, home, path := realPath(p.Project), realPath(p.Home), realParent(path)
	if within(project, path) && (!within(project, home) || !within(home, path)) {
		return Project
	}
	return Global
}
