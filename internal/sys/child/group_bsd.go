//go:build unix && !linux

package child

import (
	"os"
	"syscall"
)

// Without /proc, a process that left the group is noticed but cannot be found.

func dieWithParent(*syscall.SysProcAttr) {}

func hasLiving(int) bool { return true }

func writers(*os.File) []int { return nil }
