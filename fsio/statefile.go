package fsio

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// formatVersion is the version of every stored format.
const formatVersion = 1

const (
	ownerFile fs.FileMode = 0o600
	ownerDir  fs.FileMode = 0o700
	skillFile fs.FileMode = 0o644
	skillDir  fs.FileMode = 0o755
)

// stagePrefix starts the name of every temporary file and folder.
const stagePrefix = ".skills-tui-tmp-"

func temporaryName() string { return stagePrefix + strings.ToLower(rand.Text()[:10]) }

// verbatim is a string that JSON keeps exactly. File names need not be UTF-8,
// and encoding/json would replace the bytes that aren't.
type verbatim string

func (v verbatim) MarshalText() ([]byte, error) {
	quoted := strconv.Quote(string(v))
	return []byte(quoted[1 : len(quoted)-1]), nil
}

func (v *verbatim) UnmarshalText(text []byte) error {
	s, err := strconv.Unquote(`"` + string(text) + `"`)
	*v = verbatim(s)
	return err
}

// decodeState reads versioned JSON. The version is looked at first, because a
// later format need not fit v.
func decodeState(path string, data []byte, v any) error {
	var head struct {
		Version int `json:"version"`
	}
	err := json.Unmarshal(data, &head)
	switch {
	case head.Version > formatVersion:
		return &VersionError{Path: path, Version: head.Version}
	case err == nil && head.Version < 1:
		err = errors.New("it has no version")
	case err == nil:
		err = json.Unmarshal(data, v)
	}
	if err != nil {
		return fmt.Errorf("%s is damaged (%w): repair or remove it", path, err)
	}
	return nil
}

// readState leaves v as it is when the file doesn't exist.
func readState(path string, v any) error {
	data, err := os.ReadFile(path)
	if absent(err) {
		return nil
	} else if err != nil {
		return failed("read", path, err)
	}
	return decodeState(path, data, v)
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func writeState(path string, v any) error {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	return failed("write", path, writePrivate(path, contents(string(data)+"\n")))
}

func contents(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

// writePrivate replaces a file that only its owner may read, making its folder if need be.
func writePrivate(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), ownerDir); err != nil {
		return err
	}
	return replaceFile(path, ownerFile, write)
}

// replaceFile leaves the old file or the whole new one, whatever happens.
func replaceFile(path string, mode fs.FileMode, write func(io.Writer) error) error {
	dir := filepath.Dir(path)
	temporary := filepath.Join(dir, temporaryName())
	f, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, ownerFile)
	if err != nil {
		return err
	}
	if err = fill(f, mode, write); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return err
	}
	syncDir(os.Open(dir))
	return nil
}

// fill writes a new file through to the disk and closes it.
func fill(f *os.File, mode fs.FileMode, write func(io.Writer) error) error {
	err := write(f)
	if err == nil {
		_ = f.Chmod(mode) // FAT and some network drives have no modes.
		err = f.Sync()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	return err
}

// syncDir makes an opened folder's entries durable, on the systems that can.
func syncDir(dir *os.File, err error) {
	if err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

// removeTemporaries clears what a crash left of replaceFile, in a folder that nobody else is writing to.
func removeTemporaries(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), stagePrefix) {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
