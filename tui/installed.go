package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/agent"
	"skills-tui/fsio"
	"skills-tui/workflow"
)

// skills is the program's view of what is installed. It fills in after the first frame.
type skills struct {
	installed workflow.Installed
	inUse     []agent.ID
	scans     int // finished so far
	scanning  bool
	scanAgain bool
}

// survey takes the first look at the machine.
func (u *ui) survey() tea.Cmd {
	places := u.env.Places
	return tea.Batch(u.listKept(nil), u.rescan(),
		compute(func() []agent.Profile { return fsio.AgentsInUse(places) }, func(found []agent.Profile) tea.Cmd {
			for _, p := range found {
				u.inUse = append(u.inUse, p.ID)
			}
			return nil
		}))
}

// rescan looks again, once at a time, so that results arrive in order.
func (u *ui) rescan() tea.Cmd {
	if u.scanAgain = u.scanning; u.scanning {
		return nil
	}
	u.scanning = true
	return compute((*u.env).Scan, func(in workflow.Installed) tea.Cmd {
		u.installed, u.scanning = in, false
		if u.scans++; u.scanAgain {
			return u.rescan()
		}
		return nil
	})
}

// audience names the agents that the skill is for, in a header.
func (u *ui) audience() string {
	ids := u.env.Checks.Agents
	if len(ids) == 0 {
		ids = u.inUse
	}
	var names []string
	for _, id := range ids[:min(len(ids), 2)] {
		names = append(names, string(id))
	}
	switch {
	case len(ids) == 0:
		return ""
	case len(ids) > 2:
		return faint.on(fmt.Sprintf("for: %s +%d", strings.Join(names, ", "), len(ids)-2))
	}
	return faint.on("for: " + strings.Join(names, ", "))
}
