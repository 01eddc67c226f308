package cli

import "github.com/spf13/cobra"

func (a *app) viewingCommands() []*cobra.Command { return nil }
