package cli

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"skills-tui/agent"
	"skills-tui/fsio"
	"skills-tui/secret"
	"skills-tui/termtext"
	"skills-tui/validate"
)

func checkJSON(results []checked, trouble error) any {
	type skill struct {
		Path        string                    `json:"path"`
		Name        string                    `json:"name"`
		Description string                    `json:"description"`
		Agents      map[agent.ID]agent.Status `json:"agents"`
		Reasons     map[agent.ID]string       `json:"reasons,omitempty"`
		Findings    []validate.Finding        `json:"findings"`
		Fixed       []validate.Finding        `json:"fixed,omitempty"`
		Diff        string                    `json:"diff,omitempty"`
	}
	out := struct {
		Version int               `json:"version"`
		Skills  []skill           `json:"skills"`
		Error   map[string]string `json:"error,omitempty"`
	}{Version: 1}
	for _, r := range results {
		s := skill{r.dir, secret.Redact(r.name), secret.Redact(r.description), map[agent.ID]agent.Status{}, map[agent.ID]string{}, []validate.Finding{}, r.fixed, r.diff}
		for id, verdict := range r.verdicts {
			if s.Agents[id] = verdict.Status; verdict.Reason != "" {
				s.Reasons[id] = secret.Redact(verdict.Reason)
			}
		}
		for _, f := range r.findings {
			s.Findings = append(s.Findings, f.Finding)
		}
		out.Skills = append(out.Skills, s)
	}
	if trouble != nil {
		out.Error = map[string]string{"code": classify(trouble).code, "message": trouble.Error()}
	}
	return out
}

// repositoryPath is a file's path as code hosts want it: from the project's root, with forward slashes.
func repositoryPath(places fsio.Places, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(places.Cwd, path)
	}
	return relativeTo(places.Project, path)
}

// checkGitHub writes workflow commands, which GitHub Actions shows as annotations.
func checkGitHub(places fsio.Places, results []checked) string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var out strings.Builder
	for _, r := range results {
		for _, f := range r.findings {
			command := string(f.Severity)
			if f.Severity == validate.Suggestion {
				command = "notice"
			}
			fmt.Fprintf(&out, "::%s file=%s", command, property.Replace(filepath.ToSlash(repositoryPath(places, r.path(f.Finding)))))
			if f.Line > 0 {
				fmt.Fprintf(&out, ",line=%d,col=%d", f.Line, f.Col)
			}
			fmt.Fprintf(&out, ",title=%s::%s\n", f.Rule, data.Replace(termtext.Line(f.Text())))
		}
	}
	return out.String()
}

func checkSARIF(places fsio.Places, results []checked) any {
	type object = map[string]any
	text := func(s string) object { return object{"text": s} }
	rules, index := []object{}, map[string]int{}
	for i, rule := range validate.Rules() {
		index[rule.ID] = i
		rules = append(rules, object{
			"id": rule.ID, "shortDescription": text(rule.Summary), "fullDescription": text(rule.Why),
			"help":                 object{"text": ruleText(rule), "markdown": ruleMarkdown(rule)},
			"defaultConfiguration": object{"level": sarifLevel(rule.Severity), "enabled": rule.Severity != validate.Off},
		})
	}
	found := []object{}
	for _, r := range results {
		for _, f := range r.findings {
			// Code scanning wants a line even for a finding about a whole file.
			region := object{"startLine": max(1, f.Line)}
			if f.Line > 0 {
				region["startColumn"], region["endColumn"] = f.Col, f.Col+f.length
			}
			found = append(found, object{
				"ruleId": f.Rule, "ruleIndex": index[f.Rule], "level": sarifLevel(f.Severity), "message": text(f.Text()),
				"locations": []object{{"physicalLocation": object{
					"artifactLocation": object{"uri": fileURI(repositoryPath(places, r.path(f.Finding)))}, "region": region,
				}}},
			})
		}
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{{"tool": object{"driver": object{"name": "skills-tui", "rules": rules}}, "columnKind": "unicodeCodePoints", "results": found}},
	}
}

func sarifLevel(s validate.Severity) string {
	switch s {
	case validate.Suggestion:
		return "note"
	case validate.Off:
		return "none"
	}
	return string(s)
}

func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
