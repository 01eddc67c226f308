package agent

import (
	"slices"
	"sync"
)

// FieldType is the kind of value that a frontmatter field takes.
type FieldType string

const (
	TextField FieldType = "text"
	BoolField FieldType = "boolean"
	ListField FieldType = "text or list" // a list, or one text with separators
	MapField  FieldType = "mapping"
)

// FieldSpec describes a frontmatter field that the format or an agent knows.
type FieldSpec struct {
	Key      string
	Type     FieldType
	Values   []string // the only values allowed; nil for any
	Help     string
	Standard bool // part of the open format, and accepted by the upload
	Agents   []ID // those that act on it
}

// Fields returns every known field, in the order in which they are best written.
func Fields() []FieldSpec { return slices.Clone(fieldSpecs()) }

// FieldByKey returns one known field.
func FieldByKey(key string) (FieldSpec, bool) {
	for _, spec := range fieldSpecs() {
		if spec.Key == key {
			return spec, true
		}
	}
	return FieldSpec{}, false
}

var fieldSpecs = sync.OnceValue(func() []FieldSpec {
	every := []ID{Claude, Codex, Gemini, OpenCode, Pi, Copilot, Cursor, Crush, Alisio, Upload}
	only := []ID{Claude}
	return []FieldSpec{
		{Key: "name", Type: TextField, Standard: true, Agents: every, Help: "What the skill is called; the same as its folder"},
		{Key: "description", Type: TextField, Standard: true, Agents: every, Help: "What it does and when to use it; the model chooses by this"},
		{Key: "license", Type: TextField, Standard: true, Help: "A licence's name, or the file that holds it"},
		{Key: "compatibility", Type: TextField, Standard: true, Help: "What it needs in order to work, in at most 500 characters"},
		{Key: "metadata", Type: MapField, Standard: true, Help: "Your own keys, such as a version, each with a text value"},
		{Key: "allowed-tools", Type: ListField, Standard: true, Agents: []ID{Claude, Copilot}, Help: "Tools that run without asking; it grants, and never restricts"},
		{Key: "disallowed-tools", Type: ListField, Agents: only, Help: "Tools taken away until the user's next message"},
		{Key: "when_to_use", Type: TextField, Agents: only, Help: "More triggers, added to the description in the index"},
		{Key: userOnly, Type: BoolField, Agents: []ID{Claude, Pi, Copilot, Cursor, Crush}, Help: "True keeps it out of the index, so that only the user starts it"},
		{Key: "user-invocable", Type: BoolField, Agents: []ID{Claude, Copilot, Crush}, Help: "False keeps it out of the / menu, so that only the model starts it"},
		{Key: "argument-hint", Type: TextField, Agents: []ID{Claude, Copilot}, Help: "Shown while the user types the command, such as [branch]"},
		{Key: "arguments", Type: ListField, Agents: only, Help: "Names for the arguments in order, used in the body as $name"},
		{Key: "paths", Type: ListField, Agents: []ID{Claude, Cursor}, Help: "Globs; the skill is offered only once a matching file is touched"},
		{Key: "model", Type: TextField, Agents: only, Help: "The model to use while it is active, or inherit"},
		{Key: "effort", Type: TextField, Values: []string{"low", "medium", "high", "xhigh", "max"}, Agents: only, Help: "How hard the model thinks while it is active"},
		{Key: "context", Type: TextField, Values: []string{"fork"}, Agents: only, Help: "Fork runs it in a subagent that doesn't see the conversation"},
		{Key: "agent", Type: TextField, Agents: only, Help: "The type of subagent, with context: fork"},
		{Key: "background", Type: BoolField, Agents: only, Help: "False waits for the subagent, with context: fork"},
		{Key: "shell", Type: TextField, Values: []string{"bash", "powershell"}, Agents: only, Help: "The shell for commands that run on load"},
		{Key: "hooks", Type: MapField, Agents: only, Help: "Commands run on the agent's events, for the rest of the session"},
	}
})
