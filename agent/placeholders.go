package agent

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"skills-tui/draft"
)

// PlaceholderKind is the form of a placeholder.
type PlaceholderKind uint8

const (
	AllArguments PlaceholderKind = iota // $ARGUMENTS
	Indexed                             // $ARGUMENTS[1]
	Positional                          // $1
	Named                               // $branch
	escaped                             // the backslash of \$1, which is dropped
)

// Placeholder is text that Claude Code replaces with arguments.
type Placeholder struct {
	Span  draft.Span
	Kind  PlaceholderKind
	Index int // of the argument, from 0
}

const allArguments = "ARGUMENTS"

// Placeholders returns what Claude Code would replace in a body, given enough
// arguments. The names are those of the arguments field; see [ArgumentNames].
func Placeholders(body string, named []string) []Placeholder {
	return slices.DeleteFunc(scanPlaceholders(body, named), func(p Placeholder) bool { return p.Kind == escaped })
}

// ArgumentNames returns the names that a skill gives its arguments, in order.
func ArgumentNames(d draft.Draft) []string {
	return argumentNames(draft.Value{Fields: d.Doc().Fields})
}

func argumentNames(fields draft.Value) []string {
	field, _ := fields.Field("arguments")
	names := texts(field.Value)
	if field.Value.Type == draft.TypeString {
		names = strings.Fields(field.Value.Text)
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.TrimSpace(name) == "" || madeOf(name, digits) })
}

// awkPrint is the one use of $1 in a script that Claude Code recognises: awk that only prints fields.
var awkPrint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b[gmn]?awk +(?:-F *(?:'[^'$\n]*'|"[^"$\n]*"|[^\s'"$]+) +)?'\{ *print *\$\d+(?: *,? *\$\d+)* *\}'`)
})

func scanPlaceholders(body string, named []string) []Placeholder {
	var found []Placeholder
	var awk [][]int
	if strings.Contains(body, "awk ") {
		awk = awkPrint().FindAllStringIndex(body, -1)
	}
	for at := 0; ; {
		next := strings.IndexByte(body[at:], '$')
		if next < 0 {
			return found
		}
		start := at + next
		before, rest := body[:start], body[start+1:]
		for len(awk) > 0 && awk[0][1] <= start {
			awk = awk[1:]
		}
		p, length := placeholderAt(rest, named)
		at = start + 1
		switch backslashes := len(before) - len(strings.TrimRight(before, `\`)); {
		case length == 0:
		case backslashes == 1:
			found = append(found, Placeholder{Span: draft.Span{Start: start - 1, End: start}, Kind: escaped})
		case backslashes%2 == 1:
		case p.Kind == Positional && (readsAsAmount(before, rest, length) || len(awk) > 0 && awk[0][0] < start):
		default:
			at += length
			p.Span = draft.Span{Start: start, End: at}
			found = append(found, p)
		}
	}
}

// placeholderAt reads what follows a dollar sign. A length of 0 means nothing.
func placeholderAt(rest string, named []string) (p Placeholder, length int) {
	for i, name := range named {
		if after, ok := strings.CutPrefix(rest, name); ok && len(name) > length && !startsWithAny(after, word+"[") {
			p, length = Placeholder{Kind: Named, Index: i}, len(name)
		}
	}
	if length > 0 {
		return p, length
	}
	if after, ok := strings.CutPrefix(rest, allArguments); ok {
		inside, bracket := strings.CutPrefix(after, "[")
		if index, n := leadingNumber(inside); bracket && n > 0 && strings.HasPrefix(inside[n:], "]") {
			return Placeholder{Kind: Indexed, Index: index}, len(allArguments) + n + 2
		}
		return Placeholder{Kind: AllArguments}, len(allArguments)
	}
	index, n := leadingNumber(rest)
	return Placeholder{Kind: Positional, Index: index}, n
}

func leadingNumber(s string) (number, length int) {
	length = len(s) - len(strings.TrimLeft(s, digits))
	number, err := strconv.Atoi(s[:length])
	if err != nil {
		number = math.MaxInt
	}
	return number, length
}

// readsAsAmount reports what Claude Code takes for money or a word: $1st, $01, $1.50, $1,000 and US$1.
func readsAsAmount(before, rest string, length int) bool {
	after := rest[length:]
	_, decimals := leadingNumber(after[min(1, len(after)):])
	prefix := strings.TrimRight(before[max(0, len(before)-3):], upper)
	capitals := min(3, len(before)) - len(prefix)
	currency := (capitals == 1 || capitals == 2) && !startsWithAny(prefix[max(0, len(prefix)-1):], word+"-")
	return currency || startsWithAny(after, word) || length > 1 && rest[0] == '0' ||
		strings.HasPrefix(after, ".") && decimals > 0 || strings.HasPrefix(after, ",") && decimals == 3
}
