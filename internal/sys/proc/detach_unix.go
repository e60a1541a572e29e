//go:build unix

package proc

import (
	"os"
	"syscall"

	"bailiff/internal/sys/files"
)

// Detach starts a program that outlives this one and shares no stream with it.
func Detach(argv []string, dir string, env []string) error {
	null, err := files.Open(os.DevNull, os.O_RDWR)
	if err != nil {
		return err
	}
	defer null.Close()
	// os.StartProcess would first fork once more, to probe the kernel.
	_, err = syscall.ForkExec(argv[0], argv, &syscall.ProcAttr{
		Dir: dir, Env: env, Files: []uintptr{null.Fd(), null.Fd(), null.Fd()}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	return err
}
