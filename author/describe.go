package author

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"skills-tui/draft"
	"skills-tui/secret"
)

// This file rewords an idea as a description, without a model.

// Sizes in bytes, chosen so that the longest description stays within 1,024.
const (
	longestSummary = 330
	longestTrigger = 200
	longestPhrases = 360
)

var leadIn = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[\s#*>-]*(please,? |(can|could) you |i(['’]d like| would like| want| need)( you)?( to)? |` +
		`((create|make|write|build)( me)? )?(an?|the|this) (agent )?skill (that|which|to|for|should|will) |helps? (me|us)( to)? |` +
		`quiero (que )?|necesito |una (habilidad|skill) (que|para) |ayúdame a |请|帮我|帮助我|我想要?|我需要|我希望)*`)
})

func withoutLeadIn(idea string) string {
	if rest := leadIn().ReplaceAllString(idea, ""); strings.TrimSpace(rest) != "" {
		return rest
	}
	return idea
}

// fitForHeader returns text on one line, with nothing that a description may not hold.
func fitForHeader(text string) string {
	text = secret.Redact(clip(text, 8192))
	return draft.OneLine(strings.NewReplacer("->", "→", "=>", "→", "<=", "≤", ">=", "≥", "<", "‹", ">", "›").Replace(text))
}

// opening returns the start of text, up to a sentence's end where one is near, without its final stop.
func opening(text string, limit int, oneSentence bool) string {
	end := 0
	for i, r := range text {
		if i > limit || oneSentence && end > 0 {
			break
		}
		// A stop counts before a capital only, which spares "e.g. this".
		next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(text[i:], string(r)+" "))
		if strings.ContainsRune("。！？", r) || strings.ContainsRune(".!?", r) && unicode.IsUpper(next) {
			end = i
		}
	}
	switch {
	case end > 0 && (oneSentence || len(text) > limit):
		text = text[:end]
	case len(text) > limit:
		text = clip(text, limit)
		if space := strings.LastIndexByte(text, ' '); space > limit/2 {
			text = text[:space] + "…"
		}
	}
	return strings.TrimRight(text, " .!?,;:。！？，；：")
}

// describe returns what the skill does, then when to use it.
func describe(r Request, w wording, name string) string {
	idea := fitForHeader(withoutLeadIn(r.Idea))
	// An idea that says when to use it keeps its own words for that.
	var own string
	if at := useWhen().FindStringIndex(idea); at != nil && at[0] > 0 {
		idea, own = idea[:at[0]], opening(w.impersonal(idea[at[1]:]), longestTrigger, true)
	}
	idea = w.impersonal(idea)
	summary, task := opening(idea, longestSummary, false), opening(idea, longestTrigger, true)
	if summary == "" {
		summary, task = name, name
	}
	does, when := w.describe(summary, task)
	if own != "" {
		when = w.ownWhen + own
	}
	var quoted []string
	size := 0
	for _, phrase := range r.phrases() {
		phrase = w.open + clip(fitForHeader(phrase), 120) + w.shut
		if size += len(phrase) + len(w.comma); size <= longestPhrases {
			quoted = append(quoted, phrase)
		}
	}
	if len(quoted) > 0 {
		when += w.orSays + strings.Join(quoted, w.comma)
	}
	return does + when + w.stop
}

var useWhen = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\buse (?:it |this |this skill )?when(?:ever)? |[úu]s[ae]l[ao] cuando `)
})

func describeInEnglish(summary, task string) (does, when string) {
	if !isLatin(summary) {
		return "Handles this task: " + summary + ". ", "Use when the user asks for it, in any wording"
	}
	if _, ok := conjugate(task, false); !ok {
		return "Helps with this task: " + summary + ". ", "Use when the user asks about " + lowerFirst(task)
	}
	third, _ := conjugate(summary, true)
	base, _ := conjugate(task, false)
	return upperFirst(third) + ". ", "Use when the user asks to " + lowerFirst(strings.ReplaceAll(base, "the user's", "their"))
}

// conjugate puts the verb that opens text, and those that share its subject, in the third person or the
// base form. It reports whether text opens with a verb.
func conjugate(text string, third bool) (string, bool) {
	words := strings.Fields(text)
	if len(words) < 2 || baseForm(words[0]) == "" {
		return text, false
	}
	wasThird := baseForm(words[0]) != strings.ToLower(words[0])
	for i, word := range words {
		base := baseForm(word)
		if base == "" || i == len(words)-1 {
			continue
		}
		if i > 0 {
			// Many verbs are nouns too, so after "and" it takes an object, or another verb before, to be sure.
			before, sameForm := words[i-1], (base != strings.ToLower(word)) == wasThird
			joined := before == "and" || before == "then" || strings.HasSuffix(before, ",")
			if !sameForm || !strings.HasSuffix(before, ".") && (!joined || i > 2 && !inList(objectWords, words[i+1])) {
				continue
			}
		}
		if third {
			base = thirdPerson(base)
		}
		words[i] = word[:1] + base[1:]
	}
	return strings.Join(words, " "), true
}

const objectWords = "a an the it them any anything all each every everything what this those up"

func baseForm(word string) string {
	word = strings.ToLower(word)
	for verb := range strings.FieldsSeq(englishVerbs) {
		if word == verb || word == thirdPerson(verb) {
			return verb
		}
	}
	return ""
}

func thirdPerson(verb string) string {
	switch end := verb[len(verb)-2:]; {
	case end == "sh" || end == "ch" || end[1] == 's' || end[1] == 'x':
		return verb + "es"
	case end[1] == 'y' && !strings.ContainsRune("aeiou", rune(end[0])):
		return verb[:len(verb)-1] + "ies"
	}
	return verb + "s"
}

var pronoun = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[ (])(?:(i|we|you)(?:['’](?:m|re|ve|ll|d))?(?: (\w+))?|(my|our|your|mine|ours|yours)|(me|us|myself|yourself))($|[ ,.;:!?)])`)
})

