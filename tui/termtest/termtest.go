// Package termtest runs a program in a pseudo-terminal behind a terminal
// emulator, so that tests press real keys and read the real screen.
package termtest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// Options describe the terminal and the program's surroundings.
type Options struct {
	Width, Height int // 80 by 24 if zero
	// Env is the whole environment, after TERM=xterm-256color and LANG=C.UTF-8,
	// which it may override. Nothing is inherited.
	Env     []string
	Dir     string
	Light   bool          // the terminal reports a white background
	Silent  bool          // the terminal answers no queries
	Timeout time.Duration // for each wait; 20 seconds if zero
}

// Terminal is a running program and its screen.
type Terminal struct {
	t       testing.TB
	cmd     *exec.Cmd
	pty     *os.File
	timeout time.Duration

	changed chan struct{} // holds a token when there has been output
	exited  chan struct{} // closed once the program has ended and its output is read

	mu     sync.Mutex
	screen *vt.Emulator
	raw    bytes.Buffer
}

// Start runs a program until it exits or the test ends. It skips the test on a
// system without pseudo-terminals.
func Start(t testing.TB, opts Options, program string, args ...string) *Terminal {
	t.Helper()
	width, height := cmp.Or(opts.Width, 80), cmp.Or(opts.Height, 24)
	cmd := exec.Command(program, args...)
	cmd.Dir = opts.Dir
	cmd.Env = append([]string{"TERM=xterm-256color", "LANG=C.UTF-8"}, opts.Env...)
	file, err := pty.StartWithSize(cmd, size(width, height))
	if errors.Is(err, pty.ErrUnsupported) {
		t.Skip("no pseudo-terminals on this system")
	}
	if err != nil {
		t.Fatalf("start %s: %v", program, err)
	}
	term := &Terminal{
		t: t, cmd: cmd, pty: file, timeout: cmp.Or(opts.Timeout, 20*time.Second),
		screen: vt.NewEmulator(width, height), changed: make(chan struct{}, 1), exited: make(chan struct{}),
	}
	// The emulator always measures by grapheme, but says so only once it has seen this mode.
	_, _ = term.screen.WriteString(ansi.ResetModeUnicodeCore)
	// A frame drawn before the window shrank may set a margin below it, on which the emulator panics.
	term.screen.RegisterCsiHandler('r', func(params ansi.Params) bool {
		bottom, _, _ := params.Param(1, 0)
		return bottom > term.screen.Height()
	})
	if opts.Light {
		term.screen.SetDefaultBackgroundColor(color.White)
		term.screen.SetDefaultForegroundColor(color.Black)
	}
	go term.answer(opts.Silent)
	go term.read()
	t.Cleanup(term.stop)
	return term
}

func size(width, height int) *pty.Winsize {
	return &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}
}

// answer passes the emulator's replies to the program. It reads them even when
// they can't be delivered, because the emulator waits until someone does.
func (term *Terminal) answer(silent bool) {
	if !silent {
		_, _ = io.Copy(term.pty, term.screen)
	}
	_, _ = io.Copy(io.Discard, term.screen)
}

func (term *Terminal) read() {
	buffer := make([]byte, 64<<10)
	for {
		n, err := term.pty.Read(buffer)
		term.mu.Lock()
		term.raw.Write(buffer[:n])
		_, _ = term.screen.Write(buffer[:n])
		term.mu.Unlock()
		select {
		case term.changed <- struct{}{}:
		default:
		}
		if err != nil {
			break
		}
	}
	_ = term.cmd.Wait() // WaitExit reads the outcome from ProcessState
	close(term.exited)
}

func (term *Terminal) stop() {
	_ = term.cmd.Process.Kill()
	_ = term.pty.Close()
	select {
	case <-term.exited:
	case <-time.After(term.timeout):
		term.t.Error("the program, or a child of it, still holds the terminal")
	}
	if replies, ok := term.screen.InputPipe().(io.Closer); ok {
		_ = replies.Close()
	}
}

