package draft

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Set gives a frontmatter field a value, adding the field or the frontmatter
// if need be. No other byte changes; within a mapping, only the keys that differ.
func (d Draft) Set(key string, v Value) (Draft, error) {
	if doc := d.Doc(); doc.State == HeaderMissing {
		fence := "---" + Newline(doc.Text)
		d = d.WithMain(Span{doc.Body.Start, doc.Body.Start}.Replace(doc.Text, fence+fence))
	}
	return d.edit(key, &v)
}

// Unset removes a frontmatter field, if it is there.
func (d Draft) Unset(key string) (Draft, error) {
	if _, ok := d.Doc().Field(key); !ok {
		return d, nil
	}
	return d.edit(key, nil)
}

func (d Draft) edit(key string, v *Value) (Draft, error) {
	text, err := editor(readHeader).edit(d.Doc().Text, key, v)
	if err != nil {
		return d, err
	}
	return d.WithMain(text), nil
}

// SetYAML is Set for a top-level key of a whole YAML file.
func SetYAML(text, key string, v Value) (string, error) { return editor(readFile).edit(text, key, &v) }

// UnsetYAML is Unset for a top-level key of a whole YAML file.
func UnsetYAML(text, key string) (string, error) { return editor(readFile).edit(text, key, nil) }

// editor reads a text's top-level entries, and says where a first one would go.
type editor func(text string) (fields []Field, end int, err error)

func readHeader(text string) ([]Field, int, error) {
	doc := Parse(text)
	switch {
	case doc.State == HeaderTooLarge:
		return nil, 0, fmt.Errorf("the frontmatter is %w", doc.Fault)
	case doc.Header.Start == 0 || doc.State == HeaderNotMap:
		return nil, 0, errors.New("the frontmatter is broken; mend it in the whole file first")
	}
	return doc.Fields, doc.Header.End, nil
}

func readFile(text string) ([]Field, int, error) {
	root, fault := ParseYAML(text)
	if fault != nil {
		return nil, 0, fault
	}
	if root.Type != TypeMap && root.Type != TypeNull {
		return nil, 0, fmt.Errorf("the file holds %s, not keys and values", root.Type)
	}
	return root.Fields, len(text), nil
}

// edit sets a key, or removes it when v is nil, and confirms that by reading again.
func (read editor) edit(text, key string, v *Value) (string, error) {
	before, end, err := read(text)
	if err != nil {
		return "", err
	}
	edited := text
	for _, c := range slices.Backward(changes(text, before, end, key, v)) {
		edited = c.span.Replace(edited, c.with)
	}
	after, _, err := read(edited)
	if err != nil {
		return "", err
	}
	others := func(fields []Field) []Field {
		return slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return f.Key == key })
	}
	got, found := Map(after...).Field(key)
	if !sameFields(others(before), others(after)) || found != (v != nil) || found && (got.Fault != nil || !got.Value.Equal(*v)) {
		return "", fmt.Errorf("%s can't be changed on its own here; edit it in the whole file", key)
	}
	return edited, nil
}

type change struct {
	span Span
	with string
}

// changes returns, in file order, what gives key its value among a mapping's fields.
func changes(text string, fields []Field, end int, key string, v *Value) []change {
	var out []change
	if v == nil {
		for _, f := range fields {
			if f.Key == key {
				out = append(out, change{span: f.Entry})
			}
		}
		return out
	}
	newline := Newline(text)
	old, found := Map(fields...).Field(key)
	switch {
	case !found:
		indent := ""
		if len(fields) > 0 {
			last := fields[len(fields)-1]
			end, indent = last.Entry.End, indentOf(text, last)
		}
		entry := indent + renderKey(key) + ":" + v.render(indent, newline) + newline
		if rest := strings.TrimPrefix(text[:end], bom); rest != "" && !strings.HasSuffix(rest, "\n") {
			entry = newline + entry
		}
		return []change{{Span{end, end}, entry}}
	case old.Fault == nil && old.Value.Equal(*v):
		return nil
	case old.Value.Type == TypeMap && old.Value.Style == Block && len(v.Fields) > 0:
		return mapChanges(text, old.Value.Fields, *v)
	}
	colon := min(skip(text, old.KeySpan.End, " \t")+1, len(text))
	span, with := Span{colon, max(colon, old.Value.Span.End)}, v.render(indentOf(text, old), newline)
	// Keep the space, and any comment, between the colon and a scalar.
	if with[0] == ' ' && old.Value.Style != Block && old.Value.Span.Start > colon && old.Value.Span.End > old.Value.Span.Start {
		span.Start, with = old.Value.Span.Start, with[1:]
	}
	return []change{{span, with}}
}

func mapChanges(text string, old []Field, v Value) []change {
	var out []change
	for _, f := range old {
		if _, kept := v.Field(f.Key); !kept {
			out = append(out, change{span: f.Entry})
		}
	}
	for _, f := range v.Fields {
		out = append(out, changes(text, old, 0, f.Key, &f.Value)...)
	}
	slices.SortStableFunc(out, func(a, b change) int { return a.span.Start - b.span.Start })
	return out
}

func indentOf(text string, f Field) string {
	return text[f.Entry.Start:skip(text, f.Entry.Start, " ")]
}
