package cli

import (
	"fmt"
	"io"
	"strings"

	"skills-tui/draft"
	"skills-tui/eval"
	"skills-tui/provider"
	"skills-tui/termtext"
)

// testResults is what the test command found.
type testResults struct {
	eval.Report
	spent, drafting eval.Spent
	search          *eval.Search
	applied         bool
}

func (r testResults) calls() int            { return r.spent.Calls + r.drafting.Calls }
func (r testResults) usage() provider.Usage { return r.spent.Usage.Plus(r.drafting.Usage) }
func (r testResults) errored() int          { return r.Count(eval.NoResult) + r.Count(eval.Pending) }

func (a *app) reportTest(r testResults, err error) error {
	exit := 0
	switch {
	case r.errored() > 0:
		exit = exitFailed
	case r.Count(eval.Failed) > 0:
		exit = exitRefused
	}
	return a.conclude(r.asJSON, func() { a.printTest(r) }, exit, err)
}

func (r testResults) asJSON(failed *errorOutput) any {
	type query struct {
		eval.Query
		Runs      int      `json:"runs"`
		Triggered int      `json:"triggered"`
		Errors    int      `json:"errors"`
		Pass      *bool    `json:"pass"`
		TakenBy   []string `json:"taken_by,omitempty"`
		Error     string   `json:"error,omitempty"`
	}
	type round struct {
		Description string     `json:"description"`
		Train       eval.Score `json:"train,omitzero"`
		HeldOut     eval.Score `json:"held_out,omitzero"`
		Rejected    string     `json:"rejected,omitempty"`
	}
	type search struct {
		Description string  `json:"description"`
		Best        int     `json:"best"`
		Applied     bool    `json:"applied"`
		Rounds      []round `json:"rounds"`
	}
	out := struct {
		Version  int            `json:"version"`
		Passed   int            `json:"passed"`
		Failed   int            `json:"failed"`
		Errored  int            `json:"errored"`
		Calls    int            `json:"calls"`
		Tokens   provider.Usage `json:"tokens"`
		Queries  []query        `json:"queries"`
		Control  eval.Control   `json:"control,omitempty"`
		Optimize *search        `json:"optimize,omitempty"`
		Note     string         `json:"note"`
		Error    *errorOutput   `json:"error,omitempty"`
	}{
		Version: 1, Passed: r.Count(eval.Passed), Failed: r.Count(eval.Failed), Errored: r.errored(),
		Calls: r.calls(), Tokens: r.usage(), Control: r.Control, Note: eval.Caveat, Error: failed,
	}
	for _, result := range r.Results {
		q := query{result.Query, result.Runs, result.Triggered, result.Errors, nil, result.TakenBy, result.Error}
		if result.Outcome == eval.Passed || result.Outcome == eval.Failed {
			q.Pass = new(result.Outcome == eval.Passed)
		}
		out.Queries = append(out.Queries, q)
	}
	if s := r.search; s != nil {
		out.Optimize = &search{Description: s.Rounds[s.Best].Description, Best: s.Best, Applied: r.applied}
		for _, each := range s.Rounds {
			out.Optimize.Rounds = append(out.Optimize.Rounds, round{each.Description, each.Train, each.HeldOut, each.Rejected})
		}
	}
	return out
}

func (a *app) printTest(r testResults) {
	const row = "%-9s  %-6s  %-5s  %s\n"
	labels := map[eval.Outcome]string{eval.Pending: "stopped", eval.Passed: "pass", eval.Failed: "FAIL", eval.NoResult: "no result"}
	a.printf(row, "RESULT", "WANTED", "READ", "QUERY")
	lastError := ""
	for _, result := range r.Results {
		text := termtext.Line(result.Text)
		if len(result.TakenBy) > 0 {
			text += "  [went to " + termtext.Line(strings.Join(result.TakenBy, ", ")) + "]"
		}
		if result.Errors > 0 {
			text, lastError = text+"  ["+termtext.Count(result.Errors, "failed call")+"]", result.Error
		}
		wanted := map[bool]string{true: "yes", false: "no"}[result.ShouldTrigger]
		a.printf(row, labels[result.Outcome], wanted, fmt.Sprintf("%d/%d", result.Triggered, result.Runs), text)
	}
	a.printf("\n%d passed, %d failed, %d without a result; %s, %s.\n",
		r.Count(eval.Passed), r.Count(eval.Failed), r.errored(), termtext.Count(r.calls(), "call"), tokenCount(r.usage()))
	if lastError != "" {
		a.printf("A failed call is never counted as a miss. The last failure: %s\n", lastError)
	}
	if r.Control == eval.ControlPassed {
		a.printf("No query read any skill, but a control run did, so the model can call tools.\n")
	}
	if r.search != nil {
		a.printSearch(*r.search, r.applied)
	}
	a.printf("%s\n", eval.Caveat)
}

func (a *app) printSearch(s eval.Search, applied bool) {
	const row = "%-8s  %-18s  %s\n"
	score := func(s eval.Score) string {
		return fmt.Sprintf("%s %d/%d", textBar(float64(s.Passed)/float64(max(1, s.Total))), s.Passed, s.Total)
	}
	a.printf("\n"+row, "ROUND", "TRAINING", "HELD OUT")
	for i, round := range s.Rounds {
		name, held := fmt.Sprint(i), score(round.HeldOut)
		if i == 0 {
			name = "original"
		}
		if i == s.Best {
			held += "  best"
		}
		if round.Rejected != "" {
			a.printf("%-8s  not tested: %s\n", name, termtext.Line(round.Rejected))
		} else {
			a.printf(row, name, score(round.Train), held)
		}
	}
	if s.Best == 0 {
		a.printf("\nNothing beat the original on the held-out queries, so it stays.\n")
		return
	}
	a.printf("\n- %s\n+ %s\n\n", draft.OneLine(s.Rounds[0].Description), s.Rounds[s.Best].Description)
	if applied {
		a.printf("The skill now has this description; 'skills-tui restore' lists the backup.\n")
	} else {
		a.printf("The skill is unchanged; --apply writes the best description.\n")
	}
}

func textBar(share float64) string {
	const width = 10
	filled := int(share*width + 0.5)
	return strings.Repeat("#", filled) + strings.Repeat(".", width-filled)
}

// A progressLine is one line of standard error that is drawn again in place, on a terminal only.
type progressLine struct {
	out   io.Writer
	label string
}

func (a *app) progressLine() *progressLine {
	if isTerminal(a.stderr) {
		return &progressLine{out: a.stderr}
	}
	return &progressLine{out: io.Discard}
}

func (p *progressLine) show(done float64, calls int) {
	fmt.Fprintf(p.out, "%s[%s] %s", p.label, textBar(done), termtext.Count(calls, "call"))
}

func (p *progressLine) clear() { fmt.Fprint(p.out, "\r\x1b[K") }
