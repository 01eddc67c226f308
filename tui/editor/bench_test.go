package editor

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

const section = "## Steps\n\n1. Read each **CSV export** that the user names, and run `scripts/total.py` on it.\n" +
	"2. Group by [category](references/categories.md).\n\n```sh\npython3 scripts/total.py \"$1\" # totals\n```\n\nDone.\n"

func sections(bytes int) string { return strings.Repeat(section, bytes/len(section)+1) }

// A key and the frame after it, in the middle of the text.
func BenchmarkKey(b *testing.B) {
	for _, c := range []struct{ name, text string }{
		{"500 lines", strings.Repeat(section, 50)},
		{"256 KB", sections(256 << 10)},
		{"1 MB line", strings.Repeat("word ", 200<<10)},
		{"1 MB line of Chinese", strings.Repeat("中文", 175<<10)},
	} {
		b.Run(c.name, func(b *testing.B) {
			e := open("SKILL.md", c.text, 60, 36)
			e.SetOffset(len(c.text) / 2)
			e.Rows()
			keys := []tea.Msg{keyNamed("x"), keyNamed("backspace")}
			for i := 0; b.Loop(); i++ {
				e.Update(keys[i%2])
				e.Rows()
				e.Cursor()
				e.Position()
			}
		})
	}
}

func BenchmarkTextOf256KB(b *testing.B) {
	e := open("SKILL.md", sections(256<<10), 60, 36)
	for b.Loop() {
		e.Replace(0, 1, "#")
		e.Text()
	}
}

func BenchmarkPaste200KB(b *testing.B) {
	paste := tea.PasteMsg{Content: strings.ReplaceAll(sections(200<<10), "\n", "\r")}
	for b.Loop() {
		e := open("SKILL.md", section, 60, 36)
		e.Update(paste)
		e.Rows()
	}
}
