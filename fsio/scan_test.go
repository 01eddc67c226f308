package fsio_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skills-tui/agent"
	"skills-tui/fsio"
)

// machine is a scratch disk with a home folder and a repository in work/repo.
type machine struct {
	testing.TB
	top, cwd string
	env      map[string]string
}

func newMachine(t testing.TB) *machine {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	m := &machine{TB: t, top: top, cwd: "."}
	m.env = map[string]string{"HOME": m.path("~"), "USERPROFILE": m.path("~")}
	m.write(".git/HEAD", "")
	m.write("~/.profile", "")
	return m
}

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

// path takes ~/x for the home folder, and anything else from the repository.
func (m *machine) path(short string) string {
	if rest, ok := strings.CutPrefix(short, "~"); ok {
		return filepath.Join(m.top, "home", rest)
	}
	return filepath.Join(m.top, "work", "repo", short)
}

func (m *machine) write(file, text string) {
	m.must(os.MkdirAll(filepath.Dir(m.path(file)), 0o755))
	m.must(os.WriteFile(m.path(file), []byte(text), 0o644))
}

// skill writes a skill whose description is its own place.
func (m *machine) skill(dirs ...string) {
	for _, dir := range dirs {
		m.write(dir+"/SKILL.md", fmt.Sprintf("---\nname: %s\ndescription: %q\n---\nBody.\n", filepath.Base(dir), dir))
	}
}

func (m *machine) link(from, to string) {
	m.must(os.MkdirAll(filepath.Dir(m.path(from)), 0o755))
	if err := os.Symlink(m.path(to), m.path(from)); err != nil {
		m.Skip("no links here:", err)
	}
}

func (m *machine) places() fsio.Places {
	m.must(os.MkdirAll(m.path(m.cwd), 0o755))
	p, err := fsio.Locate(m.path(m.cwd), func(name string) string { return m.env[name] })
	m.must(err)
	return p
}

func (m *machine) scan() []fsio.Installed { return fsio.Scan(m.places()) }

func (m *machine) find(dir string) fsio.Installed {
	m.Helper()
	for _, s := range m.scan() {
		if s.Dir == m.path(dir) {
			return s
		}
	}
	m.Fatalf("%s is not listed", dir)
	return fsio.Installed{}
}

