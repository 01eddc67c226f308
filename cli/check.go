package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skills-tui/agent"
	"skills-tui/termtext"
	"skills-tui/validate"
)

type checkFlags struct {
	format, only        string
	agents              []string
	fix, dryRun, strict bool
}

func (a *app) checkCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Find what is wrong with skills, and what each agent makes of them",
		Long: "Check each skill at or below each path; with none, every installed skill. A path may also be any file in a skill.\n" +
			"Errors break the open format or point to a missing file. Warnings mean that an agent skips or alters the skill,\n" +
			"or that it can do something unsafe. Suggestions are advice. The exit code is 1 if there are errors.",
		Example: "  skills-tui check\n  skills-tui check --fix --dry-run .agents/skills\n  skills-tui check --agent codex --strict --format github .",
		RunE:    func(cmd *cobra.Command, paths []string) error { return a.check(cmd.Context(), paths, flags) },
	}
	set := cmd.Flags()
	set.StringVar(&flags.format, "format", "text", "text, json, sarif or github")
	set.BoolVar(&flags.fix, "fix", false, "apply the fixes that are certain, after a backup")
	set.BoolVar(&flags.dryRun, "dry-run", false, "show what --fix would change, and write nothing")
	set.StringSliceVar(&flags.agents, "agent", nil, "make whatever this agent skips an error (repeatable)")
	set.StringVar(&flags.only, "only", "", "with \"frontmatter\", leave out the body and the other files")
	set.BoolVar(&flags.strict, "strict", false, "fail on warnings too")
	for name, values := range map[string][]string{"format": checkFormats(), "only": {"frontmatter"}, "agent": idTexts(agent.IDs())} {
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	return cmd
}

func checkFormats() []string { return []string{"text", "json", "sarif", "github"} }

func (a *app) newChecker(flags checkFlags) (*checker, error) {
	if !slices.Contains(checkFormats(), flags.format) {
		return nil, usagef("unknown format %q: choose one of %s", flags.format, strings.Join(checkFormats(), ", "))
	}
	if flags.only != "" && flags.only != "frontmatter" {
		return nil, usagef("--only takes \"frontmatter\", not %q", flags.only)
	}
	var targets []agent.ID
	for _, id := range flags.agents {
		profile, err := viewer(id)
		if err != nil {
			return nil, err
		}
		targets = append(targets, profile.ID)
	}
	env, err := a.env()
	if err != nil {
		return nil, err
	}
	if flags.fix && !flags.dryRun {
		err = env.Writable()
	}
	if targets == nil {
		targets = env.Checks.Agents
	}
	options := validate.Options{OnlyFrontmatter: flags.only != "", Agents: targets, Levels: env.Checks.Levels}
	return &checker{env: env, options: options, flags: flags}, err
}

func (a *app) check(ctx context.Context, paths []string, flags checkFlags) error {
	a.json = flags.format == "json"
	c, err := a.newChecker(flags)
	if err != nil {
		return err
	}
	targets, trouble := c.find(paths)
	if len(targets) == 0 {
		return trouble
	}
	results, err := c.checkAll(ctx, targets)
	if err != nil {
		return err
	}
	for _, r := range results {
		trouble = errors.Join(trouble, r.err)
	}
	total := tally(results)
	switch {
	case a.json:
		err = a.printJSON(checkJSON(results, trouble))
	case flags.format == "sarif":
		err = a.printJSON(checkSARIF(c.env.Places, results))
	case flags.format == "github":
		a.printf("%s", checkGitHub(c.env.Places, results))
	default:
		err = a.printCheckText(results, flags.dryRun)
	}
	if !a.json {
		a.notef("%s", total.summary(flags.dryRun))
	}
	switch {
	case err != nil:
		return err
	case trouble != nil && a.json:
		return reported(classify(trouble).exit)
	case trouble != nil:
		return trouble
	case total.found[validate.Error] > 0, flags.strict && total.found[validate.Warning] > 0:
		return reported(exitRefused)
	}
	return nil
}

type totals struct {
	skills, fixable, fixed int
	found                  map[validate.Severity]int
}

func tally(results []checked) totals {
	t := totals{skills: len(results), found: map[validate.Severity]int{}}
	for _, r := range results {
		t.fixed += len(r.fixed)
		for _, f := range r.findings {
			t.found[f.Severity]++
			if f.Fix != nil {
				t.fixable++
			}
		}
	}
	return t
}

func (t totals) summary(dryRun bool) string {
	var counts []string
	for _, severity := range []validate.Severity{validate.Error, validate.Warning, validate.Suggestion} {
		if n := t.found[severity]; n > 0 {
			counts = append(counts, termtext.Count(n, string(severity)))
		}
	}
	if counts == nil {
		counts = []string{"no problems"}
	}
	text := "Checked " + termtext.Count(t.skills, "skill") + ": " + strings.Join(counts, ", ") + "."
	switch {
	case dryRun:
		return text + " --fix would mend " + termtext.Count(t.fixed, "finding") + "; nothing was written."
	case t.fixed > 0:
		return "Fixed " + termtext.Count(t.fixed, "finding") + " ('skills-tui restore' lists the backups). " + text
	case t.fixable > 0:
		return text + " --fix mends " + termtext.Count(t.fixable, "finding") + "."
	}
	return text
}
