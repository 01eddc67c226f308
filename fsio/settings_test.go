package fsio

import (
	"errors"
	"io/fs"
	"maps"
	"strings"
	"testing"
	"time"

	"skills-tui/agent"
	"skills-tui/provider"
	"skills-tui/validate"
)

const configFile = "home/.config/skills-tui/config.yaml"

func (w *world) settings() Settings {
	w.Helper()
	s, err := LoadSettings(w.places)
	w.must(err)
	return s
}

func (w *world) resolved(o Overrides) provider.Config {
	w.Helper()
	c, err := w.settings().Resolve(o, w.getenv)
	w.must(err)
	return c
}

func TestAKeyGoesOnlyToItsOwnAddress(t *testing.T) {
	w := newWorld(t)
	const gateway, other = "https://gateway.example/team/v1", "https://other.example/v1"
	w.must(SaveModel(w.places, "byvar", ModelSettings{BaseURL: "https://var.example/v1", Model: "v", KeyVar: "MY_KEY"}, ""))
	w.must(SaveModel(w.places, "hosted", ModelSettings{Provider: "openai", Model: "h"}, ""))
	w.must(SaveModel(w.places, "second", ModelSettings{BaseURL: gateway, Model: "s"}, "second-key"))
	w.must(SaveModel(w.places, "g", ModelSettings{BaseURL: gateway, Model: "g"}, " pasted\n"))
	w.must(SaveModel(w.places, "g", ModelSettings{BaseURL: gateway, Model: "g"}, ""))
	base := maps.Clone(w.env)
	for name, c := range map[string]struct {
		flags     Overrides
		env       map[string]string
		host, key string
		model     string
	}{
		"stored":                   {Overrides{}, nil, "gateway.example", "pasted", "g"},
		"another at that address":  {Overrides{Model: "second"}, nil, "gateway.example", "second-key", "s"},
		"same address respelt":     {Overrides{BaseURL: "HTTPS://Gateway.example:443/team/v1/"}, nil, "gateway.example", "pasted", "g"},
		"flag to another address":  {Overrides{BaseURL: other}, nil, "other.example", "", "g"},
		"another path":             {Overrides{BaseURL: "https://gateway.example/theirs/v1"}, nil, "gateway.example", "", "g"},
		"plain HTTP":               {Overrides{BaseURL: "http://gateway.example/team/v1"}, nil, "gateway.example", "", "g"},
		"variable to another":      {Overrides{}, map[string]string{"SKILLS_TUI_BASE_URL": other}, "other.example", "", "g"},
		"a model's own name":       {Overrides{Model: "g"}, map[string]string{"SKILLS_TUI_BASE_URL": other}, "other.example", "", "g"},
		"chosen on a screen":       {Overrides{Chosen: "g"}, map[string]string{"SKILLS_TUI_BASE_URL": other}, "gateway.example", "pasted", "g"},
		"named variable":           {Overrides{Model: "byvar"}, nil, "var.example", "mine", "v"},
		"named variable elsewhere": {Overrides{Model: "byvar", BaseURL: other}, nil, "other.example", "", "byvar"},
		"usual variable":           {Overrides{Provider: "OpenAI"}, nil, "api.openai.com", "usual", "h"},
		"usual by address":         {Overrides{BaseURL: "https://api.groq.com/openai/v1", Model: "m"}, nil, "api.groq.com", "groq", "m"},
		"usual elsewhere":          {Overrides{Provider: "openai", BaseURL: other, Model: "m"}, nil, "other.example", "", "m"},
		"lookalike":                {Overrides{BaseURL: "https://api.openai.com.example/v1"}, nil, "api.openai.com.example", "", "g"},
		"a common local port":      {Overrides{BaseURL: "http://127.0.0.1:8080/v1"}, nil, "127.0.0.1:8080", "", "g"},
		"explicit key":             {Overrides{BaseURL: other}, map[string]string{"SKILLS_TUI_API_KEY": "given"}, "other.example", "given", "g"},
		"flag over variable":       {Overrides{Model: "flag"}, map[string]string{"SKILLS_TUI_MODEL": "env"}, "gateway.example", "pasted", "flag"},
	} {
		w.env = map[string]string{"MY_KEY": "mine", "OPENAI_API_KEY": "usual", "GROQ_API_KEY": "groq", "LLAMA_API_KEY": "llama"}
		maps.Copy(w.env, base)
		maps.Copy(w.env, c.env)
		got := w.resolved(c.flags)
		w.equal(name, []string{got.Host(), got.Key, got.Model}, []string{c.host, c.key, c.model})
	}
	w.env = base // whichever case ran last, its variables must not stay
	w.equal("the key file", w.mode("state/skills-tui/keys.json"), fs.FileMode(0o600))
	w.equal("a key in the settings", strings.Contains(w.read(configFile), "pasted"), false)

	w.write(configFile, strings.ReplaceAll(w.read(configFile), "gateway.example", "moved.example"))
	w.equal("after the address is edited", w.resolved(Overrides{}).Key, "")
}

