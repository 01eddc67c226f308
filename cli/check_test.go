package cli

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"skills-tui/validate"
)

var updateRules = flag.Bool("update-rules", false, "write docs/rules.md from the rules")

func TestCheck(t *testing.T) {
	// "expand FILE" fills in variables, so that no script has to hold a credential.
	runScripts(t, "check", scriptCommands{"expand": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o644))
	}})
}

// rulesPreface has ´ where the page has a backtick.
const rulesPreface = `# Rules

<!-- Generated from the rules by: go test ./cli -run TestRuleReference -update-rules -->

´skills-tui check´ and the checks pane run these rules. ´skills-tui rules ID´ prints one.

| Severity | Means | Exit code of ´check´ |
|---|---|---|
| error | Breaks the [open format](https://agentskills.io/specification), or points to a bundled file that isn't there | 1 |
| warning | A real agent skips or alters the skill, or it can do something unsafe | 0; 1 with ´--strict´ |
| suggestion | Authoring advice | 0 |

A new draft is held to stricter limits, and can't be saved with an error. With ´--agent ID´, whatever makes that agent
skip the skill is an error. ´--only frontmatter´ runs the rules marked in the table. A rule stops at 100 findings for
one skill, and Markdown is parsed up to line 50,000 of a file. Advice, and the words that mark a path as an example or
an output, are understood in English, Spanish and Chinese.

A project sets its target agents and rule levels in ´.skills-tui.yaml´. A level is ´error´, ´warning´, ´suggestion´ or
´off´. It can't lower an error in a new draft.

´´´yaml
agents: [claude, codex]
rules:
  description-trigger: error
  body-long: off
´´´

Each example shows a change to an otherwise sound skill in a folder named ´release-notes´.

| Rule | Severity | Fix | Frontmatter | Finds |
|---|---|---|---|---|
`

func TestRuleReference(t *testing.T) {
	const path = "../docs/rules.md"
	var table, sections strings.Builder
	yes := map[bool]string{true: "yes"}
	group := ""
	for _, rule := range validate.Rules() {
		level, _, _ := strings.Cut(ruleLevel(rule), "; fixed")
		fmt.Fprintf(&table, "| [%s](#%[1]s) | %s | %s | %s | %s |\n", rule.ID, level, yes[rule.Fixable], yes[rule.Frontmatter()], escapeMarkdown(rule.Summary))
		if rule.Group != group {
			group = rule.Group
			fmt.Fprintf(&sections, "\n## %s\n", group)
		}
		fmt.Fprintf(&sections, "\n### %s\n\n%s", rule.ID, ruleMarkdown(rule))
	}
	want := strings.ReplaceAll(rulesPreface, "´", "`") + table.String() + sections.String()
	if *updateRules {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, strings.ReplaceAll(string(got), "\r\n", "\n")); diff != "" {
		t.Errorf("%s has drifted from the rules; run this test with -update-rules:\n%s", path, diff)
	}
}
