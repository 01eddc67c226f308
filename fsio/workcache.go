package fsio

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"skills-tui/draft"
)

// workCache is what a store remembers of one piece of work between writes, so
// that a write hashes and stores only what is new. Each distinct content is
// one file, a blob, named by its SHA-256.
type workCache struct {
	dir      string
	meta     string
	versions []version
	hashes   map[string]string // by content
	blobs    map[string]*blob  // by hash
	swept    bool
}

type blob struct {
	content string
	uses    int
}

// version is a stored draft: a blob that lists its files, and their blobs.
type version struct {
	draft   draft.Draft
	listing string
	files   []string
}

type listedFile struct {
	Path    verbatim    `json:"path"`
	Kind    string      `json:"kind"`
	Mode    fs.FileMode `json:"mode"`
	Size    int64       `json:"size"`
	Target  verbatim    `json:"target,omitempty"`
	Content string      `json:"content"`
}

// kindNames keep the stored format independent of the order of draft's constants.
func kindNames() []string {
	return []string{draft.Text: "text", draft.Binary: "binary", draft.Unread: "unread", draft.Link: "link", draft.Special: "special"}
}

func newWorkCache(dir string) *workCache {
	return &workCache{dir: filepath.Join(dir, "blobs"), hashes: map[string]string{}, blobs: map[string]*blob{}}
}

// describes is false once someone else has rewritten or removed the work.
func (c *workCache) describes(index workIndex) bool {
	return c.meta == index.Meta &&
		slices.EqualFunc(c.versions, index.Drafts, func(v version, listing string) bool { return v.listing == listing })
}

func (c *workCache) put(w Work, commit func(meta string, drafts []string) error) error {
	if err := os.MkdirAll(c.dir, ownerDir); err != nil {
		return err
	}
	meta, err := c.store(string(w.Meta))
	if err != nil {
		return err
	}
	old := slices.Clone(c.versions)
	versions, listings := make([]version, len(w.Drafts)), make([]string, len(w.Drafts))
	for i, d := range w.Drafts {
		// A history keeps its order, so the match is nearly always the first tried.
		if at := slices.IndexFunc(old, func(v version) bool { return same(v.draft, d) }); at >= 0 {
			old[0], old[at] = old[at], old[0]
			versions[i], old = old[0], old[1:]
		} else if versions[i], err = c.storeDraft(d); err != nil {
			return err
		}
		listings[i] = versions[i].listing
	}
	if err := commit(meta, listings); err != nil {
		return err
	}
	c.release(c.meta)
	for _, v := range old {
		c.release(v.listing)
		c.release(v.files...)
	}
	c.meta, c.versions = meta, versions
	c.sweep()
	return nil
}

// same is Equal without looking at the files of a draft that is compared with itself.
func same(a, b draft.Draft) bool {
	x, y := a.Files(), b.Files()
	return len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0] || a.Equal(b))
}

func (c *workCache) storeDraft(d draft.Draft) (version, error) {
	v := version{draft: d}
	listing := make([]listedFile, len(d.Files()))
	for i, f := range d.Files() {
		hash, err := c.store(f.Data)
		if err != nil {
			return v, err
		}
		v.files = append(v.files, hash)
		listing[i] = listedFile{verbatim(f.Path), kindNames()[f.Kind], f.Mode, f.Size, verbatim(f.Target), hash}
	}
	data, err := json.Marshal(listing)
	if err == nil {
		v.listing, err = c.store(string(data))
	}
	return v, err
}

func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

// store counts one more use of content, writing it if it is new.
func (c *workCache) store(content string) (string, error) {
	hash, known := c.hashes[content]
	if !known {
		hash = digest(content)
		if path := filepath.Join(c.dir, hash); !holds(path, content) {
			if err := replaceFile(path, ownerFile, contents(content)); err != nil {
				return "", err
			}
		}
		c.hashes[content], c.blobs[hash] = hash, &blob{content: content}
	}
	c.blobs[hash].uses++
	return hash, nil
}

func holds(path, content string) bool {
	found, err := readRegular(os.OpenFile, path, int64(len(content)))
	return err == nil && found == content
}

// fetch counts one more use of a stored blob, reading it if it is new.
func (c *workCache) fetch(hash string) (string, error) {
	if c.blobs[hash] == nil {
		data, err := os.ReadFile(filepath.Join(c.dir, filepath.Base(hash)))
		content := string(data)
		if absent(err) || err == nil && digest(content) != hash {
			return "", fmt.Errorf("its stored content %.12s is missing or damaged", hash)
		} else if err != nil {
			return "", err
		}
		c.hashes[content], c.blobs[hash] = hash, &blob{content: content}
	}
	c.blobs[hash].uses++
	return c.blobs[hash].content, nil
}

func (c *workCache) release(hashes ...string) {
	for _, hash := range hashes {
		if b := c.blobs[hash]; b != nil {
			if b.uses--; b.uses == 0 {
				delete(c.blobs, hash)
				delete(c.hashes, b.content)
				_ = os.Remove(filepath.Join(c.dir, hash)) // A later sweep gets what this misses.
			}
		}
	}
}

// sweep removes, once, whatever an earlier crash or failure left behind.
func (c *workCache) sweep() {
	if c.swept {
		return
	}
	c.swept = true
	entries, _ := os.ReadDir(c.dir)
	for _, e := range entries {
		if c.blobs[e.Name()] == nil {
			_ = os.Remove(filepath.Join(c.dir, e.Name()))
		}
	}
	removeTemporaries(filepath.Dir(c.dir))
}

func (c *workCache) get(index workIndex) (Work, error) {
	w := Work{Title: string(index.Title), Dir: string(index.Dir), Updated: index.Updated}
	meta, err := c.fetch(index.Meta)
	if err != nil {
		return Work{}, err
	}
	if c.meta = index.Meta; meta != "" {
		w.Meta = json.RawMessage(meta)
	}
	for _, listing := range index.Drafts {
		v, err := c.fetchDraft(listing)
		if err != nil {
			return Work{}, err
		}
		c.versions, w.Drafts = append(c.versions, v), append(w.Drafts, v.draft)
	}
	return w, nil
}

func (c *workCache) fetchDraft(hash string) (version, error) {
	v := version{listing: hash}
	var listing []listedFile
	data, err := c.fetch(hash)
	if err == nil {
		err = json.Unmarshal([]byte(data), &listing)
	}
	if err != nil {
		return v, err
	}
	files := make([]draft.File, len(listing))
	for i, f := range listing {
		content, err := c.fetch(f.Content)
		if err != nil {
			return v, err
		}
		kind := slices.Index(kindNames(), f.Kind)
		if kind < 0 {
			return v, fmt.Errorf("%s is of the unknown kind %q", f.Path, f.Kind)
		}
		v.files = append(v.files, f.Content)
		files[i] = draft.File{Path: string(f.Path), Data: content, Mode: f.Mode, Kind: draft.Kind(kind), Size: f.Size, Target: string(f.Target)}
	}
	v.draft = draft.New(files...)
	return v, nil
}
