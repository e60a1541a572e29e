package proc

import (
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

func init() { shells = append(shells, "cmd", "powershell", "pwsh") }

func inspect(pid int) (info, bool) {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return info{}, false
	}
	defer windows.CloseHandle(h)
	var created, exited, kernel, user windows.Filetime
	var status uint32
	if windows.GetProcessTimes(h, &created, &exited, &kernel, &user) != nil ||
		windows.GetExitCodeProcess(h, &status) != nil || status != uint32(windows.STATUS_PENDING) {
		return info{}, false
	}
	var basic windows.PROCESS_BASIC_INFORMATION
	_ = windows.NtQueryInformationProcess(h, windows.ProcessBasicInformation, unsafe.Pointer(&basic), uint32(unsafe.Sizeof(basic)), nil)
	path := make([]uint16, windows.MAX_PATH)
	size := uint32(len(path))
	_ = windows.QueryFullProcessImageName(h, 0, &path[0], &size)
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(windows.UTF16ToString(path))), ".exe")
	return info{ID{PID: pid, Started: created.Nanoseconds()}, int(basic.InheritedFromUniqueProcessId), name}, true
}
