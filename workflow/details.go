package workflow

import (
	"fmt"
	"strings"

	"skills-tui/draft"
)

// Details are the optional fields of the open format, as the texts of a form.
type Details struct {
	License, Compatibility string
	Metadata               string // "key: value", one on each line
}

// DetailsOf reads a draft's details.
func DetailsOf(d draft.Draft) Details {
	doc := d.Doc()
	metadata, _ := doc.Field("metadata")
	var lines []string
	for _, f := range metadata.Value.Fields {
		lines = append(lines, metadataLine(doc, f))
	}
	return Details{draft.OneLine(doc.Scalar("license")), draft.OneLine(doc.Scalar("compatibility")), strings.Join(lines, "\n")}
}

func metadataLine(doc *draft.Doc, f draft.Field) string {
	text := f.Value.Text
	if f.Value.Type == draft.TypeList || f.Value.Type == draft.TypeMap {
		text = f.Value.Span.Of(doc.Text)
	}
	return draft.OneLine(f.Key + ": " + text)
}

// Apply changes the details that differ from the draft's, and no other byte. On an error it returns d.
func (details Details) Apply(d draft.Draft) (draft.Draft, error) {
	old, out := DetailsOf(d), d
	metadata, err := details.metadata(d.Doc())
	if err != nil && details.Metadata != old.Metadata {
		return d, err
	}
	for _, change := range []struct {
		key, old, now string
		value         draft.Value
	}{
		{"license", old.License, details.License, draft.String(draft.OneLine(details.License))},
		{"compatibility", old.Compatibility, details.Compatibility, draft.String(draft.OneLine(details.Compatibility))},
		{"metadata", old.Metadata, details.Metadata, metadata},
	} {
		switch {
		case change.now == change.old:
			continue
		case strings.TrimSpace(change.now) == "":
			out, err = out.Unset(change.key)
		default:
			out, err = out.Set(change.key, change.value)
		}
		if err != nil {
			return d, err
		}
	}
	return out, nil
}

// metadata reads the lines. One that is as it was keeps its value, whatever its type.
func (details Details) metadata(doc *draft.Doc) (draft.Value, error) {
	old, _ := doc.Field("metadata")
	unchanged := map[string]draft.Field{}
	for _, f := range old.Value.Fields {
		unchanged[metadataLine(doc, f)] = f
	}
	mapping := draft.Map()
	for line := range strings.Lines(details.Metadata) {
		if line = draft.OneLine(line); line == "" {
			continue
		}
		field, same := unchanged[line]
		if !same {
			key, value, ok := strings.Cut(line, ": ") // a key may hold a colon, as in org:team
			if !ok {
				key, value, ok = strings.Cut(line, ":")
			}
			if key = strings.TrimSpace(key); !ok || key == "" {
				return mapping, fmt.Errorf("write each line of metadata as key: value, which %q is not", line)
			}
			field = draft.Field{Key: key, Value: draft.String(strings.TrimSpace(value))}
		}
		if _, twice := mapping.Field(field.Key); twice {
			return mapping, fmt.Errorf("metadata has the key %q twice; remove one", field.Key)
		}
		mapping.Fields = append(mapping.Fields, field)
	}
	return mapping, nil
}
