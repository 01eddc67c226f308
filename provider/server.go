package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"skills-tui/termtext"
)

const (
	maxRetries          = 2
	maxRateLimitRetries = 5
	firstWait           = 500 * time.Millisecond
	longestWait         = 2 * time.Minute
)

// A server is a model behind HTTP.
type server struct {
	config Config
	preset Preset
	base   *url.URL
	host   string
	local  bool
	client *http.Client

	mu      sync.Mutex
	learned dialect // from the last call that worked
}

func newServer(c Config, p Preset) (*server, error) {
	base, err := c.address(p)
	if err != nil {
		return nil, err
	}
	c.Key = strings.TrimSpace(c.Key)
	if err := c.checkKey(p, base); err != nil {
		return nil, err
	}
	s := &server{preset: p, base: base, host: termtext.Line(base.Host), local: p.Local || isNearby(base)}
	if c.IdleTimeout <= 0 {
		c.IdleTimeout = hostedIdle
		if s.local {
			c.IdleTimeout = localIdle
		}
	}
	s.config, s.client = c, s.newClient()
	s.learned = dialect{
		native:      p.ID == Ollama,
		limit:       cmp.Or(c.MaxTokens, p.defaultLimit),
		limitName:   cmp.Or(p.limitName, maxTokens),
		temperature: c.Temperature,
	}
	return s, nil
}

func (s *server) Stream(ctx context.Context, req Request, on func(Event)) (Reply, error) {
	if on == nil {
		on = func(Event) {}
	}
	s.mu.Lock()
	d := s.learned
	s.mu.Unlock()
	if !d.native {
		if err := s.checkFit(ctx, req); err != nil {
			return Reply{Finish: Interrupted}, err
		}
	}

	for retries := 0; ; {
		got := &collector{on: on, source: s.host, key: s.config.Key}
		reply, err := got.end(req, s.attempt(ctx, req, &d, got))
		if errors.Is(err, errOtherAPI) {
			continue
		}
		if err == nil || got.size > 0 {
			s.mu.Lock()
			s.learned = d
			s.mu.Unlock()
			if cut := s.checkRead(req, reply.Usage); cut != nil && err == nil {
				reply.Finish, err = Interrupted, cut
			}
			return reply, err
		}

		failure, ok := errors.AsType[*Error](err)
		if !ok {
			return reply, err
		}
		if change := s.adapt(ctx, req, &d, failure); change != "" {
			on(Event{Kind: Retry, Text: change})
			continue
		}
		wait, ok := retryWait(failure, retries)
		if !ok {
			return reply, err
		}
		retries++
		on(Event{
			Kind: Retry, Wait: wait, RateLimited: failure.Kind == RateLimited,
			Text: fmt.Sprintf("%s. Trying again in %s.", strings.TrimRight(failure.Message, ". "), wait.Round(100*time.Millisecond)),
		})
		select {
		case <-ctx.Done():
			return reply, ctx.Err()
		case <-time.After(wait):
		}
	}
}

// attempt sends the request once.
func (s *server) attempt(caller context.Context, req Request, d *dialect, got *collector) error {
	ctx, dog := watch(caller, s.config.IdleTimeout, s.host)
	defer dog.stop()
	send := s.sendChat
	if d.native {
		send = s.sendNative
	}
	res, err := send(ctx, req, d)
	if err == nil {
		defer res.Body.Close()
		err = s.readReply(ctx, dog.reader(res.Body), res.Header.Get("Content-Type"), d, got)
	}
	if d.native && got.size == 0 && s.lacksNative(err) {
		d.native, d.noNative = false, true
		return errOtherAPI
	}
	return blame(caller, ctx, err)
}

// retryWait says whether to try again, and after how long.
func retryWait(failure *Error, retries int) (time.Duration, bool) {
	limit, wait := maxRetries, firstWait<<retries
	if failure.Kind == RateLimited {
		limit, wait = maxRateLimitRetries, 2*wait
	}
	if failure.wait != nil {
		wait = *failure.wait
	}
	if failure.transient && wait > longestWait {
		failure.Advice = fmt.Sprintf("It asks for a wait of %s: try again then, or choose another model.", wait.Round(time.Second))
		return 0, false
	}
	return wait, failure.transient && retries < limit
}
