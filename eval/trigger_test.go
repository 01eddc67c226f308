package eval_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"skills-tui/draft"
	"skills-tui/eval"
	"skills-tui/provider"
	"skills-tui/provider/providertest"
)

func TestTheScoreFollowsTheDescription(t *testing.T) {
	test, _ := testOf(t, sharp, chooses)
	report, err := test.Run(t.Context(), nil)
	if err != nil || counts(report) != [3]int{20, 0, 0} || report.Note() != "" || !slices.Equal(report.Results[1].TakenBy, []string{"billing"}) {
		t.Errorf("sharp: %+v, %v", report, err)
	}
	if report.Stale(test.Draft.WithBody("Other steps.\n")) || !report.Stale(skill(t, vague)) {
		t.Error("results go stale with the description, and not with the body")
	}

	test, _ = testOf(t, vague, chooses)
	report, err = test.Run(t.Context(), nil)
	if err != nil || counts(report) != [3]int{10, 10, 0} || !strings.Contains(report.Note(), "- sum my spending for week 0") {
		t.Errorf("vague: %+v, %v", report, err)
	}
}

func TestNamesOnlySendsNoDescription(t *testing.T) {
	test, server := testOf(t, sharp, chooses)
	test.NamesOnly = true
	report, err := test.Run(t.Context(), nil)
	if err != nil || counts(report) != [3]int{10, 10, 0} || report.Control != eval.ControlPassed || report.Stale(skill(t, vague)) {
		t.Errorf("got %+v, %v", report, err)
	}
	for _, r := range server.Requests() {
		if strings.Contains(r.Body, "budget") || strings.Contains(r.Body, "Sends an") {
			t.Fatalf("sent %s", r.Body)
		}
	}
}

type modelFunc func(context.Context, provider.Request, func(provider.Event)) (provider.Reply, error)

func (f modelFunc) Stream(ctx context.Context, req provider.Request, on func(provider.Event)) (provider.Reply, error) {
	return f(ctx, req, on)
}

// inRounds runs a test on a model whose every call takes one tick of synctest's
// clock, and returns how many calls began in each round.
func inRounds(t *testing.T, before func(round int, on func(provider.Event))) (report eval.Report, rounds []int) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		start := time.Now()
		model := modelFunc(func(_ context.Context, _ provider.Request, on func(provider.Event)) (provider.Reply, error) {
			round := int(time.Since(start) / time.Second)
			mu.Lock()
			if round == len(rounds) {
				rounds = append(rounds, 0)
			}
			rounds[round]++
			mu.Unlock()
			time.Sleep(time.Second / 2)
			before(round, on)
			time.Sleep(time.Second / 2)
			on(provider.Event{Kind: provider.ToolCalled, Call: provider.ToolCall{Name: "read_skill_file", Arguments: `{"path":"ledger/SKILL.md"}`}})
			return provider.Reply{Finish: provider.Tools}, nil
		})
		var err error
		if report, err = (eval.Test{Model: model, Skill: eval.Skill{Draft: skill(t, sharp)}, Queries: twenty()}).Run(t.Context(), nil); err != nil {
			t.Error(err)
		}
	})
	return report, rounds
}

func TestTwentyQueriesTakeFortyCallsInFiveRounds(t *testing.T) {
	report, rounds := inRounds(t, func(int, func(provider.Event)) {})
	if report.Calls != 40 || !slices.Equal(rounds, []int{8, 8, 8, 8, 8}) {
		t.Errorf("%d calls, in rounds of %v", report.Calls, rounds)
	}
	if got := (eval.Test{Queries: twenty()}).Estimate().String(); got != "40 to 61 calls" {
		t.Error(got)
	}
}

func TestARateLimitSlowsTheTestForAWhile(t *testing.T) {
	report, rounds := inRounds(t, func(round int, on func(provider.Event)) {
		if round == 0 {
			on(provider.Event{Kind: provider.Retry, RateLimited: true})
		}
	})
	if report.Calls != 40 || rounds[1] > 4 || slices.Max(rounds[2:]) <= rounds[1] {
		t.Errorf("%d calls, in rounds of %v", report.Calls, rounds)
	}
}

