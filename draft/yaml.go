package draft

import (
	"errors"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"skills-tui/termtext"
)

// Fault says where and why a text is not YAML.
type Fault struct {
	Offset   int    // on the line at fault
	Message  string // the parser's own words, without a position
	TooLarge bool
}

func (f *Fault) Error() string { return f.Message }

// ParseYAML reads a whole YAML file and returns its first document.
func ParseYAML(text string) (Value, *Fault) {
	all := wholeFile(text)
	root, fault := parseSpan(text, all, MaxText)
	if fault != nil && !fault.TooLarge {
		fault = locate(text, all, fault)
	}
	return root, fault
}

func wholeFile(text string) Span {
	return Span{len(text) - len(strings.TrimPrefix(text, bom)), len(text)}
}

// parseSpan reads the YAML in one span of text. Its faults are not yet located.
func parseSpan(text string, span Span, limit int) (Value, *Fault) {
	tooLarge := func(how string) *Fault {
		return &Fault{Offset: span.Start, Message: "over the limit of " + termtext.Bytes(int64(limit)) + how, TooLarge: true}
	}
	if span.End-span.Start > limit {
		return Value{}, tooLarge("")
	}
	node, err := decode(span.Of(text))
	if err != nil {
		return Value{}, &Fault{Offset: span.Start, Message: problem(err)}
	}
	if node == nil {
		return Value{Span: Span{span.Start, span.Start}}, nil
	}
	r := reader{text: text[:span.End], start: span.Start, limit: limit}
	root := r.value(node)
	if r.size > limit {
		return Value{}, tooLarge(" once its aliases are expanded")
	}
	return root, nil
}

// decode is decodeAll, less the library's two departures from YAML 1.2: it refuses
// the escape \/, and a ? inside a word in brackets. Both get past it as stand-ins
// of the same length, so every position stays true.
func decode(source string) (*yaml.Node, error) {
	node, err := decodeAll(source)
	if err == nil || strings.Contains(source, question) || strings.Contains(source, slash) {
		return node, err
	}
	var masked strings.Builder
	for part := range strings.SplitAfterSeq(strings.NewReplacer(`\\`, `\\`, `\/`, slash).Replace(source), "?") {
		if word, ok := strings.CutSuffix(part, "?"); ok && word != "" && !strings.ContainsAny(word[len(word)-1:], blank+"[{,") {
			part = word + question
		}
		masked.WriteString(part)
	}
	if masked.String() == source {
		return nil, err
	}
	if node, err = decodeAll(masked.String()); node != nil {
		unmask(node)
	}
	return node, err
}

// The stand-ins are private-use characters.
const question, slash = "\U000F003F", "\U000F005C\U000F002F"

func unmask(node *yaml.Node) {
	meant := `\/`
	if node.Style&yaml.DoubleQuotedStyle != 0 {
		meant = "/"
	}
	node.Value = strings.ReplaceAll(strings.ReplaceAll(node.Value, question, "?"), slash, meant)
	for _, child := range node.Content {
		unmask(child)
	}
}

// decodeAll parses every document, so that a later fault is seen, and returns the first.
func decodeAll(source string) (first *yaml.Node, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(source))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return first, nil
		} else if err != nil {
			return nil, err
		}
		if first == nil && len(document.Content) > 0 {
			first = document.Content[0]
		}
	}
}

// problem drops the library's line number, which is often that of the enclosing mapping.
func problem(err error) string {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if _, rest, ok := strings.Cut(message, ": "); ok && strings.HasPrefix(message, "line ") {
		return rest
	}
	return message
}
