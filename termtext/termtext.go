// Package termtext makes text from files, models and servers safe to print.
// Controls and bidi overrides are shown, never sent to the terminal.
package termtext

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// StandIn returns the ASCII shown in place of a rune that a terminal would act
// on. Tab and newline have one too; callers that lay them out check for them first.
func StandIn(r rune) (string, bool) {
	switch {
	case r < 0x20:
		return "^" + string(r+'@'), true
	case r < 0x7f:
		return "", false
	case r == 0x7f:
		return "^?", true
	case r <= 0x9f, // C1 controls
		r == 0x061c, r == 0x200b, r == 0x200e, r == 0x200f, r == 0xfeff,
		r >= 0x2028 && r <= 0x202e, // line separators, bidi embeddings and overrides
		r >= 0x2066 && r <= 0x2069: // bidi isolates
		return fmt.Sprintf("<U+%04X>", r), true
	}
	return "", false
}

// Safe returns s with its lines and tabs kept and every other control shown.
func Safe(s string) string { return neutralise(s, false) }

// Line is Safe for a single row: line breaks and tabs become spaces.
func Line(s string) string { return neutralise(s, true) }

func neutralise(s string, oneLine bool) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		if c := s[i]; c >= 0x20 && c < 0x7f {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		shown, replace := StandIn(r)
		switch {
		case r == '\n' || r == '\t':
			shown, replace = " ", oneLine
		case strings.HasPrefix(s[i:], "\r\n"):
			shown = ""
		case r == utf8.RuneError && size == 1:
			shown, replace = fmt.Sprintf("<%02x>", s[i]), true
		}
		if replace {
			out.WriteString(s[copied:i])
			out.WriteString(shown)
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}
