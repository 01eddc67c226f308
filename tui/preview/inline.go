package preview

import (
	"html"
	"strings"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	goldmark "github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"skills-tui/termtext"
)

// inline renders the text of a paragraph, heading or table cell, unwrapped.
func (r *renderer) inline(node ast.Node) string {
	var holder ast.Node = ast.NewParagraph()
	if heading, ok := node.(*ast.Heading); ok {
		holder = ast.NewHeading(heading.Level)
	}
	moveChildren(node, holder)
	r.prepare(holder)
	document := ast.NewDocument()
	document.AppendChild(document, holder)
	var out strings.Builder
	if err := r.painter.Render(&out, r.source, document); err != nil {
		return termtext.Line(err.Error())
	}
	return strings.Trim(keepStyles(out.String()), "\n")
}

// painter makes a glamour renderer that doesn't wrap.
func (t theme) painter() goldmark.Renderer {
	options := glamour.Options{Styles: t.glamour, PreserveNewLines: true}
	return goldmark.NewRenderer(goldmark.WithNodeRenderers(util.Prioritized(glamour.NewRenderer(options), 0)))
}

// prepare rewrites what glamour would hide, decode or let through as a control:
// raw HTML, entities in code, and entities such as &#27; anywhere.
func (r *renderer) prepare(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling()
		switch node := node.(type) {
		case *ast.Text:
			parent.ReplaceChild(parent, node, r.literal(r.decode(node)))
		case *ast.RawHTML:
			parent.ReplaceChild(parent, node, r.literal(termtext.Line(string(node.Segments.Value(r.source)))))
		case *ast.AutoLink:
			parent.ReplaceChild(parent, node, r.literal(string(node.Label(r.source))))
		case *ast.CodeSpan:
			for part := node.FirstChild(); part != nil; part = part.NextSibling() {
				part := part.(*ast.Text)
				part.Segment = r.store(html.EscapeString(termtext.Line(string(part.Value(r.source)))))
			}
		case *ast.Link:
			r.link(node, "", node.Destination, node.Title, node.Reference != nil)
		case *ast.Image:
			r.link(node, "image: ", node.Destination, node.Title, node.Reference != nil)
		case *east.TaskCheckBox:
			parent.RemoveChild(parent, node) // drawn as the item's marker
		default:
			r.prepare(node)
		}
		node = next
	}
}

// link shows a link's whole target after its text. glamour would leave out
// titles, anchors and what isn't a URL, and send the rest as a live hyperlink.
func (r *renderer) link(node ast.Node, kind string, target, title []byte, defined bool) {
	const longestRepeated = 200 // a longer definition is shown only where it stands
	r.prepare(node)
	label := ast.NewLink()
	label.Destination = []byte("#")
	label.AppendChild(label, r.literal(kind))
	moveChildren(node, label)
	parent := node.Parent()
	parent.ReplaceChild(parent, node, label)
	if defined && len(target)+len(title) > longestRepeated {
		return
	}
	shown := string(target)
	if len(title) > 0 {
		shown += ` "` + string(title) + `"`
	}
	parent.InsertAfter(parent, label, r.literal(" ("+termtext.Line(shown)+")"))
}

// decode resolves a text's backslash escapes and entities.
func (r *renderer) decode(node *ast.Text) string {
	parts := strings.Split(string(node.Value(r.source)), `\&`)
	for i, part := range parts {
		parts[i] = string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations([]byte(part)))))
	}
	shown := termtext.Line(strings.Join(parts, "&"))
	switch {
	case node.HardLineBreak():
		return shown + "\n"
	case node.SoftLineBreak():
		return shown + " "
	}
	return shown
}

// literal makes a node that glamour prints exactly as s.
func (r *renderer) literal(s string) ast.Node {
	return ast.NewTextSegment(r.store(strings.ReplaceAll(html.EscapeString(s), `\`, `\\`)))
}

// store adds text after the source, where a node can point at it.
func (r *renderer) store(s string) text.Segment {
	r.source = append(r.source, s...)
	return text.NewSegment(len(r.source)-len(s), len(r.source))
}

func moveChildren(from, to ast.Node) {
	for from.FirstChild() != nil {
		to.AppendChild(to, from.FirstChild())
	}
}
