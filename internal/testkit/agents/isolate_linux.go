package agents

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"bailiff/internal/testkit"
)

func startIsolated(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	return cmd.Start()
}

// privateTmp is how much of /tmp to hide: all of it, unless the test needs
// something there. Codex keeps a folder there for each user id, and in here everyone is 0.
func privateTmp() string {
	self, _ := os.Executable()
	paths := strings.ReplaceAll(strings.Join(append(os.Environ(), self, testkit.Root(), os.TempDir()), ":"), "=", ":")
	if strings.Contains(paths, ":/tmp") {
		return "/tmp/codex-daemon-0"
	}
	return "/tmp"
}

// prepareNamespace brings loopback up, and hides the machine's own launcher settings.
func prepareNamespace() error {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 {
			return errors.New("this is not a new network namespace: unset " + insideVariable)
		}
	}
	if err != nil {
		return err
	}
	settings := []string{"/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/github-copilot", "/etc/opencode", "/etc/qwen-code"}
	for _, dir := range append(settings, privateTmp()) {
		if err := unix.Mount("none", dir, "tmpfs", 0, "mode=700"); err != nil && !errors.Is(err, unix.ENOENT) {
			return fmt.Errorf("hiding %s: %w", dir, err)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// Deploy makes root's etc and opt the system's, as this isolated test alone sees them.
func Deploy(t *testing.T, root string) {
	t.Helper()
	if !isolated() {
		t.Fatal("system-wide settings are deployed only within agents.Isolate or agents.Each")
	}
	// Programs need these to start.
	for _, name := range []string{"passwd", "group", "hosts", "nsswitch.conf", "ld.so.cache", "os-release", "ssl/certs/ca-certificates.crt"} {
		if text, err := os.ReadFile("/etc/" + name); err == nil {
			testkit.WriteFiles(t, root, map[string]string{"etc/" + name: string(text)})
		}
	}
	testkit.Must(t, unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""))
	for _, dir := range []string{"/etc", "/opt"} {
		testkit.Must(t, os.MkdirAll(root+dir, 0o755))
		testkit.Must(t, unix.Mount(root+dir, dir, "", unix.MS_BIND, ""))
		t.Cleanup(func() { testkit.Must(t, unix.Unmount(dir, unix.MNT_DETACH)) })
	}
}
