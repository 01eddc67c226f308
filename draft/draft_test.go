package draft

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// awkward draws text full of what YAML and terminals give a meaning to.
func awkward() *rapid.Generator[string] {
	piece := rapid.SampledFrom([]string{"a", "word ", ": ", " #", "---", "-", `"`, "'", `\`, "\n", "\r\n", "\t", "中文", "😀", "é",
		"[", "{", "*", "&", "|", "null", "1.0", "\x1b", "\u0085", "\u2028", "\ufeff", "  "})
	return rapid.Map(rapid.SliceOfN(piece, 0, 12), func(p []string) string { return strings.Join(p, "") })
}

// written draws a value as people write them, with what a parser reads.
func written() *rapid.Generator[[2]string] {
	return rapid.SampledFrom([][2]string{
		{" plain 中文 text", "plain 中文 text"}, {"   spaced", "spaced"}, {` "say \"x\": y"`, `say "x": y`}, {" 'it''s'", "it's"},
		{" one\n  two", "one two"}, {"\n  below", "below"}, {" >\n  one\n  two", "one two\n"}, {" |-\n  a\n\n  # b", "a\n\n# b"},
		{" \"one\n  two\"", "one two"}, {` "a\/b \\/ c?"`, `a/b \/ c?`}, {` a\/b?`, `a\/b?`}, {" [file?]", ""},
		{" !!str 12", "12"}, {"", ""}, {" >-", ""}, {" [a, [b], {c: d}]", ""},
		{"\n  - a\n  - b", ""}, {"\n- a\n- k: v", ""}, {"\n  k: v\n  l:\n    m: n", ""}, {" []", ""},
	})
}

func TestSettingAFieldChangesOnlyItsValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		var entries, meant []string
		for i := range rapid.IntRange(1, 4).Draw(t, "fields") {
			w := written().Draw(t, "value")
			comment := rapid.SampledFrom([]string{"", "\n", "# note\n"}).Draw(t, "comment")
			entries = append(entries, strings.ReplaceAll(fmt.Sprintf("%sk%d:%s\n", comment, i, w[0]), "\n", newline))
			meant = append(meant, w[1])
		}
		head := rapid.SampledFrom([]string{"", bom}).Draw(t, "bom") + "---" + newline
		tail := "---" + newline + awkward().Draw(t, "body")
		d := New(NewFile(MainFile, head+strings.Join(entries, "")+tail))

		i := rapid.IntRange(0, len(entries)-1).Draw(t, "which")
		key, value := fmt.Sprint("k", i), awkward().Draw(t, "new")
		if got := d.Doc().Scalar(key); got != meant[i] {
			t.Fatalf("read %q, want %q", got, meant[i])
		}
		set, err := d.Set(key, String(value))
		if err != nil {
			t.Fatal(err)
		}
		before := head + strings.Join(entries[:i], "") + entries[i][:strings.Index(entries[i], ":")+1]
		after := newline + strings.Join(entries[i+1:], "") + tail
		if text := set.Doc().Text; !strings.HasPrefix(text, before) || !strings.HasSuffix(text, after) || set.Doc().Scalar(key) != value {
			t.Fatalf("got %q", text)
		}
		unset, err := d.Unset(key)
		if want := strings.TrimSuffix(before, key+":") + after[len(newline):]; err != nil || unset.Doc().Text != want {
			t.Fatalf("without %s: %q, %v", key, unset.Doc().Text, err)
		}
	})
}

func TestSpecRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := func(label string) string { return awkward().Draw(t, label) }
		spec := Spec{
			Name: text("name"), Description: OneLine(text("description")), License: text("licence"), Body: text("body"),
			Metadata: map[string]any{text("key"): text("value")},
			Fields:   map[string]any{"x": []any{text("item"), true, map[string]any{"y": json.Number("1.5")}}},
			Files:    []SpecFile{{"scripts/a.py", text("file")}},
		}
		d, err := FromSpec(spec)
		if err != nil {
			t.Fatal(err)
		}
		if header := d.Doc().Header.Of(d.Doc().Text); strings.Contains(header, "---") {
			t.Fatalf("dashes in %q", header)
		}
		want, _ := json.Marshal(spec)
		if got, _ := json.Marshal(d.Spec()); string(got) != string(want) {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
	})
}

func TestSettingAMappingKeepsItsComments(t *testing.T) {
	got, err := SetYAML("a:\n  # why\n  keep: 1 # one\n  drop: x\n  edit: old\nb: 2", "a",
		Map(Field{Key: "keep", Value: Int(1)}, Field{Key: "edit", Value: String("new")}, Field{Key: "add", Value: Bool(true)}))
	if want := "a:\n  # why\n  keep: 1 # one\n  edit: \"new\"\n  add: true\nb: 2"; err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBrokenHeaders(t *testing.T) {
	bomb := "a: &a [x,x,x,x,x,x,x,x,x]\n"
	for c := 'b'; c < 'z'; c++ {
		bomb += fmt.Sprintf("%c: &%c [%s]\n", c, c, strings.Repeat("*"+string(c-1)+",", 9))
	}
	for _, c := range []struct {
		text  string
		state State
		line  int
		name  string
	}{
		{"# Title\n", HeaderMissing, 0, ""},
		{"\n---\nname: a\n---\n", HeaderMisplaced, 0, "a"},
		{"---\nname: a\n", HeaderUnclosed, 0, ""},
		{"---\n- a\n---\n", HeaderNotMap, 0, ""},
		{"---\nname: a\ndescription: Use when: asked\n---\n", HeaderInvalid, 3, "a"},
		{"---\nname: a\nx: 1\nhint: [a] [b]\n---\n", HeaderInvalid, 4, "a"},
		{"---\nmetadata:\n  a: 1\n  b: 2\n c: 3\nname: a\n---\n", HeaderInvalid, 5, "a"},
		{"---\nx: \"open\nname: a\n---\n", HeaderInvalid, 2, "a"},
		{"---\n" + bomb + "---\n", HeaderTooLarge, 2, ""},
		{"---\na: &a [*a]\n---\n", HeaderTooLarge, 2, ""},
	} {
		doc, line := Parse(c.text), 0
		if doc.Fault != nil {
			line, _ = Position(c.text, doc.Fault.Offset)
		}
		if doc.State != c.state || line != c.line || doc.Scalar("name") != c.name {
			t.Errorf("%.60q: state %d, line %d, name %q", c.text, doc.State, line, doc.Scalar("name"))
		}
	}
}

func TestDiffPickAndMerge(t *testing.T) {
	lines := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\r\n", "d\n", "e\n", "f"}), 0, 30),
		func(l []string) string { return strings.Join(l, "") })
	drafts := rapid.Custom(func(t *rapid.T) Draft {
		return New(NewFile(MainFile, lines.Draw(t, "main")), NewFile(rapid.SampledFrom([]string{"x", "y"}).Draw(t, "path"), lines.Draw(t, "extra")))
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := drafts.Draw(t, "a"), drafts.Draw(t, "b")
		if !Pick(a, Diff(a, b), func(int, int) bool { return true }).Equal(b) || !Pick(a, Diff(a, b), func(int, int) bool { return false }).Equal(a) {
			t.Fatal("all hunks must give b, and none a")
		}
		if merged, conflicts := Merge(a, a, b); !merged.Equal(b) || conflicts != nil {
			t.Fatal("an unedited draft must take every change")
		}
	})
	of := func(s string) Draft { return New(NewFile(MainFile, s)) }
	merged, conflicts := Merge(of("1\n2\n3\n4\n5\n"), of("mine\n2\n3\n4\n5\n"), of("theirs\n2\n3\n4\nnew\n"))
	if got := merged.Doc().Text; got != "mine\n2\n3\n4\nnew\n" || len(conflicts) != 1 {
		t.Errorf("merged %q with conflicts %v", got, conflicts)
	}
}

func ExampleFromSpec() {
	d, _ := FromSpec(Spec{Name: "release-notes", Description: "Drafts notes: short --- plain.", Body: "# Release notes\n"})
	d, _ = d.Set("license", String("MIT"))
	fmt.Print(d.Doc().Text)
	// Output:
	// ---
	// name: "release-notes"
	// description: "Drafts notes: short \x2d\x2d\x2d plain."
	// license: "MIT"
	// ---
	// # Release notes
}
