// Command baseline is an empty Bubble Tea program that links the same libraries
// as skills-tui. Its first frame is the floor that start-up is measured against.
package main

import (
	"log"

	tea "charm.land/bubbletea/v2"

	_ "charm.land/glamour/v2"
	_ "charm.land/huh/v2"
	_ "github.com/openai/openai-go/v3"
	_ "github.com/spf13/cobra"
	_ "github.com/yuin/goldmark"
	_ "gopkg.in/yaml.v3"
	_ "mvdan.cc/sh/v3/syntax"
)

type empty struct{}

func (empty) Init() tea.Cmd { return nil }

func (e empty) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if _, pressed := msg.(tea.KeyPressMsg); pressed {
		return e, tea.Quit
	}
	return e, nil
}

func (empty) View() tea.View { return tea.View{Content: "READY", AltScreen: true} }

func main() {
	if _, err := tea.NewProgram(empty{}, tea.WithFPS(120)).Run(); err != nil {
		log.Fatal(err)
	}
}
