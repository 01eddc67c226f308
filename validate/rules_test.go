package validate

import (
	"slices"
	"strings"
	"testing"

	"skills-tui/agent"
	"skills-tui/draft"
)

func sound() draft.Draft {
	return draft.New(draft.NewFile(draft.MainFile, exampleHeader+"\n1. Group the changes by kind.\n"))
}

func (e Example) build() (draft.Draft, Options) {
	opts := e.options
	opts.Folder = "release-notes"
	return e.change(sound()), opts
}

func of(rule string, d draft.Draft, opts Options) []Finding {
	return slices.DeleteFunc(Check(d, opts).Findings, func(f Finding) bool { return f.Rule != rule })
}

func TestSoundSkillHasNoFinding(t *testing.T) {
	for _, opts := range []Options{{}, {New: true}} {
		if found := Check(sound(), opts).Findings; len(found) > 0 {
			t.Errorf("%+v: %v", opts, found)
		}
	}
}

func TestEveryRuleByItsExamples(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range Rules() {
		t.Run(rule.ID, func(t *testing.T) {
			if seen[rule.ID] || rule.Summary == "" || rule.Why == "" {
				t.Error("a rule needs an ID of its own, a summary and a reason")
			}
			seen[rule.ID] = true
			good, opts := rule.Good.build()
			if found := of(rule.ID, good, opts); len(found) > 0 {
				t.Errorf("the good example gives %q", found[0].Message)
			}
			bad, opts := rule.Bad.build()
			found := of(rule.ID, bad, opts)
			if len(found) != 1 {
				t.Fatalf("the bad example gives %v, want one finding", found)
			}
			f := found[0]
			if len(f.Message) > 72 || f.Advice == "" || strings.Contains(f.Text(), "%!") {
				t.Errorf("want a short message and advice, got %q", f.Text())
			}
			if (f.Fix != nil) != rule.Fixable {
				t.Fatalf("Fixable is %v, but the fix is %v", rule.Fixable, f.Fix)
			}
			if f.Fix != nil {
				checkFix(t, bad, opts, f)
			}
		})
	}
}

func checkFix(t *testing.T, bad draft.Draft, opts Options, f Finding) {
	t.Helper()
	fixed, err := Apply(bad, f)
	if err != nil {
		t.Fatal(err)
	}
	if left := of(f.Rule, fixed, opts); len(left) > 0 {
		t.Errorf("after the fix: %q", left[0].Message)
	}
	if added := Introduced(Check(bad, opts).Findings, Check(fixed, opts).Findings); len(added) > 0 {
		t.Errorf("the fix brings %q", added[0].Message)
	}
	if again, mended := FixAll(fixed, opts); !again.Equal(fixed) {
		t.Errorf("a second run mends %q", mended[0].Message)
	}
	if _, err := Apply(fixed, f); err == nil {
		t.Error("the fix applies twice")
	}
	// These are about a whole file. Every other fix keeps to the line of its finding.
	if oneOf(f.Rule, "skill-file|encoding|script-crlf") {
		return
	}
	before, _ := bad.File(f.File)
	after, _ := fixed.File(f.File)
	line := lineAt(before.Data, f.Span.Start)
	rest := strings.TrimPrefix(before.Data[line.End:], "\n")
	if !strings.HasPrefix(after.Data, before.Data[:line.Start]) || !strings.HasSuffix(after.Data, rest) || !fixed.Without(f.File).Equal(bad.Without(f.File)) {
		t.Errorf("the fix reaches beyond line %d:\n%s", f.Line, after.Data)
	}
}

func TestCausesNameRealRules(t *testing.T) {
	for _, cause := range []agent.Cause{
		agent.CauseNoFile, agent.CauseLink, agent.CauseNested, agent.CauseSize, agent.CauseBOM, agent.CauseYAML, agent.CauseDuplicate, agent.CauseComment,
		agent.CauseMissing, agent.CauseType, agent.CauseLength, agent.CauseName, agent.CauseReserved, agent.CauseFolder, agent.CauseAngle, agent.CauseUnknownKey,
	} {
		for id := range strings.SplitSeq(explains(cause), "|") {
			if _, ok := RuleByID(id); !ok {
				t.Errorf("%s is explained by %q, which is no rule", cause, id)
			}
		}
	}
}
