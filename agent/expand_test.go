package agent_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"skills-tui/agent"
	"skills-tui/draft"
)

// echoed stands in for running the recorded cases' commands, which only echo.
func echoed(text string) string {
	return regexp.MustCompile(`\[output of: [^\]]*\]`).ReplaceAllStringFunc(text, func(mark string) string {
		return strings.ReplaceAll(mark[len("[output of: "):len(mark)-1], "echo ", "")
	})
}

func TestExpandEqualsClaudeCodeOnTheWrittenCases(t *testing.T) {
	for _, name := range []string{"subst", "bang"} {
		typed, want, _ := strings.Cut(readFile(t, fixtures, "body", name+".claude.txt"), "\n")
		d := skill(readFile(t, fixtures, "body", name, "SKILL.md"))
		got := profile(t, agent.Claude).ExpandIn(d, strings.TrimPrefix(typed, "/"+name), "PROJECT/.claude/skills/"+name, "PROJECT")
		_, got, _ = strings.Cut(strings.ReplaceAll(echoed(got), "[session ID]", "ID"), "\n\n")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// expansion is a generated body, and what the real Claude Code sent for it.
type expansion struct{ Fields, Args, Body, Sent string }

func TestExpandEqualsClaudeCodeOnGeneratedCases(t *testing.T) {
	for _, c := range records[expansion](t, "expansions.jsonl") {
		d := skill("---\nname: s\ndescription: T.\n" + c.Fields + "---\n" + c.Body)
		got := echoed(profile(t, agent.Claude).ExpandIn(d, c.Args, "PROJECT/.claude/skills/s", "PROJECT"))
		if diff := cmp.Diff(c.Sent, got); diff != "" {
			t.Errorf("with %q (-want +got):\n%s", c.Args, diff)
		}
	}
}

func TestExpandInTheOtherAgents(t *testing.T) {
	const header, base = "---\nname: s\ndescription: T.\n---\n", "\n\nBase directory for this skill: d\n"
	for _, c := range []struct {
		id               agent.ID
		body, args, want string
	}{
		{agent.OpenCode, "$0|$1|$2", `a "b c" d`, "undefined|a|b c d" + base},
		{agent.OpenCode, `$3|\$1|$ARGUMENTS[1]`, "a", `|\a|a[1]` + base},
		{agent.OpenCode, "k=!`ls $1`\n```!\npwd\n```", "a", "k=[output of: ls a]\n```!\npwd\n```" + base},
		{agent.OpenCode, "none", "a b", "base directory.\n\na b"},
		{agent.Pi, "$1 !`ls`\n", "a", "\n\n$1 !`ls`\n</skill>\n\na"},
		{agent.Codex, "$1", "a", filepath.Join("d", "SKILL.md") + "</path>\n" + header + "$1\n</skill>"},
		{agent.Gemini, "$ARGUMENTS", "a", "$ARGUMENTS"},
	} {
		if got := profile(t, c.id).Expand(skill(header+c.body), c.args, "d"); !strings.Contains(got, c.want) {
			t.Errorf("%s on %q: %q lacks %q", c.id, c.body, got, c.want)
		}
	}
}

func TestJoinedArgumentsArriveOneByOne(t *testing.T) {
	claude := profile(t, agent.Claude)
	rapid.Check(t, func(t *rapid.T) {
		args := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("ab \t\n\"'\\$1字\u3000")), 0, 5, -1), 3, 3).Draw(t, "args")
		got := claude.Expand(skill("<$0|$1|$2>"), agent.JoinArguments(args), "")
		if want := "<" + strings.Join(args, "|") + ">"; !strings.HasSuffix(got, want) {
			t.Fatalf("%q, want %q", got, want)
		}
	})
}

func TestCommandsSayWhoRunsThem(t *testing.T) {
	const body = "!`both`\n\nk=!`one`\n\n```!\nblock\n```\n\nWow! `not this`"
	var got []string
	for _, c := range agent.Commands(body) {
		got = append(got, fmt.Sprint(c.Text, " ", c.Span.Of(body) != c.Text, c.Block, c.Agents))
	}
	if want := []string{"both true false [claude opencode]", "one true false [opencode]", "block true true [claude]"}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestPlaceholdersLeaveAmountsAndEscapes(t *testing.T) {
	const body = `$1 $1.50 US$2 \$3 $1,000 $who $whom $ARGUMENTS[2] awk '{print $1}' awk '{print $4;}'`
	var got []string
	for _, p := range agent.Placeholders(body, []string{"who"}) {
		got = append(got, p.Span.Of(body))
	}
	if want := []string{"$1", "$who", "$ARGUMENTS[2]", "$4"}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}

func FuzzExpand(f *testing.F) {
	for _, c := range records[expansion](f, "expansions.jsonl")[:10] {
		f.Add(c.Body, c.Args)
	}
	f.Fuzz(func(t *testing.T, body, args string) {
		d := skill("---\nname: s\ndescription: T.\narguments: a a-b\n---\n" + body)
		for _, p := range agent.All() {
			got := p.Expand(d, args, "d")
			main, _ := d.Main()
			if plain := strings.TrimSpace(body); !strings.ContainsAny(body+args, "$!\r") && main.Kind == draft.Text && !strings.Contains(got, plain) {
				t.Errorf("%s lost part of %q: %q", p.ID, plain, got)
			}
		}
		end := 0
		for _, p := range agent.Placeholders(body, []string{"a", "a-b"}) {
			if p.Span.Start < end || !strings.HasPrefix(p.Span.Of(body), "$") {
				t.Errorf("%+v is out of order, or no placeholder", p)
			}
			end = p.Span.End
		}
		for _, c := range agent.Commands(body) {
			if !strings.Contains(c.Span.Of(body), c.Text) {
				t.Errorf("%+v is not in its span", c)
			}
		}
	})
}
