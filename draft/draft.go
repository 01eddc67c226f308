// Package draft holds a skill folder as an immutable value. The bytes are the
// skill: the name, description and body are views of SKILL.md, and an edit
// replaces one span and leaves every other byte alone.
package draft

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// MainFile is the file that makes a folder a skill.
const MainFile = "SKILL.md"

// Limits past which input is refused.
const (
	MaxHeader = 64 << 10 // frontmatter, with aliases expanded
	MaxText   = 8 << 20  // a file that is parsed or edited
	MaxFiles  = 10_000   // files in one skill
)

// Kind says what is known of a file's content.
type Kind uint8

const (
	Text    Kind = iota // UTF-8 text, in Data
	Binary              // any other bytes, in Data
	Unread              // left on disk: too large, or not needed
	Link                // a symbolic link to Target
	Special             // a FIFO, socket or device
)

// File is one entry of a skill.
type File struct {
	Path   string // relative to the skill, with forward slashes
	Data   string
	Mode   fs.FileMode // permission bits
	Kind   Kind
	Size   int64
	Target string // where a link points; also set on a SKILL.md read through one
}

// NewFile returns a regular file that is not executable.
func NewFile(path, data string) File {
	return File{Path: path, Mode: 0o644}.holding(data)
}

func (f File) holding(data string) File {
	f.Data, f.Size, f.Kind = data, int64(len(data)), Text
	if !utf8.ValidString(data) || strings.IndexByte(data, 0) >= 0 {
		f.Kind = Binary
	}
	return f
}

// Draft is a set of files. Paths are taken as given, so that a bad one can be
// shown and mended; validate judges them. The zero value has no files.
type Draft struct {
	files []File // sorted by path
	doc   func() *Doc
}

// New returns a draft of the files. Of two with the same path, the last stays.
func New(files ...File) Draft {
	files = slices.Clone(files)
	slices.Reverse(files)
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return Draft{}.next(slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path }))
}

// next keeps the parsed SKILL.md when the change was to another file.
func (d Draft) next(files []File) Draft {
	out := Draft{files: files, doc: d.doc}
	before, _ := d.Main()
	after, _ := out.Main()
	if d.doc == nil || before.Data != after.Data {
		out.doc = sync.OnceValue(func() *Doc { return Parse(after.Data) })
	}
	return out
}

func (d Draft) search(path string) (int, bool) {
	return slices.BinarySearchFunc(d.files, path, func(f File, p string) int { return strings.Compare(f.Path, p) })
}

// Files returns every file, sorted by path. Callers must not change the slice.
func (d Draft) Files() []File { return d.files }

// File returns the file at a path.
func (d Draft) File(path string) (File, bool) {
	if i, ok := d.search(path); ok {
		return d.files[i], true
	}
	return File{}, false
}

// Main returns SKILL.md or, failing that, the same name in another letter case.
func (d Draft) Main() (File, bool) {
	if f, ok := d.File(MainFile); ok {
		return f, true
	}
	for _, f := range d.files {
		if strings.EqualFold(f.Path, MainFile) {
			return f, true
		}
	}
	return NewFile(MainFile, ""), false
}

// Doc returns the parsed main file. Callers must not change it.
func (d Draft) Doc() *Doc {
	if d.doc == nil {
		return Parse("")
	}
	return d.doc()
}

// Name returns the name field, or "" when it is missing or not a scalar.
func (d Draft) Name() string { return d.Doc().Scalar("name") }

// Description returns the description field, like Name.
func (d Draft) Description() string { return d.Doc().Scalar("description") }

// Body returns every byte after the frontmatter's closing line.
func (d Draft) Body() string { return d.Doc().Body.Of(d.Doc().Text) }

// Equal reports whether both drafts hold the same files, bytes and modes.
func (d Draft) Equal(other Draft) bool { return slices.Equal(d.files, other.files) }

// WithFile adds a file, or replaces the one at its path.
func (d Draft) WithFile(f File) Draft {
	i, found := d.search(f.Path)
	files := slices.Clone(d.files)
	if found {
		files[i] = f
	} else {
		files = slices.Insert(files, i, f)
	}
	return d.next(files)
}

// With sets a file's content. An existing file keeps its mode.
func (d Draft) With(path, text string) Draft {
	if f, ok := d.File(path); ok && f.Kind != Link && f.Kind != Special {
		return d.WithFile(f.holding(text))
	}
	return d.WithFile(NewFile(path, text))
}

// WithMain sets the whole text of the main file.
func (d Draft) WithMain(text string) Draft {
	main, _ := d.Main()
	return d.With(main.Path, text)
}

// WithBody replaces the body and keeps the frontmatter's bytes.
func (d Draft) WithBody(body string) Draft {
	doc := d.Doc()
	head := doc.Text[:doc.Body.Start]
	if doc.Header.Start > 0 && body != "" && !strings.HasSuffix(head, "\n") {
		head += Newline(head)
	}
	return d.WithMain(head + body)
}

// Without removes a file.
func (d Draft) Without(path string) Draft {
	i, found := d.search(path)
	if !found {
		return d
	}
	return d.next(slices.Delete(slices.Clone(d.files), i, i+1))
}

// Rename moves a file to a path that is free.
func (d Draft) Rename(from, to string) (Draft, error) {
	f, found := d.File(from)
	_, taken := d.File(to)
	switch {
	case !found:
		return d, fmt.Errorf("%s is not in this skill", from)
	case from == to:
		return d, nil
	case taken:
		return d, fmt.Errorf("%s already exists; choose another name", to)
	case f.Kind != Text && f.Kind != Binary:
		return d, fmt.Errorf("%s is kept on disk without being opened; rename it there", from)
	}
	f.Path = to
	return d.Without(from).WithFile(f), nil
}

// Tokens estimates what that many bytes of UTF-8 cost a model. Counting
// characters instead would underestimate Chinese by half.
func Tokens(bytes int) int { return (bytes + 3) / 4 }
