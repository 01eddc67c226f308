package fsio

import (
	"path/filepath"
	"slices"

	"skills-tui/agent"
)

// AgentEnv is where an agent would find itself if it were started here.
func (p Places) AgentEnv() agent.Env {
	return agent.Env{Home: p.Home, Cwd: p.Cwd, Project: p.Project, NoRepo: !p.InRepo, Getenv: p.Getenv}
}

// AgentsInUse returns the agents that have settings on this machine or in this
// project, or whose program is on the PATH.
func AgentsInUse(p Places) []agent.Profile {
	return slices.DeleteFunc(agent.All(), func(profile agent.Profile) bool {
		return !slices.ContainsFunc(profile.Marks(p.AgentEnv()), exists) && !p.onPath(profile.Program)
	})
}

func (p Places) onPath(program string) bool {
	if program == "" || p.Getenv == nil {
		return false
	}
	return slices.ContainsFunc(filepath.SplitList(p.Getenv("PATH")), func(dir string) bool {
		path := filepath.Join(dir, program)
		return filepath.IsAbs(dir) && !isDir(path) && (exists(path) || exists(path+".exe") || exists(path+".cmd"))
	})
}

// Pickup is whether, and how, one agent comes to have a skill.
type Pickup struct {
	Agent agent.Profile // its Reload says what a running session needs
	InUse bool
	Path  string // the folder through which it finds the skill; "" when it doesn't
	Call  string // what the user types to start the skill; "" when there is no such way
	Why   string // why the agent doesn't load the skill, or may not; "" when it does
}

// Pickups says for each agent with folders of its own how it gets the skill in dir, among those that Scan found.
func Pickups(p Places, skills []Installed, dir string) []Pickup {
	real := realPath(dir)
	var skill Installed
	if i := slices.IndexFunc(skills, func(s Installed) bool { return s.RealDir == real }); i >= 0 {
		skill = skills[i]
	}
	inUse := AgentsInUse(p)
	var pickups []Pickup
	for _, profile := range agent.All() {
		if profile.ID == agent.Upload {
			continue
		}
		pickup := Pickup{Agent: profile, Why: "it doesn't look in this folder"}
		pickup.InUse = slices.ContainsFunc(inUse, func(used agent.Profile) bool { return used.ID == profile.ID })
		if s, ok := skill.Sighting(profile.ID); ok {
			pickup.Path, pickup.Why = s.Path, s.Trouble(p)
			if s.Loads() && profile.Invoke != "" {
				pickup.Call = profile.Invoke + s.Verdict.Name
			}
		}
		pickups = append(pickups, pickup)
	}
	return pickups
}

// Trouble says why the agent doesn't use the skill, or may not. It is "" when it does.
func (s Sighting) Trouble(p Places) string {
	switch {
	case s.Verdict.Status == agent.Skipped:
		return "skipped: " + s.Verdict.Reason
	case s.Clash == Loses:
		return "shadowed by " + p.Short(s.Rival)
	case s.Clash == Either:
		return "takes either this or " + p.Short(s.Rival)
	}
	return ""
}
