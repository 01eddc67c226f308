package fsio

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/validate"
)

// Checks are the settings that a project may set as well.
type Checks struct {
	// Agents must each load a skill for it to pass.
	Agents []agent.ID
	// Levels change the severity of rules, by ID.
	Levels map[string]validate.Severity
}

// With lays a project's checks over the user's.
func (c Checks) With(project Checks) Checks {
	if project.Agents != nil {
		c.Agents = project.Agents
	}
	levels := map[string]validate.Severity{}
	maps.Copy(levels, c.Levels)
	maps.Copy(levels, project.Levels)
	return Checks{c.Agents, levels}
}

// LoadProjectSettings reads the project's .skills-tui.yaml, if there is one.
// It comes with the repository, so it cannot name an address, key or command.
func LoadProjectSettings(p Places) (Checks, error) {
	var checks Checks
	r := settingsReader{path: filepath.Join(p.Project, ".skills-tui.yaml")}
	if err := p.confine(Project, r.path); err != nil {
		return checks, refuse("%s is a link that leads out of the project: replace it with a file", r.path)
	}
	if r.text, r.err = readSettings(r.path); r.err == nil {
		r.file(r.checkKeys(&checks), "a project sets only agents and rules; the rest belongs in "+p.Short(p.settingsPath()))
	}
	return checks, r.err
}

func (r *settingsReader) checkKeys(c *Checks) []settingKey {
	return []settingKey{
		{"agents", func(f draft.Field) { c.Agents = each(r, f, r.agent) }},
		{"rules", func(f draft.Field) { c.Levels = r.levels(f) }},
	}
}

func (r *settingsReader) agent(f draft.Field) agent.ID {
	var ids []string
	for _, profile := range agent.All() {
		ids = append(ids, string(profile.ID))
	}
	id := strings.ToLower(r.scalar(f))
	if strings.Contains(id, ",") {
		r.fail(f, "%s takes a list: write [%s]", f.Key, id)
	} else if !slices.Contains(ids, id) {
		r.fail(f, "there is no agent %q%s", id, suggest(id, ids))
	}
	return agent.ID(id)
}

func (r *settingsReader) levels(f draft.Field) map[string]validate.Severity {
	var ids []string
	for _, rule := range validate.Rules() {
		ids = append(ids, rule.ID)
	}
	known := []string{string(validate.Error), string(validate.Warning), string(validate.Suggestion), string(validate.Off)}
	levels := map[string]validate.Severity{}
	for _, entry := range r.entries(f) {
		switch level := strings.ToLower(r.scalar(entry)); {
		case nearest(entry.Key, ids) == "":
			r.fail(entry, "there is no rule %q: 'skills-tui rules' lists them", entry.Key)
		case !slices.Contains(ids, entry.Key):
			r.fail(entry, "there is no rule %q%s", entry.Key, suggest(entry.Key, ids))
		case !slices.Contains(known, level):
			r.fail(entry, "%q is not a level for %s%s", level, entry.Key, suggest(level, known))
		default:
			levels[entry.Key] = validate.Severity(level)
		}
	}
	return levels
}
