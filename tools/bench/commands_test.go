package bench

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"skills-tui/provider/providertest"
)

const reply = "=== name ===\nsorted-list\n=== description ===\nSorts a list. Use when the user asks to sort one.\n=== file: SKILL.md ===\n1. Sort it.\n2. Check it.\n=== end ===\n"

// environment has a scripted model that answers at once, so only the program is timed.
func (in input) environment(b *testing.B, handler providertest.Handler) []string {
	server := providertest.New(b, handler)
	return []string{"HOME=" + in.home, "SKILLS_TUI_BASE_URL=" + server.URL, "SKILLS_TUI_MODEL=" + providertest.ModelName}
}

func answer(w *providertest.Response, r providertest.Request) {
	if len(r.Tools) > 0 && r.User() == "sort this" {
		w.Call("read_skill_file", `{"path": "subject/SKILL.md"}`)
	} else {
		w.Text(reply)
	}
}

func BenchmarkCommands(b *testing.B) {
	for _, c := range []struct{ name, args, stdin string }{
		{"version", "--version", ""},
		{"rules", "rules", ""},
		{"check-one", "check .agents/skills/subject", ""},
		{"check-frontmatter", "check --only frontmatter .agents/skills", ""},
		{"check-all", "check .agents/skills", ""},
		{"check-fix", "check --fix --dry-run .agents/skills", ""},
		{"list", "list", ""},
		{"index", "index --agent codex", ""},
		{"show-path", "show --agent opencode .agents/skills/subject -- one two", ""},
		{"show-name", "show --agent opencode subject -- one two", ""},
		{"pack", "pack .agents/skills/subject", ""},
		{"new-template", "new --template --force sort a list", ""},
		{"new", "new --force sort a list", ""},
		{"draft", "draft", `{"idea": "sort a list"}`},
		{"save", "save", `{"overwrite": true, "draft": {"name": "saved", "description": "Sorts. Use when asked.", "body": "Sort it."}}`},
		{"test", "test .agents/skills/subject", ""},
		{"try", "try .agents/skills/subject hello", ""},
		{"restore", "restore", ""},
		{"trust", "trust --revoke", ""},
		{"models", "models", ""},
	} {
		onEachInput(b, c.name, func(b *testing.B, in input) {
			env := in.environment(b, answer)
			for b.Loop() {
				var stderr bytes.Buffer
				cmd := exec.Command(program, strings.Fields(c.args)...)
				cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = in.home, env, strings.NewReader(c.stdin), &stderr
				err := cmd.Run()
				if findings := strings.HasPrefix(c.name, "check") && cmd.ProcessState.ExitCode() == 1; err != nil && !findings {
					b.Fatalf("%v\n%s", err, &stderr)
				}
			}
		})
	}
}
