package fsio

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"skills-tui/provider"
)

// ErrNoModel says that no model has been set up.
var ErrNoModel = errors.New("no model is set up")

// Overrides are the command line's flags. Model may be the name of a stored model.
type Overrides struct {
	Provider, BaseURL, Model string
	// Chosen names a stored model that was picked on a screen. It wins over everything.
	Chosen string
}

// Resolve picks the model to call: by the flags, then the environment, then
// the settings. The error matches ErrNoModel if they don't add up to one.
func (s Settings) Resolve(o Overrides, getenv func(string) string) (provider.Config, error) {
	c, err := s.ResolveServer(o, getenv)
	if err == nil && c.Model == "" && !runsCommand(c.Provider, c.Command) {
		err = fmt.Errorf("%w: name one with --model or SKILLS_TUI_MODEL; 'skills-tui models' lists them", ErrNoModel)
	}
	return c, err
}

// ResolveServer is Resolve for listing a server's models, which needs no model's name.
func (s Settings) ResolveServer(o Overrides, getenv func(string) string) (provider.Config, error) {
	choose := func(flag, variable string) string { return strings.TrimSpace(cmp.Or(flag, getenv(variable))) }
	// A flag that can only mean a stored model is not for the environment to redirect.
	if named, stored := s.Model(o.Model); o.Chosen != "" {
		o = Overrides{Model: o.Chosen}
	} else if !stored || named.Name == named.Model {
		o.Provider, o.BaseURL = choose(o.Provider, "SKILLS_TUI_PROVIDER"), choose(o.BaseURL, "SKILLS_TUI_BASE_URL")
		o.Model = choose(o.Model, "SKILLS_TUI_MODEL")
	}
	m, err := s.overridden(o)
	if err != nil {
		return provider.Config{}, err
	}
	if m.Provider+m.BaseURL == "" && m.Command == nil {
		return provider.Config{}, fmt.Errorf("%w: run skills-tui to choose one, or give --model with --provider or --base-url", ErrNoModel)
	}
	return s.Config(m, getenv("SKILLS_TUI_API_KEY"), getenv)
}

// overridden applies overrides to the stored model that they mean. What is
// tied to a stored model's address, above all its key, stays with that address.
func (s Settings) overridden(o Overrides) (NamedModel, error) {
	current, _ := s.Model(s.Current)
	if named, stored := s.Model(o.Model); stored && o.Provider+o.BaseURL == "" {
		return named, nil
	} else if stored && named.matches(o) {
		current, o.Model = named, ""
	}
	m, stored := current, current.matches(o)
	if !stored {
		m, stored = s.firstModel(func(m NamedModel) bool { return m.matches(o) })
	}
	if !stored {
		if runsCommand(o.Provider, nil) {
			return m, refuse("the provider %s runs a program, so only your own settings can choose it: pick it in model setup, or add \"provider: %[1]s\" to %s", o.Provider, s.Path)
		}
		m = NamedModel{ModelSettings: ModelSettings{Provider: o.Provider, BaseURL: o.BaseURL}}
		// The same model at another address is common; at another provider it is not.
		if o.Provider == "" || current.Provider+current.BaseURL == "" || current.matches(Overrides{Provider: o.Provider}) {
			m.Model, m.Tuning = current.Model, current.Tuning
		}
	}
	m.Model = cmp.Or(o.Model, m.Model)
	return m, nil
}

// matches reports whether a model is at the provider and address that the overrides ask for.
func (m ModelSettings) matches(o Overrides) bool {
	want, known := provider.PresetByID(o.Provider)
	return (o.Provider == "" || known && want.ID == m.preset().ID) &&
		(o.BaseURL == "" || m.address() != "" && m.address() == canonical(o.BaseURL))
}

// preset is the provider that the settings name or imply.
func (m ModelSettings) preset() provider.Preset {
	id := m.Provider
	if id == "" && m.BaseURL == "" && m.Command != nil {
		id = provider.AnyCommand
	}
	preset, _ := provider.PresetByID(cmp.Or(id, provider.Custom))
	if preset.ID == provider.Custom {
		// A local port could be anyone's, so only a hosted provider is told by its address.
		for _, hosted := range provider.Presets() {
			if !hosted.Local && hosted.Owns(m.BaseURL) {
				return hosted
			}
		}
	}
	return preset
}

// address is where the model's requests go, or "" for a command.
func (m ModelSettings) address() string {
	if m.preset().RunsCommand() {
		return ""
	}
	return canonical(cmp.Or(m.BaseURL, m.preset().BaseURL))
}

// canonical writes an address so that two spellings of it compare equal. The
// path counts, because a gateway may give each path to another party.
func canonical(address string) string {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return address
	}
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	u.Path, u.RawPath = strings.TrimRight(u.Path, "/"), ""
	return u.String()
}

func runsCommand(id string, command []string) bool {
	preset, _ := provider.PresetByID(id)
	return preset.RunsCommand() || id == "" && command != nil
}

// Config is the configuration for a model, stored or not yet. The key is the
// one given, else the one in the model's variable, else one pasted for the same
// address, else the provider's usual variable if the address is the provider's own.
func (s Settings) Config(m NamedModel, key string, getenv func(string) string) (provider.Config, error) {
	c := provider.Config{
		Provider: m.Provider, BaseURL: m.BaseURL, Model: m.Model, Command: m.Command,
		MaxTokens:   cmp.Or(m.MaxTokens, s.MaxTokens),
		Temperature: cmp.Or(m.Temperature, s.Temperature),
		IdleTimeout: cmp.Or(m.IdleTimeout, s.IdleTimeout),
	}
	address := m.address()
	if address == "" {
		return c, nil
	}
	c.AllowHTTP = slices.ContainsFunc(s.AllowHTTP, func(allowed string) bool {
		return provider.Preset{BaseURL: allowed}.Owns(address)
	})
	if c.Key = strings.TrimSpace(key); c.Key != "" {
		return c, nil
	}
	if m.KeyVar != "" {
		if c.Key = strings.TrimSpace(getenv(m.KeyVar)); c.Key == "" {
			return c, &provider.Error{
				Kind:    provider.BadConfig,
				Message: fmt.Sprintf("the model %q takes its key from a variable that is not set", m.Name),
				Advice:  "Set the variable that key_env names in " + s.Path + ", or paste a key in model setup.",
			}
		}
		return c, nil
	}
	keys, err := readKeys(s.keysPath)
	if c.Key = keys.find(m.Name, address); c.Key == "" && m.preset().KeyVar != "" && m.preset().Owns(address) {
		c.Key = strings.TrimSpace(getenv(m.preset().KeyVar))
	}
	return c, err
}
