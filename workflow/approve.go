package workflow

import (
	"slices"
	"strings"

	"skills-tui/agent"
	"skills-tui/draft"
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
		list = append(list, string(p.Kind)+" "+p.Text)
	}
	return "the model made this skill run or grant something without asking: " + strings.Join(list, "; ")
}

func (w *Work) propose(before, after draft.Draft) {
	for _, p := range agent.AddedPowers(before, after) {
		if p.Unasked() {
			w.Proposed = append(w.Proposed, proposedPower{p.Kind, p.Text})
		}
	}
}

// Unapproved returns the commands and grants that a model added and that are still in the draft.
func (w *Work) Unapproved() []agent.Power {
	if len(w.Proposed) == 0 {
		return nil
	}
	return slices.DeleteFunc(agent.Powers(w.Draft()), func(p agent.Power) bool {
		return !slices.Contains(w.Proposed, proposedPower{p.Kind, p.Text})
	})
}

// Approve accepts what Unapproved lists. A power in some other version stays unapproved.
func (w *Work) Approve() {
	approved := w.Unapproved()
	w.Proposed = slices.DeleteFunc(slices.Clone(w.Proposed), func(p proposedPower) bool {
		return slices.ContainsFunc(approved, func(a agent.Power) bool { return p == proposedPower{a.Kind, a.Text} })
	})
	w.Touch()
}
