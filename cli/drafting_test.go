package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"skills-tui/fsio"
	"skills-tui/provider/providertest"
	"skills-tui/workflow"
)

func TestDrafting(t *testing.T) {
	runScripts(t, "drafting", scriptCommands{
		"serve": serveReplies, "sent": printSent, "flatten": flattenJSON, "kept": printKept, "recode": recode, "harmless": harmlessOutput,
	})
}

// serveReplies starts the model. Each argument answers one request: FILE, cut:FILE or STATUS:FILE.
// In a file, <ESC> stands for a sample of what must never reach a terminal.
func serveReplies(ts *testscript.TestScript, _ bool, args []string) {
	requests := ts.MkAbs(ts.Getenv("WORK") + "/requests.txt")
	ts.Check(os.WriteFile(requests, nil, 0o600))
	var handlers []providertest.Handler
	for _, arg := range args {
		how, file, special := strings.Cut(arg, ":")
		if !special {
			file = arg
		}
		text := strings.ReplaceAll(ts.ReadFile(ts.Getenv("WORK")+"/"+file), "<ESC>", controls)
		answer := providertest.Say(text)
		if status, err := strconv.Atoi(how); err == nil {
			answer = providertest.Fail(status, text)
		} else if special {
			answer = providertest.CutOff(text)
		}
		handlers = append(handlers, func(w *providertest.Response, r providertest.Request) {
			before, _ := os.ReadFile(requests)
			_ = os.WriteFile(requests, fmt.Appendf(before, "REQUEST for %s\n%s\n", r.Model, r.Prompt()), 0o600)
			answer(w, r)
		})
	}
	server := providertest.Start(handlers...)
	ts.Defer(server.Close)
	ts.Setenv("SKILLS_TUI_BASE_URL", server.URL)
	ts.Setenv("SKILLS_TUI_MODEL", providertest.ModelName)
}

const controls = "\x1b]0;title\a\x1b[2J\u009b6n\u202e"

// printSent prints what the model has been sent, in as many requests as its argument says.
func printSent(ts *testscript.TestScript, _ bool, args []string) {
	sent := ts.ReadFile(ts.Getenv("WORK") + "/requests.txt")
	if n := strings.Count(sent, "REQUEST for "); strconv.Itoa(n) != args[0] {
		ts.Fatalf("%d requests, want %s", n, args[0])
	}
	fmt.Fprint(ts.Stdout(), sent)
}

// flattenJSON replaces stdout, which must be one JSON value, with a line such as .a[0].b="c" for each leaf.
func flattenJSON(ts *testscript.TestScript, _ bool, _ []string) {
	var root any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &root))
	var walk func(path string, v any)
	walk = func(path string, v any) {
		object, _ := v.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(object)) {
			walk(path+"."+key, object[key])
		}
		list, _ := v.([]any)
		for i, item := range list {
			walk(fmt.Sprintf("%s[%d]", path, i), item)
		}
		if len(object)+len(list) == 0 {
			leaf, err := json.Marshal(v)
			ts.Check(err)
			fmt.Fprintf(ts.Stdout(), "%s=%s\n", path, leaf)
		}
	}
	walk("", root)
}

// printKept resumes and then discards each kept draft, and prints what it held.
func printKept(ts *testscript.TestScript, _ bool, _ []string) {
	env, err := workflow.Open(ts.MkAbs("."), ts.Getenv, fsio.Overrides{}, false)
	ts.Check(err)
	kept, err := env.Resumable()
	ts.Check(err)
	fmt.Fprintln(ts.Stdout(), len(kept), "kept")
	for _, info := range kept {
		work, err := env.Resume(info.ID)
		ts.Check(err)
		fmt.Fprintf(ts.Stdout(), "idea: %s\nunapproved: %d\n%s", work.Request.Idea, len(work.Unapproved()), work.Draft().Doc().Text)
		if work.Unfinished != nil {
			fmt.Fprintln(ts.Stdout(), "unfinished:", work.Unfinished.Partial.Replies)
		}
		ts.Check(work.Close())
		ts.Check(env.Discard(info.ID))
	}
}

// recode writes a file as other systems do: "recode HOW FROM TO".
func recode(ts *testscript.TestScript, _ bool, args []string) {
	text := strings.ReplaceAll(ts.ReadFile(args[1]), "\n", "\r\n")
	var err error
	switch args[0] {
	case "bom":
		text = "\ufeff" + text
	case "utf-16le":
		text, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	case "utf-16be":
		text, err = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	case "latin-1":
		text = strings.ReplaceAll(text, "é", "\xe9")
	case "huge":
		text += strings.Repeat(" ", maxInput)
	}
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(text), 0o600))
}

// harmlessOutput wants the controls to have been shown, and none of them sent.
func harmlessOutput(ts *testscript.TestScript, _ bool, _ []string) {
	output := ts.ReadFile("stdout") + ts.ReadFile("stderr")
	if strings.ContainsAny(output, "\x1b\a\u009b\u202e") || !strings.Contains(output, "0;title") {
		ts.Fatalf("controls are raw or missing in %q", output)
	}
}
