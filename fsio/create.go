package fsio

import (
	"os"
	"path/filepath"

	"skills-tui/draft"
)

// Target is where a new skill is to go.
type Target struct {
	Scope Scope
	Name  string
	// LinkClaude asks for a link in Claude Code's folder, if that agent is in use.
	LinkClaude bool
}

// Plan is what Create would do, to be shown beforehand.
type Plan struct {
	Dir     string
	RealDir string // differs from Dir when a link leads elsewhere
	// Existing is the folder that would be replaced.
	Existing *Skill
	// Link is the path by which Claude Code will reach the skill, or "".
	Link string
	// Linked says that Link reaches the skill already, so nothing will be made.
	Linked bool
	// LinkBlocked says why the link that was asked for cannot be made.
	LinkBlocked string
}

// Saved is the outcome of a change.
type Saved struct {
	Dir     string // where the skill is now
	RealDir string
	// Link is the path by which an agent reaches the skill, and LinkNote says
	// why one that was asked for was not made.
	Link     string
	LinkNote string
	// Backup undoes the change. Its File is "" if nothing was replaced.
	Backup Backup
	// Draft is the skill as Create or Update left it: the base of the next Update.
	Draft draft.Draft
}

// Inspect works out what Create would do, and writes nothing.
func (s *Store) Inspect(t Target) (Plan, error) {
	dir, err := s.places.slotFor(t.Scope, s.places.SkillsRoot(t.Scope), t.Name)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Dir: dir, RealDir: realPath(dir)}
	if exists(dir) {
		if plan.Existing, err = s.replaceable(t.Scope, plan); err != nil {
			return Plan{}, err
		}
	}
	if t.LinkClaude && s.places.ClaudeInUse() {
		link := filepath.Join(s.places.claudeRoot(t.Scope), t.Name)
		if plan.Linked, err = s.places.linkable(t.Scope, link, plan.RealDir); err != nil {
			plan.LinkBlocked = err.Error()
		} else {
			plan.Link = link
		}
	}
	return plan, nil
}

func (s *Store) replaceable(scope Scope, plan Plan) (*Skill, error) {
	if err := s.places.confine(scope, plan.Dir); err != nil {
		return nil, err
	}
	if !isDir(plan.Dir) {
		return nil, refuse("%s is in the way and is not a folder: remove it or choose another name", plan.Dir)
	}
	existing, err := loadFolder(plan.Dir)
	if err != nil {
		return nil, err
	}
	_, isSkill := existing.Draft.Main()
	if isLink(plan.Dir) && (!isSkill || within(plan.RealDir, realParent(plan.Dir)) || within(plan.RealDir, realPath(s.places.StateDir))) {
		return nil, refuse("%s is a link to %s, which holds more than a skill and won't be replaced: choose another name", plan.Dir, plan.RealDir)
	}
	return &existing, nil
}

// Create saves d as a new skill, whole or not at all. If the folder exists, it
// fails with an *ExistsError unless replacing is what Inspect found there, and
// with a *ChangedError if that is no longer so. Trust is the caller's to check.
func (s *Store) Create(t Target, d draft.Draft, replacing *draft.Draft) (Saved, error) {
	fresh, err := newSkillTree(d)
	if err != nil {
		return Saved{}, err
	}
	plan, err := s.Inspect(t)
	if err != nil {
		return Saved{}, err
	}
	if plan.Existing != nil && replacing == nil {
		return Saved{}, &ExistsError{Path: plan.Dir}
	}
	saved := Saved{Dir: plan.Dir, RealDir: plan.RealDir, Link: plan.Link, LinkNote: plan.LinkBlocked}
	saved.Backup, err = s.change("save", plan.Dir, func(c *change) error {
		if plan.Existing == nil {
			c.seen[plan.RealDir] = ""
			return c.put(plan.RealDir, fresh)
		}
		old, err := c.watch(plan.RealDir)
		if err == nil {
			err = unchanged(plan.Dir, *replacing)
		}
		if err != nil {
			return err
		}
		return c.replace(plan.RealDir, fresh.keepingForeign(old))
	})
	if err != nil {
		return Saved{}, err
	}
	// Not every system allows links, and the skill is worth having without one.
	if plan.Link != "" && !plan.Linked {
		if err := makeLink(realParent(plan.Link), realParent(plan.Dir)); err != nil {
			saved.Link, saved.LinkNote = "", failed("link", plan.Link, err).Error()
		}
	}
	files := make([]draft.File, len(d.Files()))
	for i, f := range d.Files() {
		files[i] = draft.NewFile(f.Path, f.Data)
	}
	saved.Draft = draft.New(files...)
	return saved, nil
}

func newSkillTree(d draft.Draft) (tree, error) {
	if _, found := d.File(draft.MainFile); !found {
		return nil, refuse("the draft has no %s", draft.MainFile)
	}
	var nodes []node
	for _, f := range d.Files() {
		if err := writable(d, f); err != nil {
			return nil, err
		}
		if f.Kind == draft.Link {
			return nil, refuse("%s is a link, which a new skill cannot hold: remove it", f.Path)
		}
		nodes = append(nodes, fileNode(f.Path, f.Data, skillFile))
	}
	return folderOf(nodes), nil
}

func makeLink(link, to string) error {
	dir := filepath.Dir(link)
	if err := os.MkdirAll(dir, skillDir); err != nil {
		return err
	}
	if err := os.Symlink(linkTarget(dir, to), link); err != nil {
		return err
	}
	syncDir(os.Open(dir))
	return nil
}

// slotFor is the path of a skill's folder in root, once the scope, the name and the root are found fit.
func (p Places) slotFor(scope Scope, root, name string) (string, error) {
	if scope != Project && scope != Global {
		return "", refuse("%q is not a scope: use project or global", scope)
	}
	if !plainName(name) || foreign(name) {
		return "", refuse("%q cannot be the name of a skill's folder", name)
	}
	return filepath.Join(root, name), p.confine(scope, root)
}

// linkable reports whether link reaches realDir already, or why it cannot be made to.
func (p Places) linkable(scope Scope, link, realDir string) (linked bool, err error) {
	if realPath(link) == realDir {
		return true, nil
	}
	if exists(link) {
		return false, refuse("%s is already there and is something else, so it was left alone", p.Short(link))
	}
	return false, p.confine(scope, filepath.Dir(link))
}
