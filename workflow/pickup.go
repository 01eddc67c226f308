package workflow

import (
	"fmt"
	"slices"
	"strings"

	"skills-tui/fsio"
)

// Audience returns the agents in use on this machine or, if none is, all of them, with a heading that says which.
func (s Saved) Audience() (pickups []fsio.Pickup, heading string) {
	inUse := slices.DeleteFunc(slices.Clone(s.Pickups), func(p fsio.Pickup) bool { return !p.InUse })
	if len(inUse) == 0 {
		return s.Pickups, "No agent was found here; this is what each would do"
	}
	return inUse, "Your agents"
}

// HowItArrives says whether a running agent picks the skill up by itself, or what to type.
func HowItArrives(p fsio.Pickup) string {
	var text string
	switch {
	case p.Why != "":
		return p.Why
	case p.Agent.Automatic:
		text = "picks it up by itself"
	case strings.HasPrefix(p.Agent.Reload, "/"):
		text = "type " + p.Agent.Reload
	default:
		text = p.Agent.Reload + " it"
	}
	if p.Call != "" {
		text += "; " + p.Call + " calls it"
	}
	return text
}

// Summary says in plain text where the skill is and how each agent comes by it.
func (s Saved) Summary(places fsio.Places) string {
	text := fmt.Sprintf("Saved %s to %s\n", s.Name, places.Short(s.Dir))
	if s.Link != "" {
		text += fmt.Sprintf("Linked as %s, for Claude Code\n", places.Short(s.Link))
	}
	if s.Backup.File != "" {
		text += fmt.Sprintf("'skills-tui restore %s' brings back what it replaced\n", s.Name)
	}
	pickups, heading := s.Audience()
	text += heading + ":\n"
	for _, p := range pickups {
		text += fmt.Sprintf("  %-15s %s\n", p.Agent.Name, HowItArrives(p))
	}
	return text
}
