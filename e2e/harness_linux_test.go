package e2e

import "syscall"

// tiedToTests ends a child when the tests die without cleaning up, as they do on a timeout.
func tiedToTests() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM} }
