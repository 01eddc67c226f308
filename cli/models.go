package cli

import (
	"context"

	"github.com/spf13/cobra"

	"skills-tui/provider"
	"skills-tui/termtext"
)

func (a *app) modelsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "models",
		Short: "List the models that the server offers",
		Long: "List the models that the server offers, one a line. The server is the one in the settings, or the one\n" +
			"that --provider or --base-url names. Other names may work too, and a list doesn't prove that the key is right.",
		Example: "  skills-tui models --provider ollama",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.listModels(cmd.Context()) },
	}
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	return cmd
}

func (a *app) listModels(ctx context.Context) error {
	env, err := a.env()
	if err != nil {
		return err
	}
	config, err := env.Settings.ResolveServer(env.Overrides, a.getenv)
	if err != nil {
		return err
	}
	models, err := provider.Models(ctx, config)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(map[string]any{"version": 1, "host": config.Host(), "models": append([]string{}, models...)})
	}
	if len(models) == 0 {
		a.notef("%s lists no models. Install or load one there, or name one with --model.", config.Host())
	}
	for _, name := range models {
		a.printf("%s\n", termtext.Line(name))
	}
	return nil
}
