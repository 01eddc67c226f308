package tui

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/termtext"
	"skills-tui/workflow"
)

// plain is the main job as questions and answers, a line at a time, for screen readers.
type plain struct {
	ctx   context.Context
	env   *workflow.Env
	work  *workflow.Work
	lines <-chan string
	out   io.Writer
}

// errLeft ends the questions when the user quits or the input ends.
var errLeft = errors.New("left without saving")

// RunPlain is Run with no screens, colours or cursor movement.
func RunPlain(ctx context.Context, env *workflow.Env, work *workflow.Work, in io.Reader, out io.Writer) error {
	lines := make(chan string)
	go func() { // apart from the questions, so that a signal doesn't wait for an answer
		defer close(lines)
		scanner := bufio.NewScanner(in)
		for scanner.Buffer(nil, draft.MaxText); scanner.Scan(); {
			lines <- strings.TrimSpace(scanner.Text())
		}
	}()
	p := &plain{ctx, env, work, lines, out}
	err := p.describe()
	if err == nil {
		err = p.review()
	}
	lost := p.work.PutAway(out)
	if errors.Is(err, errLeft) || ctx.Err() != nil {
		return cmp.Or(lost, ctx.Err())
	}
	return errors.Join(err, lost)
}

func (p *plain) say(format string, args ...any) {
	_, _ = fmt.Fprintln(p.out, termtext.Safe(fmt.Sprintf(format, args...)))
}

func (p *plain) ask(question string) (string, error) {
	if err := p.work.Keep().Write(); err != nil {
		p.say("Your draft is not being kept: %v", err)
	}
	p.say("%s", question)
	select {
	case line, ok := <-p.lines:
		if ok {
			return line, nil
		}
	case <-p.ctx.Done():
	}
	return "", errLeft
}

// choice is one numbered answer.
type choice struct {
	label string
	run   func() error
}

func nothing() error { return nil }

// choose asks for a number. An empty answer takes the first.
func (p *plain) choose(question string, choices ...choice) error {
	p.say("%s", question)
	for i, c := range choices {
		p.say("%d. %s", i+1, c.label)
	}
	for {
		answer, err := p.ask(fmt.Sprintf("Type a number from 1 to %d, or just Enter for 1:", len(choices)))
		if err != nil {
			return err
		}
		if n, _ := strconv.Atoi(answer); answer == "" || n >= 1 && n <= len(choices) {
			return choices[max(n, 1)-1].run()
		}
	}
}

func (p *plain) offerResume() error {
	kept, _ := p.env.Resumable() // a failure only means that nothing is offered
	kept = slices.DeleteFunc(kept, func(info fsio.WorkInfo) bool { return info.Err != nil || p.work.Dir != "" && info.Dir != p.work.Dir })
	if len(kept) == 0 || p.work.Unsaved() {
		return nil
	}
	return p.choose("You have an unfinished draft: "+keptTitle(kept[0])+".", choice{"Leave it for later", nothing}, choice{"Resume it", func() error {
		work, err := p.env.Resume(kept[0].ID)
		if err != nil {
			return err
		}
		p.work = work
		return work.TakeBack()
	}})
}

func (p *plain) describe() (err error) {
	if err := p.offerResume(); err != nil || p.work.HasDraft() {
		return err
	}
	w := p.work
	for w.Request.Idea == "" && err == nil {
		w.Request.Idea, err = p.ask("What should the skill do?")
		w.Touch()
	}
	if err != nil {
		return err
	}
	scopes := []choice{p.scopeChoice("Project", fsio.Project), p.scopeChoice("Global", fsio.Global)}
	if w.Scope == fsio.Global {
		slices.Reverse(scopes)
	}
	for err = p.choose("Where should it be saved?", scopes...); err == nil && !w.HasDraft(); {
		ways := []choice{{"Start from a template, which no model writes", func() error { w.UseTemplate(); return nil }}}
		if _, config, why := p.env.Model(); why != nil {
			p.say("%s.", sentence(why.Error()))
		} else {
			label := fmt.Sprintf("Generate with %s, which sends your description%s to %s", config.Model, when(len(w.Request.Material) > 0, " and material"), config.Host())
			ways = slices.Insert(ways, 0, choice{label, func() error { return p.call(w.Generate) }})
			if w.Unfinished != nil {
				ways = slices.Insert(ways, 0, choice{"Continue the reply that was cut off", func() error { return p.call(w.Continue) }})
			}
		}
		err = p.choose("How should it be drafted?", ways...)
	}
	return err
}

func (p *plain) scopeChoice(name string, scope fsio.Scope) choice {
	return choice{name + ", in " + p.env.Places.Short(p.env.Places.SkillsRoot(scope)), func() error { p.work.Scope = scope; return nil }}
}

