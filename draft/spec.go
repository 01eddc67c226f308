package draft

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Spec is a draft as JSON, the form that scripts exchange.
type Spec struct {
	Name          string         `json:"name"`
	Description   string         `json:"description"`
	License       string         `json:"license,omitempty"`
	Compatibility string         `json:"compatibility,omitempty"`
	Metadata      map[string]any `json:"metadata,omitempty"`
	Fields        map[string]any `json:"fields,omitempty"` // every other frontmatter key
	Body          string         `json:"body"`
	Files         []SpecFile     `json:"files"`
}

// SpecFile is a text file beside SKILL.md.
type SpecFile struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// OneLine collapses white space, as a description needs to read alike in every agent.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// FromSpec writes a draft with frontmatter in the portable form. It refuses
// only what a draft cannot hold; validate judges the rest.
func FromSpec(s Spec) (Draft, error) {
	fields := []Field{{Key: "name", Value: String(s.Name)}, {Key: "description", Value: String(OneLine(s.Description))}}
	if s.License != "" {
		fields = append(fields, Field{Key: "license", Value: String(s.License)})
	}
	if s.Compatibility != "" {
		fields = append(fields, Field{Key: "compatibility", Value: String(s.Compatibility)})
	}
	if len(s.Metadata) > 0 {
		fields = append(fields, Field{Key: "metadata", Value: valueOf(s.Metadata)})
	}
	for _, f := range valueOf(s.Fields).Fields {
		if _, twice := Map(fields...).Field(f.Key); twice {
			return Draft{}, fmt.Errorf("%q is given twice; remove it from \"fields\"", f.Key)
		}
		fields = append(fields, f)
	}
	var text strings.Builder
	text.WriteString("---\n")
	for _, f := range fields {
		text.WriteString(renderKey(f.Key) + ":" + f.Value.render("", "\n") + "\n")
	}
	text.WriteString("---\n" + s.Body)

	if len(s.Files) >= MaxFiles {
		return Draft{}, fmt.Errorf("a skill holds at most %d files", MaxFiles)
	}
	files := []File{NewFile(MainFile, text.String())}
	seen := map[string]bool{MainFile: true}
	for _, f := range s.Files {
		if seen[f.Path] {
			return Draft{}, fmt.Errorf("the file %q is given twice; SKILL.md comes from \"body\", and other paths must differ", f.Path)
		}
		seen[f.Path] = true
		files = append(files, NewFile(f.Path, f.Content))
	}
	return New(files...), nil
}

// Spec returns the draft's fields and text files.
func (d Draft) Spec() Spec {
	s := Spec{Body: d.Body(), Files: []SpecFile{}, Fields: map[string]any{}}
	texts := map[string]*string{"name": &s.Name, "description": &s.Description, "license": &s.License, "compatibility": &s.Compatibility}
	for _, f := range d.Doc().Fields {
		plain := f.Value.plain()
		if into, ok := texts[f.Key]; ok && f.Value.Type < TypeList {
			*into = d.Doc().Scalar(f.Key)
		} else if metadata, ok := plain.(map[string]any); ok && f.Key == "metadata" {
			s.Metadata = metadata
		} else {
			s.Fields[f.Key] = plain
		}
	}
	main, _ := d.Main()
	for _, f := range d.files {
		if f.Kind == Text && f.Path != main.Path {
			s.Files = append(s.Files, SpecFile{f.Path, f.Data})
		}
	}
	return s
}

// valueOf converts what encoding/json produces.
func valueOf(x any) Value {
	switch x := x.(type) {
	case nil:
		return Value{}
	case bool:
		return Bool(x)
	case float64:
		return Value{Type: TypeFloat, Text: strconv.FormatFloat(x, 'f', -1, 64)}
	case json.Number:
		return Value{Type: TypeFloat, Text: x.String()}
	case []any:
		list := List()
		for _, item := range x {
			list.Items = append(list.Items, valueOf(item))
		}
		return list
	case map[string]any:
		mapping := Map()
		for _, key := range slices.Sorted(maps.Keys(x)) {
			mapping.Fields = append(mapping.Fields, Field{Key: key, Value: valueOf(x[key])})
		}
		return mapping
	}
	return String(fmt.Sprint(x))
}

// plain is the inverse of valueOf. What JSON has no form for becomes text.
func (v Value) plain() any {
	switch v.Type {
	case TypeNull:
		return nil
	case TypeBool:
		return strings.EqualFold(v.Text, "true")
	case TypeInt, TypeFloat:
		if json.Valid([]byte(v.Text)) {
			return json.Number(v.Text)
		}
	case TypeList:
		items := []any{}
		for _, item := range v.Items {
			items = append(items, item.plain())
		}
		return items
	case TypeMap:
		fields := map[string]any{}
		for _, f := range v.Fields {
			fields[f.Key] = f.Value.plain()
		}
		return fields
	}
	return v.Text
}
