package validate_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skills-tui/agent"
	"skills-tui/fsio"
	"skills-tui/validate"
)

const casesDir = "../testdata/checks"

func TestCases(t *testing.T) {
	table, err := os.ReadFile(filepath.Join(casesDir, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(table)), "\n")
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, column := range strings.Split(lines[0], "\t") {
			row[column] = strings.Split(line, "\t")[i]
		}
		t.Run(row["case"], func(t *testing.T) { checkCase(t, row) })
	}
}

func checkCase(t *testing.T, row map[string]string) {
	dirs, err := fsio.FindSkills(filepath.Join(casesDir, row["case"]))
	if err != nil || len(dirs) != 1 {
		t.Fatalf("found %v, %v", dirs, err)
	}
	skill, err := fsio.Load(dirs[0])
	if err != nil {
		t.Fatal(err)
	}
	opts := validate.Options{Folder: filepath.Base(dirs[0])}
	report := validate.Check(skill.Draft, opts)

	found := false
	for _, f := range report.Findings {
		if f.Severity == validate.Error && row["verdict"] != "error" || f.Severity == validate.Warning && row["verdict"] == "clean" ||
			row["case"] == "baseline-good" || f.Rule == "agent-load" {
			t.Errorf("unexpected %s: %s", f.Severity, f.Text())
		}
		found = found || f.Rule == row["rule"] && (f.Severity == validate.Error) == (row["verdict"] == "error") &&
			(row["line"] == "-" || row["line"] == strconv.Itoa(f.Line))
	}
	if !found && (row["verdict"] == "warn" || row["verdict"] == "error") {
		t.Errorf("want %s on line %s, got %v", row["rule"], row["line"], report.Findings)
	}
	if want := row["description"]; want != "-" && skill.Draft.Description() != want {
		t.Errorf("the description is %q, want %q", skill.Draft.Description(), want)
	}

	for _, id := range agent.IDs() {
		got := report.Agents[id].Status
		if want, judged := row[string(id)]; judged && want != "-" && want != string(got) {
			t.Errorf("%s: %s, want %s", id, got, want)
		}
		opts.Agents = []agent.ID{id}
		fails := slices.ContainsFunc(validate.Check(skill.Draft, opts).Findings, func(f validate.Finding) bool { return f.Severity == validate.Error })
		if fails != (got == agent.Skipped || row["verdict"] == "error") {
			t.Errorf("for %s, which %s it, an error: %v", id, got, fails)
		}
	}
}
