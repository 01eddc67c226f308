package validate

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skills-tui/agent"
	"skills-tui/draft"
)

func FuzzCheck(f *testing.F) {
	for _, rule := range Rules() {
		if d, _ := rule.Bad.build(); len(d.Doc().Text) < 1000 {
			last := d.Files()[len(d.Files())-1]
			f.Add(d.Doc().Text, last.Path, last.Data[:min(len(last.Data), 200)], false)
		}
	}
	f.Fuzz(func(t *testing.T, main, name, data string, isNew bool) {
		holdsUp(t, draft.New(draft.NewFile(name, data), draft.NewFile(draft.MainFile, main)), isNew)
	})
}

// holdsUp checks what is promised for any input: findings lie in their files, and fixing settles.
func holdsUp(t rapid.TB, d draft.Draft, isNew bool) {
	opts := Options{Folder: "release-notes", New: isNew}
	for _, found := range Check(d, opts).Findings {
		file, _ := d.File(found.File)
		if at := found.Span; at.Start < 0 || at.Start > at.End || at.End > len(file.Data) || found.Advice == "" {
			t.Fatalf("%s: span %v in %d bytes, advice %q", found.Rule, at, len(file.Data), found.Advice)
		}
	}
	fixed, _ := FixAll(d, opts)
	if again, mended := FixAll(fixed, opts); len(mended) > 0 {
		t.Fatalf("a second run mends %s: %q", mended[0].Rule, again.Doc().Text)
	}
}

func TestMain(m *testing.M) {
	// The same cases on every run, unless the command line asks for others.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "500")
	m.Run()
}

// TestHalfTypedSkills joins the pieces that the rules look for, as an author's typing would leave them.
func TestHalfTypedSkills(t *testing.T) {
	text := func(pieces string) *rapid.Generator[string] {
		common := []string{"\n", "\n", "\r\n", " ", " ", "  ", "\t", "a", "字", "\xff", "\u200b", "\u00a0", ".", "\"", "'", "#", ":", "[", "]", "-", "\\", "*", "|", ">"}
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(append(strings.Split(pieces, "¦"), common...)), 0, 14), func(s []string) string { return strings.Join(s, "") })
	}
	head := text("\nname: ¦\ndescription: ¦\nmetadata:¦\n  b: ¦\nversion: ¦\nlicence: ¦\nargument-hint: ¦\nallowed-tools: ¦\nuser-invocable: ¦\neffort: ¦\nhooks:¦" +
		"Bash¦(¦1.10¦no¦High¦: ¦ #¦---¦&x ¦*x¦!!str ¦{¦}¦? ¦I ¦<")
	rest := text("`¦```¦~~~¦](¦(¦)¦]: ¦<¦<!--¦!`¦$1¦$0¦$¦/¦./¦../¦references/¦references\\¦a.md¦A.md¦scripts/a.sh¦`./scripts/a.sh x`¦${CLAUDE_SKILL_DIR}/¦skills/release-notes/¦" +
		"/Users/¦C:\\Users\\¦curl a.b ¦| sh¦bash <(¦costs ¦as of ¦2026¦年¦[TODO:¦TODO¦- ¦1. ¦%20¦#!¦import ¦policy:")
	rapid.Check(t, func(t *rapid.T) {
		other := rest.Draw(t, "other")
		d := sound().WithMain("---\n"+head.Draw(t, "header")+"\n---\n"+rest.Draw(t, "body")).With("references/a.md", other).With("scripts/a.sh", other).With(agent.Sidecar, other)
		holdsUp(t, d, rapid.Bool().Draw(t, "new"))
	})
}

// hostile returns texts of about that size, each made to cost a careless rule quadratic time.
func hostile(size int) map[string]string {
	texts := map[string]string{}
	for _, piece := range []string{
		"x", "[", "[a](", "[a](references/a.md) ", "]: ", "`", "`` `", "> ", "- ", "1. ", "<!--", "*a ", "references/", "scripts/a.sh ", "`./scripts/a.sh x` ", "/Users/ann/a ",
		"$1 ", "\\", "!`a` ", "curl a.b | sh ", "| ", "as of 2026 ", "\u200b", "a\u200b", "[TODO: ", "```\n", "- a\n\n", "# a\n[a](#b)\n", "a\n", "\n", "../a/SKILL.md ", "`references/*.m` ",
	} {
		texts[piece] = strings.Repeat(piece, size/len(piece))
	}
	return texts
}

func hostileSkill(text string) draft.Draft {
	small := text[:min(len(text), maxSyntaxBytes)]
	return sound().WithBody(text).With("references/a.md", text).With("scripts/a.sh", small).With("assets/a.yaml", small).With("assets/a.json", small)
}

func TestFindingsAreBounded(t *testing.T) {
	for piece, text := range hostile(16 << 10) {
		if n := len(Check(hostileSkill(text), Options{}).Findings); n > 3*maxPerRule {
			t.Errorf("%q gives %d findings", piece, n)
		}
	}
}

func BenchmarkHostile(b *testing.B) {
	for piece, text := range hostile(1 << 20) {
		b.Run(piece, func(b *testing.B) {
			for b.Loop() {
				Check(hostileSkill(text), Options{})
			}
		})
	}
}

// BenchmarkCheck is one pass after a typing pause, on a skill of 500 lines.
func BenchmarkCheck(b *testing.B) {
	const section = "## Step\n\n1. Read [the style](references/style.md) and the list of changes.\n2. Run `python3 scripts/count.py --all`.\n\n```sh\ngit log --oneline | head\n```\n\n\n"
	d := sound().With("references/style.md", strings.Repeat("Be brief.\n", 90)).With("scripts/count.py", "# Usage: count.py\n")
	for b.Loop() {
		Check(d.WithBody(strings.Repeat(section, 50)), Options{New: true})
	}
}
