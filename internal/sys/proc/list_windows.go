package proc

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// thread is SYSTEM_THREAD_INFORMATION, of which a process's record is followed by one for each thread.
type thread struct {
	_     [3]int64
	_     uint32
	_     [3]uintptr
	_     [3]uint32
	state uint32
	_     uint32
}

func eachProcess(visit func(*windows.SYSTEM_PROCESS_INFORMATION, []thread)) error {
	for size := uint32(1 << 20); ; size *= 2 {
		buf := make([]byte, size)
		err := windows.NtQuerySystemInformation(windows.SystemProcessInformation, unsafe.Pointer(&buf[0]), size, nil)
		if errors.Is(err, windows.STATUS_INFO_LENGTH_MISMATCH) && size < 1<<28 {
			continue
		} else if err != nil {
			return err
		}
		for at := uint32(0); ; {
			p := (*windows.SYSTEM_PROCESS_INFORMATION)(unsafe.Pointer(&buf[at]))
			if p.UniqueProcessID != 0 && p.NumberOfThreads > 0 { // neither the idle process nor one that has ended
				visit(p, unsafe.Slice((*thread)(unsafe.Add(unsafe.Pointer(p), unsafe.Sizeof(*p))), p.NumberOfThreads))
			}
			at += p.NextEntryOffset
			if p.NextEntryOffset == 0 {
				return nil
			}
		}
	}
}

// List returns the processes of the user's logon session.
func List() (all []Process, err error) {
	var session uint32
	if err := windows.ProcessIdToSessionId(uint32(os.Getpid()), &session); err != nil {
		return nil, err
	}
	err = eachProcess(func(p *windows.SYSTEM_PROCESS_INFORMATION, _ []thread) {
		if p.SessionID == session {
			created := windows.Filetime{LowDateTime: uint32(p.CreateTime), HighDateTime: uint32(p.CreateTime >> 32)}
			all = append(all, Process{
				PID: int(p.UniqueProcessID), Parent: int(p.InheritedFromUniqueProcessID), Name: BaseName(strings.ToLower(p.ImageName.String())),
				Args: arguments(uint32(p.UniqueProcessID)), Since: time.Unix(0, created.Nanoseconds()), Memory: int64(p.WorkingSetSize),
			})
		}
	})
	return all, err
}

func arguments(pid uint32) []string {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return nil
	}
	defer windows.CloseHandle(h)
	buf := make([]byte, 65<<10) // a header, and the longest command line
	if windows.NtQueryInformationProcess(h, windows.ProcessCommandLineInformation, unsafe.Pointer(&buf[0]), uint32(len(buf)), nil) != nil {
		return nil
	}
	args, _ := windows.DecomposeCommandLine((*windows.NTUnicodeString)(unsafe.Pointer(&buf[0])).String())
	return args
}

// Dir is "": Windows does not say which folder another process works in.
func (Process) Dir() string { return "" }

// Measure reads the machine's memory and load. Windows keeps no average, so the load is that of this moment.
func Measure() (Strain, error) {
	memory := struct { // MEMORYSTATUSEX
		size, _          uint32
		total, available uint64
		_                [5]uint64
	}{size: 64}
	if ok, _, err := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx").Call(uintptr(unsafe.Pointer(&memory))); ok == 0 {
		return Strain{}, err
	}
	s := Strain{FreePercent: 100 * float64(memory.available) / float64(memory.total), Processors: runtime.NumCPU()}
	err := eachProcess(func(_ *windows.SYSTEM_PROCESS_INFORMATION, threads []thread) {
		const ready, standby = 1, 3 // with running between them
		for _, t := range threads {
			if t.state >= ready && t.state <= standby {
				s.Load++
			}
		}
	})
	return s, err
}
