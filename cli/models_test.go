package cli

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"skills-tui/provider/providertest"
)

func TestModelCommands(t *testing.T) {
	runScripts(t, "models", scriptCommands{"standin": startStandIn})
}

// startStandIn is "standin [STATUS|mute]". It points the program at a model that
// works, that always fails with a status, or that never calls a tool.
func startStandIn(ts *testscript.TestScript, _ bool, args []string) {
	handler := providertest.Handler(evalStandIn)
	if len(args) > 0 {
		handler = providertest.Say("Sure.")
		if status, err := strconv.Atoi(args[0]); err == nil {
			handler = providertest.Fail(status, "no luck")
		}
	}
	marker := ts.MkAbs("called")
	server := providertest.Start(func(w *providertest.Response, r providertest.Request) {
		_ = os.WriteFile(marker, nil, 0o600) // scripts check that it exists
		handler(w, r)
	})
	ts.Defer(server.Close)
	ts.Setenv("SKILLS_TUI_BASE_URL", server.URL)
	ts.Setenv("SKILLS_TUI_MODEL", providertest.ModelName)
}

// evalStandIn reads a skill only if the index holds the first word of the query.
func evalStandIn(w *providertest.Response, r providertest.Request) {
	word, _, _ := strings.Cut(r.User(), " ")
	switch {
	case strings.Contains(r.System, "test queries"):
		w.Text(`[{"query":"budget for May","should_trigger":true},{"query":"budget for June","should_trigger":true},
			{"query":"invoice for May","should_trigger":false},{"query":"invoice for June","should_trigger":false}]`)
	case strings.Contains(r.System, "improve the description"):
		w.Text("Builds a budget. Use when the user asks for one.")
	case strings.Contains(r.System, "You grade") && strings.Contains(r.User(), "Twelve"):
		w.Text(`[{"number":1,"verdict":"pass","evidence":"Twelve"},{"number":2,"verdict":"fail","reason":"no chart"}]`)
	case strings.Contains(r.System, "You grade"):
		w.Text(`[{"number":1,"verdict":"fail"},{"number":2,"verdict":"fail"}]`)
	case word == "unlucky":
		w.Fail(400, "no luck")
	case len(r.Messages) > 1:
		w.Text("Twelve euros.\x1b[2J")
	case len(r.Tools) > 0 && (word == "Use" || strings.Contains(r.System, word) || strings.Contains(r.System, "has chosen")):
		w.Call("read_skill_file", `{"path":"ledger/SKILL.md"}`)
	default:
		w.Text("No idea.")
	}
}
