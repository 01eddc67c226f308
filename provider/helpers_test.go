package provider_test

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"skills-tui/provider"
	"skills-tui/termtext"
)

const (
	testKey    = "test-key-0123456789abcdef"
	draftStart = "=== name ===\nbudget-report\n=== description ===\nBuilds a budget report. Use when asked for a budget summary.\n=== file: SKILL.md ===\n# Budget report\n\n"
	wholeDraft = draftStart + "1. Run `scripts/sum.py` (año, 预算).\n=== file: scripts/sum.py ===\nprint(\"total\\n\")\n=== end ===\n"
)

func hello() provider.Request { return provider.Ask("the guide", "the idea") }

func withTool(req provider.Request) provider.Request {
	req.Tools = []provider.Tool{{Name: "read", Description: "Reads a file.", Parameters: map[string]any{
		"type": "object", "properties": map[string]any{"path": map[string]any{"type": "string"}}, "required": []string{"path"},
	}}}
	return req
}

// An outcome is what the user sees of a call.
type outcome struct {
	text      string
	reasoning string
	finish    provider.Finish    // Interrupted if empty
	kind      provider.ErrorKind // empty for no error
	says      string             // part of the error
	retries   []string           // part of each notice
	usage     provider.Usage     // not compared if zero
	calls     []string           // name and arguments of each
}

type result struct {
	reply  provider.Reply
	err    error
	events []provider.Event
}

func call(t *testing.T, config provider.Config, req provider.Request) (got result) {
	t.Helper()
	model, err := provider.New(config)
	if err != nil {
		t.Fatal(err)
	}
	got.reply, got.err = model.Stream(t.Context(), req, func(e provider.Event) { got.events = append(got.events, e) })
	return got
}

func (got result) texts(kind provider.EventKind) (texts []string) {
	for _, e := range got.events {
		if e.Kind == kind {
			texts = append(texts, e.Text+e.Call.Name+e.Call.Arguments)
		}
	}
	return texts
}

func (got result) check(t *testing.T, want outcome) {
	t.Helper()
	if streamed := strings.Join(got.texts(provider.Text), ""); got.reply.Text != want.text || streamed != want.text {
		t.Errorf("text %.200q, streamed as %.200q, want %.200q", got.reply.Text, streamed, want.text)
	}
	if reasoning := strings.Join(got.texts(provider.Reasoning), ""); strings.TrimSpace(reasoning) != want.reasoning {
		t.Errorf("reasoning %q, want %q", reasoning, want.reasoning)
	}
	if finish := cmp.Or(want.finish, provider.Interrupted); got.reply.Finish != finish {
		t.Errorf("finish %q, want %q", got.reply.Finish, finish)
	}
	if want.usage != (provider.Usage{}) && got.reply.Usage != want.usage {
		t.Errorf("usage %+v, want %+v", got.reply.Usage, want.usage)
	}
	if notices := got.texts(provider.Retry); !slices.EqualFunc(notices, want.retries, strings.Contains) {
		t.Errorf("retries %q, want %q", notices, want.retries)
	}
	var calls []string
	for _, c := range got.reply.ToolCalls {
		calls = append(calls, c.Name+c.Arguments)
	}
	if told := got.texts(provider.ToolCalled); !slices.Equal(calls, want.calls) || len(told) != len(calls) {
		t.Errorf("calls %q, told as %q, want %q", calls, told, want.calls)
	}
	checkError(t, got.err, want.kind, want.says)
}

// checkError also holds every error to what all must be: advised, printable and free of the key.
func checkError(t *testing.T, err error, kind provider.ErrorKind, says string) {
	t.Helper()
	if err == nil && kind == "" {
		return
	}
	failure, ok := errors.AsType[*provider.Error](err)
	if !ok || failure.Kind != kind || !strings.Contains(err.Error(), says) {
		t.Fatalf("error %#v, want kind %q saying %q", err, kind, says)
	}
	if text := err.Error(); failure.Advice == "" || strings.Contains(text, testKey) || text != termtext.Line(text) || len(text) > 2000 {
		t.Errorf("unfit to show: %q", text)
	}
}

// A canned response, whatever was asked.
type canned struct {
	status      int // 200 if zero
	contentType string
	body        string
	header      map[string]string
	broken      bool // the connection breaks after the body
}

func (c canned) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", cmp.Or(c.contentType, "application/json"))
	for name, value := range c.header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(cmp.Or(c.status, http.StatusOK))
	_, _ = io.WriteString(w, c.body)
	if c.broken {
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
}

func stream(body string) canned { return canned{contentType: "text/event-stream", body: body} }

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

func finish(reason string) string {
	return `{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`
}

func okay() canned { return stream(events(delta(`"content":"ok"`), finish("stop"), "[DONE]")) }

// A recorder serves handlers in turn, the last one from then on, and keeps the requests.
type recorder struct {
	url      string
	mu       sync.Mutex
	requests []*http.Request
	bodies   []gjson.Result
}

func serve(t *testing.T, handlers ...http.Handler) *recorder {
	rec := &recorder{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		rec.mu.Lock()
		handler := handlers[min(len(rec.requests), len(handlers)-1)]
		rec.requests, rec.bodies = append(rec.requests, r), append(rec.bodies, gjson.ParseBytes(body))
		rec.mu.Unlock()
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	rec.url = server.URL
	return rec
}

func (r *recorder) config() provider.Config {
	return provider.Config{BaseURL: r.url + "/v1", Model: "m", Key: testKey}
}