func (m *machine) expect(what string, got, want any) {
	m.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		m.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestScanListsASkillOnceWithEachAgentsPath(t *testing.T) {
	m := newMachine(t)
	m.skill(".claude/skills/x")
	m.link(".agents/skills/x", ".claude/skills/x")
	m.link("~/.gemini/skills/x", ".agents/skills/x")

	m.expect("skills", len(m.scan()), 1)
	s := m.find(".claude/skills/x")
	m.expect("scope", s.Scope, fsio.Project)
	m.expect("links", s.Links, []string{m.path(".agents/skills/x"), m.path("~/.gemini/skills/x")})
	for id, want := range map[agent.ID]string{agent.Claude: ".claude/skills/x", agent.Codex: ".agents/skills/x", agent.Alisio: ".claude/skills/x"} {
		sighting, _ := s.Sighting(id)
		m.expect(string(id), sighting.Path, m.path(want))
		m.expect("clash", sighting.Clash, fsio.Clash(""))
	}
}

func TestScanSaysWhoWinsInEachAgent(t *testing.T) {
	m := newMachine(t)
	m.skill(".agents/skills/x", "~/.agents/skills/x")
	m.link(".claude/skills/x", ".agents/skills/x")
	m.link("~/.claude/skills/x", "~/.agents/skills/x")

	got := map[agent.ID]fsio.Clash{}
	for _, s := range m.find(".agents/skills/x").Agents {
		got[s.Agent] = s.Clash
	}
	m.expect("the project's copy", got, map[agent.ID]fsio.Clash{
		agent.Claude: fsio.Loses, agent.Codex: fsio.BothListed, agent.Gemini: fsio.Wins, agent.OpenCode: fsio.Either, agent.Pi: fsio.Wins,
		agent.Copilot: fsio.Wins, agent.Cursor: fsio.Either, agent.Crush: fsio.Wins, agent.Alisio: fsio.Wins,
	})
	inClaude, _ := m.find(".agents/skills/x").Sighting(agent.Claude)
	m.expect("trouble", inClaude.Trouble(m.places()), "shadowed by "+filepath.FromSlash("~/.claude/skills/x"))
	m.expect("order", []fsio.Scope{m.scan()[0].Scope, m.scan()[1].Scope}, []fsio.Scope{fsio.Project, fsio.Global})
}

func TestABrokenSkillShadowsNothing(t *testing.T) {
	m := newMachine(t)
	m.skill("~/.agents/skills/x")
	m.write(".agents/skills/x/SKILL.md", "---\nname: x\ndescription: Use when: asked\n---\n")
	if seen := m.find("~/.agents/skills/x").SeenBy(); !slices.Contains(seen, agent.Pi) || slices.Contains(seen, agent.Gemini) {
		t.Errorf("seen by %v: pi skips the project's copy, and Gemini loads it", seen)
	}
}

func TestScanKeepsBrokenAndDisabledSkills(t *testing.T) {
	m := newMachine(t)
	m.write(".agents/skills/plain/SKILL.md", "No header.\n")
	m.write(".agents/skills/lower/skill.md", "---\nname: lower\ndescription: Text.\n---\n")
	m.link(".agents/skills/gone", "nowhere")
	m.link(".agents/skills/hollow/SKILL.md", "nowhere")
	m.link(".agents/skills/a", ".agents/skills/b")
	m.link(".agents/skills/b", ".agents/skills/a")
	m.skill("~/.agents/disabled-skills/off")

	for dir, want := range map[string]string{"plain": "--- line", "lower": "named skill.md", "gone": "not there", "hollow": "cannot be read", "a": "back to itself"} {
		if s := m.find(".agents/skills/" + dir); !strings.Contains(s.Problem, want) || s.Name != dir {
			t.Errorf("%s: named %q with problem %q, want %q", dir, s.Name, s.Problem, want)
		}
	}
	off := m.find("~/.agents/disabled-skills/off")
	m.expect("disabled", []any{off.Disabled, off.Scope, len(off.Agents)}, []any{true, fsio.Global, 0})
}

func TestScanSurvivesLinkLoops(t *testing.T) {
	m := newMachine(t)
	m.skill(".agents/skills/one/x", ".agents/skills/two/y", "elsewhere/z")
	m.link(".agents/skills/one/other", ".agents/skills/two")
	m.link(".agents/skills/two/other", ".agents/skills/one")
	m.link(".agents/skills/one/x/self", ".agents/skills/one/x")
	m.link(".agents/skills/up", ".")
	var dirs []string
	for _, s := range m.scan() {
		dirs = append(dirs, s.Dir)
	}
	m.expect("skills", dirs, []string{m.path(".agents/skills/one/x"), m.path(".agents/skills/two/y")})
}

func TestScanListsHiddenAndNestedSkillsOnlyWhenAnAgentLoadsThem(t *testing.T) {
	m := newMachine(t)
	m.skill("~/.codex/skills/.system/own", ".gemini/skills/a", ".gemini/skills/a/b", ".agents/skills/c", ".agents/skills/c/d")
	var names []string
	for _, s := range m.scan() {
		names = append(names, s.Name)
	}
	m.expect("names", names, []string{"a", "c", "d"})
	m.expect("inside", m.find(".agents/skills/c/d").Inside, m.path(".agents/skills/c"))
}

func TestScanReadsALongHeaderWholeAndABodyNotAtAll(t *testing.T) {
	m := newMachine(t)
	m.write(".agents/skills/x/SKILL.md", "---\nname: x\n"+strings.Repeat("# 注释\n", 2000)+"description: Late.\n---\n"+strings.Repeat("字字字\n", 110_000))
	s := m.find(".agents/skills/x")
	m.expect("skill", []any{s.Description, s.Problem, s.Cost.OnUse}, []any{"Late.", "", 275_000})
	m.expect("agents", s.SeenBy(), []agent.ID{agent.Codex, agent.Gemini, agent.OpenCode, agent.Pi, agent.Cursor, agent.Crush})
}

func TestPiObeysIgnoreFilesInsideTheRoot(t *testing.T) {
	m := newMachine(t)
	m.skill(".agents/skills/x", ".agents/skills/y")
	m.write(".agents/skills/.gitignore", "x\n")
	m.expect("pi", fsio.Entries(m.scan(), agent.Pi), []agent.Entry{{Name: "y", Description: ".agents/skills/y", Path: "y/SKILL.md"}})
	m.expect("codex", len(fsio.Entries(m.scan(), agent.Codex)), 2)
}

func TestAtHomeEverySkillIsTheUsers(t *testing.T) {
	m := newMachine(t)
	m.skill("~/.agents/skills/x", "~/.claude/skills/y")
	for _, m.cwd = range []string{"~", "~/notes"} {
		m.expect("skills", len(m.scan()), 2)
		for _, s := range m.scan() {
			m.expect(s.Name, []any{s.Scope, len(s.Links)}, []any{fsio.Global, 0})
		}
	}
}

func TestPickups(t *testing.T) {
	m := newMachine(t)
	m.skill(".agents/skills/x")
	m.write("~/.codex/config.toml", "")
	m.write("~/bin/claude", "")
	m.env["PATH"] = m.path("~/bin")
	var got []string
	for _, p := range fsio.Pickups(m.places(), fsio.Scan(m.places()), m.path(".agents/skills/x")) {
		if p.InUse {
			got = append(got, strings.Join([]string{p.Agent.Name, p.Path, p.Call, p.Why}, "|"))
		}
	}
	m.expect("pickups", got, []string{"Claude Code|||it doesn't look in this folder", "Codex|" + m.path(".agents/skills/x") + "|$x|"})
}

func BenchmarkScan5000(b *testing.B) {
	m := newMachine(b)
	body := strings.Repeat("A line of instructions.\n", 300)
	for i := range 5000 {
		m.write(fmt.Sprintf(".agents/skills/s%d/SKILL.md", i), fmt.Sprintf("---\nname: s%d\ndescription: %s\n---\n%s", i, strings.Repeat("Does a thing. ", 20), body))
	}
	m.link(".claude/skills", ".agents/skills")
	for b.Loop() {
		if len(m.scan()) != 5000 {
			b.Fatal("skills are missing")
		}
	}
}
