package fsio

import (
	"os"
	"path/filepath"
	"slices"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/validate"
)

// Each action here takes a skill's folder, or any link to it, happens whole or
// not at all, and is undone by restoring Saved.Backup.

// Delete removes a skill and the agents' links to it. Of a skill that lives
// elsewhere and is only linked in, just the links go.
func (s *Store) Delete(dir string) (Saved, error) {
	return s.act("delete", dir, func(c *change, k placed) (Saved, error) {
		return Saved{}, c.remove(append(k.links, k.body)...)
	})
}

// Duplicate copies a skill, but for its .git, to a new name beside it.
func (s *Store) Duplicate(dir, name string) (Saved, error) {
	return s.act("duplicate", dir, func(c *change, k placed) (Saved, error) {
		root := filepath.Dir(k.body)
		if !s.places.manages(k.body) {
			root = s.places.SkillsRoot(k.scope)
		}
		to, err := s.newName(k, root, name)
		if err != nil {
			return Saved{}, err
		}
		t, err := c.list(k.realDir, true)
		if err != nil {
			return Saved{}, err
		}
		t = slices.DeleteFunc(t, func(n node) bool { return filepath.Base(foreignPart(n.path)) == ".git" })
		main, _, err := renamed(k.realDir, name)
		if err != nil {
			return Saved{}, err
		}
		c.backup.Name, c.backup.Dir = name, to
		if err := c.add(to, t.relinked(k.realDir, to).withFile(main)); err != nil {
			return Saved{}, err
		}
		return c.linkClaude(k.claude, k.scope, to)
	})
}

// Rename changes a skill's folder, its name field and the agents' links to it.
func (s *Store) Rename(dir, name string) (Saved, error) {
	return s.act("rename", dir, func(c *change, k placed) (Saved, error) {
		to, err := s.newName(k, filepath.Dir(k.body), name)
		if err != nil {
			return Saved{}, err
		}
		main, changed, err := renamed(k.realDir, name)
		if err != nil {
			return Saved{}, err
		}
		// The name is edited in the folder that moves, unless it is kept somewhere that stays.
		file := realPath(filepath.Join(k.realDir, main.Path))
		rel, moves := Below(k.body, file)
		if moves = moves && to != k.body; changed && !moves {
			if err := c.writeMain(filepath.Join(k.realDir, main.Path), main.Data, true); err != nil {
				return Saved{}, err
			}
		}
		if to == k.body {
			return Saved{Dir: to}, nil
		}
		var edited []draft.File
		if main.Path = filepath.ToSlash(rel); changed && moves {
			edited = append(edited, main)
		}
		if err := c.relocate(k, to, edited...); err != nil {
			return Saved{}, err
		}
		for _, link := range k.links {
			next := link
			if filepath.Base(link) == filepath.Base(k.body) {
				next = filepath.Join(filepath.Dir(link), name)
			}
			if err := c.link(next, to, k.links); err != nil {
				return Saved{}, err
			}
		}
		return Saved{Dir: to}, c.remove(append(k.links, k.body)...)
	})
}

// Move takes a skill to the other scope. If Claude Code saw it, it still does.
func (s *Store) Move(dir string, scope Scope) (Saved, error) {
	return s.act("move", dir, func(c *change, k placed) (Saved, error) {
		root := s.places.SkillsRoot(scope)
		if k.disabled {
			root = s.places.DisabledRoot(scope)
		}
		to, err := s.places.slotFor(scope, root, filepath.Base(k.body))
		if err != nil {
			return Saved{}, err
		}
		if to = realParent(to); to == k.body {
			return Saved{}, refuse("%s is in the %s scope already", filepath.Base(to), scope)
		}
		if err := c.relocate(k, to); err != nil {
			return Saved{}, err
		}
		saved, err := c.linkClaude(k.claude, scope, to, append(k.links, k.body)...)
		if err != nil {
			return Saved{}, err
		}
		return saved, c.remove(append(k.links, k.body)...)
	})
}

// Link makes a skill visible to an agent that doesn't look where it lies.
func (s *Store) Link(dir string, id agent.ID) (Saved, error) {
	return s.act("link", dir, func(c *change, k placed) (Saved, error) {
		if k.disabled {
			return Saved{}, refuse("%s is disabled: enable it first", filepath.Base(k.body))
		}
		root, err := s.places.linkRoot(id, k.scope)
		if err != nil {
			return Saved{}, err
		}
		saved := Saved{Dir: k.body, Link: filepath.Join(root, filepath.Base(k.body))}
		if linked, err := s.places.linkable(k.scope, saved.Link, k.realDir); linked || err != nil {
			return saved, err
		}
		return saved, c.link(realParent(saved.Link), k.body, nil)
	})
}

// origin is where a disabled skill came from.
type origin struct {
	Version int        `json:"version"`
	Dir     verbatim   `json:"dir"`
	Links   []verbatim `json:"links"`
}

func (s *Store) originPath(disabled string) string {
	return s.statePath("disabled", digest(disabled)[:16]+".json")
}

