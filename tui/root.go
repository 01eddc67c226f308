// Package tui holds the screens. They translate keys into calls on workflow and draw its state.
package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"skills-tui/termtext"
	"skills-tui/tui/editor"
	"skills-tui/tui/preview"
	"skills-tui/workflow"
)

const (
	minWidth, minHeight = 60, 16
	// inFlight is how long after a screen appears by itself a key was still meant for the one before.
	inFlight = 200 * time.Millisecond
)

// ui is the root model. It keeps the stack of screens, routes keys and draws what surrounds a screen.
type ui struct {
	ctx   context.Context
	env   *workflow.Env
	work  *workflow.Work
	stack []screen
	start tea.Cmd
	// waiting are questions that came up while the user was typing.
	waiting   []screen
	followers []follower
	model     model
	keeper
	skills

	width, height int
	look          preview.Style
	widthMethod   ansi.Method
	clipboard     editor.Clipboard

	notice      string
	waitingFor  string
	noticeStyle style
	epoch       int // grows with every message that can change more than one field's text
	uncommitted *field
	keys        memo[int, string]
	deaf        int // screens that have only just appeared
}

func (u *ui) top() screen { return u.stack[len(u.stack)-1] }

// open puts a screen or a dialog on top.
func (u *ui) open(s screen) tea.Cmd {
	u.stack = append(u.stack, s)
	return nil
}

// close takes a screen away, wherever it is. The first one stays until it is replaced.
func (u *ui) close(s screen) {
	if i := slices.Index(u.stack, s); i > 0 {
		u.stack = slices.Delete(u.stack, i, i+1)
	}
}

// dismiss takes back a question that is open or waiting.
func (u *ui) dismiss(s screen) {
	u.close(s)
	u.waiting = slices.DeleteFunc(u.waiting, func(other screen) bool { return other == s })
}

// show makes s the only screen.
func (u *ui) show(s screen) { u.stack = []screen{s} }

func (u *ui) showing(s screen) bool { return slices.Contains(u.stack, s) }

// appear is open for a screen that no key asked for.
func (u *ui) appear(s screen) tea.Cmd {
	u.open(s)
	return u.ignoreKeysInFlight()
}

// interrupt is appear for something that can wait until the user stops typing.
func (u *ui) interrupt(s screen, notice string) tea.Cmd {
	if !u.top().typing() {
		return u.appear(s)
	}
	u.waiting = append(u.waiting, s)
	u.waitingFor = notice
	return nil
}

// settle brings everything up to date after a message.
func (u *ui) settle() tea.Cmd {
	cmds := []tea.Cmd{u.keepSoon()}
	if len(u.waiting) > 0 && !u.top().typing() {
		cmds, u.waiting = append(cmds, u.appear(u.waiting[0])), u.waiting[1:]
	}
	u.followers = slices.DeleteFunc(u.followers, func(f follower) bool {
		if !u.showing(f.screen) {
			f.stop()
		}
		return !u.showing(f.screen)
	})
	for _, s := range u.stack {
		if s, ok := s.(refresher); ok {
			cmds = append(cmds, s.refresh())
		}
	}
	return tea.Batch(cmds...)
}

func (u *ui) ignoreKeysInFlight() tea.Cmd {
	u.deaf++
	return after(inFlight, do(func() { u.deaf-- }))
}

func (u *ui) Init() tea.Cmd { return tea.Batch(u.start, u.settle(), tea.RequestBackgroundColor) }

func (u *ui) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if key, ok := msg.(tea.KeyPressMsg); ok {
		if cmd, done := u.echo(key); done {
			return u, cmd
		}
	}
	u.commit()
	u.epoch++
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case step:
		cmd = msg()
	case tea.KeyPressMsg:
		cmd = u.press(msg)
	case tea.PasteMsg:
		if u.notice = ""; !u.cramped() {
			cmd = u.top().input(msg)
		}
	case tea.WindowSizeMsg:
		u.width, u.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		u.look.Light = !msg.IsDark()
	case tea.ColorProfileMsg:
		u.look.NoColor = msg.Profile <= colorprofile.ASCII
	default:
		if method, ok := editor.WidthMethod(msg); ok {
			u.widthMethod = method
		}
	}
	return u, tea.Batch(cmd, u.settle())
}

