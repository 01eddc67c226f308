package agent

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"skills-tui/draft"
	"skills-tui/termtext"
)

// parser is how one agent turns a SKILL.md into a name and a description.
type parser struct {
	anyCase         bool // it takes skill.md too
	skipsLinkedFile bool
	maxBytes        int64
	needsUTF8       bool
	readsUTF16      bool
	keepsBOM        bool // so that the first line is no fence

	fences func(text string) (parts, bool)
	yaml   dialect
	// repair rewrites frontmatter that failed, for one more try.
	repair                func(header string) string
	repairsPlainFenceOnly bool // not after a byte order mark or a space on the first line
	retriesTypes          bool // a wrong type is a failure that repair may mend
	fallback              fallback

	text        func(draft.Value) (string, bool) // a value as text, if the agent takes it for text
	types       []typeRule
	name        nameRule
	description descriptionRule
	hidden      func(fields draft.Value, d draft.Draft) string
	refuses     func(fields draft.Value, d draft.Draft) *fault
}

// fallback is what an agent does when it can't read the frontmatter.
type fallback uint8

const (
	giveUp     fallback = iota
	dropFields          // carry on as if there were no fields
	scanLines           // look for lines that start with name: and description:
)

// reading is a SKILL.md as one agent takes it apart.
type reading struct {
	doc    *draft.Doc // as it is written, for comparison
	fields draft.Value
	body   string
	failed *fault // why the frontmatter was not read as YAML
	early  bool   // the agent closed the frontmatter before its closing line
}

// Read judges a skill's contents as the agent's own loader does. The folder is
// the name of the skill's folder, or "" when it will be the skill's name.
func (p Profile) Read(d draft.Draft, folder string) Verdict {
	if folder == "" {
		folder = d.Name()
	}
	verdict := Verdict{Status: Loads, Name: folder}
	if f := p.parser.checkFile(d); f != nil {
		return verdict.because(Skipped, f)
	}
	r := p.parser.read(d)
	name, description, f := p.parser.accept(r, d, folder)
	if f != nil {
		return verdict.because(Skipped, f)
	}
	shown, shortened := p.listing.show(p.parser.description.extend(description, r.fields))
	verdict.Name, verdict.Description, verdict.Cut = name, shown, shortened
	if p.parser.hidden != nil {
		verdict.HiddenBy = p.parser.hidden(r.fields, d)
		verdict.Hidden = verdict.HiddenBy != ""
	}
	if f := cmp.Or(p.parser.departure(r, description), p.listing.departure(description, shortened)); f != nil {
		return verdict.because(Altered, f)
	}
	return verdict
}

func (p parser) checkFile(d draft.Draft) *fault {
	main, ok := d.Main()
	switch {
	case !ok || main.Kind == draft.Link || main.Kind == draft.Special:
		return &fault{CauseNoFile, "", "there is no readable SKILL.md"}
	case main.Path != draft.MainFile && (!p.anyCase || !strings.HasSuffix(main.Path, ".md")):
		return &fault{CauseFileName, "", "the file is named " + main.Path + ", not SKILL.md"}
	case main.Target != "" && p.skipsLinkedFile:
		return &fault{CauseLink, "", "SKILL.md is a link"}
	case p.maxBytes > 0 && main.Size > p.maxBytes:
		return &fault{CauseSize, "", fmt.Sprintf("SKILL.md has %d bytes, over the limit of %d", main.Size, p.maxBytes)}
	case main.Kind == draft.Unread:
		return &fault{CauseSize, "", "SKILL.md is over " + termtext.Bytes(draft.MaxText) + ", too large to judge"}
	case p.needsUTF8 && !isUTF8(main):
		return notUTF8()
	}
	return nil
}

func notUTF8() *fault { return &fault{CauseEncoding, "", "SKILL.md is not UTF-8"} }

// decode returns the main file as the agent's text: bad bytes become U+FFFD.
func (p parser) decode(d draft.Draft) *draft.Doc {
	main, _ := d.Main()
	if isUTF8(main) {
		return d.Doc()
	}
	encoding := unicode.UTF8
	if p.readsUTF16 && isUTF16(main.Data) {
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	text, _ := encoding.NewDecoder().String(main.Data) // these decoders replace, and never fail
	return draft.Parse(text)
}

func (p parser) read(d draft.Draft) reading {
	doc := p.decode(d)
	text := doc.Text
	if !p.keepsBOM {
		text = strings.TrimPrefix(text, bom)
	}
	r := reading{doc: doc, body: text}
	found, ok := p.fences(text)
	if !ok {
		r.failed = p.unfenced(d, doc)
		return r
	}
	r.body = found.body
	r.early = doc.Header.End > 0 && strings.Contains(doc.Header.Of(doc.Text), "---") && len(found.body) > len(doc.Text)-doc.Header.End
	r.fields, r.failed = p.parse(found.header, doc)
	if r.failed != nil && p.repair != nil && (!p.repairsPlainFenceOnly || opensPlainly(doc)) {
		if fields, again := p.parse(p.repair(found.header), doc); again == nil {
			r.fields, r.failed = fields, nil
		}
	}
	if p.fallback == scanLines && (!p.isText(r.fields, "name") || !p.isText(r.fields, "description")) {
		r.fields = nameAndDescriptionLines(found.header)
	}
	return r
}

func (p parser) parse(header string, doc *draft.Doc) (draft.Value, *fault) {
	fields, f := p.yaml.parse(header, doc)
	if f == nil && p.retriesTypes {
		f = checkTypes(p.types, fields)
	}
	if f != nil {
		return draft.Value{}, f
	}
	return fields, nil
}

func (p parser) isText(fields draft.Value, key string) bool {
	field, _ := fields.Field(key)
	_, ok := p.text(field.Value)
	return ok
}

// unfenced says why the agent found no frontmatter.
func (p parser) unfenced(d draft.Draft, doc *draft.Doc) *fault {
	main, _ := d.Main()
	reason := "the --- lines are not exactly as it expects"
	switch {
	case isUTF16(main.Data) && !p.readsUTF16:
		return notUTF8()
	case doc.State == draft.HeaderMissing:
		reason = "the file doesn't open with a --- line"
	case doc.State == draft.HeaderMisplaced:
		reason = "the frontmatter doesn't start at the top of the file"
	case doc.State == draft.HeaderUnclosed:
		reason = "the frontmatter has no closing --- line"
	case doc.BOM && p.keepsBOM:
		return &fault{CauseBOM, "", "a byte order mark hides the frontmatter"}
	case strings.TrimSpace(doc.Header.Of(doc.Text)) == "":
		return missing("description")
	}
	return &fault{CauseFence, "", reason}
}

// accept returns the name and description that the agent takes, or why it skips the skill.
func (p parser) accept(r reading, d draft.Draft, folder string) (name, description string, f *fault) {
	if r.failed != nil && p.fallback == giveUp {
		return "", "", r.failed
	}
	name, badName := p.name.read(r.fields, folder, p.text)
	description, badDescription := p.description.read(r, p.text)
	f = cmp.Or(checkTypes(p.types, r.fields), badName, badDescription)
	if f == nil && p.refuses != nil {
		f = p.refuses(r.fields, d)
	}
	if f != nil {
		f = cmp.Or(r.failed, f)
	}
	return name, description, f
}
