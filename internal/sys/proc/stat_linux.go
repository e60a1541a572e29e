package proc

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// tick is the unit of times under /proc, whatever the kernel's own rate.
const tick = time.Second / 100

// Stat is what Linux says of one process.
type Stat struct {
	PID, Parent, Group int
	Name               string
	// Ended is set for a process that only waits to be reaped. Under a first process that reaps nothing, it waits for ever.
	Ended   bool
	Threads int
	Started int64         // in ticks since the boot
	CPU     time.Duration // with that of the children it has reaped
	Memory  int64         // resident bytes
}

// parseStat reads the text that proc_pid_stat(5) describes.
func parseStat(pid int, text string) (Stat, bool) {
	const first = 3 // the number of the field after the name, which may itself hold anything
	open, closed := strings.IndexByte(text, '('), strings.LastIndexByte(text, ')')
	fields := strings.Fields(text[closed+1:])
	if open < 0 || closed < open || len(fields) <= 24-first {
		return Stat{}, false
	}
	field := func(number int) int64 {
		value, _ := strconv.ParseInt(fields[number-first], 10, 64)
		return value
	}
	return Stat{
		PID:     pid,
		Parent:  int(field(4)),
		Group:   int(field(5)),
		Name:    text[open+1 : closed],
		Ended:   fields[0] == "Z" && field(20) <= 1, // a process whose first thread has ended shows as Z too
		Threads: int(field(20)),
		Started: field(22),
		CPU:     time.Duration(field(14)+field(15)+field(16)+field(17)) * tick,
		Memory:  field(24) * int64(os.Getpagesize()),
	}, true
}

// Stats returns every process of this machine.
func Stats() ([]Stat, error) { return StatsIn(os.DirFS("/proc")) }

// StatsIn returns every process of one mounted /proc, such as a sandbox's own.
func StatsIn(mounted fs.FS) ([]Stat, error) {
	entries, err := fs.ReadDir(mounted, ".")
	var all []Stat
	for _, entry := range entries {
		pid, notPID := strconv.Atoi(entry.Name())
		if notPID != nil {
			continue
		}
		text, _ := fs.ReadFile(mounted, entry.Name()+"/stat") // it may just have ended
		if stat, ok := parseStat(pid, string(text)); ok {
			all = append(all, stat)
		}
	}
	return all, err
}

// Writers lists the other processes that hold the writing end of a pipe. A
// sibling between fork and exec holds the reading end, and is not one of them.
func Writers(pipe *os.File) (pids []int) {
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
