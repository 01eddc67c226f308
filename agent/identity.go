package agent

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"skills-tui/draft"
)

// unit is what an agent counts when it limits a length.
type unit string

const (
	characters unit = "characters"
	utf16Units unit = "UTF-16 units"
	utf8Bytes  unit = "bytes"
)

func (u unit) width(r rune) int {
	switch u {
	case utf16Units:
		return utf16.RuneLen(r)
	case utf8Bytes:
		return utf8.RuneLen(r)
	}
	return 1
}

func (u unit) count(s string) (n int) {
	for _, r := range s {
		n += u.width(r)
	}
	return n
}

// limit is a greatest length. The zero value allows any.
type limit struct {
	most int
	unit unit
}

func (l limit) exceededBy(s string) bool {
	return l.most > 0 && len(s) > l.most && l.unit.count(s) > l.most
}

func (l limit) check(key, s string) *fault {
	if !l.exceededBy(s) {
		return nil
	}
	return &fault{CauseLength, key, fmt.Sprintf("the %s has %d %s, over the limit of %d", key, l.unit.count(s), l.unit, l.most)}
}

// cut shortens a text to the limit, the ellipsis included.
func (l limit) cut(s, ellipsis string) string {
	if !l.exceededBy(s) {
		return s
	}
	room := l.most - l.unit.count(ellipsis)
	for i, r := range s {
		if room -= l.unit.width(r); room < 0 {
			return s[:i] + ellipsis
		}
	}
	return s
}

type nameRule struct {
	ignored    bool // the folder is the name
	required   bool // otherwise the folder stands in
	mayBeEmpty bool
	anyType    bool // the folder stands in for a name that is not text, too
	tidy       func(string) string
	limit      limit
	pattern    namePattern
	folder     func(name, folder string) bool
}

type namePattern struct {
	matches func(string) bool
	words   string // completes "a name that"
}

func (rule nameRule) read(fields draft.Value, folder string, text func(draft.Value) (string, bool)) (string, *fault) {
	const key = "name"
	if rule.ignored {
		return folder, nil
	}
	field, _ := fields.Field(key)
	name, isText := text(field.Value)
	switch {
	case !isText && field.Value.Type != draft.TypeNull && !rule.anyType:
		return "", wrongType(key, field.Value, "text")
	case rule.required && (!isText || name == "" && !rule.mayBeEmpty):
		return "", missing(key)
	case !isText:
		name = folder
	}
	if rule.tidy != nil {
		name = rule.tidy(name)
	}
	if rule.pattern.matches != nil && !rule.pattern.matches(name) {
		return "", &fault{CauseName, key, "it needs a name that " + rule.pattern.words}
	}
	if !rule.required {
		name = cmp.Or(name, folder)
	}
	if rule.folder != nil && !rule.folder(name, folder) {
		return "", &fault{CauseFolder, key, "the name is not that of the folder"}
	}
	return name, rule.limit.check(key, name)
}

func sameName(name, folder string) bool { return name == folder }

func hyphenated(name string) bool {
	return madeOf(name, lower+upper+digits+"-") && !strings.Contains("-"+name+"-", "--")
}

func specName() namePattern {
	matches := func(name string) bool { return hyphenated(name) && name == strings.ToLower(name) }
	return namePattern{matches, "is lower-case ASCII letters and digits joined by single hyphens"}
}

func copilotName(name string) bool {
	return startsWithAny(name, lower+upper+digits) && madeOf(name, word+".:-")
}

func dashForSpaces(name string) string {
	return strings.Join(strings.FieldsFunc(strings.TrimSpace(name), func(r rune) bool { return r == ' ' }), "-")
}

func dashForPathCharacters(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`:\/<>*?"|`, r) {
			return '-'
		}
		return r
	}, name)
}

type descriptionRule struct {
	mayBeEmpty bool
	fromBody   func(body string) string // stands in for a missing description
	tidy       func(string) string
	appends    string // a field that is added to it
	limit      limit  // past which the skill is skipped
}

// takesBody reports whether a field gives the agent no description.
func (rule descriptionRule) takesBody(field draft.Field, text func(draft.Value) (string, bool)) bool {
	description, isText := text(field.Value)
	return !isText || !rule.mayBeEmpty && strings.TrimSpace(description) == ""
}

func (rule descriptionRule) read(r reading, text func(draft.Value) (string, bool)) (string, *fault) {
	const key = "description"
	field, _ := r.fields.Field(key)
	description, isText := text(field.Value)
	switch {
	case !rule.takesBody(field, text):
	case rule.fromBody != nil:
		description = rule.fromBody(r.body)
	case isText:
		return "", missing(key)
	default:
		return "", wrongType(key, field.Value, "text")
	}
	if rule.tidy != nil {
		description = rule.tidy(description)
	}
	return description, rule.limit.check(key, description)
}

func (rule descriptionRule) extend(description string, fields draft.Value) string {
	if field, ok := fields.Field(rule.appends); ok && rule.appends != "" {
		if more := rule.tidy(javaScriptString(field.Value)); more != "" {
			return description + " - " + more
		}
	}
	return description
}

// firstLine is the first line of text, without a heading's marks.
func firstLine(body string) string {
	line, _, _ := strings.Cut(trimLeftSpace(body), "\n")
	line = strings.TrimSpace(line)
	if title := strings.TrimLeft(line, "#"); startsWithAny(title, " \t") {
		line = strings.TrimSpace(title)
	}
	return cmp.Or(limit{100, utf16Units}.cut(line, "..."), "Skill")
}

// firstThreeLines joins the first lines that are neither blank nor headings.
func firstThreeLines(body string) string {
	var lines []string
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
		if len(lines) == 3 {
			break
		}
	}
	return limit{1024, utf16Units}.cut(strings.Join(lines, " "), "")
}

var colourCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]") })

// plainLine drops terminal codes, and puts a space for each run of line breaks and invisible characters.
func plainLine(s string) string {
	if strings.Contains(s, "\x1b") {
		s = colourCodes().ReplaceAllString(s, "")
	}
	pieces := strings.FieldsFunc(s, func(r rune) bool {
		return r < ' ' || r >= 0x7f && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
	})
	return strings.TrimSpace(strings.Join(pieces, " "))
}

func refusedByUpload(fields draft.Value, d draft.Draft) *fault {
	for _, field := range fields.Fields {
		if spec, ok := FieldByKey(field.Key); !ok || !spec.Standard {
			return &fault{CauseUnknownKey, field.Key, "it accepts only the six fields of the open format, and " + field.Key + " is not one"}
		}
	}
	name, _ := fields.Field("name")
	if strings.Contains(name.Value.Text, "claude") || strings.Contains(name.Value.Text, "anthropic") {
		return &fault{CauseReserved, "name", `a name may not hold "claude" or "anthropic"`}
	}
	if description, _ := fields.Field("description"); strings.ContainsAny(description.Value.Text, "<>") {
		return &fault{CauseAngle, "description", "the description may not hold < or >"}
	}
	for _, f := range d.Files() {
		if f.Path != draft.MainFile && path.Base(f.Path) == draft.MainFile && !strings.HasPrefix(f.Path, "evals/") {
			return &fault{CauseNested, "", "it takes exactly one SKILL.md, and " + f.Path + " is a second"}
		}
	}
	return longCompatibility(characters)(fields, d)
}

func longCompatibility(in unit) func(draft.Value, draft.Draft) *fault {
	return func(fields draft.Value, _ draft.Draft) *fault {
		field, _ := fields.Field("compatibility")
		return limit{500, in}.check("compatibility", field.Value.Text)
	}
}
