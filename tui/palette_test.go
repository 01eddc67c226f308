package tui

import "testing"

func TestPaletteReachesEveryAction(t *testing.T) {
	t.Parallel()
	concurrently(t, scenes(), func(t *testing.T, s scene) {
		d := newDriver(t, sceneFiles(""), sceneModel(""))
		if d.play(s); isDialog(d.u.top()) {
			return // a dialog's few keys are in its footer
		}
		table := d.u.bindings()
		d.press("ctrl+p")
		palette, ok := d.u.top().(*picker)
		if !ok {
			t.Fatal("ctrl+p opened no palette")
		}
		for _, b := range table {
			if b.common {
				continue
			}
			d.press("ctrl+u")
			d.paste(b.label)
			if len(palette.shown) == 0 {
				t.Fatalf("%q is not in the palette", b.label)
			}
			if got := palette.shown[palette.at]; got.label != b.label || got.why != b.why {
				t.Errorf("typing %q (%s) offers %q (%s)", b.label, b.why, got.label, got.why)
			}
		}
	})
}

func TestPaletteActsOnTheScreenAsItIsByThen(t *testing.T) {
	t.Parallel()
	d := newDriver(t, nil, sceneModel(""))
	d.play(scene{steps: []string{"=an idea", "ctrl+t", "=[a](missing.md) ", "esc", "s", "?", "=Start typing"}})
	d.waitFor("Not saved") // the refusal moves the focus to the checks, where nothing is typed
	d.press("enter")
	d.waitFor("no longer applies")
}
