package workflow

import (
	"fmt"
	"strings"

	"skills-tui/author"
	"skills-tui/provider"
	"skills-tui/termtext"
)

// Narrate turns a job's progress into a line for each stage and each notice.
func Narrate(say func(string)) func(author.Progress) {
	stage := author.Analysing
	return func(p author.Progress) {
		if p.Stage != stage && p.Stage != author.Done {
			stage = p.Stage
			say(stage.String())
		}
		if p.Notice != "" {
			say(termtext.Line(p.Notice))
		}
	}
}

// TokensUsed says what each call cost.
func TokensUsed(calls []provider.Usage) string {
	var parts []string
	for _, c := range calls {
		part := fmt.Sprintf("%d in, %d out", c.Input, c.Output)
		if c.Estimated {
			part = "about " + part
		}
		parts = append(parts, part)
	}
	if len(parts) == 0 {
		return ""
	}
	return "Tokens: " + strings.Join(parts, "; ")
}
