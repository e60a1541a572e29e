package proc

import (
	"errors"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// List returns the user's processes.
func List() (all []Process, err error) {
	var up unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_BOOTTIME, &up); err != nil {
		return nil, err
	}
	boot, uid := time.Now().Add(-time.Duration(up.Nano())), os.Getuid()
	stats, err := Stats()
	for _, p := range stats {
		var owner unix.Stat_t
		dir := "/proc/" + strconv.Itoa(p.PID)
		if p.Ended || unix.Stat(dir, &owner) != nil || int(owner.Uid) != uid {
			continue
		}
		args, _ := os.ReadFile(dir + "/cmdline") // it may just have ended
		all = append(all, Process{
			PID: p.PID, Parent: p.Parent, Name: p.Name, Args: strings.Split(strings.TrimRight(string(args), "\x00"), "\x00"),
			Since: boot.Add(time.Duration(p.Started) * tick), Memory: p.Memory,
		})
	}
	return all, err
}

// Dir is the folder that the process works in, or "" if that cannot be told.
func (p Process) Dir() string {
	dir, _ := os.Readlink("/proc/" + strconv.Itoa(p.PID) + "/cwd")
	return dir
}

// Measure reads the machine's memory and load.
func Measure() (Strain, error) {
	memory := read("/proc/meminfo")
	number := func(text, after string) float64 {
		_, text, _ = strings.Cut(text, after)
		text, _, _ = strings.Cut(strings.TrimSpace(text), " ")
		n, _ := strconv.ParseFloat(text, 64)
		return n
	}
	total := number(memory, "MemTotal:")
	if total == 0 || !strings.Contains(memory, "MemAvailable:") {
		return Strain{}, errors.New("/proc/meminfo does not say how much memory is available")
	}
	// The load is the whole machine's, even where this process may use only some of the processors.
	stat, _ := os.ReadFile("/proc/stat")
	return Strain{
		FreePercent: 100 * number(memory, "MemAvailable:") / total,
		Load:        number(read("/proc/loadavg"), ""),
		Processors:  max(runtime.NumCPU(), strings.Count(string(stat), "\ncpu")),
	}, nil
}
