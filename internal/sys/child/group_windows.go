package child

import (
	"errors"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a job object, which no descendant can leave.
type group struct{ job windows.Handle }

func (g *group) start(cmd *exec.Cmd, _ bool) (err error) {
	if g.job, err = windows.CreateJobObject(nil, nil); err != nil {
		return err
	}
	if err = cmd.Start(); err != nil {
		g.close()
		return err
	}
	var assigned error
	err = cmd.Process.WithHandle(func(h uintptr) { assigned = windows.AssignProcessToJobObject(g.job, windows.Handle(h)) })
	if err = errors.Join(err, assigned); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		g.close()
	}
	return err
}

func (g *group) alive() bool {
	var accounting struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_               [4]int64
		_, _, Active, _ uint32
	}
	err := windows.QueryInformationJobObject(g.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&accounting)), uint32(unsafe.Sizeof(accounting)), nil)
	return err == nil && accounting.Active > 0
}

func (g *group) kill() { _ = windows.TerminateJobObject(g.job, 137) }

func (g *group) close() { _ = windows.CloseHandle(g.job) }
