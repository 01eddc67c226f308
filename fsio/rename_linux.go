package fsio

import "golang.org/x/sys/unix"

func renameAt(fromDir uintptr, from string, toDir uintptr, to string, how renameKind) error {
	flags := uint(unix.RENAME_NOREPLACE)
	if how == exchange {
		flags = unix.RENAME_EXCHANGE
	}
	return unix.Renameat2(int(fromDir), from, int(toDir), to, flags)
}
