package workflow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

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
	taken  draft.Draft // what is in the draft already of a first reply that is being continued
	env    Env
	scan   func() Installed
	check  Checker

	ctx     context.Context
	cancel  context.CancelFunc
	started chan struct{}
	done    chan struct{}
	guide   string
	result  author.Result
	err     error
}

// Unfinished is a reply that ended early, with what is needed to continue it.
type Unfinished struct {
	Partial  *author.Partial `json:"partial"`
	Note     string          `json:"note,omitempty"`
	Revision bool            `json:"revision,omitempty"`
	Problems []Problem       `json:"problems,omitempty"`
	previous draft.Draft     // what was being revised or, of a first draft, what has been taken of it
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
	if w.Unfinished == nil {
		return nil, errors.New("no reply was cut off, so there is none to continue")
	}
	task, u := author.Job{Request: w.Request}, *w.Unfinished
	if u.Revision {
		task = w.revision(u.Note, &u.previous)
	}
	task.Partial = u.Partial
	job, err := w.start(ctx, task)
	if err == nil && !u.Revision {
		job.taken = u.previous
	}
	return job, err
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
	return &Job{task: task, env: *w.env, scan: w.env.Scan, check: w.Checker(Installed{}),
		started: make(chan struct{}), done: make(chan struct{})}
}

func (j *Job) informed(in Installed) author.Job {
	task, check := j.task, j.check
	check.installed = in
	task.Request, task.Check = in.inform(task, check.dir), check.Findings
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
		return author.Ask(ctx, model, job.informed(job.env.asTrustedNow(in)).Request)
	}, err
}

// Revision reports whether the job changes a draft, as opposed to writing the first.
func (j *Job) Revision() bool { return j.task.Previous != nil }

// Among gives the job a scan to share, in place of one of its own.
func (j *Job) Among(scan func() Installed) { j.scan = scan }

// Run makes the call. Its outcome is for Finish.
func (j *Job) Run(report func(author.Progress)) {
	close(j.started)
	defer close(j.done)
	defer j.cancel()
	installed := j.env.asTrustedNow(j.scan())
	j.guide = installed.Guide.Dir
	j.result, j.err = author.Run(j.ctx, j.informed(installed), report)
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
	Guide     string   // the installed skill that took the built-in guide's place, if any
	Conflicts []string // files in which the user's edits meanwhile were kept over the model's
}

// Finish takes a job's result into the work. This is the one place that drops
// a stale one. After a failure the draft is as it was, and what had arrived is in
// Unfinished; but a whole reply is taken even if its repair round was cancelled.
func (w *Work) Finish(job *Job) (Outcome, error) {
	if job != w.job {
		return Outcome{}, ErrStale
	}
	w.job, w.Calls = nil, job.result.Calls
	w.Touch()
	outcome := Outcome{Result: job.result, Guide: job.guide}
	reply := Unfinished{Partial: job.result.Partial, Note: job.task.Note, Revision: job.Revision(), previous: job.taken, arrived: job.result.Draft}
	if reply.Revision {
		reply.previous = *job.task.Previous
	}
	if !job.result.Complete {
		reply.Problems = problemsOf(job.result.Problems)
		switch {
		case reply.Partial == nil:
		case w.Unfinished != nil && reply.Partial == w.Unfinished.Partial: // a continuation that brought nothing
		default:
			w.Unfinished = &reply
		}
		return outcome, job.err
	}
	w.Unfinished = nil
	if strings.TrimSpace(w.Note) == strings.TrimSpace(reply.Note) {
		w.Note = ""
	}
	outcome.Changed, outcome.Conflicts = w.take(reply, "", problemsOf(job.result.Problems))
	return outcome, job.err
}

func problemsOf(findings []validate.Finding) (problems []Problem) {
	for _, f := range findings {
		problems = append(problems, Problem{f.Rule, f.Severity, f.File, f.Message, f.Advice})
	}
	return problems
}

// HasArrived reports whether the unfinished reply has a finished section to look at.
func (u *Unfinished) HasArrived() bool {
	if u.Revision {
		return !u.arrived.Equal(u.previous)
	}
	return u.arrived.Name() != "" || u.arrived.Body() != ""
}

const firstLabel, cutOffSuffix = "first draft", " (cut off)"

// TakeUnfinished puts the finished sections of the unfinished reply in the
// draft, with an error that says so until the reply is continued or accepted.
func (w *Work) TakeUnfinished() {
	if w.Unfinished == nil {
		return
	}
	reply := *w.Unfinished
	w.take(reply, cutOffSuffix, slices.Concat([]Problem{{"reply-cut-off", validate.Error, draft.MainFile,
		"The model's reply was cut off, so part of the draft is missing", "Continue the reply, or finish the draft by hand and accept it."}}, reply.Problems))
	if !reply.Revision {
		reply.previous = reply.arrived
		w.Unfinished = &reply
	}
}

// take adds a reply to the history, around whatever the user has edited since the model saw the draft.
func (w *Work) take(reply Unfinished, suffix string, problems []Problem) (changed bool, conflicts []string) {
	v := Version{Label: firstLabel + suffix, Origin: Drafted, Time: time.Now(), Draft: reply.arrived, Problems: problems}
	if reply.Revision {
		v.Label, v.Origin = fmt.Sprintf("%q%s", draft.OneLine(reply.Note), suffix), Revised
	}
	w.propose(reply.previous, reply.arrived)
	if reply.Revision || len(reply.previous.Files()) > 0 && w.lastNotByHand().Label == firstLabel+cutOffSuffix {
		unmerged := v
		v.Draft, conflicts = draft.Merge(reply.previous, w.Draft(), reply.arrived)
		w.propose(w.Draft(), v.Draft) // together, the two may run what neither did
		if len(conflicts) > 0 {
			unmerged.Label += " without your edits"
			w.history.Shelved = append(w.history.Shelved, unmerged)
		}
	}
	return w.push(v), conflicts
}
