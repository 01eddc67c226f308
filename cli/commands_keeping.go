package cli

import "github.com/spf13/cobra"

func (a *app) keepingCommands() []*cobra.Command { return nil }
