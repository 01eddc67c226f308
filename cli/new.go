package cli

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"skills-tui/author"
	"skills-tui/termtext"
	"skills-tui/validate"
	"skills-tui/workflow"
)

type newOptions struct {
	describeFlags
	request                        author.Request
	template, force, allowCommands bool
}

func (a *app) newCommand() *cobra.Command {
	var o newOptions
	cmd := &cobra.Command{
		Use:   "new IDEA",
		Short: "Draft a skill from an idea, check it and save it",
		Long: "Draft a skill from an idea, check it and save it.\n" +
			"A model's reply that can't be saved is kept as a draft: start skills-tui to resume it.",
		Example: `  skills-tui new "Write release notes from merged pull requests" --from docs/style.md`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.request.Idea = strings.Join(args, " ")
			return a.runNew(cmd.Context(), o)
		},
	}
	o.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.request.Name, "name", "", "the skill's name, in place of the model's choice")
	flags.StringArrayVar(&o.request.When, "when", nil, "a phrase that should trigger it; repeatable")
	flags.Var(choiceFlag{&o.request.Include.Scripts}, "scripts", "include scripts")
	flags.Var(choiceFlag{&o.request.Include.References}, "references", "include reference files")
	flags.Var(choiceFlag{&o.request.Include.Assets}, "assets", "include templates or assets")
	flags.BoolVar(&o.template, "template", false, "build the draft from a template, with no model")
	flags.BoolVar(&o.force, "force", false, "replace a skill of the same name, after backing it up")
	flags.BoolVar(&o.allowCommands, "allow-commands", false, "accept commands that run on load and tool grants that the model adds")
	flags.BoolVar(&a.json, "json", false, "print JSON")
	return cmd
}

type choiceFlag struct{ choice *author.Choice }

func (f choiceFlag) String() string        { return string(*f.choice) }
func (f choiceFlag) Set(text string) error { return f.choice.UnmarshalText([]byte(text)) }
func (f choiceFlag) Type() string          { return "auto|yes|no" }

func (a *app) runNew(ctx context.Context, o newOptions) error {
	if strings.TrimSpace(o.request.Idea) == "" {
		return usagef("%w", author.ErrNoIdea)
	}
	if problem := validate.NameProblem(o.request.Name); o.request.Name != "" && problem != "" {
		return refusef("invalid_draft", "--name %s won't do: %s", o.request.Name, problem)
	}
	env, work, err := a.newWork(ctx, o.describeFlags)
	if err != nil {
		return err
	}
	o.request.Material = work.Request.Material
	work.Request = o.request
	for _, left := range work.LeftOut {
		a.notef("Left out %s: %s", termtext.Line(left.Name), left.Why)
	}
	// Whatever is bound to refuse the save does so before a model is paid.
	if err := work.Preflight(o.force); err != nil {
		return withWayOut(err, "--force")
	}
	if o.template {
		work.UseTemplate()
		a.notef("Built from a template: no model wrote it.")
		if len(o.from) > 0 {
			a.notef("A template makes no use of material.")
		}
	} else if _, err = a.runJob(env, work, env.Scan, func() (*workflow.Job, error) { return work.Generate(ctx) }); err != nil {
		return a.keepReply(work, err)
	}
	if o.allowCommands {
		work.Approve()
	}
	saved, err := a.saveWork(env, work, o.force)
	switch err = withWayOut(err, "--force"); {
	case err == nil:
		return a.printSaved(env, saved)
	case o.template:
		return err
	}
	return a.keepReply(work, err)
}

// interruptible gives up on a read when ctx ends. The program catches
// interrupts, so one would otherwise go unheeded while a pipe stays open.
func interruptible(ctx context.Context, read func() error) error {
	done := make(chan error, 1)
	go func() { done <- read() }()
	select {
	case err := <-done:
		return cmp.Or(ctx.Err(), err) // the interrupt may have ended the pipe's writer first
	case <-ctx.Done():
		return ctx.Err()
	}
}

// keepReply stores what a model was paid for, when it can't be saved.
func (a *app) keepReply(work *workflow.Work, why error) error {
	if !work.HasDraft() && work.Unfinished == nil {
		return why
	}
	if err := work.PutAway(a.stderr); err != nil {
		a.notef("skills-tui: %v", err)
	}
	return why
}

// runJob runs a draft or a revision, with its progress on stderr.
func (a *app) runJob(env *workflow.Env, work *workflow.Work, scan func() workflow.Installed, start func() (*workflow.Job, error)) (workflow.Outcome, error) {
	job, err := start()
	if err != nil {
		return workflow.Outcome{}, err
	}
	// From here on, a reader that goes away must not end the program with the reply unsaved.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	a.notef("Drafting with %s at %s", job.Config.Model, job.Config.Host())
	job.Among(scan)
	job.Run(workflow.Narrate(func(text string) { a.notef("  %s", text) }))
	outcome, err := work.Finish(job)
	if outcome.Guide != "" {
		a.notef("The guide was %s, not the built-in one", termtext.Line(env.Places.Short(outcome.Guide)))
	}
	for _, left := range outcome.LeftOut {
		a.notef("Not sent: %s: %s", termtext.Line(left.Name), left.Why)
	}
	if len(outcome.Calls) > 0 {
		a.notef("%s", workflow.TokensUsed(outcome.Calls))
	}
	return outcome, err
}
