package eval

import (
	"bytes"
	"context"
	"crypto/sha256"
	"slices"
)

// MaxRounds is the most descriptions that a search proposes.
const MaxRounds = 5

// A Score counts the queries of one part of the split.
type Score struct {
	Passed   int `json:"passed"`
	NoResult int `json:"errored"`
	Total    int `json:"total"`
}

// A Round is one description and how it did.
type Round struct {
	Description    string
	Train, HeldOut Score
	Report         Report // so far, while the round runs
	Rejected       string // why the proposal wasn't tested, such as a check that it fails
}

// A Search is a description search, whole or so far.
type Search struct {
	Spent
	Rounds []Round // the first is the original
	// Best is the round with the best held-out score: 0 unless one beats the original.
	Best      int
	Proposing bool // the model is writing the next description
}

// EstimateImprove counts the calls of Improve.
func (t Test) EstimateImprove() Estimate {
	test := t.Estimate()
	return Estimate{test.Least, test.Most + MaxRounds*test.Most} // a proposal in place of each control
}

// CheckImprove is Check for Improve.
func (t Test) CheckImprove() error {
	if t.NamesOnly {
		return inputErrorf("a names-only test never shows the description, so it can't improve it; test with descriptions")
	}
	if err := t.Check(); err != nil {
		return err
	}
	if len(heldOut(t.Queries)) == 0 {
		return inputErrorf("there are too few queries to hold some out; add more, about 10 of each kind")
	}
	return nil
}

// Improve looks for a description that scores better. It changes nothing: the
// caller sets Rounds[Best].Description once the user accepts it.
func (t Test) Improve(ctx context.Context, progress func(Search)) (Search, error) {
	if err := t.CheckImprove(); err != nil {
		return Search{}, err
	}
	se := &searcher{Test: t, session: newSession(t.Model), held: heldOut(t.Queries), progress: orNothing(progress)}
	err := se.score(ctx, t)
	for err == nil && len(se.search.Rounds) <= MaxRounds && len(se.failures()) > 0 {
		err = se.round(ctx)
	}
	return se.snapshot(), err
}

type searcher struct {
	Test
	session  *session
	held     map[string]bool // by Query.key
	search   Search
	leader   int // the round that is best on the training queries, which proposals build on
	progress func(Search)
}

func (se *searcher) snapshot() Search {
	s := se.search
	s.Spent, s.Rounds = se.session.account(), slices.Clone(s.Rounds)
	return s
}

func (se *searcher) changed() { se.progress(se.snapshot()) }

func (se *searcher) round(ctx context.Context) error {
	var reply string
	var err error
	prompt := se.proposalPrompt()
	se.search.Proposing = true
	se.changed()
	se.session.run(ctx, each(func(post func(func())) {
		reply, err = se.session.ask(ctx, proposalGuide, prompt, showRetries(post))
	}), se.changed)
	se.search.Proposing = false
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && (lasting(err) || !se.proposed() && len(se.search.Rounds) == MaxRounds):
		return err
	}

	// A proposal that fails or is refused costs its round, and the search goes on.
	candidate := se.Test
	var description, problem string
	if err != nil {
		problem = err.Error()
	} else {
		description = descriptionIn(reply)
		candidate.Draft, problem = se.adopt(description)
	}
	if problem == "" {
		return se.score(ctx, candidate)
	}
	se.search.Rounds = append(se.search.Rounds, Round{Description: description, Rejected: problem})
	se.changed()
	return nil
}

// proposed reports whether any call for a proposal has worked.
func (se *searcher) proposed() bool {
	return slices.ContainsFunc(se.search.Rounds[1:], func(r Round) bool { return r.Description != "" })
}

// score tests a description as a new round.
func (se *searcher) score(ctx context.Context, t Test) error {
	n := len(se.search.Rounds)
	se.search.Rounds = append(se.search.Rounds, Round{})
	update := func(r Report) {
		round := Round{Description: t.Draft.Description(), Report: r}
		for _, result := range r.Results {
			score := &round.Train
			if se.held[result.key()] {
				score = &round.HeldOut
			}
			score.Total++
			switch result.Outcome {
			case Passed:
				score.Passed++
			case NoResult:
				score.NoResult++
			}
		}
		se.search.Rounds[n] = round
	}
	report, err := t.run(ctx, se.session, n == 0, func(r Report) {
		update(r)
		se.changed()
	})
	if update(report); err != nil {
		return err
	}

	rounds := se.search.Rounds
	if rounds[n].Train.Passed >= rounds[se.leader].Train.Passed {
		se.leader = n
	}
	// The original gets the benefit of every query that had no result.
	got, original, best := rounds[n], rounds[0].HeldOut, rounds[se.search.Best]
	if got.HeldOut.Passed > original.Passed+original.NoResult &&
		(got.HeldOut.Passed > best.HeldOut.Passed || got.HeldOut.Passed == best.HeldOut.Passed && got.Train.Passed > best.Train.Passed) {
		se.search.Best = n
	}
	se.changed()
	return nil
}

// failures returns the training queries that the leading description gets wrong.
func (se *searcher) failures() []Result {
	return slices.DeleteFunc(slices.Clone(se.search.Rounds[se.leader].Report.Results), func(r Result) bool {
		return r.Outcome != Failed || se.held[r.key()]
	})
}

// heldOut picks 40% of each kind of query. It goes by a hash of the text, so the
// split is the same every time, whatever the order of the file.
func heldOut(queries []Query) map[string]bool {
	kinds := map[bool][]string{}
	for _, q := range distinct(queries) {
		kinds[q.ShouldTrigger] = append(kinds[q.ShouldTrigger], q.key())
	}
	held := map[string]bool{}
	for _, keys := range kinds {
		slices.SortFunc(keys, func(a, b string) int {
			x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
			return bytes.Compare(x[:], y[:])
		})
		for _, key := range keys[:(4*len(keys)+5)/10] {
			held[key] = true
		}
	}
	return held
}
