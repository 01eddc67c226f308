package fsio

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"skills-tui/draft"
	"skills-tui/secret"
)

// SettingsError is a mistake in a settings file, with its line and its fix.
type SettingsError struct {
	refusal
	Path    string
	Line    int
	Message string
}

func (e *SettingsError) Error() string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message) }

// settingKey is a key that a section may have, and what reads its value.
type settingKey struct {
	name string
	read func(draft.Field)
}

// settingsReader turns YAML values into settings and keeps the first mistake.
type settingsReader struct {
	path, text string
	err        error
}

func (r *settingsReader) fail(at draft.Field, format string, args ...any) {
	if r.err == nil {
		line, _ := draft.Position(r.text, at.KeySpan.Start)
		r.err = &SettingsError{Path: r.path, Line: line, Message: secret.Redact(fmt.Sprintf(format, args...))}
	}
}

// file reads the top level. A hint, if given, is the advice for a key that isn't among keys.
func (r *settingsReader) file(keys []settingKey, hint string) {
	root, fault := draft.ParseYAML(r.text)
	if fault != nil {
		r.fail(draft.Field{KeySpan: draft.Span{Start: fault.Offset}}, "this is not valid YAML (%s): %s", fault.Message, yamlAdvice(r.text, fault.Offset))
		return
	}
	if rest := r.text[root.Span.End:]; strings.Contains(rest, "\n---") {
		second := root.Span.End + strings.Index(rest, "\n---") + 1
		if more, _ := draft.ParseYAML(r.text[second:]); more.Type != draft.TypeNull {
			r.fail(draft.Field{KeySpan: draft.Span{Start: second}}, "only what comes before this line would be read: remove the ---")
		}
	}
	// The version comes first, because a later one may well have other keys.
	if f, found := root.Field("version"); found && f.Value.Type != draft.TypeNull {
		if version := r.count(f); version > formatVersion {
			r.err = &VersionError{Path: r.path, Version: version}
		}
	}
	r.section(draft.Field{Key: "the file", Value: root, KeySpan: root.Span}, append(keys, settingKey{"version", func(draft.Field) {}}), hint)
}

// yamlAdvice names the likely cause of a fault, above all one that cannot be seen.
func yamlAdvice(text string, offset int) string {
	through, _, _ := strings.Cut(text[offset:], "\n")
	line := text[strings.LastIndexByte(text[:offset], '\n')+1:offset] + through
	switch {
	case !utf8.ValidString(text):
		return "save the file as UTF-8"
	case strings.HasPrefix(line, "```"):
		return "remove the code fence"
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		return "indent with spaces, not tabs"
	case strings.Contains(text[:offset]+through, "\u00a0"):
		return "replace the no-break space, on this line or above, with a plain one"
	}
	return "check the indenting, and put quotes around text that holds a colon"
}

func (r *settingsReader) section(f draft.Field, keys []settingKey, hint string) {
	var names []string
	for _, key := range keys {
		names = append(names, key.name)
	}
	for _, entry := range r.entries(f) {
		switch i := slices.Index(names, entry.Key); {
		case i >= 0 && entry.Value.Type != draft.TypeNull:
			keys[i].read(entry)
		case i >= 0:
		case hint != "" && nearest(entry.Key, names) == "":
			r.fail(entry, "%s cannot be set here: %s", entry.Key, hint)
		case slices.Contains([]string{"key", "api_key", "api-key", "apikey", "token"}, strings.ToLower(entry.Key)):
			r.fail(entry, "a key doesn't belong in this file: name its variable with key_env, or paste it in model setup")
		default:
			r.fail(entry, "there is no setting %q%s", entry.Key, suggest(entry.Key, names))
		}
	}
}

// entries are those of a mapping. An empty value has none.
func (r *settingsReader) entries(f draft.Field) []draft.Field {
	if f.Value.Type != draft.TypeMap && f.Value.Type != draft.TypeNull {
		r.fail(f, "%s must hold lines of the form name: value, not %s", f.Key, f.Value.Type)
	}
	seen := map[string]bool{}
	for _, entry := range f.Value.Fields {
		if seen[entry.Key] {
			r.fail(entry, "%s is set twice: remove one", entry.Key)
		}
		seen[entry.Key] = true
	}
	return f.Value.Fields
}

