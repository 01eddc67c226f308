package fsio

import "golang.org/x/sys/unix"

func renameAt(fromDir uintptr, from string, toDir uintptr, to string, how renameKind) error {
	flags := uint32(unix.RENAME_EXCL)
	if how == exchange {
		flags = unix.RENAME_SWAP
	}
	return unix.RenameatxNp(int(fromDir), from, int(toDir), to, flags)
}
