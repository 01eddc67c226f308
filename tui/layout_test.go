package tui

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRowsFitWhateverTheyHold(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{"a", "well-known", " ", "界", "👩‍👩‍👧", "e\u0301", "❤️"})
	rapid.Check(t, func(t *rapid.T) {
		text, width := strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "text"), ""), rapid.IntRange(8, 40).Draw(t, "width")
		if got := cells(fit(text, width)); got != width {
			t.Errorf("fit gives %d cells", got)
		}
		if got := cells(overlay([]string{fit(text, width)}, []string{"box"}, 2, 0)[0]); got != width {
			t.Errorf("overlay gives %d cells", got)
		}
		rows := wrap(text, width)
		if slices.ContainsFunc(append(rows, clipStart(text, width)), func(row string) bool { return cells(row) > width }) {
			t.Errorf("too wide: %q, or %q", rows, clipStart(text, width))
		}
		if got := strings.Join(rows, ""); strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(text, " ", "") {
			t.Errorf("wrapping changed the text: %q", rows)
		}
	})
}

func TestWrapKeepsNamesWhole(t *testing.T) {
	t.Parallel()
	if got := wrap("  see release-notes\n\nnow", 16); !slices.Equal(got, []string{"  see", "release-notes", "", "now"}) {
		t.Errorf("got %q", got)
	}
}
