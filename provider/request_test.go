package provider_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"skills-tui/provider"
)

// optional lists a request's members beyond the model and the messages.
func optional(body gjson.Result) string {
	keys := slices.Sorted(maps.Keys(body.Map()))
	return strings.Join(slices.DeleteFunc(keys, func(k string) bool { return k == "model" || k == "messages" }), " ")
}

func TestEachProviderGetsOnlyWhatItWants(t *testing.T) {
	for id, limit := range map[string]string{
		"openai": "max_completion_tokens", "azure": "max_completion_tokens", "groq": "max_completion_tokens",
		"anthropic": "max_tokens", "gemini": "max_tokens", "openrouter": "max_tokens", "deepseek": "max_tokens",
		"llama.cpp": "max_tokens", "lmstudio": "max_tokens", "vllm": "max_tokens", "custom": "max_tokens",
	} {
		rec := serve(t, okay())
		config := rec.config()
		config.Provider = id
		call(t, config, hello())
		config.MaxTokens, config.Temperature = 500, new(0.0)
		call(t, config, hello())

		bare := "stream stream_options"
		if id == "groq" {
			bare = limit + " " + bare
		}
		if got := optional(rec.bodies[0]); got != bare {
			t.Errorf("%s was sent %s", id, got)
		}
		if got := optional(rec.bodies[1]); got != limit+" stream stream_options temperature" || rec.bodies[1].Get(limit).Int() != 500 {
			t.Errorf("%s, with settings, was sent %s", id, rec.bodies[1].Raw)
		}
		if got := rec.bodies[0].Get("[messages.#.role,messages.#.content,stream_options.include_usage]").Raw; got != `[["system","user"],["the guide","the idea"],true]` {
			t.Errorf("%s was sent %s", id, got)
		}
	}
}

func TestARefusedParameterIsDroppedOrRenamed(t *testing.T) {
	for refusal, sent := range map[string]string{
		`{"message":"Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."}`: "max_completion_tokens stream stream_options temperature",
		`{"message":"'max_tokens' is too large: the maximum context length is 4096"}`:             "stream stream_options temperature",
		`{"message":"Only the default is allowed","param":"temperature"}`:                         "max_tokens stream stream_options",
		`{"message":"Unknown field: stream_options"}`:                                             "max_tokens stream temperature",
		`{"message":"Verify your organisation","param":"stream","code":"unsupported_value"}`:      "max_tokens temperature",
	} {
		rec := serve(t, canned{status: 400, body: `{"error":` + refusal + `}`}, okay())
		config := rec.config()
		config.MaxTokens, config.Temperature = 500, new(0.2)
		model, _ := provider.New(config)
		notices := 0
		for range 2 { // the second call remembers
			if _, err := model.Stream(t.Context(), hello(), func(e provider.Event) {
				if e.Kind == provider.Retry {
					notices++
				}
			}); err != nil {
				t.Fatal(err)
			}
		}
		if len(rec.bodies) != 3 || notices != 1 || optional(rec.bodies[1]) != sent || optional(rec.bodies[2]) != sent {
			t.Errorf("after %s: %d notices, and sent %v", refusal, notices, rec.bodies)
		}
	}

	rec := serve(t, canned{status: 400, body: `{"error":"temperature is wrong"}`})
	call(t, rec.config(), hello()).check(t, outcome{kind: provider.Rejected, says: "temperature is wrong"}) // it wasn't sent
}

