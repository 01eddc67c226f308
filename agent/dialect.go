package agent

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"skills-tui/draft"
)

// dialect is how an agent's YAML library differs from libyaml.
type dialect struct {
	surrogates           bool // takes "\ud83d\ude00", and NEL and U+2028 as ordinary characters
	controls             bool // takes raw control characters
	blankTabs            bool // takes a line of tabs as blank
	ignoresTabs          bool // skips tabs in indentation
	keyAfterList         bool // reads "a: [b] c: d" as two entries
	knownTagsOnly        bool // fails on !word
	indentsContinuations bool // the later lines of a quoted or bracketed value must be indented
	noFinalNewline       bool // gets the frontmatter without its last line ending
	noFinalBlank         bool // the same, but puts one back when none is left
	anyRoot              bool // takes a list or a scalar for no fields
	// duplicates reports whether a key may repeat; nil when none may. Nested keys are asked about as "".
	duplicates func(key string) bool
}

func anyKey(string) bool { return true }

func keysThatCodexIgnores(key string) bool {
	return key != "name" && key != "description" && key != "metadata"
}

// parse reads frontmatter, reusing the doc's own parse when that is sure to be the same.
func (dl dialect) parse(header string, doc *draft.Doc) (draft.Value, *fault) {
	root, source := draft.Value{Type: draft.TypeMap, Fields: doc.Fields}, doc.Text
	if !dl.agreesWith(doc, header) {
		var f *fault
		if root, source, f = dl.parseAnew(header, doc); f != nil {
			return root, f
		}
	}
	if key := firstDuplicate(root, dl.duplicates); key != "" {
		return root, &fault{CauseDuplicate, key, key + " is there twice"}
	}
	for _, field := range root.Fields {
		if why := dl.objection(source, field); why != "" {
			return root, &fault{CauseYAML, field.Key, "the frontmatter is not valid YAML to it (" + why + ")"}
		}
	}
	return root, nil
}

func (dl dialect) agreesWith(doc *draft.Doc, header string) bool {
	if doc.State != draft.HeaderOK || header != doc.Header.Of(doc.Text) {
		return false
	}
	if n := len(doc.Fields); dl.dropsLastEnding(header) && n > 0 && isBlockText(doc.Fields[n-1].Value) {
		return false
	}
	return !strings.Contains(header, "\u0085") && !strings.Contains(header, "\u2028") && !strings.Contains(header, "\u2029")
}

func (dl dialect) dropsLastEnding(header string) bool {
	return dl.noFinalNewline || dl.noFinalBlank && strings.HasSuffix(header, "\n\n")
}

func isBlockText(v draft.Value) bool { return v.Style == draft.Literal || v.Style == draft.Folded }

func (dl dialect) parseAnew(header string, doc *draft.Doc) (root draft.Value, source string, f *fault) {
	if len(header) > draft.MaxHeader || doc.State == draft.HeaderTooLarge {
		return root, "", &fault{CauseSize, "", "the frontmatter is too large to judge"}
	}
	if dl.dropsLastEnding(header) {
		header = strings.TrimSuffix(strings.TrimSuffix(header, "\n"), "\r")
	}
	source = dl.translate(header)
	root, bad := draft.ParseYAML(source)
	switch {
	case bad != nil && doc.Fault != nil:
		return root, "", &fault{CauseYAML, keyAt(doc.Fields, doc.Fault.Offset), "the frontmatter is not valid YAML"}
	case bad != nil:
		return root, "", &fault{CauseYAML, "", "the frontmatter is not valid YAML"}
	case root.Type != draft.TypeMap && root.Type != draft.TypeNull && !dl.anyRoot:
		return root, "", &fault{CauseYAML, "", "the frontmatter is " + root.Type.String() + ", not a mapping"}
	}
	for i := range root.Fields {
		root.Fields[i].Value.Text = strings.Map(unmask, root.Fields[i].Value.Text)
	}
	return root, source, nil
}

// masked starts a private-use range that carries characters through a parser that would refuse them.
const masked = 0x100000

func unmask(r rune) rune {
	if r >= masked {
		return r - masked
	}
	return r
}

