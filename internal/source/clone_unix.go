//go:build unix

package source

import (
	"os/exec"
	"syscall"
)

// detachFromTerminal runs cmd in a new session, so that ssh cannot prompt, and makes cancellation kill its children too.
func detachFromTerminal(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
