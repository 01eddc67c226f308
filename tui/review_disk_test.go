package tui_test

import (
	"strings"
	"testing"
)

func TestAChangeOnDiskIsReloadedOrAskedAbout(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	term := m.editNotes(notesHeader + notesBody)
	m.write(notesFile, notesHeader+notesBody+"Reloaded.\n")
	term.WaitFor("10 Reloaded.")

	term.Type("\rMine ")
	term.WaitFor("Mine # Release")
	m.write(notesFile, notesHeader+notesBody+"Theirs.\n")
	term.WaitFor("SKILL.md changed on disk too")
	term.Type("and more ")
	term.Press("esc")
	term.WaitFor("Changed on disk while you edited", "+ Mine and more #", "b keep both")
	term.Press("b")
	m.saveExpecting(term, notesFile, notesHeader+"Mine and more "+notesBody+"Theirs.\n")
}

func TestTwoTerminalsNeverOverwriteEachOther(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	one, two := m.editNotes(notesHeader+notesBody), m.start("edit", "release-notes")
	two.WaitFor("enter edit")
	one.Type("\rOne ")
	two.Type("\rTwo ")
	stopTyping(two)
	m.saveExpecting(one, notesFile, notesHeader+"One "+notesBody)

	two.WaitFor("- One # Release", "+ Two # Release", "m keep mine")
	two.Press("enter") // decide later
	two.WaitGone("keep mine")
	two.Press("s")
	two.WaitFor("m keep mine")
	if !strings.Contains(m.read(notesFile), "One ") {
		t.Fatal("the second terminal overwrote the first")
	}
	two.Press("m")
	m.saveExpecting(two, notesFile, notesHeader+"Two "+notesBody)
	one.WaitFor("Two # Release")
}
