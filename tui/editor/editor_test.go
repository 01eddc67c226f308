package editor

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// press sends keys by name. Anything that isn't a name is typed.
func press(e *Editor, names ...string) (last Result) {
	for _, name := range names {
		last = e.Update(keyNamed(name))
	}
	return last
}

func keyNamed(name string) tea.KeyPressMsg {
	var key tea.KeyPressMsg
	for prefix, mod := range map[string]tea.KeyMod{"ctrl+": tea.ModCtrl, "alt+": tea.ModAlt, "shift+": tea.ModShift} {
		if strings.Contains(name, prefix) {
			name, key.Mod = strings.Replace(name, prefix, "", 1), key.Mod|mod
		}
	}
	code, named := map[string]rune{
		"left": tea.KeyLeft, "right": tea.KeyRight, "up": tea.KeyUp, "down": tea.KeyDown, "home": tea.KeyHome,
		"end": tea.KeyEnd, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown, "enter": tea.KeyEnter, "tab": tea.KeyTab,
		"backspace": tea.KeyBackspace, "delete": tea.KeyDelete, "space": tea.KeySpace,
	}[name]
	if key.Code = code; !named {
		key.Code = []rune(name)[0]
		if key.Mod == 0 {
			key.Text = name
		}
	}
	return key
}

// open makes a source pane with the cursor at the | in text.
func open(file, text string, width, height int) *Editor {
	e := New(Options{Gutter: true})
	e.SetFileName(file)
	e.SetSize(width, height)
	e.Reset(strings.Replace(text, "|", "", 1))
	e.SetOffset(strings.Index(text, "|"))
	return e
}

func withCursor(e *Editor) string { return e.Text()[:e.Offset()] + "|" + e.Text()[e.Offset():] }

func screen(e *Editor) string {
	rows := e.Rows()
	for i, row := range rows {
		rows[i] = strings.TrimRight(ansi.Strip(row), " ")
	}
	return strings.Join(rows, "\n")
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func TestKeys(t *testing.T) {
	for _, c := range []struct{ name, file, before, keys, after string }{
		{"words", "a", "|one  two.three", "ctrl+right ctrl+right", "one  two|.three"},
		{"words back over a line", "a", "one two\n|", "ctrl+left ctrl+left", "one |two\n"},
		{"home stops at the text", "a", "  one|", "home", "  |one"},
		{"home again reaches the margin", "a", "  one|", "home home", "|  one"},
		{"the column survives a short line", "a", "one tw|o\n\n中文中文", "down down", "one two\n\n中文中|文"},
		{"down goes by wrapped row", "a", "a|aaa bbbb cccc dddd eeee", "down", "aaaa bbbb cccc d|ddd eeee"},
		{"left leaves a selection at its start", "a", "a|bcd", "shift+right shift+right left", "a|bcd"},
		{"the mark selects without shift", "a", "a|bc\nde", "ctrl+space down X", "aX|e"},
		{"select all", "a", "a|b\nc", "ctrl+a X", "X|"},
		{"cut moves a line", "a", "o|ne\r\ntwo\r\n", "ctrl+x down ctrl+v", "two\r\none\r\n|"},
		{"cut and paste keep mixed endings", "a", "|a\r\nb\nc\rd", "ctrl+a ctrl+x ctrl+v", "a\r\nb\nc\rd|"},
		{"delete a word", "a", "one twö|", "ctrl+w", "one |"},
		{"delete the next word", "a", "one| two three", "ctrl+d", "one| three"},
		{"delete to the end, then join", "a", "o|ne\r\ntwo", "ctrl+k ctrl+k", "o|two"},
		{"delete to the start", "a", "one\ntw|o", "ctrl+u", "one\n|o"},
		{"an accent joins its letter", "a", "e|", "\u0301 backspace", "|"},
		{"invalid bytes stay", "a", "\xff|\xfe", "x", "\xffx|\xfe"},
		{"enter on the last line takes the ending above", "a", "a\r\n\tb|", "enter", "a\r\n\tb\r\n\t|"},
		{"bullet", "a.md", "  * a|", "enter", "  * a\n  * |"},
		{"checkbox", "a.md", "- [x] a|b", "enter", "- [x] a\n- [ ] |b"},
		{"numbers make room", "a.md", "9. a|\n   more\n10. b\n\n11. c\n1. d", "enter", "9. a\n10. |\n   more\n11. b\n\n12. c\n1. d"},
		{"an empty item ends the list", "a.md", "- a|", "enter enter", "- a\n|"},
		{"ending a list gives its numbers back", "a.md", "1. a|\n2. b", "enter enter", "1. a\n|\n2. b"},
		{"an empty item steps out", "a.md", "1. a\n   - b|", "enter enter", "1. a\n   - b\n2. |"},
		{"no list in code", "a.md", "```\n- a|", "enter", "```\n- a\n|"},
		{"no list in a script", "a.sh", "- a|", "enter", "- a\n|"},
		{"a rule is no list", "a.md", "* * *|", "enter", "* * *\n|"},
		{"an item nests under the text above", "a.md", "1. a\n- b|", "tab", "1. a\n   - b|"},
		{"a nested list counts from one", "a.md", "1. a\n2. b|\n3. c", "tab", "1. a\n   1. b|\n2. c"},
		{"an item steps out", "a.md", "1. a\n   - b|", "shift+tab", "1. a\n- b|"},
		{"and takes the next number", "a.md", "1. a\n   1. b|\n2. c", "shift+tab", "1. a\n2. b|\n3. c"},
		{"indent lines", "a.py", "|a\r\n\r\nb\r\nc", "shift+down shift+down shift+down tab", "    a\r\n\r\n    b\r\n|c"},
		{"outdent lines", "a.sh", "|\ta\n\t\tb\nc", "ctrl+a shift+tab", "a\n\tb\nc|"},
		{"tab follows the file", "a.sh", "\ta\n|", "tab", "\ta\n\t|"},
		{"tab in a Makefile", "Makefile", "|", "tab", "\t|"},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := open(c.file, c.before, 22, 5)
			press(e, strings.Fields(c.keys)...)
			equal(t, withCursor(e), c.after)
		})
	}
}

