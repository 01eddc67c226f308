package author

import (
	"errors"
	"slices"
	"strings"

	"skills-tui/agent"
	"skills-tui/draft"
)

// This file converts between frontmatter values and the plain text that a form or a model deals in.

type shape uint8

const (
	textShape  shape = iota
	flagShape        // a boolean, left out at its default
	wordsShape       // words in one string
	globsShape       // a list
	pairsShape       // a mapping
	refused          // never taken from a model
)

type field struct {
	key       string
	shape     shape
	byDefault bool // of a flag
}

const (
	keyOnlyUser  = "disable-model-invocation"
	keyInvocable = "user-invocable"
)

// fieldNamed returns a text field for a key that no agent knows.
func fieldNamed(key string) (f field, known bool) {
	spec, known := agent.FieldByKey(key)
	f = field{key: key, byDefault: key == keyInvocable || key == "background"}
	switch {
	case key == "hooks":
		f.shape = refused
	case key == "paths":
		f.shape = globsShape
	case spec.Type == agent.BoolField:
		f.shape = flagShape
	case spec.Type == agent.ListField:
		f.shape = wordsShape
	case spec.Type == agent.MapField:
		f.shape = pairsShape
	}
	return f, known
}

// fieldKey returns the key that a label such as "allowed tools" means.
func fieldKey(label string) string {
	plain := strings.NewReplacer("_", "-", " ", "-", "licence", "license")
	for _, f := range agent.Fields() {
		if plain.Replace(f.Key) == plain.Replace(label) {
			return f.Key
		}
	}
	return label
}

// show gives the field's value in doc as text.
func (f field) show(doc *draft.Doc) string {
	entry, _ := doc.Field(f.key)
	v := entry.Value
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, item.Text)
	}
	switch {
	case v.Type == draft.TypeList && f.shape == wordsShape:
		return strings.Join(parts, " ")
	case v.Type == draft.TypeList && f.shape == globsShape:
		return strings.Join(parts, ", ")
	case v.Type == draft.TypeList || v.Type == draft.TypeMap:
		// As written, with the first line indented like the rest.
		_, col := draft.Position(doc.Text, v.Span.Start)
		source := strings.ReplaceAll(v.Span.Of(doc.Text), "\r\n", "\n")
		return strings.TrimSpace(strings.ReplaceAll(source, "\n"+strings.Repeat(" ", col-1), "\n"))
	}
	return strings.TrimSpace(doc.Scalar(f.key))
}

// set gives the field the value that text describes, or removes it when that is empty or the default.
// Text that says what the field already holds changes nothing.
func (f field) set(d draft.Draft, text string) (draft.Draft, error) {
	old, _ := d.Doc().Field(f.key)
	text = strings.TrimSpace(text)
	if text == "" && f.key != "name" && f.key != "description" {
		return d.Unset(f.key)
	}
	if text == f.show(d.Doc()) && f.sound(old) {
		return d, nil
	}
	v := draft.String(unquote(draft.OneLine(text)))
	switch f.shape {
	case flagShape:
		on, ok := readFlag(v.Text)
		if !ok {
			return d, errors.New("it must be true or false")
		}
		if on == f.byDefault {
			return d.Unset(f.key)
		}
		v = draft.Bool(on)
	case wordsShape:
		v = draft.String(strings.Join(items(text), " "))
	case globsShape:
		v = draft.List()
		for _, glob := range items(text) {
			v.Items = append(v.Items, draft.String(glob))
		}
	case pairsShape:
		var err error
		if v, err = readPairs(text); err != nil {
			return d, err
		}
	}
	return d.Set(f.key, v)
}

// sound reports whether an entry is well written. One that isn't is mended by being set again.
func (f field) sound(entry draft.Field) bool {
	v := entry.Value
	switch {
	case entry.Fault != nil:
		return false
	case f.shape == flagShape:
		return v.Type == draft.TypeBool
	case f.shape == pairsShape:
		return v.Type == draft.TypeMap
	case v.Type == draft.TypeList:
		return f.shape != textShape
	}
	_, known := fieldNamed(f.key)
	return v.Type == draft.TypeString || !known
}

func readFlag(text string) (on, ok bool) {
	text = strings.ToLower(text)
	on = slices.Contains([]string{"true", "yes", "on", "1"}, text)
	return on, on || slices.Contains([]string{"false", "no", "off", "0"}, text)
}

// items splits a list written with lines, bullets, commas or brackets. Commas inside a pattern, as in
// *.{js,ts} and Bash(a, b), stay.
func items(text string) []string {
	if strings.HasPrefix(text, "[") && strings.Index(text, "]") == len(text)-1 {
		text = text[1 : len(text)-1]
	}
	depth := 0
	var out []string
	for _, item := range strings.FieldsFunc(unquote(text), func(r rune) bool {
		switch r {
		case '(', '{', '[':
			depth++
		case ')', '}', ']':
			depth--
		}
		return r == '\n' || r == ',' && depth <= 0
	}) {
		if item = unquote(strings.TrimPrefix(strings.TrimSpace(item), "- ")); item != "" {
			out = append(out, item)
		}
	}
	return out
}

// readPairs makes every scalar text. Anything nested stays as it is, for the checks to judge.
func readPairs(text string) (draft.Value, error) {
	v, fault := draft.ParseYAML(text)
	if fault != nil || v.Type != draft.TypeMap {
		v = draft.Map()
		for line := range strings.Lines(text) {
			key, value, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "- "), ":")
			if ok {
				v.Fields = append(v.Fields, draft.Field{Key: strings.TrimSpace(key), Value: draft.String(unquote(strings.TrimSpace(value)))})
			} else if key != "" {
				return v, errors.New(`each line must be "key: value"`)
			}
		}
	}
	for i, pair := range v.Fields {
		if pair.Value.Type < draft.TypeList {
			v.Fields[i].Value = draft.String(pair.Value.Text)
		}
	}
	return v, nil
}
