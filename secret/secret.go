// Package secret finds credentials in well-known formats and masks them.
package secret

import (
	"slices"
	"strings"
	"sync"
)

// Match is one credential, as a byte range of the text that was searched.
type Match struct {
	Kind       string
	Start, End int
}

// Find returns the credentials in text, in order and without overlap. It leaves out the stand-ins that
// documentation uses, so that each match is worth a person's attention.
func Find(text string) []Match {
	return slices.DeleteFunc(shapes(text), func(m Match) bool { return isPlaceholder(m.Kind, text[m.Start:m.End]) })
}

// Redact replaces whatever may be a credential, for text that goes into a message.
func Redact(text string) string {
	return replace(text, suspects(text), func(string) string { return "[redacted]" })
}

func replace(text string, matches []Match, with func(credential string) string) string {
	if len(matches) == 0 {
		return text
	}
	var b strings.Builder
	done := 0
	for _, m := range matches {
		b.WriteString(text[done:m.Start])
		b.WriteString(with(text[m.Start:m.End]))
		done = m.End
	}
	return b.String() + text[done:]
}

// shapes returns everything that has the form of a credential, placeholders included.
func shapes(text string) []Match {
	return merge(prefixed(text), privateKeys(text), urlPasswords(text), namedCloudKeys(text))
}

// merge orders matches and joins those that overlap, so that no part of either is left uncovered.
func merge(lists ...[]Match) []Match {
	all := slices.Concat(lists...)
	slices.SortStableFunc(all, func(a, b Match) int { return a.Start - b.Start })
	var merged []Match
	for _, m := range all {
		if last := len(merged) - 1; last >= 0 && m.Start < merged[last].End {
			merged[last].End = max(merged[last].End, m.End)
			continue
		}
		merged = append(merged, m)
	}
	return merged
}

// prefixIndex rules out nearly every position of a text with one look-up of its first two bytes.
type prefixIndex struct {
	group  [1 << 16]uint8 // 0 where no prefix starts so
	groups [][]format
}

var prefixes = sync.OnceValue(func() *prefixIndex {
	index := &prefixIndex{groups: [][]format{nil}}
	for _, f := range formats() {
		group := &index.group[pairAt(f.prefix, 0)]
		if *group == 0 {
			*group = uint8(len(index.groups))
			index.groups = append(index.groups, nil)
		}
		index.groups[*group] = append(index.groups[*group], f)
	}
	return index
})

func pairAt(s string, i int) uint16 { return uint16(s[i])<<8 | uint16(s[i+1]) }

func prefixed(text string) []Match {
	index := prefixes()
	var found []Match
	for i := 0; i+1 < len(text); i++ {
		group := index.group[pairAt(text, i)]
		if group == 0 || !startsWord(text, i) {
			continue
		}
		for _, f := range index.groups[group] {
			if n := f.length(text[i:]); n > 0 {
				found = append(found, Match{f.kind, i, i + n})
				i += n - 1
				break
			}
		}
	}
	return found
}

// longestToken bounds the work at one position, which keeps a scan linear.
const longestToken = 16 << 10

// length is the size of the credential that text starts with, or 0.
func (f format) length(text string) int {
	rest, ok := strings.CutPrefix(text, f.prefix)
	if !ok {
		return 0
	}
	limit := longestToken
	if f.most > 0 {
		limit = f.most + 1
	}
	rest = strings.TrimRight(run(rest[:min(len(rest), limit)], f.extra), "./")
	if len(rest) < f.least || f.most > 0 && len(rest) > f.most || f.fits != nil && !f.fits(rest) {
		return 0
	}
	return len(f.prefix) + len(rest)
}

// startsWord also holds after an escape such as \n or %3D, as in a saved conversation or an address.
func startsWord(text string, i int) bool {
	return i == 0 || !isAlnum(text[i-1]) || i >= 2 && text[i-2] == '\\' || i >= 3 && text[i-3] == '%'
}

// run returns the letters, digits and extra bytes that s starts with.
func run(s, extra string) string {
	for i := range len(s) {
		if !isAlnum(s[i]) && strings.IndexByte(extra, s[i]) < 0 {
			return s[:i]
		}
	}
	return s
}

func isAlnum(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

func upperCase(s string) bool { return s == strings.ToUpper(s) }

func hexadecimal(s string) bool { return strings.Trim(s, "0123456789abcdef") == "" }

// notWords tells a generated string from a name such as sk-learn-model-selection-notes.
func notWords(s string) bool {
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '-' || r == '_' || r == '.' }) {
		if len(part) >= 20 || len(part) >= 12 && strings.ContainsAny(part, "0123456789") {
			return true
		}
	}
	return false
}

func signedClaims(s string) bool {
	parts := strings.SplitN(s, ".", 4)
	return len(parts) >= 3 && strings.HasPrefix(parts[1], "eyJ") && len(parts[2]) >= 16
}
