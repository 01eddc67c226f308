package tui

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/termtext"
	"skills-tui/workflow"
)

func (r *review) save() tea.Cmd {
	if r.work.EndBurst(); !r.work.Edited() {
		r.u.say("Nothing has changed since it was saved")
		return nil
	}
	return r.write(r.work.PrepareSave())
}

func (r *review) write(save workflow.Save) tea.Cmd {
	if r.saving {
		return nil
	}
	r.saving = true
	u, isNew := r.u, r.work.Dir == ""
	return background(save.Run, func(saved workflow.Saved, err error) tea.Cmd {
		if r.saving = false; err != nil {
			return r.refused(err, save)
		}
		r.work.Saved(save, saved)
		switch {
		case u.work != r.work: // it was put away meanwhile, as unsaved
			return tea.Batch(u.rescan(), attempt(r.work.Close, func(error) tea.Cmd { return u.listKept(nil) }))
		case saved.Warning != nil:
			return tea.Batch(u.rescan(), u.fail("Saved, but not renamed", saved.Warning))
		case isNew:
			r.isTyping = false
			u.open(&savedScreen{u: u, saved: saved})
		default:
			u.say("Saved " + u.short(saved.Dir) + ". 'skills-tui restore' has the version before.")
		}
		return u.rescan()
	})
}

// refused puts each refusal as the question that gets past it.
func (r *review) refused(err error, save workflow.Save) tea.Cmd {
	u := r.u
	if invalid, ok := errors.AsType[*workflow.InvalidError](err); ok {
		r.isTyping, r.checks.at = false, 0
		r.focusOn(checksPart)
		u.warn("Not saved: fix " + termtext.Count(len(invalid.Findings), "error") + " first. Enter goes to it.")
		return nil
	}
	if approval, ok := errors.AsType[*workflow.ApprovalError](err); ok {
		all := agent.Powers(r.work.Draft())
		return u.open(u.ask("Approve what this skill runs?", func(width int) []string {
			intro := "The model added what is marked new. An agent will do it without asking, whenever the skill is used."
			return slices.Concat(wrap(intro, width), []string{""}, powerRows(all, approval.Powers, width))
		}, answer{label: "Cancel"}, answer{"a", "Approve and save", func() tea.Cmd { r.work.Approve(); return r.save() }}))
	}
	if replace, ok := errors.AsType[*workflow.ReplaceError](err); ok {
		return r.confirmReplace(replace.Existing, save)
	}
	if errors.Is(err, workflow.ErrUntrusted) {
		return u.open(u.askTrust(r.save, answer{"g", "Save globally", func() tea.Cmd {
			r.work.Scope = fsio.Global
			r.work.Touch()
			return r.save()
		}}))
	}
	if _, ok := errors.AsType[*fsio.ChangedError](err); ok && r.work.Dir != "" {
		r.isTyping = false
		u.warn("Not saved: the skill changed on disk")
		return r.lookAtDisk()
	}
	return u.open(u.message("Not saved", sentence(err.Error())+"\n\nYour draft is as it was."))
}

// askTrust offers to trust the project, and then goes on.
func (u *ui) askTrust(then func() tea.Cmd, others ...answer) screen {
	text := u.env.Places.Project + " is not trusted yet.\n\nTrusting it lets skills-tui put new skills there, and use its skills when drafting. " +
		"A global skill, in " + u.short(u.env.Places.SkillsRoot(fsio.Global)) + ", needs no trust."
	trust := answer{"t", "Trust this project", func() tea.Cmd {
		if err := u.env.Store.SetTrust(true); err != nil {
			return u.fail("The project could not be trusted", err)
		}
		return then()
	}}
	return u.ask("Save to this project?", paragraph(text), append([]answer{{label: "Cancel"}, trust}, others...)...)
}

func (r *review) confirmReplace(existing fsio.Skill, save workflow.Save) tea.Cmd {
	u, diffs := r.u, draft.Diff(existing.Draft, r.work.Draft())
	text := u.short(existing.Dir) + " already exists"
	if existing.RealDir != existing.Dir {
		text += ", as a link to " + existing.RealDir
	}
	text += ". Replacing it loses every line marked -. It is backed up first, and 'skills-tui restore' brings it back."
	return u.open(u.ask("Replace the existing skill?", func(width int) []string {
		return slices.Concat(wrap(text, width), []string{""}, diffRows(diffs, width))
	}, answer{label: "Cancel"},
		answer{"n", "Choose another name", do(func() { r.focusOn(namePart); r.isTyping = true })},
		answer{"r", "Replace", func() tea.Cmd {
			save.Replacing = &existing.Draft
			return r.write(save)
		}}))
}

// powerRows lists what a skill runs and grants, marking the ones among fresh.
func powerRows(powers, fresh []agent.Power, width int) []string {
	if len(powers) == 0 {
		return wrap("Nothing: no command runs on load, no tool is granted, and there are no hooks or scripts.", width)
	}
	kinds := map[agent.PowerKind]string{agent.PowerCommand: "runs on load", agent.PowerGrant: "grants", agent.PowerHook: "hook", agent.PowerScript: "script"}
	var rows []string
	for _, p := range powers {
		lead, text := fit(kinds[p.Kind], 14), p.Text
		if slices.Contains(fresh, p) {
			lead = caution.on("new ") + lead
		} else if len(fresh) > 0 {
			lead = "    " + lead
		}
		if p.Line > 0 {
			text += fmt.Sprintf("  (%s:%d)", p.File, p.Line)
		}
		rows = append(rows, hang(lead, text, width)...)
	}
	return rows
}

func (r *review) showPowers() tea.Cmd {
	powers, fresh := agent.Powers(r.work.Draft()), r.work.Unapproved()
	return r.u.open(r.u.ask("What it runs and grants", func(width int) []string {
		return append(powerRows(powers, fresh, width), "", faint.on("skills-tui itself never runs any of it."))
	}, answer{label: "OK"}))
}

// saveStatus says what saving would do, or what stands in its way.
func (r *review) saveStatus() string {
	u, w, c := r.u, r.work, &r.checks
	target := u.short(w.Target()) + "/"
	switch {
	case w.Running() != nil && r.progress != nil:
		return r.progress.line()
	case u.env.ReadOnly:
		return faint.on("Read-only: nothing is saved")
	case r.saving:
		return "Saving…"
	case len(c.Blocking) > 0:
		return bad.on("Fix "+termtext.Count(len(c.Blocking), "error")+" to save") + faint.on(" to "+target)
	case !w.Edited():
		return faint.on(clipStart(target, u.width-2))
	case w.Dir != "" && w.Target() != w.Dir:
		return faint.on("Saves in place, and renames the folder to " + target)
	case w.Dir != "":
		return faint.on("Saves in place, to " + clipStart(target, u.width-22))
	case c.planErr != nil:
		return caution.on(termtext.Line(sentence(c.planErr.Error())))
	}
	text := "Saves to " + target
	if c.plan.Existing != nil {
		text = "Would replace " + target
	}
	link := ""
	if c.plan.LinkBlocked != "" {
		link = "; no link for Claude Code: " + termtext.Line(c.plan.LinkBlocked)
	} else if c.plan.Link != "" && !c.plan.Linked {
		link = ", linked in " + u.short(filepath.Dir(c.plan.Link)) + "/"
	}
	return faint.on(clipStart(text+link, u.width-2) + when(cells(text+link)+14 < u.width && !r.isTyping, "  (o changes)"))
}
