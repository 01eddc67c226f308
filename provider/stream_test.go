package provider_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"skills-tui/provider"
	"skills-tui/provider/providertest"
)

func TestCancelClosesTheRequestAndKeepsWhatArrived(t *testing.T) {
	hungUp := make(chan bool, 1)
	server := providertest.New(t, func(w *providertest.Response, _ providertest.Request) {
		w.Text("so far")
		hungUp <- !w.Hold(nil)
	})
	ctx, cancel := context.WithCancel(t.Context())
	reply, err := server.Model().Stream(ctx, provider.Ask("guide", "idea"), func(provider.Event) { cancel() })
	if !errors.Is(err, context.Canceled) || reply.Text != "so far" || reply.Finish != provider.Interrupted || !<-hungUp {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestStreamsAWholeReply(t *testing.T) {
	const text = "A reply in several chunks: año, 预算."
	reply, err := providertest.New(t, providertest.Say(text)).Model().Stream(t.Context(), provider.Ask("guide", "idea"), nil)
	if err != nil || reply.Text != text || reply.Finish != provider.Stop || reply.Usage.Input != 3 {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestARetryIsVisibleHonoursRetryAfterAndCanBeCancelled(t *testing.T) {
	for want, limited := range map[time.Duration]canned{
		90 * time.Second: {header: map[string]string{"Retry-After": "90"}},
		time.Minute:      {header: map[string]string{"Retry-After-Ms": "60000", "Retry-After": "1"}},
		38 * time.Second: {body: `[{"error":{"message":"Quota","details":[{"x":1},{"retryDelay":"38s"}]}}]`},
		time.Second:      {},
	} {
		limited.status = http.StatusTooManyRequests
		model, _ := provider.New(serve(t, limited).config())
		ctx, cancel := context.WithCancel(t.Context())
		var notice provider.Event
		_, err := model.Stream(ctx, hello(), func(e provider.Event) { notice = e; cancel() })
		if !errors.Is(err, context.Canceled) || notice.Kind != provider.Retry || notice.Wait != want || !notice.RateLimited {
			t.Errorf("got %+v, %v; want a wait of %s", notice, err, want)
		}
		cancel()
	}
	tooLong := canned{status: 429, header: map[string]string{"Retry-After": "3600"}}
	call(t, serve(t, tooLong).config(), hello()).check(t, outcome{kind: provider.RateLimited, says: "a wait of 1h0m0s"})
}

func TestOnlyAFailureBeforeTheFirstTokenIsRetried(t *testing.T) {
	t.Parallel()
	broken := func(body string) canned { return canned{contentType: "text/event-stream", body: body, broken: true} }
	call(t, serve(t, broken(events(delta(`"role":"assistant"`))), okay()).config(), hello()).
		check(t, outcome{text: "ok", finish: provider.Stop, retries: []string{"Trying again in 500ms"}})
	call(t, serve(t, broken(events(delta(`"reasoning":"hm"`))), okay()).config(), hello()).
		check(t, outcome{reasoning: "hm", kind: provider.Broken})
}

func TestAStoppedServerIsNamedAtOnce(t *testing.T) {
	server := httptest.NewServer(okay())
	server.Close()
	call(t, provider.Config{BaseURL: server.URL, Model: "m"}, hello()).check(t, outcome{kind: provider.Unreachable, says: "Start the server"})
}

func TestSilenceEndsACall(t *testing.T) {
	t.Parallel()
	config := providertest.New(t, providertest.Hang("")).Config()
	config.IdleTimeout = 20 * time.Millisecond
	call(t, config, hello()).check(t, outcome{kind: provider.Idle, says: "raise idle_timeout"})
}
