package workflow

import (
	"path"
	"slices"
	"strings"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/termtext"
)

// proposedPower identifies a power wherever its line moves to.
type proposedPower struct {
	Kind agent.PowerKind `json:"kind"`
	Text string          `json:"text"`
}

// ApprovalError refuses to save what a model made the skill run or grant, until the user has seen it.
type ApprovalError struct{ Powers []agent.Power }

func (e *ApprovalError) Error() string {
	var list []string
	for _, p := range e.Powers {
		list = append(list, string(p.Kind)+" "+termtext.Line(p.Text))
	}
	return "the model made this skill run or grant something without asking: " + strings.Join(list, "; ")
}

// covers reports whether a power is the proposed one, or a block of commands that holds it as a line.
// So accepting part of a block, or editing another of its lines, approves nothing.
func (p proposedPower) covers(power agent.Power) bool {
	return p.Kind == power.Kind && (p.Text == power.Text || slices.Contains(linesOf(power), p.Text))
}

func linesOf(p agent.Power) (lines []string) {
	for line := range strings.Lines(p.Text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// propose notes what a model made the skill do unasked.
func (w *Work) propose(before, after draft.Draft) {
	had := map[proposedPower]bool{}
	for _, p := range agent.Powers(before) {
		for _, line := range linesOf(p) {
			had[proposedPower{p.Kind, line}] = true
		}
	}
	note := func(p proposedPower) {
		if !slices.Contains(w.Proposed, p) {
			w.Proposed = append(w.Proposed, p)
		}
	}
	all := agent.Powers(after)
	for _, added := range agent.AddedPowers(before, after) {
		if !added.Unasked() {
			// Rewriting a script changes what a command that names it does.
			for _, p := range all {
				if p.Unasked() && strings.Contains(p.Text, path.Base(added.File)) {
					note(proposedPower{p.Kind, p.Text})
				}
			}
			continue
		}
		note(proposedPower{added.Kind, added.Text})
		for _, line := range linesOf(added) {
			if p := (proposedPower{added.Kind, line}); !had[p] {
				note(p)
			}
		}
	}
}

// Unapproved returns the commands and grants that a model added and that are still in the draft.
func (w *Work) Unapproved() []agent.Power {
	if len(w.Proposed) == 0 {
		return nil
	}
	return slices.DeleteFunc(agent.Powers(w.Draft()), func(power agent.Power) bool {
		return !slices.ContainsFunc(w.Proposed, func(p proposedPower) bool { return p.covers(power) })
	})
}

// Approve accepts what Unapproved lists. A power in some other version stays unapproved.
func (w *Work) Approve() {
	approved := w.Unapproved()
	w.Proposed = slices.DeleteFunc(slices.Clone(w.Proposed), func(p proposedPower) bool { return slices.ContainsFunc(approved, p.covers) })
	w.Touch()
}
