package author

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skills-tui/draft"
)

const (
	head  = "=== name ===\nbudget-report\n=== description ===\nBuilds a budget report. Use when the user asks for a budget summary.\n"
	body  = "# Budget report\n\n1. Total each category.\n\n```sh\nwc -l export.csv\n```\n\n2. Check the totals.\n"
	main  = "=== file: SKILL.md ===\n" + body
	end   = "=== end ===\n"
	whole = head + main + end
)

func parse(text string, whole bool) reply { return Job{}.read(text, whole) }

func applied(base draft.Draft, text string) edit {
	e := edit{base: base}
	e.apply(Job{Previous: &base}.read(text, true).sections)
	return e
}

func TestWeakRepliesGiveTheSameDraft(t *testing.T) {
	want := applied(draft.Draft{}, whole).draft
	if want.Name() != "budget-report" || want.Body() != body {
		t.Fatalf("the plain reply gave %+v", want.Spec())
	}
	header := "---\nname: budget-report\ndescription: Builds a budget report. Use when the user asks for a budget summary.\n---\n"
	for name, text := range map[string]string{
		"chatter":                    "Sure! Here it is:\n\n" + whole + "\nTell me if you want changes.",
		"fence around all":           "```text\n" + whole + "```\n",
		"fence and no end":           "Here:\n```\n" + head + main + "```\nEnjoy!\n",
		"fence closed before end":    "```\n" + head + main + "```\n" + end,
		"fence around the body":      head + "=== file: SKILL.md ===\n```markdown\n" + body + "```\n" + end,
		"no end":                     head + strings.TrimSuffix(main, "\n"),
		"end after each section":     strings.Replace(head, "=== desc", end+"=== desc", 1) + end + "Now the body:\n" + main + end,
		"blank lines between":        strings.ReplaceAll(whole, "\n===", "\n\n==="),
		"CRLF":                       strings.ReplaceAll(whole, "\n", "\r\n"),
		"odd markers":                strings.NewReplacer("=== name ===", "  ===NAME===  ", "=== description ===", "**== Description ==**", "=== file: SKILL.md ===", "### ==== File : `./skill.md` ====", end, "===End===").Replace(whole),
		"odd last marker only":       head + main + "=== END ===",
		"bare path":                  head + "=== SKILL.md ===\n" + body + end,
		"value on the marker line":   strings.Replace(whole, "=== name ===\nbudget-report", "=== name: budget-report ===", 1),
		"quoted value":               strings.Replace(whole, "budget-report", `"budget-report"`, 1),
		"think":                      "<think>\n=== name ===\nwrong\n=== file: scripts/x.py ===\n</think>" + whole,
		"think without opening":      "The user wants\n=== file: scripts/x.py ===\nno\n</think>\n" + whole,
		"frontmatter as well":        head + "=== file: SKILL.md ===\n---\nname: other\n---\n" + body + end,
		"frontmatter instead":        "=== file: SKILL.md ===\n" + header + body + end,
		"a SKILL.md and no markers":  "Here:\n````markdown\n" + header + body + "````\nDone.",
		"empty and default sections": head + "=== license ===\nnone\n=== hooks ===\n=== user-invocable ===\ntrue\n=== disable_model_invocation ===\nFalse\n" + main + end,
	} {
		if got := applied(draft.Draft{}, text); !got.draft.Equal(want) || len(got.problems) > 0 {
			t.Errorf("%s: got %+v with problems %v", name, got.draft.Files(), got.problems)
		}
	}
}

func TestUnescapedContentIsKeptWhereItCanBeToldFromMarkers(t *testing.T) {
	for _, file := range []section{
		{marker{kind: fileMarker, name: "scripts/a.sh"}, "cat <<EOF\n=== results ===\n=== Model: small ===\n=== app.log ===\n# === Description ===\nEOF\n"},
		{marker{kind: fileMarker, name: "references/a.md"}, "Title\n=====\n\n=== Summary ===\n\n```\n=== totals ===\n=== Name ===\n```\n<think>\nkept\n</think>\n"},
		{marker{kind: fileMarker, name: "references/a.md"}, "```\n=== end ===\n```\nAfter.\n"},
	} {
		got := applied(draft.Draft{}, "Sure:\n"+head+main+file.marker.String()+"\n"+file.text+end)
		if f, _ := got.draft.File(file.name); f.Data != file.text || len(got.problems) > 0 {
			t.Errorf("%q came back as %q, with %v", file.text, f.Data, got.problems)
		}
	}
}

func TestOwnMarkerLinesSurviveAModelThatDropsTheEscape(t *testing.T) {
	const text = "The format:\n=== name ===\nx\n=== file: scripts/a.py ===\n=== end ===\n"
	base := applied(draft.Draft{}, whole).draft.With("references/format.md", text)
	got := applied(base, "=== file: references/format.md ===\nNew.\n"+text+end).draft
	if !got.Equal(base.With("references/format.md", "New.\n"+text)) {
		t.Errorf("got %+v", got.Files())
	}
}

