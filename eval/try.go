package eval

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/provider"
)

// TryCaveat goes with every answer.
const TryCaveat = "The model can read the skill's files and nothing else. Scripts aren't run."

const (
	readingTurns = 10 // after which a model that is still reading is stopped
	answerRole   = role + " Here you can't run commands or change files, so put the whole result in your reply."
)

// An Answer is one side of a comparison, whole or so far.
type Answer struct {
	Text     string
	Files    []string // of the skill, that the model read
	Usage    provider.Usage
	Time     time.Duration
	Thinking bool
	Done     bool
	Err      error // why Text isn't a whole answer
}

// A Comparison is one prompt answered with and without the skill.
type Comparison struct {
	Spent
	With, Without Answer
}

// Try asks a prompt with and without the skill, both at once. The error is that of either side.
func Try(ctx context.Context, model provider.Model, d draft.Draft, prompt string, progress func(Comparison)) (Comparison, error) {
	if strings.TrimSpace(prompt) == "" {
		return Comparison{}, inputErrorf("the prompt is empty; write what a user would ask")
	}
	a, err := newAnswerer(model, d)
	if err != nil {
		return Comparison{}, err
	}
	var c Comparison
	side := func(answer *Answer, withSkill bool) task {
		return func(post func(func())) {
			a.answer(ctx, prompt, withSkill, func(now Answer) { post(func() { *answer = now }) })
		}
	}
	a.run(ctx, each(side(&c.With, true), side(&c.Without, false)), func() {
		c.Spent = a.account()
		orNothing(progress)(c)
	})
	return c, cmp.Or(ctx.Err(), c.With.Err, c.Without.Err)
}

// An answerer is a simulated agent that can be given one skill.
type answerer struct {
	*session
	name   string
	system string // with the skill
	files  fs.FS
}

func newAnswerer(model provider.Model, d draft.Draft) (*answerer, error) {
	if err := (Skill{Draft: d}).check(); err != nil {
		return nil, err
	}
	a := &answerer{session: newSession(model), name: d.Name()}
	// Whether the skill gets chosen is the trigger test's question; here it has been.
	a.system = answerRole + "\n\n" + index(d, nil, false).Markdown() + "\nThe user has chosen this skill for the request. Read it first."

	main, _ := d.Main()
	var files []draft.File
	for _, f := range d.Files() {
		// Tests hold the expected answers, and hidden files are where keys are kept.
		if strings.HasPrefix(f.Path, "evals/") || isHidden(f.Path) {
			continue
		}
		if f.Path == main.Path {
			f.Path = draft.MainFile
		}
		if f.Kind == draft.Text { // before a long file is cut, which could leave half a credential
			f.Data = a.mask(f.Data)
			f.Size = int64(len(f.Data))
		}
		files = append(files, f)
	}
	a.files = draft.New(files...).FS()
	return a, nil
}

func isHidden(path string) bool { return strings.Contains("/"+path, "/.") }

// answer runs the agent's loop. It calls update at each change, and last with the finished answer.
func (a *answerer) answer(ctx context.Context, prompt string, withSkill bool, update func(Answer)) Answer {
	var answer Answer
	start := time.Now()
	show := func() {
		answer.Time = time.Since(start)
		update(answer)
	}
	req := provider.Ask(answerRole, prompt)
	if withSkill {
		req = agentRequest(a.system, prompt)
	}
	for turn := 1; !answer.Done; turn++ {
		var text strings.Builder
		reply, err := a.stream(ctx, req, func(e provider.Event) {
			if e.Kind == provider.Text {
				text.WriteString(e.Text)
			}
			answer.Text, answer.Thinking = text.String(), e.Kind == provider.Reasoning
			show()
		})
		answer.Text, answer.Thinking, answer.Usage, answer.Done = reply.Text, false, answer.Usage.Plus(reply.Usage), true
		switch {
		case err != nil:
			answer.Err = err
		case reply.Finish == provider.Length:
			answer.Err = errCutOff()
		case reply.Finish != provider.Tools:
			if withSkill && len(answer.Files) == 0 {
				answer.Err = callInText(reply.Text)
			}
		case !withSkill:
			answer.Err = badReply("the model called a tool that it wasn't given")
		case turn == readingTurns:
			answer.Err = badReply("the model kept reading files and never answered")
		default:
			answer.Text, answer.Done = "", false // what it says while reading is no part of the answer
			req.Messages = append(req.Messages, reply.Message())
			for _, call := range reply.ToolCalls {
				content, err := a.read(call, &answer)
				req.Messages = append(req.Messages, toolResult(call, content, err))
			}
		}
		show()
	}
	return answer
}

// read runs the tool, and notes the file in the answer.
func (a *answerer) read(call provider.ToolCall, answer *Answer) (string, error) {
	asked, err := pathOf(call)
	if err != nil {
		return "", err
	}
	folder, file := splitPath(asked)
	switch folder {
	case a.name:
		file = cmp.Or(file, draft.MainFile)
	case "", "..":
		return "", agent.ErrOutside
	default: // as the skill's own text names it
		file = strings.TrimSuffix(folder+"/"+file, "/")
	}
	if slices.Contains(answer.Files, file) {
		return "", errors.New("you have read that file already, above; answer the user now")
	}
	content, err := agent.ReadSkillFile(a.files, file)
	if err == nil {
		answer.Files = append(slices.Clip(answer.Files), file)
	}
	return content, err
}
