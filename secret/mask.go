package secret

import (
	"fmt"
	"regexp"
	"strconv"
	"sync"
)

// Masker swaps credentials for numbered tokens such as [MASKED_SECRET_1]. One credential always gets
// the same token. The zero value is ready to use.
type Masker struct {
	numbers map[string]int
	// kept holds, by number, the credentials that Restore may bring back.
	kept        map[int]string
	credentials int
}

// token tolerates what a model does to a token that it copies: another case, other separators, Markdown
// escapes, lost brackets.
var token = sync.OnceValue(func() *regexp.Regexp {
	const core = `MASKED(?:\\?_|[ -])SECRET(?:\\?_|[ -])(\d+)`
	return regexp.MustCompile(`(?i)\\?\[` + core + `\\?\]|` + core)
})

// Hide masks text that is expected back, so that Restore can undo it.
func (m *Masker) Hide(text string) string { return m.mask(text, true) }

// Withhold masks text for good: Restore leaves these tokens in place, unless Hide met the same credential.
func (m *Masker) Withhold(text string) string { return m.mask(text, false) }

func (m *Masker) mask(text string, keep bool) string {
	if m.numbers == nil {
		m.numbers, m.kept = map[string]int{}, map[int]string{}
	}
	// Text that already looks like a token is masked too, or Restore would turn it into a credential.
	return replace(text, merge(suspects(text), tokens(text)), func(value string) string {
		n, known := m.numbers[value]
		if !known {
			n = len(m.numbers) + 1
			m.numbers[value] = n
			if token().FindString(value) != value {
				m.credentials++
			}
		}
		if keep {
			m.kept[n] = value
		}
		return fmt.Sprintf("[MASKED_SECRET_%d]", n)
	})
}

// Restore puts back what Hide took out.
func (m *Masker) Restore(text string) string {
	return replace(text, tokens(text), func(t string) string {
		parts := token().FindStringSubmatch(t)
		n, _ := strconv.Atoi(parts[1] + parts[2]) // out of range gives a number that no token has
		value, ok := m.kept[n]
		if !ok {
			return t
		}
		if t[0] == '\\' && t[len(t)-2] != '\\' {
			return `\` + value // the backslash was the text's own, not an escape of the bracket
		}
		return value
	})
}

// Count is the number of different credentials masked so far.
func (m *Masker) Count() int { return m.credentials }

// Tokens counts the mask tokens in text.
func Tokens(text string) int { return len(tokens(text)) }

func tokens(text string) []Match {
	var found []Match
	for _, at := range findNear(token(), text, "masked") {
		found = append(found, Match{Start: at[0], End: at[1]})
	}
	return found
}
