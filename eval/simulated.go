package eval

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/provider"
)

// The simulated agent: a short system prompt, the index, and one tool.
const (
	role     = "You are a coding agent that helps the user with their work."
	toolName = "read_skill_file"
)

// maxNeighbours bounds the index that every call carries. Real agents drop
// descriptions well before this many.
const maxNeighbours = 100

// A Skill is what is tested, among the others that are installed.
type Skill struct {
	Draft      draft.Draft
	Neighbours []agent.Entry
}

func (s Skill) check() error {
	name := s.Draft.Name()
	if name == "" || strings.TrimSpace(s.Draft.Description()) == "" {
		return inputErrorf("the skill needs a name and a description before it can be tested; 'skills-tui check' says what is wrong")
	}
	if folder, _ := splitPath(name + "/" + draft.MainFile); folder != name {
		return inputErrorf("the name %q can't be a folder's; change it before testing", name)
	}
	return nil
}

// Warning says why real agents wouldn't choose the skill whatever its score, or is "".
func (s Skill) Warning() string {
	switch v := agent.Portable().Read(s.Draft, s.Draft.Name()); {
	case v.Status == agent.Skipped:
		return "Strict agents don't load this skill at all: " + v.Reason + "."
	case v.Hidden:
		return "The skill sets disable-model-invocation, so most agents never offer it to the model. The test lists it all the same."
	}
	return ""
}

// others returns the neighbours that share an index with the skill. It takes the place of a namesake.
func (s Skill) others() (others []agent.Entry) {
	seen := map[string]bool{s.Draft.Name(): true}
	for _, e := range s.Neighbours {
		if !seen[e.Name] && !e.Hidden {
			seen[e.Name] = true
			others = append(others, e)
		}
	}
	if len(others) <= maxNeighbours {
		return others
	}
	nearest := agent.Nearest(s.Draft.Name()+" "+s.Draft.Body(), others, maxNeighbours)
	rest := slices.DeleteFunc(others, func(e agent.Entry) bool { return slices.Contains(nearest, e) })
	return append(nearest, rest...)[:maxNeighbours]
}

// index lists the skill among the others by name, so that its place gives it no edge.
func index(d draft.Draft, others []agent.Entry, namesOnly bool) agent.Index {
	entries := append(slices.Clone(others), agent.Entry{Name: d.Name(), Description: d.Description()})
	slices.SortFunc(entries, func(a, b agent.Entry) int { return strings.Compare(a.Name, b.Name) })
	for i := range entries {
		entries[i].Path = entries[i].Name + "/" + draft.MainFile
		if namesOnly {
			entries[i].Description = ""
		}
	}
	return agent.Portable().Index(entries) // no budget, which could drop the very description under test
}

func agentRequest(system, prompt string) provider.Request {
	req := provider.Ask(system, prompt)
	req.Tools = []provider.Tool{{
		Name:        toolName,
		Description: "Reads a file of a skill. Read a skill's SKILL.md to use the skill.",
		Parameters: map[string]any{
			"type":       "object",
			"properties": map[string]any{"path": map[string]any{"type": "string", "description": "The skill's name and the file, such as NAME/SKILL.md"}},
			"required":   []string{"path"},
		},
	}}
	return req
}

// pathOf returns the path that a call asks for. Its error is for the model, which may try again.
func pathOf(call provider.ToolCall) (string, error) {
	if call.Name != toolName {
		return "", errors.New("there is no such tool; the only one is " + toolName)
	}
	var arguments struct{ Path string }
	if json.Unmarshal([]byte(call.Arguments), &arguments) != nil || strings.TrimSpace(arguments.Path) == "" {
		return "", errors.New(`the arguments must be JSON such as {"path": "NAME/SKILL.md"}`)
	}
	return strings.TrimSpace(arguments.Path), nil
}

// splitPath divides NAME/FILE.
func splitPath(p string) (skill, file string) {
	skill, file, _ = strings.Cut(path.Clean(strings.ReplaceAll(p, `\`, "/")), "/")
	return skill, file
}

func toolResult(call provider.ToolCall, text string, err error) provider.Message {
	if err != nil {
		text = "Error: " + err.Error()
	}
	return provider.Message{Role: provider.ToolResult, ToolCallID: call.ID, Text: text}
}

// callInText notices a tool call that the server passed on as text.
func callInText(text string) error {
	if strings.Contains(text, toolName) && (strings.Contains(text, "<tool_call>") || strings.Contains(text, `"path"`) || strings.Contains(text, toolName+"(")) {
		return &provider.Error{
			Kind:    provider.BadReply,
			Message: "the model wrote its tool call as text",
			Advice:  "Turn on tool calls in the server, or choose a model that has them.",
		}
	}
	return nil
}
