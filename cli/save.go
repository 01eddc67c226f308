package cli

import (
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
	return &cobra.Command{
		Use:   "save",
		Short: "Read a JSON draft, check it and save it",
		Long: "Read a JSON draft from standard input, check it again and save it.\n\n" +
			`  {"scope", "draft": {"name", "description", "body", "files": [{"path", "content"}], ...}, "overwrite"?}`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			var in saveInput
			if err := a.readJSON(&in); err != nil {
				return err
			}
			if in.Draft == nil {
				return usagef(`the input has no "draft"`)
			}
			env, work, err := a.newWork(describeFlags{scope: in.Scope})
			if err != nil {
				return err
			}
			if err := adopt(work, *in.Draft); err != nil {
				return err
			}
			return forceHint(a.saveWork(env, work, in.Overwrite), `"overwrite": true`)
		},
	}
}

func forceHint(err error, how string) error {
	if is[*workflow.ReplaceError](err) {
		return fmt.Errorf("%w; choose another name, or replace it with %s", err, how)
	}
	return err
}

// saveWork saves a new skill and says how each agent comes by it.
func (a *app) saveWork(env *workflow.Env, work *workflow.Work, replace bool) error {
	save := work.PrepareSave()
	saved, err := save.Run()
	if inTheWay, ok := errors.AsType[*workflow.ReplaceError](err); ok && replace {
		if existing := inTheWay.Existing; existing.RealDir != existing.Dir {
			a.notef("Replacing %s, which is really %s", existing.Dir, existing.RealDir)
		}
		save.Replacing = &inTheWay.Existing.Draft
		saved, err = save.Run()
	}
	if err != nil {
		return err
	}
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
