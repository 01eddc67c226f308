package workflow

import (
	"os"
	"path/filepath"
	"testing"

	"skills-tui/fsio"
	pt "skills-tui/provider/providertest"
)

// sent is the prompt of a first draft.
func (w *world) sent() string {
	w.drafted()
	requests := w.server.Requests()
	return requests[len(requests)-1].Prompt()
}

func TestAnInstalledGuideReplacesTheBuiltInOne(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps)))
	w.install(w.project, "skill-authoring", "PROJECT GUIDE\n")
	w.holds(w.sent(), "GUIDE", false)

	w.write(w.home+"/guides/alisio-skill-authoring/SKILL.md", skillText("alisio-skill-authoring", "EXTRA GUIDE\n"))
	w.write(filepath.Join(w.env().Places.ConfigDir, "config.yaml"), "skill_folders: [~/guides]\n")
	w.holds(w.sent(), "EXTRA GUIDE", true)

	w.install(w.home, "skill-authoring", " \n")
	w.holds(w.sent(), "EXTRA GUIDE", true)

	w.install(w.home, "skill-authoring", "GLOBAL GUIDE\n")
	w.holds(w.sent(), "GLOBAL GUIDE", true)

	w.ok(w.env().Store.SetTrust(true))
	sent := w.sent()
	w.holds(sent, "PROJECT GUIDE", true)
	w.holds(sent, "GLOBAL GUIDE", false)
	w.holds(sent, "=== end ===", true)
}

func TestAProjectCannotPassForGlobalByALink(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps)))
	w.write(w.project+"/guide/SKILL.md", skillText("skill-authoring", "PROJECT GUIDE\n"))
	w.ok(os.MkdirAll(w.project+"/.claude/skills", 0o755))
	w.ok(os.Symlink(w.project+"/guide", w.project+"/.claude/skills/skill-authoring"))
	w.holds(w.sent(), "PROJECT GUIDE", false)
}

func TestNeighboursNeverComeFromAnUntrustedProject(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps)))
	w.install(w.project, "project-notes", steps)
	w.install(w.home, "global-notes", steps)
	w.write(w.home+"/.agents/disabled-skills/disabled-notes/SKILL.md", skillText("disabled-notes", steps))
	sent := w.sent()
	w.holds(sent, "global-notes", true)
	w.holds(sent, "project-notes", false)
	w.holds(sent, "disabled-notes", false)
	w.ok(w.env().Store.SetTrust(true))
	w.holds(w.sent(), "project-notes", true)
}

func TestASkillIsNotItsOwnNeighbour(t *testing.T) {
	w := newWorld(t, pt.Say(newBody("Short.\n")))
	edited, given := w.edit(w.install(w.home, "notes", steps)), w.work()
	given.Adopt(edited.Draft())
	rename(edited, "changes")
	for i, work := range []*Work{edited, given} {
		w.revise(work)
		w.holds(w.server.Requests()[i].Prompt(), "</installed_skills>", false)
	}
}

func TestARevisionSendsNoKeyFile(t *testing.T) {
	w := newWorld(t, pt.Say(newBody("Short.\n")))
	dir := w.install(w.home, "notes", steps)
	for _, file := range []string{".env", "scripts/id_rsa", "assets/a.PEM", "assets/_netrc", "credentials/a.txt", "prod.env"} {
		w.write(filepath.Join(dir, file), "PRIVATE\n")
	}
	w.same("left out", len(w.revise(w.edit(dir)).LeftOut), 6)
	w.holds(w.server.Requests()[0].Body, "PRIVATE", false)
}

func TestNameStatus(t *testing.T) {
	w := newWorld(t)
	w.ok(os.Mkdir(w.home+"/dotfiles", 0o755))
	w.ok(os.Symlink("dotfiles", w.home+"/.agents"))
	w.install(w.home, "global", steps)
	w.install(w.project, "local", steps)
	w.write(w.home+"/.claude/skills/elsewhere/SKILL.md", skillText("elsewhere", steps))
	work := w.work()
	work.UseTemplate()
	installed := work.env.Scan()
	for name, want := range map[string]string{"free": "available", "global": "exists already", "local": "shadows", "elsewhere": "clashes", "Bad": "lower"} {
		rename(work, name)
		status, _ := work.NameStatus(installed)
		w.holds(status, want, true)
	}
	rename(work, "local")
	work.Scope = fsio.Global
	w.holds(rulesOf(must(save(work)).Among(w.env().Scan()).Findings), "shadow", true)
}

func TestResolve(t *testing.T) {
	w := newWorld(t)
	global, local := w.install(w.home, "notes", steps), w.install(w.project, "notes", steps)
	w.install(w.project, "other", steps)
	for given, want := range map[string]string{
		"notes": local, global: global, ".agents/skills/notes/SKILL.md": local, ".agents/skills": "", "none": "", "./none": "", "": "",
	} {
		dir, err := w.env().Resolve(given)
		w.same(given, dir, want)
		w.same("not found", is[*NotFoundError](err), want == "")
	}
}

func TestTrustTakenBackSinceTheScanCounts(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps)))
	w.install(w.project, "skill-authoring", "PROJECT GUIDE\n")
	w.install(w.project, "project-notes", steps)
	w.ok(w.env().Store.SetTrust(true))
	work, scanned := w.work(), w.env().Scan()
	w.ok(w.env().Store.SetTrust(false))

	job := must(work.Generate(t.Context()))
	job.Among(func() Installed { return scanned })
	job.Run(nil)
	_, _, _ = must(work.Questions(scanned))(t.Context()) // only what it sends matters here
	for _, request := range w.server.Wait(2) {
		w.holds(request.Body, "PROJECT GUIDE", false)
		w.holds(request.Body, "project-notes", false)
	}
}
