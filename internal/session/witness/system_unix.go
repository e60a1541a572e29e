//go:build unix

package witness

import (
	"encoding/json"
	"os"
	"runtime"
	"syscall"
	"time"
)

func systemBase() string {
	if runtime.GOOS == "darwin" {
		return "/var/db/bailiff-clerk"
	}
	return "/var/lib/bailiff-clerk"
}

func toolDirs() []string { return []string{"/usr/bin", "/bin", "/run/current-system/sw/bin"} }

func owned(path string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(path, &stat) == nil && int(stat.Uid) == os.Geteuid()
}

// Address is the Clerk's socket, in a folder that only the Clerk can write.
func (p Place) Address() string { return p.Path("run", "socket") }

func (c *Clerk) exchange(question []byte, deadline time.Time, reply *Reply) error {
	syscall.ForkLock.RLock()
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return err
	}
	if err = syscall.SetNonblock(fd, true); err == nil {
		err = syscall.Connect(fd, &syscall.SockaddrUnix{Name: c.Address()}) // a local socket connects at once, or not at all
	}
	conn := os.NewFile(uintptr(fd), c.Address())
	defer conn.Close()
	if err == nil {
		err = conn.SetDeadline(deadline)
	}
	if err == nil {
		_, err = conn.Write(question)
	}
	if err != nil {
		return err
	}
	return json.NewDecoder(conn).Decode(reply)
}
