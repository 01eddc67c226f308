package author

import (
	"slices"
	"strings"

	"skills-tui/draft"
)

const bom = "\ufeff"

// plain is a file as a model sees it: no byte order mark, and LF endings.
func plain(text string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.TrimLeft(text, bom)) {
		bare, ending := cutEnding(line)
		out.WriteString(bare)
		if strings.HasSuffix(ending, "\n") {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// inStyleOf gives a model's text what the old file had and a model can't be trusted to copy: its byte
// order mark, the blank lines at either end, the lack of a final newline, and each line's own ending.
// So only the lines that the model changed differ.
func inStyleOf(old, text string) string {
	unmarked := strings.TrimLeft(old, bom)
	oldLines := slices.Collect(strings.Lines(unmarked))
	oldCore := trimBlank(oldLines)
	lines := trimBlank(slices.Collect(strings.Lines(plain(text))))
	switch {
	case len(oldCore) == 0 && len(lines) == 0:
		return old
	case len(oldCore) == 0 || len(lines) == 0:
		return text
	}
	endings := map[string][]string{}
	for _, line := range oldCore {
		if bare, ending := cutEnding(line); strings.HasSuffix(ending, "\n") {
			endings[bare] = append(endings[bare], ending)
		}
	}
	var out strings.Builder
	out.WriteString(strings.TrimSuffix(old, unmarked))
	first := slices.Index(oldLines, oldCore[0])
	out.WriteString(strings.Join(oldLines[:first], ""))
	newline := draft.Newline(old)
	for i, line := range lines {
		bare, ending := strings.TrimSuffix(line, "\n"), newline
		if i == len(lines)-1 {
			_, ending = cutEnding(oldCore[len(oldCore)-1])
		} else if own := endings[bare]; len(own) > 0 {
			ending, endings[bare] = own[0], own[1:]
		}
		out.WriteString(bare + ending)
	}
	return out.String() + strings.Join(oldLines[first+len(oldCore):], "")
}

func cutEnding(line string) (bare, ending string) {
	bare = strings.TrimRight(line, "\r\n")
	return bare, line[len(bare):]
}
