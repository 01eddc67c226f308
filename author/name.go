package author

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"skills-tui/secret"
	"skills-tui/validate"
)

// notWords matches what an idea may hold that says nothing of its subject.
var notWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)\\w+://\\S+|!`[^`]*`|\\]\\([^)]*\\)|\\$\\{?\\w+|\\[redacted\\]|['’](s|t|m|re|ve|ll|d)\\b")
})

const mostNameWords = 4

// suggestName makes a valid name from the first content words of the idea.
func suggestName(r Request) string {
	var words []string
	for _, text := range append([]string{r.Idea}, r.When...) {
		text = notWords().ReplaceAllString(secret.Redact(clip(text, 4096)), " ")
		for _, clause := range strings.FieldsFunc(withoutLeadIn(text), func(r rune) bool { return strings.ContainsRune("\n,;:!?。，；：！？", r) }) {
			if words = withContentWords(words, clause); len(words) >= 2 {
				return strings.Join(words, "-")
			}
		}
	}
	if len(words) == 1 {
		return words[0] + "-workflow"
	}
	// Different ideas get different names, so that one doesn't offer to replace another.
	hash := fnv.New32a()
	hash.Write([]byte(r.Idea))
	return fmt.Sprintf("workflow-%06x", hash.Sum32()>>8)
}

func withContentWords(words []string, clause string) []string {
	const longestWord = 15
	clause, _ = conjugate(clause, false)
	candidates := strings.Fields(romanize(clause))
	if strings.ContainsFunc(clause, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		// Chinese puts the circumstances first, and the verb and its object last.
		candidates = candidates[max(0, len(candidates)-mostNameWords):]
	}
	for _, word := range candidates {
		if len(words) == mostNameWords || len(words) >= 3 && inList(clauseWords+" and y ", word) {
			break
		}
		word = word[:min(len(word), longestWord)]
		longer := append(slices.Clip(words), word)
		if len(word) > 1 && !inList(fillerWords+clauseWords, word) && !slices.Contains(words, word) && validate.NameProblem(strings.Join(longer, "-")) == "" {
			words = longer
		}
	}
	return words
}

// romanize returns the words of text in ASCII lower case, and spaces for all that has no such spelling.
func romanize(text string) string {
	var out strings.Builder
	spellings := spellings()
	for text = strings.ToLower(norm.NFKC.String(text)); text != ""; {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.Is(unicode.Han, r) {
			word, n := chineseWord(text)
			out.WriteString(" " + word + " ")
			text = text[max(n, size):]
			continue
		}
		text = text[size:]
		if spelling, ok := spellings[r]; ok {
			out.WriteString(spelling)
			continue
		}
		for _, part := range norm.NFD.String(string(r)) {
			switch spelling, ok := spellings[part]; {
			case ok:
				out.WriteString(spelling)
			case 'a' <= part && part <= 'z' || '0' <= part && part <= '9':
				out.WriteRune(part)
			case !unicode.Is(unicode.Mn, part):
				out.WriteByte(' ')
			}
		}
	}
	return out.String()
}

var spellings = sync.OnceValue(func() map[rune]string {
	table := map[rune]string{}
	for entry := range strings.FieldsSeq(letterSpellings) {
		r, size := utf8.DecodeRuneInString(entry)
		table[r] = entry[size:]
	}
	return table
})

// chineseWord translates the common word that text starts with, and gives its size; 0 if there is none.
func chineseWord(text string) (english string, size int) {
	for entry := range strings.FieldsSeq(chineseWords) {
		if word, meaning, _ := strings.Cut(entry, "="); len(word) > size && strings.HasPrefix(text, word) {
			english, size = meaning, len(word)
		}
	}
	return english, size
}
