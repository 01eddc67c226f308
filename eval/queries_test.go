package eval_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"skills-tui/eval"
	"skills-tui/provider/providertest"
)

func TestQueriesAsPeopleSaveThem(t *testing.T) {
	const file = "[\r\n{\"query\": \"año <预算>\", \"should_trigger\": true, \"note\": \"mine\"}\r\n]\r\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	want := []eval.Query{{Text: "año <预算>", ShouldTrigger: true}}
	for _, data := range []string{file, "\ufeff" + file, utf16} {
		if got, err := eval.Queries(skill(t, sharp).With(eval.QueriesFile, data)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: %v, %v", data, got, err)
		}
	}

	want[0].ShouldTrigger = false
	flipped, _ := eval.WithQueries(skill(t, sharp).With(eval.QueriesFile, file), want).File(eval.QueriesFile)
	if flipped.Data != "[\r\n  {\"query\": \"año <预算>\", \"should_trigger\": false, \"note\":\"mine\"}\r\n]\r\n" {
		t.Errorf("wrote %q", flipped.Data)
	}
}

func TestBadQueriesAreExplained(t *testing.T) {
	for data, says := range map[string]string{
		"[\n{\"query\": \"a\",}\n]":                           "q.json:2: invalid character",
		"[\n\n{\"query\": \"a\", \"should_trigger\": \"y\"}]": "q.json:3: this string doesn't belong",
		`[{"query": "a"}]`:                                    "entry 1 needs both",
		"[\"a\xf1o\"]":                                        "isn't UTF-8",
		"":                                                    "q.json:1: unexpected end",
	} {
		if _, err := eval.ParseQueries("q.json", data); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: %v", data, err)
		}
	}
}

func TestDraftingQueries(t *testing.T) {
	test, server := testOf(t, sharp, providertest.Say("Here [as asked]:\n```json\n"+
		`[{"query":"My  Budget","should_trigger":true},{"query":"a near miss","should_trigger":false},{"query":"no label"}]`+"\n```"),
		providertest.Say(`[{"query":"only one kind","should_trigger":true}]`))
	got, _, err := eval.DraftQueries(t.Context(), test.Model, test.Skill, []string{"my budget"}, nil)
	if want := []eval.Query{{Text: "my budget", ShouldTrigger: true}, {Text: "a near miss"}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if prompt := server.Requests()[0].User(); !strings.Contains(prompt, "- my budget") || !strings.Contains(prompt, "Total each category") {
		t.Errorf("asked %q", prompt)
	}
	if _, _, err := eval.DraftQueries(t.Context(), test.Model, test.Skill, nil, nil); err == nil {
		t.Error("a list without near misses was accepted")
	}
}
