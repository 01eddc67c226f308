package agent_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skills-tui/agent"
	"skills-tui/draft"
)

func TestTheAgentColumnsOfTheCheckCases(t *testing.T) {
	const checks = "../testdata/checks"
	rows := strings.Split(strings.TrimSpace(readFile(t, checks, "expected.tsv")), "\n")
	columns := strings.Split(rows[0], "\t")
	for _, row := range rows[1:] {
		cells := strings.Split(row, "\t")
		mains, _ := filepath.Glob(filepath.Join(checks, cells[0], "*", "[Ss][Kk][Ii][Ll][Ll].md"))
		if len(mains) != 1 {
			t.Fatalf("%s holds %d skills", cells[0], len(mains))
		}
		d := draft.New(draft.NewFile(filepath.Base(mains[0]), readFile(t, mains[0])))
		for _, p := range measured() {
			v := p.Read(d, filepath.Base(filepath.Dir(mains[0])))
			if want := cells[slices.Index(columns, string(p.ID))]; want != "-" && string(v.Status) != want {
				t.Errorf("%s in %s: %s (%s), want %s", cells[0], p.ID, v.Status, v.Reason, want)
			}
		}
	}
}

func TestVerdictsNameTheirCause(t *testing.T) {
	header := func(fields string) string { return "---\nname: x\n" + fields + "\n---\nBody.\n" }
	sound := func(more string) string { return header("description: Text.\n" + more) }
	for _, c := range []struct {
		id         agent.ID
		text, want string
	}{
		{agent.Claude, sound("# --- guards ---\ndisable-model-invocation: true"), "altered dashes "},
		{agent.Claude, header(`description: "a --- b"`), "altered dashes description"},
		{agent.Claude, header("description: 1.10"), "altered type description"},
		{agent.Claude, header("description: [a, b]"), "altered type description"},
		{agent.Claude, header("description: a -> b"), "altered angle description"},
		{agent.Claude, header("description: #1 tool"), "altered comment description"},
		{agent.Claude, sound("stray words"), "altered yaml description"},
		{agent.Claude, sound("description: Other."), "altered duplicate description"},
		{agent.Claude, sound("description: Text."), "loads  "},
		{agent.Claude, header("description: Text. # a remark"), "loads  "},
		{agent.Claude, header("description: |\n  Two\n  lines."), "loads  "},
		{agent.Codex, "\ufeff" + sound(""), "skipped bom "},
		{agent.Codex, sound("metadata: text"), "skipped type metadata"},
		{agent.Codex, header("description: Use: issue #12"), "altered comment description"},
		{agent.Codex, sound("") + "caf\xe9", "skipped encoding "},
		{agent.Gemini, header("description: \"a \\\"b\\\"\"\nx: a: b"), "altered yaml x"},
		{agent.Gemini, header("description: caf\xe9"), "altered encoding description"},
		{agent.OpenCode, "---\ndescription: Text.\n---\n", "skipped missing name"},
		{agent.Pi, header("description: &more text"), "altered marker description"},
		{agent.Pi, header("description: &d Text.\nlicense: *d"), "loads  "},
		{agent.Pi, sound("argument-hint: [a] [b]"), "skipped yaml argument-hint"},
		{agent.Pi, "\n" + sound(""), "skipped fence "},
		{agent.Copilot, sound("argument-hint: [a]"), "skipped type argument-hint"},
		{agent.Copilot, header("license: MIT"), "altered missing description"},
		{agent.Copilot, header("description: " + strings.Repeat("😀", 513)), "skipped length description"},
		{agent.Cursor, "---\nname: y\ndescription: Text.\n---\n", "skipped folder name"},
		{agent.Crush, header("description: " + strings.Repeat("字", 342)), "skipped length description"},
		{agent.Crush, sound("metadata:\n  a:\n    b: c"), "skipped type metadata"},
		{agent.Alisio, "---\nname: X\ndescription: Text.\n---\n", "skipped name name"},
		{agent.Alisio, sound("") + strings.Repeat("a", 64<<10), "skipped size "},
		{agent.Upload, sound("version: 1"), "skipped unknown-key version"},
		{agent.Upload, header("description: a <b>"), "skipped angle description"},
	} {
		v := profile(t, c.id).Read(skill(c.text), "x")
		if got := string(v.Status) + " " + string(v.Cause) + " " + v.Key; got != c.want || (v.Reason == "") != (v.Status == agent.Loads) {
			t.Errorf("%s on %.70q: %q (%s), want %q", c.id, c.text, got, v.Reason, c.want)
		}
	}
}

func TestEveryAgentLoadsThePortableForm(t *testing.T) {
	const description = `Builds "X": a #1 report --- with \ and 字.`
	d, err := draft.FromSpec(draft.Spec{Name: "x", Description: description, Metadata: map[string]any{"version": "1.0"}, Body: "Body.\n"})
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range agent.All() {
		if v := p.Read(d, ""); v != (agent.Verdict{Status: agent.Loads, Name: "x", Description: description}) {
			t.Errorf("%s: %+v", p.ID, v)
		}
		if v := p.Read(draft.Draft{}, "x"); v.Cause != agent.CauseNoFile {
			t.Errorf("%s with no files: %+v", p.ID, v)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range records[oddity](f, "oddities.jsonl") {
		f.Add(c.Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d := skill(text)
		for _, p := range agent.All() {
			if v := p.Read(d, "x"); (v.Status == agent.Loads) != (v.Cause == "") || (v.Cause == "") != (v.Reason == "") {
				t.Errorf("%s: %+v", p.ID, v)
			}
		}
		for _, power := range agent.Powers(d) {
			if power.Line < 1 || power.Line > strings.Count(text, "\n")+1 {
				t.Errorf("%+v is on no line", power)
			}
		}
	})
}

func TestRootsFollowTheEnvironment(t *testing.T) {
	top := t.TempDir()
	at := func(path string) string { return filepath.Join(top, path) }
	vars := map[string]string{"GEMINI_CLI_HOME": at("g"), "PI_CODING_AGENT_DIR": at("p"), "CRUSH_SKILLS_DIR": at("c")}
	env := agent.Env{Home: top, Cwd: at("a/b"), Project: at("a/b"), NoRepo: true, Getenv: func(name string) string { return vars[name] }}
	for id, want := range map[agent.ID]string{
		agent.Claude: "/.claude/skills /a/b/.claude/skills /a/.claude/skills",
		agent.Codex:  "/a/b/.codex/skills /a/b/.agents/skills /.agents/skills /.codex/skills",
		agent.Gemini: "/a/b/.agents/skills /a/b/.gemini/skills /g/.agents/skills /g/.gemini/skills",
		agent.Pi:     "/a/b/.pi/skills /a/b/.agents/skills /a/.agents/skills /.agents/skills /p/skills",
		agent.Crush:  "/a/b/.agents/skills /a/b/.crush/skills /a/b/.claude/skills /a/b/.cursor/skills /c",
		agent.Upload: "",
	} {
		var got []string
		for _, root := range profile(t, id).Roots(env) {
			got = append(got, strings.ReplaceAll(strings.TrimPrefix(root.Path, top), string(os.PathSeparator), "/"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %v, want %s", id, got, want)
		}
	}
}
