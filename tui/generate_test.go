package tui_test

import (
	"net/http"
	"strings"
	"testing"

	"skills-tui/provider"
	"skills-tui/provider/providertest"
	"skills-tui/tui/termtest"
)

func (m *machine) startGenerating() *termtest.Terminal {
	m.t.Helper()
	term := m.start("--scope", "global")
	term.WaitFor("Generate with")
	term.Type(budgetIdea)
	term.Press("ctrl+r")
	return term
}

func TestACutOffReplyIsContinuedEvenAfterQuitting(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	last := strings.Index(budgetReply, "=== file: references")
	arrived, _, _ := strings.Cut(budgetReply, " and travel")
	m.model(providertest.CutOff(arrived), providertest.Say(budgetReply[last:]))
	term := m.startGenerating()
	term.WaitFor("No complete draft", "cut off", "·  Validating", "c continue")
	term.Press("v")
	term.WaitFor("[Review]", "reply was cut off")
	term.Press("s")
	term.WaitFor("Not saved")
	term.Press("q")
	term.WaitExit()

	term = m.start()
	term.WaitFor("Enter resumes")
	term.Press("enter")
	term.WaitFor("c continue")
	term.Press("c")
	term.WaitFor("[Review]", "Nothing to report", "s save")
	m.saveExpecting(term, globalBudget+"references/categories.md", "Rent, food and travel.\n")
}

func TestARetryIsVisibleAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.model(func(w *providertest.Response, _ providertest.Request) {
		w.Header().Set("Retry-After", "25")
		w.Fail(http.StatusTooManyRequests, "slow down")
	})
	term := m.startGenerating()
	term.WaitFor("slow down", "25s")
	term.Press("ctrl+c")
	term.WaitFor("[Describe]", budgetIdea, "Cancelled")
	if n := len(server.Requests()); n != 1 {
		t.Errorf("%d calls were made", n)
	}
}

func TestTheRepairRoundIsVisible(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	repair, release := gated("=== file: references/kinds.md ===\nRent.\n=== end ===\n")
	server := m.model(providertest.Say(strings.Replace(budgetReply, "3. Check", "3. See [kinds](references/kinds.md) and check", 1)), repair)
	term := m.startGenerating()
	term.WaitFor("Asking the model to repair it")
	wantNone(t, "the screen", term.Screen(), "✓  Validating")
	release()
	term.WaitFor("[Review]", "Nothing to report", " out; ")
	wantAll(t, "the repair's prompt", server.Wait(2)[1].Prompt(), "references/kinds.md is not in this skill")
}

func TestCancelUnderAFlood(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	over, hungUp := make(chan struct{}), make(chan struct{})
	close(over)
	m.model(func(w *providertest.Response, _ providertest.Request) {
		defer close(hungUp)
		w.Text("=== file: SKILL.md ===\n")
		for sent := 0; sent < 1<<20 && w.Hold(over); sent += 1000 {
			w.Text(strings.Repeat("and more\n\n", 100))
		}
		w.Hold(nil)
	})
	term := m.startGenerating()
	term.WaitFor("and more", "KB received")
	term.Press("ctrl+c")
	term.Type(" again")
	term.WaitFor("[Describe]", budgetIdea+" again")
	<-hungUp
}

func TestADraftArrivesBehindWhatIsOpen(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	reply, release := gated(budgetReply)
	m.model(reply)
	term := m.startGenerating()
	term.WaitFor("waiting for the model")
	term.Press("M")
	giveAddress(term, "http://127.0.0.1:1/half")
	term.WaitFor("1/half")
	release()
	term.WaitFor("Your draft has arrived")
	term.Type("-typed")
	term.WaitFor("[Review]", "1/half-typed")
}

func TestTheScreensWithRealServers(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(testing.TB) provider.Config{
		"llama.cpp": func(t testing.TB) provider.Config { return providertest.LlamaCpp(t, budgetReply) },
		"Ollama":    func(t testing.TB) provider.Config { return providertest.Ollama(t, budgetReply) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config, m := start(t), newMachine(t)
			term := m.startIn(termtest.Options{Timeout: 2 * config.IdleTimeout}, "--scope", "global")
			term.WaitFor("Set up a model")
			term.Type(budgetIdea)
			term.Press("ctrl+r")
			term.Type(name + "\r")
			term.WaitFor("Set up a model: "+name, "BROWSE")
			term.Press("tab", "ctrl+u")
			term.Type(config.BaseURL)
			term.Press("ctrl+s")
			term.WaitFor("1 model at")
			term.Press("enter")
			term.WaitFor("Generate with " + providertest.ModelName)
			term.Press("ctrl+r")
			term.WaitUntil("the call is over", func() bool {
				return strings.Contains(term.Screen(), "Tokens: ") || strings.Contains(term.Screen(), "r retry")
			})
			if strings.Contains(term.Screen(), "No complete draft") {
				t.Fatalf("the call failed:\n%s", term.Screen())
			}
			term.WaitFor("[Review]", "enter edit", "Nothing to report")

			// The model recites the same reply, so the revision takes this edit back out.
			term.Press("enter", "end")
			term.Type(" for March")
			requestChange(term, "as it was")
			term.WaitFor("- # Budget report for March", "space reject")
			term.Press("space", "s")
			term.WaitFor("Saved budget-report")
			wantAll(t, "the skill", m.read(globalBudget+"SKILL.md"), "# Budget report for March\n", "3. Check the totals")
		})
	}
}
