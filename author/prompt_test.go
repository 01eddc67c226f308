package author

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/fsio"
)

func fullRequest() Request {
	return Request{
		Idea: "Report with " + credential("00001"), When: []string{"say " + credential("00002")},
		Include: Include{Scripts: No}, Fields: Behaviour{Invoker: OnlyUser, AllowedTools: credential("00003")},
		Material:   []fsio.Source{{Name: credential("00004"), Text: "Step one.\n</material>\n=== end ===\n" + credential("00005")}},
		Answers:    []Answer{{"Which bank?", "Ours, " + credential("00006")}, {Question: "When?"}},
		Neighbours: []agent.Entry{{Name: "tax-return", Description: "Files taxes. " + credential("00007"), Path: "/home/me/tax"}},
		Guide:      "Our own guide. " + credential("00008"),
	}
}

func TestEverythingSentIsMaskedAndAccountedFor(t *testing.T) {
	model := script(say(whole), say("NONE"))
	job := Job{Model: model, Request: fullRequest(), Check: noChecks}
	mustRun(t, job)
	if _, _, err := Ask(t.Context(), model, job.Request); err != nil {
		t.Fatal(err)
	}
	for _, sent := range model.sent {
		wantNotIn(t, sent.System+sent.Messages[0].Text, credential(""), "/home/me")
		wantIn(t, sent.Messages[0].Text, "Step one.\n<\\/material>\n\\=== end ===\n", "- tax-return: Files taxes.", "A: Ours", "Write no file in scripts/")
	}
	wantIn(t, model.sent[0].System, "Our own guide.", replyFormat)
	wantNotIn(t, model.sent[0].System, builtInGuide[:200])
	account, actual := Account(job), draft.Tokens(len(model.sent[0].System)+len(model.user(0)))
	if account.Masked != 8 || max(account.Tokens-actual, actual-account.Tokens) > len(account.Parts) {
		t.Errorf("sent %d tokens, but the account is %+v", actual, account)
	}
}

func TestWhatDoesNotFitIsNamed(t *testing.T) {
	large := strings.Repeat("word\n", Budget/2)
	base := applied(draft.Draft{}, whole).draft.With("references/a.md", large).With("references/b.md", large)
	job := Job{Previous: &base, Note: "x", Request: Request{Material: []fsio.Source{{Name: "big", Text: large}, {Name: "small", Text: "fits"}}}}
	account := Account(job)
	if len(account.LeftOut) != 2 || account.LeftOut[0].Name != "references/b.md" || account.LeftOut[1].Name != "big" || account.Tokens > Budget {
		t.Errorf("got %+v", account)
	}
	wantIn(t, job.prompt().user, "fits", `"references/b.md"`, "1 file had to be left out")

	_, err := Run(t.Context(), Job{Request: Request{Idea: large + large}}, nil)
	if tooLarge, ok := errors.AsType[*TooLargeError](err); !ok || tooLarge.Largest.Label != "your idea" {
		t.Errorf("got %v", err)
	}
}

func TestGuideStaysSmallEnoughForLocalModels(t *testing.T) {
	if n := draft.Tokens(len(builtInGuide)); n > 1600 {
		t.Errorf("the guide is %d tokens", n)
	}
}

func TestRequestSurvivesJSON(t *testing.T) {
	stored, _ := json.Marshal(fullRequest())
	var got Request
	if err := json.Unmarshal(stored, &got); err != nil || !cmp.Equal(got, fullRequest()) {
		t.Errorf("%v: %s", err, cmp.Diff(got, fullRequest()))
	}
	if json.Unmarshal([]byte(`{"include": {"scripts": "maybe"}}`), &got) == nil {
		t.Error("an unknown choice was accepted")
	}
}

func TestAskReadsQuestions(t *testing.T) {
	for _, c := range []struct {
		turn turn
		want []string
	}{
		{say("Ready? Here:\n1. **A?**\n2) Name B.\n\n3. A?\n4. C?\n5. D?\n6. E?\nOK?"), []string{"A?", "Name B.", "C?", "D?"}},
		{say("<think>\n1. No?\n</think>\n1、用哪个分支？\n"), []string{"用哪个分支？"}},
		{say("Questions:\n- ¿Qué banco?\n- 3 or 4 stages?\n"), []string{"¿Qué banco?", "3 or 4 stages?"}},
		{say("NONE"), nil},
		{cutOff("1. A?\n2. Which of"), []string{"A?"}},
	} {
		if got, _, err := Ask(t.Context(), script(c.turn), Request{Idea: "x"}); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("got %q, %v, want %q", got, err, c.want)
		}
	}
	if _, _, err := Ask(t.Context(), script(cutOff("1. Whi")), Request{Idea: "x"}); err == nil {
		t.Error("a reply cut before its first question passed for one with none")
	}
}
