package preview

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
)

// table draws a grid if every column has room to be read, and otherwise one
// record for each row.
func (r *renderer) table(table *east.Table, width int) []row {
	const padding, readable = 3, 14
	widest := make([]int, len(table.Alignments))
	for tr := table.FirstChild(); tr != nil; tr = tr.NextSibling() {
		for i, cell := 0, tr.FirstChild(); cell != nil && i < len(widest); i, cell = i+1, cell.NextSibling() {
			widest[i] = max(widest[i], r.method.StringWidth(string(cell.Lines().Value(r.source))), 1)
		}
	}
	natural, needed := 0, 0
	for _, w := range widest {
		natural, needed = natural+w+padding, needed+min(w, readable)+padding
	}
	if needed > width {
		return r.records(table, width)
	}
	line, lines := r.lineOf(table.FirstChild()), table.ChildCount()+1
	grid := strings.Split(r.glamour(table, r.theme.painter(min(natural, width))), "\n")
	grid = slices.DeleteFunc(grid, func(row string) bool { return strings.TrimSpace(row) == "" })
	return spread(closeStyles(grid), line, lines)
}

func (r *renderer) records(table ast.Node, width int) (rows []row) {
	var names []string
	header := table.FirstChild()
	for cell := header.FirstChild(); cell != nil; cell = cell.NextSibling() {
		names = append(names, ansi.Strip(r.inline(cell)))
	}
	if header.NextSibling() == nil {
		return r.verbatim(strings.Join(names, " | "), r.lineOf(header), width)
	}
	for tr := header.NextSibling(); tr != nil; tr = tr.NextSibling() {
		var record []string
		for i, cell := 0, tr.FirstChild(); cell != nil && i < len(names); i, cell = i+1, cell.NextSibling() {
			if !cell.HasChildren() {
				continue
			}
			text := r.inline(cell)
			if names[i] != "" {
				text = paint(faint, names[i]+":") + " " + text
			}
			record = append(record, r.wrap(text, width)...)
		}
		rows = stack(rows, spread(record, r.lineOf(tr), 1), true)
	}
	return rows
}
