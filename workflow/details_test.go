package workflow

import (
	"strings"
	"testing"

	"skills-tui/draft"
)

func TestDetailsChangeOnlyWhatDiffers(t *testing.T) {
	const text = "---\r\nname: a\r\nlicense: 'MIT' # why\r\ncompatibility: >\r\n  Needs\r\n  git\r\nmetadata:\r\n  n: 1.0 # kept\r\n  tags: [a, b]\r\n  org:team: x\r\nother: 1\r\n---\r\nBody"
	edit := func(old, now string) func(*Details) {
		return func(d *Details) { d.Metadata = strings.Replace(d.Metadata, old, now, 1) }
	}
	for name, c := range map[string]struct {
		change   func(*Details)
		old, now string
		refusal  string
	}{
		"nothing":           {change: func(*Details) {}},
		"the licence":       {change: func(d *Details) { d.License = "ISC" }, old: "'MIT'", now: `"ISC"`},
		"no compatibility":  {change: func(d *Details) { d.Compatibility = " " }, old: "compatibility: >\r\n  Needs\r\n  git\r\n"},
		"a number is text":  {change: edit("1.0", "2"), old: "1.0", now: `"2"`},
		"a key with colon":  {change: edit("team: x", "team: z"), old: "team: x", now: `team: "z"`},
		"a line removed":    {change: edit("tags: [a, b]\n", ""), old: "  tags: [a, b]\r\n"},
		"a line added":      {change: edit("team: x", "team: x\r\n\r\nowner:me"), old: "other", now: "  owner: \"me\"\r\nother"},
		"a line has no key": {change: func(d *Details) { d.License, d.Metadata = "ISC", "oops" }, refusal: "key: value"},
		"a key twice":       {change: edit("tags", "n"), refusal: "twice"},
	} {
		t.Run(name, func(t *testing.T) {
			w, d := &world{T: t}, draft.New(draft.NewFile("SKILL.md", text))
			details := DetailsOf(d)
			c.change(&details)
			d, err := details.Apply(d)
			if c.refusal != "" {
				w.holds(err.Error(), c.refusal, true)
			} else {
				w.ok(err)
			}
			w.same("the file", d.Doc().Text, strings.Replace(text, c.old, c.now, 1))
		})
	}
}
