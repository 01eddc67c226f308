package tui

import (
	"context"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"skills-tui/fsio"
	"skills-tui/validate"
	"skills-tui/workflow"
)

// findingCounts is how many errors, warnings and suggestions a skill has.
type findingCounts map[validate.Severity]int

func countFindings(findings []validate.Finding) findingCounts {
	counts := findingCounts{}
	for _, f := range findings {
		counts[f.Severity]++
	}
	return counts
}

// counted is a skill's findings when its folder had a stamp.
type counted struct {
	dir    string
	stamp  uint64
	counts findingCounts
}

// tallies are the findings of every installed skill, filled in as they come.
type tallies struct {
	byDir map[string]counted // by real folder
	stop  context.CancelFunc
}

// recount checks those of the skills that have changed since they were counted, in the order given.
func (t *tallies) recount(ctx context.Context, env workflow.Env, skills []fsio.Installed) tea.Cmd {
	if t.stop != nil {
		t.stop()
	}
	ctx, t.stop = context.WithCancel(ctx)
	known := maps.Clone(t.byDir)
	return stream(func(report func(counted)) (struct{}, error) {
		const screenful = 40
		for some := range slices.Chunk(skills, screenful) {
			if ctx.Err() != nil {
				break
			}
			countChanged(ctx, env, some, known, report)
		}
		return struct{}{}, nil
	}, func(fresh counted) {
		if ctx.Err() == nil {
			t.byDir[fresh.dir] = fresh
		}
	}, func(struct{}, error) tea.Cmd { return nil })
}

func countChanged(ctx context.Context, env workflow.Env, skills []fsio.Installed, known map[string]counted, report func(counted)) {
	var changed []fsio.Installed
	stamps := map[string]uint64{} // taken before the reading, so that a change during it shows next time
	for _, s := range skills {
		if stamps[s.RealDir] = fsio.Stamp(s.RealDir); stamps[s.RealDir] != known[s.RealDir].stamp {
			changed = append(changed, s)
		}
	}
	env.ExamineAll(ctx, changed, func(e workflow.Examined) {
		counts := countFindings(e.Findings)
		if e.Err != nil {
			counts[validate.Error]++
		}
		report(counted{e.RealDir, stamps[e.RealDir], counts})
	})
}
