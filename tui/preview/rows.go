package preview

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"skills-tui/termtext"
)

// wrap breaks styled text at spaces, and inside a word that is too long for a
// row, as a run of Chinese is.
func (l look) wrap(text string, width int) []string {
	text = l.method.Wrap(strings.ReplaceAll(text, "\t", "    "), width, "")
	return closeStyles(strings.Split(l.method.Hardwrap(text, width, true), "\n"))
}

// fit makes a row exactly as wide as the pane.
func (l look) fit(text string) string {
	// Not ansi.Truncate: it lets an emoji sequence overflow under ansi.WcWidth.
	used, at := 0, 0
	for at < len(text) {
		if n := styleLength(text[at:]); n > 0 {
			at += n
			continue
		}
		cluster, width := ansi.FirstGraphemeCluster(text[at:], l.method)
		if used+width > l.width {
			text = closeStyles([]string{text[:at]})[0]
			break
		}
		used, at = used+width, at+len(cluster)
	}
	return text + strings.Repeat(" ", l.width-used)
}

// closeStyles ends any style at the end of each row and starts it again on the
// next, so that rows can be shown alone and beside others.
func closeStyles(rows []string) []string {
	open := ""
	for i, text := range rows {
		rows[i] = open + text
		open = ""
		for rest := rows[i]; ; {
			at := strings.IndexByte(rest, ansi.ESC)
			if at < 0 {
				break
			}
			n := max(styleLength(rest[at:]), 1)
			if open += rest[at : at+n]; rest[at:at+n] == ansi.ResetStyle {
				open = ""
			}
			rest = rest[at+n:]
		}
		if open != "" {
			rows[i] += ansi.ResetStyle
		}
	}
	return rows
}

// keepStyles passes colours and attributes, and shows any other control.
func keepStyles(s string) string {
	var out strings.Builder
	for {
		at := strings.IndexByte(s, ansi.ESC)
		if at < 0 {
			return out.String() + termtext.Safe(s)
		}
		out.WriteString(termtext.Safe(s[:at]))
		s = s[at:]
		if n := styleLength(s); n > 0 {
			out.WriteString(s[:n])
			s = s[n:]
		} else {
			out.WriteString(termtext.Safe(s[:1]))
			s = s[1:]
		}
	}
}

// styleLength is the length of the SGR sequence that starts s, or 0.
func styleLength(s string) int {
	parameters, ok := strings.CutPrefix(s, "\x1b[")
	if rest := strings.TrimLeft(parameters, "0123456789;:"); ok && strings.HasPrefix(rest, "m") {
		return len(s) - len(rest) + 1
	}
	return 0
}
