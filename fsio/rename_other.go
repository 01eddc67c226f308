//go:build !linux && !darwin

package fsio

import "errors"

func renameAt(uintptr, string, uintptr, string, renameKind) error { return errors.ErrUnsupported }
