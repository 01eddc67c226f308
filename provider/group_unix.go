//go:build unix

package provider

import (
	"os"
	"syscall"
)

// ownGroup starts a session, which also keeps the command from writing on the terminal.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func endGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }
