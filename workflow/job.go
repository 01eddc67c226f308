package workflow

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"skills-tui/author"
	"skills-tui/draft"
	"skills-tui/provider"
	"skills-tui/validate"
)

// ErrStale is what Finish says of a job that was cancelled or replaced.
var ErrStale = errors.New("the job is no longer wanted")

// Job is one model call over a snapshot. Run it anywhere, then hand it to Finish.
type Job struct {
	Config provider.Config
	task   author.Job
	about  string // what the nearest installed skills are chosen by
	scan   func() Installed
	check  Checker

	ctx     context.Context
	cancel  context.CancelFunc
	started chan struct{}
	done    chan struct{}
	result  author.Result
	err     error
}

// Unfinished is a reply that ended early, with what is needed to continue it.
type Unfinished struct {
	Partial  *author.Partial `json:"partial"`
	Note     string          `json:"note,omitempty"`
	Revision bool            `json:"revision,omitempty"`
	previous draft.Draft     // what was being revised
	arrived  draft.Draft     // its finished sections
}

// Generate starts a first draft from the request.
func (w *Work) Generate(ctx context.Context) (*Job, error) {
	if strings.TrimSpace(w.Request.Idea) == "" {
		return nil, author.ErrNoIdea
	}
	return w.start(ctx, author.Job{Request: w.Request})
}

// Revise starts a revision of the draft as it now stands.
func (w *Work) Revise(ctx context.Context, note string) (*Job, error) {
	previous := w.Draft()
	return w.start(ctx, w.revision(note, &previous))
}

// revision leaves out what the user chose for the first draft: their edits since then count for more.
func (w *Work) revision(note string, previous *draft.Draft) author.Job {
	request := w.Request
	request.Name, request.Fields, request.Include = "", author.Behaviour{}, author.Include{}
	return author.Job{Request: request, Previous: previous, Note: note}
}

// Continue starts on the rest of the unfinished reply.
func (w *Work) Continue(ctx context.Context) (*Job, error) {
	task := author.Job{Request: w.Request}
	if u := *w.Unfinished; u.Revision {
		task = w.revision(u.Note, &u.previous)
	}
	task.Partial = w.Unfinished.Partial
	return w.start(ctx, task)
}

func (w *Work) start(ctx context.Context, task author.Job) (*Job, error) {
	job := w.newJob(task)
	var err error
	if job.task.Model, job.Config, err = w.env.Model(); err != nil {
		return nil, err
	}
	w.Cancel()
	job.ctx, job.cancel = context.WithCancel(ctx)
	w.job = job
	return job, nil
}

func (w *Work) newJob(task author.Job) *Job {
	job := &Job{task: task, about: w.Request.Idea, scan: (*w.env).Scan, check: w.Checker(Installed{}),
		started: make(chan struct{}), done: make(chan struct{})}
	if task.Previous != nil {
		job.about = task.Previous.Name() + " " + task.Previous.Description()
	}
	return job
}

func (j *Job) informed(in Installed) author.Job {
	task, check := j.task, j.check
	check.installed = in
	task.Request, task.Check = in.inform(task.Request, j.about, check.dir), check.Findings
	return task
}

// Account returns a function, safe on any goroutine, that says what generating
// would send or, given a note, what revising would.
func (w *Work) Account(in Installed, note string) func() author.Sending {
	task := author.Job{Request: w.Request}
	if previous := w.Draft(); note != "" {
		task = w.revision(note, &previous)
	}
	job := w.newJob(task)
	return func() author.Sending { return author.Account(job.informed(in)) }
}

// Questions returns a call, safe on any goroutine, in which the model asks what it couldn't guess.
func (w *Work) Questions(in Installed) (func(context.Context) ([]string, provider.Usage, error), error) {
	model, _, err := w.env.Model()
	job := w.newJob(author.Job{Request: w.Request})
	return func(ctx context.Context) ([]string, provider.Usage, error) {
		return author.Ask(ctx, model, job.informed(in).Request)
	}, err
}

// Revision reports whether the job changes a draft, as opposed to writing the first.
func (j *Job) Revision() bool { return j.task.Previous != nil }

// Run makes the call. Its outcome is for Finish.
func (j *Job) Run(report func(author.Progress)) {
	close(j.started)
	defer close(j.done)
	defer j.cancel()
	j.result, j.err = author.Run(j.ctx, j.informed(j.scan()), report)
}

// Running returns the job whose result is awaited, or nil.
func (w *Work) Running() *Job { return w.job }

// Cancel closes the running job's request. Whatever it still delivers is dropped.
func (w *Work) Cancel() {
	if w.job != nil {
		w.job.cancel()
		w.job = nil
	}
}

// Outcome is what a finished job did to the work.
type Outcome struct {
	author.Result
	Changed   bool
	Conflicts []string // files in which the user's edits meanwhile were kept over the model's
}

// Finish takes a job's result into the work. This is the one place that drops
// a stale one. After a failure the draft is as it was, and what had arrived is in Unfinished.
func (w *Work) Finish(job *Job) (Outcome, error) {
	if job != w.job {
		return Outcome{}, ErrStale
	}
	w.job, w.Calls = nil, job.result.Calls
	w.Touch()
	outcome := Outcome{Result: job.result}
	reply := Unfinished{Partial: job.result.Partial, Note: job.task.Note, Revision: job.Revision(), arrived: job.result.Draft}
	if reply.Revision {
		reply.previous = *job.task.Previous
	}
	if job.err != nil {
		if reply.Partial != nil {
			w.Unfinished = &reply
		}
		return outcome, job.err
	}
	w.Unfinished, w.Problems = nil, nil
	for _, f := range job.result.Problems {
		w.Problems = append(w.Problems, Problem{f.Rule, f.Severity, f.File, f.Message, f.Advice})
	}
	if w.Note == reply.Note {
		w.Note = ""
	}
	outcome.Changed, outcome.Conflicts = w.take(reply, "")
	return outcome, nil
}

// HasArrived reports whether the unfinished reply has a finished section to look at.
func (u *Unfinished) HasArrived() bool {
	if u.Revision {
		return !u.arrived.Equal(u.previous)
	}
	return u.arrived.Name() != "" || u.arrived.Body() != ""
}

// TakeUnfinished puts the finished sections of the unfinished reply in the
// draft, with an error that says so until the reply is continued or accepted.
func (w *Work) TakeUnfinished() {
	w.take(*w.Unfinished, " (cut off)")
	w.Problems = []Problem{{"reply-cut-off", validate.Error, draft.MainFile,
		"The model's reply was cut off, so part of the draft is missing", "Continue the reply, or finish the draft by hand and accept it."}}
	w.Touch()
}

func (w *Work) take(reply Unfinished, suffix string) (changed bool, conflicts []string) {
	w.propose(reply.previous, reply.arrived)
	if !reply.Revision {
		return w.push("first draft"+suffix, Drafted, reply.arrived), nil
	}
	label := fmt.Sprintf("%q%s", draft.OneLine(reply.Note), suffix)
	merged, conflicts := draft.Merge(reply.previous, w.Draft(), reply.arrived)
	if len(conflicts) > 0 {
		w.history.Shelved = append(w.history.Shelved, Version{label + " without your edits", Revised, w.history.Versions[w.history.At].Time, reply.arrived})
	}
	return w.push(label, Revised, merged), conflicts
}
