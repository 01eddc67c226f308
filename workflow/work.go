package workflow

import (
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skills-tui/author"
	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/provider"
	"skills-tui/validate"
)

// Work is one skill on its way to being saved. It belongs to one goroutine;
// slow things are done by jobs that hold a snapshot. Call Touch after changing a field.
type Work struct {
	state
	env *Env
	id  string

	Dir     string      // the skill that is edited in place, or "" for a new one
	base    draft.Draft // what Dir held when it was last read or written
	savedAt time.Time

	job     *Job
	changes int
	store   *keeping
}

// state is the stored part of a Work.
type state struct {
	Request    author.Request `json:"request"`
	LeftOut    []fsio.LeftOut `json:"left_out,omitempty"` // material that was not taken
	AskFirst   bool           `json:"ask_first,omitempty"`
	Scope      fsio.Scope     `json:"scope"`
	LinkClaude bool           `json:"link_claude"`
	Project    string         `json:"project"`
	Note       string         `json:"note,omitempty"` // the request for changes, until a revision has come of it

	Unfinished *Unfinished      `json:"unfinished,omitempty"`
	Calls      []provider.Usage `json:"calls,omitempty"`    // of the latest job
	Proposed   []proposedPower  `json:"proposed,omitempty"` // added by a model and not yet approved
	Outside    *OutsideEdit     `json:"outside,omitempty"`

	history history
}

// Problem is a finding about a model's reply, not about the draft. An error blocks saving until it is dismissed.
type Problem struct {
	Rule     string            `json:"rule"`
	Severity validate.Severity `json:"severity"`
	File     string            `json:"file"`
	Message  string            `json:"message"`
	Advice   string            `json:"advice"`
}

func newWorkID() string {
	return time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
}

// NewWork starts a new skill.
func (e *Env) NewWork() *Work {
	return &Work{env: e, id: newWorkID(), store: &keeping{}, state: state{
		Scope: e.Places.DefaultScope(), LinkClaude: e.Settings.LinkClaude, Project: e.Places.Project,
	}}
}

// EditSkill starts work on a skill that exists.
func (e *Env) EditSkill(dir string) (*Work, error) {
	skill, err := fsio.Load(dir)
	if err != nil {
		return nil, err
	}
	w := e.NewWork()
	w.Dir, w.base = skill.RealDir, skill.Draft
	w.Scope = fsio.Global
	if _, inside := fsio.Below(e.Places.Project, skill.Dir); inside && e.Places.Project != e.Places.Home {
		w.Scope = fsio.Project
	}
	w.push(Version{Label: "opened", Origin: FromDisk, Draft: skill.Draft})
	return w, nil
}

// Touch notes a change, so that it is stored.
func (w *Work) Touch() { w.changes++ }

// Changes grows with every change.
func (w *Work) Changes() int { return w.changes }

// Unsaved reports whether closing now would leave something that is in no skill folder.
func (w *Work) Unsaved() bool {
	if w.Unfinished != nil || w.Outside != nil || strings.TrimSpace(w.Note) != "" {
		return true
	}
	if w.Dir != "" {
		undoneRevision := slices.ContainsFunc(slices.Concat(w.history.Versions, w.history.Shelved), func(v Version) bool {
			return v.Origin == Revised && v.Time.After(w.savedAt)
		})
		return w.Edited() || undoneRevision
	}
	return w.HasDraft() || strings.TrimSpace(w.Request.Idea) != "" || len(w.Request.Material) > 0 || len(w.Request.When) > 0
}

// Edited reports whether the draft differs from what is on disk.
func (w *Work) Edited() bool { return w.Dir == "" || !w.Draft().Equal(w.base) }

// Title names the work in a list.
func (w *Work) Title() string {
	switch {
	case w.Dir != "":
		return filepath.Base(w.Dir)
	case w.Draft().Name() != "":
		return w.Draft().Name()
	}
	idea := []rune(draft.OneLine(w.Request.Idea))
	return string(idea[:min(len(idea), 80)])
}

// AddMaterial adds what was read. A source that is there already is replaced.
func (w *Work) AddMaterial(m fsio.Material) {
	kept := slices.DeleteFunc(slices.Clone(w.Request.Material), func(old fsio.Source) bool {
		return slices.ContainsFunc(m.Sources, func(s fsio.Source) bool { return s.Name == old.Name })
	})
	w.Request.Material = slices.Concat(kept, m.Sources)
	for _, left := range m.LeftOut {
		if !slices.Contains(w.LeftOut, left) {
			w.LeftOut = append(w.LeftOut, left)
		}
	}
	w.Touch()
}

// UseTemplate drafts from the request, with no model.
func (w *Work) UseTemplate() {
	w.Unfinished, w.Calls = nil, nil
	w.push(Version{Label: templateLabel, Origin: Drafted, Draft: author.Template(w.Request)})
}

const templateLabel = "template"

// FromTemplate reports whether the draft began as the template and no model has revised it.
func (w *Work) FromTemplate() bool {
	v := w.lastNotByHand()
	return v.Origin == Drafted && v.Label == templateLabel
}

// Adopt takes a draft that was made elsewhere. "Only the user" then holds in Codex too, as in any other draft.
func (w *Work) Adopt(d draft.Draft) {
	w.push(Version{Label: "given draft", Origin: Drafted, Draft: author.WithCodexPolicy(d)})
}
