package draft

import (
	"io/fs"
	"testing/fstest"
)

// FS returns the files whose bytes the draft holds, as an agent would find them once saved.
func (d Draft) FS() fs.FS {
	// MapFS is the standard library's in-memory file system; it doesn't link package testing.
	files := fstest.MapFS{}
	for _, f := range d.files {
		if (f.Kind == Text || f.Kind == Binary) && fs.ValidPath(f.Path) {
			files[f.Path] = &fstest.MapFile{Data: []byte(f.Data), Mode: f.Mode}
		}
	}
	return files
}
