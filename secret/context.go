package secret

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file finds credentials by what stands around them.

const (
	kindPrivateKey  = "private key"
	kindURLPassword = "password in a URL"
)

// after yields the offset that follows each occurrence of needle.
func after(text, needle string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; {
			i := strings.Index(text[at:], needle)
			if at += i + len(needle); i < 0 || !yield(at) {
				return
			}
		}
	}
}

// privateKeys finds PEM, OpenSSH and PGP blocks, also when quoted, indented or cut short.
func privateKeys(text string) []Match {
	const begin, dashes = "-----BEGIN ", "-----"
	var found []Match
	for at := range after(text, begin) {
		label := run(text[at:min(len(text), at+40)], " ")
		if !strings.Contains(label, "PRIVATE KEY") || !strings.HasPrefix(text[at+len(label):], dashes) {
			continue
		}
		from := at + len(label) + len(dashes)
		block, _, _ := strings.Cut(text[from:], dashes)
		closing := dashes + "END " + label + dashes
		closed := strings.HasPrefix(text[from+len(block):], closing)
		n := encodedLength(block, closed)
		if n == 0 {
			continue
		}
		if closed {
			n = len(block) + len(closing)
		}
		found = append(found, Match{kindPrivateKey, at - len(begin), from + n})
	}
	return found
}

// encodedLength is how far the lines of base64 reach into block, or 0 if it has none. Without a closing
// line, only those that follow each other closely count: the rest of the block is some other text.
func encodedLength(block string, closed bool) int {
	const shortestLine, widestGap = 32, 100
	end := 0
	for i := 0; i < len(block) && (closed || i-end <= widestGap); i++ {
		n := len(run(block[i:], "+/="))
		if i += n; n >= shortestLine {
			end = i
		}
	}
	return end
}

func urlPasswords(text string) []Match {
	var found []Match
	for at := range after(text, "://") {
		authority := run(text[at:], "-._~%!$&*+=:@^")
		host := strings.LastIndexByte(authority, '@')
		user, password, _ := strings.Cut(authority[:max(host, 0)], ":")
		if password != "" && !isReference(password) {
			found = append(found, Match{kindURLPassword, at + len(user) + 1, at + host})
		}
	}
	return found
}

// isReference reports whether s says where a password goes, as $PASSWORD, %s and **** do.
func isReference(s string) bool {
	variable := s[0] == '$' && run(s[1:], "_") == s[1:]
	return variable || s == "%s" || s == "%v" || s[0] == '%' && s[len(s)-1] == '%' || strings.Trim(s, "*.") == ""
}

// namedCloudKeys finds the cloud secrets that have no prefix of their own, by their usual names.
func namedCloudKeys(text string) []Match {
	var found []Match
	for _, key := range []struct {
		kind, name string
		length     int
	}{
		{"AWS secret key", "_access_key", 40}, {"AWS secret key", "_ACCESS_KEY", 40}, {"AWS secret key", "AccessKey", 40},
		{"Azure storage key", "AccountKey", 88}, {"Azure access key", "SharedAccessKey", 44},
	} {
		for at := range after(text, key.name) {
			rest := strings.TrimLeft(text[at:], " \t\"'\\=:")
			start := len(text) - len(rest)
			if start > at && len(run(rest[:min(len(rest), key.length+1)], "+/=")) == key.length {
				found = append(found, Match{key.kind, start, start + key.length})
			}
		}
	}
	return found
}

var labelledValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:(?:secret|token|passw(?:or)?d|(?:api|secret|private)[_-]?key)\\?["']?[ \t]*[:=][ \t]*\\?["']?` +
		`|\bbearer +|authorization: *basic +)([\w+/~!@#%^&*.-]{8,}=*)`)
})

// findNear runs a pattern only on the lines that hold one of its words, in any case. Most lines hold none,
// and a pattern that ignores case is slow.
func findNear(pattern *regexp.Regexp, text string, words ...string) [][]int {
	var found [][]int
	offset := 0
	for line := range strings.Lines(text) {
		lower := strings.ToLower(line)
		if slices.ContainsFunc(words, func(w string) bool { return strings.Contains(lower, w) }) {
			for _, m := range pattern.FindAllStringSubmatchIndex(line, -1) {
				for i := range m {
					m[i] += offset
				}
				found = append(found, m)
			}
		}
		offset += len(line)
	}
	return found
}

// suspects is what must not leave the machine. It is wider than Find, because masking too much costs
// little: it takes in placeholders, and generated-looking values after a label such as "token:".
func suspects(text string) []Match {
	var labelled []Match
	for _, m := range findNear(labelledValue(), text, "secret", "token", "passw", "key", "bearer", "authorization") {
		value := text[m[2]:m[3]]
		if strings.HasPrefix(text[m[3]:], "(") || len(prefixed(value)) > 0 {
			continue // a function call, or a format whose exact end is known
		}
		if strings.ContainsAny(value, "0123456789") && strings.ToLower(value) != strings.ToUpper(value) {
			labelled = append(labelled, Match{"labelled secret", m[2], m[3]})
		}
	}
	return merge(shapes(text), labelled)
}
