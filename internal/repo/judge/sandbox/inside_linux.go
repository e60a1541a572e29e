package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"bailiff/internal/sys/proc"

	"golang.org/x/sys/unix"
)

// inside is a sandbox as seen from outside.
type inside struct {
	first *os.Process // killing it ends its whole process namespace
	root  string
	proc  *os.Root // the sandbox's own /proc, which lists only its processes
}

func look(pid int) (*inside, error) {
	root := fmt.Sprintf("/proc/%d/root", pid)
	mounted, err := os.OpenRoot(root + "/proc")
	if err != nil {
		return nil, err
	}
	// Until the engine has moved the process, this is the host's /proc or an empty folder.
	theirs, err := mounted.Readlink("1/ns/pid")
	ours, _ := os.Readlink("/proc/self/ns/pid")
	if err != nil || theirs == ours {
		_ = mounted.Close()
		return nil, errors.Join(errors.New("it has no /proc of its own"), err)
	}
	first, err := os.FindProcess(pid)
	return &inside{first, root, mounted}, err
}

func (in *inside) kill() { _ = in.first.Kill() } // it may have ended already

// close waits for the kernel to finish killing, which can outlast the engine.
func (in *inside) close() {
	for deadline := time.Now().Add(10 * time.Second); len(in.sample().pids) > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	_ = in.proc.Close()
}

// kernelCountsProcesses reports whether RLIMIT_NPROC would bound the sandbox
// alone. Root is exempt from it, and before Linux 5.14 it counted all of a user's processes.
func kernelCountsProcesses() bool {
	release, _ := os.ReadFile("/proc/sys/kernel/osrelease")
	var major, minor int
	_, _ = fmt.Sscanf(string(release), "%d.%d", &major, &minor)
	return os.Getuid() != 0 && major*100+minor >= 514
}

// limit sets on the first process what all the others inherit.
func (in *inside) limit(spec Spec) error {
	pid := in.first.Pid
	limits := map[int]uint64{unix.RLIMIT_CORE: 0, unix.RLIMIT_FSIZE: maxFileSize}
	if !spec.Limits.Reserve {
		limits[unix.RLIMIT_DATA] = uint64(spec.Limits.Memory)
	}
	if kernelCountsProcesses() {
		limits[unix.RLIMIT_NPROC] = uint64(spec.Limits.Processes)
	}
	var problems []error
	for resource, most := range limits {
		var old unix.Rlimit
		problems = append(problems, unix.Prlimit(pid, resource, nil, &old))
		most = min(most, old.Max)
		problems = append(problems, unix.Prlimit(pid, resource, &unix.Rlimit{Cur: most, Max: most}, nil))
	}
	var ours, theirs unix.CPUSet
	problems = append(problems, unix.SchedGetaffinity(0, &ours))
	var cpus []int
	for cpu := 0; len(cpus) < ours.Count(); cpu++ {
		if ours.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	for i := range min(spec.Limits.CPUs, len(cpus)) {
		theirs.Set(cpus[(spec.Slot*spec.Limits.CPUs+i)%len(cpus)])
	}
	if err := errors.Join(append(problems, unix.SchedSetaffinity(pid, &theirs))...); err != nil {
		return fmt.Errorf("setting the sandbox's limits: %w", err)
	}
	// If the host runs short before the watcher looks, the sandbox goes first.
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/oom_score_adj", pid), []byte("1000"), 0)
	return nil
}

func (in *inside) sample() (s sample) {
	all, _ := proc.StatsIn(in.proc.FS()) // none once the sandbox has ended
	for _, p := range all {
		s.cpu += p.CPU.Seconds()
		s.threads += p.Threads
		s.memory += p.Memory
		if !p.Ended {
			s.pids = append(s.pids, p.PID)
		}
	}
	for _, dir := range []string{"/tmp", "/dev"} {
		var disk unix.Statfs_t
		if len(s.pids) > 0 && unix.Statfs(in.root+dir, &disk) == nil {
			s.memory += int64(disk.Blocks-disk.Bfree) * int64(disk.Bsize) //nolint:unconvert // Bsize is narrower on 32-bit systems
		}
	}
	return s
}

// held reads back how the sandbox is confined, and fails if it is not.
func (in *inside) held(limits Limits) (map[string]string, error) {
	pids := in.sample().pids
	if len(pids) == 0 {
		return nil, errors.New("its processes cannot be seen")
	}
	held := map[string]string{
		"cpu": ByWatcher, "memory": ByWatcher, "processes": ByWatcher, "network": ByKernel, "files": ByKernel, "capabilities": ByKernel,
	}
	if kernelCountsProcesses() {
		held["processes"] = ByKernel
	}
	var problems []error
	theirs, err := in.proc.Readlink("1/ns/net")
	ours, _ := os.Readlink("/proc/self/ns/net")
	if limits.Network {
		held["network"] = Open
	} else if err != nil || theirs == ours {
		problems = append(problems, errors.New("it shares the host's network"))
	}
	var root unix.Statfs_t
	if unix.Statfs(in.root, &root) != nil || root.Flags&unix.ST_RDONLY == 0 {
		problems = append(problems, errors.New("its root is writable"))
	}
	for _, pid := range pids {
		if status, _ := in.proc.ReadFile(strconv.Itoa(pid) + "/status"); !bytes.Contains(status, []byte("CapEff:\t0000000000000000")) {
			problems = append(problems, errors.New("it keeps capabilities"))
		}
	}
	return held, errors.Join(problems...)
}
