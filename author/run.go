package author

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/provider"
	"skills-tui/validate"
)

// Job is one draft or revision to be written by a model.
type Job struct {
	Model   provider.Model
	Request Request
	// Previous is the draft to revise as Note asks, or nil for a first draft.
	Previous *draft.Draft
	Note     string
	// Partial continues a reply that was cut off. The rest of the job is as it was then.
	Partial *Partial
	// Check finds what is wrong with a draft. If nil, the checks for a new draft are used.
	Check func(draft.Draft) []validate.Finding

	written    []string // files of Previous that the model itself has just written
	unreadable bool     // the last reply had no markers
}

// Partial is the raw text of a reply that didn't finish, and of each attempt to continue it.
type Partial struct {
	Replies []string `json:"replies"`
}

// Result is what a job has produced.
type Result struct {
	Draft draft.Draft
	// Complete is false if the reply didn't finish. Draft then has the finished sections only,
	// and Partial, which is nil if no text arrived, can continue it.
	Complete bool
	Partial  *Partial
	Findings []validate.Finding // from Check, on Draft
	// Problems are about the reply, so Check can't find them: a section that was refused is an error,
	// and a choice of the user's that the model ignored is a warning. Nothing refused is in Draft.
	Problems []validate.Finding
	LeftOut  []fsio.LeftOut   // what was not sent
	Calls    []provider.Usage // one for each call that was answered
	Repaired bool             // a repair round's changes are in Draft
}

var (
	// ErrCutOff is returned with the finished sections of a reply that ended early.
	ErrCutOff = errors.New("the reply was cut off before its end; continue it, or raise the model's output limit")
	// ErrUnreadable is returned when a model has twice replied without the format.
	ErrUnreadable = errors.New("the model's reply is not a skill in the reply format; try again, or choose a more capable model")
	// ErrNoIdea is returned before any call when there is nothing to work from.
	ErrNoIdea = errors.New("say what the skill should do, or what to change")

	errNotText = errors.New("SKILL.md is not UTF-8 text, so it can't be sent to a model; save it as UTF-8 first")
	errRunaway = fmt.Errorf("the model's reply has over %d sections, far more than a skill needs; try again, or choose another model", mostSections)
)

const mostSections = 1000

// Run has the model write or revise a draft, and gives it one round to repair its errors. It calls
// report, which may be nil, one step at a time. Without an error the result is complete; with one
// it holds whatever had arrived.
func Run(ctx context.Context, job Job, report func(Progress)) (Result, error) {
	if job.Check == nil {
		job.Check = func(d draft.Draft) []validate.Finding { return validate.Check(d, validate.Options{New: true}).Findings }
	}
	r := &run{job: job, progress: progress{report: report}, Result: Result{Draft: job.base(), Partial: job.Partial}}
	if job.Previous == nil && strings.TrimSpace(job.Request.Idea) == "" && len(job.Request.Material) == 0 ||
		job.Previous != nil && strings.TrimSpace(job.Note) == "" {
		return r.Result, ErrNoIdea
	}
	if main, _ := job.base().Main(); main.Kind != draft.Text {
		return r.Result, errNotText
	}
	err := r.write(ctx)
	return r.Result, err
}

type run struct {
	Result
	progress
	job Job
}

func (r *run) write(ctx context.Context) error {
	job := r.job
	r.send(Progress{})
	first, err := r.call(ctx, job)
	r.LeftOut = first.leftOut
	retried := err == nil && !first.marked
	if retried {
		r.send(Progress{Notice: "The reply was not in the format. Asking once more.", Reset: true})
		r.keep(first.raw)
		job.unreadable = true
		if first, err = r.call(ctx, job); err == nil && !first.marked {
			err = ErrUnreadable
		}
	}
	if len(first.sections) > 0 || err == nil {
		r.Draft = first.draft
	}
	if err != nil {
		r.keep(first.raw)
		if len(first.sections) > 0 {
			r.Findings, r.Problems = job.Check(r.Draft), findingsOf(first.problems)
		}
		return err
	}
	r.Complete, r.Partial = true, nil

	r.advance(Validating)
	r.Findings, r.Problems = job.Check(r.Draft), findingsOf(first.problems)
	if !retried {
		r.repair(ctx, first)
	}
	r.Problems = append(r.Problems, job.cautions(r.Draft)...)
	if err := ctx.Err(); err != nil {
		return err
	}
	r.advance(Done)
	return nil
}

// keep adds a reply to those of the job, so that text which has been paid for is never lost.
func (r *run) keep(raw string) {
	if raw == "" {
		return
	}
	var earlier []string
	if r.Partial != nil {
		earlier = r.Partial.Replies
	}
	r.Partial = &Partial{Replies: append(slices.Clone(earlier), raw)}
}

// An outcome is a reply, read and applied.
type outcome struct {
	reply
	edit
	raw     string // with the draft's own credentials back in place
	leftOut []fsio.LeftOut
}

func (r *run) call(ctx context.Context, job Job) (outcome, error) {
	p := job.prompt()
	out := outcome{leftOut: p.LeftOut}
	request, err := p.request()
	if err != nil {
		return out, err
	}
	answer, err := job.Model.Stream(ctx, request, r.follow(job.parser()))
	if answer.Text != "" || answer.Usage != (provider.Usage{}) {
		r.Calls = append(r.Calls, answer.Usage)
	}
	if err == nil && answer.Finish != provider.Stop {
		err = ErrCutOff
	}
	out.raw = p.masker.Restore(answer.Text)
	earlier, latest := job.sofar(), job.read(out.raw, err == nil)
	if len(latest.sections) > mostSections {
		return out, errRunaway
	}
	out.reply = earlier.followedBy(latest)
	out.edit = edit{base: job.base(), unseen: p.unseen, pinned: job.pinned()}
	out.apply(out.sections)
	out.refuseUnflagged(job.Check)
	out.reportLosses(earlier, latest, err == nil)
	return out, err
}

func (job Job) base() draft.Draft {
	if job.Previous == nil {
		return draft.Draft{}
	}
	return *job.Previous
}

// pinned returns the user's choices. In a revision, one that the user has since edited away is free again.
func (job Job) pinned() []setting {
	return slices.DeleteFunc(job.Request.chosen(), func(s setting) bool { return job.Previous != nil && !holds(*job.Previous, s) })
}

func (job Job) parser() *parser {
	return &parser{sent: func(path string) string { return plain(contentOf(job.base(), path)) }}
}

func (job Job) read(text string, whole bool) reply {
	p := job.parser()
	p.write(text)
	return p.finish(whole)
}

// sofar returns what earlier calls of a continued job have finished.
func (job Job) sofar() reply {
	var all reply
	if job.Partial != nil {
		for _, text := range job.Partial.Replies {
			all = all.followedBy(job.read(text, false))
		}
	}
	return all
}

// followedBy joins a reply and its continuation, in which a section that is sent again wins.
func (r reply) followedBy(next reply) reply {
	kept := slices.DeleteFunc(slices.Clone(r.sections), func(s section) bool { return next.has(s.marker) })
	next.sections = append(kept, next.sections...)
	if next.unfinished == nil && r.unfinished != nil && !next.has(*r.unfinished) {
		next.unfinished = r.unfinished
	}
	return next
}

func (r reply) has(m marker) bool {
	return slices.ContainsFunc(r.sections, func(s section) bool { return s.kind == m.kind && s.name == m.name })
}
