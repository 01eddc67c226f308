package preview

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// The same cases on every run, unless -rapid.seed asks for others.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// finish does what the host's event loop would, and counts the renders.
func finish(p *Preview) (renders int) {
	for cmd := p.Render(); cmd != nil && renders < 10; renders++ {
		cmd = p.Update(cmd().(RenderedMsg))
	}
	return renders
}

func show(text string, width, height int, style Style) *Preview {
	p := New()
	p.SetSize(width, height)
	p.SetStyle(style)
	p.SetText(text, 1)
	finish(p)
	return p
}

func screen(p *Preview) string {
	rows := p.Rows()
	for i, row := range rows {
		rows[i] = strings.TrimRight(ansi.Strip(row), " ")
	}
	return strings.TrimRight(strings.Join(rows, "\n"), "\n")
}

func TestLayout(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"heading and paragraph", "# Title\r\nOne **two**\r\nthree  \r\nfour", "Title\n\nOne two three\nfour"},
		{"items hang", "1. one two three four five six\n1. b\n   - [x] c\n   - d", "1. one two three four\n   five six\n2. b\n   [x] c\n   • d"},
		{"a loose list stays one list", "1. a\n\n1. b\n\n   c", "1. a\n\n2. b\n\n   c"},
		{"quote", "> a\n>\n> b", "│ a\n│\n│ b"},
		{"Chinese wraps", strings.Repeat("中文", 7), strings.Repeat("中文", 6) + "\n中文"},
		{"code is exact", "```sh\n# a\\*b &amp;\n\n\tc\n```\n`\\* &lt;`", "  # a\\*b &amp;\n\n      c\n\n\\* &lt;"},
		{"escapes and entities", `a\*b &lt; \&lt; C:\dir`, `a*b < &lt; C:\dir`},
		{"placeholders", "Use <file> *<b>*\n\n<name>\nx\n</name>", "Use <file> <b>\n\n<name>\nx\n</name>"},
		{"comments", "a <!-- b -->\n\n<!-- c\n\n# d -->", "a <!-- b -->\n\n<!-- c\n\n# d -->"},
		{"a definition in another block", "[a][b]\n\n# c\n[b]: d.md", "a (d.md)\n\nc\n\n[b]: d.md"},
		{"every target shows", "[a](#b) [c](%zz) [d](e \"f\")", "a (#b) c (%zz) d (e \"f\")"},
		{"image", "![a](b.png)", "image: a (b.png)"},
		{"controls", "\x1b[2J &#27;[8m &#x202e;", "^[[2J ^[[8m <U+202E>"},
		{"frontmatter", "---\na: b\n---\nc", "  ---\n  a: b\n  ---\n\nc"},
		{"table", "a|b c d e f g h i j k l\n-:|-\n10|<x>", " a │ b c d e f g h i j k\n   │ l\n───┼────────────────────\n10 │ <x>"},
		{"an indented fence closes nothing", "```\n    ```\n\n# a\n```", "      ```\n\n  # a"},
		{"a wide table becomes records", "Name|Meaning\n-|-\na long name here|a long meaning", "Name: a long name here\nMeaning: a long meaning"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := screen(show(c.text, 24, 9, Style{})); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestStyles(t *testing.T) {
	const text = "# a\n- `b` [c](d)\n\n> e\n\n---\n\nf|g\n-|-\nh|i\n\n```py\nif 1: 'j'\n```"
	rows := func(s Style) string { return strings.Join(show(text, 30, 20, s).Rows(), "\n") }
	if dark := rows(Style{}); !strings.Contains(dark, magenta+"if") || strings.Contains(dark, "8;5;") || dark == rows(Style{Light: true}) {
		t.Errorf("want highlighted code in the 16 colours, and others on white: %q", dark)
	}
	bare := rows(Style{NoColor: true, ASCII: true})
	if strings.Contains(bare, "[3") || strings.ContainsFunc(bare, func(r rune) bool { return r > 127 }) {
		t.Errorf("want ASCII without colour: %q", bare)
	}
	if plain := ansi.Strip(bare); !strings.Contains(plain, "# a") || !strings.Contains(plain, "`b`") {
		t.Errorf("want signs in place of colour: %q", plain)
	}
}

func repeat(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func TestFollowsAndScrollsThroughAnyLongDocument(t *testing.T) {
	for _, c := range []struct {
		name, head, format string
		lines              int // for each repeat
	}{
		{"paragraphs", "", "n%d.\n\n", 2},
		{"one list", "", "- n%d.\n", 1},
		{"one code block", "```\n", "# n%d.\n", 1},
		{"one table", "a|b\n-|-\n", "x|n%d.\n", 1},
		{"one comment", "<!--\n", "n%d.\n", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := show(c.head+repeat(c.format, 3000), 30, 10, Style{})
			if last := p.doc.blocks[len(p.doc.blocks)-1]; last.rows != nil {
				t.Error("the end was rendered before anyone looked at it")
			}
			want := func(text string) {
				t.Helper()
				if finish(p); !strings.Contains(screen(p), text) {
					t.Fatalf("want %q in\n%s", text, screen(p))
				}
			}
			line := strings.Count(c.head, "\n") + 1999*c.lines + 1
			p.Follow(line)
			want("n2000.")
			held := screen(p)
			if p.Follow(line + 1); screen(p) != held || p.Line() > line || p.Line() < line-10 {
				t.Errorf("the view moved, or its top is line %d, for line %d", p.Line(), line)
			}
			for range 100 * c.lines {
				p.Browse(tea.KeyPressMsg{Code: tea.KeyDown})
				finish(p)
			}
			want("n2100.")
			p.Browse(tea.KeyPressMsg{Code: tea.KeyEnd})
			want("n3000.")
			p.Browse(tea.KeyPressMsg{Code: tea.KeyHome})
			want("n1.")
		})
	}
}

func TestScrollsToTheEndOfAnEnormousLine(t *testing.T) {
	p := show("a\n\n"+repeat("n%d. ", 9000)+"\n\nz", 80, 40, Style{})
	for range 30 {
		p.Browse(tea.KeyPressMsg{Code: tea.KeyPgDown})
		finish(p)
	}
	if got := screen(p); !strings.HasSuffix(got, "n9000.\n\nz") {
		t.Errorf("got\n%s", got)
	}
}

func TestAnEditRendersOnlyItsBlock(t *testing.T) {
	p := show("a\n\nb\n\nc", 20, 9, Style{})
	kept := &p.doc.blocks[2].rows[0]
	p.SetText("a\n\nnew\n\nb\n\nc", 1)
	if renders := finish(p); renders != 1 || &p.doc.blocks[3].rows[0] != kept || screen(p) != "a\n\nnew\n\nb\n\nc" {
		t.Errorf("%d renders gave\n%s", renders, screen(p))
	}
}

func TestStaleRendersAreDropped(t *testing.T) {
	start := func(p *Preview, text string) RenderedMsg {
		p.SetText(text, 1)
		return p.Render()().(RenderedMsg)
	}
	for name, overtake := range map[string]func(*Preview){
		"a later render": func(p *Preview) { p.Update(start(p, "later")) },
		"an undo":        func(p *Preview) { p.SetText("first", 1); p.Render() },
		"a resize":       func(p *Preview) { p.SetSize(30, 3) },
		"another file":   func(p *Preview) { p.Reset("other", 1) },
	} {
		p := show("first", 20, 3, Style{})
		stale := start(p, "stale")
		overtake(p)
		other := show("first", 20, 3, Style{})
		p.Update(stale)
		if other.Update(stale); screen(p) == "stale" || screen(other) == "stale" {
			t.Errorf("a stale render was shown after %s", name)
		}
	}
}

func TestAnyTextFitsThePaneAndStaysText(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"word ", "longer-word", "中文", "👩‍💻", "e\u0301", "\n", "\n", "\n\n", "\r\n", "\t", "    ", "# ", "- ", "1. ", "> ", "[ ] ",
		"```", "```sh\n", "`", "*", "**", "~~", "[", "]", "](", ")", "![", "]: ", "<", ">", "<!--", "-->", "|", "a|b\n-|-\n", "---\n",
		"\\", "&", "#27;", "&#27;[8m", "&#27;]0;x&#7;", "&#10;", "&#x9b;", "\x1b[8m", "\x07", "\xff", "\u202e", "<http://a>",
	}), 0, 50)
	rapid.Check(t, func(t *rapid.T) {
		p := New()
		p.SetWidthMethod(rapid.SampledFrom([]ansi.Method{ansi.WcWidth, ansi.GraphemeWidth}).Draw(t, "method"))
		for range 3 {
			width, height := rapid.IntRange(0, 50).Draw(t, "width"), rapid.IntRange(0, 20).Draw(t, "height")
			p.SetSize(width, height)
			p.SetText(strings.Join(pieces.Draw(t, "text"), ""), 1)
			rows := p.Rows() // the old rows, at the new size
			p.Scroll(rapid.IntRange(-3, 3).Draw(t, "scroll"))
			if rapid.Bool().Draw(t, "follow") {
				p.Follow(rapid.IntRange(0, 20).Draw(t, "line"))
			}
			if finish(p) > 2 {
				t.Fatal("rendering doesn't come to rest")
			}
			if rows = append(rows, p.Rows()...); len(rows) != 2*height {
				t.Fatalf("%d rows, want %d", len(rows), 2*height)
			}
			for _, row := range rows {
				if p.look.method.StringWidth(row) != width || keepStyles(row) != row || strings.ContainsAny(row, "\t\n") ||
					strings.Contains(row, "\x1b[8m") || closeStyles([]string{row})[0] != row {
					t.Fatalf("row %q in a pane %d wide", row, width)
				}
			}
		}
	})
}

