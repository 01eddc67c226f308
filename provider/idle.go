package provider

import (
	"context"
	"fmt"
	"io"
	"time"
)

// A watchdog cancels a call that has gone silent. Any byte counts as a sign of
// life, so a slow stream runs for as long as it needs.
type watchdog struct {
	limit  time.Duration
	timer  *time.Timer
	cancel context.CancelCauseFunc
}

func watch(ctx context.Context, limit time.Duration, source string) (context.Context, *watchdog) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(limit, func() {
		cancel(&Error{
			Kind:    Idle,
			Message: fmt.Sprintf("%s sent nothing for %s", source, limit),
			Advice:  "Try again, or raise idle_timeout in the settings if the model is that slow.",
		})
	})
	return ctx, &watchdog{limit, timer, cancel}
}

func (w *watchdog) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

// reader returns r, feeding the watchdog with each read.
func (w *watchdog) reader(r io.Reader) io.Reader { return io.TeeReader(r, w) }

func (w *watchdog) Write(p []byte) (int, error) {
	w.timer.Reset(w.limit)
	return len(p), nil
}

// blame returns the real cause of a failure under the watchdog's context: the
// caller's cancel, then silence, then err itself.
func blame(caller, watched context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case caller.Err() != nil:
		return caller.Err()
	case watched.Err() != nil:
		return context.Cause(watched)
	default:
		return err
	}
}
