package agent_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"skills-tui/agent"
	"skills-tui/draft"
)

const fixtures = "../testdata/agents"

func measured() []agent.Profile { return agent.All()[:6] }

func profile(t testing.TB, id agent.ID) agent.Profile {
	t.Helper()
	p, ok := agent.ByID(id)
	if !ok {
		t.Fatalf("no agent %q", id)
	}
	return p
}

func skill(text string) draft.Draft { return draft.New(draft.NewFile(draft.MainFile, text)) }

func readFile(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func records[T any](t testing.TB, name string) []T {
	t.Helper()
	var all []T
	for line := range strings.Lines(readFile(t, fixtures, name)) {
		var record T
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatal(err)
		}
		all = append(all, record)
	}
	return all
}

// oddity is a SKILL.md and what the real agents listed for it: a description,
// then the name when that is not the folder's.
type oddity struct {
	Folder, Text string
	Latin1       bool
	Listed       map[agent.ID][]string
}

func TestOdditiesAreListedAsTheRealAgentsListedThem(t *testing.T) {
	for _, c := range records[oddity](t, "oddities.jsonl") {
		if c.Latin1 {
			c.Text, _ = charmap.ISO8859_1.NewEncoder().String(c.Text)
		}
		for _, p := range measured() {
			v := p.Read(skill(c.Text), c.Folder)
			want, listed := c.Listed[p.ID]
			if got := v.Status != agent.Skipped && !v.Hidden; got != listed {
				t.Errorf("%s in %s: listed = %v, want %v (%s)", c.Folder, p.ID, got, listed, v.Reason)
			} else if want = append(want, c.Folder); listed && (v.Description != want[0] || v.Name != want[1]) {
				t.Errorf("%s in %s: %q: %.80q, want %q: %.80q", c.Folder, p.ID, v.Name, v.Description, want[1], want[0])
			}
		}
	}
}
