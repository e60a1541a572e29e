package soak_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
)

const insideVariable = "BAILIFF_TEST_INSIDE_MOUNTS"

// onSmallDisk runs body in a mount namespace of its own, with a machine whose user's home is a real, small disk.
func onSmallDisk(t *testing.T, body func(m *testkit.Machine)) {
	if os.Getenv(insideVariable) != "" {
		dir := t.TempDir()
		t.Cleanup(func() { _ = syscall.Unmount(filepath.Join(dir, "disk"), syscall.MNT_DETACH) })
		testkit.Must(t, os.Mkdir(filepath.Join(dir, "disk"), 0o755))
		testkit.Must(t, syscall.Mount("tmpfs", filepath.Join(dir, "disk"), "tmpfs", 0, "size=96m"))
		body(testkit.MachineIn(t, filepath.Join(dir, "disk")))
		return
	}
	testkit.Bin(t)
	self, err := os.Executable()
	testkit.Must(t, err)
	var out bytes.Buffer
	cmd := exec.CommandContext(t.Context(), self, "-test.v", "-test.run", "^"+t.Name()+"$")
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), insideVariable+"=1"), &out, &out
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUSER, Unshareflags: syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	err = cmd.Start()
	testkit.Need(t, err == nil, fmt.Sprint("a small disk needs a mount namespace of its own: ", err))
	if err := cmd.Wait(); err != nil || !strings.Contains(out.String(), "--- PASS: "+t.Name()+" ") {
		t.Fatalf("%v\n%s", err, &out)
	}
}

// fill takes all of the machine's disk but so many pages, until free is called.
func fill(m *testkit.Machine, pages int) (free func()) {
	f, err := os.Create(filepath.Join(m.Dir, "filler"))
	testkit.Must(m.T, err)
	defer f.Close()
	var disk syscall.Statfs_t
	testkit.Must(m.T, syscall.Statfs(m.Dir, &disk))
	testkit.Must(m.T, syscall.Fallocate(int(f.Fd()), 0, 0, (int64(disk.Bavail)-int64(pages))*int64(os.Getpagesize())))
	return func() { testkit.Must(m.T, os.Remove(f.Name())) }
}

// Each round leaves a little more room, so the disk fills at a later write.
func TestTheDiskFillsAtAnyMoment(t *testing.T) {
	onSmallDisk(t, func(m *testkit.Machine) {
		project := attend(install(m)).Repo(nil, rule)
		running := m.Start(project)
		for _, pages := range []int{0, 1, 2, 3, 4, 6, 8, 11, 14, 18, 24, 32, 48} {
			old := m.Start(project)
			turn(old)
			old.End()
			m.Bailiff(m.User, "sync").Want(0)

			free := fill(m, pages)
			fresh := m.Start(project)
			for _, s := range []*testkit.Session{running, fresh} {
				turn(s)
			}
			m.Bailiff(m.User, "sync").Want(0, 1)
			m.Bailiff(m.User, "prune", "--older-than", "0s", "--yes").Want(0, 1)
			fresh.End()
			free()

			turn(running)
			sound(m)
		}
		if len(running.Lines(entry.KindGap)) == 0 {
			t.Error("no event met a full disk")
		}

		// The way out needs no room.
		defer fill(m, 0)()
		m.Bailiff(m.User, "pause", "5m").Want(0)
		if _, paused := m.Home.Paused(time.Now()); !paused || running.Write("tests/test_a.py", "").Held() {
			t.Error("a pause on a full disk did not lift the holds")
		}
	})
}

func TestInitAndUninstallOnAFullDisk(t *testing.T) {
	onSmallDisk(t, func(m *testkit.Machine) {
		var programs int
		entries, err := os.ReadDir(testkit.Bin(t))
		for _, e := range entries {
			info, infoErr := e.Info()
			programs, err = programs+int(info.Size())/os.Getpagesize()+1, errors.Join(err, infoErr)
		}
		testkit.Must(t, err)
		testkit.WriteFiles(t, m.User, theirs)
		for _, pages := range []int{0, programs, programs + 2, programs + 9, programs + 30, programs + 60, programs + 120} {
			free := fill(m, pages)
			m.Bailiff(m.User, initAll...).Want(0, 1, 5)
			free()
			turn(attend(install(m)).Start(m.Repo(nil, rule)))
			sound(m)

			free = fill(m, 0)
			m.Bailiff(m.User, "uninstall", "--yes").Want(0, 1)
			free()
			uninstall(m)
		}
	})
}
