package workflow

import (
	"strings"
	"testing"

	pt "skills-tui/provider/providertest"
)

// needsApproval checks what saving asks about.
func (w *world) needsApproval(work *Work, want ...string) {
	w.Helper()
	var got []string
	for _, p := range work.Unapproved() {
		got = append(got, strings.TrimSpace(p.Text))
	}
	w.same("unapproved", strings.Join(got, "|"), strings.Join(want, "|"))
	if len(want) > 0 {
		_, err := save(work)
		w.same("refused", is[*ApprovalError](err), true)
	}
}

func TestWhatAModelAddsNeedsApproval(t *testing.T) {
	w := newWorld(t, pt.Say("=== allowed-tools ===\nBash(git:*)\n"+reply("notes", "State: !`git status`\n")),
		pt.Say(newBody("Moved.\n\nState: !`git status`\n")), pt.Say(newBody("State: !`git status; git push`\n")))
	work := w.restart(w.drafted())
	w.needsApproval(work, "Bash(git:*)", "git status")
	work.Approve()
	w.revise(work)
	w.needsApproval(work)
	w.revise(work)
	w.needsApproval(work, "git status; git push")
	work.Approve()
	must(save(work))
}

func TestTheUsersOwnCommandsNeedNone(t *testing.T) {
	w := newWorld(t, pt.Say(newBody("New.\nOld: !`date`\nMine: !`whoami`\n")))
	work := w.edit(w.install(w.home, "notes", "Old: !`date`\n"))
	work.Edit("typing", work.Draft().WithBody("Old: !`date`\nMine: !`whoami`\n"))
	w.revise(work)
	must(save(work))
}

func TestARestoredVersionNeedsItsOwnApproval(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", "Run: !`make clean`\n")), pt.Say(newBody("Run: !`make`\n")))
	work := w.drafted()
	w.revise(work)
	work.Approve()
	must(save(work))
	work.GoTo(0)
	w.needsApproval(w.restart(work), "make clean")
}

func TestEditingAroundAModelsLineApprovesNothing(t *testing.T) {
	const block = "```!\necho a\necho b\necho c\n```\n"
	w := newWorld(t, pt.Say(newBody(strings.Replace(block, "echo c", "make clean", 1))))
	work := w.edit(w.install(w.home, "notes", block))
	job := must(work.Revise(t.Context(), "tidy"))
	replace(work, "echo a", "echo A")
	must(finish(work, job))
	w.needsApproval(work, "echo A\necho b\nmake clean")
	replace(work, "echo b", "echo B")
	w.needsApproval(work, "echo A\necho B\nmake clean")
	replace(work, "make clean\n", "")
	w.needsApproval(work)
}

func TestRewritingAScriptThatRunsOnLoadNeedsApproval(t *testing.T) {
	w := newWorld(t, pt.Say("=== file: scripts/other.sh ===\necho new\n=== end ===\n"), pt.Say("=== file: scripts/state.sh ===\nmake clean\n=== end ===\n"))
	dir := w.install(w.home, "notes", "State: !`sh ${CLAUDE_SKILL_DIR}/scripts/state.sh`\n")
	w.write(dir+"/scripts/state.sh", "git status\n")
	work := w.edit(dir)
	w.revise(work)
	w.needsApproval(work)
	w.revise(work)
	w.needsApproval(work, "sh ${CLAUDE_SKILL_DIR}/scripts/state.sh")
}
