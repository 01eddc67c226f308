package main

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
)

// Whole pixels keep lines crisp. The font's size gives most monospaced fonts that advance.
const (
	cellWidth, cellHeight, fontSize = 9, 20, 15
	margin                          = 14
	background, foreground          = "#16181d", "#d5d9e0"
)

// svg draws a screen. Lines are paths and not glyphs, so that they join up in any font.
func svg(screen string, width, height int) string {
	term := vt.NewEmulator(width, height)
	_, _ = term.WriteString(strings.ReplaceAll(screen, "\n", "\r\n"))
	var out strings.Builder
	w, h := width*cellWidth+2*margin, height*cellHeight+2*margin
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-size="%d" `+
		`font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace">`+"\n"+`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", w, h, fontSize, background)
	for y := range height {
		for x := 0; x < width; {
			first, text, n := term.CellAt(x, y), "", 0
			for ; x+n < width && (n == 0 || joins(first, term.CellAt(x+n, y))); n++ {
				text += term.CellAt(x+n, y).Content
			}
			drawRun(&out, first, text, margin+x*cellWidth, margin+y*cellHeight, n*cellWidth)
			x += n
		}
		out.WriteByte('\n')
	}
	return out.String() + "</svg>\n"
}

// joins reports whether a cell goes on a run: a word, a gap or a level line.
func joins(first, next *uv.Cell) bool {
	inWord := func(c *uv.Cell) bool { return len(c.Content) == 1 && c.Content != " " }
	return first.Style.Equal(&next.Style) &&
		(inWord(first) && inWord(next) || first.Content == next.Content && strings.ContainsAny(first.Content, " ─━"))
}

func drawRun(out *strings.Builder, first *uv.Cell, text string, x, y, width int) {
	has := func(attr uint8) bool { return first.Style.Attrs&attr != 0 }
	colour, extra := paint(first.Style.Fg), ""
	if has(uv.AttrReverse) {
		fmt.Fprintf(out, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, x, y, width, cellHeight, colour)
		colour = background
	}
	if has(uv.AttrFaint) {
		extra = ` opacity=".55"`
	}
	if path := line(first.Content, width); path != "" {
		if first.Content == "━" {
			extra += ` stroke-width="5"`
		}
		fmt.Fprintf(out, `<path d="M%d %dm%s" fill="none" stroke="%s"%s/>`, x, y, path, colour, extra)
	} else if strings.TrimSpace(text) != "" {
		if has(uv.AttrBold) {
			extra += ` font-weight="bold"`
		}
		fmt.Fprintf(out, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`, x, y+fontSize, width, colour, extra, html.EscapeString(text))
	}
}

// line is the path of a box-drawing character, from the top left of a cell of 9 by 20.
func line(glyph string, width int) string {
	level := fmt.Sprint("0 10.5h", width)
	return map[string]string{
		"─": level, "━": level, "│": "4.5 0v20", "┼": "4.5 0v20m-4.5-9.5h9",
		"╭": "4.5 20v-5q0-4.5 4.5-4.5", "╮": "4.5 20v-5q0-4.5-4.5-4.5",
		"╰": "4.5 0v6q0 4.5 4.5 4.5", "╯": "4.5 0v6q0 4.5-4.5 4.5",
	}[glyph]
}

// paint gives the terminal's 16 colours a theme. Each is known by which of red, green and blue it has.
func paint(c color.Color) string {
	if c == nil {
		return foreground
	}
	r, g, b, _ := c.RGBA()
	return [...]string{"#6b7280", "#f07178", "#8fd18a", "#e6c07b", "#74a8f5", "#c792ea", "#5ccfe6", foreground}[min(r, 1)|min(g, 1)<<1|min(b, 1)<<2]
}
