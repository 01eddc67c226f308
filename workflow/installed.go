package workflow

import (
	"path/filepath"
	"slices"
	"strings"

	"skills-tui/agent"
	"skills-tui/author"
	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/validate"
)

// Installed is one look at the skills on this machine. The zero value has none.
type Installed struct {
	Skills  []fsio.Installed
	Trusted bool // the project may feed its skills to a model
	Guide   Guide
	byName  map[string][]fsio.Installed
}

// Guide is an installed skill that takes the place of the built-in authoring guide.
type Guide struct{ Dir, Text string }

// Scan looks at the installed skills. It is safe on any goroutine.
func (e Env) Scan() Installed {
	in := Installed{Skills: fsio.Scan(e.Places), byName: map[string][]fsio.Installed{}}
	in.Trusted, _ = e.Store.Trusted() // unreadable trust is no trust; saving reports it
	for _, s := range in.Skills {
		if !s.Disabled {
			in.byName[s.Name] = append(in.byName[s.Name], s)
		}
	}
	in.Guide = in.findGuide(e.Settings.SkillFolders)
	return in
}

// asTrustedNow applies to an earlier scan any trust that has been taken back since.
func (e Env) asTrustedNow(in Installed) Installed {
	if trusted, _ := e.Store.Trusted(); in.Trusted && !trusted {
		in.Trusted = false
		in.Guide = in.findGuide(e.Settings.SkillFolders)
	}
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
		skill, err := fsio.LoadMain(dir)
		if main, _ := skill.Draft.Main(); err == nil && main.Kind == draft.Text && strings.TrimSpace(skill.Draft.Body()) != "" {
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

// inform adds to a job's request the guide and the skills that it must not compete with.
func (in Installed) inform(job author.Job, dir string) author.Request {
	const nearest = 5
	r := job.Request
	name, about := r.Name, r.Idea
	if job.Previous != nil {
		name, about = job.Previous.Name(), job.Previous.Name()+" "+job.Previous.Description()
	}
	// Told of a skill with the name that the user has settled on, the model would pick another.
	others := slices.DeleteFunc(in.Neighbours(dir), func(e agent.Entry) bool { return e.Name == name })
	r.Guide, r.Neighbours = in.Guide.Text, agent.Nearest(about, others, nearest)
	return r
}

func isAt(s fsio.Installed, dir string) bool {
	return s.RealDir == dir || s.Dir == dir || slices.Contains(s.Links, dir)
}

// namesakes returns the other installed skills with this name.
func (in Installed) namesakes(name, ownDir string) (others []validate.Installed) {
	for _, s := range in.byName[name] {
		if !isAt(s, ownDir) {
			others = append(others, validate.Installed{Name: s.Name, Scope: string(s.Scope), Path: s.RealDir})
		}
	}
	return others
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
	target := w.Target()
	if target != w.Dir && slices.ContainsFunc(in.byName[name], func(s fsio.Installed) bool { return isAt(s, target) }) {
		if w.Dir != "" {
			return "taken", validate.Error // a renaming replaces nothing
		}
		return "exists already", validate.Warning
	}
	switch others := in.namesakes(name, w.Dir); {
	case len(others) == 0:
		return "available", ""
	case others[0].Scope != string(w.Scope):
		return "shadows " + w.env.Places.Short(others[0].Path), validate.Warning
	default:
		return "clashes with " + w.env.Places.Short(others[0].Path), validate.Warning
	}
}
