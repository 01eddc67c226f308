package eval

import (
	"fmt"
	"slices"
	"strings"

	"skills-tui/draft"
)

// Caveat goes with every score.
const Caveat = "The score comes from this model in a simulated agent; other models and real agents may choose differently."

// Outcome is how a query came out.
type Outcome int

const (
	Pending  Outcome = iota // not decided yet, or the test was stopped
	Passed                  // the model did as the query's label says
	Failed                  // it did the opposite
	NoResult                // too few calls worked
)

// A Result is one query's runs.
type Result struct {
	Query
	Outcome   Outcome
	Running   int      // calls under way
	Runs      int      // that worked
	Triggered int      // of Runs, those in which the model read the skill
	Errors    int      // that failed; never counted as misses
	TakenBy   []string // the other skills that the model read instead
	Error     string   // the last failure
}

// Control is the result of the run that is made when no query read any skill.
type Control string

const (
	NoControl     Control = ""
	ControlPassed Control = "passed" // the model can call tools, so the description is at fault
	ControlFailed Control = "failed" // it can't, or the call failed, so no query has a result
)

// A Report is a trigger test, whole or so far.
type Report struct {
	Spent
	Results []Result // in the order of the queries
	Control Control

	name, description string
	namesOnly         bool
}

// Stale reports whether what the model saw of the skill has changed since the test.
func (r Report) Stale(d draft.Draft) bool {
	return r.name != d.Name() || (!r.namesOnly && r.description != d.Description())
}

// Count returns how many queries have an outcome.
func (r Report) Count(outcome Outcome) (n int) {
	for _, result := range r.Results {
		if result.Outcome == outcome {
			n++
		}
	}
	return n
}

// Done is the share of the queries that are decided, for a progress bar.
func (r Report) Done() float64 {
	return 1 - float64(r.Count(Pending))/float64(max(1, len(r.Results)))
}

// Note turns the failures into a request for changes. It is "" when there are none.
func (r Report) Note() string {
	failures := describeFailures(r.Results)
	if failures == "" {
		return ""
	}
	part := "description"
	if r.namesOnly {
		part = "name"
	}
	return "A trigger test found requests that the " + part + " gets wrong. Change it to cover the kind of request, without listing these word for word.\n" + failures
}

func describeFailures(results []Result) string {
	var missed, wrong string
	for _, r := range results {
		line := "\n- " + draft.OneLine(r.Text)
		switch {
		case r.Outcome != Failed:
		case !r.ShouldTrigger:
			wrong += line
		case len(r.TakenBy) > 0:
			missed += fmt.Sprintf("%s (went to %s)", line, strings.Join(r.TakenBy, ", "))
		default:
			missed += line
		}
	}
	var parts []string
	if missed != "" {
		parts = append(parts, "\nThe skill should have been chosen for these, and wasn't:"+missed)
	}
	if wrong != "" {
		parts = append(parts, "\nIt was chosen for these, and shouldn't have been:"+wrong)
	}
	return strings.Join(parts, "\n")
}

// wanted returns how many more good runs the query needs at the least. The skill
// counts as triggered when it is read in half of the runs or more.
func (r Result) wanted(runs int) int {
	hits := (runs + 1) / 2
	misses := runs - hits + 1
	return min(hits-r.Triggered, misses-(r.Runs-r.Triggered))
}

// record adds one run, and decides the query if no further run could change it.
func (r *Result) record(runs int, own, chosen string, err error) {
	if err != nil {
		r.Errors++
		r.Error = err.Error()
	} else {
		r.Runs++
		if chosen == own {
			r.Triggered++
		} else if chosen != "" && !slices.Contains(r.TakenBy, chosen) {
			r.TakenBy = append(slices.Clip(r.TakenBy), chosen)
		}
	}
	switch decided := r.wanted(runs) <= 0; {
	case decided && (2*r.Triggered >= runs) == r.ShouldTrigger:
		r.Outcome = Passed
	case decided:
		r.Outcome = Failed
	case r.Errors >= errorsAllowed(runs) && r.Running == 0:
		r.Outcome = NoResult
	}
}

// errorsAllowed is how many of a query's calls may fail, each made again, before it is given up.
func errorsAllowed(runs int) int { return max(runs, DefaultRuns) }
