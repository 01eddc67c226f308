package agent

import (
	"slices"
	"strconv"
	"strings"

	"skills-tui/draft"
)

// Libraries disagree on which unquoted values are text. These functions each
// return a value as the text that one family of them makes of it.

func anyScalar(v draft.Value) (string, bool) {
	return v.Text, v.Type != draft.TypeNull && notCollection(v)
}

// coreText follows YAML 1.2, which has no dates and no 1_000.
func coreText(v draft.Value) (string, bool) {
	return v.Text, v.Type == draft.TypeString || v.Type == draft.TypeDate || isNumber(v) && strings.Contains(v.Text, "_")
}

// serdeText also keeps 007 as text.
func serdeText(v draft.Value) (string, bool) {
	_, ok := coreText(v)
	return v.Text, ok || isNumber(v) && len(v.Text) > 1 && v.Text[0] == '0' && madeOf(v.Text, digits)
}

// yaml11Text takes dates for dates, and 12:30 for a number in base 60.
func yaml11Text(v draft.Value) (string, bool) {
	base60 := v.Style == draft.Plain && strings.Contains(v.Text, ":") && madeOf(v.Text, digits+":")
	return v.Text, v.Type == draft.TypeString && !base60
}

// javaScriptText prints numbers and booleans again after reading them, so 1.10 becomes 1.1.
func javaScriptText(v draft.Value) (string, bool) {
	if text, ok := coreText(v); ok {
		return text, true
	}
	if v.Type == draft.TypeBool {
		return strings.ToLower(v.Text), true
	}
	if !isNumber(v) {
		return "", false
	}
	if n, err := strconv.ParseFloat(v.Text, 64); err == nil {
		return strconv.FormatFloat(n, 'f', -1, 64), true
	}
	if n, err := strconv.ParseInt(v.Text, 0, 64); err == nil {
		return strconv.FormatInt(n, 10), true
	}
	if strings.HasSuffix(strings.ToLower(v.Text), ".inf") {
		return strings.Trim(v.Text[:len(v.Text)-4], "+") + "Infinity", true
	}
	return "NaN", true
}

// javaScriptString prints any value, collections included.
func javaScriptString(v draft.Value) string {
	if v.Type == draft.TypeMap {
		return "[object Object]"
	}
	if v.Type != draft.TypeList {
		text, _ := javaScriptText(v)
		return text
	}
	var items []string
	for _, item := range v.Items {
		items = append(items, javaScriptString(item))
	}
	return strings.Join(items, ",")
}

func isNumber(v draft.Value) bool      { return v.Type == draft.TypeInt || v.Type == draft.TypeFloat }
func isBool(v draft.Value) bool        { return v.Type == draft.TypeBool }
func notCollection(v draft.Value) bool { return v.Type != draft.TypeList && v.Type != draft.TypeMap }

func yaml11Bool(v draft.Value) bool {
	return isBool(v) || v.Type == draft.TypeNull || slices.Contains([]string{"y", "yes", "on", "n", "no", "off"}, strings.ToLower(v.Text))
}

func isSerdeText(v draft.Value) bool {
	_, ok := serdeText(v)
	return ok
}

func textOrNothing(v draft.Value) bool { return v.Type == draft.TypeNull || isSerdeText(v) }

func textOrTexts(v draft.Value) bool {
	if v.Type != draft.TypeList {
		return isSerdeText(v)
	}
	return !slices.ContainsFunc(v.Items, func(item draft.Value) bool { return !isSerdeText(item) })
}

func mappingOrNothing(v draft.Value) bool { return v.Type == draft.TypeMap || v.Type == draft.TypeNull }

func codexMetadata(v draft.Value) bool {
	short, _ := v.Field("short-description")
	return mappingOrNothing(v) && notCollection(short.Value)
}

func flatMapping(v draft.Value) bool {
	return mappingOrNothing(v) && !slices.ContainsFunc(v.Fields, func(f draft.Field) bool { return !notCollection(f.Value) })
}

// typeRule is a field whose wrong type makes an agent skip the skill.
type typeRule struct {
	key   string
	want  string
	holds func(draft.Value) bool
}

func checkTypes(rules []typeRule, fields draft.Value) *fault {
	for _, rule := range rules {
		if field, ok := fields.Field(rule.key); ok && !rule.holds(field.Value) {
			return wrongType(rule.key, field.Value, rule.want)
		}
	}
	return nil
}

func wrongType(key string, v draft.Value, want string) *fault {
	if v.Type == draft.TypeNull && key == "description" {
		return missing(key)
	}
	if strings.Contains(want, v.Type.String()) || v.Type == draft.TypeString && want == "text" {
		return &fault{CauseType, key, key + " must be " + want}
	}
	return &fault{CauseType, key, key + " is " + v.Type.String() + ", and must be " + want}
}

func missing(key string) *fault {
	return &fault{CauseMissing, key, "the " + key + " is missing or empty"}
}
