package termtext

import "testing"

func TestControlsAreShown(t *testing.T) {
	for _, c := range []struct{ in, safe, line string }{
		{"café 中文 👩‍💻", "café 中文 👩‍💻", "café 中文 👩‍💻"},
		{"a\r\nb\tc", "a\nb\tc", "a b c"},
		{"\x1b]0;title\x07", "^[]0;title^G", "^[]0;title^G"},
		{"over\rwrite", "over^Mwrite", "over^Mwrite"},
		{"\u009b31m\u202eabc", "<U+009B>31m<U+202E>abc", "<U+009B>31m<U+202E>abc"},
		{"bad\x9b", "bad<9b>", "bad<9b>"},
	} {
		if got := Safe(c.in); got != c.safe {
			t.Errorf("Safe(%q) = %q, want %q", c.in, got, c.safe)
		}
		if got := Line(c.in); got != c.line {
			t.Errorf("Line(%q) = %q, want %q", c.in, got, c.line)
		}
	}
}
