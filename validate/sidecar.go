package validate

import (
	"path"
	"strings"
	"unicode/utf8"

	"skills-tui/agent"
	"skills-tui/draft"
)

// sidecarEntry returns the type of an entry of agents/openai.yaml and, for a mapping, its keys.
func sidecarEntry(name string) (draft.Type, string) {
	switch name {
	case "":
		return draft.TypeMap, "interface|dependencies|policy"
	case "interface":
		return draft.TypeMap, "display_name|short_description|icon_small|icon_large|brand_color|default_prompt"
	case "dependencies":
		return draft.TypeMap, "tools"
	case "dependencies.tools[]":
		return draft.TypeMap, "type|value|description|transport|url|command"
	case "policy":
		return draft.TypeMap, "allow_implicit_invocation|products"
	case "dependencies.tools", "policy.products":
		return draft.TypeList, ""
	case "policy.allow_implicit_invocation":
		return draft.TypeBool, ""
	}
	return draft.TypeString, ""
}

func checkSidecar(p *pass) {
	if _, ok := p.draft.File("agents/openai.yml"); ok {
		p.about("agents/openai.yml", "Codex doesn't read openai.yml").advise("Rename it to openai.yaml.")
	}
	file, ok := p.draft.File(agent.Sidecar)
	if !ok || file.Kind != draft.Text || file.Size > maxSyntaxBytes {
		return
	}
	root, fault := draft.ParseYAML(file.Data)
	if fault != nil {
		p.in(file.Path, lineAt(file.Data, fault.Offset), "invalid YAML: %s", clip(fault.Message)).advise("Codex ignores the whole file, and any policy in it. Mend the line.")
		return
	}
	p.sidecarValue("", root)
}

func (p *pass) sidecarValue(name string, v draft.Value) {
	want, keys := sidecarEntry(name)
	switch {
	case v.Style == draft.Alias, p.full():
		return
	case v.Type == draft.TypeNull && name == "interface.brand_color":
		p.in(agent.Sidecar, v.Span, "brand_color is empty").advise("An unquoted # starts a comment. Write the colour in quotes, as in \"#3B82F6\".")
		return
	case v.Type == draft.TypeNull:
		return
	case v.Type != want && (want != draft.TypeString || isCollection(v)):
		p.in(agent.Sidecar, v.Span, "%s is %s, not %s", strings.TrimSuffix("the file's "+name, "'s "), v.Type, want).advise("Codex ignores the whole file, and any policy in it. Change the value.")
		return
	}
	for _, item := range v.Items {
		p.sidecarValue(name+"[]", item)
	}
	for _, field := range v.Fields {
		if oneOf(field.Key, keys) {
			p.sidecarValue(strings.TrimPrefix(name+"."+field.Key, "."), field.Value)
			continue
		}
		f := p.in(agent.Sidecar, field.KeySpan, "Codex doesn't read %s here", clip(field.Key)).advise("The keys here are %s.", listed(strings.Split(keys, "|"), "and"))
		if meant, ok := closest(field.Key, strings.Split(keys, "|")); ok {
			f.advise("Did you mean %s?", meant)
		}
	}
	switch n := utf8.RuneCountInString(v.Text); name {
	case "interface.short_description":
		if n > 64 {
			p.in(agent.Sidecar, v.Span, "short_description has %d characters", n).advise("Codex asks for 25 to 64. Shorten it.")
		}
	case "interface.icon_small", "interface.icon_large":
		if n > 0 && !p.tree().has(path.Clean(v.Text)) {
			p.in(agent.Sidecar, v.Span, "the icon %s is not in this skill", clip(v.Text)).advise("Add it to assets/, or remove the line.")
		}
	case "interface.brand_color":
		if len(v.Text) != 7 || strings.TrimRight(lowerASCII(v.Text), "0123456789abcdef") != "#" {
			p.in(agent.Sidecar, v.Span, "brand_color is not a colour").advise("Write it as in \"#3B82F6\".")
		}
	}
}
