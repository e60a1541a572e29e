package child

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// hasLiving reports whether a group has a member that is not a zombie. In a
// container whose first process reaps nothing, zombies stay for ever.
func hasLiving(group int) bool {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		data, _ := os.ReadFile(path)
		stat := string(data)
		fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:]) // state, parent, group
		if len(fields) > 2 && fields[0] != "Z" && fields[2] == strconv.Itoa(group) {
			return true
		}
	}
	return false
}

// writers lists the other processes that hold the writing end of a pipe. A
// sibling between fork and exec holds the reading end, and is not one of them.
func writers(pipe *os.File) (pids []int) {
	info, err := pipe.Stat()
	if err != nil {
		return nil
	}
	stat, _ := info.Sys().(*syscall.Stat_t)
	name := fmt.Sprintf("pipe:[%d]", stat.Ino)
	links, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, link := range links {
		if target, _ := os.Readlink(link); target != name {
			continue
		}
		pid, _ := strconv.Atoi(strings.Split(link, "/")[2])
		if end, err := os.Lstat(link); err == nil && end.Mode()&0o200 != 0 && pid != os.Getpid() {
			pids = append(pids, pid)
		}
	}
	return pids
}
