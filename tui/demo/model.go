package demo

import (
	"fmt"
	"strings"
	"unicode"

	"skills-tui/provider/providertest"
)

// Model answers every kind of call that the screens make.
func Model(w *providertest.Response, r providertest.Request) {
	if text, path := Reply(r); path != "" {
		w.Call("read_skill_file", fmt.Sprintf(`{"path": %q}`, path))
	} else {
		w.Text(text)
	}
}

// Reply is the text that Model answers with, or else the file that it reads.
func Reply(r providertest.Request) (text, path string) {
	const owned = "Action: add a disk alert. Owner: the platform team."
	asks := func(words string) bool { return strings.Contains(r.System, words) }
	switch {
	case asks("=== name ===") && strings.Contains(r.Prompt(), "</current_skill>"):
		return revised(), ""
	case asks("=== name ==="):
		return Draft, ""
	case asks("You write test queries"):
		return Queries, ""
	case asks("You improve the description"):
		return Better, ""
	case asks("You grade one answer"):
		first := `"verdict": "fail", "reason": "No action has an owner."`
		if strings.Contains(r.User(), owned) {
			first = `"verdict": "pass", "evidence": "Owner: the platform team"`
		}
		return `[{"number": 1, ` + first + `}, {"number": 2, "verdict": "fail", "reason": "No level is given."},
			{"number": 3, "verdict": "not_judged", "reason": "It needs an output file."}]`, ""
	case len(r.Messages) > 1: // it has read a skill
		return "Impact: checkout failed for 40 minutes.\n" + owned, ""
	case len(r.Tools) > 0:
		return "No skill is needed for that.", choose(r.System, r.User())
	}
	return "Something went wrong with checkout.", ""
}

// choose returns the path of the skill whose line in the index has the most of the query's longer words.
func choose(index, query string) (path string) {
	most := 0
	for line := range strings.Lines(index) {
		about, rest, listed := strings.Cut(line, " (path: ")
		shared := 0
		for word := range strings.FieldsFuncSeq(strings.ToLower(query), func(r rune) bool { return !unicode.IsLetter(r) }) {
			if len(word) > 4 && strings.Contains(strings.ToLower(about), word) {
				shared++
			}
		}
		if listed && shared > most {
			most, path = shared, strings.TrimSuffix(strings.TrimSpace(rest), ")")
		}
	}
	return path
}
