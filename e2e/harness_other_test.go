//go:build !linux

package e2e

import "syscall"

// tiedToTests asks for nothing: only Linux can end a child with its parent.
func tiedToTests() *syscall.SysProcAttr { return nil }
