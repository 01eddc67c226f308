package validate

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"skills-tui/agent"
	"skills-tui/draft"
)

// maxSyntaxBytes bounds the files whose syntax is checked. Larger ones are data that a program wrote.
const maxSyntaxBytes = 256 << 10

func scriptRules() []Rule {
	const script, text = "scripts/count.sh", "# Usage: count.sh < list\nwc -l"
	good := body("Run `sh scripts/count.sh`.").with(script, text)
	return []Rule{{
		ID: "script-mode", Severity: Warning, Fixable: true, check: checkScriptModes,
		Summary: "A script that isn't executable is called directly",
		Why:     "The call fails with \"Permission denied\". Zips and some installers drop the execute bit, so calling the interpreter is safer than setting it.",
		advice:  "The call fails with \"Permission denied\". Call it through its interpreter.",
		Bad:     body("Run `./scripts/count.sh`.").with(script, text), Good: good,
	}, {
		ID: "script-crlf", Severity: Warning, Fixable: true, check: checkScriptEndings,
		Summary: "A script has Windows line endings",
		Why:     "A shell takes the carriage return for part of each command, and of the interpreter's name.",
		advice:  "A shell fails on the carriage returns. Save it with LF line endings.",
		Bad:     described("scripts/count.sh, saved with CRLF", func(d draft.Draft) draft.Draft { return d.With(script, "#!/bin/sh\r\nwc -l\r\n") }),
		Good:    good,
	}, {
		ID: "file-syntax", Severity: Warning, check: checkSyntax,
		Summary: "A shell, JSON or YAML file has a syntax error",
		Why:     "It fails when the agent uses it. Files are parsed and never run; templates, test fixtures and files over 256 KB are left alone.",
		advice:  "It fails when the agent uses it. Mend the line.",
		Bad:     body("Run `sh scripts/count.sh`.").with(script, "if true; then\n  wc -l"), Good: good,
	}, {
		ID: "script-usage", Severity: Suggestion, check: checkScriptUsage,
		Summary: "A script doesn't say how to call it or what it needs",
		Why:     "The agent has to read the whole script, or find out by failing.",
		Bad:     body("Run `sh scripts/count.sh`.").with(script, "wc -l"), Good: good,
	}}
}

const scriptExtensions = ".sh|.bash|.py|.js|.mjs|.cjs|.ts|.rb|.pl|.ps1"

func isScript(f draft.File) bool {
	return f.Kind == draft.Text && (strings.HasPrefix(f.Data, "#!") || oneOf(path.Ext(f.Path), scriptExtensions))
}

// interpreter returns the program that runs a script, or "".
func interpreter(f draft.File) string {
	if first, ok := strings.CutPrefix(f.Data, "#!"); ok {
		for word := range strings.FieldsSeq(first[:lineAt(first, 0).End]) {
			if program := path.Base(word); program != "env" && program[0] != '-' {
				if oneOf(program, "sh|bash|zsh|dash|python|python3|node|ruby|perl") {
					return program
				}
				return ""
			}
		}
	}
	switch path.Ext(f.Path) {
	case ".sh", ".bash":
		return "bash"
	case ".py":
		return "python3"
	case ".js", ".mjs", ".cjs":
		return "node"
	case ".rb":
		return "ruby"
	case ".pl":
		return "perl"
	}
	return ""
}

func isShellScript(f draft.File) bool {
	return f.Kind == draft.Text && oneOf(interpreter(f), "sh|bash|dash")
}

func checkScriptModes(p *pass) {
	if strings.Contains(p.draft.Body(), "chmod ") {
		return // the instructions see to it
	}
	for _, ptr := range p.pointers() {
		script, ok := p.draft.File(ptr.path)
		if !ok || ptr.link || !isScript(script) || script.Mode&0o111 != 0 || path.Ext(script.Path) == ".ps1" || p.full() {
			continue
		}
		start, called := callStart(ptr)
		if !called {
			continue
		}
		f := p.at(span(start, ptr.span.End), "%s is called directly, but isn't executable", clip(script.Path))
		// A grant for the script by its path would no longer match.
		tools, _ := p.doc.Field("allowed-tools")
		if program := interpreter(script); program != "" && !strings.Contains(tools.Value.Span.Of(p.doc.Text), path.Base(script.Path)) {
			p.replace(f, "Call it through "+program, span(start, start), program+" ")
		}
	}
}

