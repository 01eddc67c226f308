package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"skills-tui/fsio"
	"skills-tui/termtext"
	"skills-tui/workflow"
)

// savedScreen says where a new skill is, and how each agent comes to use it.
type savedScreen struct {
	browsing
	scroll
	u     *ui
	saved workflow.Saved
}

func (s *savedScreen) bindings() []binding {
	u := s.u
	return append([]binding{
		{keys: "enter esc e", label: "Keep editing", hint: "keep editing", run: do(func() { u.close(s) })},
		{keys: "n", label: "New skill", hint: "new skill", run: func() tea.Cmd { return u.switchTo(u.env.NewWork()) }},
		{keys: "L ctrl+l", label: "Library of installed skills", hint: "library", run: u.openLibrary},
	}, s.scroll.bindings()...)
}

func (s *savedScreen) view(width, height int) frame {
	u, saved := s.u, s.saved
	inner := width - 4
	gap := make([]string, min(height/18, 1))
	rows := []string{good.on("✓") + " Saved " + bold.on(termtext.Line(saved.Name)) + faint.on(", "+termtext.Count(len(saved.Draft.Files()), "file"))}
	rows = slices.Concat(gap, rows, gap)
	for _, fact := range [][2]string{
		{"Folder", u.short(saved.Dir) + "/"},
		{"Really in", when(saved.RealDir != saved.Dir, saved.RealDir)},
		{"Link", when(saved.Link != "", u.short(saved.Link)+", for Claude Code")},
		{"No link", saved.LinkNote},
		{"Replaced", when(saved.Backup.File != "", "'skills-tui restore "+saved.Name+"' brings the old one back")},
	} {
		if fact[1] != "" {
			rows = append(rows, hang(faint.on(fit("  "+fact[0], 13)), fact[1], inner)...)
		}
	}
	rows = append(prefix("  ", rows), gap...)

	pickups, title := saved.Audience()
	var agents []string
	for _, p := range pickups {
		agents = append(agents, pickupRows(p, inner)...)
	}
	if saved.Pickups == nil {
		title, agents = "Your agents", []string{faint.on("Looking…")}
	}
	agents = s.window(agents, height-len(rows)-2)
	rows = slices.Concat(rows, box{title: title, note: s.note()}.draw(agents, inner+4, len(agents)+2))
	return frame{title: faint.on("Describe › Generate › Review › ") + heading("Saved", true), rows: block(rows, width, height)}
}

func pickupRows(p fsio.Pickup, width int) []string {
	mark := good.on("✓ ")
	if p.Why != "" {
		mark = caution.on("✗ ")
	}
	return hang(mark+fit(p.Agent.Name, 16), workflow.HowItArrives(p), width)
}
