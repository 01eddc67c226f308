package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/workflow"
)

type saveInput struct {
	Scope     string      `json:"scope"`
	Draft     *draft.Spec `json:"draft"`
	Overwrite bool        `json:"overwrite"`
	// The output of draft can be piped in as it is. Its findings count for nothing: the draft is checked again.
	Errors   any `json:"errors"`
	Warnings any `json:"warnings"`
	// What a model made it run or grant must not slip through such a pipe unseen.
	NeedsApproval []agent.Power `json:"needs_approval"`
	// When draft fails, this is what comes down the pipe.
	Error *errorOutput `json:"error"`
}

type savedOutput struct {
	Skill  savedSkill   `json:"skill"`
	Agents []savedAgent `json:"agents"`
}

type savedSkill struct {
	Name  string     `json:"name"`
	Scope fsio.Scope `json:"scope"`
	Path  string     `json:"path"`
}

type savedAgent struct {
	ID     agent.ID `json:"id"`
	Path   string   `json:"path"`
	Reload string   `json:"reload"`
	InUse  bool     `json:"in_use"`
}

func (a *app) saveCommand() *cobra.Command {
	var allowCommands bool
	cmd := &cobra.Command{
		Use:   "save",
		Short: "Read a JSON draft, check it and save it",
		Long: "Read a JSON draft from standard input, check it again and save it. The output of draft can be piped in.\n\n" +
			`  {"scope", "draft": {"name", "description", "body", "files": [{"path", "content"}], ...}, "overwrite"?}`,
		Args:        cobra.NoArgs,
		Annotations: map[string]string{alwaysJSON: "yes"},
		RunE: func(cmd *cobra.Command, _ []string) error {
			var in saveInput
			if err := a.readJSON(cmd.Context(), &in); err != nil {
				return err
			}
			return a.runSave(cmd.Context(), in, allowCommands)
		},
	}
	cmd.Flags().BoolVar(&allowCommands, "allow-commands", false, `accept what the output of draft lists under "needs_approval"`)
	return cmd
}

func (a *app) runSave(ctx context.Context, in saveInput, allowCommands bool) error {
	const overwrite = `"overwrite": true`
	switch {
	case in.Error != nil:
		return usagef("the input is no draft but a failure (%s): %s", in.Error.Code, in.Error.Message)
	case in.Draft == nil:
		return usagef(`the input has no "draft"`)
	case len(in.NeedsApproval) > 0 && !allowCommands:
		return withWayOut(&workflow.ApprovalError{Powers: in.NeedsApproval}, overwrite)
	}
	env, work, err := a.newWork(ctx, describeFlags{scope: in.Scope})
	if err != nil {
		return err
	}
	if err := adopt(work, *in.Draft); err != nil {
		return err
	}
	saved, err := a.saveWork(env, work, in.Overwrite)
	if err != nil {
		return withWayOut(err, overwrite)
	}
	a.json = true
	return a.printSaved(env, saved)
}

// withWayOut adds to a refusal how to get past it.
func withWayOut(err error, howToReplace string) error {
	switch {
	case is[*workflow.ReplaceError](err):
		return fmt.Errorf("%w; choose another name, or replace it with %s", err, howToReplace)
	case is[*workflow.ApprovalError](err):
		return fmt.Errorf("%w. --allow-commands accepts that", err)
	}
	return err
}

// saveWork saves a new skill.
func (a *app) saveWork(env *workflow.Env, work *workflow.Work, replace bool) (workflow.Saved, error) {
	save := work.PrepareSave()
	saved, err := save.Run()
	if inTheWay, ok := errors.AsType[*workflow.ReplaceError](err); ok && replace {
		if existing := inTheWay.Existing; existing.RealDir != existing.Dir {
			a.notef("Replacing %s, which is really %s", env.Places.Short(existing.Dir), existing.RealDir)
		}
		save.Replacing = &inTheWay.Existing.Draft
		return save.Run()
	}
	return saved, err
}

// printSaved says where the skill is and how each agent comes by it.
func (a *app) printSaved(env *workflow.Env, saved workflow.Saved) error {
	saved = saved.Among(env.Scan())
	for _, f := range saved.Findings {
		a.notef("%s: %s", f.Severity, workflow.FindingLine(f))
	}
	if saved.LinkNote != "" {
		a.notef("No link for Claude Code: %s", saved.LinkNote)
	}
	if a.json {
		return a.printJSON(savedJSON(saved))
	}
	a.printf("%s", saved.Summary(env.Places))
	return nil
}

func savedJSON(saved workflow.Saved) savedOutput {
	out := savedOutput{savedSkill{saved.Name, saved.Scope, saved.Dir}, []savedAgent{}}
	for _, p := range saved.Pickups {
		if p.Path != "" && p.Why == "" {
			out.Agents = append(out.Agents, savedAgent{p.Agent.ID, p.Path, p.Agent.Reload, p.InUse})
		}
	}
	return out
}
