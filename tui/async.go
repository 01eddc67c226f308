package tui

import (
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
)

// step is a message that carries its own handler. The root runs it in Update,
// so state changes there and nowhere else, whichever screen is showing.
type step func() tea.Cmd

// background does slow work outside Update, then hands the result to done inside it.
// The work must touch only what it was given.
func background[T any](work func() (T, error), done func(T, error) tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		result, err := work()
		return step(func() tea.Cmd { return done(result, err) })
	}
}

// compute is background for work that cannot fail.
func compute[T any](work func() T, done func(T) tea.Cmd) tea.Cmd {
	return background(func() (T, error) { return work(), nil }, func(result T, _ error) tea.Cmd { return done(result) })
}

// attempt is background for work without a result.
func attempt(work func() error, done func(error) tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		err := work()
		return step(func() tea.Cmd { return done(err) })
	}
}

func after(d time.Duration, f func() tea.Cmd) tea.Cmd {
	return tea.Tick(d, func(time.Time) tea.Msg { return step(f) })
}

// stream is background for work that reports as it goes. Reports are handed
// over in batches, a few times a second, so that a flood never delays a key.
func stream[E, T any](work func(report func(E)) (T, error), each func(E), done func(T, error) tea.Cmd) tea.Cmd {
	const batchEvery = 40 * time.Millisecond
	var (
		queue    mailbox[E]
		finished = make(chan struct{})
		result   T
		err      error
		listen   tea.Cmd
	)
	queue.ready = make(chan struct{}, 1)
	listen = func() tea.Msg {
		over := false
		select {
		case <-queue.ready:
			select {
			case <-time.After(batchEvery):
			case <-finished:
			}
		case <-finished:
			over = true
		}
		return step(func() tea.Cmd {
			for _, event := range queue.take() {
				each(event)
			}
			if over {
				return done(result, err)
			}
			return listen
		})
	}
	return tea.Batch(listen, func() tea.Msg {
		result, err = work(queue.put)
		close(finished)
		return nil
	})
}

// mailbox is a queue that never blocks the sender.
type mailbox[E any] struct {
	mu     sync.Mutex
	events []E
	ready  chan struct{}
}

func (m *mailbox[E]) put(event E) {
	m.mu.Lock()
	m.events = append(m.events, event)
	m.mu.Unlock()
	select {
	case m.ready <- struct{}{}:
	default:
	}
}

func (m *mailbox[E]) take() []E {
	m.mu.Lock()
	defer m.mu.Unlock()
	events := m.events
	m.events = nil
	return events
}

// spin redraws a few times a second for as long as something runs, and never when idle.
func spin(running func() bool) tea.Cmd {
	if !running() {
		return nil
	}
	return after(spinEvery, func() tea.Cmd { return spin(running) })
}

// debounce runs something once a burst of calls has paused, on one timer at a time.
type debounce struct {
	last    time.Time
	waiting bool
}

func (d *debounce) call(pause time.Duration, f func() tea.Cmd) tea.Cmd {
	d.last = time.Now()
	if d.waiting {
		return nil
	}
	d.waiting = true
	var wake func() tea.Cmd
	wake = func() tea.Cmd {
		if left := pause - time.Since(d.last); left > 0 {
			return after(left, wake)
		}
		d.waiting = false
		return f()
	}
	return after(pause, wake)
}

// memo keeps the last result of a computation for as long as its key stays the same.
type memo[K comparable, V any] struct {
	key   K
	value V
	held  bool
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	if !m.held || m.key != key {
		m.key, m.value, m.held = key, compute(), true
	}
	return m.value
}
