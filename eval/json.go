package eval

import (
	"encoding/json"
	"errors"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"skills-tui/draft"
)

// decodeFile reads a JSON file, and says where it goes wrong and what it should look like.
func decodeFile(name, data, shape string, into any) error {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), data)
	if err != nil || draft.NewFile(name, text).Kind != draft.Text {
		return inputErrorf("%s isn't UTF-8 text; save it as UTF-8", name)
	}
	err = json.Unmarshal([]byte(text), into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line, _ := draft.Position(text, max(0, int(syntax.Offset)-1))
		return inputErrorf("%s:%d: %v; the form is %s", name, line, err, shape)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		line, _ := draft.Position(text, min(len(text), int(mismatch.Offset)))
		return inputErrorf("%s:%d: this %s doesn't belong here; the form is %s", name, line, mismatch.Value, shape)
	}
	if err != nil {
		return inputErrorf("%s: %v; the form is %s", name, err, shape)
	}
	return nil
}

// fileOf returns a file of the skill, for parsing.
func fileOf(d draft.Draft, path string) (data string, found bool, err error) {
	f, found := d.File(path)
	if found && f.Kind != draft.Text && f.Kind != draft.Binary {
		return "", true, inputErrorf("%s is a link, a special file or too large to read; replace it with a plain file", path)
	}
	return f.Data, found, nil
}

// listIn finds the first JSON list of objects in a reply, whatever talk or fences surround it.
func listIn[T any](reply string) []T {
	const tries = 50 // keeps a reply full of brackets from taking quadratic time
	for range tries {
		start := strings.IndexByte(reply, '[')
		if start < 0 {
			break
		}
		var list []T
		if json.NewDecoder(strings.NewReader(reply[start:])).Decode(&list) == nil && len(list) > 0 {
			return list
		}
		reply = reply[start+1:]
	}
	return nil
}
