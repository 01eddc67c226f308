package cli

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"skills-tui/agent"
	"skills-tui/fsio"
	"skills-tui/termtext"
)

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the installed skills, and which agents see each",
		Long: "List every skill in every agent's project and user folders, once however many links reach it.\n" +
			"Broken, shadowed and disabled skills are listed too, with the reason.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			places, err := fsio.Locate(".", a.getenv)
			if err != nil {
				return err
			}
			skills := fsio.Scan(places)
			switch {
			case a.json:
				return a.printJSON(listJSON(skills))
			case len(skills) == 0:
				a.notef("No skills are installed here. Run skills-tui to make one.")
			default:
				a.printf("%s", listTable(places, skills))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	return cmd
}

func listTable(places fsio.Places, skills []fsio.Installed) string {
	const widest = 44 // one long cell mustn't push every row off the screen
	rows := [][]string{{"NAME", "SCOPE", "PATH", "AGENTS"}}
	for _, s := range skills {
		rows = append(rows, []string{termtext.Line(s.Name), string(s.Scope), termtext.Line(places.Short(s.Dir)), agentsCell(s)})
	}
	var widths [3]int
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], min(widest, ansi.StringWidth(row[i])))
		}
	}
	var out strings.Builder
	for n, row := range rows {
		for i, width := range widths {
			out.WriteString(row[i] + strings.Repeat(" ", 2+max(0, width-ansi.StringWidth(row[i]))))
		}
		out.WriteString(row[len(widths)] + "\n")
		if n > 0 {
			for _, remark := range skills[n-1].Remarks(places) {
				out.WriteString("  " + termtext.Line(remark) + "\n")
			}
		}
	}
	return out.String()
}

func agentsCell(s fsio.Installed) string {
	if s.Disabled {
		return "disabled"
	}
	return cmp.Or(strings.Join(idTexts(s.SeenBy()), ", "), "none")
}

type listedSkill struct {
	Name        string        `json:"name"`
	Description string        `json:"description"`
	Scope       fsio.Scope    `json:"scope"`
	Path        string        `json:"path"`
	RealPath    string        `json:"real_path"`
	Links       []string      `json:"links,omitempty"`
	Inside      string        `json:"inside,omitempty"`
	Disabled    bool          `json:"disabled"`
	Problem     string        `json:"problem,omitempty"`
	Tokens      listedTokens  `json:"tokens"`
	Agents      []listedAgent `json:"agents"`
}

type listedTokens struct {
	Always int `json:"always"`
	OnUse  int `json:"on_use"`
}

type listedAgent struct {
	ID     agent.ID   `json:"id"`
	Path   string     `json:"path"`
	Status string     `json:"status"` // a verdict, or "shadowed"
	Reason string     `json:"reason,omitempty"`
	Hidden bool       `json:"hidden,omitempty"`
	Clash  fsio.Clash `json:"clash,omitempty"`
	Rival  string     `json:"rival,omitempty"`
}

func listJSON(skills []fsio.Installed) any {
	listed := make([]listedSkill, len(skills))
	for i, s := range skills {
		agents := make([]listedAgent, len(s.Agents))
		for j, seen := range s.Agents {
			v := seen.Verdict
			agents[j] = listedAgent{seen.Agent, seen.Path, string(v.Status), v.Reason, v.Hidden, seen.Clash, seen.Rival}
			if seen.Clash == fsio.Loses {
				agents[j].Status = "shadowed"
			}
		}
		listed[i] = listedSkill{
			Name: s.Name, Description: s.Description, Scope: s.Scope, Path: s.Dir, RealPath: s.RealDir, Links: s.Links, Inside: s.Inside,
			Disabled: s.Disabled, Problem: s.Problem, Tokens: listedTokens{s.Cost.Always, s.Cost.OnUse}, Agents: agents,
		}
	}
	return struct {
		Version int           `json:"version"`
		Skills  []listedSkill `json:"skills"`
	}{1, listed}
}
