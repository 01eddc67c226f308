package eval_test

import (
	"slices"
	"strings"
	"testing"

	"skills-tui/eval"
	"skills-tui/provider/providertest"
)

// proposes is the stand-in model, giving these descriptions in turn when asked for one.
func proposes(descriptions ...string) providertest.Handler {
	return func(w *response, r request) {
		if len(r.Tools) > 0 {
			chooses(w, r)
			return
		}
		w.Text("Here it is:\n=== description ===\n" + descriptions[0] + "\n=== end ===\n")
		descriptions = descriptions[min(1, len(descriptions)-1):]
	}
}

func proposalPrompts(server *providertest.Server) (prompts []string) {
	for _, r := range server.Requests() {
		if len(r.Tools) == 0 {
			prompts = append(prompts, r.Prompt())
		}
	}
	return prompts
}

func TestTheSearchFindsABetterDescriptionWithoutSeeingHeldOutQueries(t *testing.T) {
	test, server := testOf(t, vague, proposes("Totals <money>. Use when asked about spending or expenses.", "Totals money. Use when asked about spending.", sharp))
	body := "Examples:\n"
	for _, q := range test.Queries { // as a body that grew from the same phrases would
		body += "- " + strings.ToUpper(q.Text) + "\n"
	}
	test.Draft = test.Draft.WithBody(body)
	search, err := test.Improve(t.Context(), nil)
	if err != nil || len(search.Rounds) != 4 || search.Best != 3 || search.Rounds[1].Rejected == "" {
		t.Fatalf("got %+v, %v", search, err)
	}
	first, best := search.Rounds[0], search.Rounds[3]
	if first.Train != (eval.Score{Passed: 6, Total: 12}) || first.HeldOut != (eval.Score{Passed: 4, Total: 8}) ||
		best.HeldOut.Passed != 8 || best.Description != sharp || search.Calls > test.EstimateImprove().Most {
		t.Errorf("from %+v %+v to %+v", first.Train, first.HeldOut, best.HeldOut)
	}

	seen := func(prompts []string) (texts []string) {
		all := strings.ToLower(strings.Join(prompts, "\n"))
		for _, q := range twenty() {
			if strings.Contains(all, q.Text) {
				texts = append(texts, q.Text)
			}
		}
		return texts
	}
	training := seen(proposalPrompts(server))
	if len(training) != 12 {
		t.Errorf("proposals saw %d queries, and only 12 are for training", len(training))
	}

	// The split doesn't depend on the order of the file.
	again, server := testOf(t, vague, proposes(sharp))
	again.Draft = test.Draft
	slices.Reverse(again.Queries)
	if _, err := again.Improve(t.Context(), nil); err != nil || !slices.Equal(seen(proposalPrompts(server)), training) {
		t.Errorf("the split changed, or %v", err)
	}
}

func TestTheOriginalStaysUnlessBeaten(t *testing.T) {
	test, server := testOf(t, vague, proposes("Does sums. Use when asked.", "Adds up. Use when asked."))
	search, err := test.Improve(t.Context(), nil)
	if err != nil || search.Best != 0 || len(search.Rounds) != 1+eval.MaxRounds || len(proposalPrompts(server)) != eval.MaxRounds {
		t.Errorf("best %d of %d rounds, %v", search.Best, len(search.Rounds), err)
	}

	test, _ = testOf(t, sharp, proposes(vague))
	if search, err := test.Improve(t.Context(), nil); err != nil || len(search.Rounds) != 1 {
		t.Errorf("with nothing to mend: %d rounds, %v", len(search.Rounds), err)
	}
	test.Queries = test.Queries[:2]
	if _, err := test.Improve(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "too few queries") {
		t.Error(err)
	}
}

func TestASearchWithNoProposalAtAllIsAFailure(t *testing.T) {
	test, _ := testOf(t, vague, func(w *response, r request) {
		if len(r.Tools) > 0 {
			chooses(w, r)
		} else {
			w.Fail(400, "no luck")
		}
	})
	if search, err := test.Improve(t.Context(), nil); err == nil || search.Best != 0 || search.Rounds[0].Train.Passed != 6 {
		t.Errorf("got %+v, %v", search.Rounds[0].Train, err)
	}
}
