package termtest_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"skills-tui/tui/termtest"
)

// echo is a program that shows the last thing to reach it.
type echo struct{ size, background, last string }

func (echo) Init() tea.Cmd { return tea.RequestBackgroundColor }

func (m echo) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.size = fmt.Sprintf("%dx%d", msg.Width, msg.Height)
	case tea.BackgroundColorMsg:
		m.background = fmt.Sprint("dark=", msg.IsDark())
	case tea.PasteMsg:
		m.last = fmt.Sprintf("%q", msg.Content)
	case tea.KeyPressMsg:
		if m.last = "<" + msg.String() + ">"; msg.String() == "q" {
			return m, tea.Quit
		}
	}
	return m, nil
}

func (m echo) View() tea.View {
	view := tea.NewView(m.size + " " + m.background + "\n\x1b[1m" + m.last + "\x1b[m\n👩‍💻|")
	view.AltScreen, view.Cursor = true, tea.NewCursor(3, 1)
	return view
}

func TestMain(m *testing.M) {
	if os.Getenv("ECHO") == "" {
		os.Exit(m.Run())
	}
	if _, err := tea.NewProgram(echo{}).Run(); err != nil {
		os.Exit(1)
	}
	os.Exit(7)
}

func start(t testing.TB, opts termtest.Options) *termtest.Terminal {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	opts.Env = []string{"ECHO=1"}
	return termtest.Start(t, opts, program)
}

func TestKeysArriveUnderTheirNames(t *testing.T) {
	term := start(t, termtest.Options{})
	term.WaitFor("80x24", "dark=true")
	for key := range strings.FieldsSeq("a G é enter tab shift+tab backspace space ctrl+space ctrl+s alt+x esc up " +
		"shift+down ctrl+left ctrl+shift+right home ctrl+end pgup shift+pgdown delete ctrl+delete") {
		term.Press(key)
		term.WaitFor("<" + key + ">")
	}
	term.Paste("one\ntwo")
	term.WaitFor(`"one\rtwo"`)
	term.WaitUntil("the cursor is placed", func() bool {
		x, y, visible := term.Cursor()
		return x == 3 && y == 1 && visible
	})
	if !term.AltScreen() || !strings.Contains(term.ANSI(), "\x1b[1m") {
		t.Errorf("want bold text on the alternate screen, got %q", term.ANSI())
	}
	term.Type("q")
	if code := term.WaitExit(); code != 7 || term.AltScreen() {
		t.Errorf("exit code %d, alternate screen %v", code, term.AltScreen())
	}
}

func TestWindowAndSignals(t *testing.T) {
	term := start(t, termtest.Options{Width: 100, Height: 30, Light: true})
	term.WaitFor("100x30", "dark=false")
	// The emulator measures by grapheme, so the program has to be told to as well.
	term.WaitUntil("grapheme widths are agreed", func() bool { return strings.Contains(term.Raw(), "\x1b[?2027h") })
	term.Resize(60, 20)
	term.WaitFor("60x20")
	term.WaitGone("100x30")
	term.Signal(syscall.SIGKILL)
	if code := term.WaitExit(); code != -1 {
		t.Errorf("exit code %d after a kill", code)
	}
}

// failing records a fatal failure in place of failing the test.
type failing struct {
	testing.TB
	message chan string
}

func (f failing) Fatalf(format string, args ...any) {
	f.message <- fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestAFailedWaitShowsTheScreen(t *testing.T) {
	f := failing{t, make(chan string)}
	term := start(f, termtest.Options{Silent: true, Timeout: time.Minute})
	term.WaitFor("80x24")
	term.Signal(syscall.SIGKILL)
	go term.WaitFor("dark=")
	if message := <-f.message; !strings.Contains(message, "ended") || !strings.Contains(message, "80x24") {
		t.Errorf("got %q", message)
	}
}
