package fsio

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
)

// ErrRefused matches every error that declines a request, as opposed to a
// failure of the disk. Nothing was changed.
var ErrRefused = errors.New("refused")

// refusal makes an error match ErrRefused.
type refusal struct{}

func (refusal) Is(target error) bool { return target == ErrRefused }

type plainRefusal struct {
	refusal
	message string
}

func (e *plainRefusal) Error() string { return e.message }

func refuse(format string, args ...any) error {
	return &plainRefusal{message: fmt.Sprintf(format, args...)}
}

// ExistsError says that something is already where a skill or file would go.
type ExistsError struct {
	refusal
	Path string
}

func (e *ExistsError) Error() string {
	return e.Path + " already exists: choose another name"
}

// ChangedError says that the disk no longer holds what was read from it.
type ChangedError struct {
	refusal
	Dir   string
	Paths []string // relative to Dir
}

func (e *ChangedError) Error() string {
	return fmt.Sprintf("%s changed on disk since it was read (%s); nothing was overwritten",
		e.Dir, strings.Join(e.Paths, ", "))
}

// EscapeError says that a link takes a project's folder out of the project.
type EscapeError struct {
	refusal
	Path, LeadsTo string
}

func (e *EscapeError) Error() string {
	return fmt.Sprintf("%s leads out of the project, to %s: save globally or remove the link", e.Path, e.LeadsTo)
}

// VersionError says that a stored file is in a format from a later release.
// The file is left as it is.
type VersionError struct {
	refusal
	Path    string
	Version int
}

func (e *VersionError) Error() string {
	return fmt.Sprintf("%s is in format version %d, and this skills-tui reads version %d: update skills-tui",
		e.Path, e.Version, formatVersion)
}

// DiskError is a failed read or write, put in terms of what to do next.
type DiskError struct {
	Action string // such as "save"
	Path   string
	Err    error
}

func (e *DiskError) Error() string {
	return fmt.Sprintf("cannot %s %s: %s", e.Action, e.Path, explain(e.Err, e.Path))
}

func (e *DiskError) Unwrap() error { return e.Err }

// failed wraps an error from the system; nil and this package's own errors pass through.
func failed(action, path string, err error) error {
	if _, wrapped := errors.AsType[*DiskError](err); err == nil || wrapped || errors.Is(err, ErrRefused) {
		return err
	}
	return &DiskError{Action: action, Path: path, Err: err}
}

// explain gives the cause of err, naming the file at fault unless that is subject itself.
func explain(err error, subject string) string {
	where := ""
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		where, err = pathErr.Path, pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		where, err = linkErr.New, linkErr.Err
	}
	// A temporary name means nothing to the user, but the folder around it does.
	where, _, _ = strings.Cut(where, stagePrefix)
	if where = strings.TrimRight(where, `/\`); where == subject || where == "." {
		where = ""
	} else if where != "" {
		where = " (" + where + ")"
	}
	switch {
	case errors.Is(err, syscall.ENOSPC):
		return "the disk is full" + where + "; free some space and try again"
	case errors.Is(err, syscall.EDQUOT):
		return "your disk quota is used up" + where + "; free some space and try again"
	case errors.Is(err, syscall.EROFS):
		return "the file system is read-only" + where + "; choose another place"
	case errors.Is(err, fs.ErrPermission):
		return "permission denied" + where + "; change its permissions or choose another place"
	case errors.Is(err, syscall.ENOTDIR):
		return "a file stands where a folder is needed" + where
	}
	return err.Error() + where
}
