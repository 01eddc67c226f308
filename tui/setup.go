package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/fsio"
	"skills-tui/provider"
	"skills-tui/secret"
	"skills-tui/termtext"
	"skills-tui/tui/editor"
)

// model is the model that would be called, or why none would.
type model struct {
	config provider.Config
	err    error
}

func (u *ui) readModel() { u.model.config, u.model.err = u.env.ModelConfig() }

func (m model) missing() bool { return errors.Is(m.err, fsio.ErrNoModel) }

func (m model) name() string { return termtext.Line(cmp.Or(m.config.Model, m.config.Host())) }

// withModel runs an action that calls a model, or leads to setting one up.
func (u *ui) withModel(action func() tea.Cmd) func() tea.Cmd {
	return func() tea.Cmd {
		if u.model.err == nil {
			return action()
		}
		cmd := u.pickModel()
		if u.warn("That needs a model, and " + u.model.err.Error()); u.model.missing() {
			u.warn("That needs a model. Set one up first.")
		}
		return cmd
	}
}

func (u *ui) pickModel() tea.Cmd {
	if len(u.env.Settings.Models) == 0 {
		return u.pickProvider()
	}
	var options []option
	for _, m := range u.env.Settings.Models {
		detail := cmp.Or(m.BaseURL, m.Provider)
		if m.Name == u.env.Settings.Current {
			detail = "current, " + detail
		}
		options = append(options, option{label: m.Name, detail: detail, run: func() tea.Cmd { return u.modelChanged(u.env.UseModel(m.Name)) }})
	}
	return u.open(u.newPicker("Models", "Type to search", append(options, option{label: "Set up another model", run: u.pickProvider})))
}

func (u *ui) modelChanged(err error) tea.Cmd {
	if u.readModel(); cmp.Or(err, u.model.err) != nil {
		return u.fail("The model could not be set", cmp.Or(err, u.model.err))
	}
	u.say("Using " + u.model.name() + " at " + u.model.config.Host())
	return nil
}

func (u *ui) pickProvider() tea.Cmd {
	var options []option
	var p *picker
	for _, preset := range provider.Presets() {
		o := option{label: preset.Name, detail: cmp.Or(provider.Config{BaseURL: preset.BaseURL}.Host(), "your own address"),
			run: func() tea.Cmd { return u.open(u.connectionForm(preset, p)) }}
		if preset.RunsCommand() {
			if len(preset.Command) == 0 {
				continue // only the settings file can name a program
			}
			o.detail, o.run = "runs "+preset.Command[0]+", no key", func() tea.Cmd { return u.confirmCommand(preset) }
		}
		options = append(options, o)
	}
	p = u.newPicker("Set up a model: provider", "Type to search", options)
	p.help = "Nothing connects anywhere until you ask."
	return u.open(p)
}

func (u *ui) confirmCommand(preset provider.Preset) tea.Cmd {
	text := "Each draft will run this command, with its tools off, in an empty folder, under your own sign-in:\n\n" +
		strings.Join(preset.Command, " ") + "\n\nWhether its maker's terms allow that is for you to check."
	return u.open(u.ask("Use "+preset.Name+"?", paragraph(text), answer{label: "Cancel"}, answer{"u", "Use it", func() tea.Cmd {
		return u.modelChanged(u.env.AddModel(fsio.NamedModel{Name: preset.ID, ModelSettings: fsio.ModelSettings{Provider: preset.ID}}, ""))
	}}))
}

