package validate

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"skills-tui/draft"
	"skills-tui/termtext"
)

const byteOrderMark = "\ufeff"

func fileRules() []Rule {
	return []Rule{{
		ID: "skill-file", Severity: Error, Fixable: true, needs: theFile, check: checkSkillFile,
		Summary: "SKILL.md is missing, misnamed or can't be read",
		Why:     "Agents look for a regular file with exactly this name. One in another letter case works on some disks and vanishes on others.",
		Bad: described("the file is named skill.md", func(d draft.Draft) draft.Draft {
			return draft.New(draft.NewFile("skill.md", d.Doc().Text))
		}),
		Good: unchanged("the file is named SKILL.md"),
	}, {
		ID: "skill-file-link", Severity: Warning, needs: theFile, check: checkSkillFileLink,
		Summary: "SKILL.md is a symbolic link",
		Why:     "Codex follows a link to a skill's folder, but skips a SKILL.md that is itself a link.",
		advice:  "Link the whole folder instead, or copy the file.",
		Bad: described("SKILL.md -> ../notes.md", func(d draft.Draft) draft.Draft {
			main, _ := d.Main()
			main.Target = "../notes.md"
			return d.WithFile(main)
		}),
		Good: unchanged("SKILL.md is a regular file"),
	}, {
		ID: "encoding", Severity: Error, Fixable: true, needs: theFile, check: checkEncoding,
		Summary: "SKILL.md is not UTF-8",
		Why:     "Agents read the file as UTF-8. They find no frontmatter in UTF-16, which Windows PowerShell writes by default, and garble or refuse other encodings.",
		advice:  "Save the file as UTF-8.",
		Bad: described("saved as UTF-16", func(d draft.Draft) draft.Draft {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(d.Doc().Text)
			return d.WithMain(wide)
		}),
		Good: unchanged("saved as UTF-8"),
	}, {
		ID: "byte-order-mark", Severity: Warning, Fixable: true, check: checkByteOrderMark,
		Summary: "SKILL.md starts with a byte order mark",
		Why:     "The mark is invisible, and some agents don't see the frontmatter behind it.",
		advice:  "Save the file as UTF-8 without the mark.",
		Bad:     described("saved as UTF-8 with BOM", func(d draft.Draft) draft.Draft { return d.WithMain(byteOrderMark + d.Doc().Text) }),
		Good:    unchanged("saved as plain UTF-8"),
	}}
}

func checkSkillFile(p *pass) {
	switch main := p.main; {
	case !p.hasMain:
		p.about(main.Path, "there is no SKILL.md").advise("Add one, with a name and a description in its frontmatter.")
	case main.Kind == draft.Special:
		p.about(main.Path, "%s is not a regular file", main.Path).advise("Put a text file in its place.")
	case main.Kind == draft.Link:
		p.about(main.Path, "%s links to %s, which can't be read", main.Path, clip(main.Target)).advise("Put the file itself in its place.")
	case main.Size > draft.MaxText:
		p.about(main.Path, "%s is %s, over the limit of %s", main.Path, termtext.Bytes(main.Size), termtext.Bytes(draft.MaxText)).
			advise("It was not checked. Move the detail to other files.")
	case main.Kind == draft.Unread:
		p.about(main.Path, "%s can't be read", main.Path).advise("Check its permissions.")
	case main.Path != draft.MainFile:
		f := p.about(main.Path, "the file is named %s, not SKILL.md", main.Path).advise("Rename it to SKILL.md.")
		if main.Target == "" {
			f.Fix = &Fix{Title: "Rename it to SKILL.md", file: main.Path, base: main.Data, renameTo: draft.MainFile, alone: true}
		}
	}
}

func checkSkillFileLink(p *pass) {
	if p.main.Target != "" && p.main.Kind != draft.Link {
		p.about(p.main.Path, "%s is a link to %s", p.main.Path, clip(p.main.Target))
	}
}

type namedEncoding struct {
	name string
	encoding.Encoding
}

// wideEncoding recognises UTF-16 and UTF-32 by their mark or, without one, by how they write the opening dashes.
func wideEncoding(data string) *namedEncoding {
	starts := func(mark, dashes string) bool {
		return strings.HasPrefix(data, mark) || strings.HasPrefix(data, dashes)
	}
	switch {
	case starts("\xff\xfe\x00\x00", "-\x00\x00\x00"):
		return &namedEncoding{"UTF-32", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)}
	case starts("\x00\x00\xfe\xff", "\x00\x00\x00-"):
		return &namedEncoding{"UTF-32", utf32.UTF32(utf32.BigEndian, utf32.UseBOM)}
	case starts("\xff\xfe", "-\x00-\x00"):
		return &namedEncoding{"UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}
	case starts("\xfe\xff", "\x00-\x00-"):
		return &namedEncoding{"UTF-16", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)}
	}
	return nil
}

func checkEncoding(p *pass) {
	if p.main.Kind != draft.Binary {
		return
	}
	data := p.main.Data
	if wide := wideEncoding(data); wide != nil {
		f := p.about(p.main.Path, "the file is %s, not UTF-8", wide.name)
		if text, err := wide.NewDecoder().String(data); err == nil && !strings.ContainsAny(text, "\x00\ufffd") {
			p.rewrite(f, "Convert it to UTF-8", text)
		}
		return
	}
	for at, r := range data {
		if r == 0 {
			p.at(span(at, at+1), "the file holds a NUL byte, so it is not text").advise("Remove the byte, and save the file as UTF-8.")
			return
		}
		if r == utf8.RuneError && !strings.HasPrefix(data[at:], "\ufffd") {
			p.at(span(at, at+1), "byte 0x%02X is not UTF-8", data[at]).
				advise("The file is probably in an older encoding, such as Windows-1252 or GBK. Open it as that, and save it as UTF-8.")
			return
		}
	}
}

func checkByteOrderMark(p *pass) {
	if p.doc.BOM {
		mark := span(0, len(byteOrderMark))
		p.replace(p.at(mark, "the file starts with a byte order mark"), "Remove the mark", mark, "")
	}
}
