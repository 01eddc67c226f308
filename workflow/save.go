package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/termtext"
	"skills-tui/validate"
)

// ErrUntrusted refuses a new skill in a project that the user has not trusted.
var ErrUntrusted = errors.New("this project is not trusted; run 'skills-tui trust' in it, or save with scope global")

// InvalidError refuses a draft that has errors.
type InvalidError struct{ Findings []validate.Finding }

func (e *InvalidError) Error() string {
	text := "the draft has " + termtext.Count(len(e.Findings), "error")
	for _, f := range e.Findings {
		text += "\n  " + FindingLine(f)
	}
	return text
}

// FindingLine is a finding as one line of plain text.
func FindingLine(f validate.Finding) string {
	place := f.File
	if f.Line > 0 {
		place = fmt.Sprintf("%s:%d", f.File, f.Line)
	}
	return termtext.Line(fmt.Sprintf("%s: %s [%s]", place, f.Text(), f.Rule))
}

// ReplaceError says that a skill is in the way. Setting the Save's Replacing to it goes ahead.
type ReplaceError struct{ Existing fsio.Skill }

func (e *ReplaceError) Error() string { return e.Existing.Dir + " already exists" }

// Save is one attempt to write a snapshot of the draft. Run it anywhere, then hand the result to Saved.
type Save struct {
	Replacing *draft.Draft // the existing skill, once the user has agreed to lose it

	env        Env
	prepared   time.Time
	draft      draft.Draft
	check      Checker
	target     fsio.Target
	unapproved []agent.Power
	// A save ends these, unless they have changed by the time that it is done.
	note       string
	unfinished *Unfinished
}

// Saved is a skill on disk, with how each agent comes by it.
type Saved struct {
	fsio.Saved
	Name     string
	Scope    fsio.Scope
	save     Save
	Pickups  []fsio.Pickup
	Findings []validate.Finding // those that didn't block it
	Warning  error              // something that failed after the skill was safely written
}

// Target is the folder that a save would write.
func (w *Work) Target() string {
	if w.Dir != "" {
		return filepath.Join(filepath.Dir(w.Dir), Checker{dir: w.Dir, base: w.base}.folder(w.Draft()))
	}
	return filepath.Join(w.env.Places.SkillsRoot(w.Scope), w.Draft().Name())
}

// PrepareSave takes the snapshot.
func (w *Work) PrepareSave() Save {
	return Save{env: *w.env, prepared: time.Now(), draft: w.Draft(), check: w.Checker(Installed{}), unapproved: w.Unapproved(),
		note: w.Note, unfinished: w.Unfinished,
		target: fsio.Target{Scope: w.Scope, Name: w.Draft().Name(), LinkClaude: w.LinkClaude}}
}

// Plan says where a new skill and its link would go. It writes nothing.
func (s Save) Plan() (fsio.Plan, error) { return s.env.Store.Inspect(s.target) }

// MaySave says whether a new skill can go in a scope at all.
func (e Env) MaySave(scope fsio.Scope) error {
	if err := e.Writable(); err != nil || e.Places.SkillsRoot(scope) == e.Places.SkillsRoot(fsio.Global) {
		return err
	}
	trusted, err := e.Store.Trusted()
	if err == nil && !trusted {
		return ErrUntrusted
	}
	return err
}

// Preflight returns the refusal that saving a new skill is bound to meet, whatever is drafted.
func (w *Work) Preflight(replace bool) error {
	if err := w.env.MaySave(w.Scope); err != nil {
		return err
	}
	name := w.Request.Name
	plan, err := w.env.Store.Inspect(fsio.Target{Scope: w.Scope, Name: cmp.Or(name, "new-skill")})
	if _, escapes := errors.AsType[*fsio.EscapeError](err); name == "" && !escapes {
		return nil
	}
	if err == nil && plan.Existing != nil && !replace {
		return &ReplaceError{*plan.Existing}
	}
	return err
}