func TestAFailedCallIsNeverAMiss(t *testing.T) {
	test, _ := testOf(t, sharp, func(w *response, r request) {
		switch {
		case r.Index%6 == 0 || strings.HasSuffix(r.User(), "spending for week 4"):
			w.Fail(400, "no luck")
		case r.Index%6 == 3:
			w.Text("Let me")
			w.Drop()
		default:
			chooses(w, r)
		}
	})
	report, err := test.Run(t.Context(), nil)
	if err != nil || report.Count(eval.Failed) != 0 || report.Count(eval.Pending) != 0 || report.Count(eval.Passed) < 10 {
		t.Errorf("got %v, %v", counts(report), err)
	}
	for _, r := range report.Results {
		if r.ShouldTrigger && r.Triggered != r.Runs {
			t.Errorf("a miss: %+v", r)
		}
	}
	if never := report.Results[8]; never.Outcome != eval.NoResult || never.Runs != 0 || !strings.Contains(never.Error, "no luck") {
		t.Errorf("got %+v", never)
	}
}

func TestASplitQueryGetsAThirdRun(t *testing.T) {
	reads := func(w *response, _ request) { read(w, "ledger/SKILL.md") }
	for outcome, third := range map[eval.Outcome]providertest.Handler{eval.Passed: reads, eval.Failed: providertest.Say("No.")} {
		test, _ := testOf(t, sharp, reads, providertest.Say("No."), third)
		test.Queries = test.Queries[:1]
		if report, _ := test.Run(t.Context(), nil); report.Results[0].Outcome != outcome || report.Calls != 3 {
			t.Errorf("got %+v", report)
		}
	}
}

