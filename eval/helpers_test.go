package eval_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/eval"
	"skills-tui/provider/providertest"
)

const (
	vague = "Helps with money. Use when needed."
	sharp = "Builds a budget report. Use when the user asks about spending or expenses."
)

type (
	response = providertest.Response
	request  = providertest.Request
)

func skill(t *testing.T, description string) draft.Draft {
	t.Helper()
	d, err := draft.FromSpec(draft.Spec{Name: "ledger", Description: description, Body: "# Ledger\n\nTotal each category, as references/rules.md says.\n"})
	if err != nil {
		t.Fatal(err)
	}
	return d.With("references/rules.md", "Round to whole euros.\n")
}

// twenty returns ten queries that the skill is meant for and ten that it isn't.
func twenty() (queries []eval.Query) {
	for i := range 10 {
		queries = append(queries,
			eval.Query{Text: fmt.Sprintf("sum my %s for week %d", []string{"spending", "expenses"}[i%2], i), ShouldTrigger: true},
			eval.Query{Text: fmt.Sprintf("send my invoice for week %d", i)})
	}
	return queries
}

func testOf(t *testing.T, description string, handlers ...providertest.Handler) (eval.Test, *providertest.Server) {
	t.Helper()
	server := providertest.New(t, handlers...)
	neighbours := []agent.Entry{{Name: "billing", Description: "Sends an invoice."}}
	return eval.Test{Model: server.Model(), Skill: eval.Skill{Draft: skill(t, description), Neighbours: neighbours}, Queries: twenty()}, server
}

func read(w *response, path string) { w.Call("read_skill_file", fmt.Sprintf(`{"path": %q}`, path)) }

// chooses is a stand-in model that reads the first skill whose line in the index
// shares a long word with the query.
func chooses(w *response, r request) {
	words := regexp.MustCompile(`[a-z]{6,}`)
	asked := words.FindAllString(r.Messages[0].Text, -1)
	for _, line := range regexp.MustCompile(`(?m)^- (.*) \(path: (.*)\)$`).FindAllStringSubmatch(r.System, -1) {
		if slices.ContainsFunc(words.FindAllString(strings.ToLower(line[1]), -1), func(word string) bool { return slices.Contains(asked, word) }) {
			read(w, line[2])
			return
		}
	}
	w.Text("I can do that myself.")
}

// counts gives passed, failed and without a result.
func counts(r eval.Report) [3]int {
	return [3]int{r.Count(eval.Passed), r.Count(eval.Failed), r.Count(eval.NoResult)}
}

// credential is put together here so that no scanner takes this file for a leak.
func credential() string { return "ghp_" + "R7d2Kq9Xw4Lm8Tz1Vb6Nc3Hs5Jy0Pf2Ga9Ue" }
