// Package workflow is one piece of work in progress: the request, the undo
// history, the running job, trust, saving and resuming. The screens and the
// commands both go through it, so they decide everything alike.
package workflow

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skills-tui/fsio"
	"skills-tui/provider"
)

// ErrReadOnly refuses a model call or a write.
var ErrReadOnly = errors.New("--read-only allows no model call and no write; start again without it")

// Env is where the program runs and how it is set up.
type Env struct {
	Places    fsio.Places
	Store     *fsio.Store
	Settings  fsio.Settings
	Checks    fsio.Checks // the user's, with the project's over them
	Overrides fsio.Overrides
	ReadOnly  bool
}

// Open reads the settings, and finishes or undoes a save that a crash cut short. It connects nowhere.
func Open(cwd string, getenv func(string) string, overrides fsio.Overrides, readOnly bool) (*Env, error) {
	places, err := fsio.Locate(cwd, getenv)
	if err != nil {
		return nil, err
	}
	env := &Env{Places: places, Store: fsio.NewStore(places), Overrides: overrides, ReadOnly: readOnly}
	if !readOnly {
		_ = env.Store.Recover() // the next save tries again, and reports a failure
	}
	if env.Settings, err = fsio.LoadSettings(places); err != nil {
		return nil, err
	}
	project, err := fsio.LoadProjectSettings(places)
	env.Checks = env.Settings.With(project)
	return env, err
}

// Writable is ErrReadOnly or nil.
func (e *Env) Writable() error {
	if e.ReadOnly {
		return ErrReadOnly
	}
	return nil
}

// ModelConfig says which model would be called. The error matches fsio.ErrNoModel if none is set up.
func (e *Env) ModelConfig() (provider.Config, error) {
	return e.Settings.Resolve(e.Overrides, e.Places.Getenv)
}

// Model returns the model to call, unless that is not allowed.
func (e *Env) Model() (provider.Model, provider.Config, error) {
	if err := e.Writable(); err != nil {
		return nil, provider.Config{}, err
	}
	config, err := e.ModelConfig()
	if err != nil {
		return nil, config, err
	}
	model, err := provider.New(config)
	return model, config, err
}

// NotFoundError says that a path or a name is not exactly one skill.
type NotFoundError struct{ Reason string }

func (e *NotFoundError) Error() string { return e.Reason }

// Resolve returns the folder of a skill, given its folder, its SKILL.md or the
// name that it is installed under. Of two with one name, the project's is meant.
func (e *Env) Resolve(pathOrName string) (string, error) {
	path := pathOrName
	if !filepath.IsAbs(path) {
		path = filepath.Join(e.Places.Cwd, path)
	}
	isName := filepath.Base(pathOrName) == pathOrName && !strings.HasPrefix(pathOrName, ".")
	found, _ := fsio.FindSkills(path)
	if len(found) == 1 && (!isName || found[0] == path || found[0] == filepath.Dir(path)) {
		return found[0], nil
	}
	if isName {
		installed := fsio.Scan(e.Places)
		for _, disabled := range []bool{false, true} {
			if i := slices.IndexFunc(installed, func(s fsio.Installed) bool {
				return s.Disabled == disabled && (s.Name == pathOrName || filepath.Base(s.Dir) == pathOrName)
			}); i >= 0 {
				return installed[i].Dir, nil
			}
		}
		return "", &NotFoundError{fmt.Sprintf("no skill is named %q here; 'skills-tui list' shows the installed ones", pathOrName)}
	}
	if len(found) > 1 {
		return "", &NotFoundError{fmt.Sprintf("%s holds %d skills; name one, such as %s", pathOrName, len(found), e.Places.Short(found[0]))}
	}
	return "", &NotFoundError{fmt.Sprintf("there is no SKILL.md at %s; give a skill's folder or an installed skill's name", pathOrName)}
}
