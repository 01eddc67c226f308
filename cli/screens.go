package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"skills-tui/fsio"
	"skills-tui/tui"
	"skills-tui/workflow"
)

// describeFlags are shared by the first screen and by new.
type describeFlags struct {
	scope string
	from  []string
}

func (f *describeFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.scope, "scope", "", "project or global (default: project inside a repository)")
	cmd.Flags().StringArrayVar(&f.from, "from", nil, "a file or folder to base the draft on, or - for standard input; repeatable")
	_ = cmd.RegisterFlagCompletionFunc("scope", cobra.FixedCompletions([]string{"project", "global"}, cobra.ShellCompDirectiveNoFileComp))
}

// newWork starts a skill with the scope and the material that the flags give.
func (a *app) newWork(ctx context.Context, f describeFlags) (*workflow.Env, *workflow.Work, error) {
	env, err := a.env()
	if err != nil {
		return nil, nil, err
	}
	work := env.NewWork()
	switch scope := fsio.Scope(f.scope); scope {
	case fsio.Project, fsio.Global:
		work.Scope = scope
	case "":
	default:
		return nil, nil, usagef("the scope is project or global, not %q", f.scope)
	}
	if len(f.from) > 0 {
		var material fsio.Material
		err := interruptible(ctx, func() (err error) { material, err = fsio.ReadMaterial(f.from, a.stdin); return err })
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		} else if err != nil {
			return nil, nil, &failure{exitUsage, "not_found", err}
		}
		work.AddMaterial(material)
	}
	return env, work, nil
}

const accessibleHelp = "ask plain questions instead of drawing screens, for a screen reader"

func (a *app) openOnDescribe(root *cobra.Command) {
	var flags describeFlags
	var accessible bool
	flags.register(root)
	root.Flags().BoolVar(&accessible, "accessible", false, accessibleHelp)
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !accessible && !a.hasTerminal(slices.Contains(flags.from, "-")) {
			return cmd.Help()
		}
		if accessible && slices.Contains(flags.from, "-") {
			return usagef("--accessible reads its answers from standard input, so give --from a file")
		}
		env, work, err := a.newWork(cmd.Context(), flags)
		switch {
		case err != nil:
			return err
		case accessible:
			return tui.RunPlain(cmd.Context(), env, work, a.stdin, a.stdout)
		}
		return tui.Run(cmd.Context(), env, tui.Start{Work: work}, a.stderr)
	}
}

// hasTerminal reports whether screens can be shown. With piped material, keys come from the terminal itself.
func (a *app) hasTerminal(piped bool) bool {
	return isTerminal(a.stdout) && (piped || isTerminal(a.stdin))
}

func (a *app) needTerminal(instead string) error {
	if a.hasTerminal(false) {
		return nil
	}
	return &failure{exitUsage, "no_terminal", errors.New("this command needs a terminal; without one, use 'skills-tui " + instead + "'")}
}

func (a *app) editCommand() *cobra.Command {
	var accessible bool
	cmd := &cobra.Command{
		Use:   "edit PATH|NAME",
		Short: "Open an existing skill in Review",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.needTerminal("check --fix"); err != nil && !accessible {
				return err
			}
			env, err := a.env()
			if err != nil {
				return err
			}
			dir, err := env.Resolve(args[0])
			if err != nil {
				return err
			}
			work, err := env.EditSkill(dir)
			if err != nil {
				return err
			}
			if accessible {
				return tui.RunPlain(cmd.Context(), env, work, a.stdin, a.stdout)
			}
			return tui.Run(cmd.Context(), env, tui.Start{Work: work}, a.stderr)
		},
	}
	cmd.Flags().BoolVar(&accessible, "accessible", false, accessibleHelp)
	return cmd
}

func (a *app) libraryCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "library",
		Short: "Browse, check and manage the installed skills",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.needTerminal("list"); err != nil {
				return err
			}
			env, err := a.env()
			if err != nil {
				return err
			}
			return tui.Run(cmd.Context(), env, tui.Start{Work: env.NewWork(), Library: true}, a.stderr)
		},
	}
}
