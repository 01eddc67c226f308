package cli

import (
	"github.com/spf13/cobra"

	"skills-tui/fsio"
	"skills-tui/workflow"
)

func (a *app) keepingCommands() []*cobra.Command {
	return []*cobra.Command{a.packCommand(), a.restoreCommand(), a.trustCommand()}
}

// bareEnv is env without the settings, so that a mistake in them never stands
// between someone and their backup.
func (a *app) bareEnv() (*workflow.Env, error) {
	places, err := fsio.Locate(".", a.getenv)
	return &workflow.Env{Places: places, Store: fsio.NewStore(places), ReadOnly: a.readOnly}, err
}
