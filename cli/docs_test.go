package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"skills-tui/provider/providertest"
)

// TestExamplesInTheDocsRun runs each page's examples in order, in a project that
// has the skills and files they name. Each must succeed.
func TestExamplesInTheDocsRun(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples are for a POSIX shell")
	}
	pages, _ := filepath.Glob("../docs/*.md")
	examples := map[string]string{}
	for _, page := range append(pages, "../README.md") {
		examples[filepath.Base(page)] = codeBlocks(readFile(t, page))
	}
	for _, cmd := range Command().Commands() {
		examples["help-"+cmd.Name()] = cmd.Example
	}
	dir, total := t.TempDir(), 0
	for name, text := range examples {
		var script strings.Builder
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "skills-tui ") || strings.Contains(line, "| skills-tui ") {
				fmt.Fprintf(&script, "example '%s'\n", strings.ReplaceAll(line, "'", "''"))
				total++
			}
		}
		if script.Len() > 0 {
			text := strings.Replace(readFile(t, "testdata/examples.txtar"), "# EXAMPLES\n", script.String(), 1)
			if err := os.WriteFile(filepath.Join(dir, name+".txtar"), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	if total < 30 {
		t.Fatalf("found only %d examples", total)
	}
	testscript.Run(t, testscript.Params{Dir: dir, Cmds: scriptCommands{"example": runExample}, Setup: func(env *testscript.Env) error {
		server := providertest.Start(exampleModel)
		env.Defer(server.Close)
		env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
		env.Setenv("SKILLS_TUI_BASE_URL", server.URL)
		env.Setenv("SKILLS_TUI_MODEL", providertest.ModelName)
		return nil
	}})
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// codeBlocks returns the lines of a page that are indented, or fenced as sh.
func codeBlocks(page string) string {
	var code strings.Builder
	fenced := false
	for line := range strings.Lines(page) {
		if strings.HasPrefix(line, "```") {
			fenced = line == "```sh\n"
		} else if fenced || strings.HasPrefix(line, "    ") {
			code.WriteString(line)
		}
	}
	return code.String()
}

// runExample fills in what only a reader could know: their provider, their model and a backup's ID.
func runExample(ts *testscript.TestScript, _ bool, args []string) {
	line := strings.NewReplacer(
		"--provider ollama", "--provider custom",
		"MODEL", providertest.ModelName,
		"3fa9c2d1", `"$(skills-tui restore --json | sed -n 's/.*"id": "\(.*\)".*/\1/p' | head -n 1)"`,
	).Replace(args[0])
	ts.Check(ts.Exec("sh", "-c", line))
}

// exampleModel drafts a new skill each time, reads budget-report when asked about money, and passes every answer.
func exampleModel(w *providertest.Response, r providertest.Request) {
	switch {
	case len(r.Tools) > 0 && len(r.Messages) == 1 && strings.Contains(r.User(), "money"):
		w.Call("read_skill_file", `{"path": "budget-report/SKILL.md"}`)
	case strings.Contains(r.System, "=== end ==="):
		w.Text(fmt.Sprintf("=== name ===\nexample-%d\n=== description ===\nDoes the job. Use when the user asks for the job.\n"+
			"=== file: SKILL.md ===\n1. Do it.\n2. Check it.\n=== end ===\n", r.Index))
	case strings.Contains(r.Prompt(), "Gives a total"):
		w.Text(`[{"number": 1, "verdict": "pass", "evidence": "The total is 12"}]`)
	default:
		w.Text("The total is 12.")
	}
}
