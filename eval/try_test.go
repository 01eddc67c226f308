package eval_test

import (
	"slices"
	"strings"
	"testing"

	"skills-tui/eval"
	"skills-tui/provider/providertest"
)

// answers is a stand-in model that rounds to whole euros only if it has read that it should.
func answers(w *response, r request) {
	switch {
	case len(r.Tools) > 0 && len(r.Messages) == 1:
		w.Text("I'll read the skill.")
		for _, path := range []string{"ledger/SKILL.md", "references/rules.md", "../other/SKILL.md", "/outside", "ledger/evals/evals.json", "ledger/.env"} {
			read(w, path)
		}
	case strings.Contains(r.Prompt(), "whole euros."):
		w.Text("As the ledger skill says, the total is **12** euros.")
	default:
		w.Text("The total is 12.34 euros.")
	}
}

func TestTryShowsBothSidesAndReadsOnlyTheSkill(t *testing.T) {
	server := providertest.New(t, answers)
	d := skill(t, sharp).With(eval.CasesFile, "PRIVATE").With(".env", "PRIVATE")
	streamed := false
	c, err := eval.Try(t.Context(), server.Model(), d, "Add it up", func(now eval.Comparison) {
		streamed = streamed || now.With.Text == "As the ledg"
	})
	if err != nil || !streamed || !strings.HasPrefix(c.With.Text, "As the") || !strings.Contains(c.Without.Text, "12.34") || c.Calls != 3 ||
		!slices.Equal(c.With.Files, []string{"SKILL.md", "references/rules.md"}) || c.With.Usage.Total() <= c.Without.Usage.Total() {
		t.Errorf("got %+v, %v", c, err)
	}
	for _, r := range server.Requests() {
		if strings.Contains(r.Body, "PRIVATE") || (len(r.Tools) == 0 && strings.Contains(strings.ToLower(r.Body), "skill")) {
			t.Errorf("sent %s", r.Body)
		}
	}
}

func TestEndlessReadingIsStopped(t *testing.T) {
	server := providertest.New(t, func(w *response, _ request) { read(w, "ledger/references/rules.md") })
	c, err := eval.Try(t.Context(), server.Model(), skill(t, sharp), "Add it up", nil)
	if err == nil || !strings.Contains(err.Error(), "kept reading") || c.Calls != 11 {
		t.Errorf("%d calls, %v", c.Calls, err)
	}
	for _, r := range server.Requests() {
		if strings.Count(r.Body, "whole euros") > 1 {
			t.Fatal("a file was sent twice")
		}
	}
}

func TestGrading(t *testing.T) {
	d := skill(t, sharp).With("evals/files/march.csv", "rent,12.34\n").With(eval.CasesFile, `{"skill_name": "ledger", "evals": [
		{"id": 1, "prompt": "Add it up", "files": ["evals/files/march.csv"], "assertions": ["Rounds", {"text": "Names a category"}], "expectations": ["Saves a chart", "Is polite"]},
		{"prompt": "Read the scan", "files": ["evals/files/scan.pdf"], "expected_output": "A total"},
		{"prompt": "Break", "assertions": ["Works"]}]}`)
	cases, err := eval.Cases(d)
	if err != nil {
		t.Fatal(err)
	}
	server := providertest.New(t, func(w *response, r request) {
		switch grading := strings.Contains(r.System, "You grade"); {
		case r.User() == "Break":
			w.Fail(400, "no luck")
		case !strings.Contains(r.User(), "rent,12.34"):
			t.Errorf("the input is missing from %q", r.User())
		case !grading:
			answers(w, r)
		case strings.Contains(strings.ToLower(r.Body), "skill"):
			t.Errorf("the grader can tell the side: %s", r.Body)
		default:
			rounds := `"verdict":"fail","evidence":"12.34 euros"`
			if strings.Contains(r.User(), "**12**") {
				rounds = `"verdict":"PASS","evidence":"the total is 12 euros"`
			}
			w.Text(`[{"number":1,` + rounds + `},{"number":2,"verdict":"fail","reason":"none is named"},
				{"number":3,"verdict":"not_judged"},{"number":4,"verdict":"pass","evidence":"words that nobody wrote"}]`)
		}
	})
	b, err := eval.RunCases(t.Context(), server.Model(), d, cases, nil)
	s := b.Summary()
	if err != nil || s.Judged != 2 || s.PassedWith != 1 || s.PassedWithout != 0 || s.NotJudged != 4 || s.Errored != 1 || s.With.Total() <= s.Without.Total() || b.Done() != 1 {
		t.Errorf("got %+v, %v", s, err)
	}
	if !strings.Contains(b.Cases[1].Skipped, "scan.pdf") || b.Calls > eval.EstimateCases(cases).Most {
		t.Errorf("got %+v", b)
	}
	if note := b.Note(); !strings.Contains(note, "- Names a category (none is named)") || strings.Contains(note, "Rounds") || strings.Contains(note, "Works") {
		t.Errorf("the note is %q", note)
	}
}
