package provider

import (
	"net/url"
	"strings"
)

// IDs of the presets that behave in a way of their own.
const (
	Custom     = "custom"
	Ollama     = "ollama"
	ClaudeCode = "claude-code"
	Codex      = "codex"
	AnyCommand = "command"

	anthropic = "anthropic"
	azure     = "azure"
	gemini    = "gemini"
)

// The two names of the output limit.
const (
	maxTokens           = "max_tokens"
	maxCompletionTokens = "max_completion_tokens"
)

// A Preset is what is known about one provider.
type Preset struct {
	ID, Name string
	BaseURL  string // empty when the user must give one
	Example  string // the form of that address
	KeyVar   string // the usual environment variable
	NeedsKey bool
	Local    bool     // usually runs on the user's own machine
	Command  []string // for an agent CLI

	limitName    string
	defaultLimit int
}

// Presets lists the providers, in the order for a menu.
func Presets() []Preset {
	return []Preset{
		{ID: "openai", Name: "OpenAI", BaseURL: "https://api.openai.com/v1", KeyVar: "OPENAI_API_KEY", NeedsKey: true, limitName: maxCompletionTokens},
		{ID: anthropic, Name: "Anthropic", BaseURL: "https://api.anthropic.com/v1", KeyVar: "ANTHROPIC_API_KEY", NeedsKey: true},
		{ID: gemini, Name: "Gemini", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai", KeyVar: "GEMINI_API_KEY", NeedsKey: true},
		{ID: "openrouter", Name: "OpenRouter", BaseURL: "https://openrouter.ai/api/v1", KeyVar: "OPENROUTER_API_KEY", NeedsKey: true},
		{ID: Ollama, Name: "Ollama", BaseURL: "http://localhost:11434/v1", Local: true},
		{ID: "llamacpp", Name: "llama.cpp", BaseURL: "http://127.0.0.1:8080/v1", KeyVar: "LLAMA_API_KEY", Local: true},
		{ID: "lmstudio", Name: "LM Studio", BaseURL: "http://localhost:1234/v1", KeyVar: "LM_API_TOKEN", Local: true},
		{ID: "vllm", Name: "vLLM", BaseURL: "http://localhost:8000/v1", KeyVar: "VLLM_API_KEY", Local: true},
		{ID: azure, Name: "Azure OpenAI", Example: "https://NAME.openai.azure.com/openai/v1", KeyVar: "AZURE_OPENAI_API_KEY", NeedsKey: true, limitName: maxCompletionTokens},
		{ID: "deepseek", Name: "DeepSeek", BaseURL: "https://api.deepseek.com", KeyVar: "DEEPSEEK_API_KEY", NeedsKey: true},
		// Groq's own default is as low as 1,024 tokens, and a generous limit is charged against the rate limit in advance.
		{ID: "groq", Name: "Groq", BaseURL: "https://api.groq.com/openai/v1", KeyVar: "GROQ_API_KEY", NeedsKey: true, limitName: maxCompletionTokens, defaultLimit: 4096},
		{ID: Custom, Name: "Any OpenAI-compatible address", Example: "https://HOST/v1"},
		{ID: ClaudeCode, Name: "Claude Code (command)", Command: []string{
			"claude", "-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages",
			"--tools", "", "--strict-mcp-config", "--disable-slash-commands", "--safe-mode",
			"--no-session-persistence", "--max-turns", "1",
		}},
		{ID: Codex, Name: "Codex (command)", Command: []string{
			"codex", "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--ignore-rules",
			"--sandbox", "read-only", "--disable", "shell_tool", "-c", `web_search="disabled"`,
			// Given as settings, because --disable fails on a feature that a version lacks.
			"-c", "features.view_image=false", "-c", "features.multi_agent=false", "-c", "agents.enabled=false",
			"-c", "features.apps=false", "-c", "features.plugins=false", "-c", "features.hooks=false",
			"-c", "features.image_generation=false", "-c", "features.goals=false", "-c", "features.sleep_tool=false",
			"-c", "skills.include_instructions=false",
		}},
		{ID: AnyCommand, Name: "Any command"},
	}
}

// PresetByID finds a preset, ignoring case and punctuation, so "llama.cpp" and "LM-Studio" work.
func PresetByID(id string) (Preset, bool) {
	plain := strings.NewReplacer("-", "", ".", "", "_", "", " ", "")
	for _, p := range Presets() {
		if strings.EqualFold(plain.Replace(p.ID), plain.Replace(id)) {
			return p, true
		}
	}
	return Preset{}, false
}

// RunsCommand reports whether the preset runs a program instead of calling a server.
func (p Preset) RunsCommand() bool { return p.Command != nil || p.ID == AnyCommand }

// Owns reports whether baseURL is the provider's own address: the only one that
// the key in KeyVar may be sent to.
func (p Preset) Owns(baseURL string) bool {
	u, err := url.Parse(strings.TrimSpace(baseURL))
	if err != nil {
		return false
	}
	if p.ID == azure {
		return u.Scheme == "https" && strings.HasSuffix(strings.ToLower(u.Hostname()), ".openai.azure.com")
	}
	own, err := url.Parse(p.BaseURL)
	return err == nil && p.BaseURL != "" && origin(own) == origin(u)
}
