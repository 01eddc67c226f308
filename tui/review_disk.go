package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/workflow"
)

// lookAtDisk reloads what changed in the skill's folder, or asks if the user changed it too.
func (r *review) lookAtDisk() tea.Cmd { return r.readDisk("") }

// readDisk is lookAtDisk with a warning to give unless there is a question to ask.
func (r *review) readDisk(warning string) tea.Cmd {
	u, w := r.u, r.work
	dir, base := w.Dir, w.Base()
	if dir == "" {
		return nil
	}
	return background(func() (fsio.Skill, error) { return fsio.Load(dir) }, func(skill fsio.Skill, err error) tea.Cmd {
		switch {
		case !u.showing(r):
			return nil
		case r.saving || w.Dir != dir || !w.Base().Equal(base): // what was read may be from before our own save
			return after(checkAfter, func() tea.Cmd { return r.readDisk(warning) })
		case err != nil:
			u.warn("The skill is no longer readable on disk. 'Save as a new skill' keeps your draft.")
			return nil
		}
		reloaded, conflict := w.Sync(skill.Draft)
		if reloaded {
			r.source.syncInPlace()
			u.say("Reloaded what changed on disk")
		}
		u.dismiss(r.conflict)
		if conflict == nil {
			if warning != "" {
				u.warn(warning)
			}
			return nil
		}
		r.conflict = r.askWhichVersion(conflict)
		return u.interrupt(r.conflict, enumerate(conflict.Paths)+" changed on disk too")
	})
}

func (r *review) askWhichVersion(c *workflow.Conflict) screen {
	w := r.work
	choose := func(choice workflow.Choice) func() tea.Cmd {
		return do(func() {
			w.Resolve(c, choice)
			r.source.syncInPlace()
			r.u.say("Settled. Nothing is written until you save.")
		})
	}
	answers := []answer{{label: "Decide later"}, {"m", "Keep mine", choose(workflow.KeepMine)}, {"d", "Take the disk's", choose(workflow.TakeDisk)}}
	if c.Clean {
		answers = append(answers, answer{"b", "Keep both", choose(workflow.KeepBoth)})
	}
	return r.u.ask("Changed on disk while you edited", func(width int) []string {
		diffs := slices.DeleteFunc(draft.Diff(c.Disk, w.Draft()), func(d draft.FileDiff) bool { return !slices.Contains(c.Paths, d.Path) })
		text := "Lines marked - are the disk's, and lines marked + are yours. Neither is lost: yours stays in History, and the disk's is backed up when you save."
		return slices.Concat(wrap(text, width), []string{""}, diffRows(diffs, width))
	}, answers...)
}
