package fsio

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skills-tui/draft"
	"skills-tui/provider"
	"skills-tui/termtext"
)

// defaultModel names the model that is written at the top level of the settings.
const defaultModel = "default"

// Settings are the user's own, from config.yaml. The zero value lacks defaults; use LoadSettings.
type Settings struct {
	Path string
	// Models are in file order. Current names the one in use, or is "".
	Models  []NamedModel
	Current string
	// Tuning applies to every model that doesn't set its own.
	Tuning
	// AllowHTTP lists the addresses that may get a key unencrypted.
	AllowHTTP []string
	Checks
	// SkillFolders are more folders of skills, as absolute paths.
	SkillFolders []string
	LinkClaude   bool

	keysPath string
}

// NamedModel is a stored model.
type NamedModel struct {
	Name string
	ModelSettings
}

// ModelSettings say how to reach one model. They never hold a key.
type ModelSettings struct {
	Provider string
	BaseURL  string
	Model    string
	KeyVar   string // the environment variable that holds the key
	Command  []string
	Tuning
}

// Tuning holds what is left to the provider when zero.
type Tuning struct {
	IdleTimeout time.Duration
	MaxTokens   int
	Temperature *float64
}

// Model finds a stored model by name.
func (s Settings) Model(name string) (NamedModel, bool) {
	return s.firstModel(func(m NamedModel) bool { return m.Name == name })
}

func (s Settings) firstModel(matches func(NamedModel) bool) (NamedModel, bool) {
	if i := slices.IndexFunc(s.Models, matches); i >= 0 {
		return s.Models[i], true
	}
	return NamedModel{}, false
}

func (p Places) settingsPath() string { return filepath.Join(p.ConfigDir, "config.yaml") }

// LoadSettings reads the user's settings. Without a file it gives the defaults.
// A mistake in the file is a *SettingsError.
func LoadSettings(p Places) (Settings, error) {
	text, err := readSettings(p.settingsPath())
	if err != nil {
		return Settings{}, err
	}
	return parseSettings(p, text)
}

func readSettings(path string) (string, error) {
	text, err := readText(os.OpenFile, path)
	switch {
	case absent(err):
		return "", nil
	case errors.Is(err, errTooLarge):
		return "", refuse("%s is over the limit of %s for settings", path, termtext.Bytes(maxSource))
	}
	return text, failed("read", path, err)
}

func parseSettings(p Places, text string) (Settings, error) {
	s := Settings{Path: p.settingsPath(), LinkClaude: true, keysPath: p.keysPath()}
	r := settingsReader{path: s.Path, text: text}
	var top ModelSettings
	var current, models draft.Field
	keys := slices.Concat(r.modelKeys(&top), r.checkKeys(&s.Checks), []settingKey{
		{"current", func(f draft.Field) { current, s.Current = f, r.scalar(f) }},
		{"models", func(f draft.Field) { models, s.Models = f, r.models(f) }},
		{"link_claude", func(f draft.Field) { s.LinkClaude = r.boolean(f) }},
		{"allow_http", func(f draft.Field) { s.AllowHTTP = each(&r, f, r.plainAddress) }},
		{"skill_folders", func(f draft.Field) {
			s.SkillFolders = each(&r, f, func(item draft.Field) string { return r.folder(item, p.Home) })
		}},
	})
	r.file(keys, "")
	if s.Tuning, top.Tuning = top.Tuning, (Tuning{}); top.Provider+top.BaseURL+top.Model+top.KeyVar != "" || top.Command != nil {
		if _, clash := s.Model(defaultModel); clash {
			r.fail(models, "the name %q belongs to the model at the top level: rename the one under models", defaultModel)
		}
		s.Models = slices.Insert(s.Models, 0, NamedModel{defaultModel, top})
	}
	if len(s.Models) > 0 {
		s.Current = cmp.Or(s.Current, s.Models[0].Name)
	}
	if _, found := s.Model(s.Current); !found && s.Current != "" {
		r.fail(current, "current is %q, which is not under models%s", s.Current, suggest(s.Current, s.modelNames()))
	}
	return s, r.err
}

func (s Settings) modelNames() []string {
	var names []string
	for _, m := range s.Models {
		names = append(names, m.Name)
	}
	return names
}

func (r *settingsReader) modelKeys(m *ModelSettings) []settingKey {
	return []settingKey{
		{"provider", func(f draft.Field) { m.Provider = r.provider(f) }},
		{"base_url", func(f draft.Field) { m.BaseURL = r.address(f) }},
		{"model", func(f draft.Field) { m.Model = r.scalar(f) }},
		{"key_env", func(f draft.Field) { m.KeyVar = r.variable(f) }},
		{"command", func(f draft.Field) { m.Command = r.command(f) }},
		{"idle_timeout", func(f draft.Field) { m.IdleTimeout = r.duration(f) }},
		{"max_tokens", func(f draft.Field) { m.MaxTokens = r.count(f) }},
		{"temperature", func(f draft.Field) { m.Temperature = r.temperature(f) }},
	}
}

func (r *settingsReader) models(f draft.Field) []NamedModel {
	var models []NamedModel
	for _, entry := range r.entries(f) {
		m := NamedModel{Name: entry.Key}
		r.section(entry, r.modelKeys(&m.ModelSettings), "")
		if m.Provider+m.BaseURL == "" && m.Command == nil {
			r.fail(entry, "the model %q needs a provider or a base_url, indented below it", m.Name)
		}
		models = append(models, m)
	}
	return models
}

func (r *settingsReader) provider(f draft.Field) string {
	id := r.scalar(f)
	preset, known := provider.PresetByID(id)
	if !known && id != "" {
		var ids []string
		for _, p := range provider.Presets() {
			ids = append(ids, p.ID)
		}
		r.fail(f, "there is no provider %q%s", id, suggest(id, ids))
	}
	return preset.ID
}

func (r *settingsReader) folder(f draft.Field, home string) string {
	path := r.scalar(f)
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return filepath.Join(home, path[1:])
	}
	if !filepath.IsAbs(path) {
		r.fail(f, "%s must hold full paths, such as ~/team/skills, not %q", f.Key, path)
	}
	return filepath.Clean(path)
}
