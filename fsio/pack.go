package fsio

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/secret"
	"skills-tui/termtext"
	"skills-tui/validate"
)

// maxUpload is the Skills API's limit on a skill's uncompressed size.
const maxUpload = 30_000_000

// Package is a zip that claude.ai and its API accept.
type Package struct {
	Name    string
	Zip     []byte
	Files   int
	LeftOut []LeftOut
	// Findings are errors in what was packed that won't stop an upload, such as
	// a link to a file that was left out.
	Findings []validate.Finding
}

// PackError lists why a skill was not packed, each reason with its file and line.
type PackError struct {
	refusal
	Reasons []string
}

func (e *PackError) Error() string {
	return "not packed:\n  " + strings.Join(e.Reasons, "\n  ")
}

// Pack zips a skill for upload. The same files and modes always give the same
// bytes. The Draft need not be saved; RealDir is only needed for its Unread files.
func Pack(skill Skill) (Package, error) {
	p := packer{skill: skill, Package: Package{Name: skill.Draft.Name()}}
	for _, name := range skill.Foreign {
		p.leave(name, unwanted(name))
	}
	for _, f := range skill.Draft.Files() {
		if err := p.add(f.Path, f, 0); err != nil {
			return Package{}, failed("pack", filepath.Join(skill.Dir, f.Path), err)
		}
	}
	d := draft.New(p.files...)
	p.judge(d)
	if len(p.reasons) > 0 {
		return Package{}, &PackError{Reasons: p.reasons}
	}
	var t tree
	for _, f := range d.Files() {
		n := fileNode(f.Path, f.Data, f.Mode)
		n.modified = time.Date(1980, time.January, 2, 0, 0, 0, 0, time.UTC) // Zip's first day that every zone has.
		t = append(t, n)
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	err := errors.Join(t.zip(archive, p.Name), archive.SetComment(p.signature()), archive.Close())
	p.Zip, p.Files = out.Bytes(), len(t)
	return p.Package, err
}

// signature ends the zip, as its comment, and tells an earlier package from any other file.
func (p Package) signature() string { return "skills-tui package of " + p.Name }

// WriteFile saves the zip. It replaces an earlier package of the same skill,
// and any other file only with force, failing otherwise with an *ExistsError.
func (p Package) WriteFile(file string, force bool) error {
	if exists(file) {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			return refuse("%s is not a regular file: name the zip to write", file)
		}
		old, err := readRegular(os.OpenFile, file, 2*maxUpload)
		if !force && (err != nil || !strings.HasSuffix(old, p.signature())) {
			return &ExistsError{Path: file}
		}
	}
	if err := os.MkdirAll(filepath.Dir(file), skillDir); err != nil {
		return failed("write", file, err)
	}
	return failed("write", file, replaceFile(file, skillFile, func(w io.Writer) error {
		_, err := w.Write(p.Zip)
		return err
	}))
}

type packer struct {
	Package
	skill   Skill
	files   []draft.File
	size    int64
	reasons []string
}

func (p *packer) leave(name, why string) {
	if left := (LeftOut{name, why}); !slices.Contains(p.LeftOut[max(0, len(p.LeftOut)-1):], left) {
		p.LeftOut = append(p.LeftOut, left)
	}
}

// unwanted says why a file or folder stays out of every package, or "".
func unwanted(rel string) string {
	name := path.Base(rel)
	switch name {
	case ".git", ".hg", ".svn":
		return "version control"
	case "node_modules", ".venv":
		return "installed packages"
	case "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".cache", ".ipynb_checkpoints", ".DS_Store", "Thumbs.db":
		return "cache"
	}
	switch ext := path.Ext(name); {
	case rel == "evals":
		return "test cases"
	case ext == ".pyc" || ext == ".swp":
		return "cache"
	}
	return Private(name)
}

// unwantedPart finds the first folder of a path, or its file, that is unwanted.
func unwantedPart(rel string) (part, why string) {
	for name := range strings.SplitSeq(rel, "/") {
		part = path.Join(part, name)
		if why = unwanted(part); why != "" {
			return part, why
		}
	}
	return "", ""
}

