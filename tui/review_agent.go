package tui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/termtext"
	"skills-tui/tui/editor"
)

// agentView shows exactly what one agent gets of the draft, tier by tier.
type agentView struct {
	scroll
	r         *review
	which     int // among agents()
	tier      int
	arguments *field
	drawn     memo[agentViewKey, []string]
}

type agentViewKey struct{ which, tier, width, checked, scans, arguments int }

var tierNames = [...]string{"Index", "On use", "On demand"}

func (r *review) newAgentView() agentView {
	return agentView{r: r, arguments: r.u.newField(editor.Options{SingleLine: true, Placeholder: "enter types sample arguments"}, "")}
}

// localAgents is every agent that has folders of its own.
func localAgents() []agent.Profile {
	return slices.DeleteFunc(agent.All(), func(p agent.Profile) bool { return p.ID == agent.Upload })
}

func (v *agentView) bindings() []binding {
	turn := func(n *int, by, count int) func() tea.Cmd { return do(func() { *n, v.top = (*n+by+count)%count, 0 }) }
	agents := len(localAgents())
	return append([]binding{
		{keys: "enter", label: "Type sample arguments", hint: "arguments", run: do(func() { v.tier, v.r.isTyping = 1, true })},
		{keys: "right l", label: "Next tier", hint: "tier", run: turn(&v.tier, 1, len(tierNames))},
		{keys: "left h", label: "Previous tier", run: turn(&v.tier, -1, len(tierNames))},
		{keys: "space ]", label: "Next agent", hint: "agent", run: turn(&v.which, 1, agents)},
		{keys: "[", label: "Previous agent", run: turn(&v.which, -1, agents)},
	}, v.scroll.bindings()...)
}

func (v *agentView) view(width, height int) ([]string, *point) {
	r, profile := v.r, localAgents()[v.which]
	cost := agent.Tiers(r.work.Draft())
	var tiers []string
	for i, tokens := range []int{cost.Always, cost.OnUse, cost.OnDemand} {
		name := tierNames[i] + when(width > 60, " "+roughly(tokens))
		if i == v.tier {
			tiers = append(tiers, selected.on(" "+name+" "))
		} else {
			tiers = append(tiers, faint.on(" "+name+" "))
		}
	}
	rows := []string{spread(strings.Join(tiers, ""), faint.on("‹ ")+bold.on(profile.Name)+faint.on(" ›"), width)}
	var cursor *point
	if v.tier == 1 {
		field, at := v.arguments.draw(width-11, 1)
		rows, cursor = append(rows, faint.on("Arguments  ")+field[0]), at.shift(11, 1)
	}
	rows = append(rows, faint.on(strings.Repeat("─", width)))
	key := agentViewKey{v.which, v.tier, width, r.checks.results, r.u.scans, v.arguments.Version()}
	text := v.drawn.get(key, func() []string { return v.content(profile, width) })
	return append(rows, v.window(text, height-len(rows))...), cursor
}

func (v *agentView) content(profile agent.Profile, width int) []string {
	w := v.r.work
	d := w.Draft()
	verdict := profile.Read(d, filepath.Base(w.Target()))
	switch {
	case verdict.Status == agent.Skipped:
		return bad.wrap(profile.Name+" skips this skill: "+verdict.Reason+".", width)
	case v.tier == 0:
		return v.index(profile, verdict, width)
	case v.tier == 1:
		return wrapStart(profile.ExpandIn(d, v.arguments.Text(), w.Target(), v.r.u.env.Places.Project), width)
	}
	rows := append(costChart(agent.Tiers(d), min(width, 60)), "")
	files := d.FS()
	for _, f := range v.r.fileList()[1:] {
		rows = append(rows, bold.on("read_skill_file "+termtext.Line(verdict.Name+"/"+f.Path))+faint.on("  "+termtext.Count(draft.Tokens(int(f.Size)), "token")))
		if len(rows) > diffRowLimit {
			continue
		}
		if text, err := agent.ReadSkillFile(files, f.Path); err != nil {
			rows = append(rows, caution.wrap(err.Error(), width)...)
		} else {
			rows = append(rows, wrapStart(text, width)...)
		}
	}
	if len(d.Files()) < 2 {
		rows = append(rows, faint.on("There are no other files for the model to read."))
	}
	return rows
}

// wrapStart is wrap for a text that may be huge.
func wrapStart(text string, width int) []string {
	if len(text) <= agent.MaxRead+1024 {
		return wrap(text, width)
	}
	return append(wrap(strings.ToValidUTF8(text[:agent.MaxRead], ""), width), faint.on("The rest is not shown here."))
}

// index draws the agent's index of the installed skills and this draft, the draft first.
func (v *agentView) index(profile agent.Profile, verdict agent.Verdict, width int) []string {
	w := v.r.work
	others := slices.DeleteFunc(slices.Clone(v.r.u.installed.Skills), func(s fsio.Installed) bool { return s.RealDir == w.Dir || s.RealDir == w.Target() })
	index := profile.Index(append(fsio.Entries(others, profile.ID), verdict.Entry(verdict.Name+"/"+draft.MainFile)))
	last := len(index.Items) - 1

	rows := wrap(indexSummary(index), width)
	if index.Note != "" {
		rows = append(rows, faint.wrap(sentence(index.Note), width)...)
	}
	if verdict.Status == agent.Altered {
		rows = append(rows, caution.wrap("Not as you wrote it: "+verdict.Reason+".", width)...)
	}
	rows = append(rows, "")
	for i, item := range slices.Concat(index.Items[last:], index.Items[:min(last, diffRowLimit)]) {
		text, fate := item.Name+when(item.Description != "", ": "+item.Description), when(item.Cut, "cut")
		if item.Fate != agent.Described {
			fate = string(item.Fate)
		}
		if fate = when(fate != "", " ("+fate+")"); i == 0 {
			rows = append(rows, prefix(accent.on("● "), bold.wrap(text+fate, width-2))...)
		} else {
			rows = append(rows, "- "+clip(termtext.Line(text), width-2-len(fate))+caution.on(fate))
		}
	}
	return rows
}

// indexSummary says how large an index is, and what its budget took.
func indexSummary(index agent.Index) string {
	text := fmt.Sprintf("%s, about %s tokens in every request", termtext.Count(len(index.Items), "skill"), roughly(index.Tokens))
	if index.Budget > 0 && !index.NamesOnly {
		text += fmt.Sprintf(", %d%% of its budget", index.Wanted*100/index.Budget)
	}
	for _, fate := range []agent.Fate{agent.Hidden, agent.Dropped, agent.LeftOut} {
		if n := index.Count(fate); n > 0 {
			text += fmt.Sprintf("; %d %s", n, fate)
		}
	}
	return text + when(index.NamesOnly, "; names only") + "."
}
