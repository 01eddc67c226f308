package fsio_test

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skills-tui/agent"
	"skills-tui/fsio"
)

const agentCases = "../testdata/agents/"

// matrixRows returns each case of a group with its six measured cells, in the order of agent.All.
func matrixRows(t *testing.T, group string) map[string][]string {
	data, err := os.ReadFile(agentCases + "matrix.tsv")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string][]string{}
	for line := range strings.Lines(string(data)) {
		if cells := strings.Split(strings.TrimRight(line, "\n"), "\t"); cells[0] == group {
			rows[cells[1]] = cells[2:]
		}
	}
	return rows
}

// arrange lays out a place of the matrix, with a skill named x.
func (m *machine) arrange(place string) {
	const shared, claude = ".agents/skills/x", ".claude/skills/x"
	both := func(base string) { m.skill(base+shared, base+claude) }
	moved := func(dirs ...string) {
		for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "COPILOT_HOME"} {
			m.env[variable] = m.path("../" + variable)
		}
		m.skill(dirs...)
	}
	kind, dir, _ := strings.Cut(place, " ")
	switch place {
	case "link .claude/skills/x -> .agents":
		m.skill(shared)
		m.link(claude, shared)
	case "link .agents/skills/x -> .claude":
		m.skill(claude)
		m.link(shared, claude)
	case "user link ~/.claude/skills/x -> ~/.agents":
		m.skill("~/" + shared)
		m.link("~/"+claude, "~/"+shared)
	case "folder link to outside the repo":
		m.skill("../x")
		m.link(shared, "../x")
		m.link(claude, "../x")
	case "SKILL.md itself is a link":
		m.skill("../x")
		m.link(shared+"/SKILL.md", "../x/SKILL.md")
		m.link(claude+"/SKILL.md", "../x/SKILL.md")
	case "identical copies in .agents and .claude", "clash .agents vs .claude":
		both("")
	case "clash project vs user":
		both("")
		both("~/")
	case "gitignored skill":
		both("")
		m.write(".gitignore", ".agents/\n.claude/\n")
	case "staging beside the root (<dot>/.tmp-z/x)":
		m.skill(".agents/.tmp-z/x", ".claude/.tmp-z/x")
	case "hidden staging, file not yet named SKILL.md":
		m.write(".agents/skills/.tmp/SKILL.md.part", "---\nname: x\ndescription: Text.\n---\n")
		m.write(".claude/skills/.tmp/SKILL.md.part", "---\nname: x\ndescription: Text.\n---\n")
	case "started in a/b: skill at git root":
		m.cwd = "a/b"
		both("")
	case "started in a/b: skill in a/":
		m.cwd = "a/b"
		both("a/")
	case "skill above the git root":
		both("../")
	case "~/.claude/skills while CLAUDE_CONFIG_DIR set":
		moved("~/" + claude)
	case "~/.agents/skills with all four vars set":
		moved("~/" + shared)
	case "whole .claude/skills -> .agents/skills":
		m.skill(shared)
		m.link(".claude/skills", ".agents/skills")
	default:
		switch {
		case kind == "project" || kind == "user":
			m.skill(dir + "/x")
		case place[0] == '$':
			moved("../" + place[1:] + "/x")
		default:
			m.Fatalf("no arrangement for %q", place)
		}
	}
}

func TestEveryMeasuredPlace(t *testing.T) {
	for place, cells := range matrixRows(t, "place") {
		m := newMachine(t)
		m.arrange(place)
		skills := m.scan()
		for i, want := range cells {
			p := agent.All()[i]
			entries := fsio.Entries(skills, p.ID)
			m.expect(place+" for one agent", fsio.Entries(fsio.ScanFor(m.places(), p), p.ID), entries)
			var got []string
			for _, e := range entries {
				switch {
				case place == "clash .agents vs .claude":
					got = append(got, e.Description[:len(".agents")])
				case place != "clash project vs user":
					got = append(got, "load")
				case e.Description[0] == '~':
					got = append(got, "user")
				default:
					got = append(got, "project")
				}
			}
			if s, _ := slices.Concat(skills, []fsio.Installed{{}})[0].Sighting(p.ID); s.Clash == fsio.Either && strings.HasPrefix(place, "clash") && len(got) == 1 {
				got = []string{"either; varies between runs"}
			}
			if len(got) == 0 {
				got = []string{"skip"}
			}
			m.expect(place+" in "+p.Name, strings.Join(got, " + "), want)
		}
	}
}

func TestEveryMeasuredFormat(t *testing.T) {
	m := newMachine(t)
	m.must(os.CopyFS(m.path(".agents/skills"), os.DirFS(agentCases+"format")))
	m.link(".claude/skills", ".agents/skills")
	data, err := os.ReadFile(agentCases + "intended.json")
	m.must(err)
	var intended map[string]struct{ Folder, Want string }
	m.must(json.Unmarshal(data, &intended))

	skills := map[string]fsio.Installed{}
	for _, s := range m.scan() {
		skills[s.Dir] = s
	}
	for name, cells := range matrixRows(t, "format") {
		skill, ok := skills[m.path(".agents/skills/"+intended[name].Folder)]
		if !ok {
			t.Errorf("%s is not listed", name)
		}
		for i, cell := range cells {
			s, found := skill.Sighting(agent.All()[i].ID)
			if v := s.Verdict; !agreesWithCell(cell, found && s.Loads(), v, intended[name].Want) {
				t.Errorf("%s in %s: %+.200v, want %q", name, agent.All()[i].ID, v, cell)
			}
		}
	}
}

func agreesWithCell(cell string, loads bool, v agent.Verdict, meant string) bool {
	if !loads || cell == "skip" {
		return cell == "skip" && (!loads || v.Hidden) // "skip" is any absence from the index
	}
	if got, ok := strings.CutPrefix(cell, "mangled: "); ok {
		onlySpacing := slices.Equal(strings.Fields(got), strings.Fields(meant))
		return v.Description == got && onlySpacing == (v.Status == agent.Loads)
	}
	switch {
	case strings.HasPrefix(cell, "cut to "):
		return v.Status == agent.Altered && v.Cut && cell == "cut to "+strconv.Itoa(len([]rune(v.Description)))
	case v.Status != agent.Loads || v.Hidden != strings.HasPrefix(cell, "not in index"):
		return false
	case cell == "load (when_to_use appended)":
		return v.Description == meant+" - Extra trigger."
	}
	return strings.TrimSpace(v.Description) == strings.TrimSpace(meant)
}
