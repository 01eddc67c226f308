package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"skills-tui/validate"
)

func (a *app) rulesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rules [ID]",
		Short: "List the checker's rules, or explain one",
		Args:  cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			var ids []cobra.Completion
			for _, rule := range validate.Rules() {
				ids = append(ids, cobra.CompletionWithDesc(rule.ID, rule.Summary))
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				a.printf("%s", ruleList())
				return nil
			}
			rule, ok := validate.RuleByID(args[0])
			if !ok {
				nearest := slices.MinFunc(validate.Rules(), func(x, y validate.Rule) int {
					return levenshtein.ComputeDistance(x.ID, args[0]) - levenshtein.ComputeDistance(y.ID, args[0])
				})
				return usagef("there is no rule %q; the nearest is %s, and 'skills-tui rules' lists them all", args[0], nearest.ID)
			}
			a.printf("%s", ruleText(rule))
			return nil
		},
	}
}

func ruleList() string {
	var out strings.Builder
	group := ""
	for _, rule := range validate.Rules() {
		if rule.Group != group {
			group = rule.Group
			fmt.Fprintf(&out, "\n%s\n", group)
		}
		level, fix := string(rule.Severity), ""
		if rule.Severity == validate.Off {
			level = "new drafts"
		}
		if rule.Fixable {
			fix = "fix"
		}
		fmt.Fprintf(&out, "  %-21s %-10s %-3s  %s\n", rule.ID, level, fix, rule.Summary)
	}
	return out.String()[1:] + "\n'skills-tui rules ID' explains one.\n"
}

func ruleLevel(rule validate.Rule) string {
	level := string(rule.Severity)
	switch {
	case rule.Severity == validate.Off:
		level = string(rule.InNewDraft) + " in a new draft only"
	case rule.InNewDraft != "":
		level += "; " + string(rule.InNewDraft) + " in a new draft"
	}
	if rule.Fixable {
		level += "; fixed where the mend is certain"
	}
	return level
}

func ruleText(rule validate.Rule) string {
	indent := func(e validate.Example) string { return "    " + strings.ReplaceAll(e.Text, "\n", "\n    ") }
	return fmt.Sprintf("%s (%s)\n\n%s.\n%s\n\nBad:\n%s\n\nGood:\n%s\n",
		rule.ID, ruleLevel(rule), rule.Summary, ansi.Wordwrap(rule.Why, 80, ""), indent(rule.Bad), indent(rule.Good))
}

func ruleMarkdown(rule validate.Rule) string {
	example := func(label string, e validate.Example) string {
		if !strings.Contains(e.Text, "\n") && strings.HasPrefix(e.Text, "(") {
			return label + " " + strings.Trim(escapeMarkdown(e.Text), "()") + "."
		}
		return label + "\n\n````text\n" + e.Text + "\n````"
	}
	return fmt.Sprintf("%s (%s). %s\n\n%s\n\n%s\n",
		escapeMarkdown(rule.Summary), ruleLevel(rule), escapeMarkdown(rule.Why), example("Bad:", rule.Bad), example("Good:", rule.Good))
}

func escapeMarkdown(text string) string {
	return strings.NewReplacer("<", `\<`, "*", `\*`, "&", `\&`, "$", `\$`).Replace(text)
}
