package validate_test

import (
	"fmt"

	"skills-tui/draft"
	"skills-tui/validate"
)

func Example() {
	d := draft.New(draft.NewFile("SKILL.md", `---
name: release-notes
description: Posts notes to #releases. Use when asked for release notes.
---
Follow [the style](references/style.md).
`))
	options := validate.Options{New: true}
	for _, f := range validate.Check(d, options).Findings {
		fmt.Printf("%s:%d: %s: %s\n", f.File, f.Line, f.Severity, f.Message)
	}

	d, _ = validate.FixAll(d.With("references/style.md", "Use the past tense.\n"), options)
	report := validate.Check(d, options)
	fmt.Println(d.Description())
	fmt.Println(len(report.Findings), "findings; Codex:", report.Agents["codex"].Status)
	// Output:
	// SKILL.md:5: error: references/style.md is not in this skill
	// SKILL.md:3: warning: # starts a comment and cuts description short
	// Posts notes to #releases. Use when asked for release notes.
	// 0 findings; Codex: loads
}
