package fsio

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skills-tui/draft"
)

// SaveModel stores a model under a name and makes it the current one. A pasted
// key goes into a file of its own, bound to the model's address; without one,
// a key pasted earlier for that address stays. Tuning that m leaves zero, the
// user's comments and every other setting are kept.
func SaveModel(p Places, name string, m ModelSettings, pastedKey string) error {
	name, pastedKey = strings.TrimSpace(name), strings.TrimSpace(pastedKey)
	if name == "" {
		return refuse("the model needs a name to be stored under")
	}
	if pastedKey != "" {
		if m.KeyVar = ""; m.address() == "" {
			return refuse("a key is bound to an address, and this model has none")
		}
	}
	return editSettings(p, func(y *settingsText) {
		models, _ := y.root().Field("models")
		entry, nested := models.Value.Field(name)
		if _, stored := y.settings.Model(name); stored && !nested {
			for _, f := range m.fields() {
				y.set(f.Key, f.Value)
			}
		} else {
			for _, f := range m.fields() {
				entry.Value = withField(entry.Value, f.Key, f.Value)
			}
			y.set("models", withField(models.Value, name, entry.Value))
		}
		y.set("current", draft.String(name))
		if pastedKey != "" {
			y.before = func() error { return p.storeKey(storedKey{name, m.address(), pastedKey}) }
		}
	})
}

// UseModel makes a stored model the current one.
func UseModel(p Places, name string) error {
	return editSettings(p, func(y *settingsText) {
		if _, stored := y.settings.Model(name); !stored {
			y.err = refuse("no model is stored as %q%s", name, suggest(name, y.settings.modelNames()))
		}
		y.set("current", draft.String(name))
	})
}

// fields are a model's entries. A null value is one to remove.
func (m ModelSettings) fields() []draft.Field {
	var fields []draft.Field
	add := func(key string, v draft.Value) { fields = append(fields, draft.Field{Key: key, Value: v}) }
	for _, entry := range [][2]string{{"provider", m.Provider}, {"base_url", m.BaseURL}, {"model", m.Model}, {"key_env", m.KeyVar}} {
		if text := strings.TrimSpace(entry[1]); text != "" {
			add(entry[0], draft.String(text))
		} else {
			add(entry[0], draft.Value{})
		}
	}
	var command draft.Value
	for _, word := range m.Command {
		command = draft.List(append(command.Items, draft.String(word))...)
	}
	add("command", command)
	if m.IdleTimeout != 0 {
		add("idle_timeout", draft.String(m.IdleTimeout.String()))
	}
	if m.MaxTokens != 0 {
		add("max_tokens", draft.Int(m.MaxTokens))
	}
	if m.Temperature != nil {
		number, _ := draft.ParseYAML(strconv.FormatFloat(*m.Temperature, 'f', -1, 64)) // A number always parses.
		add("temperature", number)
	}
	return fields
}

func withField(mapping draft.Value, key string, v draft.Value) draft.Value {
	fields := slices.Clone(mapping.Fields)
	switch i := slices.IndexFunc(fields, func(f draft.Field) bool { return f.Key == key }); {
	case i >= 0 && v.Type == draft.TypeNull:
		fields = slices.Delete(fields, i, i+1)
	case i >= 0:
		fields[i].Value = v
	case v.Type != draft.TypeNull:
		fields = append(fields, draft.Field{Key: key, Value: v})
	}
	return draft.Map(fields...)
}

// settingsText is config.yaml while it is being edited, one value at a time.
type settingsText struct {
	text     string
	settings Settings     // before the edit
	before   func() error // runs once the edit is known to be good
	err      error
}

func (y *settingsText) root() draft.Value {
	root, _ := draft.ParseYAML(y.text) // It has been parsed, and each edit checks itself.
	return root
}

func (y *settingsText) set(key string, v draft.Value) {
	if y.err == nil && v.Type == draft.TypeNull {
		y.text, y.err = draft.UnsetYAML(y.text, key)
	} else if y.err == nil {
		y.text, y.err = draft.SetYAML(y.text, key, v)
	}
}

func editSettings(p Places, edit func(*settingsText)) error {
	return withLock(p.StateDir, func() error {
		text, err := readSettings(p.settingsPath())
		if err != nil {
			return err
		}
		y := settingsText{text: text, before: func() error { return nil }}
		if y.settings, err = parseSettings(p, text); err != nil {
			return err
		}
		y.set("version", draft.Int(formatVersion))
		if edit(&y); y.err != nil {
			return failed("change", p.settingsPath(), y.err)
		}
		_, err = parseSettings(p, y.text)
		if mistake, ok := errors.AsType[*SettingsError](err); ok {
			return refuse("%s", mistake.Message) // Its line was never written.
		}
		if err := y.before(); err != nil || y.text == text {
			return err
		}
		// A settings file that is a link into someone's dotfiles stays a link.
		path, mode := realPath(p.settingsPath()), ownerFile
		if info, err := os.Stat(path); err == nil {
			mode = info.Mode().Perm()
		}
		if err = os.MkdirAll(filepath.Dir(path), ownerDir); err == nil {
			err = replaceFile(path, mode, contents(y.text))
		}
		return failed("write", path, err)
	})
}
