//go:build !linux

package devnet

import "os/exec"

func dieWithParent(*exec.Cmd) {}