// connectionForm asks where the server is and for its key.
func (u *ui) connectionForm(preset provider.Preset, back screen) screen {
	address, variable, pasted := preset.BaseURL, "", ""
	usual := "none"
	switch {
	case preset.KeyVar != "" && u.env.Places.Getenv(preset.KeyVar) != "":
		usual = preset.KeyVar + " (is set)"
	case preset.NeedsKey:
		usual = preset.KeyVar + " (not set)"
	}
	items := []*item{
		textItem("Address", "The server's base URL. The key goes to this address only.", u.lineField(&address, preset.Example), 1),
		textItem("Key variable", "The name of the environment variable that holds the key. The usual one is read only for the provider's own address.", u.lineField(&variable, usual), 1),
		textItem("Or paste a key", "Stored in a file that only you can read, and never shown again.",
			u.newField(editor.Options{SingleLine: true, Masked: true, Placeholder: cmp.Or(when(preset.NeedsKey, "paste it here"), "if the server asks for one")}, "").keepIn(&pasted), 1),
	}
	var form *formDialog
	form = u.newFormDialog("Set up a model: "+preset.Name, "List the models", items, func() (tea.Cmd, error) {
		m := fsio.NamedModel{ModelSettings: fsio.ModelSettings{Provider: preset.ID, BaseURL: strings.TrimSpace(address), KeyVar: strings.TrimPrefix(strings.TrimSpace(variable), "$")}}
		if m.BaseURL == "" {
			return nil, errors.New("give the server's address, such as " + cmp.Or(preset.Example, preset.BaseURL))
		}
		if m.BaseURL == preset.BaseURL {
			m.BaseURL = ""
		}
		key := strings.TrimSpace(pasted)
		if key == "" && m.KeyVar != "" && u.env.Places.Getenv(m.KeyVar) == "" {
			return nil, errors.New("that variable is not set here; export it and start again, or paste the key")
		}
		config, err := u.env.Settings.Config(m, key, u.env.Places.Getenv)
		if err == nil {
			config.Model = "any" // what is wrong with the rest can be said now
			_, err = provider.New(config)
		}
		if err != nil {
			return nil, err
		}
		return u.pickFromServer(m, key, config, form), nil
	})
	form.back = back
	switch missing := preset.NeedsKey && u.env.Places.Getenv(preset.KeyVar) == ""; {
	case address == "":
	case missing:
		form.focus(items[2])
	default:
		form.move(-1) // nothing is needed but the button
	}
	for _, it := range items[:2] {
		catchKey(form, it, items[2])
	}
	return form
}

// catchKey moves a key that lands in the wrong field to the one that hides it, before it is drawn.
func catchKey(form *formDialog, wrong, right *item) {
	keep, before := wrong.text.edited, wrong.text.Text()
	wrong.text.edited = func(text string, bulk bool) tea.Cmd {
		if added := strings.TrimSpace(strings.TrimPrefix(text, before)); bulk && len(secret.Find(added)) > 0 && !strings.Contains(added, "://") {
			wrong.text.set(before)
			right.text.set(added)
			form.focus(right)
			return right.text.report(true)
		}
		before = text
		return keep(text, bulk)
	}
}

// pickFromServer lists the server's models. A name can be typed whether or not that works.
func (u *ui) pickFromServer(m fsio.NamedModel, key string, config provider.Config, back screen) tea.Cmd {
	choose := func(name, detail string) option {
		return option{label: name, detail: detail, run: func() tea.Cmd {
			m.Model, m.Name = name, name
			if old, taken := u.env.Settings.Model(name); taken && (old.Provider != m.Provider || old.BaseURL != m.BaseURL) {
				m.Name = name + "@" + config.Host()
			}
			return u.modelChanged(u.env.AddModel(m, key))
		}}
	}
	p := u.newPicker("Set up a model: name", "Type to search, or type a model's name", nil)
	p.help = "Asking " + config.Host() + " for its models…"
	p.typed = func(text string) option {
		o := choose(text, "use this name")
		o.label = quoted(text)
		return o
	}
	p.back = back
	ctx := u.lifetime(p)
	return tea.Batch(u.open(p), background(func() ([]string, error) { return provider.Models(ctx, config) }, func(names []string, err error) tea.Cmd {
		var options []option
		for _, name := range names {
			options = append(options, choose(name, ""))
		}
		p.offer(options)
		if p.help = fmt.Sprintf("%s at %s.", termtext.Count(len(names), "model"), config.Host()); err != nil && !errors.Is(err, context.Canceled) {
			p.help = sentence(err.Error()) + "\nType a model's name anyway, or press esc to go back."
		}
		return nil
	}))
}
