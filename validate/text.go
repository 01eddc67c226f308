package validate

import (
	"iter"
	"strings"
	"unicode/utf8"

	"skills-tui/draft"
	"skills-tui/secret"
)

func span(start, end int) draft.Span { return draft.Span{Start: start, End: end} }

// lineAt returns the line that holds an offset, without its ending.
func lineAt(text string, offset int) draft.Span {
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	return span(start, start+len(strings.TrimSuffix(line, "\r")))
}

// occurrences yields the offset of each word in a span of text.
func occurrences(text string, within draft.Span, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := within.Start; ; at += len(word) {
			i := strings.Index(text[at:within.End], word)
			if at += i; i < 0 || !yield(at) {
				return
			}
		}
	}
}

// clip shortens someone's text for a message. It masks first, or half a credential would get through.
func clip(text string) string {
	const most, slack = 60, 4096
	text = draft.OneLine(secret.Redact(text[:min(len(text), slack)]))
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-3]) + "..."
	}
	return text
}

// quoted is clip in quotation marks.
func quoted(text string) string { return `"` + clip(text) + `"` }

// oneOf reports whether word is among the alternatives, which are written "a|b|c".
func oneOf(word, alternatives string) bool {
	for alternative := range strings.SplitSeq(alternatives, "|") {
		if word == alternative {
			return true
		}
	}
	return false
}

// says reports whether lower-case text holds one of the phrases, written "a|b|c", as whole
// words. A phrase that ends in * may be the start of a word. Chinese has no word edges.
func says(text, phrases string) bool {
	_, ok := findPhrase(text, phrases)
	return ok
}

func findPhrase(text, phrases string) (draft.Span, bool) {
	for phrase := range strings.SplitSeq(phrases, "|") {
		phrase, stem := strings.CutSuffix(phrase, "*")
		for at := range occurrences(text, span(0, len(text)), phrase) {
			end := at + len(phrase)
			before, _ := utf8.DecodeLastRuneInString(text[:at])
			after, _ := utf8.DecodeRuneInString(text[end:])
			first, _ := utf8.DecodeRuneInString(phrase)
			last, _ := utf8.DecodeLastRuneInString(phrase)
			if (!isLatin(first) || !isLatin(before)) && (stem || !isLatin(last) || !isLatin(after)) {
				return span(at, end), true
			}
		}
	}
	return draft.Span{}, false
}

func isLatin(r rune) bool { return r < utf8.RuneSelf && isWordByte(byte(r)) || r >= 0xc0 && r <= 0x24f }

func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' }
func isLetter(c byte) bool   { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDigit(c byte) bool    { return c >= '0' && c <= '9' }

// lowerASCII lowers the letters A to Z, and so keeps every offset.
func lowerASCII(text string) string {
	out := []byte(text)
	for i, c := range out {
		if c >= 'A' && c <= 'Z' {
			out[i] = c + 'a' - 'A'
		}
	}
	return string(out)
}

// listed joins words as in a sentence: "a, b and c".
func listed(words []string, last string) string {
	if n := len(words) - 1; n > 0 {
		return strings.Join(words[:n], ", ") + " " + last + " " + words[n]
	}
	return strings.Join(words, "")
}
