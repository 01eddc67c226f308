package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"skills-tui/draft"
)

// Library is a folder of skills, ready to be given to a model.
type Library struct {
	Entries []Entry
	Broken  []Problem // left out of Entries
	fsys    fs.FS
}

// Problem is a skill that could not be loaded.
type Problem struct {
	Path   string
	Reason string
}

// LoadDir reads the skills at or below the root of fsys as [Portable] does. It
// passes over hidden folders, and follows a link only when that is a skill's
// own folder. A broken skill never fails the rest.
func LoadDir(fsys fs.FS) (Library, error) {
	library := Library{fsys: fsys}
	reader := Portable()
	err := fs.WalkDir(fsys, ".", func(dir string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && dir == ".":
			return err
		case err != nil:
			library.Broken = append(library.Broken, Problem{dir, err.Error()})
			return fs.SkipDir
		case entry.Type().IsRegular():
			return nil
		}
		passed := dir != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules")
		if (passed || library.add(reader, dir)) && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return library, err
}

// add reports whether the folder is a skill, sound or not.
func (library *Library) add(reader Profile, dir string) bool {
	name := path.Join(dir, draft.MainFile)
	if _, err := fs.Lstat(library.fsys, name); err != nil {
		return false
	}
	data, _, err := readRegular(library.fsys, name, draft.MaxText)
	if err != nil {
		library.Broken = append(library.Broken, Problem{name, err.Error()})
	} else if v := reader.Read(draft.New(draft.NewFile(draft.MainFile, data)), path.Base(dir)); v.Status == Skipped {
		library.Broken = append(library.Broken, Problem{name, v.Reason})
	} else {
		library.Entries = append(library.Entries, v.Entry(name))
	}
	return true
}

// ErrNoSkill is returned for a path that is in none of a library's skills.
var ErrNoSkill = errors.New("it is in no skill's folder; start with a path from the index")

// ReadSkillFile serves a path such as NAME/SKILL.md, confined to that one
// skill's folder. The folder itself may be a link.
func (library Library) ReadSkillFile(name string) (string, error) {
	for _, entry := range library.Entries {
		dir := path.Dir(entry.Path)
		if rest, ok := strings.CutPrefix(name, dir+"/"); ok || dir == "." {
			skill, err := fs.Sub(library.fsys, dir)
			if err != nil {
				return "", err
			}
			return ReadSkillFile(skill, rest)
		}
	}
	return "", fmt.Errorf("cannot read %q: %w", name, ErrNoSkill)
}
