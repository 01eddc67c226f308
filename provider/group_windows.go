package provider

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// endGroup ends the process and its descendants. Once it has been waited for,
// its ID may be another's, so nothing is done.
func endGroup(leader *os.Process) error {
	var killed error
	if err := leader.WithHandle(func(uintptr) {
		killed = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
	}); err != nil {
		return os.ErrProcessDone
	}
	return killed
}
