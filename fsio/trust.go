package fsio

import "slices"

// trustFile lists the real paths of the projects that the user trusts.
type trustFile struct {
	Version  int        `json:"version"`
	Projects []verbatim `json:"projects"`
}

// Trusted reports whether the user has trusted this very project. Trust is
// not inherited: a repository cloned into a trusted folder is someone else's.
func (s *Store) Trusted() (bool, error) {
	var file trustFile
	err := readState(s.statePath("trust.json"), &file)
	return err == nil && slices.Contains(file.Projects, verbatim(realPath(s.places.Project))), err
}

// SetTrust gives or takes back trust in the project.
func (s *Store) SetTrust(trusted bool) error {
	return withLock(s.places.StateDir, func() error {
		path := s.statePath("trust.json")
		file := trustFile{Version: formatVersion, Projects: []verbatim{}}
		if err := readState(path, &file); err != nil {
			return err
		}
		project := verbatim(realPath(s.places.Project))
		file.Projects = slices.DeleteFunc(file.Projects, func(p verbatim) bool { return p == project })
		if trusted {
			file.Projects = append(file.Projects, project)
		}
		return writeState(path, file)
	})
}
