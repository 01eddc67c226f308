package author

import (
	"strings"

	"skills-tui/draft"
	"skills-tui/provider"
)

// Stage is how far a job has come. It only moves forward, and only on what has really arrived.
type Stage int

const (
	Analysing  Stage = iota // no section has arrived yet
	Writing                 // the fields and SKILL.md
	Files                   // other files; skipped if the reply has none
	Validating              // the checks, and the repair round if there is one
	Done
)

func (s Stage) String() string {
	return [...]string{"Analysing the idea", "Writing SKILL.md", "Preparing files", "Validating", "Done"}[s]
}

// Progress is one step of a running job.
type Progress struct {
	Stage    Stage
	Text     string // the next piece of the reply, raw
	Thinking bool   // Text is reasoning, and no part of the draft
	File     string // the file that is arriving
	Notice   string // a retry or the repair round
	Reset    bool   // a new reply starts, so the text so far can be cleared
}

type progress struct {
	report func(Progress)
	stage  Stage
}

func (p *progress) send(step Progress) {
	if step.Stage = p.stage; p.report != nil {
		p.report(step)
	}
}

func (p *progress) advance(to Stage) {
	p.stage = to
	p.send(Progress{})
}

// follow turns the events of one call into progress.
func (p *progress) follow(reader *parser) func(provider.Event) {
	return func(e provider.Event) {
		switch e.Kind {
		case provider.Reasoning:
			p.send(Progress{Text: e.Text, Thinking: true})
		case provider.Retry:
			p.send(Progress{Notice: e.Text})
		case provider.Text:
			for part := range strings.Lines(e.Text) {
				step := Progress{Text: part, Thinking: reader.thinking}
				reader.write(part)
				step.Thinking = step.Thinking || reader.thinking
				if s := reader.current(); s != nil {
					p.stage = max(p.stage, Writing)
					if s.kind == fileMarker {
						step.File = s.name
					}
					if step.File != "" && step.File != draft.MainFile {
						p.stage = max(p.stage, Files)
					}
				}
				p.send(step)
			}
		}
	}
}