func (u *ui) press(msg tea.KeyPressMsg) tea.Cmd {
	key := msg.String()
	if u.deaf > 0 || u.cramped() && key != "ctrl+c" {
		return nil
	}
	u.notice = ""
	if b, ok := find(u.bindings(), key, u.top().typing()); ok {
		return u.obey(b)
	}
	// Through tmux a quick esc and then a key arrive as one Alt chord.
	if msg.Mod.Contains(tea.ModAlt) && (!u.top().typing() || !editorTakes(key)) {
		return tea.Batch(u.press(tea.KeyPressMsg{Code: tea.KeyEscape}), u.press(withoutAlt(msg)))
	}
	return u.top().input(msg)
}

// obey runs an action, or says why it is disabled.
func (u *ui) obey(b binding) tea.Cmd {
	if b.why != "" {
		u.warn(b.why)
		return nil
	}
	return b.run()
}

func editorTakes(key string) bool {
	return slices.ContainsFunc(editor.Bindings(), func(b editor.Binding) bool { return slices.Contains(b.Keys, key) })
}

func withoutAlt(msg tea.KeyPressMsg) tea.KeyPressMsg {
	msg.Mod &^= tea.ModAlt
	switch {
	case msg.Mod == tea.ModShift && msg.ShiftedCode != 0:
		msg.Text = string(msg.ShiftedCode)
	case msg.Mod == 0 && msg.Code > ' ' && msg.Code < 0x7f:
		msg.Text = string(msg.Code)
	}
	return msg
}

// bindings is the top screen's table, then the rows that every screen has.
func (u *ui) bindings() []binding {
	if isDialog(u.top()) {
		return u.top().bindings()
	}
	return append(u.top().bindings(), u.everywhere()...)
}

func (u *ui) cramped() bool { return u.width < minWidth || u.height < minHeight }

// room is the size of what a screen draws.
func (u *ui) room() (width, height int) { return max(u.width, minWidth), max(u.height, minHeight) - 3 }

func (u *ui) View() tea.View {
	rows, cursor := u.draw()
	view := tea.NewView(strings.Join(rows, "\n"))
	view.AltScreen = true
	if u.look.ASCII {
		view.Content = toASCII(view.Content)
	}
	if cursor != nil {
		view.Cursor = tea.NewCursor(cursor.x, cursor.y)
	}
	return view
}

func (u *ui) draw() ([]string, *point) {
	if u.cramped() {
		text := fmt.Sprintf("Please make the window at least %dx%d. Your work is kept.", minWidth, minHeight)
		return block(wrap(text, u.width), u.width, u.height), nil
	}
	width, height := u.room()
	full := len(u.stack) - 1
	for isDialog(u.stack[full]) {
		full--
	}
	f := u.stack[full].view(width, height)
	if full < len(u.stack)-1 {
		d := u.top().view(width, height)
		x, y := (width-cells(d.rows[0]))/2, max((height-len(d.rows))/3, 0)
		f.rows, f.cursor, f.status = overlay(f.rows, d.rows, x, y), d.cursor.shift(x, y), d.status
	}
	switch {
	case u.notice != "":
		f.status = u.noticeStyle.on(termtext.Line(u.notice))
	case len(u.waiting) > 0:
		f.status = caution.on(termtext.Line(u.waitingFor + ". Press esc to see."))
	case u.keepFailed != nil:
		f.status = bad.on(termtext.Line("Your draft is not being kept: " + u.keepFailed.Error()))
	}
	keys := u.keys.get(u.epoch, func() string {
		return when(u.deaf == 0, footer(u.bindings(), u.top().typing(), width))
	})
	rows := make([]string, 0, height+3)
	rows = append(rows, spread(" "+bold.on("skills-tui")+"  "+f.title, f.note, width-1))
	return append(append(rows, f.rows...), clip(" "+f.status, width), keys), f.cursor.shift(0, 1)
}
