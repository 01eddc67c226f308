package tui

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"skills-tui/tui/editor"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md")

func TestKeysPage(t *testing.T) {
	t.Parallel()
	const path, marker = "../docs/keys.md", "-->\n"
	var mu sync.Mutex
	tables := map[string][]string{}
	concurrently(t, scenes(), func(t *testing.T, s scene) {
		d := newDriver(t, sceneFiles(""), sceneModel(""))
		d.play(s)
		mu.Lock()
		defer mu.Unlock()
		tables[s.name] = keyRows(d.u.top().bindings(), d.u.top().typing())
		tables["everywhere"] = keyRows(d.u.everywhere(), false)
	})
	moving := keyRows(movement(nil, nil), false)
	var page strings.Builder
	section := func(title string, rows []string, shared ...[]string) {
		known := slices.Concat(shared...)
		rows = slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return slices.Contains(known, row) })
		fmt.Fprintf(&page, "\n%s\n\n| Keys | Action |\n|---|---|\n%s", title, strings.Join(rows, ""))
	}
	general := slices.Concat(tables["everywhere"], moving, keyRows(movement(nil, nil), true))
	section("## On every screen", tables["everywhere"])
	section("## In any list or long text", moving)
	for _, s := range []struct{ title, scene, within string }{
		{"## Describe", "Describe, browsing", ""},
		{"### Material", "Material", ""},
		{"## Generate", "Generate", ""},
		{"### After a failure", "Generate, after a failure", ""},
		{"## Review", "Review", ""},
		{"### In Preview", "Preview", "Review"},
		{"### In Files", "Files", "Review"},
		{"### In Diff", "Diff", "Review"},
		{"### In Agent", "Agent", "Review"},
		{"### In History", "History", "Review"},
		{"### In Checks", "Checks", "Review"},
		{"### Request changes", "Request changes", ""},
		{"## Saved", "Saved", ""},
		{"## Library", "Library", ""},
		{"### While filtering", "Library, filtering", ""},
		{"## Trigger test", "Trigger test", ""},
		{"### Search for a better description", "Improve", ""},
		{"## Try it", "Try it", ""},
		{"### While typing a prompt", "Try it, typing", ""},
		{"## Forms", "Forms", ""},
	} {
		section(s.title, tables[s.scene], general, tables[s.within])
	}
	section("## Editor\n\nIn the source, and in every text field, while typing.", editorRows(editor.Bindings()))
	section("### In the source while browsing", editorRows(editor.BrowseBindings()))

	data, err := os.ReadFile(path)
	if err != nil || t.Failed() {
		t.Fatal(err)
	}
	intro, have, _ := strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), marker)
	if *update {
		if err := os.WriteFile(path, []byte(intro+marker+page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if have != page.String() {
		t.Error("docs/keys.md is not what the key tables say; rewrite it with: go test ./tui -run TestKeysPage -update")
	}
}

func keyRows(table []binding, typing bool) (rows []string) {
	for _, b := range table {
		if row := keyRow(b.usable(typing), b.label); !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	return rows
}

func editorRows(table []editor.Binding) (rows []string) {
	for _, b := range table {
		rows = append(rows, keyRow(b.Keys, b.Label))
	}
	return rows
}

func keyRow(keys []string, label string) string {
	named := when(len(keys) > 0, "`"+strings.Join(keys, "`, `")+"`")
	return "| " + cmp.Or(named, "(palette)") + " | " + strings.ReplaceAll(label, "$", `\$`) + " |\n"
}
