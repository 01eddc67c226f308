package cli

import (
	"cmp"

	"skills-tui/eval"
	"skills-tui/fsio"
	"skills-tui/provider"
	"skills-tui/termtext"
	"skills-tui/workflow"
)

// A subject is a skill on disk and the model to try it on.
type subject struct {
	fsio.Skill
	env    *workflow.Env
	model  provider.Model
	config provider.Config
}

func (a *app) openSubject(target string) (s subject, err error) {
	if s.env, err = a.env(); err != nil {
		return s, err
	}
	dir, err := s.env.Resolve(target)
	if err != nil {
		return s, err
	}
	if s.model, s.config, err = s.env.Model(); err != nil {
		return s, err
	}
	s.Skill, err = fsio.Load(dir)
	return s, err
}

// via names the model and who gets the text.
func (s subject) via() string {
	if s.config.Model == "" {
		return s.config.Host()
	}
	return s.config.Model + " at " + s.config.Host()
}

// asUsage gives queries or cases that can't be tested the exit code of wrong usage.
func asUsage(err error) error {
	if is[*eval.InputError](err) {
		return &failure{exitUsage, "invalid_input", err}
	}
	return err
}

// conclude prints results, as JSON or as text, and ends with err or else the exit code.
func (a *app) conclude(results func(*errorOutput) any, text func(), exit int, err error) error {
	var failed *errorOutput
	if err != nil {
		f := classify(err)
		failed, exit = &errorOutput{f.code, f.Error()}, f.exit
	}
	if a.json {
		return cmp.Or[error](a.printJSON(results(failed)), reported(exit))
	}
	text()
	return cmp.Or[error](err, reported(exit))
}

// retryNotes returns a function that prints each new reason for a retry.
func (a *app) retryNotes() func(notice string) {
	seen := map[string]bool{"": true}
	return func(notice string) {
		if !seen[notice] {
			seen[notice] = true
			a.notef("%s", notice)
		}
	}
}

func tokenCount(used provider.Usage) string {
	if used.Estimated {
		return "about " + termtext.Count(used.Total(), "token")
	}
	return termtext.Count(used.Total(), "token")
}
