package proc

import (
	"os"
	"strconv"
	"strings"

	"bailiff/internal/sys/files"
)

func inspect(pid int) (info, bool) {
	p, ok := parseStat(pid, read("/proc/"+strconv.Itoa(pid)+"/stat"))
	if !ok || p.Ended {
		return info{}, false
	}
	id := ID{Boot: read("/proc/sys/kernel/random/boot_id"), PID: pid, Started: p.Started}
	return info{id, p.Parent, p.Name}, true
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
