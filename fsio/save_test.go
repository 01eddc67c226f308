package fsio

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"testing"

	"skills-tui/draft"
)

func TestCreateLinksForClaudeCodeOnlyWhereItIsInUse(t *testing.T) {
	for name, c := range map[string]struct {
		prepare            func(*world)
		scope              Scope
		link, target, note string
	}{
		"not in use": {func(*world) {}, Project, "", "", ""},
		"project":    {func(w *world) { w.mkdir("home/.claude") }, Project, "repo/.claude/skills/x", "../../.agents/skills/x", ""},
		"global":     {func(w *world) { w.mkdir("repo/.claude") }, Global, "home/.claude/skills/x", "../../.agents/skills/x", ""},
		"variable":   {func(w *world) { w.env["CLAUDE_CONFIG_DIR"] = w.at("cc") }, Global, "cc/skills/x", "../../home/.agents/skills/x", ""},
		"dotfiles": {func(w *world) { w.mkdir("dot/files/cc"); w.symlink("home/.claude", "../dot/files/cc") }, Global,
			"home/.claude/skills/x", "../../../../home/.agents/skills/x", ""},
		"whole folder linked": {func(w *world) { w.symlink("repo/.claude/skills", "../.agents/skills") }, Project, "repo/.claude/skills/x", "", ""},
		"taken":               {func(w *world) { w.write("repo/.claude/skills/x/SKILL.md", "mine") }, Project, "", "", "left alone"},
		"leads out":           {func(w *world) { w.mkdir("out"); w.symlink("repo/.claude", "../out") }, Project, "", "", "leads out of the project"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c.prepare(w)
			before := w.disk()
			saved := w.saved(w.Create(Target{c.scope, "x", true}, newDraft("x", "New."), nil))
			added := 2
			if c.link == "" {
				w.equal("link", saved.Link, "")
			} else {
				w.equal("link", saved.Link, w.at(c.link))
				w.equal("target", w.target(c.link), c.target)
				w.equal("through the link", w.read(c.link+"/SKILL.md"), mainText("x", "New."))
				added += min(len(c.target), 1)
			}
			w.equal("files added", len(w.disk())-len(before), added)
			w.equal("note "+saved.LinkNote, strings.Contains(saved.LinkNote, c.note) && (c.note == "") == (saved.LinkNote == ""), true)
		})
	}
}

func TestCreateWritesPlainFiles(t *testing.T) {
	w := newWorld(t)
	script := draft.NewFile("scripts/x.sh", "#!/bin/sh\n")
	script.Mode = 0o755
	saved := w.saved(w.Create(Target{Scope: Project, Name: "demo"}, newDraft("demo", "New.").WithFile(script), nil))
	w.equal("modes", []fs.FileMode{w.mode(demo), w.mode(demo + "/scripts"), w.mode(demo + "/scripts/x.sh")}, []fs.FileMode{0o755, 0o755, 0o644})
	w.equal("the next base", saved.Draft.Equal(w.load(demo)), true)
}

func TestNoSaveFindsAWayOut(t *testing.T) {
	w := newWorld(t)
	w.lived()
	w.mkdir("out")
	w.symlink(demo+"/outside", "../../../../out")
	before, base := w.disk(), w.load(demo)
	for _, path := range []string{"", ".", "../x", "a/../../x", w.at("out/x"), `a\b`, "a//b", ".git/hooks/x", ".GIT/x", "SKILL.md/x"} {
		_, err := w.Create(Target{Scope: Project, Name: "x"}, newDraft("x", "").With(path, "x"), nil)
		w.refused(err)
		_, err = w.Update(w.at(demo), base, base.With(path, "x"))
		w.refused(err)
	}
	_, err := w.Update(w.at(demo), base, base.With("outside/x", "x"))
	w.refused(err, "outside is a file or a link")
	for _, name := range []string{"", ".", "..", "../x", "a/b", ".hidden"} {
		_, err := w.Create(Target{Scope: Project, Name: name}, newDraft("x", ""), nil)
		w.refused(err)
	}
	w.equal("disk", w.disk(), before)
}

func TestAProjectLinkThatLeadsOutIsRefused(t *testing.T) {
	for link, target := range map[string]string{
		"repo/.agents": "../out", "repo/.agents/skills": "../../missing", "repo/.agents/skills/x": "../../../out",
	} {
		w := newWorld(t)
		w.write("out/SKILL.md", "theirs")
		w.symlink(link, target)
		before, theirs := w.disk(), w.load("out")
		_, err := w.Create(Target{Scope: Project, Name: "x"}, newDraft("x", ""), &theirs)
		w.refused(err, "leads out of the project")
		w.equal("disk", w.disk(), before)
	}
}