// translate rewrites what the agent's library accepts and ours doesn't.
func (dl dialect) translate(header string) string {
	var out strings.Builder
	for line := range strings.Lines(header) {
		text := strings.TrimLeft(line, " \t")
		switch indent := line[:len(line)-len(text)]; {
		case dl.blankTabs && strings.TrimSpace(text) == "":
			line = text
		case dl.ignoresTabs:
			line = strings.ReplaceAll(indent, "\t", "") + text
		}
		if dl.keyAfterList {
			line = breakAfterList(line)
		}
		_, value, _ := strings.Cut(line, ": ")
		inQuotes := strings.HasPrefix(value, `"`)
		for i := 0; i < len(line); {
			r, size := utf8.DecodeRuneInString(line[i:])
			pair, isPair := surrogatePair(line[i:])
			switch {
			case strings.HasPrefix(line[i:], `\\`):
				out.WriteString(`\\`)
				size = 2
			case isPair && inQuotes && dl.surrogates:
				fmt.Fprintf(&out, `\U%08X`, pair)
				size = len(`\ud83d\ude00`)
			case dl.surrogates && (r == 0x85 || r == 0x2028 || r == 0x2029),
				dl.controls && (r < ' ' && r != '\t' && r != '\n' && r != '\r' || r >= 0x7f && r < 0xa0):
				out.WriteRune(masked + r)
			default:
				out.WriteRune(r)
			}
			i += size
		}
	}
	return out.String()
}

func breakAfterList(line string) string {
	key, value, _ := strings.Cut(line, ": [")
	list, rest, _ := strings.Cut(value, "] ")
	if !madeOf(key, word+"-") || !startsWithAny(rest, word) || !strings.Contains(rest, ": ") {
		return line
	}
	return key + ": [" + list + "]\n" + rest
}

func surrogatePair(s string) (rune, bool) {
	if len(s) < 12 || s[:2] != `\u` || s[6:8] != `\u` {
		return 0, false
	}
	high, _ := strconv.ParseUint(s[2:6], 16, 16)
	low, _ := strconv.ParseUint(s[8:12], 16, 16)
	r := utf16.DecodeRune(rune(high), rune(low))
	return r, r != utf8.RuneError
}

// objection names what our library accepted in a field and the agent's doesn't.
func (dl dialect) objection(source string, field draft.Field) string {
	v := field.Value
	if v.Style == draft.Alias {
		return ""
	}
	written := v.Span.Of(source)
	switch {
	case v.Style == draft.Double && strings.Contains(written, `\'`) && strings.Contains(strings.ReplaceAll(written, `\\`, ""), `\'`):
		return `\' is not an escape`
	case dl.knownTagsOnly && unknownTag(afterKey(source, field)):
		return "a value that starts with ! is a tag"
	case dl.indentsContinuations && (v.Style == draft.Double || v.Style == draft.Single || v.Style == draft.Flow) && continuesAtMargin(written):
		return "the later lines of a value must be indented"
	}
	if v.Style == draft.Block {
		for _, inner := range v.Fields {
			if why := dl.objection(source, inner); why != "" {
				return why
			}
		}
	}
	return ""
}

func unknownTag(value string) bool {
	if !strings.HasPrefix(value, "!") {
		return false
	}
	switch strings.Fields(value)[0] {
	case "!", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq", "!!set", "!!omap", "!!pairs", "!!binary", "!!timestamp":
		return false
	}
	return true
}

func continuesAtMargin(written string) bool {
	_, rest, _ := strings.Cut(written, "\n")
	for line := range strings.Lines(rest) {
		if !strings.ContainsRune(" \t\r\n]}", rune(line[0])) {
			return true
		}
	}
	return false
}

// firstDuplicate returns a key that repeats, at any depth, although it may not.
func firstDuplicate(v draft.Value, mayRepeat func(string) bool) string {
	seen := make(map[string]bool, min(len(v.Fields), 8))
	for _, f := range v.Fields {
		if seen[f.Key] && (mayRepeat == nil || !mayRepeat(f.Key)) {
			return f.Key
		}
		seen[f.Key] = true
	}
	if mayRepeat != nil && mayRepeat("") {
		return ""
	}
	for _, f := range v.Fields {
		if key := firstDuplicate(f.Value, nil); key != "" {
			return key
		}
	}
	for _, item := range v.Items {
		if key := firstDuplicate(item, nil); key != "" {
			return key
		}
	}
	return ""
}