// Disable moves a skill out of every agent's reach.
func (s *Store) Disable(dir string) (Saved, error) {
	return s.act("disable", dir, func(c *change, k placed) (Saved, error) {
		if k.disabled {
			return Saved{}, refuse("%s is disabled already", filepath.Base(k.body))
		}
		to, err := s.places.slotFor(k.scope, s.places.DisabledRoot(k.scope), filepath.Base(k.body))
		if err != nil {
			return Saved{}, err
		}
		to = realParent(to)
		if err := readState(s.originPath(to), &origin{}); err != nil {
			return Saved{}, err
		}
		if err := c.relocate(k, to); err != nil {
			return Saved{}, err
		}
		from := origin{Version: formatVersion, Dir: verbatim(k.body)}
		for _, link := range k.links {
			from.Links = append(from.Links, verbatim(link))
		}
		if err := writeState(s.originPath(to), from); err != nil {
			return Saved{}, err
		}
		return Saved{Dir: to}, c.remove(append(k.links, k.body)...)
	})
}

// Enable puts a disabled skill back where it was, with the links that it had.
// One that was disabled on another machine goes where a new skill would.
func (s *Store) Enable(dir string) (Saved, error) {
	return s.act("enable", dir, func(c *change, k placed) (Saved, error) {
		if !k.disabled {
			return Saved{}, refuse("%s is not disabled", filepath.Base(k.body))
		}
		from := origin{Dir: verbatim(filepath.Join(s.places.SkillsRoot(k.scope), filepath.Base(k.body)))}
		if err := readState(s.originPath(k.body), &from); err != nil {
			return Saved{}, err
		}
		if err := s.places.confine(k.scope, filepath.Dir(string(from.Dir))); err != nil {
			return Saved{}, err
		}
		to := realParent(string(from.Dir))
		if err := c.relocate(k, to); err != nil {
			return Saved{}, err
		}
		saved, err := c.linkClaude(from.Version == 0 && s.places.ClaudeInUse(), k.scope, to)
		for _, link := range from.Links {
			if linked, blocked := s.places.linkable(s.places.scopeOf(string(link)), string(link), to); blocked != nil {
				saved.LinkNote = blocked.Error()
			} else if !linked && err == nil {
				saved.Link, err = string(link), c.link(realParent(string(link)), to, nil)
			}
		}
		if err != nil {
			return Saved{}, err
		}
		return saved, c.remove(k.body)
	})
}

func (s *Store) act(action, dir string, plan func(*change, placed) (Saved, error)) (Saved, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Saved{}, failed(action, dir, err)
	}
	var saved Saved
	backup, err := s.change(action, dir, func(c *change) error {
		k, err := s.places.place(dir)
		if err == nil {
			saved, err = plan(c, k)
		}
		return err
	})
	if err != nil {
		return Saved{}, err
	}
	if saved.Backup = backup; saved.Dir != "" {
		saved.RealDir = realPath(saved.Dir)
	}
	return saved, nil
}

func (s *Store) newName(k placed, root, name string) (string, error) {
	if problem := validate.NameProblem(name); problem != "" {
		return "", refuse("%q won't do as a name: %s", name, problem)
	}
	to, err := s.places.slotFor(k.scope, root, name)
	return realParent(to), err
}

// renamed is a skill's SKILL.md with another name. One without a name field
// goes by its folder and needs no edit.
func renamed(dir, name string) (main draft.File, changed bool, err error) {
	skill, err := LoadMain(dir)
	if err != nil {
		return main, false, err
	}
	d := skill.Draft
	if _, named := d.Doc().Field("name"); named {
		if d, err = d.Set("name", draft.String(name)); err != nil {
			return main, false, refuse("the name in %s cannot be changed: %v", dir, err)
		}
	}
	main, _ = d.Main()
	return main, !d.Equal(skill.Draft), nil
}

// placed is a skill and every path by which agents reach it.
type placed struct {
	// body is what moves when the skill does: its folder or, for a skill that
	// lives outside the agents' folders, the link to it.
	body, realDir    string
	links            []string
	scope            Scope
	claude, disabled bool
}

func (p Places) place(dir string) (placed, error) {
	if _, err := os.Lstat(dir); err != nil {
		return placed{}, err
	}
	k := placed{body: realParent(dir), realDir: realPath(dir)}
	if isDir(dir) && p.manages(k.realDir) {
		k.body = k.realDir
	}
	if !isLink(k.body) {
		entries, err := os.ReadDir(k.body)
		if err != nil {
			return placed{}, err
		}
		if mainEntry(entries) == nil {
			return placed{}, refuse("%s has no %s, so it is not a skill", dir, draft.MainFile)
		}
		if within(k.body, realPath(p.Home)) || within(k.body, realPath(p.StateDir)) || p.InRepo && within(k.body, realPath(p.Project)) && !p.manages(k.body) {
			return placed{}, refuse("%s holds more than a skill, so it won't be moved or removed from here", dir)
		}
	}
	k.scope, k.disabled = p.scopeOf(k.body), p.isDisabled(k.body)
	candidates := []string{realParent(dir)}
	for _, root := range p.skillRoots() {
		entries, _ := os.ReadDir(root) // Most of them don't exist.
		for _, e := range entries {
			if e.Type()&os.ModeSymlink != 0 {
				candidates = append(candidates, filepath.Join(root, e.Name()))
			}
		}
	}
	for _, link := range candidates {
		if link != k.body && realPath(link) == k.realDir && !slices.Contains(k.links, link) {
			k.links = append(k.links, link)
		}
	}
	k.links = slices.Clip(k.links)
	for _, scope := range []Scope{Project, Global} {
		claude := realPath(p.claudeRoot(scope))
		k.claude = k.claude || slices.ContainsFunc(append(k.links, k.body), func(path string) bool { return filepath.Dir(path) == claude })
	}
	return k, nil
}