func TestOneRun(t *testing.T) {
	turn := func(r request) int { return len(r.Messages) / 2 }
	for name, c := range map[string]struct {
		model   providertest.Handler
		outcome eval.Outcome
		says    string
	}{
		"hangs up once it has read": {func(w *response, _ request) { read(w, "./ledger/SKILL.md"); w.Hold(nil) }, eval.Passed, ""},
		"after a preamble":          {func(w *response, _ request) { w.Text("I'll look at the skill."); read(w, "ledger/SKILL.md") }, eval.Passed, ""},
		"second of several":         {func(w *response, _ request) { read(w, "billing/SKILL.md"); read(w, "ledger/SKILL.md") }, eval.Passed, ""},
		"a longer name":             {func(w *response, _ request) { read(w, "ledger-two/SKILL.md") }, eval.NoResult, "name no skill"},
		"malformed, then mended": {func(w *response, r request) {
			if turn(r) == 0 {
				w.Call("read_skill_file", `{path: ledger`)
			} else if strings.Contains(r.Prompt(), "must be JSON") {
				read(w, "ledger/SKILL.md")
			}
		}, eval.Passed, ""},
		"always malformed":      {func(w *response, _ request) { w.Call("read_skill_file", `{"path": 7}`) }, eval.NoResult, "name no skill"},
		"a call as text":        {providertest.Say(providertest.CallText("read_skill_file", `{"path": "ledger/SKILL.md"}`)), eval.NoResult, "as text"},
		"cut off by a limit":    {providertest.CutOff("Let me"), eval.NoResult, "max_tokens"},
		"another skill took it": {func(w *response, _ request) { read(w, "billing/SKILL.md") }, eval.Failed, ""},
		"hangs up on an answer": {func(w *response, r request) {
			if strings.Contains(r.User(), "Use the ledger skill") {
				read(w, "ledger/SKILL.md")
			}
			w.Text(strings.Repeat("An answer. ", 100))
			w.Hold(nil)
		}, eval.Failed, ""},
	} {
		t.Run(name, func(t *testing.T) {
			test, _ := testOf(t, sharp, c.model)
			test.Queries, test.Runs = test.Queries[:1], 1
			report, err := test.Run(t.Context(), nil)
			if got := report.Results[0]; err != nil || got.Outcome != c.outcome || !strings.Contains(got.Error, c.says) {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestAModelThatCannotCallToolsGivesNoScore(t *testing.T) {
	test, _ := testOf(t, sharp, providertest.Say("Sure."))
	report, err := test.Run(t.Context(), nil)
	failure, ok := errors.AsType[*provider.Error](err)
	if !ok || failure.Kind != provider.NoTools || counts(report) != [3]int{0, 0, 20} || report.Calls != 41 {
		t.Errorf("got %v in %d calls, %v", counts(report), report.Calls, err)
	}
}

func TestAHopelessTestEndsEarly(t *testing.T) {
	for status, most := range map[int]int{401: eval.MaxParallel, 400: 4 * eval.MaxParallel} {
		test, server := testOf(t, sharp, providertest.Fail(status, "no"))
		report, err := test.Run(t.Context(), nil)
		if _, ok := errors.AsType[*provider.Error](err); !ok || len(server.Requests()) > most || report.Count(eval.Failed) > 0 {
			t.Errorf("%d: %d requests, %v", status, len(server.Requests()), err)
		}
	}
}

func TestCancelKeepsTheResultsSoFar(t *testing.T) {
	test, _ := testOf(t, sharp, func(w *response, r request) {
		if !strings.HasSuffix(r.User(), "week 0") {
			w.Hold(nil)
		}
		chooses(w, r)
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	report, err := test.Run(ctx, func(r eval.Report) {
		if r.Count(eval.Passed) == 2 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || counts(report) != [3]int{2, 0, 0} || slices.ContainsFunc(report.Results, func(r eval.Result) bool { return r.Errors+r.Running > 0 }) {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestNoCredentialIsSent(t *testing.T) {
	var sent atomic.Int32
	test, _ := testOf(t, "Uses "+credential()+". Use when needed.", func(w *response, r request) {
		if sent.Add(1); strings.Contains(r.Body, credential()[:12]) {
			t.Errorf("sent %.300s", r.Body)
		}
		if len(r.Tools) > 0 && len(r.Messages) == 1 {
			read(w, "ledger/SKILL.md")
			read(w, "ledger/references/long.md")
		} else {
			w.Text("Done.")
		}
	})
	// The last two lie across the places where long text is cut.
	test.Queries[0].Text += " " + credential()
	test.Draft = test.Draft.WithBody(strings.Repeat("x", 7980) + " " + credential()).
		WithFile(draft.NewFile("references/long.md", strings.Repeat("x", 256<<10-20)+" "+credential()))
	_, _ = test.Improve(t.Context(), nil)
	_, _, _ = eval.DraftQueries(t.Context(), test.Model, test.Skill, []string{credential()}, nil)
	_, _ = eval.RunCases(t.Context(), test.Model, test.Draft, []eval.Case{{Prompt: credential(), Assertions: []string{credential()}}}, nil)
	if sent.Load() < 47 {
		t.Errorf("only %d requests were made", sent.Load())
	}
}

func TestOnRealLlamaCpp(t *testing.T) {
	model, err := provider.New(providertest.LlamaCpp(t, providertest.CallText("read_skill_file", `{"path": "ledger/SKILL.md"}`)))
	if err != nil {
		t.Fatal(err)
	}
	// This model reads the skill whatever it is asked, and never stops reading.
	test := eval.Test{Model: model, Skill: eval.Skill{Draft: skill(t, sharp)}, Queries: twenty()[:4]}
	if report, err := test.Run(t.Context(), nil); err != nil || counts(report) != [3]int{2, 2, 0} || report.Calls != 8 {
		t.Errorf("got %+v, %v", report, err)
	}
	if c, err := eval.Try(t.Context(), model, test.Draft, "hello", nil); err == nil || !strings.Contains(err.Error(), "kept reading") || len(c.With.Files) != 1 {
		t.Errorf("got %+v, %v", c, err)
	}
}
