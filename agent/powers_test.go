package agent_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skills-tui/agent"
)

const powerful = `---
name: x
description: Text.
allowed-tools: Read, Bash(git add *) Write
hooks:
  PreToolUse:
    - matcher: Bash
      hooks:
        - type: command
          command: ./guard.sh
---
<!-- !` + "`git status`" + ` -->
`

func expectPowers(t *testing.T, powers []agent.Power, want ...string) {
	t.Helper()
	var got []string
	for _, p := range powers {
		got = append(got, fmt.Sprintf("%s %s:%d %s", p.Kind, p.File, p.Line, p.Text))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestPowers(t *testing.T) {
	d := skill(powerful).With("scripts/sum.js", "").With("scripts/README.md", "").With("tool", "#!/bin/sh\n").With("assets/app.js", "")
	expectPowers(t, agent.Powers(d),
		"grant SKILL.md:4 Read", "grant SKILL.md:4 Bash(git add *)", "grant SKILL.md:4 Write",
		"hook SKILL.md:5 PreToolUse Bash: ./guard.sh", "command SKILL.md:12 git status",
		"script scripts/sum.js:0 scripts/sum.js", "script tool:0 tool")
}

func TestPowersThatOnlyALenientAgentSees(t *testing.T) {
	expectPowers(t, agent.Powers(skill("---\ndescription: a --- !`whoami`\n---\n")), "command SKILL.md:2 whoami")
	expectPowers(t, agent.Powers(skill("---\nallowed-tools: *\n---\n")), "grant SKILL.md:2 *")
	expectPowers(t, agent.Powers(skill("---\nallowed-tools: Bash\nx: a --- b\n")), "grant SKILL.md:1 Bash")
	// A backtick left open above the body mustn't hide a command in it.
	expectPowers(t, agent.Powers(skill("---\nx: a ---!`\n---\n!`id`\n"))[1:], "command SKILL.md:4 id")
}

func TestAddedPowersIgnoreMovedLines(t *testing.T) {
	before := skill(powerful).With("scripts/a.sh", "one").With("scripts/b.sh", "two")
	expectPowers(t, agent.AddedPowers(before, before.WithBody("\n\n"+before.Body())))
	after := before.WithBody(before.Body()+"!`git push`\n").With("scripts/b.sh", "changed")
	expectPowers(t, agent.AddedPowers(before, after), "command SKILL.md:13 git push", "script scripts/b.sh:0 scripts/b.sh")
}
