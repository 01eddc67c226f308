package validate

import (
	"bytes"
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"skills-tui/draft"
)

// markdown is the structure of one file, as spans of its whole text.
type markdown struct {
	file, text string
	blocks     []block      // in order
	code       []draft.Span // what is inside each inline code span, in order
	links      []draft.Span // the destination of each link and image, in order
}

type blockKind uint8

const (
	paragraph blockKind = iota
	heading
	fenced
	indented
	html
)

type block struct {
	kind    blockKind
	span    draft.Span // its content; for fenced code, the lines between the fences
	fence   draft.Span // the opening line of fenced code
	lang    string
	item    bool       // it opens a list item
	lead    draft.Span // the paragraph that introduces its list, table or code
	heading draft.Span // the nearest one above
}

func (b block) isCode() bool { return b.kind == fenced || b.kind == indented }

// blockParser leaves inline syntax to scanInline: the library gives no position for a
// link's destination, and takes quadratic time on a long run of unclosed links.
var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
})

// parseMarkdown reads a file from an offset on.
func parseMarkdown(file, source string, from int) *markdown {
	md := &markdown{file: file, text: source}
	var title draft.Span
	var walk func(parent ast.Node, lead draft.Span)
	walk = func(parent ast.Node, lead draft.Span) {
		for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
			b, leaf := leafBlock(node, source, from)
			if !leaf {
				walk(node, lead)
				continue
			}
			b.lead, b.heading = lead, title
			b.item = parent.Kind() == ast.KindListItem && node == parent.FirstChild()
			md.blocks = append(md.blocks, b)
			switch b.kind {
			case heading:
				title, lead = b.span, draft.Span{}
				md.scanInline(b.span)
			case paragraph:
				lead = b.span
				md.scanInline(b.span)
			}
		}
	}
	walk(blockParser().Parse(text.NewReader(tamed(source[from:]))), draft.Span{})
	return md
}

// maxLines is how much of a file's structure is read. The parser needs up to a kilobyte a line.
const maxLines = 50_000

// tamed copies a text for the parser, which spends time and memory on each level of nesting for
// each line. Runs of blank lines are joined and absurd nesting is flattened; offsets are kept.
func tamed(source string) []byte {
	const deepest = 64
	out := []byte(source)
	at, lines, afterBlank := 0, 0, false
	for line := range bytes.Lines(out) {
		blank := len(bytes.TrimSpace(line)) == 0
		switch {
		case blank && afterBlank:
			out[at-1] = ' '
		case lines == maxLines:
			return out[:at]
		case !blank && len(line) > deepest && !isLetter(line[deepest-1]) && len(bytes.TrimLeft(line[:deepest], " \t>-+*0123456789.)")) == 0 && bytes.ContainsAny(line[:deepest], " \t>"):
			line[deepest-1] = 'x'
			fallthrough
		default:
			lines++
		}
		at, afterBlank = at+len(line), blank
	}
	return out
}

func leafBlock(node ast.Node, source string, from int) (b block, leaf bool) {
	switch node.Kind() {
	case ast.KindParagraph, ast.KindTextBlock:
	case ast.KindHeading:
		b.kind = heading
	case ast.KindCodeBlock:
		b.kind = indented
	case ast.KindHTMLBlock:
		b.kind = html
	case ast.KindFencedCodeBlock:
		b.kind, b.fence = fenced, lineAt(source, min(from+node.Pos(), len(source)))
		b.fence.Start += max(0, strings.IndexAny(b.fence.Of(source), "`~"))
		b.span = span(b.fence.End, b.fence.End)
		if info := strings.Fields(strings.TrimLeft(b.fence.Of(source), "`~")); len(info) > 0 {
			b.lang = lowerASCII(info[0])
		}
	default:
		return b, false
	}
	if lines := node.Lines(); lines.Len() > 0 {
		b.span = span(from+lines.At(0).Start, from+lines.At(lines.Len()-1).Stop)
	} else if b.kind != fenced {
		return b, false
	}
	return b, true
}