// Type sends text as if it were typed.
func (term *Terminal) Type(text string) {
	term.t.Helper()
	if _, err := io.WriteString(term.pty, text); err != nil {
		term.fail("could not type: %v", err)
	}
}

// Press sends keys by Bubble Tea's names, such as "ctrl+s" or "shift+down". As
// on a real terminal, a key straight after "esc" may arrive as an Alt chord:
// wait for the effect of Esc first.
func (term *Terminal) Press(keys ...string) {
	term.t.Helper()
	for _, key := range keys {
		sequence, ok := encode(key)
		if !ok {
			term.t.Fatalf("a terminal cannot send the key %q", key)
		}
		term.Type(sequence)
	}
}

// Paste sends a bracketed paste with CR line ends, as terminals do.
func (term *Terminal) Paste(text string) {
	term.t.Helper()
	text = strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(text)
	term.Type(ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd)
}

// Resize changes the size of the window.
func (term *Terminal) Resize(width, height int) {
	term.t.Helper()
	term.mu.Lock()
	term.screen.Resize(width, height)
	term.mu.Unlock()
	if err := pty.Setsize(term.pty, size(width, height)); err != nil {
		term.fail("could not resize: %v", err)
	}
}

// Signal sends a signal to the program.
func (term *Terminal) Signal(signal os.Signal) {
	term.t.Helper()
	if err := term.cmd.Process.Signal(signal); err != nil {
		term.fail("could not send %v: %v", signal, err)
	}
}

// WaitFor waits until the screen shows each of the texts.
func (term *Terminal) WaitFor(texts ...string) {
	term.t.Helper()
	term.WaitUntil(fmt.Sprintf("the screen shows %q", texts), func() bool {
		screen := term.Screen()
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
}

// WaitGone waits until the screen doesn't show text.
func (term *Terminal) WaitGone(text string) {
	term.t.Helper()
	term.WaitUntil(fmt.Sprintf("%q is gone", text), func() bool { return !strings.Contains(term.Screen(), text) })
}

// WaitUntil waits for a condition, which what describes for a failure. It is
// tried after any output, and now and then in case it concerns the disk.
func (term *Terminal) WaitUntil(what string, condition func() bool) {
	term.t.Helper()
	deadline, poll := time.After(term.timeout), time.Tick(25*time.Millisecond)
	for !condition() {
		select {
		case <-term.changed:
		case <-poll:
		case <-term.exited:
			if !condition() {
				term.fail("the program ended (%v) while waiting until %s", term.cmd.ProcessState, what)
			}
			return
		case <-deadline:
			term.fail("waited %v until %s", term.timeout, what)
		}
	}
}

// WaitExit waits for the program to end and returns its exit code, which is -1
// if a signal killed it.
func (term *Terminal) WaitExit() int {
	term.t.Helper()
	select {
	case <-term.exited:
	case <-time.After(term.timeout):
		term.fail("waited %v for the program to end", term.timeout)
	}
	return term.cmd.ProcessState.ExitCode()
}

func (term *Terminal) fail(format string, args ...any) {
	term.t.Helper()
	term.t.Fatalf("%s; the screen is:\n%s", fmt.Sprintf(format, args...), term.Screen())
}

func locked[T any](term *Terminal, read func() T) T {
	term.mu.Lock()
	defer term.mu.Unlock()
	return read()
}

// Screen is the text on screen, without spaces at the ends of rows.
func (term *Terminal) Screen() string { return locked(term, term.screen.String) }

// ANSI is the screen with its colours, for pictures.
func (term *Terminal) ANSI() string { return locked(term, term.screen.Render) }

// Raw is every byte that the program has written.
func (term *Terminal) Raw() string { return locked(term, term.raw.String) }

// AltScreen reports whether the program has the alternate screen.
func (term *Terminal) AltScreen() bool { return locked(term, term.screen.IsAltScreen) }

// Cursor gives the cursor's cell, from 0, and whether it is shown.
func (term *Terminal) Cursor() (x, y int, visible bool) {
	term.mu.Lock()
	defer term.mu.Unlock()
	at := term.screen.CursorPosition()
	return at.X, at.Y, !term.screen.CursorHidden()
}