func impersonalEnglish(text string) string {
	reword := func(match string) string {
		m := pronoun().FindStringSubmatch(match)
		switch verb := m[3]; {
		case m[5] == "US" || m[5] == "ME":
			return match
		case m[4] != "":
			return m[1] + "the user's" + m[6]
		case verb == "":
			return m[1] + "the user" + m[6]
		case strings.ContainsAny(match, "'’"):
			short := match[strings.IndexAny(match, "'’"):]
			short = strings.TrimLeft(short, "'’")
			long := map[byte]string{'m': "is", 'r': "is", 'v': "has", 'l': "will", 'd': "would"}[short[0]|0x20]
			return m[1] + "the user " + long + " " + verb + m[6]
		case verb == "am" || verb == "are":
			return m[1] + "the user is" + m[6]
		case verb == "have":
			return m[1] + "the user has" + m[6]
		case baseForm(verb) == verb || verb == "need" || verb == "paste":
			return m[1] + "the user " + thirdPerson(verb) + m[6]
		}
		return m[1] + "the user " + m[3] + m[6]
	}
	// Twice, because two pronouns in a row share the space between them.
	return pronoun().ReplaceAllStringFunc(pronoun().ReplaceAllStringFunc(text, reword), reword)
}

func describeInSpanish(summary, task string) (does, when string) {
	verb, rest, _ := strings.Cut(summary, " ")
	verb = strings.ToLower(verb)
	for entry := range strings.FieldsSeq(spanishVerbs + " " + spanishIrregular) {
		infinitive, third, irregular := strings.Cut(entry, "=")
		if !irregular {
			third = strings.TrimSuffix(infinitive, "r")
		}
		if verb == infinitive || verb == third {
			_, object, _ := strings.Cut(task, " ")
			if does = "Sirve para " + infinitive; verb == third {
				does = upperFirst(third)
			}
			// A second verb would need the same change of form.
			object, _, _ = strings.Cut(object, " y ")
			return does + " " + rest + ". ", "Úsala cuando el usuario pida " + infinitive + " " + object
		}
	}
	return "Ayuda con esta tarea: " + summary + ". ", "Úsala cuando el usuario pregunte por " + lowerFirst(task)
}

func impersonalSpanish(text string) string {
	return strings.NewReplacer(" mi ", " su ", " mis ", " sus ", " tu ", " su ", " tus ", " sus ").Replace(text)
}

func describeInChinese(summary, task string) (does, when string) {
	return summary + "。", "当用户需要" + task
}

func impersonalChinese(text string) string {
	return strings.NewReplacer("我们", "用户", "我", "用户", "你的", "", "您的", "").Replace(text)
}

// wordingFor picks the template's language. English stands in for any that it doesn't have.
func wordingFor(idea string) wording {
	idea = strings.ToLower(clip(idea, 4096))
	var han, kana, signs, other int
	for _, r := range idea {
		switch {
		case unicode.Is(unicode.Han, r):
			han++
		case unicode.In(r, unicode.Hiragana, unicode.Katakana):
			kana++
		case strings.ContainsRune("ñ¿¡", r):
			signs++
		}
	}
	words := strings.Fields(idea)
	for _, word := range words {
		if inList(spanishSigns, word) || inList(spanishVerbs, word) {
			signs++
		} else if inList(otherSigns, word) {
			other += 2
		}
	}
	switch {
	case kana == 0 && han > 0 && han >= len(words):
		return chinese()
	case signs > other && (signs > 1 || baseForm(words[0]) == ""):
		return spanish()
	}
	return english()
}

func isLatin(text string) bool {
	i := strings.IndexFunc(text, unicode.IsLetter)
	r, _ := utf8.DecodeRuneInString(text[max(i, 0):])
	return unicode.Is(unicode.Latin, r)
}

func upperFirst(s string) string {
	r, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(r)) + s[size:]
}

// lowerFirst leaves a word such as CSV or GitHub alone.
func lowerFirst(s string) string {
	first, _, _ := strings.Cut(s, " ")
	if letters := []rune(first); len(letters) == 0 || slices.ContainsFunc(letters[1:], unicode.IsUpper) {
		return s
	}
	return strings.ToLower(first) + s[len(first):]
}