func TestReplacingNeedsWhatWasShown(t *testing.T) {
	w := newWorld(t)
	w.lived()
	target, d := Target{Project, "demo", true}, newDraft("demo", "New.")
	_, err := w.Create(target, d, nil)
	_, exists := errors.AsType[*ExistsError](err)
	w.equal("exists", exists, true)
	plan, err := w.Inspect(target)
	w.must(err)
	w.equal("linked", plan.Linked, true)
	w.write(demo+"/notes.md", "added since")
	_, err = w.Create(target, d, &plan.Existing.Draft)
	w.refused(err, "changed on disk", "notes.md")

	now := w.load(demo)
	w.saved(w.Create(target, d, &now))
	w.equal("files", w.load(demo).Files(), d.Files())
	w.equal("git", w.read(demo+"/.git/HEAD"), "ref: main\n")
	w.equal("packages", w.read(demo+"/scripts/node_modules/x/index.js"), "x")
}

func TestReplacingALinkedFolderKeepsTheLink(t *testing.T) {
	w := newWorld(t)
	w.write("dev/x/SKILL.md", "old")
	w.symlink("home/.agents/skills/x", w.at("dev/x"))
	plan, err := w.Inspect(Target{Scope: Global, Name: "x"})
	w.must(err)
	w.equal("real path", plan.RealDir, w.at("dev/x"))
	w.saved(w.Create(Target{Scope: Global, Name: "x"}, newDraft("x", "New."), &plan.Existing.Draft))
	w.equal("link", w.target("home/.agents/skills/x"), w.at("dev/x"))
	w.equal("text", w.read("dev/x/SKILL.md"), mainText("x", "New."))

	w.write("repo/SKILL.md", "the repository is the skill")
	w.symlink("repo/.agents/skills/self", "../..")
	_, err = w.Inspect(Target{Scope: Project, Name: "self"})
	w.refused(err, "holds more than a skill")
}

func TestUpdateTouchesOnlyWhatChanged(t *testing.T) {
	w := newWorld(t)
	w.lived()
	base := w.load(demo)
	w.saved(w.Update(w.at(demo), base, base))
	w.equal("state after a no-op", exists(w.at("state")), false)

	identity := func(rel string) fs.FileInfo {
		info, err := os.Stat(w.at(rel))
		w.must(err)
		return info
	}
	folder, logo := identity(demo), identity(demo+"/assets/logo.png")
	w.must(os.Chmod(w.at(demo+"/SKILL.md"), 0o600))
	var swaps []string
	w.checkpoint = func(step string) error {
		if name, ok := strings.CutPrefix(step, "swap "); ok {
			swaps = append(swaps, name)
		}
		return nil
	}
	d, err := base.WithBody("New.\n").With("z.md", "Z").Rename("scripts/run.sh", "bin/go.sh")
	w.must(err)
	w.saved(w.Update(w.at(demo), base, d))
	w.equal("order", swaps, []string{"run.sh", "bin", "z.md", "SKILL.md"})
	w.equal("modes", []fs.FileMode{w.mode(demo + "/SKILL.md"), w.mode(demo + "/bin/go.sh"), w.mode(demo + "/z.md")}, []fs.FileMode{0o600, 0o750, 0o644})
	w.equal("untouched", os.SameFile(folder, identity(demo)) && os.SameFile(logo, identity(demo+"/assets/logo.png")), true)
	w.saved(w.Update(w.at(demo), d, d.Without("bin/go.sh")))
	w.equal("an emptied folder", exists(w.at(demo+"/bin")), false)
}

func TestUpdateTurnsFilesIntoFoldersAndBack(t *testing.T) {
	w := newWorld(t)
	w.lived()
	base, before := w.load(demo), w.disk()
	d := base.Without("assets/logo.png").With("assets", "a file now").Without("run").With("run/fast.md", "a folder now")
	w.saved(w.Update(w.at(demo), base, d))
	w.equal("there", w.load(demo).Files(), d.Files())
	w.saved(w.Update(w.at(demo), d, base))
	w.equal("and back", w.disk(), before)
}

