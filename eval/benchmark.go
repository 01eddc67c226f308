package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"skills-tui/draft"
	"skills-tui/provider"
)

// GradeCaveat goes with every grade.
const GradeCaveat = "The grades are model-graded, by a grader that wasn't told which answer had the skill."

// Graded is an answer with its grades, one for each assertion once it is Done.
type Graded struct {
	Answer
	Grades []Grade
}

// A CaseResult is one case, run both ways.
type CaseResult struct {
	Case
	With, Without Graded
	Skipped       string // why it can't be run here
}

// A Benchmark is every case of a skill, whole or so far.
type Benchmark struct {
	Spent
	Cases []CaseResult
}

// EstimateCases counts the calls of RunCases: two answers, the turns spent reading, and two gradings a case.
func EstimateCases(cases []Case) (e Estimate) {
	for _, c := range cases {
		gradings := 2 * min(1, len(c.Assertions))
		e.Least += 1 + 2 + gradings
		e.Most += 1 + readingTurns + gradings
	}
	return e
}

// RunCases answers each case with and without the skill, and grades the answers.
// A single failed call is no error: it is the Err of its answer, which isn't judged.
func RunCases(ctx context.Context, model provider.Model, d draft.Draft, cases []Case, progress func(Benchmark)) (Benchmark, error) {
	a, err := newAnswerer(model, d)
	if err != nil {
		return Benchmark{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	results := make([]CaseResult, len(cases))
	var tasks []task
	for i, c := range cases {
		results[i].Case = c
		message, err := c.message(d)
		if err != nil {
			results[i].Skipped = err.Error()
			continue
		}
		for j, side := range []*Graded{&results[i].With, &results[i].Without} {
			tasks = append(tasks, func(post func(func())) {
				graded := a.runSide(ctx, message, c.Assertions, j == 0, side, post)
				if lasting(graded.Err) {
					stop(graded.Err)
				}
				post(func() { *side = graded })
			})
		}
	}
	snapshot := func() Benchmark { return Benchmark{a.account(), slices.Clone(results)} }
	changed := func() { orNothing(progress)(snapshot()) }
	changed()
	a.run(ctx, each(tasks...), changed)
	return snapshot(), context.Cause(ctx)
}

// runSide answers and grades, showing the answer in live as it comes.
func (a *answerer) runSide(ctx context.Context, message string, assertions []string, withSkill bool, live *Graded, post func(func())) Graded {
	graded := Graded{Answer: a.answer(ctx, message, withSkill, func(now Answer) {
		now.Done = false // until it is graded
		post(func() { live.Answer = now })
	})}
	if graded.Err == nil && len(assertions) > 0 {
		graded.Grades, graded.Err = a.grade(ctx, message, graded.Text, assertions, showRetries(post))
	}
	if graded.Err != nil {
		for _, text := range assertions {
			graded.Grades = append(graded.Grades, Grade{Assertion: text, Verdict: NotJudged, Reason: "a call failed"})
		}
	}
	return graded
}

// A Summary compares the two sides. An assertion counts only if it was judged on
// both, and a case's tokens only if both answers are whole.
type Summary struct {
	Judged        int            `json:"judged"`
	NotJudged     int            `json:"not_judged"`
	PassedWith    int            `json:"passed_with"`
	PassedWithout int            `json:"passed_without"`
	Errored       int            `json:"errored"` // cases in which a call failed
	With          provider.Usage `json:"tokens_with"`
	Without       provider.Usage `json:"tokens_without"`
}

// Summary adds up the cases so far.
func (b Benchmark) Summary() (s Summary) {
	for _, c := range b.Cases {
		if c.Skipped != "" {
			s.NotJudged += len(c.Assertions)
		}
		if !c.With.Done || !c.Without.Done {
			continue
		}
		if cmp.Or(c.With.Err, c.Without.Err) != nil {
			s.Errored++
		} else {
			s.With, s.Without = s.With.Plus(c.With.Usage), s.Without.Plus(c.Without.Usage)
		}
		for i := range c.Assertions {
			with, without := c.With.Grades[i].Verdict, c.Without.Grades[i].Verdict
			if with == NotJudged || without == NotJudged {
				s.NotJudged++
				continue
			}
			s.Judged++
			if with == Pass {
				s.PassedWith++
			}
			if without == Pass {
				s.PassedWithout++
			}
		}
	}
	return s
}

// Done is the share of the answers that are graded, for a progress bar.
func (b Benchmark) Done() float64 {
	done := 0
	for _, c := range b.Cases {
		for _, side := range []Graded{c.With, c.Without} {
			if side.Done || c.Skipped != "" {
				done++
			}
		}
	}
	return float64(done) / float64(max(1, 2*len(b.Cases)))
}

// Note turns the assertions that failed with the skill into a request for
// changes. It is "" when there are none.
func (b Benchmark) Note() string {
	var note string
	for _, c := range b.Cases {
		var failures string
		for _, g := range c.With.Grades {
			if g.Verdict != Fail {
				continue
			}
			failures += "\n- " + draft.OneLine(g.Assertion)
			if g.Reason != "" {
				failures += " (" + draft.OneLine(g.Reason) + ")"
			}
		}
		if failures != "" {
			note += fmt.Sprintf("\n\nAsked \"%s\", it didn't meet:%s", draft.OneLine(c.Prompt), failures)
		}
	}
	if note == "" {
		return ""
	}
	return "A model that followed this skill fell short in these trials. Change the instructions so that it does better on requests of this kind, not just on these." + note
}
