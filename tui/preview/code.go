package preview

import (
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// lexBudget is how long a code block may take to colour. chroma's patterns
// backtrack, so the rest of a block that is slower than this stays plain.
const lexBudget = 100 * time.Millisecond

// code draws a code block, indented, with long lines broken where they are full.
func (r *renderer) code(text, language string, line, width int) (rows []row) {
	margin := "  "
	if width-len(margin) < minText {
		margin = ""
	}
	text = strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\t", "    ")
	for i, coloured := range closeStyles(strings.Split(r.colour(text, language), "\n")) {
		for _, part := range closeStyles(strings.Split(r.method.Hardwrap(coloured, width-len(margin), true), "\n")) {
			rows = append(rows, row{margin + part, line + i})
		}
	}
	return rows
}

func (r *renderer) colour(text, language string) string {
	if r.NoColor {
		return text
	}
	var lexer chroma.Lexer
	if language != "" {
		lexer = lexers.Get(language)
	}
	if lexer == nil {
		return paint(r.theme.code, text)
	}
	next, err := lexer.Tokenise(nil, text+"\n")
	if err != nil {
		return paint(r.theme.code, text)
	}
	var out strings.Builder
	for start := time.Now(); time.Since(start) < lexBudget; {
		token := next()
		rest, same := strings.CutPrefix(text, token.Value)
		if token == chroma.EOF || !same {
			if strings.TrimSuffix(token.Value, "\n") == text {
				return out.String() + paint(r.theme.token(token.Type), text)
			}
			break
		}
		out.WriteString(paint(r.theme.token(token.Type), token.Value))
		text = rest
	}
	return out.String() + text
}

func (t theme) token(kind chroma.TokenType) string {
	switch {
	case kind.InCategory(chroma.Comment):
		return faint
	case kind.InSubCategory(chroma.LiteralNumber), kind == chroma.KeywordConstant:
		return t.code
	case kind.InCategory(chroma.Keyword), kind == chroma.OperatorWord:
		return t.accent
	case kind.InSubCategory(chroma.LiteralString), kind == chroma.GenericInserted:
		return green
	case kind == chroma.GenericDeleted:
		return red
	case kind == chroma.NameTag, kind == chroma.NameFunction, kind == chroma.NameVariable:
		return blue
	}
	return ""
}
