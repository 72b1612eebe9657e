//go:build !linux

package main

import "os/exec"

// killOnParentExit does nothing: only Linux can tie a child's lifetime to its parent's.
func killOnParentExit(*exec.Cmd) {}
