package proc

import "golang.org/x/sys/unix"

const zombie = 5 // SZOMB

func inspect(pid int) (info, bool) {
	p, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(p.Proc.P_pid) != pid || p.Proc.P_stat == zombie {
		return info{}, false
	}
	return info{ID{PID: pid, Started: p.Proc.P_starttime.Nano()}, int(p.Eproc.Ppid), unix.ByteSliceToString(p.Proc.P_comm[:])}, true
}
