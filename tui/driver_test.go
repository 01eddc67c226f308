package tui

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"skills-tui/fsio"
	"skills-tui/provider/providertest"
	"skills-tui/workflow"
)

// driver stands in for Bubble Tea's loop, and checks every frame that the root model draws.
type driver struct {
	t        *testing.T
	u        *ui
	home     string
	server   *providertest.Server
	messages chan tea.Msg
	running  sync.WaitGroup
	inert    bool // commands are dropped, so nothing can connect anywhere
	screen   string
	sent     []string
}

// newDriver starts on Describe, in a scratch home with these files.
func newDriver(t *testing.T, files map[string]string, model providertest.Handler) *driver {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	d := &driver{t: t, home: home, server: providertest.New(t, model), messages: make(chan tea.Msg)}
	d.write("project/.git/HEAD", "")
	for path, text := range files {
		d.write(path, text)
	}
	vars := map[string]string{"HOME": home, "USERPROFILE": home}
	env, err := workflow.Open(filepath.Join(home, "project"), func(name string) string { return vars[name] },
		fsio.Overrides{BaseURL: d.server.URL, Model: providertest.ModelName}, false)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	d.u = newUI(ctx, env, Start{Work: env.NewWork()})
	t.Cleanup(func() {
		stop()
		d.running.Wait()
		if t.Failed() {
			t.Logf("after %q the screen is:\n%s", d.sent[max(len(d.sent)-30, 0):], d.screen)
		}
	})
	d.start(d.u.Init())
	d.send(tea.WindowSizeMsg{Width: 80, Height: 24})
	return d
}

func (d *driver) write(path, text string) {
	path = filepath.Join(d.home, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		d.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		d.t.Fatal(err)
	}
}

func (d *driver) start(cmd tea.Cmd) {
	if cmd == nil || d.inert {
		return
	}
	d.running.Go(func() {
		if msg := cmd(); msg != nil {
			select {
			case d.messages <- msg:
			case <-d.u.ctx.Done():
			}
		}
	})
}

func (d *driver) send(msg tea.Msg) {
	if batch, ok := msg.(tea.BatchMsg); ok {
		for _, cmd := range batch {
			d.start(cmd)
		}
		return
	}
	defer func() {
		if fault := recover(); fault != nil { // as a failure, it comes with the keys that led to it
			d.t.Fatalf("panic: %v\n%s", fault, debug.Stack())
		}
	}()
	_, cmd := d.u.Update(msg)
	d.start(cmd)
	d.checkFrame()
}

// press sends keys as if the user had waited for each screen to appear.
func (d *driver) press(keys ...string) {
	for _, key := range keys {
		d.sent = append(d.sent, key)
		deaf := d.u.deaf
		d.u.deaf = 0
		d.send(keyNamed(key))
		d.u.deaf += deaf
	}
}

func keyNamed(name string) (key tea.KeyPressMsg) {
	for range 3 {
		for prefix, mod := range map[string]tea.KeyMod{"ctrl+": tea.ModCtrl, "alt+": tea.ModAlt, "shift+": tea.ModShift} {
			if rest, ok := strings.CutPrefix(name, prefix); ok {
				name, key.Mod = rest, key.Mod|mod
			}
		}
	}
	if key.Code = map[string]rune{
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "backspace": tea.KeyBackspace, "delete": tea.KeyDelete,
		"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight,
		"home": tea.KeyHome, "end": tea.KeyEnd, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
	}[name]; key.Code != 0 {
		return key
	}
	name = strings.Replace(name, "space", " ", 1)
	if key.Code, _ = utf8.DecodeRuneInString(name); key.Mod == 0 {
		key.Text = name
	}
	return key
}

func (d *driver) paste(text string) {
	d.sent = append(d.sent, "paste "+text[:min(len(text), 20)])
	d.send(tea.PasteMsg{Content: text})
}

func (d *driver) waitUntil(what string, done func() bool) {
	d.t.Helper()
	deadline := time.After(20 * time.Second)
	for !done() {
		select {
		case msg := <-d.messages:
			d.send(msg)
		case <-deadline:
			d.t.Fatalf("waited in vain until %s", what)
		}
	}
}

func (d *driver) waitFor(text string) {
	d.t.Helper()
	d.waitUntil("the screen shows "+text, func() bool { return strings.Contains(d.screen, text) })
}

// blinking is a style that only hostile text asks for.
const blinking = "\x1b[5;41m"

var styles = regexp.MustCompile(`\x1b\[[0-9;:]*m`)

// checkFrame holds for every frame: it fits, its cursor is on it, and it tells the terminal nothing but styles.
func (d *driver) checkFrame() {
	u, view := d.u, d.u.View()
	d.screen = styles.ReplaceAllString(view.Content, "")
	rows := strings.Split(d.screen, "\n")
	if len(rows) != u.height && u.height > 0 {
		d.t.Fatalf("%d rows on a terminal of %d", len(rows), u.height)
	}
	for y, row := range rows {
		if cells(row) > u.width {
			d.t.Fatalf("row %d is %d cells wide on a terminal of %d", y, cells(row), u.width)
		}
		if !utf8.ValidString(row) || strings.ContainsFunc(row, actsOnTerminal) {
			d.t.Fatalf("row %d holds a control: %q", y, row)
		}
	}
	if strings.Contains(view.Content, blinking) {
		d.t.Fatal("a style from outside reached the terminal")
	}
	if c := view.Cursor; c != nil && (c.X < 0 || c.X >= u.width || c.Y < 0 || c.Y >= u.height) {
		d.t.Fatalf("the cursor is at %d,%d on a terminal of %dx%d", c.X, c.Y, u.width, u.height)
	}
}

func actsOnTerminal(r rune) bool {
	return unicode.IsControl(r) || r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069
}

// concurrently runs subtests all at once, since they mostly wait for timers.
func concurrently(t *testing.T, all []scene, test func(*testing.T, scene)) {
	var tests sync.WaitGroup
	slots := make(chan struct{}, 12) // each follows the disk, and a user may have only so many watchers
	for _, s := range all {
		slots <- struct{}{}
		tests.Go(func() {
			defer func() { <-slots }()
			t.Run(s.name, func(t *testing.T) { test(t, s) })
		})
	}
	tests.Wait()
}
