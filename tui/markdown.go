package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"skills-tui/tui/preview"
)

// markdown is a preview that renders only while it is in sight.
type markdown struct {
	*preview.Preview
	u *ui
}

func (u *ui) newMarkdown() markdown { return markdown{preview.New(), u} }

// SetText previews a text's first 50,000 lines. Parsing a million blocks would take gigabytes.
func (m markdown) SetText(text string, firstLine int) {
	lines, end := 0, 0
	for line := range strings.Lines(text) {
		if lines++; lines > 50_000 {
			text = text[:end] + "\n*The preview stops at 50,000 lines.*\n"
			break
		}
		end += len(line)
	}
	m.Preview.SetText(text, firstLine)
}

// render starts what it takes to fill a pane of this size.
func (m markdown) render(width, height int) tea.Cmd {
	m.SetStyle(m.u.look)
	m.SetWidthMethod(m.u.widthMethod)
	m.SetSize(max(width, 1), max(height, 1))
	return m.deliver(m.Render())
}

func (m markdown) deliver(render tea.Cmd) tea.Cmd {
	if render == nil {
		return nil
	}
	return func() tea.Msg {
		rendered, _ := render().(preview.RenderedMsg)
		return step(func() tea.Cmd { return m.deliver(m.Update(rendered)) })
	}
}

func (m markdown) bindings() []binding {
	return movement(m.Scroll, func() int { return len(m.Rows()) })
}
