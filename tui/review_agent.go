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
	turns     int // how far the user has gone through the agents
	tier      int
	arguments *field
	drawn     memo[agentViewKey, []string]
	typed     int // the version of the arguments that was drawn
}

type agentViewKey struct{ which, tier, width, checked, scans, arguments int }

const (
	indexTier = iota
	useTier
	demandTier
)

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
		{keys: "enter", label: "Type sample arguments", hint: "arguments", run: do(func() { v.tier, v.r.isTyping = useTier, true })},
		{keys: "right l", label: "Next tier", hint: "next tier", run: turn(&v.tier, 1, len(tierNames))},
		{keys: "left h", label: "Previous tier", run: turn(&v.tier, -1, len(tierNames))},
		{keys: "space ]", label: "Next agent", hint: "next agent", run: turn(&v.turns, 1, agents)},
		{keys: "[", label: "Previous agent", run: turn(&v.turns, -1, agents)},
	}, v.scroll.bindings()...)
}

// which is the place in localAgents of the one that is shown. The first to be shown is one of the user's.
func (v *agentView) which() int {
	all, own := localAgents(), v.r.u.agents()
	first := slices.IndexFunc(all, func(p agent.Profile) bool { return slices.Contains(own, p.ID) })
	return (max(first, 0) + v.turns) % len(all)
}

func (v *agentView) view(width, height int) ([]string, *point) {
	r, profile := v.r, localAgents()[v.which()]
	if r.isTyping && r.focus == agentPart { // a paste starts the typing from any tier
		v.tier = useTier
	}
	cost := agent.Tiers(r.work.Draft())
	tiers := ""
	for i, tokens := range []int{cost.Always, cost.OnUse, cost.OnDemand} {
		switch name := " " + tierNames[i] + when(width > 66, " "+roughly(tokens)) + " "; {
		case i == v.tier:
			tiers += selected.on(name)
		case width > 48:
			tiers += faint.on(name)
		}
	}
	rows := []string{spread(tiers+faint.on(when(width > 66, "tokens")), faint.on("‹ ")+bold.on(profile.Name)+faint.on(" ›"), width)}
	var cursor *point
	if v.tier == useTier {
		field, at := v.arguments.draw(width-11, 1)
		rows, cursor = append(rows, faint.on("Arguments  ")+field[0]), at.shift(11, 1)
	}
	if height > 6 {
		rows = append(rows, faint.on(strings.Repeat("─", width)))
	}
	before, key := v.drawn.value, agentViewKey{v.which(), v.tier, width, r.checks.results, r.u.scans, v.arguments.Version()}
	text := v.drawn.get(key, func() []string { return v.content(profile, width) })
	if v.typed != key.arguments {
		v.typed = key.arguments
		v.showChange(before, text, height-len(rows))
	}
	return append(rows, v.window(text, height-len(rows))...), cursor
}

// showChange scrolls to the first row that the arguments have changed.
func (v *agentView) showChange(before, after []string, height int) {
	for i, row := range after {
		if len(before) > 0 && (i >= len(before) || row != before[i]) {
			v.show(i, i+1, height)
			return
		}
	}
}

