package fsio

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// tree is whatever stands at one path: a file, a link, or a folder and all
// that it holds. A folder comes before its contents. The empty tree is nothing.
// Drafts, the disk and backups all become trees, so each is written the same way.
type tree []node

type node struct {
	path     string // relative, with forward slashes; "." is the top
	mode     fs.FileMode
	modified time.Time // zero for now
	target   string
	open     func() (io.ReadCloser, error)
}

func fileNode(path, data string, mode fs.FileMode) node {
	return node{path: path, mode: mode, open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(data)), nil }}
}

func linkNode(path, target string) node {
	return node{path: path, mode: fs.ModeSymlink | fs.ModePerm, target: target}
}

func (n node) isLink() bool { return n.mode&fs.ModeSymlink != 0 }

func (n node) copyTo(w io.Writer) error {
	r, err := n.open()
	if err != nil {
		return err
	}
	defer r.Close()
	_, err = io.Copy(w, r)
	return err
}

// readTree lists what is at name without following links. Sockets, FIFOs and
// devices hold nothing to keep and are passed over. Files are read later,
// through root.
func readTree(root *os.Root, name string, withForeign bool) (tree, error) {
	var t tree
	var walk func(rel string, info fs.FileInfo) error
	walk = func(rel string, info fs.FileInfo) (err error) {
		full := filepath.Join(name, rel)
		n := node{path: rel, mode: info.Mode(), modified: info.ModTime()}
		var entries []fs.DirEntry
		switch {
		case info.IsDir():
			entries, err = readDir(root, full)
		case n.isLink():
			n.target, err = root.Readlink(full)
		case n.mode.IsRegular():
			n.open = func() (io.ReadCloser, error) {
				f, _, err := openRegular(root.OpenFile, full)
				return f, err
			}
		default:
			return nil
		}
		t = append(t, n)
		for _, e := range entries {
			if err == nil && (withForeign || !foreign(e.Name())) {
				if info, err = e.Info(); err == nil {
					err = walk(path.Join(rel, e.Name()), info)
				}
			}
		}
		return err
	}
	info, err := root.Lstat(name)
	if absent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	err = walk(".", info)
	return t, err
}

func (t tree) isDir() bool { return len(t) > 0 && t[0].mode.IsDir() }

// sub is the tree at a path inside this one.
func (t tree) sub(at string) tree {
	var out tree
	for _, n := range t {
		if n.path == at {
			n.path = "."
		} else if rest, ok := strings.CutPrefix(n.path, at+"/"); ok {
			n.path = rest
		} else {
			continue
		}
		out = append(out, n)
	}
	return out
}

// folderOf makes a tree of nodes, adding the folders that they lack.
func folderOf(nodes []node) tree {
	var t tree
	have := map[string]bool{}
	var add func(n node)
	add = func(n node) {
		if parent := path.Dir(n.path); n.path != "." && !have[parent] {
			add(node{path: parent, mode: fs.ModeDir | skillDir})
		}
		if !have[n.path] {
			have[n.path], t = true, append(t, n)
		}
	}
	for _, n := range nodes {
		add(n)
	}
	return t
}

// foreignPart is the .git or node_modules that a path lies in, or "".
func foreignPart(rel string) string {
	end := 0
	for name := range strings.SplitSeq(rel, "/") {
		if end += len(name) + 1; foreign(name) {
			return rel[:end-1]
		}
	}
	return ""
}

// keepingForeign is t with each .git and node_modules of current as it is now, and also the files named.
func (t tree) keepingForeign(current tree, also ...verbatim) tree {
	var kept tree
	parts := map[string]bool{}
	for _, n := range current {
		if part := foreignPart(n.path); part != "" {
			parts[part], kept = true, append(kept, n)
		} else if slices.Contains(also, verbatim(n.path)) {
			kept = append(kept, n)
		}
	}
	own := slices.DeleteFunc(slices.Clone(t), func(n node) bool { return parts[foreignPart(n.path)] })
	return folderOf(append(own, kept...))
}

// fingerprint identifies a tree by its names, modes and bytes. Nothing gives "".
func (t tree) fingerprint() (string, error) {
	if len(t) == 0 {
		return "", nil
	}
	sum := sha256.New()
	for _, n := range t {
		content := sha256.New()
		if n.open != nil {
			if err := n.copyTo(content); err != nil {
				return "", err
			}
		}
		fmt.Fprintf(sum, "%q %o %q %x\n", n.path, n.mode, n.target, content.Sum(nil))
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

func fingerprintAt(root *os.Root, name string) (string, error) {
	t, err := readTree(root, name, true)
	if err != nil {
		return "", err
	}
	return t.fingerprint()
}

// write creates the tree at a free name and syncs it.
func (t tree) write(root *os.Root, name string, checkpoint func(string) error) error {
	// Links come last, so that nothing can be written through one.
	for _, links := range []bool{false, true} {
		for _, n := range t {
			if n.isLink() != links {
				continue
			}
			if !filepath.IsLocal(n.path) {
				return refuse("%q is not a path inside the skill", n.path)
			}
			if err := checkpoint("write " + n.path); err != nil {
				return err
			}
			if err := n.create(root, filepath.Join(name, n.path)); err != nil {
				return err
			}
		}
	}
	// A folder gets its mode once it is full, since that may be read-only.
	for _, n := range slices.Backward(t) {
		if at := filepath.Join(name, n.path); n.mode.IsDir() {
			syncDir(root.Open(at))
			_ = root.Chmod(at, n.mode) // As in fill.
		}
	}
	return nil
}

func (n node) create(root *os.Root, at string) error {
	switch {
	case n.mode.IsDir():
		return root.Mkdir(at, ownerDir)
	case n.isLink():
		return root.Symlink(n.target, at)
	}
	f, err := root.OpenFile(at, os.O_WRONLY|os.O_CREATE|os.O_EXCL, ownerFile)
	if err == nil {
		err = fill(f, n.mode, n.copyTo)
	}
	if err == nil && !n.modified.IsZero() {
		_ = root.Chtimes(at, time.Time{}, n.modified) // Only a courtesy to git and make.
	}
	return err
}

// removeTree is os.RemoveAll for a tree that may hold read-only folders.
func removeTree(top string) error {
	if !exists(top) || os.RemoveAll(top) == nil {
		return nil
	}
	_ = filepath.WalkDir(top, func(path string, e fs.DirEntry, _ error) error {
		if e != nil && e.IsDir() {
			_ = os.Chmod(path, ownerDir)
		}
		return nil
	})
	return os.RemoveAll(top)
}
