package preview

import (
	"strings"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/charmbracelet/x/ansi"
)

// Only the terminal's own 16 colours are used, and never a background.
const (
	faint   = "\x1b[2m"
	red     = "\x1b[31m"
	green   = "\x1b[32m"
	blue    = "\x1b[34m"
	magenta = "\x1b[35m"
	cyan    = "\x1b[36m"
)

type theme struct {
	accent, code             string
	bullet, bar, rule, cross string
	glamour                  glamour.StyleConfig
}

func newTheme(s Style) theme {
	t := theme{accent: magenta, code: cyan, bullet: "•", bar: "│", rule: "─", cross: "┼"}
	g, on := &t.glamour, new(true)
	g.Heading.Bold, g.H1.Underline = on, on
	g.Strong.Bold, g.Emph.Italic, g.Strikethrough.CrossedOut = on, on, on
	g.LinkText.Underline = on
	if s.NoColor {
		t.accent, t.code = "", ""
		g.Code.Prefix, g.Code.Suffix = "`", "`"
	} else {
		g.H1.Color, g.H2.Color = new("5"), new("5")
		g.Code.Color, g.LinkText.Color = new("6"), new("4")
		if s.Light { // cyan is pale on white
			t.code, g.Code.Color = red, new("1")
		}
	}
	for level, heading := range []*glamour.StyleBlock{&g.H1, &g.H2, &g.H3, &g.H4, &g.H5, &g.H6} {
		if s.NoColor || level > 2 {
			heading.Prefix = strings.Repeat("#", level+1) + " "
		}
	}
	if s.ASCII {
		t.bullet, t.bar, t.rule, t.cross = "-", "|", "-", "+"
	}
	return t
}

func paint(sequence, text string) string {
	if sequence == "" || text == "" {
		return text
	}
	return sequence + text + ansi.ResetStyle
}