// callStart reports whether a path stands where a command's name does, and where that word starts.
func callStart(ptr pointer) (int, bool) {
	md := ptr.md
	b, ok := md.blockAt(ptr.start)
	code, inline := covering(md.code, ptr.start)
	if !inline {
		code = b.span
	}
	if !ok || !inline && (b.kind != fenced || !isShell(b)) || ptr.span.End > code.End {
		return 0, false
	}
	start := ptr.start
	if start > code.Start && md.text[start-1] == '"' {
		start--
	}
	before := strings.TrimRight(md.text[max(code.Start, start-200):start], " \t")
	after, _, _ := strings.Cut(md.text[ptr.span.End:min(code.End, ptr.span.End+200)], "\n")
	if after = strings.TrimPrefix(after, `"`); after != "" && after[0] > ' ' && after[0] != ')' {
		return 0, false // as in count.py:12
	}
	after = strings.TrimSpace(after)
	line := before[strings.LastIndexByte(before, '\n')+1:]
	switch {
	case strings.HasPrefix(strings.TrimSpace(line), "#"), strings.HasSuffix(strings.TrimSpace(before), `\`):
		return 0, false
	case strings.HasSuffix(line, "|") || strings.HasSuffix(line, "&&") || strings.HasSuffix(line, "$("):
		return start, true
	case line != "" && strings.TrimSpace(line) != "$":
		return 0, false
	}
	// A bare path may be a name in a list, not a call.
	dotted := strings.HasPrefix(md.text[ptr.start:], "./")
	arguments := after != "" && after[0] != '#' && after[0] < 0x80 && !strings.HasPrefix(after, "- ")
	if !inline {
		return start, b.lang != "" || dotted || arguments
	}
	said, _ := nearby(md.text, code)
	return start, arguments || strings.HasSuffix(said, "!`") ||
		dotted && says(said, "run|execute|call|pipe|invoke|ejecuta*|运行|执行") || ptr.rooted && oneOf(lastWords(said, 1), "run|execute")
}

func checkScriptEndings(p *pass) {
	for _, f := range p.others() {
		// Other interpreters cope, unless the system has to find them by the first line.
		if !isShellScript(f) && (f.Kind != draft.Text || !strings.HasPrefix(f.Data, "#!") || path.Ext(f.Path) == ".ps1") {
			continue
		}
		if at := strings.Index(f.Data, "\r\n"); at >= 0 && (isShellScript(f) || at == lineAt(f.Data, 0).End) {
			finding := p.in(f.Path, span(at, at+1), "the script has Windows line endings")
			p.rewrite(finding, "End the lines with LF", strings.ReplaceAll(f.Data, "\r\n", "\n"))
		}
	}
}

func checkSyntax(p *pass) {
	for _, f := range p.others() {
		if f.Kind != draft.Text || f.Size > maxSyntaxBytes || f.Path == agent.Sidecar || strings.TrimSpace(f.Data) == "" || p.full() || isSample(f) {
			continue
		}
		if language, offset, problem := syntaxError(f); problem != "" {
			offset = min(offset, len(strings.TrimRight(f.Data, " \r\n")))
			p.in(f.Path, span(offset, max(offset, lineAt(f.Data, offset).End)), "invalid %s: %s", language, clip(problem))
		}
	}
}

// isSample reports a file that isn't meant to parse as it stands.
func isSample(f draft.File) bool {
	name := strings.ReplaceAll(lowerASCII(f.Path), "_", "-")
	return says(name, "fixture*|testdata|invalid|broken|malformed|bad") ||
		!strings.HasPrefix(name, "scripts/") && (strings.Contains(f.Data, "{{") || strings.Contains(f.Data, "{%") || says(name, "template*") && strings.ContainsAny(f.Data, "<$"))
}

func syntaxError(f draft.File) (language string, offset int, problem string) {
	text := strings.TrimPrefix(f.Data, byteOrderMark)
	mark := len(f.Data) - len(text)
	switch extension := path.Ext(f.Path); {
	case isShellScript(f):
		_, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(text), "")
		if bad, ok := errors.AsType[syntax.ParseError](err); ok {
			return "shell", mark + int(bad.Pos.Offset()), bad.Text
		}
	case extension == ".json":
		// These tools allow comments in their settings.
		if says(lowerASCII(f.Path), "tsconfig|jsconfig|devcontainer|.vscode|eslintrc|appsettings|launch.json|settings.json|tasks.json") {
			break
		}
		if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
			return "JSON", mark + max(0, int(bad.Offset)-1), bad.Error()
		}
	case extension == ".yaml", extension == ".yml":
		if _, fault := draft.ParseYAML(f.Data); fault != nil {
			return "YAML", fault.Offset, fault.Message
		}
	}
	return "", 0, ""
}

