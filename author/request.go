// Package author turns an idea, or feedback on a draft, into a draft: with a model, or from a template.
package author

import (
	"fmt"
	"slices"
	"strings"

	"skills-tui/agent"
	"skills-tui/fsio"
	"skills-tui/validate"
)

// Choice says whether a skill should have files of one kind. The empty string means Auto.
type Choice string

const (
	Auto Choice = "auto"
	Yes  Choice = "yes"
	No   Choice = "no"
)

// UnmarshalText refuses anything but the three choices.
func (c *Choice) UnmarshalText(text []byte) error {
	switch choice := Choice(text); choice {
	case "", Auto, Yes, No:
		*c = choice
		return nil
	}
	return fmt.Errorf("%q is not a choice; use auto, yes or no", text)
}

// Include holds the choice for each of a skill's folders.
type Include struct {
	Scripts    Choice `json:"scripts,omitempty"`
	References Choice `json:"references,omitempty"`
	Assets     Choice `json:"assets,omitempty"`
}

type folderChoice struct {
	folder string
	choice Choice
}

func (in Include) folders() []folderChoice {
	return []folderChoice{{"scripts/", in.Scripts}, {"references/", in.References}, {"assets/", in.Assets}}
}

// Answer is the user's reply to a question from Ask. One without Text was skipped.
type Answer struct {
	Question string `json:"question"`
	Text     string `json:"text,omitempty"`
}

// Request is everything that the user has said about the skill.
type Request struct {
	Idea    string   `json:"idea"`
	When    []string `json:"when,omitempty"` // phrases that should trigger the skill
	Include Include  `json:"include,omitzero"`
	// Name, and whatever Fields sets, win over a model's proposals.
	Name       string        `json:"name,omitempty"`
	Fields     Behaviour     `json:"fields,omitzero"`
	Material   []fsio.Source `json:"material,omitempty"`
	Answers    []Answer      `json:"answers,omitempty"`
	Neighbours []agent.Entry `json:"neighbours,omitempty"` // installed skills that it must not compete with
	Guide      string        `json:"guide,omitempty"`      // replaces the built-in guide
}

// Note is a ready-made request for changes.
type Note struct{ Label, Text string }

// Notes returns the ready-made requests for changes.
func Notes() []Note {
	return []Note{
		{"Make it shorter", "Make it shorter. Cut what an agent would do without being told; keep every command, path, limit and check."},
		{"Move detail to references", "Move detail that only some uses need into files under references/, and link each from SKILL.md with when to read it. Keep the steps in SKILL.md and lose no fact."},
		{"Sharpen the description", "Sharpen the description: say exactly what the skill does and when to use it, in words a user would type, so that it is not picked for similar tasks. Change nothing else."},
	}
}

// mostFindings keeps a note on a very faulty skill within what a model can act on in one reply.
const mostFindings = 40

// FixNote asks a model to fix the findings.
func FixNote(findings []validate.Finding) string {
	var out strings.Builder
	out.WriteString("Fix these findings and change nothing else:\n")
	for _, f := range findings[:min(len(findings), mostFindings)] {
		fmt.Fprintf(&out, "- %s in %s: %s\n", f.Severity, f.File, f.Text())
	}
	// Left to itself, a model answers a missing file by inventing one.
	if slices.ContainsFunc(findings, func(f validate.Finding) bool { return f.Rule == "link-missing" || f.Rule == "link-unsure" }) {
		out.WriteString("If a missing file belongs to the user's project, don't write it: say \"the project\" in the sentence that names it.\n")
	}
	if more := len(findings) - mostFindings; more > 0 {
		fmt.Fprintf(&out, "- and %d more that are not listed; fix any others of the same kinds.\n", more)
	}
	return out.String()
}
