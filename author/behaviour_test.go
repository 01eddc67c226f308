package author

import (
	"strings"
	"testing"

	"skills-tui/draft"
)

const ownHeader = "---\nname: a # ours\nallowed-tools:\n  - Read\n  - Bash(git add *)\npaths: '*.go, *.{c,h}'\neffort: low\n---\nBody\n"

func mustApply(t *testing.T, d draft.Draft, change func(*Behaviour)) draft.Draft {
	t.Helper()
	b := BehaviourOf(d)
	change(&b)
	out, err := b.Apply(d)
	if err != nil || BehaviourOf(out) != b {
		t.Fatalf("applied %+v, read %+v, %v", b, BehaviourOf(out), err)
	}
	return out
}

func TestApplyChangesOnlyWhatDiffers(t *testing.T) {
	d := draft.New(draft.NewFile(draft.MainFile, ownHeader))
	if got, want := BehaviourOf(d), (Behaviour{Invoker: Both, AllowedTools: "Read Bash(git add *)", Paths: "*.go, *.{c,h}", Effort: "low"}); got != want {
		t.Errorf("got %+v", got)
	}
	got := mustApply(t, d, func(b *Behaviour) { b.Effort, b.ArgumentHint, b.Invoker = "", "[a] [b]", OnlyModel })
	if want := strings.Replace(ownHeader, "effort: low\n", "user-invocable: false\nargument-hint: \"[a] [b]\"\n", 1); !got.Equal(d.WithMain(want)) {
		t.Errorf("got %+v", got.Files())
	}
}

func TestCodexPolicyFollowsOnlyTheUser(t *testing.T) {
	bare := draft.New(draft.NewFile(draft.MainFile, ownHeader))
	for _, d := range []draft.Draft{
		bare,
		bare.With(codexFile, "# ours\r\ninterface:\r\n  display_name: A\r\n"),
		bare.With(codexFile, "policy:\n  products: [codex] # ours\ninterface: {}\n"),
	} {
		on := mustApply(t, d, func(b *Behaviour) { b.Invoker = OnlyUser })
		wantIn(t, contentOf(on, codexFile), "\n  allow_implicit_invocation: false")
		if off := mustApply(t, on, func(b *Behaviour) { b.Invoker = Both }); !off.Equal(d) {
			t.Errorf("%+v became %+v", d.Files(), off.Files())
		}
	}
	broken := bare.With(codexFile, "policy: [")
	if got, err := (Behaviour{Invoker: OnlyUser}).Apply(broken); err == nil || !got.Equal(broken) {
		t.Errorf("a broken file gave %+v, %v", got.Files(), err)
	}
}