func awkwardLines() []string {
	return []string{
		"text", "", "  ", "```", "~~~py", "---", "中文", "<think>", "</think>", `\`, "==", "=====", "== Title ==",
		"=== end ===", `\=== end ===`, `\\=== name ===`, "  === FILE: a.md ===", "=== delete: x ===", "# === hooks ===", "a\r",
	}
}

func drawSections(t *rapid.T) []section {
	out := []section{{marker{name: "name", exact: true}, "a-name\n"}}
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"SKILL.md", "scripts/a.py", "references/b c.md"}), 1, 3, rapid.ID).Draw(t, "files") {
		lines := rapid.SliceOfN(rapid.SampledFrom(awkwardLines()), 1, 12).Draw(t, name)
		out = append(out, section{marker{kind: fileMarker, name: name, exact: true}, strings.Join(lines, "\n") + "\n"})
	}
	return out
}

func written(sections []section) string {
	text := ""
	for _, s := range sections {
		text += s.String()
	}
	return text + end
}

func TestAnyContentComesBackFromAnySplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := drawSections(t)
		p := Job{}.parser()
		for text := written(want); text != ""; {
			n := rapid.IntRange(1, min(len(text), 40)).Draw(t, "chunk")
			p.write(text[:n])
			text = text[n:]
		}
		if got := p.finish(true).sections; !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestAnyCutGivesAPrefixMarkedIncomplete(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := drawSections(t)
		text := written(all)
		for cut := range len(text) {
			got := parse(text[:cut], false).sections
			finished := strings.Count("\n"+text[:strings.LastIndexByte(text[:cut], '\n')+1], "\n=== file: ")
			if len(got) < finished || !slices.Equal(got, all[:len(got)]) {
				t.Fatalf("cut at %d gave %q", cut, got)
			}
		}
		cut := text[:rapid.IntRange(1, len(text)).Draw(t, "cut")]
		result, err := Run(t.Context(), Job{Model: script(cutOff(cut)), Request: Request{Idea: "x"}}, nil)
		if err == nil || result.Complete || result.Partial.Replies[0] != cut {
			t.Fatalf("got %+v, %v", result, err)
		}
	})
}

func FuzzReply(f *testing.F) {
	f.Add(whole, 7)
	f.Add("```\n<think>\n</think>"+head+"=== metadata ===\na: [b\n=== delete: x ===\n"+main+"```", 1)
	f.Add(strings.Join(awkwardLines(), "\n"), 3)
	f.Fuzz(func(t *testing.T, text string, size int) {
		p := Job{}.parser()
		for chunk := range slices.Chunk([]byte(text), max(size, 1)) {
			p.write(string(chunk))
		}
		if got, want := p.finish(true).sections, parse(text, true).sections; !slices.Equal(got, want) {
			t.Fatalf("in chunks %q, at once %q", got, want)
		}
		if _, hooks := applied(draft.Draft{}, text).draft.Doc().Field("hooks"); hooks {
			t.Fatal("hooks were taken from a reply")
		}
		file := section{marker{kind: fileMarker, name: "references/a.md", exact: true}, text + "\n"}
		if got := parse(written([]section{file}), true).sections; !slices.Equal(got, []section{file}) {
			t.Fatalf("as content it came back as %q", got)
		}
	})
}

func TestCorpusComesBackByteForByte(t *testing.T) {
	root := os.Getenv("SKILLS_TUI_CORPUS")
	if root == "" {
		t.Skip("set SKILLS_TUI_CORPUS to a folder of skills")
	}
	files, unended := 0, 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !isMarkdown(path) {
			return err
		}
		data, err := os.ReadFile(path)
		text, name := string(data), "references/a.md"
		if files++; text != "" && !strings.HasSuffix(text, "\n") {
			unended++
			text += "\n" // a marker starts its own line, so only a revision can know better
		}
		if got, _ := applied(draft.Draft{}, head+main+written([]section{{marker{kind: fileMarker, name: name}, text}})).draft.File(name); got.Data != text {
			t.Errorf("%s changed in a first draft", path)
		}
		base := applied(draft.Draft{}, whole).draft.With(name, string(data))
		if entry.Name() == draft.MainFile {
			base = draft.New(draft.NewFile(draft.MainFile, string(data)))
		}
		result, runErr := Run(t.Context(), Job{Model: script(echo("", "")), Previous: &base, Note: "x", Check: noChecks}, nil)
		if runErr != nil || !result.Draft.Equal(base) || len(result.Problems) > 0 {
			t.Errorf("%s changed in a revision: %v %v\n%.600s", path, runErr, result.Problems, draft.Unified(draft.Diff(base, result.Draft)))
		}
		return err
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
	t.Logf("%d files, of which %d have no final newline", files, unended)
}

func TestAnyFileSurvivesARevision(t *testing.T) {
	line := rapid.SampledFrom(append(awkwardLines(), bom, "name: x", "```markdown", credential("ddddd"), "[MASKED_SECRET_1]"))
	part := rapid.Custom(func(t *rapid.T) string {
		return line.Draw(t, "line") + rapid.SampledFrom([]string{"\n", "\r\n", ""}).Draw(t, "ending")
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(part, 0, 10).Draw(t, "lines"), "")
		base := applied(draft.Draft{}, whole).draft.WithBody(text).With("scripts/a.sh", text).With("references/a.md", text)
		revised := func(model turn) draft.Draft {
			result, err := Run(t.Context(), Job{Model: script(model), Previous: &base, Note: "x", Check: noChecks}, nil)
			if err != nil {
				t.Fatal(err)
			}
			return result.Draft
		}
		if got := revised(echo("", "")); !got.Equal(base) {
			t.Fatalf("%q became %#v", text, got.Files())
		}
		edited := revised(echo("中文", "new"))
		for _, f := range base.Files() {
			if got := contentOf(edited, f.Path); plain(got) != plain(strings.ReplaceAll(text, "中文", "new")) {
				t.Fatalf("%q became %q in %s", text, got, f.Path)
			}
		}
	})
}
