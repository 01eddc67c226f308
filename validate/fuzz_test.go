package validate

import (
	"strings"
	"testing"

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
		d := draft.New(draft.NewFile(name, data), draft.NewFile(draft.MainFile, main))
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
		if d.Doc().State == draft.HeaderOK && fixed.Doc().State != draft.HeaderOK && wideEncoding(main) == nil {
			t.Fatalf("the fixes broke the frontmatter: %q", fixed.Doc().Text)
		}
	})
}

// hostile returns texts of about that size, each made to cost a careless rule quadratic time.
func hostile(size int) map[string]string {
	texts := map[string]string{}
	for _, piece := range []string{
		"x", "[", "[a](", "[a](references/a.md) ", "]: ", "`", "`` `", "> ", "- ", "1. ", "<!--", "*a ", "references/", "scripts/a.sh ", "`./scripts/a.sh x` ", "/Users/ann/a ",
		"$1 ", "\\", "!`a` ", "curl a.b | sh ", "| ", "as of 2026 ", "\u200b", "a\u200b", "[TODO: ", "```\n", "- a\n\n", "# a\n[a](#b)\n", "a\n", "../a/SKILL.md ", "`references/*.m` ",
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
