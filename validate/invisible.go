package validate

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"skills-tui/draft"
)

func checkInvisible(p *pass) {
	var control *Finding // these come from a bad conversion, in numbers, so the first stands for all
	controls := 0
	for _, f := range p.texts() {
		text := f.Data
		for at := len(text) - len(strings.TrimPrefix(text, byteOrderMark)); at < len(text) && !p.full(); at++ {
			if at += plainLength(text[at:]); at == len(text) || text[at] == '\n' || !utf8.RuneStart(text[at]) {
				continue
			}
			end := len(text) - len(strings.TrimLeftFunc(text[at:], isInvisible))
			if end == at {
				continue
			}
			switch isControl := text[at] < ' ' && end == at+1; {
			case isControl && controls > 0:
				controls++
			case isControl:
				control, controls = p.reportInvisible(f, span(at, end)), 1
			case !belongs(text, span(at, end)):
				p.reportInvisible(f, span(at, end))
			}
			at = end - 1
		}
	}
	if control != nil {
		control.andMore(controls - 1)
	}
}

// plainLength counts the printable ASCII that a text starts with, eight bytes at a time.
func plainLength(text string) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	n := 0
	for ; n+8 <= len(text); n += 8 {
		// A high bit is set in each byte below a space, and in each above a tilde.
		word := binary.LittleEndian.Uint64([]byte(text[n : n+8]))
		if odd := ((word - ' '*ones) | (word + ones) | word) & highs; odd != 0 {
			return n + bits.TrailingZeros64(odd)/8
		}
	}
	return n
}

func isTag(r rune) bool { return r >= 0xe0000 && r <= 0xe007f }

func isInvisible(r rune) bool {
	switch {
	case r < 0xa0:
		return r >= 0x7f || r < ' ' && r != 0 && r != '\t' && r != '\n' && r != '\r' && r != '\f'
	case r < 0x2000:
		return r == 0x061c || r == 0x180e
	}
	return r >= 0x200b && r <= 0x200f || r >= 0x202a && r <= 0x202e || r >= 0x2060 && r <= 0x2069 || r == 0xfeff || r == 0x3164 ||
		r >= 0xfe00 && r <= 0xfe0f || isTag(r) || r >= 0xe0100 && r <= 0xe01ef
}

// belongs reports whether a run of invisible characters is part of an emoji or of a script that needs it.
func belongs(text string, at draft.Span) bool {
	run := at.Of(text)
	first, _ := utf8.DecodeRuneInString(run)
	before, _ := utf8.DecodeLastRuneInString(text[:at.Start])
	after, _ := utf8.DecodeRuneInString(text[at.End:])
	switch count := utf8.RuneCountInString(run); {
	case isTag(first):
		return before == 0x1f3f4 && count <= 7 // the flag of a region
	case count > 2, first < 0xa0, first == 0x202d, first == 0x202e:
		return false
	case unicode.Is(unicode.Variation_Selector, first):
		return true
	case first == 0x200c, first == 0x200d:
		return before >= utf8.RuneSelf
	case first == 0x200b:
		return unicode.In(before, unicode.Thai, unicode.Khmer, unicode.Lao, unicode.Myanmar) || after == '`' // or it escapes a fence
	}
	around := text[max(0, at.Start-80):min(len(text), at.End+80)]
	return unicode.Is(unicode.Bidi_Control, first) && strings.ContainsFunc(around, func(r rune) bool { return unicode.IsLetter(r) && unicode.In(r, unicode.Arabic, unicode.Hebrew) })
}

func (p *pass) reportInvisible(file draft.File, at draft.Span) *Finding {
	run := at.Of(file.Data)
	first, _ := utf8.DecodeRuneInString(run)
	what := fmt.Sprintf("the invisible character U+%04X is here", first)
	switch {
	case isTag(first):
		what = "invisible characters spell " + quoted(strings.Map(func(r rune) rune { return r & 0x7f }, run))
	case unicode.Is(unicode.Bidi_Control, first):
		what = fmt.Sprintf("U+%04X changes the direction of the text", first)
	case first < 0xa0:
		what = fmt.Sprintf("the control character U+%04X is here", first)
	}
	f := p.in(file.Path, at, "%s", what)
	// Between marks it may be what keeps them from meaning something, and in a script it may be data.
	before, _ := utf8.DecodeLastRuneInString(file.Data[:at.Start])
	after, _ := utf8.DecodeRuneInString(file.Data[at.End:])
	if strings.Trim(run, "\u200b\u2060"+byteOrderMark) == "" && strings.HasSuffix(file.Path, ".md") && (unicode.IsLetter(before) || unicode.IsLetter(after) && before == ' ') {
		p.replace(f, "Remove it", at, "")
	}
	return f
}