// scanInline finds the code spans and link destinations of one block, in a single pass.
func (md *markdown) scanInline(within draft.Span) {
	source := md.text[:within.End]
	unmatched := map[int]bool{} // lengths of backtick runs that are known to have no partner
	open, label := 0, 0
	for at := within.Start; at < len(source); {
		i := strings.IndexAny(source[at:], "\\`[]<")
		if i < 0 {
			return
		}
		at += i + 1
		switch rest := source[at:]; source[at-1] {
		case '\\':
			at++
		case '<':
			if strings.HasPrefix(rest, "!--") && !unmatched[0] {
				end := strings.Index(rest, "-->")
				at, unmatched[0] = at+max(end, 0), end < 0
			}
		case '`':
			n := 1 + len(rest) - len(strings.TrimLeft(rest, "`"))
			at += n - 1
			if unmatched[n] {
				continue
			}
			if end, ok := closingRun(source, at, n); ok {
				md.code, at = append(md.code, span(at, end)), end+n
			} else {
				unmatched[n] = true
			}
		case '[':
			open, label = open+1, at-1
		case ']':
			if open == 0 {
				continue
			}
			open--
			defines := strings.HasPrefix(rest, ":") && (label == within.Start || source[label-1] == '\n') && source[label+1] != '^'
			if defines || strings.HasPrefix(rest, "(") {
				if target, ok := destination(source, at+1, defines); ok {
					md.links, at = append(md.links, target), target.End
				}
			}
		}
	}
}

func closingRun(source string, at, n int) (int, bool) {
	for {
		i := strings.IndexByte(source[at:], '`')
		if i < 0 {
			return 0, false
		}
		start := at + i
		if at = len(source) - len(strings.TrimLeft(source[start:], "`")); at-start == n {
			return start, true
		}
	}
}

// destination reads what follows "](" or, in a definition, "]:".
func destination(source string, at int, definition bool) (draft.Span, bool) {
	const longest = 1024
	rest := source[at:min(len(source), at+longest)]
	trimmed := strings.TrimLeft(rest, " \t")
	at, rest = at+len(rest)-len(trimmed), trimmed
	target, end := draft.Span{}, 0
	if strings.HasPrefix(rest, "<") {
		if end = strings.IndexAny(rest, ">\n") + 1; end == 0 {
			return target, false
		}
		target = span(at+1, at+end-1)
	} else {
		for depth := 0; end < len(rest) && rest[end] > ' ' && (rest[end] != ')' || depth > 0); end++ {
			switch rest[end] {
			case '(':
				if depth++; depth > 4 {
					return target, false
				}
			case ')':
				depth--
			}
		}
		target = span(at, at+end)
	}
	after := strings.TrimLeft(rest[end:], " \t\r")
	titled := after != "" && len(after) < len(rest[end:]) && (after[0] == '"' || after[0] == '\'')
	if definition {
		return target, end > 0 && (titled || after == "" || after[0] == '\n')
	}
	return target, titled || strings.HasPrefix(after, ")")
}

// blockAt returns the block that holds an offset.
func (md *markdown) blockAt(offset int) (block, bool) {
	i := sort.Search(len(md.blocks), func(i int) bool { return md.blocks[i].span.End > offset })
	if i < len(md.blocks) && md.blocks[i].span.Start <= offset {
		return md.blocks[i], true
	}
	return block{}, false
}

// covering returns the one of some ordered spans that holds an offset.
func covering(spans []draft.Span, offset int) (draft.Span, bool) {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
	if i < len(spans) && spans[i].Start <= offset {
		return spans[i], true
	}
	return draft.Span{}, false
}

// inProse reports whether an offset is in running text: not in code, inline or block.
func (md *markdown) inProse(offset int) bool {
	b, ok := md.blockAt(offset)
	_, code := covering(md.code, offset)
	return ok && !b.isCode() && !code
}
