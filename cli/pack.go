package cli

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"skills-tui/fsio"
	"skills-tui/termtext"
)

func (a *app) packCommand() *cobra.Command {
	var output string
	var force bool
	cmd := &cobra.Command{
		Use:   "pack PATH|NAME",
		Short: "Write a zip for upload to claude.ai or its API",
		Long: "Write a reproducible zip of a skill, without evals, .git, .env, key files, caches or links that lead out.\n" +
			"A skill that the upload would refuse, or that holds a credential, is not packed.",
		Example: "  skills-tui pack deploy\n  skills-tui pack ./skills/deploy -o dist/deploy.zip",
		Args:    cobra.ExactArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.pack(args[0], output, force) },
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the zip to write, a folder for it, or - for stdout (default NAME.zip)")
	cmd.Flags().BoolVar(&force, "force", false, "replace a file that is not an earlier package of this skill")
	return cmd
}

func (a *app) pack(target, output string, force bool) error {
	env, err := a.bareEnv()
	if err == nil && output != "-" {
		err = env.Writable()
	} else if err == nil && isTerminal(a.stdout) {
		err = usagef("a zip can't go to a terminal: redirect the output, or give -o a file")
	}
	if err != nil {
		return err
	}
	dir, err := env.Resolve(target)
	if err != nil {
		return err
	}
	skill, err := fsio.Load(dir)
	if err != nil {
		return err
	}
	packed, err := fsio.Pack(skill)
	if err != nil {
		return err
	}
	for _, left := range packed.LeftOut {
		a.notef("left out %s: %s", termtext.Line(left.Name), termtext.Line(left.Why))
	}
	for _, f := range packed.Findings {
		a.notef("warning: %s:%d: %s [%s]", termtext.Line(f.File), max(f.Line, 1), f.Text(), f.Rule)
	}
	if output == "-" {
		_, err := a.stdout.Write(packed.Zip)
		return err
	}
	output = cmp.Or(output, ".")
	if info, err := os.Stat(output); err == nil && info.IsDir() || os.IsPathSeparator(output[len(output)-1]) {
		output = filepath.Join(output, packed.Name+".zip")
	}
	if err := packed.WriteFile(output, force); is[*fsio.ExistsError](err) {
		return refusef("file_exists", "%s exists and is not an earlier package of %s: choose another file with -o, or replace it with --force", output, packed.Name)
	} else if err != nil {
		return err
	}
	a.printf("Packed %s into %s (%s)\n", termtext.Count(packed.Files, "file"), termtext.Line(output), termtext.Bytes(int64(len(packed.Zip))))
	return nil
}