func TestEveryKeyIsBoundOnceAndLeavesTheHostsAlone(t *testing.T) {
	for _, table := range [][]Binding{Bindings(), BrowseBindings()} {
		seen := strings.Fields("esc ctrl+r ctrl+s ctrl+z ctrl+y ctrl+o ctrl+f ctrl+p ctrl+g ctrl+l ctrl+t")
		for _, b := range table {
			for i, key := range b.Keys {
				if slices.Contains(seen, key) || i == 0 && strings.Contains(key, "alt+") || keyNamed(key).String() != key {
					t.Errorf("%s cannot have %s", b.Label, key)
				}
				seen = append(seen, key)
			}
		}
	}
}

func TestOutcomes(t *testing.T) {
	field := New(Options{SingleLine: true})
	for _, key := range []string{"up", "down", "enter", "tab", "shift+tab", "backspace", "ctrl+s", "alt+s", "ctrl+v"} {
		equal(t, press(field, key), Result{})
	}
	equal(t, press(field, "a").Outcome, Typed)
	equal(t, press(field, "left").Outcome, Moved)
	equal(t, field.Update(tea.PasteMsg{Content: "one\rtwo\r"}).Outcome, Bulk)
	equal(t, field.Text(), "one twoa")
	equal(t, press(field, "ctrl+a", "ctrl+c"), Result{Outcome: Moved, Copied: "one twoa"})
	equal(t, press(field, "ctrl+a", "x").Outcome, Bulk)
}

func TestEditorsShareAClipboardAndKeepTheirEndings(t *testing.T) {
	opts := Options{Clipboard: &Clipboard{}}
	from, to := New(opts), New(opts)
	from.Reset("a\nb")
	to.Reset("\r\n")
	press(from, "ctrl+a", "ctrl+c")
	press(to, "ctrl+v")
	equal(t, to.Text(), "a\r\nb\r\n")
}

func TestSourcePane(t *testing.T) {
	e := open("a.md", "- aaaa bbbb cccc dddd\n中文中文中文中文中文\n\ta\x1b\xff\u202e|", 22, 7)
	e.SetFirstLine(9)
	e.SetMarks(map[int]Mark{10: {Letter: 'E'}, 99: {Letter: 'W'}})
	equal(t, screen(e), "   9 - aaaa bbbb cccc\n       dddd\nE 10 中文中文中文中文\n     中文\n  11     a^[<ff>\n         <U+202E>\n")
	equal(t, fmt.Sprint(e.Position()), "11 6")

	e.GoToLine(10)
	press(e, "enter")
	equal(t, strings.Split(screen(e), "\n")[3], "E 11 中文中文中文中文")
}

