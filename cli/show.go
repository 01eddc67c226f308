package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"skills-tui/agent"
	"skills-tui/fsio"
	"skills-tui/workflow"
)

func (a *app) showCommand() *cobra.Command {
	var id, file string
	cmd := &cobra.Command{
		Use:   "show PATH|NAME [-- ARG...]",
		Short: "Print what a model gets when a skill, or one of its files, is loaded",
		Long: "Print a skill's body as the agent hands it to the model, with the arguments filled in.\n" +
			"Nothing is run: a command's place is marked [output of: COMMAND].",
		Example: "  skills-tui show deploy -- main \"a note\"\n  skills-tui show deploy --agent opencode\n  skills-tui show deploy --file references/steps.md",
		Args: func(cmd *cobra.Command, args []string) error {
			switch dash := cmd.ArgsLenAtDash(); {
			case len(args) == 0 || dash == 0:
				return errors.New("give the path or name of a skill")
			case len(args) > 1 && dash != 1:
				return errors.New("give one skill, and put its arguments after --")
			case len(args) > 1 && cmd.Flags().Changed("file"):
				return errors.New("--file takes no arguments: a file reaches the model unchanged")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := viewer(id)
			if err != nil {
				return err
			}
			env, err := a.env()
			if err != nil {
				return err
			}
			dir, err := skillAsSeenBy(env, p, args[0])
			if err != nil {
				return err
			}
			skill, err := fsio.LoadMain(dir)
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("file") {
				return a.showFile(skill.Dir, file)
			}
			return a.showBody(env.Places, p, skill, args[1:])
		},
	}
	viewerFlag(cmd, &id, agent.Claude, "load it as this agent does")
	cmd.Flags().StringVar(&file, "file", "", "print this file of the skill, as read_skill_file returns it")
	return cmd
}

// skillAsSeenBy finds a skill's folder. Of several skills with one name, it takes the one that the agent would.
func skillAsSeenBy(env *workflow.Env, p agent.Profile, target string) (string, error) {
	dir, err := env.Resolve(target)
	if err != nil || filepath.Base(target) != target || dir == env.Places.Cwd || dir == filepath.Join(env.Places.Cwd, target) {
		return dir, err
	}
	for _, s := range fsio.ScanFor(env.Places, p) {
		if seen := s.Agents[0]; seen.Loads() && (s.Name == target || filepath.Base(s.Dir) == target) {
			return seen.Path, nil
		}
	}
	return dir, nil
}

func (a *app) showBody(places fsio.Places, p agent.Profile, skill fsio.Skill, args []string) error {
	switch v := p.Read(skill.Draft, filepath.Base(skill.Dir)); v.Status {
	case agent.Skipped:
		return refusef("skipped", "%s skips this skill, so its model gets nothing: %s; run skills-tui check %s", p.Name, v.Reason, places.Short(skill.Dir))
	case agent.Altered:
		a.notef("%s alters this skill: %s.", p.Name, v.Reason)
	}
	if len(args) > 0 && !p.Substitutes {
		a.notef("%s fills in no placeholders: the arguments reach the model as the user's own words.", p.Name)
	}
	text := p.ExpandIn(skill.Draft, agent.JoinArguments(args), skill.Dir, places.Cwd)
	a.printf("%s\n", strings.TrimSuffix(text, "\n"))
	return nil
}

func (a *app) showFile(dir, name string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	text, err := agent.ReadSkillFile(root.FS(), name)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return err
	case err != nil:
		return refusef("unreadable_file", "%w", err)
	}
	a.printf("%s", text)
	return nil
}
