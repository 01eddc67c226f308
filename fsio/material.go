package fsio

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"skills-tui/termtext"
)

// Limits on the material for one draft.
const (
	maxSource   = 1 << 20
	maxMaterial = 4 << 20
	maxVisited  = 10_000
)

// Source is one text that a draft is to be based on.
type Source struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// LeftOut names something that was not taken, with the reason in a few words.
type LeftOut struct {
	Name string `json:"name"`
	Why  string `json:"why"`
}

// Material is what was read, and what was not.
type Material struct {
	Sources []Source
	LeftOut []LeftOut
}

// ReadMaterial reads files and folders as text; the path "-" reads stdin.
// A path that cannot be read is an error. Anything unsuitable, or past a
// limit, is left out whole and named.
func ReadMaterial(paths []string, stdin io.Reader) (Material, error) {
	r := materialReader{room: maxMaterial, seen: map[string]bool{}}
	for _, path := range paths {
		if err := r.named(path, stdin); err != nil {
			return Material{}, failed("read", path, err)
		}
	}
	return r.Material, nil
}

type materialReader struct {
	Material
	room    int
	visited int
	seen    map[string]bool // by real path
}

func (r *materialReader) leave(name, why string) { r.LeftOut = append(r.LeftOut, LeftOut{name, why}) }

// named reads a path that the user gave, to which .gitignore doesn't apply.
func (r *materialReader) named(path string, stdin io.Reader) error {
	if path == "-" && stdin != nil {
		return r.stream("standard input", stdin)
	}
	abs, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(abs)
	if err != nil {
		return err
	}
	name, resolved := filepath.ToSlash(filepath.Clean(path)), realPath(abs)
	// The name goes to the model, which has no need of the user's folders.
	if !filepath.IsLocal(path) {
		name = filepath.Base(abs)
	}
	switch why := privateEither(abs, resolved); {
	case why != "":
		r.leave(name, why)
	case info.IsDir():
		root, err := os.OpenRoot(resolved)
		if err != nil {
			return err
		}
		defer root.Close()
		return r.folder(root, ".", name, inheritedRules(resolved))
	case info.Mode()&fs.ModeNamedPipe != 0 && (strings.HasPrefix(abs, "/dev/") || strings.HasPrefix(abs, "/proc/")):
		// A shell's <(command) has a writer; any other FIFO might block for ever.
		f, err := os.Open(abs)
		if err != nil {
			return err
		}
		defer f.Close()
		return r.stream("piped input", f)
	case !r.seen[resolved]:
		r.seen[resolved] = true
		text, err := readText(os.OpenFile, abs)
		return r.add(name, text, err)
	}
	return nil
}

func privateEither(path, resolved string) string {
	if why := Private(filepath.Base(path)); why != "" {
		return why
	}
	return Private(filepath.Base(resolved))
}

func (r *materialReader) stream(name string, from io.Reader) error {
	text, err := readUpTo(from, 0, maxSource)
	if err == nil {
		text, err = decodeText(text)
	}
	return r.add(name, text, err)
}

func (r *materialReader) folder(root *os.Root, dir, label string, rules ignoreRules) error {
	entries, err := readDir(root, dir)
	if err != nil {
		return err
	}
	rules = rules.with(filepath.Join(root.Name(), dir), ".gitignore")
	for _, e := range entries {
		rel := filepath.Join(dir, e.Name())
		path, name := filepath.Join(root.Name(), rel), strings.TrimPrefix(label+"/"+e.Name(), "./")
		if r.visited++; r.visited > maxVisited {
			return refuse("%s holds more than %d files and folders, the limit for material: name the parts that matter", root.Name(), maxVisited)
		}
		switch {
		case e.Name() == ".git" || e.Name() == ".gitignore" || r.seen[path]:
		case Private(e.Name()) != "":
			r.leave(name, Private(e.Name()))
		case rules.ignore(path, e.IsDir()):
			r.leave(name, "ignored by git")
		case foreign(e.Name()):
			r.leave(name, "installed packages")
		case e.Type()&fs.ModeSymlink != 0:
			// What a link reaches inside is read, or left out, under its own name.
			if !within(root.Name(), realPath(path)) {
				r.leave(name, "link that leads outside")
			}
		case e.IsDir():
			err = r.folder(root, rel, name, rules)
		default:
			r.seen[path] = true
			text, readErr := readText(root.OpenFile, rel)
			err = r.add(name, text, readErr)
		}
		if errors.Is(err, fs.ErrPermission) {
			r.leave(name, "permission denied")
		} else if err != nil && !absent(err) {
			return err
		}
		err = nil
	}
	return nil
}

// add takes the outcome of reading one text.
func (r *materialReader) add(name, text string, err error) error {
	switch {
	case errors.Is(err, errTooLarge):
		r.leave(name, "over the limit of "+termtext.Bytes(maxSource)+" for one file")
	case errors.Is(err, errNotRegular):
		r.leave(name, "not a regular file")
	case err != nil:
		return err
	case strings.IndexByte(text, 0) >= 0:
		r.leave(name, "binary")
	case !utf8.ValidString(text):
		r.leave(name, "not UTF-8 text; if it is text, save it as UTF-8")
	case strings.TrimSpace(text) == "":
		r.leave(name, "empty")
	case len(text) > r.room:
		r.leave(name, "past the limit of "+termtext.Bytes(maxMaterial)+" in all")
	default:
		r.room -= len(text)
		r.Sources = append(r.Sources, Source{name, strings.ReplaceAll(text, "\r\n", "\n")})
	}
	return nil
}

// readText reads a regular file that a person may have saved as UTF-16 or with a byte order mark.
func readText(open opener, name string) (string, error) {
	data, err := readRegular(open, name, maxSource)
	if err != nil {
		return "", err
	}
	return decodeText(data)
}

func decodeText(data string) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), data)
	return text, err
}
