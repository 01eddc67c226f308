package tui

import (
	"errors"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"skills-tui/author"
	"skills-tui/termtext"
	"skills-tui/workflow"
)

// progress is what has really arrived of a running job.
type progress struct {
	model    string
	started  time.Time
	ended    time.Time
	stage    author.Stage
	entered  [author.Done + 1]time.Time // zero for a stage that was never reached
	file     string
	notice   string
	thinking bool
	received int
	tail     string // the latest text
}

// run starts a job, and hands its outcome to done unless it is stale by then.
func (u *ui) run(job *workflow.Job, done func(workflow.Outcome, error) tea.Cmd) (*progress, tea.Cmd) {
	work := u.work
	job.Among(u.scan) // so what is sent is what the screen said would be
	p := &progress{model: u.model.name(), started: time.Now()}
	p.entered[author.Analysing] = p.started
	call := stream(func(report func(author.Progress)) (struct{}, error) { job.Run(report); return struct{}{}, nil }, p.add,
		func(struct{}, error) tea.Cmd {
			p.ended = time.Now()
			outcome, err := work.Finish(job)
			if errors.Is(err, workflow.ErrStale) {
				return nil
			}
			return done(outcome, err)
		})
	return p, tea.Batch(call, spin(func() bool { return work.Running() == job }))
}

func (p *progress) add(event author.Progress) {
	const keep = 16 << 10
	if event.Stage > p.stage {
		p.stage, p.entered[event.Stage] = event.Stage, time.Now()
	}
	if event.Reset || event.Text != "" && event.Thinking != p.thinking {
		p.tail = ""
	}
	if event.Notice != "" {
		p.notice = event.Notice
	} else if event.Text != "" && p.stage < author.Validating {
		p.notice = "" // the retry is over
	}
	if event.Text != "" {
		p.thinking, p.file = event.Thinking, event.File
		p.received += len(event.Text)
	}
	if p.tail += event.Text; len(p.tail) > keep {
		p.tail = strings.ToValidUTF8(p.tail[len(p.tail)-keep/2:], "")
	}
}

func (p *progress) now() time.Time {
	if p.ended.IsZero() {
		return time.Now()
	}
	return p.ended
}

func (p *progress) elapsed() time.Duration { return p.now().Sub(p.started) }

// activity says what the current stage is doing.
func (p *progress) activity() string {
	switch {
	case p.received == 0:
		return "waiting for the model"
	case p.thinking:
		return "thinking"
	case p.stage == author.Files:
		return termtext.Line(p.file)
	}
	return termtext.Bytes(int64(p.received)) + " received"
}

// stages draws a row for each of the four.
func (p *progress) stages() []string {
	var rows []string
	for stage := author.Analysing; stage < author.Done; stage++ {
		name, until := fit(sentence(stage.String()), 22), p.now()
		if i := slices.IndexFunc(p.entered[stage+1:], func(t time.Time) bool { return !t.IsZero() }); i >= 0 {
			until = p.entered[int(stage)+1+i]
		}
		took := faint.on(clock(until.Sub(p.entered[stage])))
		switch {
		case stage > p.stage:
			rows = append(rows, faint.on("·  "+name))
		case p.entered[stage].IsZero():
			rows = append(rows, faint.on("-  "+name+"none"))
		case stage < p.stage:
			rows = append(rows, good.on("✓")+"  "+name+took)
		case !p.ended.IsZero():
			rows = append(rows, bad.on("✗")+"  "+name+took)
		default:
			rows = append(rows, spinner(p.elapsed())+"  "+bold.on(name)+took+"   "+faint.on(p.activity()))
		}
	}
	return rows
}

// arriving draws the end of the text so far.
func (p *progress) arriving(width, height int) []string {
	lines := strings.Split(p.tail, "\n")
	var rows []string
	for i := len(lines) - 1; i >= 0 && len(rows) < height; i-- {
		own := wrap(strings.TrimSuffix(lines[i], "\r"), width)
		if p.thinking || strings.HasPrefix(lines[i], "===") {
			own = faint.wrap(lines[i], width)
		}
		rows = append(own, rows...)
	}
	return rows[max(len(rows)-max(height, 0), 0):]
}

// line is the whole of it in one row.
func (p *progress) line() string {
	detail := caution.on(termtext.Line(p.notice))
	if p.notice == "" {
		detail = faint.on(p.activity())
	}
	return spinner(p.elapsed()) + " Revising with " + p.model + "  " + faint.on(clock(p.elapsed())) + "  " + detail
}
