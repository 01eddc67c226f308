package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/fsio"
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
			places, err := fsio.Locate(".", a.getenv)
			if err != nil {
				return err
			}
			dir, err := skillAsSeenBy(places, p, args[0])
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
			return a.showBody(places, p, skill, args[1:])
		},
	}
	viewerFlag(cmd, &id, agent.Claude, "load it as this agent does")
	cmd.Flags().StringVar(&file, "file", "", "print this file of the skill, as read_skill_file returns it")
	return cmd
}

// skillAsSeenBy finds a skill's folder. Of several skills with one name, it takes the one that the agent would.
func skillAsSeenBy(places fsio.Places, p agent.Profile, target string) (string, error) {
	if strings.EqualFold(filepath.Base(target), draft.MainFile) {
		target = filepath.Dir(target) + string(filepath.Separator)
	}
	_, statErr := os.Stat(target)
	if _, err := fsio.LoadMain(target); err == nil || statErr == nil && filepath.Base(target) != target {
		return target, nil
	}
	found := ""
	for _, s := range fsio.Scan(places) {
		seen, ok := s.Sighting(p.ID)
		switch named := s.Name == target || filepath.Base(s.Dir) == target; {
		case ok && seen.Loads() && (named || seen.Verdict.Name == target):
			return seen.Path, nil
		case named && found == "":
			found = s.Dir
		}
	}
	switch {
	case found != "":
		return found, nil
	case statErr == nil:
		return target, nil
	}
	return "", refusef("not_found", "no skill is at, or is named, %q: run skills-tui list to see the installed ones", target)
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