// each reads a list, or one value written without the brackets.
func each[T any](r *settingsReader, f draft.Field, read func(draft.Field) T) []T {
	if f.Value.Type != draft.TypeList {
		return []T{read(f)}
	}
	var out []T
	for _, item := range f.Value.Items {
		at := draft.Field{Key: f.Key, Value: item, KeySpan: item.Span}
		if item.Type == draft.TypeNull {
			r.fail(at, "%s has an empty item: fill it in or remove it", f.Key)
		}
		out = append(out, read(at))
	}
	return out
}

func nearest(word string, known []string) string {
	best, distance := "", max(2, len(word)/3)+1
	for _, k := range known {
		if d := levenshtein.ComputeDistance(strings.ToLower(word[:min(len(word), 100)]), k); d < distance && d < len(k)/2+1 {
			best, distance = k, d
		}
	}
	return best
}

// suggest ends a message about an unknown word.
func suggest(word string, known []string) string {
	if best := nearest(word, known); best != "" {
		return ": did you mean " + best + "?"
	}
	if len(known) == 0 {
		return ": remove it"
	}
	return ": use one of " + strings.Join(known, ", ")
}

func (r *settingsReader) scalar(f draft.Field) string {
	if f.Value.Type == draft.TypeList || f.Value.Type == draft.TypeMap {
		r.fail(f, "%s takes one value, not %s", f.Key, f.Value.Type)
	}
	text := strings.TrimSpace(f.Value.Text)
	if strings.IndexAny(text, "“”„‘’") == 0 {
		r.fail(f, "%s is in curly quotes, which YAML takes as part of the value: use straight ones", f.Key)
	}
	return text
}

func (r *settingsReader) boolean(f draft.Field) bool {
	switch text := r.scalar(f); strings.ToLower(text) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		r.fail(f, "%s must be true or false, not %q", f.Key, text)
	}
	return false
}

func (r *settingsReader) count(f draft.Field) int {
	text := r.scalar(f)
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		r.fail(f, "%s must be a whole number above 0, in digits alone, not %q", f.Key, text)
	}
	return n
}

func (r *settingsReader) temperature(f draft.Field) *float64 {
	text := r.scalar(f)
	t, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(t) || t < 0 || t > 2 {
		r.fail(f, "%s must be a number from 0 to 2, such as 0.7, not %q", f.Key, text)
	}
	return &t
}

// duration takes a bare number for seconds.
func (r *settingsReader) duration(f draft.Field) time.Duration {
	text := r.scalar(f)
	d, err := time.ParseDuration(text)
	if err != nil && strings.Trim(text, "0123456789.") == "" {
		d, err = time.ParseDuration(text + "s")
	}
	if err != nil || d <= 0 {
		r.fail(f, "%s must be a length of time such as 90s or 10m, not %q", f.Key, text)
	}
	return d
}

// variable never quotes the value, which may be a key put there by mistake.
func (r *settingsReader) variable(f draft.Field) string {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
	name := strings.TrimPrefix(r.scalar(f), "$")
	if strings.Trim(name, letters) != "" || secret.Redact(name) != name {
		r.fail(f, "%s takes the name of an environment variable, such as MY_API_KEY, and not the key itself", f.Key)
	}
	return name
}

func (r *settingsReader) command(f draft.Field) []string {
	if f.Value.Type != draft.TypeList && strings.ContainsAny(f.Value.Text, " \t") {
		r.fail(f, "%s is run without a shell, so give it as a list, such as [mytool, --quiet]", f.Key)
	}
	return each(r, f, func(word draft.Field) string {
		r.scalar(word)
		return word.Value.Text
	})
}

// address never quotes the value, which may hold a password.
func (r *settingsReader) address(f draft.Field) string {
	text := r.scalar(f)
	if u, err := url.Parse(text); text != "" && (err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "") {
		r.fail(f, "%s must be an address such as http://localhost:8080/v1 or https://HOST/v1", f.Key)
	} else if u != nil && u.User != nil {
		r.fail(f, "%s holds a user name or password: remove it, and give the key with key_env", f.Key)
	}
	return text
}

// plainAddress reads an entry of allow_http, where the scheme goes without saying.
func (r *settingsReader) plainAddress(f draft.Field) string {
	if f.Value.Type == draft.TypeBool {
		r.fail(f, "%s takes a list of addresses, such as [\"http://192.168.1.20:8000\"]", f.Key)
	}
	if !strings.Contains(f.Value.Text, "://") {
		f.Value.Text = "http://" + f.Value.Text
	}
	return r.address(f)
}
