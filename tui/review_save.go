package tui

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/termtext"
	"skills-tui/workflow"
)

func (r *review) save() tea.Cmd { return r.saveOver(nil) }

// saveOver saves, in place of an existing skill if the user has agreed to lose it.
func (r *review) saveOver(existing *draft.Draft) tea.Cmd {
	u, w := r.u, r.work
	if r.saveAgain = r.saving; r.saving {
		return nil
	}
	if w.EndBurst(); !w.Edited() {
		u.say("Nothing has changed since it was saved")
		return nil
	}
	save, given, isNew := w.PrepareSave(), w.Draft(), w.Dir == ""
	r.saving, save.Replacing = true, existing
	return background(save.Run, func(saved workflow.Saved, err error) tea.Cmd {
		again, movedOn := r.saveAgain, !w.Draft().Equal(given)
		if r.saving, r.saveAgain = false, false; err != nil {
			return r.refused(err, movedOn)
		}
		w.Saved(save, saved)
		u.dismiss(r.failure)
		switch {
		case u.work != w: // it was put away meanwhile, as unsaved
			return tea.Batch(u.rescan(), attempt(w.Close, func(error) tea.Cmd { return u.listKept(nil) }))
		case saved.Warning != nil:
			return tea.Batch(u.rescan(), r.answerSave(u.message("Saved, but not renamed", sentence(saved.Warning.Error())), movedOn))
		case isNew && !movedOn:
			r.isTyping = false
			screen := &savedScreen{u: u, saved: saved}
			u.open(screen)
			return u.rescanThen(do(func() { screen.saved = saved.Among(u.installed) }))
		case again && movedOn:
			return tea.Batch(u.rescan(), r.save())
		default:
			u.say("Saved " + u.short(saved.Dir) + when(!isNew, ". 'skills-tui restore' has the version before."))
		}
		return u.rescan()
	})
}

// answerSave opens a question that a save has led to. People type on after
// ctrl+s, so it waits for one who has, and no letter of theirs can answer it.
func (r *review) answerSave(q *question, movedOn bool) tea.Cmd {
	if r.u.dismiss(r.refusal); r.isTyping {
		for i := range q.answers {
			q.answers[i].key = ""
		}
	}
	if r.refusal = q; movedOn {
		return r.u.interrupt(q, q.title)
	}
	return r.u.open(q)
}

// refused puts each refusal as the question that gets past it.
func (r *review) refused(err error, movedOn bool) tea.Cmd {
	u := r.u
	if !u.showing(r) {
		return u.fail("Not saved", err)
	}
	if invalid, ok := errors.AsType[*workflow.InvalidError](err); ok {
		text := "Not saved: fix " + termtext.Count(len(invalid.Findings), "error") + " first."
		if r.checks.at, r.checks.visited = 0, false; r.isTyping {
			u.warn(text + " Esc and then n go to it.")
			return nil
		}
		r.focusOn(checksPart)
		u.warn(text + " Enter goes to it.")
		return nil
	}
	if _, ok := errors.AsType[*fsio.ChangedError](err); ok && r.work.Dir != "" {
		return r.readDisk("Not saved yet: the skill changed on disk and is reloaded. Save again.")
	}
	q := u.message("Not saved", sentence(err.Error())+"\n\nYour draft is as it was.")
	if _, ok := errors.AsType[*workflow.ApprovalError](err); ok {
		q = r.askApproval()
	} else if replace, ok := errors.AsType[*workflow.ReplaceError](err); ok {
		q = r.askReplace(replace.Existing)
	} else if errors.Is(err, workflow.ErrUntrusted) {
		q = u.askTrust(r.save, answer{"g", "Save globally", func() tea.Cmd {
			r.work.Scope = fsio.Global
			r.work.Touch()
			return r.save()
		}})
	}
	return r.answerSave(q, movedOn)
}

// asShown lets an answer hold only for the draft that its question showed. If
// a revision or an edit has come since, saving starts over and asks afresh.
func (r *review) asShown(agreed func() tea.Cmd) func() tea.Cmd {
	shown := r.work.Draft()
	return func() tea.Cmd {
		if !r.work.Draft().Equal(shown) {
			r.u.warn("The draft has changed since that was asked")
			return r.save()
		}
		return agreed()
	}
}

func (r *review) askApproval() *question {
	all, fresh := agent.Powers(r.work.Draft()), r.work.Unapproved()
	return r.u.ask("Approve what this skill runs?", func(width int) []string {
		intro := "The model added what is marked new. An agent will do it without asking, whenever the skill is used."
		return slices.Concat(wrap(intro, width), []string{""}, powerRows(all, fresh, width))
	}, answer{label: "Cancel"}, answer{"a", "Approve and save", r.asShown(func() tea.Cmd { r.work.Approve(); return r.save() })})
}

// askTrust offers to trust the project, and then goes on.
func (u *ui) askTrust(then func() tea.Cmd, others ...answer) *question {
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

func (r *review) askReplace(existing fsio.Skill) *question {
	u, diffs := r.u, draft.Diff(existing.Draft, r.work.Draft())
	text := u.short(existing.Dir) + " already exists"
	if existing.RealDir != existing.Dir {
		text += ", as a link to " + existing.RealDir
	}
	text += ". Replacing it loses every line marked -. It is backed up first, and 'skills-tui restore' brings it back."
	var gone []string // named first, since in the diff they may be far down
	for _, d := range diffs {
		if d.Change == draft.Removed {
			gone = append(gone, d.Path)
		}
	}
	return u.ask("Replace the existing skill?", func(width int) []string {
		rows := wrap(text, width)
		if n := len(gone); n > 0 {
			rows = append(rows, bad.wrap("It also removes "+termtext.Count(n, "file")+": "+strings.Join(gone[:min(n, 8)], ", ")+when(n > 8, ", …"), width)...)
		}
		return slices.Concat(rows, []string{""}, diffRows(diffs, width))
	}, answer{label: "Cancel"},
		answer{"n", "Choose another name", do(func() { r.focusOn(namePart); r.isTyping = true })},
		answer{"r", "Replace", r.asShown(func() tea.Cmd { return r.saveOver(&existing.Draft) })})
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
	verb := "Saves to "
	if c.plan.Existing != nil {
		verb = "Would replace "
	}
	link, brief := "", ""
	if c.plan.LinkBlocked != "" {
		link, brief = "; no link for Claude Code: "+termtext.Line(c.plan.LinkBlocked), "; no link"
	} else if c.plan.Link != "" && !c.plan.Linked {
		link, brief = ", linked in "+u.short(filepath.Dir(c.plan.Link))+"/", " + Claude link"
	}
	key := when(!r.isTyping, "  o "+faint.on("change"))
	room := u.width - 2 - cells(verb+key)
	if cells(target+link) > room {
		link = brief
	}
	return faint.on(verb+clipStart(target, room-cells(link))+link) + key
}
