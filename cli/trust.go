package cli

import (
	"github.com/spf13/cobra"

	"skills-tui/termtext"
)

func (a *app) trustCommand() *cobra.Command {
	var revoke bool
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Trust this project, so that new skills can be saved in it",
		Long: "Trust the enclosing git repository, or else the current folder. New skills can then be saved in it,\n" +
			"and its own skill-authoring skill may guide the model. Repositories inside it are not trusted.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			env, err := a.bareEnv()
			if err == nil {
				err = env.Writable()
			}
			if err == nil {
				err = env.Store.SetTrust(!revoke)
			}
			if err != nil {
				return err
			}
			if project := termtext.Line(env.Places.Project); revoke {
				a.printf("No longer trusted: %s\n", project)
			} else {
				a.printf("Trusted: %s\n", project)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "take the trust back")
	return cmd
}
