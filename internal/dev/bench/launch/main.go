//go:build unix

// Command launch runs its arguments and reports on descriptor 3 their wall and CPU time in seconds, peak memory in
// bytes and exit status. It is a program of its own because a child's peak memory starts at its parent's.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

func main() {
	interrupted, _ := signal.NotifyContext(context.Background(), os.Interrupt) // released by the exit
	command := exec.CommandContext(interrupted, os.Args[1], os.Args[2:]...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	start := time.Now()
	err := command.Run()
	wall := time.Since(start)
	if command.ProcessState == nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	peak := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	cpu := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	fmt.Fprintln(os.NewFile(3, "report"), wall.Seconds(), cpu.Seconds(), peak, command.ProcessState.ExitCode())
}
