package fsio_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"skills-tui/fsio"
)

// watching returns a function that waits until a reported change leaves these descriptions on disk.
func (m *machine) watching() (until func(descriptions ...string)) {
	places, reports := m.places(), make(chan []string, 100)
	m.must(fsio.Watch(m.Context(), places, func() {
		var descriptions []string
		for _, s := range fsio.Scan(places) {
			descriptions = append(descriptions, s.Description)
		}
		reports <- descriptions
	}))
	return func(want ...string) {
		m.Helper()
		for limit := time.After(20 * time.Second); ; {
			select {
			case got := <-reports:
				if slices.Equal(got, want) {
					return
				}
			case <-limit:
				m.Fatalf("no change was reported that leaves %q", want)
			}
		}
	}
}

const editedSkill = "---\nname: x\ndescription: Edited.\n---\n"

func TestWatchFollowsARootFromBeforeItExistsToAfterItIsReplaced(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	until := m.watching()
	m.skill("~/.config/opencode/skills/group/x")
	until("~/.config/opencode/skills/group/x")
	m.write("~/.config/opencode/skills/group/x/SKILL.md", editedSkill)
	until("Edited.")
	m.must(os.RemoveAll(m.path("~/.config")))
	until()
	m.skill(".agents/skills/x")
	until(".agents/skills/x")
	m.must(os.Rename(m.path(".agents"), m.path("aside")))
	until()
	m.skill(".agents/skills/x")
	until(".agents/skills/x")
	m.write(".agents/skills/x/SKILL.md", editedSkill)
	until("Edited.")
}

func TestWatchFollowsLinksAndRenames(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.link(".claude/skills/x", "../later/x")
	until := m.watching()
	m.skill("../later/x")
	until("../later/x")
	m.write("../later/x/SKILL.md", editedSkill)
	until("Edited.")

	m.skill(".agents/skills/y")
	until("Edited.", ".agents/skills/y")
	m.must(os.Rename(m.path(".agents/skills/y"), m.path(".agents/skills/z")))
	until("Edited.", ".agents/skills/y")
	m.skill(".agents/skills/z")
	until("Edited.", ".agents/skills/z")
}