func TestNoModel(t *testing.T) {
	w := newWorld(t)
	w.env["OPENAI_API_KEY"] = "usual"
	for _, o := range []Overrides{{}, {Model: "m"}, {Provider: "ollama"}} {
		_, err := w.settings().Resolve(o, w.getenv)
		w.equal("no model", errors.Is(err, ErrNoModel), true)
	}
	w.write(configFile, "provider: openai\nmodel: m\nkey_env: UNSET\n")
	_, err := w.settings().Resolve(Overrides{}, w.getenv)
	w.says(err, "not set", "key_env")
}

func TestACommandComesOnlyFromTheUsersOwnSettings(t *testing.T) {
	w := newWorld(t)
	w.env["SKILLS_TUI_PROVIDER"] = "claude-code"
	_, err := w.settings().Resolve(Overrides{}, w.getenv)
	w.refused(err, "only your own settings")
	w.must(SaveModel(w.places, "cli", ModelSettings{Provider: "claude-code"}, ""))
	w.equal("once stored", w.resolved(Overrides{}).Provider, "claude-code")

	w.env["SKILLS_TUI_PROVIDER"], w.env["SKILLS_TUI_API_KEY"] = "", "given"
	command := []string{"my tool", "--tools", "", "a: b"}
	w.must(SaveModel(w.places, "own", ModelSettings{Command: command}, ""))
	w.equal("command", w.resolved(Overrides{}), provider.Config{Command: command})
	w.equal("with an address", w.resolved(Overrides{BaseURL: "http://localhost:1/v1", Model: "m"}).Command, []string(nil))
}

func TestSavingAModelKeepsTheRestOfTheFile(t *testing.T) {
	w := newWorld(t)
	const mine = "# Mine.\r\nversion: 1\r\ncurrent: local # for now\r\nmodels:\r\n    # At home.\r\n    local:\r\n        provider: ollama\r\n" +
		"        model: small # quick\r\n        idle_timeout: 20m\r\n\r\nagents: [claude]  # only\r\n"
	w.write("dotfiles/config.yaml", mine)
	w.symlink(configFile, w.at("dotfiles/config.yaml"))
	w.must(SaveModel(w.places, "local", ModelSettings{Provider: "ollama", Model: "large"}, ""))
	w.equal("one value", w.read("dotfiles/config.yaml"), strings.Replace(mine, "small", `"large"`, 1))

	warm := 0.7
	added := ModelSettings{Provider: "openai", Model: "m", KeyVar: "WORK_KEY", Tuning: Tuning{time.Minute, 900, &warm}}
	w.must(SaveModel(w.places, "work: v1.5", added, ""))
	w.equal("added", w.settings().Models[1], NamedModel{"work: v1.5", added})
	w.equal("current", w.settings().Current, "work: v1.5")
	w.must(UseModel(w.places, "local"))
	w.equal("comments", strings.Count(w.read(configFile), "#"), strings.Count(mine, "#"))
	w.equal("still a link", isLink(w.at(configFile)), true)

	before := w.read(configFile)
	w.refused(UseModel(w.places, "locl"), "did you mean local?")
	w.refused(SaveModel(w.places, "bad", ModelSettings{BaseURL: "localhost:1"}, "key"), "must be an address")
	w.equal("after refusals", []any{w.read(configFile), exists(w.places.keysPath())}, []any{before, false})
}

