package author

import (
	"slices"
	"strings"

	"skills-tui/draft"
)

// This file removes what weak models put around a section's text.

// cutHeader separates frontmatter from a body. A body that merely opens with a rule is left whole.
func cutHeader(text string) ([]setting, string) {
	doc := draft.Parse(text)
	if !slices.ContainsFunc(doc.Fields, func(f draft.Field) bool { _, known := fieldNamed(f.Key); return known }) {
		return nil, text
	}
	var header []setting
	for _, entry := range doc.Fields {
		f, _ := fieldNamed(entry.Key)
		header = append(header, setting{f.key, f.show(doc)})
	}
	return header, doc.Body.Of(text)
}

// firstFence returns the first line of text if it is a code fence.
func firstFence(text string) string {
	if line, _, _ := strings.Cut(strings.TrimSpace(text), "\n"); isFence(line) {
		return strings.TrimSpace(line)
	}
	return ""
}

// unwrap removes a code fence from around all of a section.
func unwrap(text string) string {
	lines := trimBlank(slices.Collect(strings.Lines(text)))
	if len(lines) < 2 {
		return text
	}
	if open, _ := cutFence(lines[0]); open == "" || strings.TrimSpace(lines[len(lines)-1]) != open {
		return text
	}
	return strings.Join(lines[1:len(lines)-1], "")
}

// mayBeWrapped reports whether a fence around all of a file would be the model's and not the file's.
// A reference may well be one code block.
func mayBeWrapped(s section) bool {
	_, language := cutFence(firstFence(s.text))
	return !isMarkdown(s.name) || s.name == draft.MainFile && (language == "markdown" || language == "md")
}
