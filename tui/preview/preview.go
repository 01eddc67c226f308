// Package preview shows Markdown beside its source. Rendering happens in a
// command, block by block and only around what is visible, so a key never waits
// for it. Nothing that an agent would read is hidden, and nothing in the text
// reaches the terminal as a control.
package preview

import (
	"math"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// Style suits the preview to a terminal. The zero value is colour on dark.
type Style struct {
	Light   bool
	NoColor bool // headings and code keep their Markdown signs instead
	ASCII   bool // for bullets, bars and rules
}

// look is everything but the text that rendered rows depend on.
type look struct {
	Style
	width  int
	method ansi.Method
}

// request is what a render was asked for.
type request struct {
	text   string
	look   look
	height int
	line   int // to render around, from 0
	piece  int // blocks on from that line's first: an enormous line has many
}

// Preview is a pane of rendered Markdown. Its setters are cheap and render
// nothing: call Render after them, and give every RenderedMsg to Update.
type Preview struct {
	text   string
	first  int
	look   look
	height int

	doc       document
	top       place
	follow    int // source line to keep in view, from 0
	following bool

	asked        request
	sent, landed int // numbers of the last render started and the last accepted
}

// RenderedMsg carries the result of Render.
type RenderedMsg struct {
	to     *Preview
	number int
	doc    document
}

// New returns an empty preview.
func New() *Preview { return &Preview{first: 1, look: look{method: ansi.WcWidth}} }

// SetText changes the Markdown, whose first line has the given number. The old
// rows stay until the new ones arrive.
func (p *Preview) SetText(text string, firstLine int) { p.text, p.first = text, firstLine }

// Reset changes to another document: blank, at the top, earlier renders dropped.
func (p *Preview) Reset(text string, firstLine int) {
	*p = Preview{text: text, first: firstLine, look: p.look, height: p.height, sent: p.sent, landed: p.sent}
}

// SetSize sets the size in cells.
func (p *Preview) SetSize(width, height int) {
	p.look.width, p.height = max(width, 0), max(height, 0)
	p.settle()
}

// SetStyle changes colours and signs.
func (p *Preview) SetStyle(s Style) { p.look.Style = s }

// SetWidthMethod must be told how the renderer measures text.
func (p *Preview) SetWidthMethod(m ansi.Method) { p.look.method = m }

// Follow keeps a source line in view until the user scrolls. The view holds
// still for as long as the line is in it.
func (p *Preview) Follow(line int) {
	p.follow, p.following = max(line-p.first, 0), true
	p.settle()
}

// Scroll moves down by n rows, or up when n is negative.
func (p *Preview) Scroll(n int) {
	p.top, _ = p.doc.step(p.top, n)
	p.following = false
	p.settle()
}

// Browse scrolls for a key and reports whether it was one of the scrolling keys.
func (p *Preview) Browse(msg tea.KeyPressMsg) bool {
	switch msg.String() {
	case "up", "k":
		p.Scroll(-1)
	case "down", "j":
		p.Scroll(1)
	case "pgup":
		p.Scroll(-max(p.height-1, 1))
	case "pgdown", "space":
		p.Scroll(max(p.height-1, 1))
	case "home", "g", "ctrl+home":
		p.Follow(0)
	case "end", "G", "ctrl+end":
		p.Follow(math.MaxInt32)
	default:
		return false
	}
	return true
}

// Line is the number of the source line at the top of the pane.
func (p *Preview) Line() int { return p.first + p.doc.lineAt(p.top) }

// Render returns the command that brings the pane up to date, or nil when it
// is, or soon will be. The command may be run anywhere.
func (p *Preview) Render() tea.Cmd {
	want := request{text: p.text, look: p.look, height: p.height, line: p.doc.lineAt(p.top)}
	at := p.top
	if p.following {
		at, want.line = p.doc.placeOf(p.follow), p.follow
	} else if p.doc.text == want.text && p.doc.look == want.look {
		want.piece = at.block - p.doc.blockOf(want.line)
	}
	current := p.doc.text == want.text && p.doc.look == want.look && p.doc.covers(at, 2*want.height)
	if current {
		p.asked, p.landed = request{}, p.sent // whatever is still running is out of date
		return nil
	}
	if want == p.asked || want.look.width == 0 || want.height == 0 {
		return nil
	}
	p.asked = want
	p.sent++
	msg, old := RenderedMsg{to: p, number: p.sent}, p.doc
	return func() tea.Msg {
		msg.doc = old.render(want)
		return msg
	}
}

// Update takes a finished render, unless a later one came first or it is for
// another preview. It returns Render's command if the view has moved meanwhile.
func (p *Preview) Update(msg RenderedMsg) tea.Cmd {
	if msg.to != p || msg.number <= p.landed {
		return nil
	}
	p.landed = msg.number
	if msg.number == p.sent {
		p.asked = request{}
	}
	if msg.doc.look == p.look {
		p.top, p.doc = msg.doc.carry(p.doc, p.top), msg.doc
		p.settle()
	}
	if msg.number < p.sent || msg.doc.text != p.text {
		return nil // the host decides when typing has paused
	}
	return p.Render()
}

// Rows draws exactly height rows of exactly width cells.
func (p *Preview) Rows() []string {
	rows := make([]string, p.height)
	blank := strings.Repeat(" ", p.look.width)
	at, more := p.top, p.doc.has(p.top)
	for y := range rows {
		if !more {
			rows[y] = blank
			continue
		}
		rows[y] = p.doc.blocks[at.block].rows[at.row].text
		if p.doc.look != p.look {
			rows[y] = p.look.fit(rows[y]) // resized, and not yet rendered again
		}
		var moved int
		at, moved = p.doc.step(at, 1)
		more = moved == 1
	}
	return rows
}

// settle brings the followed line into view and leaves no rows unused.
func (p *Preview) settle() {
	last := max(p.height-1, 0)
	if at := p.doc.placeOf(p.follow); p.following && p.doc.has(at) {
		bottom, _ := p.doc.step(p.top, last)
		if !p.doc.has(p.top) || at.before(p.top) || bottom.before(at) {
			p.top, _ = p.doc.step(at, -p.height/3)
		}
	}
	if end, below := p.doc.step(p.top, last); below < last && end.block == len(p.doc.blocks)-1 {
		p.top, _ = p.doc.step(p.top, below-last)
	}
}