func TestAModelAtTheTopLevel(t *testing.T) {
	w := newWorld(t)
	w.write(configFile, "base_url: http://lan:8000/v1\nmodel: m\nidle_timeout: 90\nallow_http: lan:8000\nmodels:\n")
	w.equal("config", w.resolved(Overrides{}), provider.Config{BaseURL: "http://lan:8000/v1", Model: "m", IdleTimeout: 90 * time.Second, AllowHTTP: true})
	w.equal("another port", w.resolved(Overrides{BaseURL: "http://lan:9000/v1"}).AllowHTTP, false)
	w.must(SaveModel(w.places, "new", ModelSettings{Provider: "ollama", Model: "n"}, ""))
	w.must(SaveModel(w.places, "default", ModelSettings{Provider: "vllm", Model: "o"}, ""))
	w.equal("rewritten", w.resolved(Overrides{}), provider.Config{Provider: "vllm", Model: "o", IdleTimeout: 90 * time.Second})
}

func TestAMistakeInTheSettingsNamesItsLineAndFix(t *testing.T) {
	w := newWorld(t)
	for text, want := range map[string]string{
		"modl: x":                            `:2: there is no setting "modl": did you mean model?`,
		"models:\n  a:\n    base-url: x":     `:4: there is no setting "base-url": did you mean base_url?`,
		"models:\n  a:\n  provider: ollama":  `:3: the model "a" needs a provider`,
		"models: [a]":                        ":2: models must hold lines",
		"model: a\nmodel: b":                 ":3: model is set twice",
		"model: a\n\tprovider: b":            "indent with spaces",
		"model:\u00a0a\nprovider: ollama":    "no-break space",
		"model: caf\xe9":                     "save the file as UTF-8",
		"model: “a”":                         ":2: model is in curly quotes",
		"provider: olama":                    "did you mean ollama?",
		"current: gone":                      `:2: current is "gone"`,
		"api_key: hunter2":                   ":2: a key doesn't belong in this file",
		"key_env: sk-hunter2":                "not the key itself",
		"base_url: https://me:hunter2@a/v1":  "holds a user name or password",
		"temperature: 0,7":                   "such as 0.7",
		"max_tokens: 4,096":                  "in digits alone",
		"idle_timeout: 5 minutes":            "such as 90s or 10m",
		"link_claude: maybe":                 "true or false",
		"allow_http: true":                   "a list of addresses",
		"command: tool --flag":               "give it as a list",
		"agents:\n  - claude\n  - codx":      ":4: there is no agent \"codx\": did you mean codex?",
		"agents: claude, codex":              "write [claude, codex]",
		"skill_folders: [skills]":            "full paths",
		"rules:\n  link-missing: warn":       ":3: \"warn\" is not a level for link-missing",
		"rules:\n  link-mising: off":         "did you mean link-missing?",
		"model: a\n---\nprovider: anthropic": ":3: only what comes before this line",
	} {
		w.write(configFile, "# Settings\n"+text+"\n")
		_, err := LoadSettings(w.places)
		w.refused(err, "config.yaml", want)
		w.equal("quotes a secret", strings.Contains(err.Error(), "hunter2"), false)
	}
}

func TestSettingsAsWindowsSavesThem(t *testing.T) {
	w := newWorld(t)
	const text = "provider: ollama\r\nmodel: m\r\n"
	for _, saved := range []string{"\ufeff" + text, "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00", "---\r\n" + text + "---\r\n"} {
		w.write(configFile, saved)
		w.equal("config", w.resolved(Overrides{}), provider.Config{Provider: "ollama", Model: "m"})
	}
}

func TestAProjectSetsOnlyAgentsAndRules(t *testing.T) {
	w := newWorld(t)
	w.write(configFile, "agents: [codex]\nrules: {link-missing: warning, time-sensitive: error}\n")
	w.write("repo/.skills-tui.yaml", "agents: claude\nrules:\n  time-sensitive: off\n")
	project, err := LoadProjectSettings(w.places)
	w.must(err)
	w.equal("checks", w.settings().With(project), Checks{[]agent.ID{"claude"}, map[string]validate.Severity{"link-missing": "warning", "time-sensitive": "off"}})
	for _, key := range []string{"base_url", "command", "key_env", "models", "model", "skill_folders", "allow_http"} {
		w.write("repo/.skills-tui.yaml", key+": x\n")
		_, err := LoadProjectSettings(w.places)
		w.refused(err, ".skills-tui.yaml:1: "+key+" cannot be set here")
	}
}
