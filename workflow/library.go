package workflow

import (
	"context"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"skills-tui/fsio"
	"skills-tui/validate"
)

// Examined is an installed skill, read whole and checked.
type Examined struct {
	fsio.Skill
	Findings []validate.Finding
	Err      error // why it could not be read
}

// Examine reads and checks an installed skill.
func (e Env) Examine(s fsio.Installed) Examined {
	skill, err := fsio.Load(s.Dir)
	if err != nil {
		return Examined{Skill: fsio.Skill{Dir: s.Dir, RealDir: s.RealDir}, Err: err}
	}
	options := validate.Options{Folder: filepath.Base(s.Dir), Agents: e.Checks.Agents, Levels: e.Checks.Levels}
	return Examined{Skill: skill, Findings: validate.Check(skill.Draft, options).Findings}
}

// ExamineAll examines skills roughly in order, leaving a core for the screen, until ctx ends.
func (e Env) ExamineAll(ctx context.Context, skills []fsio.Installed, report func(Examined)) {
	var workers errgroup.Group
	workers.SetLimit(max(runtime.GOMAXPROCS(0)-1, 1))
	for _, s := range skills {
		if ctx.Err() != nil {
			break
		}
		workers.Go(func() error { report(e.Examine(s)); return nil })
	}
	_ = workers.Wait() // none returns an error
}
