package proc

import (
	"os"
	"strconv"
	"strings"

	"bailiff/internal/core/files"
)

func inspect(pid int) (info, bool) {
	stat := read("/proc/" + strconv.Itoa(pid) + "/stat")
	open, closed := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[closed+1:]) // from the third field of proc_pid_stat(5)
	if open < 0 || len(fields) < 20 || fields[0] == "Z" {
		return info{}, false
	}
	parent, _ := strconv.Atoi(fields[1])
	started, _ := strconv.ParseInt(fields[19], 10, 64)
	return info{ID{read("/proc/sys/kernel/random/boot_id"), pid, started}, parent, stat[open+1 : closed]}, true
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
