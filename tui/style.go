package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"skills-tui/validate"
)

// style is an SGR parameter list. Only the 16 ANSI colours are used, on the
// terminal's own background, so the user's theme decides what is readable.
type style string

const (
	bold     style = "1"
	faint    style = "2"
	accent   style = "36"
	strong   style = "1;36"
	selected style = "1;7;36"
	good     style = "32"
	caution  style = "33"
	bad      style = "31"
	advice   style = "34"
)

// on styles text that holds no styles of its own.
func (s style) on(text string) string {
	if text == "" {
		return ""
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

var severities = [...]validate.Severity{validate.Error, validate.Warning, validate.Suggestion}

// severityMark gives a letter as well as a colour, so that colour never carries meaning alone.
func severityMark(s validate.Severity) (string, style) {
	switch s {
	case validate.Error:
		return "E", bad
	case validate.Warning:
		return "W", caution
	}
	return "S", advice
}

// wantsASCII reports whether the locale names an encoding other than UTF-8.
// No locale at all is usual over SSH, where the terminal still speaks UTF-8.
func wantsASCII(getenv func(string) string) bool {
	for _, name := range []string{"LC_ALL", "LC_CTYPE", "LANG"} {
		if value := strings.ToLower(getenv(name)); value != "" {
			return !strings.Contains(value, "utf-8") && !strings.Contains(value, "utf8")
		}
	}
	return false
}

// toASCII redraws a finished frame for such a terminal, cell for cell.
func toASCII(frame string) string {
	const from, to = "─│╭╮╰╯├┤›‹…·•●○✓✗▸▾━←→↑↓◐◓◑◒┃▌", "-|++++++><~-**o+x>v#<>^v|/-\\||"
	glyphs := []rune(from)
	var out strings.Builder
	for frame != "" {
		if frame[0] < 0x80 {
			out.WriteByte(frame[0])
			frame = frame[1:]
			continue
		}
		cluster, cells := ansi.FirstGraphemeCluster(frame, ansi.WcWidth)
		frame = frame[len(cluster):]
		shown := strings.Repeat("?", cells)
		for i, glyph := range glyphs {
			if string(glyph) == cluster {
				shown = to[i : i+1]
			}
		}
		out.WriteString(shown)
	}
	return out.String()
}
