package agent

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"skills-tui/draft"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/agents.md")

// TestDocsMatchTheProfiles holds each table between "<!-- NAME -->" and the next blank line to what the code says.
func TestDocsMatchTheProfiles(t *testing.T) {
	const page = "../docs/agents.md"
	data, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	have := strings.ReplaceAll(string(data), "\r\n", "\n")
	want := have
	for name, rows := range map[string][][]string{
		"agents": agentRows(), "folders": folderRows(), "forms": formRows(), "limits": limitRows(), "fields": fieldRows(),
	} {
		mark := "<!-- generated: " + name + " -->\n"
		before, rest, ok := strings.Cut(want, mark)
		if !ok {
			t.Fatalf("%s lacks %s", page, mark)
		}
		_, after, _ := strings.Cut(rest, "\n\n")
		want = before + mark + table(rows) + "\n" + after
	}
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := gocmp.Diff(want, have); diff != "" {
		t.Errorf("%s has drifted; run go test ./agent -update (-want +have):\n%s", page, diff)
	}
}

func table(rows [][]string) string {
	var out strings.Builder
	for i, row := range rows {
		out.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			out.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return out.String()
}

func code(s string) string { return "`" + s + "`" }

func agentRows() [][]string {
	rows := [][]string{{"ID", "Agent", "Profile", "A new skill in a running session", "Call it with"}}
	for _, p := range All() {
		call := ""
		if p.Invoke != "" {
			call = code(p.Invoke + "NAME")
		}
		rows = append(rows, []string{code(string(p.ID)), p.Name, p.Source, p.Reload, call})
	}
	return rows
}

func folderRows() [][]string {
	rows := [][]string{{"Agent", "Folders", "Search", "Two skills with one name"}}
	for _, p := range All() {
		var folders []string
		for _, pl := range p.places {
			folders = append(folders, pl.words())
		}
		clash := map[Clash]string{FirstWins: "the first here wins", BothListed: "both are listed", Unpredictable: "either", LastPathWins: "the path that sorts last wins"}
		if len(folders) > 0 {
			rows = append(rows, []string{p.Name, strings.Join(folders, "<br>"), p.Layout.words(), clash[p.Layout.Clash]})
		}
	}
	return rows
}

func (p place) words() string {
	under := func(base string) string { return code(strings.TrimSuffix(base+"/"+p.dir, "/")) }
	text := under(strings.TrimSuffix("~/"+p.base, "/"))
	switch {
	case p.reach != userWide:
		text = code(p.dir) + map[reach]string{inCwd: " here", atEnds: " here and at the root", toRepoRoot: " up to the root", toTop: " upwards"}[p.reach]
	case p.onlyVar:
		text = under("$" + p.variable)
	case p.variable != "":
		text += " or " + under("$"+p.variable)
	}
	if p.offVar != "" {
		text += " unless " + code(p.offVar) + " is set"
	}
	return text
}

func (l Layout) words() string {
	words := []string{cmp.Or(map[int]string{0: "any depth", 1: "one level"}[l.Depth], fmt.Sprint(l.Depth, " levels"))}
	for _, habit := range []struct {
		has  bool
		text string
	}{{l.IntoSkills, "inside skills too"}, {l.Hidden, "hidden folders too"}, {l.SkipsLinks, "no linked folders"}, {l.IgnoreFiles, "obeys ignore files"}} {
		if habit.has {
			words = append(words, habit.text)
		}
	}
	return strings.Join(words, ", ")
}

func formRows() [][]string {
	const name, description = "---\nname: x\n", "description: Text.\n"
	sound := name + description + "---\nBody.\n"
	rows := [][]string{{"SKILL.md has"}}
	for _, id := range IDs() {
		rows[0] = append(rows[0], string(id))
	}
	forms := [][2]string{
		{"a byte order mark", bom + sound}, {"a blank first line", "\n" + sound},
		{"no name", "---\n" + description + "---\nBody.\n"}, {"no description", name + "---\nBody.\n"},
	}
	for _, value := range []string{"Use when: asked", "Fixes #12", `"a --- b"`, `"C:\dir"`, "[beta] Text", "a <b>", "1.10"} {
		forms = append(forms, [2]string{code("description: " + value), name + "description: " + value + "\n---\nBody.\n"})
	}
	for _, line := range []string{"argument-hint: [a]", "argument-hint: [a] [b]", "metadata: text", "user-invocable: no"} {
		forms = append(forms, [2]string{code(line), name + description + line + "\n---\nBody.\n"})
	}
	for _, form := range forms {
		row := []string{form[0]}
		for _, p := range All() {
			row = append(row, strings.TrimPrefix(string(p.Read(draft.New(draft.NewFile(draft.MainFile, form[1])), "x").Status), string(Loads)))
		}
		rows = append(rows, row)
	}
	return rows
}

func limitRows() [][]string {
	amount := func(how string, n int, of unit) string {
		if n == 0 {
			return ""
		}
		return strings.TrimSpace(fmt.Sprint(how, " ", n, " ", of))
	}
	rows := [][]string{{"Agent", "Description", "SKILL.md", "Room in the index", "Note"}}
	for _, p := range All() {
		skips, cuts := p.parser.description.limit, p.listing.limit
		row := []string{
			amount("skipped over", skips.most, skips.unit) + amount("cut at", cuts.most, cuts.unit),
			amount("skipped over", int(p.parser.maxBytes), utf8Bytes), amount("", p.listing.room(), characters), p.listing.note,
		}
		if strings.Join(row, "") != "" {
			rows = append(rows, append([]string{p.Name}, row...))
		}
	}
	return rows
}

func fieldRows() [][]string {
	rows := [][]string{{"Field", "Value", "Meaning", "Acted on by"}}
	for _, f := range Fields() {
		agents := strings.Join(Names(f.Agents), ", ")
		if len(f.Agents) == len(All()) {
			agents = "all"
		}
		rows = append(rows, []string{code(f.Key), cmp.Or(strings.Join(f.Values, ", "), string(f.Type)), f.Help, cmp.Or(agents, "none")})
	}
	return rows
}
