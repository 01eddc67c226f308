package validate

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// language holds the phrases that advice looks for, in the form that says takes.
type language struct {
	trigger string // says when to use the skill
	person  string // speaks as the skill, or to its user
}

func english() *language {
	return &language{
		trigger: "when|whenever|trigger*|use for|use this|use it|use to|use on|use in|use with|use as|use if|use before|use after|use during|use at|use while|use only|use proactively|" +
			"used for|used to|used if|used before|used after|useful|ideal for|best for|perfect for|suitable for|designed for|intended for|invoke*|activate*|apply to|applies to|applies if|" +
			"if the user|if a user|if you|if asked|asks|asked|asking|user wants|user says|user needs|requests like|requests such|for requests|for questions|for any|for tasks|any time|anytime|mentions|keywords|" +
			"run before|run after|run this|load this|load before|read before",
		person: "i|i'll|i'm|i've|we|we'll|you can use|helps you|help you|lets you|allows you|enables you|guides you|walks you|gives you",
	}
}

func spanish() *language {
	return &language{
		trigger: "cuando|cuándo|siempre que|úsal*|usal*|úsese|utilízal*|utilizal*|usar para|usar al|usar si|usar en|usa esta|usa este|utiliza esta|se usa|se activa|activar*|si el usuario|si se|útil para|ideal para|al pedir",
		person:  "yo|puedo|podemos|te ayudo|te ayuda|te permite|puedes usar",
	}
}

func chinese() *language {
	return &language{
		trigger: "当|當|时|時|适用|適用|用于|用於|适合|適合|触发|觸發|场景|場景|如果|前使用|后使用|之前|之后|调用|必须使用",
		person:  "我可以|我会|我能|我将|我來|我来|帮你|帮您|帮助你|帮助您|你可以|您可以",
	}
}

// languageOf returns the language of a text, or nil when it is none that the advice knows.
func languageOf(text string) *language {
	const (
		englishWords = "the|and|of|to|for|with|from|when|use|that|this|into|your|by|or|on|is|are|it|an|using|you|can|helps|any|all"
		spanishWords = "el|los|las|y|del|cuando|con|una|usuario|al|sus|pida|según|archivos"
		sharedWords  = "de|la|en|un|que|para|por|se|o"
		// Frequent in languages that share short words with those two.
		otherWords = "le|les|des|du|et|pour|une|quand|lorsque|der|und|für|wenn|ein|eine|von|mit|não|uma|quando|com|em|dos|das|da|ao|usuário|il|di|che|della|gli|het|een|voor|van|wanneer|" +
			"och|att|för|när|og|til|når|dla|gdy|się|yang|dan|untuk|için|ve|và|của|els|amb|quan"
	)
	var han, foreign, latin, en, es, shared, other int
	for _, r := range text {
		switch {
		case isLatin(r):
			latin++
		case unicode.Is(unicode.Han, r):
			han++
		case unicode.IsLetter(r):
			foreign++
		}
	}
	if foreign*5 > han && foreign*10 > latin {
		return nil
	}
	if han*4 > latin {
		return chinese()
	}
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range words[:min(len(words), 40)] {
		switch {
		case len(word) > 8:
		case oneOf(word, englishWords):
			en++
		case oneOf(word, spanishWords):
			es++
		case oneOf(word, sharedWords):
			shared++
		case oneOf(word, otherWords):
			other++
		}
	}
	switch {
	case en > es+shared+other,
		es+shared+other == 0 && len(words) > 1 && len(text) == utf8.RuneCountInString(text) && strings.HasSuffix(words[0], "s"): // "Formats code."
		return english()
	case es > en && es > 2*other, strings.Contains(text, "ión") && shared > en && other == 0:
		return spanish()
	}
	return nil
}

func closerOf(r rune) rune {
	switch r {
	case '"', '\'', '`':
		return r
	case '“', '‘', '「', '(':
		return r + 1
	case '«':
		return '»'
	}
	return 0
}

// unquote blanks out quoted phrases and code, which are somebody else's words. Offsets are kept.
func unquote(text string) string {
	out := []byte(text)
	var closer, previous rune
	start := 0
	for at, r := range text {
		apostrophe := (r == '\'' || r == '’') && isLatin(previous)
		end := at + utf8.RuneLen(r)
		switch {
		case closer == 0 && !apostrophe:
			closer, start = closerOf(r), at
		case r == closer && (!apostrophe || end >= len(text) || !isLetter(text[end])):
			copy(out[start:], strings.Repeat(" ", end-start))
			closer = 0
		}
		previous = r
	}
	return string(out)
}
