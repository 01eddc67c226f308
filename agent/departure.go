package agent

import (
	"slices"
	"strings"
	"unicode/utf8"

	"skills-tui/draft"
)

// departure says how what an agent loaded differs from what the author wrote,
// or returns nil. Differences in white space alone don't count.
func (p parser) departure(r reading, description string) *fault {
	const key = "description"
	if r.early {
		return &fault{CauseDashes, keyWithDashes(r.doc), "it ends the frontmatter at the first ---, and loses what follows"}
	}
	if r.failed != nil && p.fallback == dropFields {
		return &fault{r.failed.cause, r.failed.key, r.failed.reason + ", so every field is dropped and the first line of text becomes the description"}
	}
	if read, _ := r.fields.Field(key); p.description.fromBody != nil && p.description.takesBody(read, p.text) {
		f := missing(key)
		if _, ok := p.text(read.Value); !ok && read.Value.Type != draft.TypeNull {
			f = wrongType(key, read.Value, "text")
		} else if written, ok := r.doc.Field(key); ok && lostComment(r.doc, written) {
			f = cutByComment(key)
		}
		f.reason += ", so the start of the body stands in for it"
		return f
	}
	if strings.ContainsRune(description, utf8.RuneError) {
		return &fault{CauseEncoding, key, "the description holds bytes that are not UTF-8"}
	}
	first := slices.IndexFunc(r.doc.Fields, func(f draft.Field) bool { return f.Key == key })
	if first < 0 {
		return nil // the agent forgave a form that gives nothing to compare with
	}
	written := r.doc.Fields[first]
	raw := afterKey(r.doc.Text, written)
	intact := !lostComment(r.doc, written) && !takenForMarker(raw, written, r.doc)
	switch {
	case intact && sameWords(description, written.Value.Text):
		return nil
	case sameWords(description, raw), sameWords(description, withoutOuterQuotes(raw)) && written.Fault != nil:
		return nil
	case lostComment(r.doc, written):
		return cutByComment(key)
	case !intact:
		return &fault{CauseMarker, key, "the description's first word is taken for a YAML anchor or tag, and dropped"}
	case firstDuplicate(draft.Value{Fields: r.doc.Fields}, func(k string) bool { return k != key }) != "":
		return &fault{CauseDuplicate, key, "description is there twice, and it keeps the last"}
	case r.failed != nil:
		return &fault{r.failed.cause, r.failed.key, r.failed.reason + ", so it guesses at the description"}
	case written.Fault != nil && strings.Contains(raw, " #") && !startsWithAny(raw, `"'`):
		return cutByComment(key)
	case written.Fault != nil:
		return nil // its parser takes an escape that ours doesn't
	case written.Value.Type != draft.TypeString:
		return wrongType(key, written.Value, "text")
	}
	return &fault{CauseYAML, key, "it reads the description differently from other YAML parsers"}
}

func cutByComment(key string) *fault {
	return &fault{CauseComment, key, `" #" starts a comment, which cuts the ` + key + " short"}
}

// afterKey returns everything written after a field's colon.
func afterKey(text string, f draft.Field) string {
	_, rest, _ := strings.Cut(text[f.KeySpan.End:max(f.Entry.End, f.KeySpan.End)], ":")
	return strings.TrimSpace(rest)
}

// lostComment reports a comment after an unquoted value that reads as part of
// it. "# note" after a finished sentence is taken to be meant as a comment.
func lostComment(doc *draft.Doc, f draft.Field) bool {
	if f.Fault != nil || f.Value.Style != draft.Plain {
		return false
	}
	rest, _, _ := strings.Cut(doc.Text[f.Value.Span.End:], "\n")
	rest = strings.TrimSpace(rest)
	last, _ := utf8.DecodeLastRuneInString(f.Value.Text)
	meant := strings.HasPrefix(rest, "# ") && strings.ContainsRune(".!?。", last)
	return strings.HasPrefix(rest, "#") && !meant
}

// takenForMarker reports a value that starts with a tag of no known kind, or an anchor that nothing uses.
func takenForMarker(raw string, f draft.Field, doc *draft.Doc) bool {
	if f.Value.Style != draft.Plain {
		return false
	}
	word, _, _ := strings.Cut(raw, " ")
	anchor, isAnchor := strings.CutPrefix(word, "&")
	return unknownTag(raw) || isAnchor && !strings.Contains(doc.Header.Of(doc.Text), "*"+anchor)
}

func sameWords(a, b string) bool {
	return strings.TrimSpace(a) == strings.TrimSpace(b) || draft.OneLine(plainLine(a)) == draft.OneLine(plainLine(b))
}

func keyWithDashes(doc *draft.Doc) string {
	at := doc.Header.Start + strings.Index(doc.Header.Of(doc.Text), "---")
	return keyAt(doc.Fields, at)
}

func keyAt(fields []draft.Field, offset int) string {
	for _, f := range fields {
		if f.Entry.Start <= offset && offset < f.Entry.End {
			return f.Key
		}
	}
	return ""
}