func TestFields(t *testing.T) {
	e := New(Options{SingleLine: true, Placeholder: "your name"})
	e.SetSize(6, 1)
	equal(t, screen(e), "your n")
	press(e, "abc def gh")
	equal(t, screen(e), "ef gh")
	press(e, "home")
	equal(t, screen(e), "abc de")
	equal(t, e.RowCount(9), 3)
	equal(t, e.RowCount(2), 2)
	press(e, "end")
	e.SetSize(6, 3)
	equal(t, screen(e), "abc\ndef\ngh")

	e = New(Options{SingleLine: true, Masked: true})
	press(e, "sk 中", "ctrl+a")
	equal(t, screen(e), "****")
	equal(t, press(e, "ctrl+x").Copied, "")
}

func numbered(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintln(&text, "line", i+1)
	}
	return text.String()
}

func TestScrolling(t *testing.T) {
	e := open("a", numbered(100), 20, 3)
	e.Browse(keyNamed("j"))
	equal(t, screen(e), "   2 line 2\n   3 line 3\n   4 line 4")
	equal(t, e.Browse(keyNamed("x")), Result{})
	e.GoToLine(50)
	equal(t, screen(e), "  49 line 49\n  50 line 50\n  51 line 51")
	press(e, "pgdown")
	equal(t, screen(e), "  51 line 51\n  52 line 52\n  53 line 53")
	e.Browse(keyNamed("G"))
	equal(t, screen(e), "  99 line 99\n 100 line 100\n 101")
}

func TestSetTextGoesToTheChange(t *testing.T) {
	for _, c := range []struct{ before, after string }{
		{"|one\ntwo three", "one\ntwo|"},
		{"|one\ntwo", "one\ntwo three|"},
		{"|café", "cafè|"},
		{"a\nb\nc|", "a\n|x\ny\nc"},
		{"|a\r\nb", "a|\nb"},
	} {
		e := open("a", c.before, 20, 3)
		e.SetText(strings.Replace(c.after, "|", "", 1))
		equal(t, withCursor(e), c.after)
	}
}

func TestFind(t *testing.T) {
	e := open("a", "Été |été\nÉTÉ cafe\u0301 cafe", 40, 3)
	count := func() string { return fmt.Sprint(e.Matches()) }
	e.Find("é")
	e.Find("été")
	equal(t, count(), "2 3")
	equal(t, strings.Count(strings.Join(e.Rows(), ""), match.sequence()), 3)
	press(e, "ctrl+n")
	equal(t, e.Selection(), "ÉTÉ")
	press(e, "ctrl+n")
	equal(t, count(), "1 3")
	press(e, "ctrl+b")
	equal(t, count(), "3 3")
	e.Find("Été")
	equal(t, count(), "1 1")
	e.Find("cafe")
	equal(t, count(), "1 1")
	equal(t, e.Find("absent"), false)
	equal(t, count(), "0 0")
}

func TestReplace(t *testing.T) {
	e := open("a", "|a b A\r\nc\r\na\xff", 40, 3)
	e.Find("a")
	e.ClearSelection()
	equal(t, e.ReplaceMatch("aa").Outcome, Moved)
	equal(t, e.ReplaceMatch("aa").Outcome, Bulk)
	equal(t, e.Text(), "a b aa\r\nc\r\na\xff")
	equal(t, e.ReplaceAll("$1"), 4)
	equal(t, e.Text(), "$1 b $1$1\r\nc\r\n$1\xff")
	e.Replace(2, 5, "-")
	equal(t, withCursor(e), "$1-|$1$1\r\nc\r\n$1\xff")
}

func TestWidthMethodFollowsTheRenderer(t *testing.T) {
	e := open("a", "👩‍💻|", 20, 1)
	equal(t, fmt.Sprint(e.Cursor()), "9 0")
	if _, ok := WidthMethod(tea.ModeReportMsg{Mode: ansi.ModeUnicodeCore, Value: ansi.ModePermanentlyReset}); ok {
		t.Error("a terminal without the mode must keep wcwidth")
	}
	method, _ := WidthMethod(tea.ModeReportMsg{Mode: ansi.ModeUnicodeCore, Value: ansi.ModeReset})
	e.SetWidthMethod(method)
	equal(t, fmt.Sprint(e.Cursor()), "7 0")
}