// call runs a job. A failure is said and is no error: the question comes again.
func (p *plain) call(start func(context.Context) (*workflow.Job, error)) error {
	job, err := start(p.ctx)
	if err == nil {
		job.Run(workflow.Narrate(func(text string) { p.say("%s.", sentence(text)) }))
		_, err = p.work.Finish(job)
	}
	if err != nil {
		p.say("That failed, and everything is kept. %s", sentence(err.Error()))
	} else {
		p.say("%s", workflow.TokensUsed(p.work.Calls))
	}
	return p.ctx.Err()
}

func (p *plain) review() error {
	for saved := false; !saved; {
		w := p.work
		d := w.Draft()
		checked := w.Checker(p.env.Scan()).Check(d)
		p.say("Name: %s\nDescription: %s\nFiles: %d", d.Name(), d.Description(), len(d.Files()))
		p.say("Checks: %s, of which %d block saving.", termtext.Count(len(checked.Findings), "finding"), len(checked.Blocking))
		choices := []choice{
			{"Read the files", p.read},
			{"Save", func() (err error) { saved, err = p.save(w.PrepareSave()); return err }},
			{"Change the name", func() error { return p.set("name") }},
			{"Change the description", func() error { return p.set("description") }},
			{"Request changes from the model", p.revise},
		}
		if _, at, _ := w.Versions(); at > 0 {
			choices = append(choices, choice{"Undo", func() error { w.GoTo(at - 1); return nil }})
		}
		for _, f := range checked.Findings {
			p.say("%s: %s", sentence(string(f.Severity)), workflow.FindingLine(f))
			if title := w.FixTitle(f); title != "" {
				choices = append(choices, choice{"Fix " + f.Rule + ": " + title, func() error {
					if err := w.Fix(f); err != nil {
						p.say("%s.", sentence(err.Error()))
					}
					return nil
				}})
			}
		}
		if err := p.choose("What next?", append(choices, choice{"Quit and keep the draft", func() error { return errLeft }})...); err != nil {
			return err
		}
	}
	return nil
}

func (p *plain) read() error {
	for _, f := range p.work.Draft().Files() {
		if p.say("File %s:", f.Path); f.Kind == draft.Text {
			p.say("%s", f.Data)
		}
	}
	return nil
}

func (p *plain) set(key string) error {
	text, err := p.ask("New " + key + ", or just Enter to leave it:")
	if err != nil || text == "" {
		return err
	}
	if d, err := p.work.Draft().Set(key, draft.String(draft.OneLine(text))); err != nil {
		p.say("%s.", sentence(err.Error()))
	} else {
		p.work.Edit("edited "+key, d)
	}
	return nil
}

func (p *plain) revise() error {
	note, err := p.ask("What should change? Just Enter goes back.")
	if err != nil || note == "" {
		return err
	}
	return p.call(func(ctx context.Context) (*workflow.Job, error) { return p.work.Revise(ctx, note) })
}

func (p *plain) save(save workflow.Save) (done bool, err error) {
	w := p.work
	saved, err := save.Run()
	if err == nil {
		w.Saved(save, saved)
		p.say("%s", strings.TrimSuffix(saved.Among(p.env.Scan()).Summary(p.env.Places), "\n"))
		return true, saved.Warning
	}
	again := func(label string, change func() error) choice {
		return choice{label, func() (err error) {
			if err = change(); err == nil {
				replacing := save.Replacing
				save = w.PrepareSave()
				save.Replacing = replacing
				done, err = p.save(save)
			}
			return err
		}}
	}
	choices := []choice{{"Go back", nothing}}
	if existing, ok := errors.AsType[*workflow.ReplaceError](err); ok {
		p.say("%s", draft.Unified(draft.Diff(existing.Existing.Draft, w.Draft())))
		choices = append(choices, again("Replace it, after backing it up", func() error { save.Replacing = &existing.Existing.Draft; return nil }))
	} else if _, ok := errors.AsType[*workflow.ApprovalError](err); ok {
		choices = append(choices, again("Approve and save", func() error { w.Approve(); return nil }))
	} else if errors.Is(err, workflow.ErrUntrusted) {
		err = errors.New("this project is not trusted yet")
		choices = append(choices, again("Trust this project", func() error { return p.env.Store.SetTrust(true) }),
			again("Save globally", func() error { w.Scope = fsio.Global; w.Touch(); return nil }))
	}
	if p.say("Not saved: %v", err); len(choices) == 1 {
		return false, nil
	}
	err = p.choose("What now?", choices...)
	return done, err
}
