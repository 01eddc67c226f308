package workflow

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skills-tui/draft"
	"skills-tui/fsio"
	pt "skills-tui/provider/providertest"
	"skills-tui/validate"
)

func TestANewSkillNeedsTrustAndThenBecomesAnEdit(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps)))
	work := w.drafted()
	work.Scope = fsio.Project
	_, err := save(work)
	w.same("the error", err, ErrUntrusted)
	w.ok(work.env.Store.SetTrust(true))
	w.ok(work.Keep().Write())
	dir := must(save(work)).Dir
	w.ok(work.Close())
	w.same("kept drafts", len(must(w.env().Resumable())), 0)

	w.ok(work.env.Store.SetTrust(false))
	replace(work, "Sort", "Rank")
	must(save(work))
	w.holds(read(dir, "SKILL.md"), "Rank", true)
}

func TestReplacingLosesOnlyWhatWasShown(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps)))
	dir := w.install(w.home, "notes", "Old.\n")
	s := w.drafted().PrepareSave()
	_, err := s.Run()
	shown, _ := errors.AsType[*ReplaceError](err)
	s.Replacing = &shown.Existing.Draft
	w.install(w.home, "notes", "Changed meanwhile.\n")
	_, err = s.Run()
	w.same("refused", is[*fsio.ChangedError](err), true)
	w.holds(read(dir, "SKILL.md"), "Changed meanwhile", true)
}

func TestWhatChangesDuringASaveStaysUnsaved(t *testing.T) {
	w := newWorld(t)
	work := w.edit(w.install(w.home, "notes", steps))
	replace(work, "Sort", "Rank")
	s := work.PrepareSave()
	replace(work, "Write.", "Compose.")
	work.Note = "shorter"
	work.Saved(s, must(s.Run()))
	work = w.restart(work)
	w.holds(work.Draft().Body(), "Compose", true)
	w.same("the note", work.Note, "shorter")
	w.holds(read(must(save(work)).Dir, "SKILL.md"), "Compose", true)
}

func TestOnlyErrorsThatAnEditIntroducedBlock(t *testing.T) {
	for name, text := range map[string]string{
		"a missing file":     skillText("notes", "See [it](references/gone.md).\n"+steps),
		"another name":       skillText("Other_Name", steps),
		"a long description": "---\nname: notes\ndescription: " + strings.Repeat("long ", 300) + "\n---\n" + steps,
		"broken YAML":        "---\nname: notes\ndescription: a: [b\n---\n" + steps,
		"a key twice":        "---\nname: notes\nname: notes\ndescription: a\n---\n" + steps,
		"no frontmatter":     steps,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			dir := w.install(w.project, "notes", "")
			w.write(dir+"/SKILL.md", text)
			work := w.edit(dir)
			w.same("has errors", len(validate.Errors(work.Checker(Installed{}).Findings(work.Draft()))) > 0, true)
			work.Edit("typing", work.Draft().WithMain(strings.NewReplacer("Sort", "Rank", "---\nname", "---\n# a comment\nname").Replace(text)))
			w.same("the folder", must(save(work)).Dir, dir)
			replace(work, "Rank", "Read [this](references/new.md)")
			w.same("blocking", rulesOf(blocking(work)), "link-missing")
			_, err := save(work)
			w.same("refused", is[*InvalidError](err), true)
		})
	}
}

func rename(work *Work, name string) {
	work.Edit("name", must(work.Draft().Set("name", draft.String(name))))
}

func TestANewNameRenamesTheFolderAndItsLink(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps)))
	w.write(w.home+"/.claude/settings.json", "{}")
	work := w.drafted()
	old := must(save(work)).Dir
	rename(work, "changes")
	replace(work, "Sort", "Rank")
	target, text := work.Target(), work.Draft().Doc().Text
	saved := must(save(work))
	w.same("the folder", saved.Dir, target)
	w.same("through the link", read(w.home, ".claude/skills/changes/SKILL.md"), text)
	w.same("the folders", len(must(os.ReadDir(filepath.Dir(old)))), 1)
	w.same("unsaved", work.Unsaved(), false)

	work.GoTo(0)
	w.same("the folder after undo", must(save(work)).Dir, old)
	w.holds(read(old, "SKILL.md"), "Sort", true)
}

