package editor

import (
	"flag"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// The same cases on every run, unless -rapid.seed asks for others.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// texts makes text out of pieces, each of them one step of the cursor.
func texts(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60), func(s []string) string { return strings.Join(s, "") })
}

func printable() []string {
	return []string{"a", "b", "Z", ".", "中", "文", "é", "e\u0301", "👩‍💻", "👍🏽", "🇫🇷", "❤️"}
}

// model is the editor as a plain string and two offsets.
type model struct {
	text           string
	cursor, anchor int
	ending         string
}

// stops lists the places for a cursor, by segmenting the whole text.
func (m *model) stops() []int {
	stops := []int{0}
	for at := 0; at < len(m.text); {
		cluster, _ := ansi.FirstGraphemeCluster(m.text[at:], ansi.GraphemeWidth)
		at += len(cluster)
		stops = append(stops, at)
	}
	return stops
}

func (m *model) neighbour(direction int) int {
	stops := m.stops()
	for i, stop := range stops {
		if stop == m.cursor {
			return stops[min(max(i+direction, 0), len(stops)-1)]
		}
	}
	return -1
}

func (m *model) replace(text string) {
	from, to := min(m.cursor, m.anchor), max(m.cursor, m.anchor)
	m.text = m.text[:from] + text + m.text[to:]
	m.cursor, m.anchor = from+len(text), from+len(text)
}

func TestEditsAgreeWithAPlainString(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending")
		text := texts(append(printable(), " ", " ", "\t", ending, "\x1b")...)
		m := &model{text: text.Draw(t, "text"), ending: ending}
		e := New(Options{Gutter: true})
		e.SetLineEnding(ending)
		e.SetSize(rapid.IntRange(12, 40).Draw(t, "width"), rapid.IntRange(1, 6).Draw(t, "height"))
		e.Reset(m.text)
		history, at := []string{m.text}, 0
		// Where these keys lead is tested by example; here it has to be a stop.
		adopt := func() { m.cursor, m.anchor = e.Offset(), e.Offset() }
		erase := func(key string, direction int) {
			press(e, key)
			if m.anchor == m.cursor {
				m.cursor = m.neighbour(direction)
			}
			m.replace("")
		}
		travel := func(direction int) {
			if to := at + direction; to >= 0 && to < len(history) {
				at, m.text = to, history[to]
				e.SetText(m.text)
				adopt()
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"type": func(t *rapid.T) {
				s := rapid.SampledFrom(append(printable(), " ")).Draw(t, "key")
				e.Update(tea.KeyPressMsg{Text: s})
				m.replace(s)
			},
			"paste": func(t *rapid.T) {
				s := text.Draw(t, "pasted") + "a"
				e.Update(tea.PasteMsg{Content: strings.ReplaceAll(s, ending, "\r")})
				m.replace(s)
			},
			"enter": func(*rapid.T) {
				press(e, "enter")
				before := m.text[:min(m.cursor, m.anchor)]
				line := before[strings.LastIndex(before, "\n")+1:]
				m.replace(ending + strings.TrimSuffix(line, strings.TrimLeft(line, " \t")))
			},
			"backspace": func(*rapid.T) { erase("backspace", -1) },
			"delete":    func(*rapid.T) { erase("delete", 1) },
			"select left": func(*rapid.T) {
				press(e, "shift+left")
				m.cursor = m.neighbour(-1)
			},
			"select right": func(*rapid.T) {
				press(e, "shift+right")
				m.cursor = m.neighbour(1)
			},
			"select far": func(t *rapid.T) {
				press(e, rapid.SampledFrom(strings.Fields("shift+up shift+down shift+end ctrl+shift+left")).Draw(t, "key"))
				m.cursor = e.Offset()
			},
			"move": func(t *rapid.T) {
				press(e, rapid.SampledFrom(strings.Fields("left right up down home end pgup pgdown ctrl+left ctrl+right ctrl+end")).Draw(t, "key"))
				adopt()
			},
			"cut and paste": func(t *rapid.T) {
				if m.anchor != m.cursor {
					want := m.text[min(m.cursor, m.anchor):max(m.cursor, m.anchor)]
					if got := press(e, "ctrl+x").Copied; got != want {
						t.Fatalf("cut %q, want %q", got, want)
					}
					press(e, "ctrl+v", "ctrl+v")
					m.replace(want + want)
				}
			},
			"undo": func(*rapid.T) { travel(-1) },
			"redo": func(*rapid.T) { travel(1) },
			"": func(t *rapid.T) {
				if e.Text() != m.text || e.Offset() != m.cursor || m.neighbour(0) < 0 {
					t.Fatalf("editor has %q at %d, model has %q at %d", e.Text(), e.Offset(), m.text, m.cursor)
				}
				if m.text != history[at] {
					history, at = append(history[:at+1], m.text), at+1
				}
				checkRows(t, e)
			},
		})
	})
}

