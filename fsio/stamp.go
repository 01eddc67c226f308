package fsio

import (
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"

	"skills-tui/draft"
)

// Stamp changes whenever Load would find something else in a skill's real
// folder. It goes by names, sizes, modes and times, and opens no file.
func Stamp(realDir string) uint64 {
	sum, seen := fnv.New64a(), 0
	_ = filepath.WalkDir(realDir, func(path string, entry fs.DirEntry, err error) error { // faults go into the sum
		if seen++; seen > 2*draft.MaxFiles {
			return fs.SkipAll
		}
		if err == nil && entry.IsDir() && foreign(entry.Name()) {
			return fs.SkipDir
		}
		if info, err := os.Stat(path); err != nil {
			fmt.Fprintln(sum, path)
		} else {
			fmt.Fprintln(sum, path, info.Size(), uint32(info.Mode()), info.ModTime().UnixNano())
		}
		return nil
	})
	return sum.Sum64()
}
