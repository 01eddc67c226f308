package workflow

import "skills-tui/fsio"

// AddModel stores a model in the settings and uses it from now on.
func (e *Env) AddModel(m fsio.NamedModel, pastedKey string) error {
	return e.switchModel(m.Name, func() error { return fsio.SaveModel(e.Places, m.Name, m.ModelSettings, pastedKey) })
}

// UseModel changes to a stored model.
func (e *Env) UseModel(name string) error {
	return e.switchModel(name, func() error { return fsio.UseModel(e.Places, name) })
}

func (e *Env) switchModel(name string, store func() error) error {
	if err := e.Writable(); err != nil {
		return err
	}
	if err := store(); err != nil {
		return err
	}
	settings, err := fsio.LoadSettings(e.Places)
	if err == nil {
		// A choice on the screen is later than the flags, so it wins over them.
		e.Settings, e.Overrides = settings, fsio.Overrides{Chosen: name}
	}
	return err
}
