package draft

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Type is what a YAML 1.2 parser takes a value for.
type Type uint8

const (
	TypeNull Type = iota
	TypeString
	TypeBool
	TypeInt
	TypeFloat
	TypeDate
	TypeList
	TypeMap
)

// String names the type for a message, such as "a list".
func (t Type) String() string {
	return [...]string{"empty", "text", "a boolean", "a number", "a number", "a date", "a list", "a mapping"}[t]
}

// Style is how a value is written.
type Style uint8

const (
	Plain   Style = iota
	Single        // 'text'
	Double        // "text"
	Literal       // |
	Folded        // >
	Flow          // [a, b] or {a: b}
	Block         // an indented list or mapping
	Alias         // *name
)

// Value is a YAML value and, when it was read from a text, its place there.
type Value struct {
	Type   Type
	Style  Style
	Text   string  // a scalar's content, unquoted and unescaped
	Items  []Value // of a list
	Fields []Field // of a mapping, in file order
	Span   Span    // as written, with quotes and without a trailing comment
}

// Field is one entry of a mapping.
type Field struct {
	Key     string
	Value   Value
	KeySpan Span
	Entry   Span   // the whole lines that hold the key and its value
	Fault   *Fault // set when the entry is not YAML; Value is then its raw text
}

// String returns a text value.
func String(s string) Value { return Value{Type: TypeString, Text: s} }

// Bool returns a boolean value.
func Bool(b bool) Value { return Value{Type: TypeBool, Text: strconv.FormatBool(b)} }

// Int returns a whole number.
func Int(n int) Value { return Value{Type: TypeInt, Text: strconv.Itoa(n)} }

// List returns a list of the items.
func List(items ...Value) Value { return Value{Type: TypeList, Items: items} }

// Map returns a mapping of the fields, of which only Key and Value matter.
func Map(fields ...Field) Value { return Value{Type: TypeMap, Fields: fields} }

// Field returns the last entry of a mapping with that key.
func (v Value) Field(key string) (Field, bool) {
	for _, f := range slices.Backward(v.Fields) {
		if f.Key == key {
			return f, true
		}
	}
	return Field{}, false
}

// Equal reports whether two values mean the same, however they are written.
func (v Value) Equal(other Value) bool {
	return v.Type == other.Type && (v.Type == TypeNull || v.Text == other.Text) &&
		slices.EqualFunc(v.Items, other.Items, Value.Equal) && sameFields(v.Fields, other.Fields)
}

// sameFields ignores the order of keys, which means nothing in YAML.
func sameFields(a, b []Field) bool {
	sorted := func(fields []Field) []Field {
		return slices.SortedStableFunc(slices.Values(fields), func(x, y Field) int { return strings.Compare(x.Key, y.Key) })
	}
	return len(a) == len(b) && (len(a) == 0 ||
		slices.EqualFunc(sorted(a), sorted(b), func(x, y Field) bool { return x.Key == y.Key && x.Value.Equal(y.Value) }))
}

// Quote writes text in the one form that every agent reads back unchanged:
// double-quoted, on one line, non-ASCII raw. Three dashes are escaped because
// Claude Code ends the frontmatter at them even inside quotes.
func Quote(s string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r < 0x20, r >= 0x7f && r <= 0x9f, r == 0x2028, r == 0x2029, r == 0xfeff, r == 0xfffe, r == 0xffff:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return strings.ReplaceAll(out.String(), "---", `\x2d\x2d\x2d`)
}

// render writes what follows a key's colon, without a final line ending.
func (v Value) render(indent, newline string) string {
	var out strings.Builder
	indent += "  "
	for _, item := range v.Items {
		out.WriteString(newline + indent + "-" + item.render(indent, newline))
	}
	for _, f := range v.Fields {
		out.WriteString(newline + indent + renderKey(f.Key) + ":" + f.Value.render(indent, newline))
	}
	switch {
	case out.Len() > 0:
		return out.String()
	case v.Type == TypeList:
		return " []"
	case v.Type == TypeMap:
		return " {}"
	case v.Type == TypeNull:
		return " null"
	case v.Type == TypeString:
		return " " + Quote(v.Text)
	}
	return " " + v.Text
}

// renderKey leaves a key bare only where every parser reads it as that text.
func renderKey(key string) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	word := skip(key, 0, letters) > 0 && skip(key, 0, letters+"0123456789_-") == len(key)
	special := slices.Contains([]string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"}, strings.ToLower(key))
	if word && !special && !strings.Contains(key, "---") {
		return key
	}
	return Quote(key)
}