func TestUpdateWritesThroughALinkedMainFile(t *testing.T) {
	for target, file := range map[string]string{"../../../docs/skill.md": "repo/docs/skill.md", "README.md": demo + "/README.md"} {
		w := newWorld(t)
		w.write(file, mainText("demo", "Old."))
		w.symlink(demo+"/SKILL.md", target)
		before, base := w.disk(), w.load(demo)
		first := w.saved(w.Update(w.at(demo), base, base.WithBody("One.\n")))
		w.saved(w.Update(w.at(demo), first.Draft, first.Draft.WithBody("Two.\n")))
		w.equal("link", w.target(demo+"/SKILL.md"), target)
		w.equal("real file", w.read(file), mainText("demo", "Two."))
		w.saved(w.Restore(first.Backup))
		w.equal("restored", w.disk(), before)
	}
	w := newWorld(t)
	w.write("home/.profile", "export A=1\n")
	w.symlink(demo+"/SKILL.md", w.at("home/.profile"))
	base := w.load(demo)
	_, err := w.Update(w.at(demo), base, base.WithMain("changed"))
	w.refused(err, ".profile", "not a Markdown file")
}

func TestTwoTerminalsNeverOverwriteEachOther(t *testing.T) {
	w := newWorld(t)
	w.lived()
	base := w.load(demo)
	errs := make([]error, 6)
	var group sync.WaitGroup
	for i := range errs {
		store := worldAt(t, w.top).Store
		group.Go(func() { _, errs[i] = store.Update(w.at(demo), base, base.WithBody(fmt.Sprint(i))) })
	}
	group.Wait()
	for i, err := range errs {
		if fmt.Sprint(i) == w.load(demo).Body() {
			w.must(err)
		} else {
			w.refused(err, "changed on disk", "SKILL.md")
		}
	}
}

func TestTenBackupsAreKeptForEachSkill(t *testing.T) {
	w := newWorld(t)
	const namesake = "home/.agents/skills/demo"
	edit := func(dir string, n int) {
		base := w.load(dir)
		w.saved(w.Update(w.at(dir), base, base.WithBody(fmt.Sprint(n))))
	}
	w.write(namesake+"/SKILL.md", mainText("demo", ""))
	edit(namesake, 0)
	w.lived()
	for n := range 13 {
		edit(demo, n)
	}
	backups, err := w.Backups("demo")
	w.must(err)
	w.equal("count", len(backups), 11)
	w.equal("the namesake's", backups[10].Dir, w.at(namesake))
	w.equal("modes", []fs.FileMode{w.mode("state/skills-tui"), w.mode(backups[0].File[len(w.top):])}, []fs.FileMode{0o700, 0o600})

	w.write(demo+"/.git/HEAD", "a later commit")
	w.saved(w.Restore(backups[9]))
	w.equal("the oldest", w.load(demo).Body(), "2")
	w.equal("history is not rolled back", w.read(demo+"/.git/HEAD"), "a later commit")
}

func TestAReplacedFolderComesBackWholeFromNothing(t *testing.T) {
	w := newWorld(t)
	w.lived()
	before := w.disk()
	saved := w.saved(scenarios()["replace"].run(w))
	w.must(os.RemoveAll(w.at("repo/.agents")))
	w.saved(w.Restore(saved.Backup))
	w.equal("disk", w.disk(), before)
}

func TestADamagedBackupChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.lived()
	b := w.saved(w.Delete(w.at(demo))).Backup
	w.must(os.Truncate(b.File, 200))
	before := w.disk()
	_, err := w.Restore(b)
	w.says(err, "cannot read the backup")
	w.equal("disk", w.disk(), before)
}

func TestALargeFileIsBackedUpOnlyWhenItGoes(t *testing.T) {
	w := newWorld(t)
	w.lived()
	const big = demo + "/assets/model.bin"
	w.write(big, "")
	w.must(os.Truncate(w.at(big), draft.MaxText+1))
	base := w.load(demo)
	edited := w.saved(w.Update(w.at(demo), base, base.WithBody("New.").Without("assets/logo.png")))
	w.equal("left out of the backup", edited.Backup.Items[0].untouched, []verbatim{"assets/model.bin"})
	w.saved(w.Restore(edited.Backup))
	w.equal("restored around it", w.load(demo), base)
	removed := w.saved(w.Update(w.at(demo), base, base.Without("assets/model.bin")))
	w.equal("gone", exists(w.at(big)), false)
	w.saved(w.Restore(removed.Backup))
	w.equal("back", w.load(demo), base)
}
