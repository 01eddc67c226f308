package workflow

import (
	"fmt"
	"path/filepath"
	"slices"

	"skills-tui/agent"
	"skills-tui/author"
	"skills-tui/fsio"
	"skills-tui/validate"
)

// Installed is one look at the skills on this machine. The zero value has none.
type Installed struct {
	Skills  []fsio.Installed
	Trusted bool // the project may feed its skills to a model
	Guide   Guide
	byName  map[string][]validate.Installed
}

// Guide is an installed skill that takes the place of the built-in authoring guide.
type Guide struct{ Dir, Text string }

// Scan looks at the installed skills. It is safe on any goroutine.
func (e Env) Scan() Installed {
	in := Installed{Skills: fsio.Scan(e.Places), byName: map[string][]validate.Installed{}}
	in.Trusted, _ = e.Store.Trusted() // unreadable trust is no trust; saving reports it
	for _, s := range in.Skills {
		if !s.Disabled {
			in.byName[s.Name] = append(in.byName[s.Name], validate.Installed{Name: s.Name, Scope: string(s.Scope), Path: s.RealDir})
		}
	}
	in.Guide = in.findGuide(e.Settings.SkillFolders)
	return in
}

// usable reports whether a skill's text may reach a model.
func (in Installed) usable(s fsio.Installed) bool {
	return !s.Disabled && s.Problem == "" && (s.Scope == fsio.Global || in.Trusted)
}

func (in Installed) findGuide(extraFolders []string) Guide {
	names := []string{"skill-authoring", "alisio-skill-authoring"}
	var dirs []string
	for _, name := range names {
		for _, s := range in.Skills {
			if s.Name == name && in.usable(s) {
				dirs = append(dirs, s.Dir)
			}
		}
		for _, folder := range extraFolders {
			dirs = append(dirs, filepath.Join(folder, name))
		}
	}
	for _, dir := range dirs {
		if skill, err := fsio.LoadMain(dir); err == nil && skill.Draft.Body() != "" {
			return Guide{dir, skill.Draft.Body()}
		}
	}
	return Guide{}
}

// Neighbours lists the skills that a model may be told of, less the one in dir.
func (in Installed) Neighbours(dir string) []agent.Entry {
	var entries []agent.Entry
	for _, s := range in.Skills {
		if in.usable(s) && !s.Hidden() && s.RealDir != dir {
			entries = append(entries, agent.Entry{Name: s.Name, Description: s.Description})
		}
	}
	return entries
}

// inform adds to a request the guide and the skills that it must not compete with.
func (in Installed) inform(r author.Request, about, dir string) author.Request {
	const nearest = 5
	r.Guide, r.Neighbours = in.Guide.Text, agent.Nearest(about, in.Neighbours(dir), nearest)
	return r
}

// namesakes returns the other installed skills with this name.
func (in Installed) namesakes(name, ownDir string) []validate.Installed {
	return slices.DeleteFunc(slices.Clone(in.byName[name]), func(s validate.Installed) bool { return s.Path == ownDir })
}

// NameStatus says whether the draft's name can be used, cheaply enough for every key.
// The severity is "" when all is well.
func (w *Work) NameStatus(in Installed) (string, validate.Severity) {
	name := w.Draft().Name()
	if w.Dir != "" && name == w.base.Name() {
		return "", ""
	}
	if problem := validate.NameProblem(name); problem != "" {
		return problem, validate.Error
	}
	for _, other := range in.namesakes(name, w.Dir) {
		switch {
		case other.Path == w.Target():
			return "exists already", validate.Warning
		case other.Scope != string(w.Scope):
			return fmt.Sprintf("shadows %s", w.env.Places.Short(other.Path)), validate.Warning
		default:
			return fmt.Sprintf("clashes with %s", w.env.Places.Short(other.Path)), validate.Warning
		}
	}
	return "available", ""
}
