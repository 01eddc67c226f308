package preview

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
	east "github.com/yuin/goldmark/extension/ast"
)

// longWord is the longest word that a column keeps whole.
const longWord = 18

// tableRow is a row's styled cells and its source line.
type tableRow struct {
	cells []string
	line  int
}

// table draws a grid if every column has room for its words, and otherwise one
// record for each row. glamour's own grid cuts off headers that don't fit.
func (r *renderer) table(table *east.Table, width int) []row {
	var body []tableRow
	for tr := table.FirstChild(); tr != nil; tr = tr.NextSibling() {
		next := tableRow{cells: make([]string, len(table.Alignments)), line: r.lineOf(tr)}
		for i, cell := 0, tr.FirstChild(); cell != nil && i < len(next.cells); i, cell = i+1, cell.NextSibling() {
			if cell.HasChildren() {
				next.cells[i] = r.inline(cell)
			}
		}
		body = append(body, next)
	}
	widths, ok := r.columnWidths(body, width)
	if !ok {
		return r.records(body, width)
	}
	var rows []row
	for i, tr := range body {
		rows = append(rows, r.gridRow(tr, widths, table.Alignments)...)
		if i == 0 {
			rules := make([]string, len(widths))
			for column, w := range widths {
				rules[column] = strings.Repeat(r.theme.rule, w)
			}
			rows = append(rows, row{paint(faint, strings.Join(rules, r.theme.rule+r.theme.cross+r.theme.rule)), tr.line + 1})
		}
	}
	return rows
}

// columnWidths gives each column its longest word, then shares out what is left.
func (r *renderer) columnWidths(body []tableRow, width int) (widths []int, ok bool) {
	columns := len(body[0].cells)
	widths, wanted := make([]int, columns), make([]int, columns)
	spare := width - (columns-1)*len(" | ")
	for i := range widths {
		widths[i] = 1
		for _, tr := range body {
			wanted[i] = max(wanted[i], r.method.StringWidth(tr.cells[i]))
			for word := range strings.FieldsSeq(ansi.Strip(tr.cells[i])) {
				widths[i] = max(widths[i], min(r.method.StringWidth(word), longWord))
			}
		}
		widths[i] = max(widths[i], min(wanted[i], minText))
		spare -= widths[i]
	}
	for grew := true; grew; {
		grew = false
		for i := range widths {
			if spare > 0 && widths[i] < wanted[i] {
				widths[i], spare, grew = widths[i]+1, spare-1, true
			}
		}
	}
	return widths, spare >= 0
}

func (r *renderer) gridRow(tr tableRow, widths []int, alignments []east.Alignment) []row {
	wrapped, height := make([][]string, len(widths)), 0
	for i, cell := range tr.cells {
		wrapped[i] = r.wrap(cell, widths[i])
		height = max(height, len(wrapped[i]))
	}
	rows := make([]row, height)
	for y := range rows {
		parts := make([]string, len(widths))
		for i, lines := range wrapped {
			if y < len(lines) {
				parts[i] = lines[y]
			}
			parts[i] = align(parts[i], max(widths[i]-r.method.StringWidth(parts[i]), 0), alignments[i])
		}
		rows[y] = row{strings.Join(parts, " "+paint(faint, r.theme.bar)+" "), tr.line}
	}
	return rows
}

func align(text string, padding int, alignment east.Alignment) string {
	left := 0
	switch alignment {
	case east.AlignRight:
		left = padding
	case east.AlignCenter:
		left = padding / 2
	}
	return strings.Repeat(" ", left) + text + strings.Repeat(" ", padding-left)
}

func (r *renderer) records(body []tableRow, width int) (rows []row) {
	header := body[0]
	if len(body) == 1 {
		return spread(r.wrap(strings.Join(header.cells, " | "), width), header.line, 1)
	}
	for n, tr := range body[1:] {
		var record []string
		for i, text := range tr.cells {
			// A long name is written out once, and an empty cell only to show its name.
			name := ansi.Strip(header.cells[i])
			if n > 0 {
				name = r.method.Truncate(name, width, "...")
			}
			if n > 0 && text == "" {
				continue
			}
			if name != "" {
				text = paint(faint, name+":") + " " + text
			}
			record = append(record, r.wrap(text, width)...)
		}
		rows = stack(rows, spread(record, tr.line, 1), true)
	}
	return rows
}
