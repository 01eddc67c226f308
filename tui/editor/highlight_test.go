package editor

import (
	"strings"
	"testing"
)

// coloured writes each highlighted span of a text as role{text}.
func coloured(e *Editor) string {
	roles := map[style]string{
		muted: "muted", heading: "heading", strong: "strong", emphasis: "emphasis", code: "code", link: "link",
		marker: "marker", keyword: "keyword", literal: "literal", quoted: "quoted", name: "name",
	}
	var out []string
	for i := range e.lines {
		spans, _ := e.layout(i).lex(e.stateAt(i))
		for _, s := range spans {
			out = append(out, roles[s.style]+"{"+e.content(i)[s.from:s.to]+"}")
		}
	}
	return strings.Join(out, " ")
}

func TestHighlighting(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"SKILL.md", "---\r\nname: a # b\r\nd: >\r\n  x: y\r\nn: 1\r\n---\r\n# T",
			"muted{---} name{name:} muted{# b} name{d:} marker{>} name{n:} literal{1} muted{---} heading{# T}"},
		{"a.md", "> 1. **b** `c*` [l](u) _e_ snake_case_word 2 * 3 * 4 \\*a* `open",
			"marker{>} marker{1.} strong{**b**} code{`c*`} link{[l]} muted{(u)} emphasis{_e_}"},
		{"a.md", "````py\nif x:\n```\n    ````\n````\n#tag\n<!-- a\n# b --> `c`",
			"muted{````py} keyword{if} muted{````} muted{<!-- a} muted{# b -->} code{`c`}"},
		{"run", "#!/usr/bin/env bash\nif a#b --in $X \"s\" <<'E'\ndone\nE\nfi # c",
			"muted{#!/usr/bin/env bash} keyword{if} name{$X} quoted{\"s\"} quoted{'E'} quoted{done} quoted{E} keyword{fi} muted{# c}"},
		{"a.py", "def f(): '''a\nif''' + 'b\\'' x.if None",
			"keyword{def} quoted{'''a} quoted{if'''} quoted{'b\\''} literal{None}"},
		{"a.ts", "const /* a\nb */ `c` // d", "keyword{const} muted{/* a} muted{b */} quoted{`c`} muted{// d}"},
		{"a.json", `{"a": ["b", 1]}`, `name{"a"} quoted{"b"} literal{1}`},
		{"a.txt", "# if `a`", ""},
	} {
		equal(t, coloured(open(c.file, c.text, 80, 9)), c.want)
	}
}

func TestABodyDoesNotStartWithFrontmatter(t *testing.T) {
	e := open("SKILL.md", "---\n# T", 80, 9)
	e.SetFirstLine(5)
	equal(t, coloured(e), "muted{---} heading{# T}")
}
