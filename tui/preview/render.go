package preview

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	goldmarkrenderer "github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
)

const (
	// minText is the narrowest that nesting may squeeze text.
	minText = 12
	// maxNesting is the most quote and list marks that may start a line.
	maxNesting = 24
	maxColumns = 32
)

// renderer turns blocks into rows. glamour draws headings and running text. The
// layout around them is done here, because glamour doesn't hang a wrapped item
// under its text or say which source line a row came from.
type renderer struct {
	look
	theme      theme
	parser     parser.Parser
	painter    goldmarkrenderer.Renderer
	references []parser.Reference

	source []byte // of the block being rendered; its tree points into it
	text   string // the same as parsed, for counting lines
}

func newRenderer(l look, definitions string) *renderer {
	r := &renderer{look: l, theme: newTheme(l.Style)}
	r.painter = r.theme.painter()
	r.parser = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList)).Parser()
	context := parser.NewContext()
	r.parser.Parse(text.NewReader([]byte(definitions)), parser.WithContext(context))
	r.references = context.References()
	return r
}

func (r *renderer) render(s source) []row {
	rows := r.markdown(s)
	if s.gap || len(rows) == 0 {
		rows = append([]row{{line: -1}}, rows...)
	}
	for i := range rows {
		rows[i].text = r.fit(rows[i].text)
	}
	return rows
}

func (r *renderer) markdown(s source) (rows []row) {
	if s.plain || extreme(s.head+s.text) {
		return r.verbatim(s.text, 0, r.width)
	}
	defer func() {
		// A fault in a library must not take the editor and its text with it.
		if recover() != nil {
			rows, r.painter = r.verbatim(s.text, 0, r.width), r.theme.painter()
		}
	}()
	r.text = s.head + s.text
	r.source = []byte(r.text)
	context := parser.NewContext()
	for _, reference := range r.references {
		context.AddReference(reference)
	}
	rows = r.children(r.parser.Parse(text.NewReader(r.source), parser.WithContext(context)), r.width, true)
	for i := range rows {
		rows[i].line = max(rows[i].line-strings.Count(s.head, "\n"), 0)
	}
	return rows
}

// extreme reports nesting or a table that no pane could show and that would be
// slow to lay out.
func extreme(text string) bool {
	for line := range strings.Lines(text) {
		if strings.Count(line, "|") > maxColumns && strings.Trim(line, "|-:> \t\n") == "" {
			return true
		}
		rest := strings.TrimLeft(line, " \t>-+*.)0123456789")
		lead := line[:len(line)-len(rest)]
		if strings.Count(lead, ">")+len(strings.Fields(lead)) > maxNesting {
			return true
		}
	}
	return false
}

// children stacks the blocks in a node, with blank rows between them if loose.
func (r *renderer) children(parent ast.Node, width int, loose bool) (rows []row) {
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling() // rendering may take the node out of the tree
		rows = stack(rows, r.block(node, width), loose)
		node = next
	}
	return rows
}

func stack(above, below []row, loose bool) []row {
	if loose && len(above) > 0 && len(below) > 0 {
		above = append(above, row{line: above[len(above)-1].line})
	}
	return append(above, below...)
}

func (r *renderer) block(node ast.Node, width int) []row {
	line := r.lineOf(node)
	switch node := node.(type) {
	case *ast.List:
		return r.list(node, width)
	case *ast.Blockquote:
		bar := paint(faint, r.theme.bar) + " "
		return r.nest(node, bar, bar, width, true)
	case *ast.ThematicBreak:
		return []row{{paint(faint, strings.Repeat(r.theme.rule, width)), line}}
	case *ast.FencedCodeBlock:
		return r.code(string(node.Lines().Value(r.source)), string(node.Language(r.source)), line, width)
	case *ast.CodeBlock:
		return r.code(string(node.Lines().Value(r.source)), "", line, width)
	case *ast.HTMLBlock:
		html := string(node.Lines().Value(r.source))
		if node.HasClosure() {
			html += string(node.ClosureLine.Value(r.source))
		}
		return r.verbatim(html, line, width)
	case *ast.LinkReferenceDefinition:
		return r.verbatim(string(node.Lines().Value(r.source)), line, width)
	case *east.Table:
		return r.table(node, width)
	}
	return spread(r.wrap(r.inline(node), width), line, node.Lines().Len())
}

func (r *renderer) list(list *ast.List, width int) (rows []row) {
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := r.theme.bullet
		if list.IsOrdered() {
			marker = strconv.Itoa(number) + string(list.Marker)
			number++
		}
		if box := checkbox(item); box != "" && list.IsOrdered() {
			marker += " " + box
		} else if box != "" {
			marker = box
		}
		hang := strings.Repeat(" ", r.method.StringWidth(marker)+1)
		rows = stack(rows, r.nest(item, paint(r.theme.accent, marker)+" ", hang, width, !list.IsTight), !list.IsTight)
	}
	return rows
}

func checkbox(item ast.Node) string {
	if item.FirstChild() == nil {
		return ""
	}
	switch box, ok := item.FirstChild().FirstChild().(*east.TaskCheckBox); {
	case !ok:
		return ""
	case box.IsChecked:
		return "[x]"
	}
	return "[ ]"
}

// nest renders a node's blocks behind a prefix: first on row one, then rest.
func (r *renderer) nest(node ast.Node, first, rest string, width int, loose bool) []row {
	line, inner := r.lineOf(node), width-r.method.StringWidth(rest)
	if inner < minText {
		return stack([]row{{first, line}}, r.children(node, width, loose), false)
	}
	rows := r.children(node, inner, loose)
	if len(rows) == 0 {
		rows = []row{{line: line}}
	}
	for i := range rows {
		rows[i].text, first = first+rows[i].text, rest
	}
	return rows
}

// verbatim shows each line as it is, wrapped.
func (r *renderer) verbatim(text string, line, width int) (rows []row) {
	for part := range strings.Lines(text) {
		rows = append(rows, spread(r.wrap(strings.TrimSuffix(part, "\n"), width), line, 1)...)
		line++
	}
	return rows
}

// spread shares out the source lines of a piece evenly among its rows.
func spread(texts []string, line, lines int) []row {
	rows := make([]row, len(texts))
	for i, text := range texts {
		rows[i] = row{text, line + i*lines/len(texts)}
	}
	return rows
}

func (r *renderer) lineOf(node ast.Node) int {
	at := node.Pos()
	if node.Lines().Len() > 0 {
		at = node.Lines().At(0).Start
	}
	return strings.Count(r.text[:min(max(at, 0), len(r.text))], "\n")
}
