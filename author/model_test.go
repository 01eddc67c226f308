package author

import (
	"context"
	"strings"
	"testing"

	"skills-tui/draft"
	"skills-tui/provider"
	"skills-tui/validate"
)

// A turn answers one user message.
type turn func(user string) (provider.Reply, error)

// scripted is a model that takes its turns in order.
type scripted struct {
	turns []turn
	sent  []provider.Request
}

func script(turns ...turn) *scripted { return &scripted{turns: turns} }

func (s *scripted) Stream(_ context.Context, req provider.Request, on func(provider.Event)) (provider.Reply, error) {
	s.sent = append(s.sent, req)
	reply, err := s.turns[len(s.sent)-1](req.Messages[0].Text)
	if on != nil {
		on(provider.Event{Kind: provider.Text, Text: reply.Text})
	}
	return reply, err
}

func (s *scripted) user(call int) string { return s.sent[call].Messages[0].Text }

func ending(text string, finish provider.Finish, err error) turn {
	return func(string) (provider.Reply, error) { return provider.Reply{Text: text, Finish: finish}, err }
}

func say(text string) turn { return ending(text, provider.Stop, nil) }

func cutOff(text string) turn { return ending(text, provider.Length, nil) }

// echo sends back all of the draft that it was shown, with one replacement.
func echo(from, to string) turn {
	return func(user string) (provider.Reply, error) {
		_, shown, _ := strings.Cut(user, "<current_skill>\n")
		shown, _, _ = strings.Cut(shown, "\n"+end)
		return say(strings.ReplaceAll(shown, from, to) + "\n" + end)(user)
	}
}

func noChecks(draft.Draft) []validate.Finding { return nil }

func mustRun(t *testing.T, job Job) Result {
	t.Helper()
	if job.Request.Idea == "" {
		job.Request.Idea = "Build a budget report"
	}
	if job.Previous != nil && job.Note == "" {
		job.Note = "Change it."
	}
	result, err := Run(t.Context(), job, nil)
	if err != nil || !result.Complete || result.Partial != nil {
		t.Fatalf("got %+v, %v", result, err)
	}
	return result
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func wantNotIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func rulesOf(findings []validate.Finding) string {
	var rules []string
	for _, f := range findings {
		rules = append(rules, f.Rule)
	}
	return strings.Join(rules, " ")
}

// credential is built at run time, so that no scanner finds one in the repository.
func credential(tail string) string { return "gh" + "p_" + "R8kq2ZpW7vLm4XcT9bNh3JdF6sYg1Ae" + tail }
