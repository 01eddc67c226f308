package draft

import "testing"

func FuzzParse(f *testing.F) {
	for _, header := range []string{
		"name: a\ndescription: \"b: \\\"c\\\"\"\n",
		"name: a\r\ndescription: >-\r\n  b\r\n  c\r\n# note\r\nmetadata:\r\n  d: 1.10 # e\r\n",
		"description: a: b\nargument-hint: [a] [b]\n\tc: d\n",
		"a: &a [b, {c: 'd''e'}]\nf: *a\n? g\n: !!str h\n",
		"- a\n- 字\u2028b\n",
	} {
		f.Add(bom + "---\n" + header + "---\nBody.\n")
		f.Add("\n---\n" + header + "---")
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc := Parse(text)
		inside := func(spans ...Span) {
			for _, s := range spans {
				if s.Start < 0 || s.Start > s.End || s.End > len(text) {
					t.Fatalf("span %v in %d bytes", s, len(text))
				}
			}
		}
		var walk func(Value)
		walk = func(v Value) {
			if inside(v.Span); v.Style == Alias {
				return
			}
			for _, item := range v.Items {
				walk(item)
			}
			for _, field := range v.Fields {
				inside(field.KeySpan, field.Entry)
				walk(field.Value)
			}
		}
		inside(doc.Header, doc.Body)
		walk(Map(doc.Fields...))
		if doc.Fault != nil {
			inside(Span{doc.Fault.Offset, doc.Fault.Offset})
		}
		// An edit either is refused or reads back, with the body untouched.
		d := New(NewFile(MainFile, text))
		if edited, err := d.Set("description", String("a: #b ---")); err == nil && (edited.Description() != "a: #b ---" || edited.Body() != d.Body()) {
			t.Fatalf("the edit gave %q", edited.Doc().Text)
		}
	})
}
