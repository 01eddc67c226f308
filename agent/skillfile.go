package agent

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxRead is the most that one ReadSkillFile returns of a file.
const MaxRead = 256 << 10

// Why ReadSkillFile refuses a path. A missing file gives fs.ErrNotExist.
var (
	ErrOutside = errors.New("it leads outside the skill; give a path inside the skill's folder")
	ErrNotFile = errors.New("it is not a regular file")
	ErrNotText = errors.New("it is not UTF-8 text")
)

// ReadSkillFile is the read_skill_file tool: it returns a text file below the
// root of fsys. It refuses absolute paths, "..", links that lead out, and
// anything but a regular file. A file over MaxRead is cut between characters,
// and a last line says so.
//
// For a folder on disk pass the FS of an os.Root, which also holds when a link
// is swapped in during the call.
func ReadSkillFile(fsys fs.FS, name string) (string, error) {
	text, err := readText(fsys, name)
	if inner := (*fs.PathError)(nil); errors.As(err, &inner) {
		err = inner.Err
	}
	if err != nil {
		return "", fmt.Errorf("cannot read %q: %w", name, err)
	}
	return text, nil
}

func readText(fsys fs.FS, name string) (string, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	if isAbsolute(name) || slices.Contains(strings.Split(name, "/"), "..") {
		return "", ErrOutside
	}
	name, err := resolve(fsys, name)
	if err != nil {
		return "", err
	}
	data, size, err := readRegular(fsys, name, MaxRead+1)
	if err != nil {
		return "", err
	}
	mark := ""
	if len(data) > MaxRead {
		end := MaxRead
		for end > MaxRead-utf8.UTFMax && !utf8.RuneStart(data[end]) {
			end--
		}
		data, mark = data[:end], fmt.Sprintf("\n[cut: the first %d of %d bytes]\n", end, size)
	}
	if !utf8.ValidString(data) || strings.Contains(data, "\x00") {
		return "", ErrNotText
	}
	return data + mark, nil
}

// readRegular looks before it opens, because opening a FIFO blocks.
func readRegular(fsys fs.FS, name string, most int64) (data string, size int64, err error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return "", 0, err
	}
	if !info.Mode().IsRegular() {
		return "", 0, ErrNotFile
	}
	file, err := fsys.Open(name)
	if err != nil {
		return "", 0, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, most))
	return string(content), info.Size(), err
}

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || startsWithAny(name, lower+upper) && strings.HasPrefix(name[1:], ":/")
}

// resolve follows the links in a path itself, since not every file system keeps them inside.
func resolve(fsys fs.FS, name string) (string, error) {
	const mostLinks = 40
	done, todo := ".", strings.Split(name, "/")
	for links := 0; len(todo) > 0; {
		next := path.Join(done, todo[0])
		if todo = todo[1:]; next == ".." {
			return "", ErrOutside
		}
		info, err := fs.Lstat(fsys, next)
		if err != nil {
			return "", err
		}
		if info.Mode()&fs.ModeSymlink == 0 || next == "." {
			done = next
			continue
		}
		target, err := fs.ReadLink(fsys, next)
		if err != nil {
			return "", err
		}
		if target = strings.ReplaceAll(target, `\`, "/"); isAbsolute(target) {
			return "", ErrOutside
		}
		if links++; links > mostLinks {
			return "", ErrNotFile
		}
		todo = append(strings.Split(target, "/"), todo...)
	}
	return done, nil
}
