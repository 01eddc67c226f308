package tui

import (
	"fmt"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"skills-tui/agent"
	"skills-tui/fsio"
	"skills-tui/workflow"
)

// skills is the program's view of what is installed. It fills in after the first frame.
type skills struct {
	installed workflow.Installed
	inUse     []agent.ID
	scans     int                       // finished so far
	scan      func() workflow.Installed // the latest, which any goroutine can wait for
	scanning  bool
	scanAgain bool
	afterScan []func() tea.Cmd // for the next scan to start
	library   *library         // nil until it is first opened
}

// survey takes the first look at the machine. With thousands of skills that
// keeps every core busy for a moment, so it lets the first frame go ahead.
func (u *ui) survey() tea.Cmd {
	const headStart = 100 * time.Millisecond
	places := u.env.Places
	u.scan = sync.OnceValue(u.env.Scan)
	scan := func() tea.Msg { // a tea.Tick would count from now, before the program has started
		time.Sleep(headStart)
		return step(func() tea.Cmd {
			if u.scanning || u.scans > 0 {
				return nil
			}
			return u.awaitScan()
		})
	}
	return tea.Batch(u.listKept(nil), scan,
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
	u.scan = sync.OnceValue(u.env.Scan)
	return u.awaitScan()
}

func (u *ui) awaitScan() tea.Cmd {
	waiting := u.afterScan
	u.scanning, u.afterScan = true, nil
	return compute(u.scan, func(in workflow.Installed) tea.Cmd {
		u.installed, u.scanning = in, false
		var cmds []tea.Cmd
		if u.scans++; u.scanAgain {
			cmds = append(cmds, u.rescan())
		}
		for _, then := range waiting {
			cmds = append(cmds, then())
		}
		return tea.Batch(cmds...)
	})
}

// rescanThen runs a step once what is installed is known as of now.
func (u *ui) rescanThen(then func() tea.Cmd) tea.Cmd {
	u.afterScan = append(u.afterScan, then)
	return u.rescan()
}

// agents returns those that the settings name, else those in use.
func (u *ui) agents() []agent.ID {
	if len(u.env.Checks.Agents) > 0 {
		return u.env.Checks.Agents
	}
	return u.inUse
}

// audience names the agents that the skill is for, in a header.
func (u *ui) audience() string {
	ids := u.agents()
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
