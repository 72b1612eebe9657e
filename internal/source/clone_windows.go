package source

import (
	"os/exec"
	"syscall"
)

// detachFromTerminal runs cmd without a console, so that ssh cannot prompt.
func detachFromTerminal(cmd *exec.Cmd) {
	const detachedProcess = 0x8
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: detachedProcess}
}
