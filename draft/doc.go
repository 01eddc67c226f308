package draft

import "strings"

// State says how far a file's frontmatter could be read.
type State uint8

const (
	HeaderOK        State = iota // a YAML mapping, perhaps empty or with a key twice
	HeaderMissing                // the file doesn't open with ---
	HeaderMisplaced              // blank space comes before the opening ---; Fields are still read
	HeaderUnclosed               // there is no closing ---
	HeaderInvalid                // not YAML; Fields hold each entry read on its own
	HeaderNotMap                 // YAML, but a list or a scalar
	HeaderTooLarge               // over MaxHeader, with aliases expanded
)

// Doc is a parsed SKILL.md. Every span and offset refers to Text.
type Doc struct {
	Text   string
	BOM    bool
	State  State
	Header Span    // the YAML between the fences; zero without both fences
	Body   Span    // after the closing fence; without one, all but the BOM
	Fields []Field // in file order, duplicates included
	Fault  *Fault  // why the YAML could not be read
}

// Parse reads a SKILL.md. Any bytes give a Doc; State says what is wrong.
func Parse(text string) *Doc {
	doc := &Doc{Text: text, BOM: strings.HasPrefix(text, bom), State: HeaderMissing}
	start := len(text) - len(strings.TrimPrefix(text, bom))
	doc.Body = Span{start, len(text)}

	open := skip(text, start, " \t\r\n")
	first := lineEnd(text, open)
	if !isFence(text[open:first]) {
		return doc
	}
	closing := first
	for closing < len(text) && !isFence(text[closing:lineEnd(text, closing)]) {
		closing = lineEnd(text, closing)
	}
	if closing == len(text) {
		doc.State = HeaderUnclosed
		return doc
	}
	doc.Header = Span{first, closing}
	doc.Body.Start = lineEnd(text, closing)
	doc.readHeader()
	if open > start {
		doc.State = HeaderMisplaced
	}
	return doc
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "---") && skip(line, 3, " \t\r\n") == len(line)
}

func (doc *Doc) readHeader() {
	root, fault := parseSpan(doc.Text, doc.Header, MaxHeader)
	switch {
	case fault != nil && fault.TooLarge:
		doc.State, doc.Fault = HeaderTooLarge, fault
	case fault != nil:
		doc.State = HeaderInvalid
		doc.Fields, doc.Fault = salvage(doc.Text, doc.Header, fault)
	case root.Type == TypeMap || root.Type == TypeNull && root.Text == "":
		doc.State, doc.Fields = HeaderOK, root.Fields
	default:
		doc.State = HeaderNotMap
	}
}

// Field returns a top-level entry. Of duplicates it returns the last, as lenient parsers do.
func (doc *Doc) Field(key string) (Field, bool) { return Value{Fields: doc.Fields}.Field(key) }

// Scalar returns the text of a field, or "" when it is missing, null or a collection.
func (doc *Doc) Scalar(key string) string {
	if f, ok := doc.Field(key); ok && f.Value.Type != TypeNull {
		return f.Value.Text
	}
	return ""
}