// hostile is text that makes Markdown parsers and highlighters slow.
func hostile() map[string]string {
	texts := map[string]string{
		"nested list":   repeatIndented(500),
		"wide table":    strings.Repeat("a|", 2000) + "\n" + strings.Repeat("-|", 2000) + "\n" + strings.Repeat("b\n", 20000),
		"tall table":    strings.Repeat("a|", 300) + "\n" + strings.Repeat("-|", 300) + "\n" + strings.Repeat("b\n", 20000),
		"code":          "```js\n" + strings.Repeat("/(\"'`${", 1000) + "\n",
		"definitions":   repeat("[%d]: x\n", 30000),
		"blank lines":   strings.Repeat("\n", 256<<10) + "a",
		"one line":      strings.Repeat("word ", 200<<10),
		"a long target": "[a]: " + strings.Repeat("x", 8000) + "\n\n" + strings.Repeat("[a]", 2500),
	}
	for _, unit := range []string{"[", "> ", "- ", "*a ", "*a **b ", "[a](", "<a ", "![[", "`a``", "a"} {
		texts[unit] = strings.Repeat(strings.Repeat(unit, 8000/len(unit))+"\n", 32)
	}
	texts["emphasis"] = strings.Repeat("*a ", 1300) + strings.Repeat("b* ", 1300)
	texts["images"] = strings.Repeat("![", 1000) + strings.Repeat("](a)", 1000)
	return texts
}

func repeatIndented(n int) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.Repeat("  ", i) + "- a\n")
	}
	return text.String()
}

func TestHostileTextIsStillShown(t *testing.T) {
	for name, text := range hostile() {
		if screen(show(text, 40, 30, Style{})) == "" {
			t.Errorf("%s shows nothing", name)
		}
	}
}

func BenchmarkHostile(b *testing.B) {
	for name, text := range hostile() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				show(text, 40, 30, Style{})
			}
		})
	}
}

func BenchmarkEditOf256KB(b *testing.B) {
	text := repeat("## Step %d\n\n1. Read each **export** and run `total.py`.\n2. Check it.\n\n```sh\nls \"$1\"\n```\n\n", 3000)
	p := show(text, 40, 36, Style{})
	for i := 0; b.Loop(); i++ {
		p.SetText(fmt.Sprint(i, "\n\n", text), 1)
		finish(p)
	}
}
