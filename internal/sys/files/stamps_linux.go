//go:build amd64 || arm64

package files

import (
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Stamps calls visit with the stamp of each file in a list of names that each end in a zero byte,
// until it returns false. A link is not followed, and a missing file's stamp is zero.
//
// A look at a work tree spends its time here. The names are as the system wants them, so none is copied.
func (d Folder) Stamps(names string, visit func(stamp uint64) bool) bool {
	var st unix.Stat_t
	for names != "" {
		end := strings.IndexByte(names, 0)
		if end < 0 {
			return false
		}
		stamp := uint64(0)
		_, _, failed := unix.RawSyscall6(unix.SYS_NEWFSTATAT, uintptr(d), uintptr(unsafe.Pointer(unsafe.StringData(names))),
			uintptr(unsafe.Pointer(&st)), unix.AT_SYMLINK_NOFOLLOW, 0, 0)
		if failed == 0 {
			stamp = stampOf(&st)
		}
		if !visit(stamp) {
			return false
		}
		names = names[end+1:]
	}
	return true
}