func TestNothingComesFromOpenAIVariables(t *testing.T) {
	other := serve(t, okay())
	for _, name := range []string{"API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"} {
		t.Setenv("OPENAI_"+name, "private")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private")
	t.Setenv("OPENAI_BASE_URL", other.url)
	rec := serve(t, okay(), canned{body: `{"data":[]}`})
	config := provider.Config{BaseURL: rec.url + "/v1/chat/completions?api-version=1", Model: "m"}
	call(t, config, hello()).check(t, outcome{text: "ok", finish: provider.Stop})
	if _, err := provider.Models(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	for i, path := range []string{"/v1/chat/completions", "/v1/models"} {
		r := rec.requests[i]
		if strings.Contains(fmt.Sprint(r.Header), "private") || r.Header.Get("Authorization") != "" || r.RequestURI != path+"?api-version=1" {
			t.Errorf("%s was sent %v", r.RequestURI, r.Header)
		}
	}
}

func TestARedirectToAnotherAddressGetsNothing(t *testing.T) {
	other := serve(t, okay())
	config := serve(t, http.RedirectHandler(other.url, http.StatusTemporaryRedirect)).config()
	call(t, config, hello()).check(t, outcome{kind: provider.BadConfig, says: "which was sent nothing"})
	_, err := provider.Models(t.Context(), config)
	checkError(t, err, provider.BadConfig, "redirects")
	if len(other.requests) != 0 {
		t.Error("the other address was called")
	}

	rec := serve(t, http.RedirectHandler("/moved", http.StatusTemporaryRedirect), okay())
	call(t, rec.config(), hello()).check(t, outcome{text: "ok", finish: provider.Stop})
	if got := rec.requests[1].Header.Get("Authorization"); got != "Bearer "+testKey {
		t.Errorf("its own address was sent %q", got)
	}
}

// New connects nowhere, so none of these addresses is called.
func TestSettingsThatCannotWork(t *testing.T) {
	for says, config := range map[string]provider.Config{
		"over plain HTTP":    {BaseURL: "http://models.invalid/v1", Model: "m", Key: testKey},
		"allow_http":         {BaseURL: "http://localhost.invalid/v1", Model: "m", Key: testKey},
		"Set GROQ_API_KEY":   {Provider: "groq", Model: "m"},
		"needs an address":   {Provider: "azure", Model: "m", Key: testKey},
		"Use one of: openai": {Provider: "opnai"},
		"isn't an http://":   {BaseURL: "models.invalid:8080", Model: "m"},
		"name or password":   {BaseURL: "https://me:" + testKey + "@models.invalid", Model: "m"},
		"holds a space":      {BaseURL: "https://models.invalid", Model: "m", Key: "a\nb"},
		"no model is named":  {BaseURL: "https://models.invalid"},
		"has no command":     {Provider: provider.AnyCommand},
	} {
		_, err := provider.New(config)
		checkError(t, err, provider.BadConfig, says)
	}
	for _, config := range []provider.Config{
		{BaseURL: "http://models.invalid/v1", Model: "m", Key: testKey, AllowHTTP: true},
		{BaseURL: "http://models.invalid/v1", Model: "m"},
		{BaseURL: "http://[::1]:1/v1", Model: "m", Key: testKey + "\n"},
	} {
		if _, err := provider.New(config); err != nil {
			t.Errorf("%s: %v", config.BaseURL, err)
		}
	}
}

func TestAPresetOwnsOnlyItsAddress(t *testing.T) {
	for _, c := range []struct {
		id, url string
		owns    bool
	}{
		{"openai", "https://API.openai.com:443/v1/", true},
		{"openai", "http://api.openai.com/v1", false},
		{"openai", "https://api.openai.com.invalid/v1", false},
		{"azure", "https://team.openai.azure.com/openai/v1", true},
		{"azure", "https://notopenai.azure.com", false},
		{"llamacpp", "http://localhost:8080", true},
		{"llamacpp", "http://localhost:8081", false},
		{"custom", "", false},
	} {
		if preset, _ := provider.PresetByID(c.id); preset.Owns(c.url) != c.owns {
			t.Errorf("%s owns %q: want %v", c.id, c.url, c.owns)
		}
	}
}

func TestModelLists(t *testing.T) {
	rec := serve(t, canned{body: `{"data":[{"id":"b"}],"has_more":true,"last_id":"b"}`}, canned{body: `{"data":[{"id":"a"}]}`})
	config := rec.config()
	config.Provider = "anthropic"
	got, err := provider.Models(t.Context(), config)
	if last := rec.requests[1]; err != nil || !slices.Equal(got, []string{"a", "b"}) || last.URL.RawQuery != "after_id=b" ||
		last.Header.Get("X-Api-Key") != testKey || last.Header.Get("Anthropic-Version") == "" {
		t.Errorf("got %v, %v, by %v", got, err, last)
	}

	config = serve(t, canned{body: `{"data":[{"id":"models/a"}]}`}).config()
	config.Provider = "gemini"
	if got, err := provider.Models(t.Context(), config); err != nil || !slices.Equal(got, []string{"a"}) {
		t.Errorf("got %v, %v", got, err)
	}
	config.Provider = "azure"
	_, err = provider.Models(t.Context(), config)
	checkError(t, err, provider.BadConfig, "your deployment")
	_, err = provider.Models(t.Context(), serve(t, canned{body: "<html>Hello</html>"}).config())
	checkError(t, err, provider.BadReply, "base URL")
}

func TestAPromptThatCannotFitIsNotSent(t *testing.T) {
	rec := serve(t, capture(t, "llamacpp-models-wrong-key"))
	config := rec.config()
	config.Provider = "llamacpp"
	call(t, config, provider.Ask("", prose(20_000))).check(t, outcome{kind: provider.Overflow, says: "has a context of 1024"})
	if len(rec.requests) != 1 {
		t.Errorf("%d requests", len(rec.requests))
	}
}

func TestPaddingIsNotTakenForACutPrompt(t *testing.T) {
	rec := serve(t, stream(events(delta(`"content":"ok"`), finish("stop"), `{"usage":{"prompt_tokens":3000}}`)))
	table := strings.Repeat("| a"+strings.Repeat(" ", 80)+"| b |\n", 500)
	call(t, rec.config(), provider.Ask("", table)).check(t, outcome{text: "ok", finish: provider.Stop})
}
