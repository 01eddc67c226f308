package fsio

import (
	"os"
	"testing"

	"skills-tui/agent"
)

func (w *world) seenBy(rel string) []agent.ID {
	for _, skill := range Scan(w.places) {
		if skill.RealDir == w.at(rel) {
			return skill.SeenBy()
		}
	}
	w.Fatalf("%s is not listed", rel)
	return nil
}

func TestRenameKeepsTheNameFieldAndLinksRight(t *testing.T) {
	w := newWorld(t)
	w.lived()
	w.symlink("home/.gemini/skills/alias", w.at(demo))
	w.symlink(demo+"/own", w.at(demo+"/scripts/run.sh"))
	folder, err := os.Stat(w.at(demo))
	w.must(err)
	renamed, err := os.Stat(w.saved(w.Rename(w.at("repo/.claude/skills/demo"), "other")).Dir)
	w.must(err)
	w.equal("the same folder", os.SameFile(folder, renamed), true)
	w.equal("a link into itself", w.read("repo/.agents/skills/other/own"), "echo\r\n")
	w.equal("name", w.load("repo/.claude/skills/other").Name(), "other")
	w.equal("link", w.target("repo/.claude/skills/other"), "../../.agents/skills/other")
	w.equal("a link of another name", w.load("home/.gemini/skills/alias").Name(), "other")
	w.equal("old paths", exists(w.at(demo)) || exists(w.at("repo/.claude/skills/demo")), false)
	w.equal("git", w.read("repo/.agents/skills/other/.git/HEAD"), "ref: main\n")
	for _, name := range []string{"demo", "other"} {
		b, err := w.Latest(name)
		w.must(err)
		w.equal("backup for "+name, b.Action, "rename")
	}
}

func TestActionsNeverOverwriteAnotherSkill(t *testing.T) {
	w := newWorld(t)
	w.lived()
	for _, dir := range []string{"repo/.agents/skills/taken", "repo/.claude/skills/clash", "home/.agents/skills/demo", "repo/.agents/disabled-skills/demo"} {
		w.write(dir+"/SKILL.md", "theirs")
	}
	before, dir := w.disk(), w.at(demo)
	second := func(_ Saved, err error) error { return err }
	for _, err := range []error{
		second(w.Rename(dir, "taken")), second(w.Rename(dir, "clash")), second(w.Duplicate(dir, "taken")), second(w.Duplicate(dir, "demo")),
		second(w.Move(dir, Global)), second(w.Disable(dir)), second(w.Enable(w.at("repo/.agents/disabled-skills/demo"))),
	} {
		w.refused(err, "already exists")
	}
	w.refused(second(w.Rename(dir, "../Up")), "won't do as a name")
	w.refused(second(w.Move(dir, Project)), "already")
	w.refused(second(w.Delete(w.at("repo/docs"))), "not a skill")
	w.equal("disk", w.disk(), before)
}

func TestMoveKeepsWhatLinksReach(t *testing.T) {
	w := newWorld(t)
	w.lived()
	before := w.disk()
	w.saved(w.Move(w.at(demo), Global))
	w.equal("a link out", w.read("home/.claude/skills/demo/style.md"), "Style.")
	w.equal("a link within", w.target("home/.agents/skills/demo/run"), "scripts/run.sh")
	w.saved(w.Move(w.at("home/.agents/skills/demo"), Project))
	w.equal("there and back", w.disk(), before)
}

func TestMoveTakesThePlaceOfItsOwnLink(t *testing.T) {
	w := newWorld(t)
	w.lived()
	w.symlink("home/.agents/skills/demo", w.at(demo))
	w.symlink("home/.claude/skills/demo", w.at(demo))
	before := w.disk()
	saved := w.saved(w.Move(w.at(demo), Global))
	w.equal("a real folder", isLink(w.at("home/.agents/skills/demo")), false)
	w.equal("link", w.target("home/.claude/skills/demo"), "../../.agents/skills/demo")
	w.saved(w.Restore(saved.Backup))
	w.equal("restored", w.disk(), before)
}

func TestDisableHidesFromEveryAgentAndEnableBringsBack(t *testing.T) {
	w := newWorld(t)
	w.write("home/.claude/skills/own/SKILL.md", mainText("own", "Body."))
	w.symlink("home/.codex/skills/own", "../../.claude/skills/own")
	before := w.disk()
	disabled := w.saved(w.Disable(w.at("home/.claude/skills/own"))).Dir
	w.equal("agents", len(w.seenBy("home/.agents/disabled-skills/own")), 0)
	w.saved(w.Enable(disabled))
	w.equal("back where it was", w.disk(), before)

	w.write("repo/.agents/disabled-skills/cloned/SKILL.md", mainText("cloned", "Body."))
	w.saved(w.Enable(w.at("repo/.agents/disabled-skills/cloned")))
	w.equal("one of unknown origin", w.target("repo/.claude/skills/cloned"), "../../.agents/skills/cloned")
}

func TestLinkReachesEachAgent(t *testing.T) {
	for _, profile := range agent.All() {
		for _, dir := range []string{"repo/.pi/skills/x", "home/.gemini/skills/x"} {
			w := newWorld(t)
			w.write(dir+"/SKILL.md", mainText("x", "Body."))
			_, err := w.Link(w.at(dir), profile.ID)
			if profile.ID == agent.Upload || profile.Layout.SkipsLinks {
				w.refused(err, "move the skill")
				continue
			}
			w.must(err)
			sighting, seen := Scan(w.places)[0].Sighting(profile.ID)
			w.equal(string(profile.ID)+" loads "+dir, seen && sighting.Loads(), true)
		}
	}
}

func TestASkillThatLivesElsewhereIsNeverMovedOrRemoved(t *testing.T) {
	w := newWorld(t)
	w.write("dev/x/SKILL.md", mainText("x", "Body."))
	w.symlink("home/.agents/skills/x", "../../../dev/x")
	w.symlink("home/.claude/skills/x", "../../.agents/skills/x")
	w.saved(w.Duplicate(w.at("home/.agents/skills/x"), "copy"))
	w.equal("the copy", []string{w.load("home/.claude/skills/copy").Name(), w.load("dev/x").Name()}, []string{"copy", "x"})
	w.saved(w.Rename(w.at("home/.agents/skills/x"), "y"))
	w.equal("renamed", []string{w.load("home/.claude/skills/y").Name(), w.load("dev/x").Name()}, []string{"y", "y"})
	w.saved(w.Move(w.at("home/.agents/skills/y"), Project))
	w.equal("moved", w.load("repo/.claude/skills/y").Name(), "y")
	w.saved(w.Enable(w.saved(w.Disable(w.at("repo/.agents/skills/y"))).Dir))
	w.saved(w.Delete(w.at("repo/.claude/skills/y")))
	w.equal("links", exists(w.at("repo/.agents/skills/y")) || exists(w.at("repo/.claude/skills/y")), false)
	w.equal("the real folder", w.load("dev/x").Name(), "y")
}

func TestADuplicateSharesNothingWithItsOriginal(t *testing.T) {
	w := newWorld(t)
	w.lived()
	w.must(os.Rename(w.at(demo+"/SKILL.md"), w.at("repo/docs/demo.md")))
	w.symlink(demo+"/SKILL.md", "../../../docs/demo.md")
	w.saved(w.Duplicate(w.at(demo), "copy"))
	w.equal("names", []string{w.load(demo).Name(), w.load("repo/.agents/skills/copy").Name()}, []string{"demo", "copy"})
	w.equal("git", exists(w.at("repo/.agents/skills/copy/.git")), false)
}