func TestRenamingOntoAnotherSkillChangesNothing(t *testing.T) {
	w := newWorld(t)
	work := w.edit(w.install(w.project, "notes", steps))
	w.install(w.project, "changes", "Other.\n")
	before := contents(w.project)
	rename(work, "changes")
	_, severity := work.NameStatus(work.env.Scan())
	w.same("the name's status", severity, validate.Error)
	_, err := save(work)
	w.same("refused", is[*fsio.ExistsError](err), true)
	w.same("untouched", maps.Equal(contents(w.project), before), true)
}

func TestAFailedRenamingLeavesAValidSkill(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps)))
	w.write(w.home+"/.claude/skills/changes/notes.txt", "in the way of the link")
	work := w.drafted()
	dir := must(save(work)).Dir
	rename(work, "changes")
	replace(work, "Sort", "Rank")
	w.same("warned", must(save(work)).Warning != nil, true)
	w.same("the name on disk", w.edit(dir).Draft().Name(), "notes")
	w.holds(read(dir, "SKILL.md"), "Rank", true)

	w.ok(os.RemoveAll(w.home + "/.claude/skills/changes"))
	w.same("the folder on a second try", filepath.Base(must(save(work)).Dir), "changes")
}

func TestTwoWorksNeverOverwriteEachOther(t *testing.T) {
	for choice, want := range map[Choice]string{KeepMine: "Collect Verify", TakeDisk: "Gather Check", KeepBoth: "Gather Verify"} {
		w := newWorld(t)
		dir := w.install(w.project, "notes", steps)
		first, second := w.edit(dir), w.edit(dir)
		first.Edit("typing", replaced(first.Draft(), "Collect", "Gather").With("assets/a.txt", "first's"))
		replace(second, "Check", "Verify")
		mine := second.Draft()
		must(save(first))

		second = w.restart(second)
		reloaded, conflict := second.Sync(must(fsio.Load(dir)).Draft)
		w.same("untouched until it is settled", !reloaded && conflict.Clean && second.Draft().Equal(mine), true)
		_, err := save(second)
		w.same("refused", is[*fsio.ChangedError](err), true)

		second.Resolve(conflict, choice)
		must(save(second))
		for word := range strings.FieldsSeq(want) {
			w.holds(read(dir, "SKILL.md"), word, true)
		}
		w.same("the file that only one changed", read(dir, "assets/a.txt"), "first's")
		undo(second)
		w.same("mine is in the history", second.Draft().Equal(mine), true)
	}
}

func TestSyncReloadsWhatIsUnedited(t *testing.T) {
	w := newWorld(t)
	dir := w.install(w.project, "notes", steps)
	w.write(dir+"/assets/gone.txt", "x")
	w.write(dir+"/scripts/a.sh", "old")
	work := w.edit(dir)
	work.Edit("typing", work.Draft().With("scripts/a.sh", "mine"))
	w.install(w.project, "notes", "Theirs.\n")
	w.ok(os.Remove(dir + "/assets/gone.txt"))
	w.ok(os.Chmod(dir+"/scripts/a.sh", 0o755))
	want := contents(dir)
	script := filepath.Join("scripts", "a.sh")
	want[script] = strings.Replace(want[script], "old", "mine", 1)

	reloaded, conflict := work.Sync(must(fsio.Load(dir)).Draft)
	w.same("reloaded", reloaded && conflict == nil, true)
	must(save(work))
	w.same("both changes are on disk", maps.Equal(contents(dir), want), true)
	reloaded, conflict = work.Sync(must(fsio.Load(dir)).Draft)
	w.same("our own save is no change", !reloaded && conflict == nil, true)
}

func TestAnEditOutlivesItsFolder(t *testing.T) {
	w := newWorld(t)
	dir := w.install(w.home, "notes", steps)
	work := w.edit(dir)
	replace(work, "Sort", "Rank")
	w.ok(os.RemoveAll(dir))
	_, err := save(work)
	w.same("refused", err != nil, true)
	work.Detach()
	w.holds(read(must(save(work)).Dir, "SKILL.md"), "Rank", true)
}
