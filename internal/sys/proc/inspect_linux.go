package proc

import (
	"os"
	"strconv"
	"strings"

	"bailiff/internal/sys/files"
)

func inspect(pid int) (info, bool) {
	p, ok := readStat(pid)
	if ok {
		p.Boot = read("/proc/sys/kernel/random/boot_id")
	}
	return p.info, ok
}

type procStat struct {
	info
	pages int64 // resident
}

func readStat(pid int) (procStat, bool) {
	stat := read("/proc/" + strconv.Itoa(pid) + "/stat")
	open, closed := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[closed+1:]) // from the third field of proc_pid_stat(5)
	if open < 0 || len(fields) < 22 || fields[0] == "Z" {
		return procStat{}, false
	}
	parent, _ := strconv.Atoi(fields[1])
	started, _ := strconv.ParseInt(fields[19], 10, 64)
	pages, _ := strconv.ParseInt(fields[21], 10, 64)
	return procStat{info{ID{PID: pid, Started: started}, parent, stat[open+1 : closed]}, pages}, true
}

func read(path string) string {
	f, err := files.Open(path, os.O_RDONLY)
	if err != nil {
		return ""
	}
	defer f.Close()
	var buf [1024]byte
	n, _ := f.Read(buf[:])
	return strings.TrimSpace(string(buf[:n]))
}
