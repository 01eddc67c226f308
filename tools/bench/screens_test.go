package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skills-tui/provider/providertest"
	"skills-tui/tui/termtest"
)

// A move is a key, a paste, or nothing, and the text that shows when it has taken effect.
type move struct{ keys, paste, shows string }

func (m move) play(term *termtest.Terminal, in input) {
	if m.paste != "" {
		term.Paste(m.paste)
	}
	term.Press(strings.Fields(m.keys)...)
	term.WaitFor(strings.ReplaceAll(m.shows, "COUNT", fmt.Sprint(in.installed)))
}

// flood sends chunks as fast as the program takes them, until it hangs up.
func flood(w *providertest.Response, _ providertest.Request) {
	w.Text("=== file: SKILL.md ===\n" + strings.Repeat("more text\n", 50_000))
	w.Hold(nil)
}

// BenchmarkScreens times the last move of each list, emulator included. tools/ptybench times a key more finely.
func BenchmarkScreens(b *testing.B) {
	idea := []move{{shows: "What should"}, {paste: "put names in order", shows: "put names"}}
	open, listed := move{shows: "READY"}, move{shows: "] COUNT "}
	typing := []move{open, {keys: "enter", shows: "TYPING"}, {keys: "q", shows: "q# READY"}}
	then := func(first []move, more ...move) []move { return append(first[:len(first):len(first)], more...) }
	for _, c := range []struct {
		name, args string
		moves      []move
	}{
		{"describe", "", idea[:1]},
		{"template", "", then(idea, move{keys: "ctrl+t", shows: "Nothing to report"})},
		{"generate", "", then(idea, move{keys: "ctrl+r", shows: "[Review]"})},
		{"cancel-flood", "", then(idea, move{keys: "ctrl+r", shows: "more text"}, move{keys: "ctrl+c", shows: "[Describe]"})},
		{"save-new", "", then(idea, move{keys: "ctrl+t", shows: "Nothing to report"}, move{keys: "s", shows: "picks it up"})},
		{"library-open", "library", []move{{shows: "[Library]"}}},
		{"library-listed", "library", []move{listed}},
		{"library-filter", "library", []move{listed, {keys: "/", shows: "TYPING"}, {paste: "subject", shows: "Sorts a list"}}},
		{"library-index", "library", []move{listed, {keys: "3", shows: "Claude Code  "}}},
		{"edit-open", "edit SUBJECT", typing[:1]},
		{"key", "edit SUBJECT", then(typing, move{keys: "z", shows: "qz# READY"})},
		{"paste-200KB", "edit SUBJECT", then(typing, move{paste: strings.Repeat("a pasted line of text\n", 9300) + "PASTED", shows: "PASTED"})},
		{"undo", "edit SUBJECT", then(typing, move{keys: "ctrl+z", shows: "Undid"})},
		{"find", "edit SUBJECT", []move{open, {keys: "/", shows: "Find"}, {keys: "e", shows: "match 1/"}}},
		{"palette", "edit SUBJECT", []move{open, {keys: "?", shows: "[Actions]"}}},
		{"diff", "edit SUBJECT", then(typing, move{keys: "esc", shows: "BROWSE"}, move{keys: "4", shows: "+ q# READY"})},
		{"agent-view", "edit SUBJECT", []move{open, {keys: "5", shows: "On demand"}, {keys: "] ] ]", shows: "OpenCode"}, {keys: "right", shows: "# READY"}}},
		{"save-edit", "edit SUBJECT", then(typing, move{keys: "ctrl+s", shows: "Saved "})},
	} {
		onEachInput(b, c.name, func(b *testing.B, in input) {
			handler := providertest.Handler(answer)
			if c.name == "cancel-flood" {
				handler = flood
			}
			options := termtest.Options{Width: 120, Height: 40, Dir: in.home, Env: in.environment(b, handler)}
			args, last := strings.Fields(strings.ReplaceAll(c.args, "SUBJECT", ".agents/skills/subject")), len(c.moves)-1
			restore := in.snapshot()
			for b.Loop() {
				if last > 0 {
					b.StopTimer()
				}
				term := termtest.Start(b, options, program, args...)
				for _, m := range c.moves[:last] {
					m.play(term, in)
				}
				b.StartTimer()
				c.moves[last].play(term, in)
				b.StopTimer()
				term.Signal(os.Kill)
				term.WaitExit()
				restore()
				b.StartTimer()
			}
		})
	}
}

// snapshot returns a function that takes back what a run wrote.
func (in input) snapshot() (restore func()) {
	root, main := filepath.Dir(in.subject), filepath.Join(in.subject, "SKILL.md")
	text, err := os.ReadFile(main)
	must(err)
	restore = func() {
		must(os.WriteFile(main, text, 0o644))
		must(os.RemoveAll(filepath.Join(in.home, ".local")))
		entries, err := os.ReadDir(root)
		must(err)
		for _, entry := range entries {
			if name := entry.Name(); name != "subject" && !strings.HasPrefix(name, "skill-") {
				must(os.RemoveAll(filepath.Join(root, name)))
			}
		}
	}
	restore()
	return restore
}
