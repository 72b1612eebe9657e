package main

import (
	"os/exec"
	"syscall"
)

// killOnParentExit makes the kernel kill child if this process dies without stopping it.
func killOnParentExit(child *exec.Cmd) {
	child.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