func (v *agentView) content(profile agent.Profile, width int) []string {
	w := v.r.work
	d := w.Draft()
	verdict := profile.Read(d, filepath.Base(w.Target()))
	switch {
	case verdict.Status == agent.Skipped:
		return bad.wrap(profile.Name+" skips this skill: "+verdict.Reason+".", width)
	case v.tier == indexTier:
		return v.index(profile, verdict, width)
	case v.tier == useTier:
		return wrapStart(profile.ExpandIn(d, v.arguments.Text(), w.Target(), v.r.u.env.Places.Project), width)
	}
	rows := append(costChart(agent.Tiers(d), min(width, 60)), "")
	main, _ := d.Main()
	files := d.FS()
	readable := slices.DeleteFunc(slices.Clone(d.Files()), func(f draft.File) bool { return f.Path == main.Path || agent.ForTools(f.Path) })
	for _, f := range readable {
		call := "read_skill_file " + termtext.Line(verdict.Name+"/"+f.Path)
		rows = append(rows, bold.wrap(call+" ("+termtext.Count(draft.Tokens(int(f.Size)), "token")+")", width)...)
		if len(rows) > diffRowLimit {
			continue
		}
		if text, err := agent.ReadSkillFile(files, f.Path); err != nil {
			rows = append(rows, caution.wrap(err.Error(), width)...)
		} else {
			rows = append(rows, wrapStart(text, width)...)
		}
	}
	if len(readable) == 0 {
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

// entries returns what the agent would index once the draft is saved, and the draft's place in that.
func (v *agentView) entries(profile agent.Profile, verdict agent.Verdict) ([]agent.Entry, int) {
	w, own := v.r.work, verdict.Entry(verdict.Name+"/"+draft.MainFile)
	// A budget is spent in the agent's order, so the draft takes its own place or else goes by its name.
	all := v.r.u.installed.Skills
	at := slices.IndexFunc(fsio.Entries(all, profile.ID), func(e agent.Entry) bool { return e.Name == own.Name })
	entries := fsio.Entries(slices.DeleteFunc(slices.Clone(all), func(s fsio.Installed) bool {
		return s.RealDir == w.Dir || s.Dir == w.Target() || s.Name == own.Name && profile.Layout.Clash != agent.BothListed
	}), profile.ID)
	if at < 0 {
		at = slices.IndexFunc(entries, func(e agent.Entry) bool { return e.Path > own.Path })
	}
	if at < 0 || at > len(entries) {
		at = len(entries)
	}
	return slices.Insert(entries, at, own), at
}

// outOfReach says why the agent doesn't load the skill from where it is installed, if it doesn't.
func (v *agentView) outOfReach(profile agent.Profile) string {
	u := v.r.u
	for _, s := range u.installed.Skills {
		if s.RealDir != v.r.work.Dir {
			continue
		}
		switch seen, finds := s.Sighting(profile.ID); {
		case s.Disabled:
			return "It is disabled; the library (L) enables it."
		case !finds:
			return profile.Name + " doesn't look in this folder; the library (L) links it."
		case seen.Clash == fsio.Loses:
			return "In " + profile.Name + " it is " + seen.Trouble(u.env.Places) + "."
		}
	}
	return ""
}

// index draws the agent's index of the installed skills and this draft, the draft first.
func (v *agentView) index(profile agent.Profile, verdict agent.Verdict, width int) []string {
	entries, at := v.entries(profile, verdict)
	index := profile.Index(entries)
	line := func(item agent.Item) (text, fate string) {
		if fate = when(item.Cut, "cut"); item.Fate != agent.Described {
			fate = string(item.Fate)
		}
		return item.Name + when(item.Description != "", ": "+item.Description), when(fate != "", " ("+fate+")")
	}
	var rows []string
	for _, warning := range []string{v.outOfReach(profile), when(verdict.Status == agent.Altered, "Not as you wrote it: "+verdict.Reason+".")} {
		if warning != "" {
			rows = append(rows, caution.wrap(warning, width)...)
		}
	}
	text, fate := line(index.Items[at])
	rows = slices.Concat(rows, prefix(accent.on("● "), bold.wrap(text+fate, width-2)), []string{""}, wrap(indexSummary(index), width))
	if index.Note != "" {
		rows = append(rows, faint.wrap(sentence(index.Note), width)...)
	}
	others := slices.Delete(index.Items, at, at+1)
	for i, item := range others {
		if i == diffRowLimit {
			return append(rows, faint.on("and "+termtext.Count(len(others)-i, "more skill")))
		}
		text, fate := line(item)
		rows = append(rows, "- "+clip(termtext.Line(text), width-2-len(fate))+caution.on(fate))
	}
	return rows
}

// indexSummary says how large an index is, and what its budget took.
func indexSummary(index agent.Index) string {
	text := fmt.Sprintf("%s, about %s tokens in every request", termtext.Count(len(index.Items), "skill"), roughly(index.Tokens))
	if index.Budget > 0 && !index.NamesOnly {
		text += ", " + budgetShare(index) + " of its budget"
	}
	for _, fate := range []agent.Fate{agent.Hidden, agent.Dropped, agent.LeftOut} {
		if n := index.Count(fate); n > 0 {
			text += fmt.Sprintf("; %d %s", n, fate)
		}
	}
	return text + when(index.NamesOnly, "; names only") + "."
}
