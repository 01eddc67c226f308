// Package eval tests a skill on a model, in a simulated agent: whether it is
// chosen, which description is chosen best, and whether it improves answers.
//
// Every operation reports progress on the goroutine that called it, with values
// that the receiver may keep, and returns what it has so far with any error.
package eval

import (
	"context"
	"errors"
	"slices"
	"sync"

	"skills-tui/provider"
	"skills-tui/secret"
)

// MaxParallel is the most calls that run at once.
const MaxParallel = 8

// Spent is what an operation has cost, and how it is going.
type Spent struct {
	Calls  int
	Usage  provider.Usage
	Notice string // why a call is being tried again; cleared by the next that works
}

// A session is the one way to the model. It masks credentials, counts calls and
// runs tasks side by side, fewer of them while the server is limiting requests.
type session struct {
	model provider.Model
	inbox chan func() // work for the goroutine in run

	mu     sync.Mutex
	masker secret.Masker
	spent  Spent
	width  int
	streak int // calls that worked since the width changed
}

func newSession(model provider.Model) *session {
	return &session{model: model, width: MaxParallel, inbox: make(chan func())}
}

func (s *session) mask(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.masker.Withhold(text)
}

func (s *session) account() Spent {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.spent
}

// stream makes one call. on may be nil.
func (s *session) stream(ctx context.Context, req provider.Request, on func(provider.Event)) (provider.Reply, error) {
	req.System, req.Messages = s.mask(req.System), slices.Clone(req.Messages)
	for i, m := range req.Messages {
		req.Messages[i].Text = s.mask(m.Text)
	}
	reply, err := s.model.Stream(ctx, req, func(e provider.Event) {
		if e.Kind == provider.Retry {
			s.retrying(e)
		}
		if on != nil {
			on(e)
		}
	})

	s.mu.Lock()
	defer s.mu.Unlock()
	s.spent.Calls++
	s.spent.Usage = s.spent.Usage.Plus(reply.Usage)
	if _, failed := errors.AsType[*provider.Error](err); !failed {
		s.spent.Notice = ""
		if s.streak++; s.streak >= s.width && s.width < MaxParallel {
			s.width, s.streak = s.width+1, 0
		}
	}
	return reply, err
}

func (s *session) retrying(e provider.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spent.Notice = e.Text
	if e.RateLimited {
		s.width, s.streak = max(1, s.width/2), 0
	}
}

// ask makes one call whose reply must be whole.
func (s *session) ask(ctx context.Context, system, user string, on func(provider.Event)) (string, error) {
	reply, err := s.stream(ctx, provider.Ask(system, user), on)
	if err == nil && reply.Finish != provider.Stop {
		err = errCutOff()
	}
	return reply.Text, err
}

// A task runs on a goroutine of its own. It changes shared state only in the
// functions that it gives to post, which run one at a time on the caller's.
type task func(post func(func()))

// run starts the tasks that next gives, until it has none and none is running,
// or ctx ends. It calls changed after each posted function.
func (s *session) run(ctx context.Context, next func() task, changed func()) {
	post := func(f func()) { s.inbox <- f }
	for running := 0; ; {
		for ctx.Err() == nil && running < s.allowed() {
			t := next()
			if t == nil {
				break
			}
			running++
			go func() {
				t(post)
				post(nil)
			}()
		}
		if running == 0 {
			return
		}
		if f := <-s.inbox; f != nil {
			f()
			changed()
		} else {
			running--
		}
	}
}

// each is a next function for a fixed list of tasks.
func each(tasks ...task) func() task {
	return func() (t task) {
		if len(tasks) > 0 {
			t, tasks = tasks[0], tasks[1:]
		}
		return t
	}
}

// showRetries is an event handler that makes a retry's notice appear at once.
func showRetries(post func(func())) func(provider.Event) {
	return func(e provider.Event) {
		if e.Kind == provider.Retry {
			post(func() {})
		}
	}
}

func (s *session) allowed() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.width
}

// lasting reports whether err would be the end of every other call too.
func lasting(err error) bool {
	failure, ok := errors.AsType[*provider.Error](err)
	return ok && failure.Lasting()
}

func orNothing[T any](f func(T)) func(T) {
	if f == nil {
		return func(T) {}
	}
	return f
}
