package tui_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"skills-tui/provider/providertest"
	"skills-tui/tui/termtest"
)

func TestFirstRunReachesASavedTemplate(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	term := m.start()
	term.WaitFor("Set up a model", "No model is set up yet")
	term.Press("ctrl+t")
	term.WaitFor("Say what the skill should do first")
	term.Type("Summarise server logs")
	term.Press("tab", "down", "ctrl+t")
	term.WaitFor("[Review]", "no model wrote it", "Saves to ~/.agents/skills/summarise-server-logs/")
	term.Press("s")
	term.WaitFor("Saved summarise-server-logs")
	wantAll(t, "the skill", m.read(".agents/skills/summarise-server-logs/SKILL.md"), `name: "summarise-server-logs"`, "Use when", "\n1. ")
}

func TestArrowsPassOverTheScope(t *testing.T) {
	t.Parallel()
	term := newMachine(t).start()
	term.WaitFor("● Project", "○ Global")
	term.Press("down", "down")
	term.WaitFor("› Material", "● Project")
}

func TestGoingBackToDescribeKeepsTheDraft(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.model(providertest.Say(budgetReply))
	term := m.generateBudget()
	term.Press("alt+r") // one esc too many, and then the key that revises
	term.WaitFor("Start over?")
	term.Press("v")
	term.WaitFor("[Review]", "# Budget report")
	if n := len(server.Requests()); n != 1 {
		t.Errorf("%d calls were made", n)
	}
}

// modelList serves a list of models, and records the key of each request.
func modelList(t *testing.T, status int, names ...string) (url string, keys func() []string) {
	var mu sync.Mutex
	var seen []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		seen = append(seen, r.Header.Get("Authorization"))
		mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, `{"data":[{"id":"%s"}]}`, strings.Join(names, `"},{"id":"`))
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1", func() []string { mu.Lock(); defer mu.Unlock(); return seen }
}

func giveAddress(term *termtest.Terminal, url string) {
	term.WaitFor("Set up a model: provider")
	term.Type("compatible\r" + url)
}

func TestModelSetup(t *testing.T) {
	t.Parallel()
	const key = "sk-proj-Zq83hfKd02LmXv71PbRt64WcYs59NgJe"
	m := newMachine(t)
	url, keys := modelList(t, 200, "large-70b", "tiny-7b", "medium-30b")
	term := m.start()
	term.WaitFor("ctrl+r set up a model")
	term.Press("ctrl+r")
	giveAddress(term, url)
	term.Press("tab")
	term.Paste(key) // into the field for a variable's name, by mistake
	term.WaitFor("› Or paste a key", "********")
	if len(keys()) > 0 {
		t.Fatal("it connected before it was asked to")
	}
	term.Press("enter", "enter")
	term.WaitFor("large-70b", "3 models")
	term.Type("tiny")
	term.WaitGone("large-70b")
	term.Press("enter")
	term.WaitFor("Generate with tiny-7b")

	if keys()[0] != "Bearer "+key {
		t.Errorf("the server got %q", keys())
	}
	wantNone(t, "the terminal", term.Raw(), key[8:20])
	holders := 0
	for path, text := range m.filesBelow("") {
		if info, err := os.Stat(path); err == nil && strings.Contains(text, key) {
			if holders++; info.Mode().Perm() != 0o600 {
				t.Errorf("%s has mode %v", path, info.Mode())
			}
		}
	}
	if holders != 1 {
		t.Errorf("the key is in %d files", holders)
	}

	broken, _ := modelList(t, 404)
	term.Press("ctrl+p")
	term.Type("switch or set\r")
	term.WaitFor("[Models]")
	term.Type("another\r")
	giveAddress(term, broken)
	term.Press("ctrl+s")
	term.WaitFor("404", "Type a model's name anyway")
	term.Type("my-own\r")
	term.WaitFor("Generate with my-own")

	term.Press("ctrl+p")
	term.Type("switch or set\rtiny\r")
	term.WaitFor("Generate with tiny-7b")
	m.start().WaitFor("Generate with tiny-7b")
}

func TestMoreOptionsAndQuestionsReachTheModel(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.model(providertest.Say("1. Which bank is it?\n2. What does done look like?\n"), providertest.Say(budgetReply))
	term := m.start("--scope", "global")
	term.WaitFor("Generate with")
	term.Type(budgetIdea + "\t\t\t\r\twhere did my money go\t\t\t\t \t\r")
	term.WaitFor("[Behaviour]", "ignore both")
	term.Type(" \t[month]")
	term.Press("esc")
	term.WaitFor("only the user invokes it, argument-hint")
	term.Press("ctrl+r")
	term.WaitFor("Which bank is it?", "What does done look like?", "ctrl+s generate")
	term.Type("Northern Mutual\r\r\r")
	term.WaitFor("[Review]", "enter edit")
	sent := server.Wait(2)[1].Prompt()
	wantAll(t, "the prompt", sent, "where did my money go", "Which bank is it?", "Northern Mutual")
	term.Press("s")
	term.WaitFor("Saved budget-report")
	wantAll(t, "the skill", m.read(globalBudget+"SKILL.md"), "disable-model-invocation: true", "[month]")
	wantAll(t, "Codex's policy", m.read(globalBudget+"agents/openai.yaml"), "allow_implicit_invocation: false")
}

func TestMaterial(t *testing.T) {
	t.Parallel()
	const token = "ghp_Zq83hfKd02LmXv71PbRt64WcYs59NgJeA1b2"
	m := newMachine(t)
	m.write("project/given.md", "Given by flag.")
	m.write("project/deploy-runbook.md", "Picked by hand, with "+token)
	m.write("project/docs/style.md", "From the folder.")
	m.write("project/docs/.env", "PASSWORD=hunter2")
	server := m.model(providertest.Say(budgetReply))
	term := m.startInShell(`echo 'Piped in.' | "$0" --from given.md --from -`)
	term.WaitFor("2 sources")
	term.Type(budgetIdea)
	term.Press("ctrl+f")
	term.Type("\rdeploy\r") // typed ahead: its d must not remove a source
	term.WaitFor("[Material]", "deploy-runbook.md", "given.md", "standard input")
	term.Type("\rdocs\r\r")
	term.WaitFor("docs/style.md", "left out")
	term.Paste("Pasted\ntext.")
	term.WaitFor("pasted text")
	term.Press("d")
	term.WaitGone("given.md")
	term.Press("u", "w")
	term.WaitFor("What will be sent to 127.0.0.1", "given.md", "Estimated tokens", "1 credential will be masked")
	if len(server.Requests()) > 0 {
		t.Fatal("something was sent before Generate")
	}
	term.Press("enter", "ctrl+c", "ctrl+r")
	sent := server.Wait(1)[0].Prompt()
	wantAll(t, "the prompt", sent, "Given by flag.", "Piped in.", "Picked by hand", "From the folder.", "Pasted\ntext.")
	wantNone(t, "the prompt", sent, token, "hunter2")
	term.WaitFor("enter edit")
	term.Press("q")
	term.WaitExit()
}
