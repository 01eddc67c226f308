package provider_test

import (
	"slices"
	"strings"
	"testing"

	"skills-tui/provider"
	"skills-tui/provider/providertest"
)

// prose is text of about n bytes, which the scripted model counts as n tokens.
func prose(n int) string { return strings.Repeat("A long runbook line. ", n/21+1) }

func TestRealLlamaCpp(t *testing.T) {
	t.Parallel()
	config := providertest.LlamaCpp(t, "<think>Let me plan.</think>"+wholeDraft, "-c", "2048", "--api-key", testKey)
	config.Key = testKey
	call(t, config, hello()).check(t, outcome{text: wholeDraft, finish: provider.Stop, reasoning: "Let me plan."})
	if models, err := provider.Models(t.Context(), config); err != nil || !slices.Equal(models, []string{providertest.ModelName}) {
		t.Errorf("models: %v, %v", models, err)
	}
	call(t, config, provider.Ask("", prose(3000))).check(t, outcome{kind: provider.Overflow, says: "exceeds the available context size"})
	call(t, config, provider.Ask("", prose(20_000))).check(t, outcome{kind: provider.Overflow, says: "has a context of 2048"})
	config.Key = "a-wrong-key"
	call(t, config, hello()).check(t, outcome{kind: provider.BadKey, says: "refused the key (401)"})
}

func TestRealOllama(t *testing.T) {
	t.Parallel()
	config := providertest.Ollama(t, wholeDraft)
	whole := outcome{text: wholeDraft, finish: provider.Stop}
	arrivesWhole := func(config provider.Config, size int, want outcome) {
		t.Helper()
		got := call(t, config, provider.Ask("The guide.", prose(size)))
		if got.check(t, want); got.reply.Usage.Input < size {
			t.Errorf("the model read %d tokens of %d", got.reply.Usage.Input, size)
		}
	}

	// Named by its address alone, it must be recognised, or it would read 4,096 tokens.
	arrivesWhole(provider.Config{BaseURL: config.BaseURL, Model: config.Model}, 10_500, whole)

	// The model spends four times the estimate, so the first context is too small.
	grown := whole
	grown.retries = []string{"context of 32768"}
	arrivesWhole(config, 17_000, grown)

	call(t, config, provider.Ask("", prose(40_000))).check(t, outcome{kind: provider.Overflow, says: "doesn't fit the 32768 tokens"})
	if models, err := provider.Models(t.Context(), config); err != nil || !slices.Equal(models, []string{"scripted:latest"}) {
		t.Errorf("models: %v, %v", models, err)
	}
	config.Model = "missing"
	call(t, config, hello()).check(t, outcome{kind: provider.NotFound, says: "ollama pull"})
}

func TestRealServersCallTools(t *testing.T) {
	t.Parallel()
	reply := providertest.CallText("read", `{"path": "a/SKILL.md"}`)
	for name, start := range map[string]func(*testing.T) provider.Config{
		"llama.cpp": func(t *testing.T) provider.Config { return providertest.LlamaCpp(t, reply) },
		"Ollama":    func(t *testing.T) provider.Config { return providertest.Ollama(t, reply) },
	} {
		t.Run(name, func(t *testing.T) {
			config, req := start(t), withTool(hello())
			var read int
			for range 2 { // the second request carries the call and its result
				got := call(t, config, req)
				if got.err != nil || got.reply.Finish != provider.Tools || len(got.reply.ToolCalls) != 1 || got.reply.Usage.Input <= read {
					t.Fatalf("got %+v, %v", got.reply, got.err)
				}
				made := got.reply.ToolCalls[0]
				if made.Name != "read" || strings.ReplaceAll(made.Arguments, " ", "") != `{"path":"a/SKILL.md"}` {
					t.Errorf("called %+v", made)
				}
				read = got.reply.Usage.Input
				req.Messages = append(req.Messages, got.reply.Message(), provider.Message{Role: provider.ToolResult, ToolCallID: made.ID, Text: "the file"})
			}
		})
	}
}
