package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/spf13/cobra"

	"skills-tui/agent"
	"skills-tui/fsio"
	"skills-tui/termtext"
)

func (a *app) indexCommand() *cobra.Command {
	var id, format string
	cmd := &cobra.Command{
		Use:   "index [DIR]",
		Short: "Print the index of skills that a model gets",
		Long: "Print the index of the skills in DIR or, without one, of the installed skills.\n" +
			"With --agent it holds what that agent would list, within its budget.\n" +
			"Whatever is left out or shortened is reported on stderr, and never fails the rest.",
		Example: "  skills-tui index --agent claude\n  skills-tui index ./skills --format xml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			render, ok := map[string]func(agent.Index) string{"markdown": agent.Index.Markdown, "xml": agent.Index.XML}[format]
			if !ok {
				return usagef("unknown format %q: choose markdown or xml", format)
			}
			p, err := viewer(id)
			if err != nil {
				return err
			}
			places, err := fsio.Locate(".", a.getenv)
			if err != nil {
				return err
			}
			skills, err := skillsToIndex(places, p, args)
			if err != nil {
				return err
			}
			index := p.Index(fsio.Entries(skills, p.ID))
			a.printf("%s", render(index))
			a.noteLeftOut(places, skills)
			a.noteBudget(index)
			return nil
		},
	}
	viewerFlag(cmd, &id, "", "build it as this agent does")
	cmd.Flags().StringVar(&format, "format", "markdown", "markdown or xml")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"markdown", "xml"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func skillsToIndex(places fsio.Places, p agent.Profile, args []string) ([]fsio.Installed, error) {
	if len(args) == 0 {
		if p.ID == agent.Upload {
			return nil, usagef("%s has no folders on this machine: give the DIR that holds the skills", p.Name)
		}
		return fsio.ScanFor(places, p), nil
	}
	skills, err := fsio.ScanDir(args[0], p)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, usagef("%s is not a folder: give one that holds skills, or none for the installed ones", args[0])
	}
	return skills, err
}

func (a *app) noteLeftOut(places fsio.Places, skills []fsio.Installed) {
	for _, skill := range skills {
		s := skill.Agents[0]
		remark := s.Trouble(places)
		switch {
		case remark != "":
		case s.Verdict.Hidden:
			remark = "hidden from the model by " + s.Verdict.HiddenBy
		case s.Verdict.Status == agent.Altered:
			remark = "altered: " + s.Verdict.Reason
		default:
			continue
		}
		a.notef("%s", termtext.Line(places.Short(skill.Dir)+": "+remark))
	}
}

func (a *app) noteBudget(index agent.Index) {
	dropped, leftOut := index.Count(agent.Dropped), index.Count(agent.LeftOut)
	summary := fmt.Sprintf("%s, about %s", termtext.Count(len(index.Items)-leftOut-index.Count(agent.Hidden), "skill"), termtext.Count(index.Tokens, "token"))
	if index.Budget > 0 {
		summary += fmt.Sprintf(", %d%% of the budget", index.Wanted*100/index.Budget)
	}
	if dropped > 0 {
		summary += "; " + termtext.Count(dropped, "description") + " dropped"
	}
	if leftOut > 0 {
		summary += "; " + termtext.Count(leftOut, "skill") + " left out"
	}
	a.notef("%s.", summary)
	if index.Note != "" && (index.NamesOnly || index.Wanted > index.Budget) {
		a.notef("%s", index.Note)
	}
}
