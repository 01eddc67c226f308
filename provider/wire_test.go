package provider_test

import (
	"bufio"
	"net/http"
	"net/textproto"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skills-tui/provider"
)

// capture loads a real server's reply. Its body is stored with the chunking removed.
func capture(t *testing.T, name string) canned {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "wire", name+".http"))
	if err != nil {
		t.Fatal(err)
	}
	source := strings.NewReader(string(data))
	buffered := bufio.NewReader(source)
	head := textproto.NewReader(buffered)
	statusLine, _ := head.ReadLine()
	header, err := head.ReadMIMEHeader()
	if err != nil {
		t.Fatal(err)
	}
	status, _ := strconv.Atoi(strings.Fields(statusLine)[1])
	body := data[len(data)-source.Len()-buffered.Buffered():]
	return canned{status: status, contentType: header.Get("Content-Type"), body: string(body), broken: name == "llamacpp-killed" || strings.HasSuffix(name, "-cancel")}
}

// routes answers by path, and with Ollama's plain 404 elsewhere.
func routes(byPath map[string]http.Handler) http.Handler {
	mux := http.NewServeMux()
	for path, handler := range byPath {
		mux.Handle(path, handler)
	}
	return mux
}

func TestCapturedReplies(t *testing.T) {
	const plan = "Let me plan the skill."
	used := func(in, out int) provider.Usage { return provider.Usage{Input: in, Output: out} }
	whole := outcome{text: wholeDraft, finish: provider.Stop, usage: used(49, 13)}
	cutOff := outcome{text: draftStart, finish: provider.Length, usage: used(49, 7)}
	thought := outcome{text: wholeDraft, reasoning: plan, finish: provider.Stop, usage: used(49, 18)}
	budget := outcome{reasoning: "Let me plan the", finish: provider.Length, kind: provider.Empty, says: "used up its output limit on reasoning"}
	// The text of these repeats; it is counted from the capture.
	broke := outcome{kind: provider.Broken, says: "broke before the reply was finished"}
	ended := outcome{kind: provider.Broken, says: "ended before it was finished"}
	chats := map[string]outcome{
		"llamacpp-bad-key":                      {kind: provider.BadKey, says: "refused the key (401): Invalid API Key"},
		"llamacpp-cancel":                       broke,
		"llamacpp-context-overflow":             {kind: provider.Overflow, says: "(3049 tokens) exceeds the available context size (1024 tokens)"},
		"llamacpp-killed":                       broke,
		"llamacpp-length-max_completion_tokens": cutOff,
		"llamacpp-length-max_tokens":            cutOff,
		"llamacpp-no-v1":                        whole,
		"llamacpp-stream":                       whole,
		"llamacpp-think":                        thought,
		"llamacpp-think-budget":                 budget,
		"llamacpp-think-inline":                 thought,
		"llamacpp-unknown-model":                whole,
		"ollama-any-key":                        whole,
		"ollama-cancel":                         broke,
		"ollama-context-overflow":               {text: wholeDraft, kind: provider.Overflow, says: "read only 4096 tokens of a prompt of about 10"},
		"ollama-length-max_tokens":              cutOff,
		"ollama-max_completion_tokens-ignored":  whole,
		"ollama-no-v1":                          {kind: provider.NotFound, says: "usually ends in /v1"},
		"ollama-runner-killed":                  ended,
		"ollama-same-token-abort":               ended,
		"ollama-stream":                         whole,
		"ollama-think":                          thought,
		"ollama-think-budget":                   budget,
		"ollama-unknown-model":                  {kind: provider.NotFound, says: `has no model "m"`},
	}
	lists := map[string][]string{
		"llamacpp-models-wrong-key": {"draft.gguf"},
		"ollama-models":             {"draft:latest", "loop:latest", "think:latest"},
		"ollama-models-empty":       nil,
	}
	native := []string{"ollama-api-ps", "ollama-native-num_ctx", "ollama-native-truncate-false"} // in TestOllamaNativeAPI

	files, _ := filepath.Glob("testdata/wire/*.http")
	if len(files) != len(chats)+len(lists)+len(native) {
		t.Errorf("%d captures, and not all have an outcome", len(files))
	}
	for name, want := range chats {
		t.Run(name, func(t *testing.T) {
			reply, req := capture(t, name), hello()
			if want.kind == provider.Broken {
				for _, rest := range strings.Split(reply.body, `"content":"`)[1:] {
					want.text += rest[:strings.IndexByte(rest, '"')]
				}
			}
			if name == "ollama-context-overflow" {
				req = provider.Ask("", prose(40_200))
			}
			call(t, serve(t, routes(map[string]http.Handler{"/v1/chat/completions": reply})).config(), req).check(t, want)
		})
	}
	for name, want := range lists {
		if got, err := provider.Models(t.Context(), serve(t, capture(t, name)).config()); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestOllamaNativeAPI(t *testing.T) {
	refusal, reply := capture(t, "ollama-native-truncate-false"), capture(t, "ollama-native-num_ctx")
	start := func(limit string, replies ...http.Handler) (*recorder, provider.Config) {
		rec := serve(t, routes(map[string]http.Handler{
			"/api/ps":              capture(t, "ollama-api-ps"),
			"/api/show":            canned{body: `{"model_info":{"llama.context_length":` + limit + `}}`},
			"/v1/chat/completions": capture(t, "ollama-context-overflow"),
			"/api/chat": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				next := replies[0]
				replies = replies[min(1, len(replies)-1):]
				next.ServeHTTP(w, r)
			}),
		}))
		return rec, provider.Config{Provider: provider.Ollama, BaseURL: rec.url, Model: "draft"}
	}
	contexts := func(rec *recorder) (sizes []int64) {
		for _, body := range rec.bodies {
			if size := body.Get("options.num_ctx"); size.Exists() {
				sizes = append(sizes, size.Int())
				if body.Get("truncate").Raw != "false" || body.Get("shift").Raw != "false" {
					t.Errorf("truncation is on: %.200s", body.Raw)
				}
			}
		}
		return sizes
	}
	long := provider.Ask("guide", prose(30_000))

	rec, config := start("131072", refusal, reply)
	call(t, config, long).check(t, outcome{text: wholeDraft, finish: provider.Stop, usage: provider.Usage{Input: 10019, Output: 13}, retries: []string{"context of 32768"}})
	if got := contexts(rec); !slices.Equal(got, []int64{16384, 32768}) {
		t.Errorf("contexts %v", got)
	}

	_, config = start("8192", refusal)
	call(t, config, long).check(t, outcome{kind: provider.Overflow, says: "doesn't fit the 8192 tokens"})

	_, config = start("null", refusal) // growth ends even when the limit is unknown
	call(t, config, long).check(t, outcome{kind: provider.Overflow, says: "exceeds the context length", retries: []string{"32768", "65536"}})

	rec, _ = start("131072", reply) // recognised by its first chunk, none of which is shown
	call(t, rec.config(), long).check(t, outcome{text: wholeDraft, finish: provider.Stop, usage: provider.Usage{Input: 10019, Output: 13}})

	for _, proxy := range []canned{{status: 403}, {contentType: "text/html", body: "<p>Home</p>"}} {
		rec, _ = start("131072", proxy)
		call(t, rec.config(), hello()).check(t, outcome{text: wholeDraft, finish: provider.Stop})
	}

	_, config = start("8192", canned{contentType: "application/x-ndjson", body: `{"message":{"thinking":"hm"},"done":false}
{"message":{"content":"so far"},"done":false}
{"error":"the runner died"}
`})
	call(t, config, hello()).check(t, outcome{text: "so far", reasoning: "hm", kind: provider.ServerFault, says: "the runner died"})
}
