package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"skills-tui/agent"
)

// viewerFlag adds --agent, for a command that shows one agent's view.
func viewerFlag(cmd *cobra.Command, id *string, fallback agent.ID, usage string) {
	cmd.Flags().StringVar(id, "agent", string(fallback), usage)
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(idTexts(agent.IDs()), cobra.ShellCompDirectiveNoFileComp))
}

// viewer is the agent that --agent names or, without one, a strict reader of the format.
func viewer(id string) (agent.Profile, error) {
	if id == "" {
		return agent.Portable(), nil
	}
	p, ok := agent.ByID(agent.ID(id))
	if !ok {
		return p, usagef("unknown agent %q: choose one of %s", id, strings.Join(idTexts(agent.IDs()), ", "))
	}
	return p, nil
}

func idTexts(ids []agent.ID) []string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = string(id)
	}
	return texts
}
