package proc

import (
	"encoding/binary"
	"errors"
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// List returns the user's processes.
func List() (all []Process, err error) {
	found, err := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	for i := range found {
		k := &found[i]
		if k.Proc.P_stat == zombie {
			continue
		}
		p := Process{
			PID: int(k.Proc.P_pid), Parent: int(k.Eproc.Ppid), Name: unix.ByteSliceToString(k.Proc.P_comm[:]),
			Since: time.Unix(0, k.Proc.P_starttime.Nano()),
		}
		const taskInfo, size, resident = 4, 96, 8 // struct proc_taskinfo
		p.Args, p.Memory = arguments(p.PID), int64(binary.NativeEndian.Uint64(pidInfo(p.PID, taskInfo, size)[resident:]))
		all = append(all, p)
	}
	return all, err
}

// arguments reads a count, the program's path, padding, and then that many arguments.
func arguments(pid int) []string {
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < 4 {
		return nil
	}
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	args := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return args[:min(len(args), int(binary.NativeEndian.Uint32(raw)))]
}

// pidInfo is proc_pidinfo of <libproc.h>. What cannot be read is left zero.
func pidInfo(pid, flavor, size int) []byte {
	const call = 2 // PROC_INFO_CALL_PIDINFO
	buf := make([]byte, size)
	_, _, _ = syscall.Syscall6(syscall.SYS_PROC_INFO, call, uintptr(pid), uintptr(flavor), 0, uintptr(unsafe.Pointer(&buf[0])), uintptr(size))
	return buf
}

// Dir is the folder that the process works in, or "" if that cannot be told.
func (p Process) Dir() string {
	const pathInfo, size, path = 9, 2352, 152 // struct proc_vnodepathinfo
	return unix.ByteSliceToString(pidInfo(p.PID, pathInfo, size)[path:])
}

// Measure reads the machine's memory and load. The count of free pages is
// small by design, so memory is the kernel's own level, as memory_pressure prints it.
func Measure() (Strain, error) {
	free, err := unix.SysctlUint32("kern.memorystatus_level")
	pressure, pressureErr := unix.SysctlUint32("kern.memorystatus_vm_pressure_level")
	load, loadErr := unix.SysctlRaw("vm.loadavg")
	s := Strain{FreePercent: float64(free), Pressure: pressure > 1, Processors: runtime.NumCPU()}
	if len(load) >= 24 { // struct loadavg: three fixed-point numbers, then their scale
		s.Load = float64(binary.NativeEndian.Uint32(load)) / float64(max(1, binary.NativeEndian.Uint64(load[16:])))
	}
	return s, errors.Join(err, pressureErr, loadErr)
}
