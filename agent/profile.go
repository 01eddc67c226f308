// Package agent models how coding agents see skills: where each one looks, how
// it reads SKILL.md, and the three tiers in which a skill reaches the model.
//
//   - The index, always present: [LoadDir] and [Profile.Index].
//   - The body, when the skill is used: [Profile.Expand].
//   - Bundled files, on demand: [ReadSkillFile].
//
// The package takes values and file systems. It never runs anything.
package agent

import "slices"

// ID names an agent on the command line and in JSON.
type ID string

const (
	Claude   ID = "claude"
	Codex    ID = "codex"
	Gemini   ID = "gemini"
	OpenCode ID = "opencode"
	Pi       ID = "pi"
	Copilot  ID = "copilot"
	Cursor   ID = "cursor"
	Crush    ID = "crush"
	Alisio   ID = "alisio"
	Upload   ID = "upload" // claude.ai and its API
)

// Profile is everything known about one agent.
type Profile struct {
	ID       ID
	Name     string
	Source   string // the version measured, or what was read
	Measured bool   // the agent itself was run

	Automatic bool   // it picks up a new skill by itself
	Reload    string // how a running session comes to see a new skill
	Invoke    string // what the user types before a skill's name to call it; "" when there is no such way
	Program   string // its command
	Layout    Layout
	// Substitutes is set when arguments fill placeholders in the body, and commands in it run.
	Substitutes bool

	places  []place // the strongest first
	marks   []place // present where the agent is in use
	parser  parser
	listing listing
	deliver func(delivery) string
}

// All returns every agent, the measured ones first.
func All() []Profile { return slices.Clone(profiles()) }

// ByID returns one agent.
func ByID(id ID) (Profile, bool) {
	for _, p := range profiles() {
		if p.ID == id {
			return p, true
		}
	}
	return Profile{}, false
}

// IDs returns the ID of every agent, in the order of All.
func IDs() []ID {
	var ids []ID
	for _, p := range profiles() {
		ids = append(ids, p.ID)
	}
	return ids
}

// Names returns the agents' names, for a message.
func Names(ids []ID) []string {
	var names []string
	for _, id := range ids {
		if p, ok := ByID(id); ok {
			names = append(names, p.Name)
		}
	}
	return names
}