// Every key, on text that is as awkward as a file can be.
func TestCachesNeverChangeWhatIsDrawn(t *testing.T) {
	text := texts(append(printable(), " ", " ", "\t", "\n", "\n", "\r\n", "\r", "\x00", "\xff", "\xe4\xb8", "\u0301", "\u200d",
		"\u202e", "\U000e0041", "🇫", "स्ते", "ा", "- ", "1. ", "```sh\n", "```", "`", "*", "\"", "\\", "$", "<!--", "-->", "---\n", "[", "](", ")", "<<E", "k: ", "#",
		strings.Repeat("long ", 30), strings.Repeat("x", 70))...)
	rapid.Check(t, func(t *rapid.T) {
		e := New(Options{Gutter: rapid.Bool().Draw(t, "gutter"), SingleLine: rapid.IntRange(0, 4).Draw(t, "single") == 0, Placeholder: "写 something here"})
		file := rapid.SampledFrom([]string{"a.md", "a.md", "a.sh", "a.py", "a.yml", "a.js", "a"}).Draw(t, "file")
		e.SetFileName(file)
		e.SetWidthMethod(rapid.SampledFrom([]ansi.Method{ansi.WcWidth, ansi.GraphemeWidth}).Draw(t, "method"))
		resize := func(t *rapid.T) {
			e.SetSize(rapid.IntRange(0, 40).Draw(t, "width"), rapid.IntRange(0, 8).Draw(t, "height"))
		}
		resize(t)
		e.Reset(text.Draw(t, "text"))
		key := func(t *rapid.T) {
			before, version := e.Text(), e.Version()
			result := e.Do(Bindings()[rapid.IntRange(0, len(Bindings())-1).Draw(t, "binding")].Action)
			if result.Edited() != (e.Version() != version) || !result.Edited() && e.Text() != before {
				t.Fatalf("outcome %d, but the text went from %q to %q", result.Outcome, before, e.Text())
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"key": key, "another key": key, "a third key": key, "resize": resize,
			"paste":    func(t *rapid.T) { e.Update(tea.PasteMsg{Content: text.Draw(t, "pasted")}) },
			"set text": func(t *rapid.T) { e.SetText(text.Draw(t, "text")) },
			"go":       func(t *rapid.T) { e.SetOffset(rapid.IntRange(-1, len(e.Text())+1).Draw(t, "offset")) },
			"find": func(t *rapid.T) {
				e.Find(rapid.SampledFrom([]string{"", "a", "Z", "💻", "xx", "\r"}).Draw(t, "query"))
			},
			"replace": func(t *rapid.T) { e.ReplaceMatch(rapid.SampledFrom([]string{"", "aa", "\n"}).Draw(t, "with")) },
			"replace all": func(t *rapid.T) {
				e.ReplaceAll(rapid.SampledFrom([]string{"", "b", "\n"}).Draw(t, "with"))
			},
			"": func(t *rapid.T) {
				checkRows(t, e)
				fresh := *e
				fresh.load(e.Text())
				fresh.lexed, fresh.drawn = 0, nil
				fresh.layout(e.top.line).has(e.top.row)
				if got, want := strings.Join(e.Rows(), "\n"), strings.Join(fresh.Rows(), "\n"); got != want {
					t.Fatalf("drew\n%q\nbut without caches\n%q", got, want)
				}
			},
		})
	})
}

func checkRows(t *rapid.T, e *Editor) {
	rows := e.Rows()
	if len(rows) != e.height {
		t.Fatalf("%d rows, want %d", len(rows), e.height)
	}
	for _, row := range rows {
		if got := e.method.StringWidth(row); got != e.width {
			t.Fatalf("row %q is %d wide, want %d", row, got, e.width)
		}
		if !utf8.ValidString(row) || strings.ContainsAny(ansi.Strip(row), "\x00\t\r\n\u202e") {
			t.Fatalf("row %q has a control", row)
		}
	}
	if x, y := e.Cursor(); x < 0 || y < 0 || x >= max(e.width, 1) || y >= max(e.height, 1) {
		t.Fatalf("cursor %d,%d is outside %dx%d", x, y, e.width, e.height)
	}
}

func TestCursorIsOnItsCharacterInATerminal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := texts(append(printable(), " ", "\t", "\r\n", "\x1b", "- ", "स्ते")...).Draw(t, "text")
		opts := rapid.SampledFrom([]Options{{Gutter: true}, {}, {SingleLine: true}}).Draw(t, "options")
		width, height := rapid.IntRange(16, 30).Draw(t, "width"), rapid.IntRange(1, 4).Draw(t, "height")
		e := New(opts)
		e.SetFileName("a.md")
		e.SetWidthMethod(ansi.GraphemeWidth) // as the emulator measures
		e.SetSize(width, height)
		e.Reset(text)
		screen := vt.NewEmulator(width+1, height)
		for more := true; more; more = press(e, "right").Outcome == Moved {
			_, _ = screen.WriteString("\x1b[H" + strings.Join(e.Rows(), "|\r\n") + "|")
			want, _ := ansi.FirstGraphemeCluster(text[e.Offset():], ansi.GraphemeWidth)
			switch want {
			case "", "\t", "\r\n":
				want = " "
			case "\x1b":
				want = "^"
			}
			x, y := e.Cursor()
			if got := screen.CellAt(x, y).Content; got != want || screen.CellAt(width, y).Content != "|" {
				t.Fatalf("cursor %d,%d is on %q, want %q, in\n%s", x, y, got, want, screen.String())
			}
		}
		if e.Offset() != len(text) {
			t.Fatalf("stopped at %d of %d", e.Offset(), len(text))
		}
	})
}
