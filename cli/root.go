// Package cli holds the commands: flags in, output and an exit code out.
package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// Main runs the program on the process's arguments and returns its exit code.
func Main() int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	// A second interrupt ends the program at once. A hang-up often comes twice, and must not.
	context.AfterFunc(ctx, func() { signal.Reset(os.Interrupt) })
	a := newApp()
	cmd, err := a.rootCommand().ExecuteContextC(ctx)
	return a.exit(cmd, err)
}

// Command returns the tree of commands, for writing the man pages and completions.
func Command() *cobra.Command { return newApp().rootCommand() }

func newApp() *app {
	return &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv}
}

// version is what the Go toolchain recorded: a tag, or a commit's date and hash.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	return "unknown (built without version control information)"
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "skills-tui",
		Short: "From an idea to an Agent Skill that every coding agent loads",
		Long: "From an idea to an Agent Skill that every coding agent loads.\n\n" +
			"With no command, it opens on Describe: say what the skill should do, review the draft and save it.",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		// Errors from before this point are cobra's own, about the command line.
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := cmd.ValidateFlagGroups()
			a.started = err == nil
			return err
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	flags := root.PersistentFlags()
	flags.StringVar(&a.overrides.Provider, "provider", "", "the model's provider, such as openai, anthropic or ollama")
	flags.StringVar(&a.overrides.BaseURL, "base-url", "", "the address of an OpenAI-compatible server")
	flags.StringVar(&a.overrides.Model, "model", "", "the model, or the name of one in the settings")
	flags.BoolVar(&a.readOnly, "read-only", false, "allow no model call and no write")
	a.openOnDescribe(root)
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Write", a.newCommand(), a.editCommand(), a.draftCommand(), a.saveCommand())
	group("Check and test", a.checkCommand(), a.rulesCommand(), a.testCommand(), a.tryCommand())
	group("See what agents get", a.listCommand(), a.indexCommand(), a.showCommand())
	group("Manage", a.libraryCommand(), a.packCommand(), a.restoreCommand(), a.trustCommand(), a.modelsCommand())
	return root
}
