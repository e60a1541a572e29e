package child

import (
	"os"
	"slices"
	"syscall"

	"bailiff/internal/sys/proc"
)

func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// hasLiving reports whether a group has a member that has not ended.
func hasLiving(group int) bool {
	all, _ := proc.Stats() // with no /proc, none is seen
	return slices.ContainsFunc(all, func(p proc.Stat) bool { return p.Group == group && !p.Ended })
}

func writers(pipe *os.File) []int { return proc.Writers(pipe) }
