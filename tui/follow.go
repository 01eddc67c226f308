package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"
)

// follow runs changed after each change that a watcher sees, and once when it
// has started, for what happened before. It stops when the screen has gone.
func (u *ui) follow(s screen, watch func(ctx context.Context, changed func()) error, changed func() tea.Cmd) tea.Cmd {
	ctx := u.lifetime(s)
	signal := make(chan struct{}, 1)
	var next tea.Cmd
	next = func() tea.Msg {
		select {
		case <-signal:
			return step(func() tea.Cmd { return tea.Batch(changed(), next) })
		case <-ctx.Done():
			return nil
		}
	}
	return attempt(func() error {
		return watch(ctx, func() {
			select {
			case signal <- struct{}{}:
			default:
			}
		})
	}, func(err error) tea.Cmd {
		if err != nil {
			u.warn(sentence(err.Error()))
		}
		return tea.Batch(changed(), next)
	})
}

// lifetime returns a context that ends when the screen has gone.
func (u *ui) lifetime(s screen) context.Context {
	ctx, stop := context.WithCancel(u.ctx)
	u.followers = append(u.followers, follower{s, stop})
	return ctx
}

// follower is background work that lasts as long as its screen.
type follower struct {
	screen screen
	stop   context.CancelFunc
}
