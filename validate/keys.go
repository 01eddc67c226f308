package validate

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"skills-tui/agent"
	"skills-tui/draft"
)

// closest returns the one of some keys that a key was probably meant to be.
func closest(key string, keys []string) (string, bool) {
	bare := func(key string) string { return strings.ReplaceAll(strings.ReplaceAll(key, "-", ""), "_", "") }
	written := bare(lowerASCII(key))
	best, least := "", 3
	for _, candidate := range keys {
		want := bare(candidate)
		if len(written) > len(want)+2 || len(written) < len(want)-2 {
			continue
		}
		distance := levenshtein.ComputeDistance(written, want)
		// In a short word, one other letter makes another word, but two letters swapped don't.
		swapped := distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(written))), slices.Sorted(slices.Values([]byte(want))))
		if allowed := min(2, (len(want)-3)/4); distance < least && (distance <= allowed || swapped || written+"s" == want) {
			best, least = candidate, distance
		}
	}
	return best, best != ""
}

// intended returns the known field that an unknown key stands for, and whether it is merely misspelt.
func intended(key string) (meant string, spelling bool) {
	var keys []string
	for _, spec := range agent.Fields() {
		keys = append(keys, spec.Key)
	}
	if meant, ok := closest(key, keys); ok {
		return meant, true
	}
	switch lowerASCII(key) {
	case "tools":
		return "allowed-tools", false
	case "desc":
		return "description", false
	case "globs":
		return "paths", false
	}
	return "", false
}

// unknown calls visit for each top-level entry whose key no agent knows.
func (p *pass) unknown(visit func(field draft.Field, meant string, spelling bool)) {
	for _, field := range p.doc.Fields {
		// In a broken header, any line with a colon can look like a field.
		if _, ok := agent.FieldByKey(field.Key); !ok && !p.full() && p.doc.Fault == nil {
			meant, spelling := intended(field.Key)
			visit(field, meant, spelling)
		}
	}
}

// misspelt reports whether a field is there under a wrong key.
func (p *pass) misspelt(key string) (found bool) {
	p.unknown(func(_ draft.Field, meant string, _ bool) { found = found || meant == key })
	return found
}

func checkMisspeltFields(p *pass) {
	p.unknown(func(field draft.Field, meant string, spelling bool) {
		if meant == "" {
			return
		}
		f := p.at(field.KeySpan, "%s is not a field; did you mean %s?", clip(field.Key), meant).advise("As it is, agents ignore it. Rename it, or remove it.")
		// Switching on a grant or a hook is for the author to do.
		if _, taken := p.doc.Field(meant); spelling && !taken && !oneOf(meant, "allowed-tools|hooks") {
			p.replace(f, "Rename it to "+meant, field.KeySpan, meant)
			f.Fix.alone = true
		}
	})
}

func checkUnknownFields(p *pass) {
	p.unknown(func(field draft.Field, meant string, _ bool) {
		if meant != "" {
			return
		}
		if strings.Contains(field.Key, "\u00a0") {
			p.at(field.KeySpan, "a no-break space is part of the key %s", quoted(field.Key)).advise(plainSpaces)
			return
		}
		f := p.at(field.KeySpan, "%s is not a known field", clip(field.Key))
		// Another key may be some other tool's, which expects it where it is.
		if oneOf(field.Key, "version|author|category|homepage|repository") {
			p.moveToMetadata(f, field)
		}
	})
}

// moveToMetadata offers to move a one-line entry, with any comment on it, under metadata.
func (p *pass) moveToMetadata(f *Finding, field draft.Field) {
	text, v := p.doc.Text, field.Value
	entry := field.Entry.Of(text)
	if v.Type == draft.TypeNull || isCollection(v) || !strings.HasPrefix(entry, field.Key+":") || strings.Index(entry, "\n") != len(entry)-1 || strings.ContainsAny(text[v.Span.Start:v.Span.Start+1], "&|>") {
		return
	}
	line := field.Key + ": " + draft.Quote(v.Text) + text[v.Span.End:field.Entry.End]
	metadata, exists := p.doc.Field("metadata")
	if !exists {
		p.rewrite(f, "Move it under metadata", field.Entry.Replace(text, "metadata:"+draft.Newline(text)+"  "+line))
		return
	}
	entries := metadata.Value.Fields
	if _, taken := metadata.Value.Field(field.Key); taken || metadata.Value.Style != draft.Block || len(entries) == 0 {
		return
	}
	last := entries[len(entries)-1]
	line = text[last.Entry.Start:last.KeySpan.Start] + line
	if end := span(last.Entry.End, last.Entry.End); end.Start > field.Entry.Start {
		text = field.Entry.Replace(end.Replace(text, line), "")
	} else {
		text = end.Replace(field.Entry.Replace(text, ""), line)
	}
	p.rewrite(f, "Move it under metadata", text)
}
