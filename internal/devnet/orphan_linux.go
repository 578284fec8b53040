package devnet

import (
	"os/exec"
	"syscall"
)

// dieWithParent stops the node even if the tests panic or are killed, and run no cleanup.
func dieWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
