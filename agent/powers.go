package agent

import (
	"path"
	"slices"
	"strings"

	"skills-tui/draft"
)

// PowerKind is a way in which a skill acts on the machine.
type PowerKind string

const (
	PowerCommand PowerKind = "command" // runs when the skill is loaded
	PowerGrant   PowerKind = "grant"   // a tool that is used without asking
	PowerHook    PowerKind = "hook"    // runs on the agent's events
	PowerScript  PowerKind = "script"  // a bundled program, run if the model chooses to
)

// Power is one thing that a skill runs or grants.
type Power struct {
	Kind PowerKind `json:"kind"`
	Text string    `json:"text"`
	File string    `json:"file"`
	Line int       `json:"line,omitempty"`
}

// Unasked reports whether the power takes effect with no further consent, as all but a script do.
func (p Power) Unasked() bool { return p.Kind != PowerScript }

// Powers returns everything that a skill runs or grants, in any agent: grants,
// hooks, commands, then scripts.
func Powers(d draft.Draft) []Power {
	main, _ := d.Main()
	doc := d.Doc()
	var powers []Power
	add := func(kind PowerKind, text string, line int) {
		powers = append(powers, Power{kind, text, main.Path, line})
	}
	// Claude Code may find fields where a strict parser sees none.
	lenient, _ := ByID(Claude)
	seen := map[string]bool{}
	for _, field := range slices.Concat(doc.Fields, lenient.parser.read(d).fields.Fields) {
		kind, items := PowerGrant, grants(field)
		if field.Key == "hooks" {
			kind, items = PowerHook, hooks(field.Value, "")
		}
		if len(items) == 0 {
			continue
		}
		line := fieldLine(doc, field.Key)
		for _, text := range items {
			if id := string(kind) + text; !seen[id] {
				seen[id] = true
				add(kind, text, line)
			}
		}
	}

	at, line := 0, 1
	for _, c := range commandsInFile(d) {
		line += strings.Count(doc.Text[at:c.Span.Start], "\n")
		at = c.Span.Start
		add(PowerCommand, c.Text, line)
	}

	for _, f := range d.Files() {
		if f.Path != main.Path && isScript(f) {
			powers = append(powers, Power{Kind: PowerScript, Text: f.Path, File: f.Path})
		}
	}
	return powers
}

// commandsInFile looks wherever an agent may take the body to start, which can be inside the frontmatter.
func commandsInFile(d draft.Draft) []Command {
	doc := d.Doc()
	starts := []int{doc.Body.Start}
	for _, p := range profiles() {
		if !p.Substitutes {
			continue
		}
		body := strings.TrimPrefix(doc.Text, bom)
		if found, ok := p.parser.fences(body); ok {
			body = found.body
		}
		starts = append(starts, len(doc.Text)-len(body))
	}
	slices.Sort(starts)
	var commands []Command
	for _, start := range slices.Compact(starts) {
		for _, c := range Commands(doc.Text[start:]) {
			c.Span = draft.Span{Start: start + c.Span.Start, End: start + c.Span.End}
			commands = append(commands, c)
		}
	}
	return slices.CompactFunc(inOrder(commands), func(a, b Command) bool { return a.Span == b.Span })
}

// AddedPowers returns the powers of after that before doesn't have, wherever
// their lines moved. A script whose content changed counts as added.
func AddedPowers(before, after draft.Draft) []Power {
	had := map[Power]bool{}
	for _, p := range Powers(before) {
		had[Power{Kind: p.Kind, Text: p.Text}] = true
	}
	return slices.DeleteFunc(Powers(after), func(p Power) bool {
		was, _ := before.File(p.File)
		is, _ := after.File(p.File)
		return had[Power{Kind: p.Kind, Text: p.Text}] && (p.Kind != PowerScript || was.Data == is.Data)
	})
}

func fieldLine(doc *draft.Doc, key string) int {
	field, _ := doc.Field(key)
	line, _ := draft.Position(doc.Text, field.KeySpan.Start)
	return line
}

func grants(field draft.Field) []string {
	if field.Key != "allowed-tools" {
		return nil
	}
	return Tools(field.Value)
}

// Tools splits a value of allowed-tools or disallowed-tools at the commas and spaces outside parentheses.
func Tools(v draft.Value) []string {
	var tools []string
	for _, text := range texts(v) {
		start, depth := 0, 0
		for i, r := range text + " " {
			switch {
			case r == '(':
				depth++
			case r == ')':
				depth = max(0, depth-1)
			case i == len(text) || depth == 0 && strings.ContainsRune(", \t\r\n", r):
				if i > start {
					tools = append(tools, text[start:i])
				}
				start = i + 1
			}
		}
	}
	return tools
}

// hooks lists each handler below a value as "Event matcher: what it does".
func hooks(v draft.Value, when string) []string {
	if matcher, _ := v.Field("matcher"); matcher.Value.Text != "" {
		when += " " + matcher.Value.Text
	}
	label := func(text string) []string { return []string{strings.TrimPrefix(when+": "+text, ": ")} }
	if v.Type == draft.TypeString {
		return label(v.Text)
	}
	var action []string
	for _, key := range []string{"command", "args", "url", "prompt", "server", "tool"} {
		field, _ := v.Field(key)
		action = append(action, texts(field.Value)...)
	}
	if len(action) > 0 {
		return label(strings.Join(action, " "))
	}
	var found []string
	for _, item := range v.Items {
		found = append(found, hooks(item, when)...)
	}
	for _, field := range v.Fields {
		if when == "" {
			found = append(found, hooks(field.Value, field.Key)...)
		} else if !notCollection(field.Value) {
			found = append(found, hooks(field.Value, when)...)
		}
	}
	return found
}

func isScript(f draft.File) bool {
	switch strings.ToLower(path.Ext(f.Path)) {
	case ".sh", ".bash", ".zsh", ".fish", ".ps1", ".bat", ".cmd", ".exe", ".py", ".rb", ".pl":
		return true
	case ".md", ".txt", ".json", ".yaml", ".yml", ".toml", ".csv", ".xml", ".xsd", ".html":
		return false
	}
	runnable := f.Mode&0o111 != 0 && f.Kind != draft.Link
	return runnable || strings.HasPrefix(f.Data, "#!") || strings.HasPrefix(f.Path, "scripts/")
}
