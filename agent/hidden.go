package agent

import (
	"slices"
	"strings"

	"skills-tui/draft"
)

// Sidecar is the file from which Codex takes a skill's policy.
const Sidecar = "agents/openai.yaml"

const userOnly = "disable-model-invocation"

// Each function here returns the setting that keeps a skill out of one agent's index, or "".

func hiddenByFlag(fields draft.Value, _ draft.Draft) string {
	if flag, _ := fields.Field(userOnly); isBool(flag.Value) && strings.EqualFold(flag.Value.Text, "true") {
		return userOnly
	}
	return ""
}

func hiddenFromClaude(fields draft.Value, _ draft.Draft) string {
	flag, _ := fields.Field(userOnly)
	if slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(strings.TrimSpace(flag.Value.Text))) {
		return userOnly
	}
	// A skill with paths is listed once a matching file is touched.
	paths, _ := fields.Field("paths")
	for _, text := range texts(paths.Value) {
		for glob := range strings.SplitSeq(text, ",") {
			if glob = strings.TrimSuffix(strings.TrimSpace(glob), "/**"); glob != "" && glob != "**" {
				return "paths"
			}
		}
	}
	return ""
}

func hiddenBySidecar(_ draft.Value, d draft.Draft) string {
	file, ok := d.File(Sidecar)
	if !ok {
		return ""
	}
	root, _ := draft.ParseYAML(file.Data) // a broken one is ignored
	policy, _ := root.Field("policy")
	if allow, _ := policy.Value.Field("allow_implicit_invocation"); isBool(allow.Value) && strings.EqualFold(allow.Value.Text, "false") {
		return Sidecar
	}
	return ""
}

// texts returns a text, or the texts in a list.
func texts(v draft.Value) []string {
	var found []string
	for _, item := range append([]draft.Value{v}, v.Items...) {
		if item.Type == draft.TypeString {
			found = append(found, item.Text)
		}
	}
	return found
}