// add packs a file under a path, which is not its own if links led there.
func (p *packer) add(at string, f draft.File, links int) error {
	if part, why := unwantedPart(at); why != "" {
		p.leave(part, why)
		return nil
	}
	if _, why := unwantedPart(f.Path); why != "" {
		p.leave(at, "link to "+f.Path+", "+why)
		return nil
	}
	switch f.Kind {
	case draft.Special:
		p.leave(at, "not a regular file")
		return nil
	case draft.Link:
		return p.follow(at, f, links+1)
	case draft.Unread:
		if p.size+f.Size < maxUpload {
			data, err := p.read(f.Path)
			if err != nil {
				return err
			}
			f.Data, f.Size, f.Kind = data, int64(len(data)), draft.Binary
		}
	}
	if f.Kind == draft.Binary && strings.HasSuffix(f.Data, p.signature()) {
		p.leave(at, "an earlier package")
		return nil
	}
	if p.size += f.Size; p.size >= maxUpload || len(p.files) == draft.MaxFiles {
		return &PackError{Reasons: []string{fmt.Sprintf("%s (%s): with it the skill is past the limit of 30 MB or %d files. Remove some large files.",
			at, termtext.Bytes(f.Size), draft.MaxFiles)}}
	}
	if !fs.ValidPath(at) || strings.Contains(at, `\`) {
		p.reasons = append(p.reasons, at+": this name is not safe in a zip. Rename the file.")
	}
	f.Path, f.Target = at, ""
	p.files = append(p.files, f)
	return nil
}

// follow packs a copy of what a link reaches inside the skill, since an upload holds no links.
func (p *packer) follow(at string, link draft.File, links int) error {
	const maxLinks = 8
	target := path.Join(path.Dir(link.Path), filepath.ToSlash(link.Target))
	if filepath.IsAbs(link.Target) {
		rel, _ := Below(p.skill.RealDir, realParent(link.Target))
		target = filepath.ToSlash(rel)
	}
	if !filepath.IsLocal(target) {
		p.leave(at, "link that leads outside")
		return nil
	}
	if links > maxLinks || target == "." || strings.HasPrefix(at, target+"/") {
		p.leave(at, "link that leads in a circle")
		return nil
	}
	reached := false
	for _, f := range p.skill.Draft.Files() {
		if rest, ok := strings.CutPrefix(f.Path, target); ok && (rest == "" || rest[0] == '/') {
			reached = true
			if err := p.add(at+rest, f, links); err != nil {
				return err
			}
		}
	}
	if !reached {
		p.leave(at, "link to nothing that can be packed")
	}
	return nil
}

func (p *packer) read(rel string) (string, error) {
	root, err := openFolder(p.skill.RealDir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	return readRegular(root.OpenFile, rel, maxUpload)
}

// judge looks at exactly what would be in the zip.
func (p *packer) judge(d draft.Draft) {
	options := validate.Options{Agents: []agent.ID{agent.Upload}, OnlyFrontmatter: true}
	for _, f := range validate.Errors(validate.Check(d, options).Findings) {
		p.reasons = append(p.reasons, fmt.Sprintf("%s:%d: %s", f.File, max(f.Line, 1), f.Text()))
	}
	accepted := len(p.reasons) == 0
	for _, f := range d.Files() {
		// A case-blind file system would take a skill.md for a second one.
		if accepted && f.Path != draft.MainFile && strings.EqualFold(path.Base(f.Path), draft.MainFile) {
			p.reasons = append(p.reasons, f.Path+": an upload takes exactly one SKILL.md, at the top and in capitals. Rename this file.")
		}
		text, _ := decodeText(f.Data) // Without a byte order mark, that is the data itself.
		for _, m := range secret.Find(text) {
			line, _ := draft.Position(text, m.Start)
			p.reasons = append(p.reasons, fmt.Sprintf("%s:%d: this holds a credential (%s). Take it out, and revoke it if it is real.", f.Path, line, m.Kind))
		}
	}
	if len(p.reasons) == 0 {
		options.OnlyFrontmatter = false
		p.Findings = validate.Errors(validate.Check(d, options).Findings)
	}
}
