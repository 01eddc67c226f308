package draft

import (
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

const blank = " \t\r\n"

// reader turns nodes into values with byte spans. The library gives only a
// line and a column in runes for where each node starts.
type reader struct {
	text  string // ends where the YAML does
	start int    // where the YAML starts in text

	offset, line, col int // the last position asked for; nodes come in order

	anchors     map[*yaml.Node]anchor
	size, limit int // bytes so far, with aliases expanded
}

type anchor struct {
	value Value
	size  int
}

func (r *reader) seek(line, col int) int {
	if r.line == 0 || line < r.line || line == r.line && col < r.col {
		r.offset, r.line, r.col = r.start, 1, 1
	}
	for r.offset < len(r.text) && (r.line < line || r.line == line && r.col < col) {
		c, size := utf8.DecodeRuneInString(r.text[r.offset:])
		r.offset += size
		r.col++
		if c == '\n' || c == 0x85 || c == 0x2028 || c == 0x2029 || c == '\r' && !strings.HasPrefix(r.text[r.offset:], "\n") {
			r.line, r.col = r.line+1, 1
		}
	}
	return r.offset
}

func (r *reader) value(node *yaml.Node) Value {
	if r.size > r.limit {
		return Value{}
	}
	start, sizeBefore := r.seek(node.Line, node.Column), r.size
	var v Value
	switch node.Kind {
	case yaml.AliasNode:
		target, finished := r.anchors[node.Alias]
		if !finished { // it holds itself, so it has no end
			target.size = r.limit + 1
		}
		r.size += target.size
		v = target.value
		v.Style, v.Span.End = Alias, min(start+1+len(node.Value), len(r.text))
	case yaml.ScalarNode:
		r.size += len(node.Value) + 1
		v = r.scalar(node, start)
	default:
		r.size++
		v = r.collection(node, start)
	}
	v.Span.Start = start
	if node.Anchor != "" {
		if r.anchors == nil {
			r.anchors = map[*yaml.Node]anchor{}
		}
		r.anchors[node] = anchor{v, r.size - sizeBefore}
	}
	return v
}

func (r *reader) collection(node *yaml.Node, start int) Value {
	v := Value{Type: TypeList, Style: Block}
	end := min(r.content(start)+1, len(r.text))
	if node.Kind == yaml.MappingNode {
		v.Type = TypeMap
		v.Fields = make([]Field, 0, len(node.Content)/2)
		for i := 0; i+1 < len(node.Content); i += 2 {
			key := r.value(node.Content[i])
			value := r.value(node.Content[i+1])
			end = max(end, key.Span.End, value.Span.End)
			field := Field{Key: key.Text, KeySpan: key.Span, Value: value, Entry: Span{key.Span.Start, end}}
			if node.Style&yaml.FlowStyle == 0 {
				field.Entry = Span{max(lineStart(r.text, key.Span.Start), r.start), lineEnd(r.text, end)}
			}
			v.Fields = append(v.Fields, field)
		}
	} else {
		for _, child := range node.Content {
			item := r.value(child)
			v.Items, end = append(v.Items, item), max(end, item.Span.End)
		}
	}
	if node.Style&yaml.FlowStyle != 0 {
		v.Style = Flow
		if at := r.pastComments(end, blank+",:"); at < len(r.text) && strings.IndexByte("]}", r.text[at]) >= 0 {
			end = at + 1
		}
	}
	v.Span.End = end
	return v
}

func (r *reader) scalar(node *yaml.Node, start int) Value {
	v := Value{Type: scalarType(node), Text: node.Value}
	at := r.content(start)
	switch {
	case node.Style&yaml.DoubleQuotedStyle != 0:
		v.Style, v.Span.End = Double, r.quotedEnd(at, '"')
	case node.Style&yaml.SingleQuotedStyle != 0:
		v.Style, v.Span.End = Single, r.quotedEnd(at, '\'')
	case node.Style&yaml.LiteralStyle != 0:
		v.Style, v.Span.End = Literal, r.blockEnd(at, node.Value)
	case node.Style&yaml.FoldedStyle != 0:
		v.Style, v.Span.End = Folded, r.blockEnd(at, node.Value)
	case node.Value == "":
		v.Span.End = start
	default:
		v.Span.End = r.wordsEnd(at, node.Value)
	}
	return v
}

func scalarType(node *yaml.Node) Type {
	switch node.ShortTag() {
	case "!!null":
		return TypeNull
	case "!!bool":
		return TypeBool
	case "!!int":
		return TypeInt
	case "!!float":
		return TypeFloat
	case "!!timestamp":
		return TypeDate
	}
	return TypeString
}

// content steps over the anchor and tag that may come before a value.
func (r *reader) content(at int) int {
	for at < len(r.text) && (r.text[at] == '&' || r.text[at] == '!') {
		n := strings.IndexAny(r.text[at:], blank)
		if n < 0 {
			return len(r.text)
		}
		at = r.pastComments(at+n, blank)
	}
	return at
}

func (r *reader) pastComments(at int, set string) int {
	for at = skip(r.text, at, set); at < len(r.text) && r.text[at] == '#'; {
		at = skip(r.text, lineEnd(r.text, at), set)
	}
	return at
}

func (r *reader) quotedEnd(at int, quote byte) int {
	for at++; at < len(r.text); at++ {
		if quote == '"' && r.text[at] == '\\' || quote == '\'' && strings.HasPrefix(r.text[at:], "''") {
			at++
		} else if r.text[at] == quote {
			return at + 1
		}
	}
	return len(r.text)
}

// wordsEnd follows a value through its source, from which it differs only in white space.
func (r *reader) wordsEnd(at int, value string) int {
	if strings.HasPrefix(r.text[at:], value) && !strings.HasSuffix(value, "\n") {
		return at + len(value)
	}
	for word := range strings.FieldsSeq(value) {
		i := strings.Index(r.text[at:], word)
		if i < 0 {
			break
		}
		at += i + len(word)
	}
	return at
}

func (r *reader) blockEnd(at int, value string) int {
	if strings.TrimSpace(value) == "" {
		return skip(r.text, at, "|>+-0123456789")
	}
	return r.wordsEnd(lineEnd(r.text, at), value)
}
