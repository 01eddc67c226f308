// Package validate finds what is wrong with a skill, says what that leads to in
// each agent and, where the mend is certain, offers it.
package validate

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"skills-tui/draft"
)

// Severity says how much a finding matters.
type Severity string

const (
	Error      Severity = "error"      // breaks the open format, or points to a bundled file that isn't there
	Warning    Severity = "warning"    // an agent skips or alters the skill, or it can do something unsafe
	Suggestion Severity = "suggestion" // authoring advice
	Off        Severity = "off"        // only as a level in Options: the rule is not run
)

// Finding is one problem in one place.
type Finding struct {
	Rule      string
	Severity  Severity
	File      string     // relative to the skill
	Line, Col int        // from 1, Col in characters; 0 for the file as a whole
	Span      draft.Span // bytes of File
	Message   string     // what is wrong, short enough for a narrow pane
	Advice    string     // what that leads to, and what to do
	Fix       *Fix       // nil unless the mend is certain
}

// Text returns the message and the advice as running text.
func (f Finding) Text() string {
	if strings.HasSuffix(f.Message, "?") {
		return f.Message + " " + f.Advice
	}
	return f.Message + ". " + f.Advice
}

// MarshalJSON writes the form that scripts depend on.
func (f Finding) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		Rule     string   `json:"rule"`
		Severity Severity `json:"severity"`
		File     string   `json:"file"`
		Line     int      `json:"line,omitempty"`
		Col      int      `json:"column,omitempty"`
		Message  string   `json:"message"`
		Fixable  bool     `json:"fixable"`
	}{f.Rule, f.Severity, f.File, f.Line, f.Col, f.Text(), f.Fix != nil})
	return out.Bytes(), err
}

// Errors returns the findings that block saving.
func Errors(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Severity != Error })
}

// Introduced returns the errors that an edit added, whatever lines it moved.
func Introduced(before, after []Finding) []Finding {
	type identity struct{ rule, file, message string }
	identify := func(f Finding) identity {
		if strings.HasSuffix(f.Rule, "-length") { // the message holds the count, which any edit changes
			return identity{rule: f.Rule, file: f.File}
		}
		return identity{f.Rule, f.File, f.Message}
	}
	known := map[identity]int{}
	for _, f := range Errors(before) {
		known[identify(f)]++
	}
	var added []Finding
	for _, f := range Errors(after) {
		if id := identify(f); known[id] > 0 {
			known[id]--
		} else {
			added = append(added, f)
		}
	}
	return added
}
