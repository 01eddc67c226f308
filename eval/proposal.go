package eval

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"skills-tui/draft"
	"skills-tui/secret"
	"skills-tui/validate"
)

const proposalGuide = `You improve the description of an Agent Skill. An agent sees only the name and description of each skill, and decides from them whether to load it.

Write a description that gets the failed requests right without losing the others.
- Say in the third person what the skill does, then end with a "Use when" clause that names the user's intent.
- Cover the kind of request. Don't copy the requests, or pile up their keywords.
- Where it was chosen wrongly, say what it isn't for.
- Claim nothing that its instructions don't do, and keep their language.
- Use at most 600 characters, on one line, with no < or >.

Reply in this form and with nothing else:
=== description ===
the new description
=== end ===`

// proposalPrompt holds what may be learned from: nothing about the held-out queries.
func (se *searcher) proposalPrompt() string {
	prompt := about(se.session, se.Draft, se.search.Rounds[se.leader].Description) + "\n" + describeFailures(se.failures())
	var tried string
	for i, round := range se.search.Rounds {
		switch {
		case i == se.leader || round.Description == "":
		case round.Rejected != "":
			tried += fmt.Sprintf("\n- %.1100s (refused: %s)", round.Description, round.Rejected)
		default:
			tried += fmt.Sprintf("\n- %s (got %d of %d right)", draft.OneLine(round.Description), round.Train.Passed, round.Train.Total)
		}
	}
	if tried != "" {
		prompt += "\n\nThese were tried already. Take another approach:" + tried
	}
	return withoutQueries(prompt, se.held)
}

// withoutQueries removes queries from text. The skill's own text often quotes
// them, since both began as the author's example phrases.
func withoutQueries(text string, keys map[string]bool) string {
	var patterns []string
	word := regexp.MustCompile(`^\w`)
	for key := range keys {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(key, "")), " ", `\s+`)
		if word.MatchString(key) {
			pattern = `\b` + pattern
		}
		if word.MatchString(key[len(key)-1:]) {
			pattern += `\b`
		}
		patterns = append(patterns, pattern)
	}
	slices.Sort(patterns)
	queries := regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
	queries.Longest()
	return queries.ReplaceAllLiteralString(text, "[an example]")
}

var descriptionSection = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?ism)^[ \t]*=+ *description *=+(.*?)(?:^[ \t]*===|\z)`)
})

// descriptionIn takes the description from a reply, with or without the markers.
func descriptionIn(reply string) string {
	if section := descriptionSection().FindStringSubmatch(reply); section != nil {
		reply = section[1]
	}
	text := draft.OneLine(strings.TrimSuffix(strings.TrimSpace(reply), "=== end ==="))
	for _, mark := range []string{"```", `"`} {
		if inner, ok := strings.CutPrefix(text, mark); ok && strings.Count(inner, mark) == 1 && strings.HasSuffix(inner, mark) {
			text = strings.TrimSpace(strings.TrimSuffix(inner, mark))
		}
	}
	return text
}

// adopt returns the skill with a proposed description, or why it can't have it.
func (se *searcher) adopt(description string) (draft.Draft, string) {
	if slices.ContainsFunc(se.search.Rounds, func(r Round) bool { return r.Description != "" && draft.OneLine(r.Description) == description }) {
		return draft.Draft{}, "it was tried already"
	}
	if secret.Tokens(description) > 0 || strings.Contains(description, "[an example]") {
		return draft.Draft{}, "it holds a placeholder"
	}
	// It is checked in a skill with no faults, so that every finding is its own.
	alone, err := draft.FromSpec(draft.Spec{Name: "proposed-wording", Description: description, Body: "Follow the steps.\n"})
	if err != nil {
		return draft.Draft{}, err.Error()
	}
	for _, f := range validate.Check(alone, validate.Options{New: true}).Findings {
		if f.Severity != validate.Suggestion {
			return draft.Draft{}, f.Message
		}
	}
	d, err := WithDescription(se.Draft, description)
	if err != nil {
		return draft.Draft{}, err.Error()
	}
	return d, ""
}

// WithDescription returns d with the description that a search found.
func WithDescription(d draft.Draft, description string) (draft.Draft, error) {
	return d.Set("description", draft.String(description))
}
