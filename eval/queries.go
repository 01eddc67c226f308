package eval

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/provider"
)

// QueriesFile is where a skill keeps its trigger queries.
const QueriesFile = "evals/eval_queries.json"

// MaxQueries is the most queries in one test.
const MaxQueries = 1000

const queriesShape = `[{"query": "...", "should_trigger": true}]`

// A Query is something that a user might ask, and whether the skill is meant for it.
type Query struct {
	Text          string `json:"query"`
	ShouldTrigger bool   `json:"should_trigger"`
}

// rawQuery tells a missing label from false.
type rawQuery struct {
	Query         string
	ShouldTrigger *bool `json:"should_trigger"`
}

// key is the same for queries that differ only in case and spacing.
func (q Query) key() string { return strings.ToLower(draft.OneLine(q.Text)) }

// ParseQueries reads the content of a queries file. The name is for messages.
func ParseQueries(name, data string) ([]Query, error) {
	var raw []rawQuery
	if err := decodeFile(name, data, queriesShape, &raw); err != nil {
		return nil, err
	}
	queries := make([]Query, len(raw))
	for i, r := range raw {
		if strings.TrimSpace(r.Query) == "" || r.ShouldTrigger == nil {
			return nil, inputErrorf("%s: entry %d needs both query and should_trigger; the form is %s", name, i+1, queriesShape)
		}
		queries[i] = Query{r.Query, *r.ShouldTrigger}
	}
	return queries, nil
}

// Queries returns the queries that the skill keeps, if it has any.
func Queries(d draft.Draft) ([]Query, error) {
	data, found, err := fileOf(d, QueriesFile)
	if !found || err != nil {
		return nil, err
	}
	return ParseQueries(QueriesFile, data)
}

// WithQueries keeps queries in the skill, one a line. An entry that was there
// already keeps any other members that it had, such as a note.
func WithQueries(d draft.Draft, queries []Query) draft.Draft {
	old, _ := d.File(QueriesFile)
	var entries []map[string]json.RawMessage
	_ = decodeFile(QueriesFile, old.Data, "", &entries) // an unreadable file has nothing to keep
	others := map[string]map[string]json.RawMessage{}
	for _, entry := range entries {
		var text string
		if json.Unmarshal(entry["query"], &text) == nil {
			delete(entry, "query")
			delete(entry, "should_trigger")
			others[text] = entry
		}
	}

	newline := draft.Newline(old.Data)
	lines := make([]string, len(queries))
	for i, q := range queries {
		rest := "}"
		if len(others[q.Text]) > 0 {
			rest = ", " + strings.TrimPrefix(compactJSON(others[q.Text]), "{")
		}
		lines[i] = fmt.Sprintf(`%s  {"query": %s, "should_trigger": %t%s`, newline, compactJSON(q.Text), q.ShouldTrigger, rest)
	}
	return d.With(QueriesFile, "["+strings.Join(lines, ",")+newline+"]"+newline)
}

func compactJSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // text, and JSON that was just read
	return strings.TrimSpace(out.String())
}

const queriesGuide = `You write test queries for an Agent Skill: a set of instructions that a coding agent loads only when a request matches its description.

Write 20 messages that a user might really send to the agent.
- 10 that the skill is meant for. Vary them: terse and detailed, formal and casual, one with a typo, and several that describe the need without naming the skill or its keywords. Give concrete details, such as file names and what is at stake.
- 10 near misses: they share words or a subject with the skill, but need something that it doesn't do. Plainly unrelated requests test nothing.
Judge by what the skill's instructions do, since its description may be poor. Write in the language of the skill.

Reply with a JSON list and nothing else:
[{"query": "...", "should_trigger": true}, {"query": "...", "should_trigger": false}]`

// DraftQueries has the model write about 20 queries, half of them near misses.
// The user's example phrases come first, as queries that should trigger.
func DraftQueries(ctx context.Context, model provider.Model, skill Skill, phrases []string, on func(provider.Event)) ([]Query, provider.Usage, error) {
	if err := skill.check(); err != nil {
		return nil, provider.Usage{}, err
	}
	s := newSession(model)
	var candidates []Query
	prompt := about(s, skill.Draft, skill.Draft.Description())
	if len(phrases) > 0 {
		prompt += "\n\nThe author expects it to be used for these. Write others like them, without repeating them:"
	}
	for _, phrase := range phrases {
		prompt += "\n- " + draft.OneLine(phrase)
		candidates = append(candidates, Query{phrase, true})
	}
	const nearest = 5
	if others := agent.Nearest(skill.Draft.Name()+" "+skill.Draft.Description(), skill.others(), nearest); len(others) > 0 {
		prompt += "\n\nThese skills are installed too. Requests that belong to them make good near misses:"
		for _, other := range others {
			prompt += "\n- " + other.Name + ": " + draft.OneLine(other.Description)
		}
	}

	reply, err := s.ask(ctx, queriesGuide, prompt, on)
	if err != nil {
		return nil, s.account().Usage, err
	}
	labels := map[bool]bool{}
	for _, r := range listIn[rawQuery](reply) {
		if r.ShouldTrigger != nil && strings.TrimSpace(r.Query) != "" {
			candidates = append(candidates, Query{r.Query, *r.ShouldTrigger})
			labels[*r.ShouldTrigger] = true
		}
	}
	if len(labels) < 2 {
		return nil, s.account().Usage, badReply("the model didn't write a list with both queries that should trigger and near misses")
	}
	return distinct(candidates), s.account().Usage, nil
}

// distinct keeps the first of each query.
func distinct(queries []Query) (kept []Query) {
	seen := map[string]bool{"": true}
	for _, q := range queries {
		if !seen[q.key()] {
			seen[q.key()] = true
			kept = append(kept, q)
		}
	}
	return kept
}

// about describes a skill to a model that writes about it. The start of a long body is enough for that.
func about(s *session, d draft.Draft, description string) string {
	const longest = 8000
	body := strings.TrimSpace(s.mask(d.Body())) // before the cut, which could leave half a credential
	if len(body) > longest {
		body = strings.ToValidUTF8(body[:longest], "") + "\n[the rest is left out]"
	}
	return fmt.Sprintf("Name: %s\nDescription: %s\n\n<instructions>\n%s\n</instructions>", d.Name(), draft.OneLine(description), body)
}
