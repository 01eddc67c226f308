package tui

import tea "charm.land/bubbletea/v2"

type proof struct{}

func (r *review) openTriggers() tea.Cmd { return nil }
func (r *review) openTrial() tea.Cmd    { return nil }