func checkScriptUsage(p *pass) {
	const needsWords = "pip|pip3|uv|uvx|pipx|conda|poetry|dependenc*|requires|requirements*|needs|prerequisite*|requiere|necesita|依赖|需要"
	seen := map[string]bool{}
	for _, ptr := range p.pointers() {
		f, ok := p.draft.File(ptr.path)
		if !ok || !isScript(f) || strings.TrimSpace(f.Data) == "" || seen[f.Path] || !strings.HasPrefix(f.Path, "scripts/") || p.full() {
			continue
		}
		seen[f.Path] = true
		if !explainsItself(f.Data) {
			p.about(f.Path, "the script doesn't say how to call it").advise("Start it with a comment that gives its arguments, its output and what it needs.")
			continue
		}
		module := p.foreignImport(f)
		if module == "" {
			continue
		}
		listsThem := slices.ContainsFunc(p.draft.Files(), func(f draft.File) bool { return says(f.Path, "requirements*|pyproject") })
		if _, ok := p.doc.Field("compatibility"); !ok && !listsThem && !says(lowerASCII(f.Data), needsWords) && !says(lowerASCII(p.doc.Text), needsWords+"|"+lowerASCII(module)) {
			p.about(f.Path, "nothing says that the script needs %s", clip(module)).advise("Name the package, and how to install it, in SKILL.md or at the top of the script.")
		}
	}
}

func explainsItself(script string) bool {
	top := script[:min(len(script), 1500)]
	for line := range strings.Lines(top) {
		line = strings.TrimSpace(line)
		for _, opener := range []string{"#", "//", "/*", `"""`, "'''", `r"""`, "<#"} {
			if strings.HasPrefix(line, opener) && !strings.HasPrefix(line, "#!") && !strings.Contains(line, "coding:") {
				return true
			}
		}
	}
	return says(lowerASCII(script), "usage|argparse|--help|click|typer|uso|用法")
}

// foreignImport returns a module that a Python script imports from neither the standard library nor the skill.
func (p *pass) foreignImport(f draft.File) string {
	if !strings.HasPrefix(interpreter(f), "python") {
		return ""
	}
	for line := range strings.Lines(f.Data[:min(len(f.Data), 8<<10)]) {
		words := strings.Fields(line)
		if line[0] == ' ' || len(words) < 2 || words[0] != "import" && (words[0] != "from" || len(words) < 4 || words[2] != "import") {
			continue
		}
		module, _, _ := strings.Cut(strings.TrimRight(words[1], ",;"), ".")
		beside := path.Join(path.Dir(f.Path), module)
		if module != "" && !oneOf(module, pythonLibrary) && !p.tree().has(module) && !p.tree().has(beside) && !p.tree().has(beside+".py") && !p.tree().has("**/"+module+".py") {
			return module
		}
	}
	return ""
}
