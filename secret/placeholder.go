package secret

import (
	"slices"
	"strings"
)

// isPlaceholder reports whether a person wrote value to show where a credential goes.
func isPlaceholder(kind, value string) bool {
	lower := strings.ToLower(value)
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(lower, w) })
	}
	switch kind {
	case kindPrivateKey:
		return has("example", strings.Repeat("x", 16))
	case kindURLPassword:
		// A short word such as "postgres" is a default; a password of someone's own has more to it.
		plainWord := len(value) < 16 && strings.Trim(lower, "abcdefghijklmnopqrstuvwxyz_-") == ""
		mixed := value != lower && value != strings.ToUpper(value) && strings.ContainsAny(value, "0123456789")
		if len(value) < 6 || plainWord || !mixed && has("pass", "secret", "token", "key", "pwd", "xxx") || has("ssw0rd", "123456") {
			return true
		}
	}
	return has("example", "your-", "your_", "-here", "_here", "placeholder", "redacted", "changeme", "replace", "dummy", "sample", "xxxxx") ||
		mostlyPattern(lower)
}

// mostlyPattern reports whether most of s repeats or counts up, as 00000000 and abcdef123456 do.
func mostlyPattern(s string) bool {
	steps := 0
	for i := 1; i < len(s); i++ {
		if s[i]-s[i-1] <= 1 {
			steps++
		}
	}
	return steps*5 > len(s)*3
}
