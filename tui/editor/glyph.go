package editor

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"skills-tui/termtext"
)

const (
	tabStop = 4
	// maxCluster bounds the work for one character. The longest real ones, family
	// and flag emoji, take 35 bytes.
	maxCluster = 64
)

// glyph is one step of the cursor and what the terminal is sent for it.
type glyph struct {
	size    int // bytes of text
	width   int // cells
	shown   string
	standIn bool
}

// glyphAt reads the first character of s, which is drawn at column x.
func glyphAt(s string, x int, method ansi.Method) glyph {
	if c := s[0]; c >= ' ' && c <= '~' && (len(s) == 1 || s[1] < utf8.RuneSelf) {
		return glyph{size: 1, width: 1, shown: s[:1]}
	}
	if s[0] == '\t' {
		width := tabStop - x%tabStop
		return glyph{size: 1, width: width, shown: spaces(width)}
	}
	r, size := utf8.DecodeRuneInString(s)
	if r == utf8.RuneError && size == 1 {
		return standIn(termtext.Safe(s[:1]), 1)
	}
	if shown, ok := termtext.StandIn(r); ok {
		return standIn(shown, size)
	}
	cluster, width := ansi.FirstGraphemeCluster(s[:min(len(s), maxCluster)], method)
	if n := visiblePart(cluster); n < len(cluster) {
		cluster, width = ansi.FirstGraphemeCluster(s[:n], method)
	}
	if width == 0 || attaches(r) {
		// On its own it would take no cell, or fuse with whatever is drawn before it.
		return standIn(fmt.Sprintf("<U+%04X>", r), size)
	}
	return glyph{size: len(cluster), width: width, shown: cluster}
}

func standIn(shown string, size int) glyph {
	return glyph{size: size, width: len(shown), shown: shown, standIn: true}
}

// visiblePart is the length of a cluster up to anything that it would hide:
// invalid bytes, and tag characters other than those of a flag.
func visiblePart(cluster string) int {
	for i, r := range cluster {
		isTag := r >= 0xe0000 && r <= 0xe007f
		if i > 0 && (r == utf8.RuneError || isTag && !strings.HasPrefix(cluster, "🏴")) {
			return i
		}
	}
	return len(cluster)
}

// attaches reports whether a rune is a mark or a skin tone for the one before.
func attaches(r rune) bool { return unicode.IsMark(r) || r >= 0x1f3fb && r <= 0x1f3ff }

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

// indentOf is the leading white space of a line.
func indentOf(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }

// columns is the width of ASCII text that may hold tabs.
func columns(text string) int {
	x := 0
	for i := range len(text) {
		if x++; text[i] == '\t' {
			x = (x + tabStop - 1) / tabStop * tabStop
		}
	}
	return x
}
