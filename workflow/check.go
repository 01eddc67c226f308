package workflow

import (
	"path/filepath"
	"slices"

	"skills-tui/draft"
	"skills-tui/validate"
)

// Checked is what is wrong with a draft.
type Checked struct {
	validate.Report
	Blocking []validate.Finding // every error of a new draft; of an existing skill, those that the edit introduced
}

// Checker checks drafts as its work would have them checked. It is safe on any goroutine.
type Checker struct {
	options   validate.Options
	installed Installed
	dir       string
	base      draft.Draft
	root      string // where a new skill would go
	problems  []validate.Finding
}

// Checker returns the checks for the work as it now stands.
func (w *Work) Checker(in Installed) Checker {
	c := Checker{installed: in, dir: w.Dir, base: w.base, root: w.env.Places.SkillsRoot(w.Scope), options: validate.Options{
		New: w.Dir == "", Scope: string(w.Scope), Levels: w.env.Checks.Levels, Agents: w.env.Checks.Agents,
	}}
	for _, p := range w.current().Problems {
		c.problems = append(c.problems, validate.Finding{Rule: p.Rule, Severity: p.Severity, File: p.File, Message: p.Message, Advice: p.Advice})
	}
	return c
}

// folder is the name that the skill's folder has once d is saved. A new name
// renames the folder, unless the two differed to begin with.
func (c Checker) folder(d draft.Draft) string {
	if c.dir == "" || c.base.Name() == filepath.Base(c.dir) && validate.NameProblem(d.Name()) == "" {
		return d.Name()
	}
	return filepath.Base(c.dir)
}

func (c Checker) report(d draft.Draft) validate.Report {
	options, own := c.options, c.dir
	if c.dir == "" {
		own = filepath.Join(c.root, d.Name()) // replacing a skill is asked about, and is no clash
	} else {
		options.Folder = c.folder(d)
	}
	options.Installed = c.installed.namesakes(d.Name(), own)
	return validate.Check(d, options)
}

// Findings returns what is wrong with the draft itself.
func (c Checker) Findings(d draft.Draft) []validate.Finding { return c.report(d).Findings }

// Check returns the draft's findings with the problems of the reply that it came from.
func (c Checker) Check(d draft.Draft) Checked {
	checked := Checked{Report: c.report(d)}
	checked.Blocking = validate.Errors(checked.Findings)
	if c.dir != "" && len(checked.Blocking) > 0 {
		checked.Blocking = validate.Introduced(c.Findings(c.base), checked.Findings)
	}
	checked.Findings = slices.Concat(c.problems, checked.Findings)
	checked.Blocking = slices.Concat(validate.Errors(c.problems), checked.Blocking)
	return checked
}

func (p Problem) is(f validate.Finding) bool {
	return p.Rule == f.Rule && p.File == f.File && p.Message == f.Message
}

func (w *Work) isProblem(f validate.Finding) bool {
	return slices.ContainsFunc(w.current().Problems, func(p Problem) bool { return p.is(f) })
}

// dismiss takes a problem off the current version and the others that came of the same reply.
func (w *Work) dismiss(f validate.Finding) {
	versions := w.history.Versions
	first := w.history.At
	for first > 0 && !versions[first].paidFor() {
		first--
	}
	for i := first; i < len(versions) && (i == first || !versions[i].paidFor()); i++ {
		versions[i].Problems = slices.DeleteFunc(slices.Clone(versions[i].Problems), func(p Problem) bool { return p.is(f) })
	}
	w.Touch()
}

// FixTitle says what Fix would do about a finding, or is "" if it can do nothing.
func (w *Work) FixTitle(f validate.Finding) string {
	switch {
	case f.Fix != nil:
		return f.Fix.Title
	case w.isProblem(f):
		return "Accept the draft as it is"
	}
	return ""
}

// Fix mends a finding of the current draft as one undo step, or dismisses a problem of the reply.
func (w *Work) Fix(f validate.Finding) error {
	if w.isProblem(f) {
		w.dismiss(f)
		return nil
	}
	fixed, err := validate.Apply(w.Draft(), f)
	if err == nil {
		w.Edit("fixed "+f.Rule, fixed)
	}
	return err
}
