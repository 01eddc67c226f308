package tui

import (
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"skills-tui/fsio"
	"skills-tui/provider"
	"skills-tui/tui/editor"
	"skills-tui/workflow"
)

var (
	walkSteps = flag.Int("walk.steps", 120, "random actions from each scene")
	walkSeed  = flag.Uint64("walk.seed", 1, "seed of the random actions")
)

// hostile sets the title, writes the clipboard, clears the screen in both spellings, blinks and turns the text around.
const hostile = "\x1b]0;owned\a\x1b]52;c;b3duZWQ=\x1b\\\x1b[2J\u009b2J" + blinking + "\u202e\u2066\b\x7f\x9b&#27;[2J"

func skipUnlessNamesCanHoldControls(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("file names can't hold controls here")
	}
}

// The driver checks each frame on the way, at each size.
func TestHostileTextReachesNoScreen(t *testing.T) {
	t.Parallel()
	skipUnlessNamesCanHoldControls(t)
	concurrently(t, scenes(), func(t *testing.T, s scene) {
		d := newDriver(t, sceneFiles(hostile), sceneModel(hostile))
		d.play(s)
		for _, size := range [][2]int{{60, 16}, {120, 40}, {250, 70}} {
			d.send(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
			d.press("down", "down", "right", "end", "home")
		}
		d.paste(hostile)
	})
}

func TestHostileModelListsReachNoScreen(t *testing.T) {
	t.Parallel()
	text := escapeForJSON("odd" + hostile)
	for status, body := range map[int]string{
		http.StatusOK:        `{"data": [{"id": "` + text + `"}]}`,
		http.StatusForbidden: `{"error": {"message": "` + text + `"}}`,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}))
		defer server.Close()
		d := newDriver(t, nil, sceneModel(""))
		model := fsio.NamedModel{ModelSettings: fsio.ModelSettings{BaseURL: server.URL}}
		d.send(step(func() tea.Cmd { return d.u.pickFromServer(model, "", provider.Config{BaseURL: server.URL}, nil) }))
		if d.waitFor("odd^["); status == http.StatusOK {
			d.press("enter") // its name now goes into buttons, headers and notices
			d.paste("an idea")
			d.waitFor("Generate with odd^[")
			d.press("ctrl+t", "t", "esc", "T", "esc", "esc", "M")
		}
	}
}

func TestRandomKeysBreakNoScreen(t *testing.T) {
	t.Parallel()
	skipUnlessNamesCanHoldControls(t)
	concurrently(t, scenes(), func(t *testing.T, s scene) {
		d := newDriver(t, sceneFiles(hostile), sceneModel(hostile))
		d.play(s)
		d.walk(s.name)
		d.checkKept()
	})
}

// A random address must never be called, so this walk runs no command.
func TestRandomKeysBreakNoSetupScreen(t *testing.T) {
	t.Parallel()
	d := newDriver(t, nil, sceneModel(""))
	d.inert = true
	for round := range 4 {
		d.send(tea.WindowSizeMsg{Width: 80, Height: 24})
		d.send(step(d.u.pickProvider))
		d.press("enter")
		d.walk(fmt.Sprint("setup ", round))
	}
}

func (d *driver) walk(name string) {
	sum := fnv.New64a()
	sum.Write([]byte(name))
	random := rand.New(rand.NewPCG(*walkSeed, sum.Sum64()))
	pick := func(among ...string) string { return among[random.IntN(len(among))] }
	for range *walkSteps {
		key := ""
		switch n := random.IntN(100); {
		case n < 50 || n < 80 && !d.u.top().typing():
			table := d.u.bindings()
			key = pick(strings.Split(table[random.IntN(len(table))].keys, " ")...)
		case n < 68:
			table := editor.Bindings()
			key = pick(table[random.IntN(len(table))].Keys...)
		case n < 86:
			key = pick("a", "e", "s", "Z", "-", ":", "#", "`", "$", "space", "é", "界", "😀", "\u0301", "enter", "down", "alt+s", "alt+q")
		case n < 91:
			d.paste(pick("", hostile, "---\nname: x\n", "one\r\ntwo\r\n\tthree", "👩‍👩‍👧 界面 e\u0301", strings.Repeat("界 wide ", 400), strings.Repeat("x", 3000), slowly, badly))
		case n < 95:
			sizes := [][2]int{{60, 16}, {61, 17}, {80, 24}, {109, 29}, {110, 16}, {120, 40}, {200, 60}, {60 + random.IntN(90), 16 + random.IntN(30)}, {1 + random.IntN(59), 1 + random.IntN(20)}}
			size := sizes[random.IntN(len(sizes))]
			d.sent = append(d.sent, fmt.Sprint(size))
			if d.send(tea.WindowSizeMsg{Width: size[0], Height: size[1]}); d.u.cramped() {
				d.press("x")
				d.send(tea.WindowSizeMsg{Width: 80, Height: 24})
			}
		default:
			d.deliver(20 * time.Millisecond) // the user pauses
		}
		if key != "" && !d.leavesScratch(key) {
			d.press(key)
		}
		d.deliver(0)
		d.checkKeys()
	}
}