// Run checks the draft again and writes it. Each refusal has a type of its own, and changes nothing.
func (s Save) Run() (Saved, error) {
	if err := s.env.Writable(); err != nil {
		return Saved{}, err
	}
	if slices.Contains(slices.Collect(maps.Values(s.check.options.Levels)), validate.Error) {
		s.check.installed = s.env.Scan() // only a raised rule lets another skill stand in the way
	}
	checked := s.check.Check(s.draft)
	if len(checked.Blocking) > 0 {
		return Saved{}, &InvalidError{checked.Blocking}
	}
	if len(s.unapproved) > 0 {
		return Saved{}, &ApprovalError{s.unapproved}
	}
	saved := Saved{Name: s.draft.Name(), Scope: s.target.Scope, save: s}
	var err error
	if s.check.dir == "" {
		saved.Saved, err = s.create()
	} else {
		err = s.update(&saved)
	}
	if err != nil {
		return Saved{}, err
	}
	return saved, nil
}

// Among fills in Pickups and Findings from a scan made since the save. A save
// doesn't wait for one itself, since that grows with the number of skills installed.
func (s Saved) Among(in Installed) Saved {
	check := s.save.check
	check.installed = in
	s.Findings, s.Pickups = check.Check(s.save.draft).Findings, fsio.Pickups(s.save.env.Places, in.Skills, s.Dir)
	return s
}

func (s Save) create() (fsio.Saved, error) {
	if err := s.env.MaySave(s.target.Scope); err != nil {
		return fsio.Saved{}, err
	}
	if s.Replacing == nil {
		plan, err := s.Plan()
		if err != nil {
			return fsio.Saved{}, err
		}
		if plan.Existing != nil {
			return fsio.Saved{}, &ReplaceError{*plan.Existing}
		}
	}
	return s.env.Store.Create(s.target, s.draft, s.Replacing)
}

// update saves in place. A new name is left to the renaming of the folder, so
// that name and folder agree at every step, also if the renaming fails.
func (s Save) update(saved *Saved) (err error) {
	store, dir, base := s.env.Store, s.check.dir, s.check.base
	name := s.check.folder(s.draft)
	if name == filepath.Base(dir) {
		saved.Saved, err = store.Update(dir, base, s.draft)
		return err
	}
	to := filepath.Join(filepath.Dir(dir), name)
	if _, err := os.Lstat(to); err == nil && !strings.EqualFold(to, dir) {
		return &fsio.ExistsError{Path: to}
	}
	oldName, err := s.draft.Set("name", draft.String(base.Name()))
	if err != nil {
		return err
	}
	if saved.Saved, err = store.Update(dir, base, oldName); err != nil {
		return err
	}
	renamed, err := store.Rename(dir, name)
	if err != nil {
		saved.Name, saved.Warning = base.Name(), fmt.Errorf("the other changes were saved, but the skill keeps its old name: %w", err)
		return nil
	}
	saved.Dir, saved.RealDir = renamed.Dir, renamed.RealDir
	if saved.Backup.File == "" {
		saved.Backup = renamed.Backup
	}
	saved.Draft, err = saved.Draft.Set("name", draft.String(name))
	return err
}

// Saved takes in a save's result. From here on the work is an edit of that skill.
func (w *Work) Saved(s Save, saved Saved) {
	if current := &w.history.Versions[w.history.At]; current.Draft.Equal(s.draft) && saved.Warning == nil {
		current.Draft, current.Problems = saved.Draft, nil // the same, but for what the disk decided, such as modes
	}
	w.Dir, w.base, w.savedAt = saved.RealDir, saved.Draft, s.prepared
	if w.Unfinished == s.unfinished {
		w.Unfinished = nil
	}
	if w.Note == s.note && w.job == nil {
		w.Note = ""
	}
	w.Touch()
}

// Detach turns an edit into a new skill, for when its folder is gone or can't be written.
func (w *Work) Detach() {
	w.Dir, w.base = "", draft.Draft{}
	w.Touch()
}
