package cli

import "github.com/spf13/cobra"

func (a *app) checkingCommands() []*cobra.Command {
	return []*cobra.Command{a.checkCommand(), a.rulesCommand()}
}