// deliver hands over the results that are ready, or become so within a time.
func (d *driver) deliver(within time.Duration) {
	for over := time.After(within + 50*time.Microsecond); ; {
		select {
		case msg := <-d.messages:
			d.send(msg)
		case <-over:
			return
		}
	}
}

// leavesScratch reports whether a key might lead to a real provider, or to a path outside the scratch home.
func (d *driver) leavesScratch(key string) bool {
	outside := func(text string) bool {
		text = strings.TrimSpace(text)
		return text != "" && !filepath.IsLocal(text)
	}
	isProvider := func(o option) bool {
		return slices.ContainsFunc(provider.Presets(), func(preset provider.Preset) bool { return preset.Name == o.label })
	}
	switch top := d.u.top().(type) {
	case *prompt:
		return key == "enter" && outside(top.field.Text())
	case *picker:
		return key == "enter" && len(top.shown) > 0 &&
			(outside(top.filter.Text()) || outside(top.shown[top.at].label) || !d.inert && slices.ContainsFunc(top.options, isProvider))
	}
	return false
}

// layered reports whether a key hides another action on purpose. Esc and ctrl+c end the
// innermost thing, a kept draft is offered only on an empty form, and a search borrows n and N.
func layered(key, label string) bool {
	return key == "esc" || key == "ctrl+c" || slices.Contains([]string{"Resume the latest draft", "Next match", "Previous match"}, label)
}

// checkKeys fails if a key hides another action.
func (d *driver) checkKeys() {
	labels := map[string]string{}
	for _, b := range d.u.bindings() {
		for _, key := range b.usable(d.u.top().typing()) {
			if first, taken := labels[key]; taken && first != b.label && !layered(key, first) {
				d.t.Fatalf("%s is bound to both %q and %q", key, first, b.label)
			}
			labels[key] = b.label
		}
	}
}

// checkKept waits for the work to be stored in the ordinary way, and opens it again.
func (d *driver) checkKept() {
	u := d.u
	d.send(step(do(func() { u.work.Cancel() })))
	d.waitUntil("the work is stored", func() bool { return !u.keeping && u.keptChanges == u.work.Changes() })
	work := u.work
	if r, ok := u.stack[0].(*review); ok {
		if file, _ := work.Draft().File(r.source.path); !strings.HasSuffix(file.Data, r.source.Text()) {
			d.t.Fatalf("the editor holds %q, but the draft %q", r.source.Text(), file.Data)
		}
	}
	if err := work.Close(); err != nil || u.keepFailed != nil {
		d.t.Fatal(err, u.keepFailed)
	}
	if !work.Unsaved() {
		return
	}
	kept, err := u.env.Resumable()
	for _, info := range kept {
		again, err := u.env.Resume(info.ID)
		if err != nil {
			d.t.Fatal(err)
		}
		defer again.Close()
		if again.Draft().Equal(work.Draft()) && typedInto(again) == typedInto(work) {
			return
		}
	}
	d.t.Fatalf("none of the %d stored drafts (%v) is the work, with %q", len(kept), err, typedInto(work))
}

// typedInto is what the user gave a work apart from its draft. JSON can't store a byte that isn't text.
func typedInto(w *workflow.Work) string {
	versions, at, _ := w.Versions()
	return string([]rune(fmt.Sprint(w.Request.Idea, w.Request.When, w.Request.Material, w.Note, w.Scope, w.Dir, len(versions), at)))
}
