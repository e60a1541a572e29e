package witness

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"bailiff/internal/session/witness"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
)

const (
	insideVariable = "BAILIFF_TEST_ACCOUNTS" // the folder to work in
	probeVariable  = "BAILIFF_TEST_PROBE"    // the user whose Clerk is to be asked
)

// withAccounts runs body as root in a mount namespace whose /etc, /var/lib and
// /run are empty and its own. The accounts that it makes are real to the kernel,
// and the machine never has them.
func withAccounts(t *testing.T, body func(w *world)) {
	if dir := os.Getenv(insideVariable); dir != "" {
		body(enter(t, dir))
		return
	}
	if os.Getenv("BAILIFF_TEST_ALL") != "1" || testing.Short() {
		t.Skip("skipped: the test with two accounts needs root and BAILIFF_TEST_ALL=1")
	}
	testkit.Need(t, os.Geteuid() == 0, "the test with two accounts needs root")
	dir, err := os.MkdirTemp("/var/tmp", "bailiff-accounts.")
	testkit.Must(t, errors.Join(err, os.Chmod(dir, 0o755), os.CopyFS(filepath.Join(dir, "bin"), os.DirFS(testkit.Bin(t)))))
	defer os.RemoveAll(dir)
	self, err := os.ReadFile("/proc/self/exe")
	testkit.Must(t, errors.Join(err, os.WriteFile(filepath.Join(dir, "test"), self, 0o755)))
	cmd := exec.CommandContext(t.Context(), filepath.Join(dir, "test"), "-test.v", "-test.run", "^"+t.Name()+"$")
	cmd.Env, cmd.SysProcAttr = []string{insideVariable + "=" + dir, "PATH=/usr/sbin:/usr/bin:/sbin:/bin"}, &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
	out, err := cmd.CombinedOutput()
	if err != nil || !bytes.Contains(out, []byte("--- PASS: "+t.Name())) {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Log(string(out))
}

// world is an operator with an install, and root.
type world struct {
	*testkit.Machine
	t       *testing.T
	project string
	place   witness.Place
	clerk   *exec.Cmd
}

func enter(t *testing.T, dir string) *world {
	for _, private := range []string{"/etc", "/var/lib", "/var/log", "/var/mail", "/run"} {
		if err := syscall.Mount("tmpfs", private, "tmpfs", 0, "mode=755"); !errors.Is(err, fs.ErrNotExist) {
			testkit.Must(t, err)
		}
	}
	testkit.WriteFiles(t, "/etc", map[string]string{"passwd": "root:x:0:0::/nonexistent:/bin/sh\n", "group": "root:x:0:\n", "login.defs": "UID_MIN 54321\nSYS_UID_MIN 54000\nSYS_UID_MAX 54099\n"})
	w := &world{Machine: &testkit.Machine{T: t, Dir: dir, User: filepath.Join(dir, "ann")}, t: t, project: filepath.Join(dir, "ann", "app")}
	w.Home = home.Home(filepath.Join(w.User, home.Folder))
	w.Env = []string{"HOME=" + w.User, "PATH=" + filepath.Join(dir, "bin") + ":/usr/bin:/bin", "BAILIFF_SYSTEM_ROOT=" + dir}
	w.place = witness.PlaceOf(w.Home)
	for _, name := range []string{"ann", "bob"} {
		w.as("root", "useradd --user-group --create-home --home-dir "+filepath.Join(dir, name)+" "+name+" && chmod 700 "+filepath.Join(dir, name)).Want(0)
	}
	w.ann("mkdir app && umask 077 && bailiff init --yes --name Ann --launchers claude-code").Want(0)
	t.Cleanup(func() {
		w.stopClerk()
		w.as("root", "userdel --force ann; userdel --force bob")
	})
	return w
}

func (w *world) command(account, script string) *exec.Cmd {
	u, err := user.Lookup(account)
	testkit.Must(w.t, err)
	uid, _ := strconv.Atoi(u.Uid)
	gid, _ := strconv.Atoi(u.Gid)
	cmd := w.Command(w.Dir, "/bin/sh", "-c", script)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}
	if account == "root" {
		cmd.Env = append(cmd.Env, "HOME=/nonexistent", "SUDO_USER=ann", "PATH="+filepath.Join(w.Dir, "bin")+":/usr/sbin:/usr/bin:/sbin:/bin")
	}
	return cmd
}

func (w *world) as(account, script string) testkit.Ran {
	w.t.Helper()
	return w.Run(w.command(account, script))
}

func (w *world) ann(script string) testkit.Ran {
	w.t.Helper()
	return w.as("ann", "cd && "+script)
}

func (w *world) startClerk() {
	w.clerk = w.command("root", "exec bailiff clerk serve")
	w.clerk.Stderr = os.Stderr
	out, err := w.clerk.StdoutPipe()
	testkit.Must(w.t, errors.Join(err, w.clerk.Start()))
	if line, err := bufio.NewReader(out).ReadString('\n'); !strings.Contains(line, "listening") {
		w.t.Fatalf("the Clerk did not start: %q, %v", line, err)
	}
}

func (w *world) stopClerk() {
	if w.clerk != nil {
		_ = w.clerk.Process.Signal(syscall.SIGTERM)
		_ = w.clerk.Wait()
		w.clerk = nil
	}
}

// send plays Claude Code to the hook, as the operator.
func (w *world) send(id, event string, fields ...testkit.Fields) testkit.Answer {
	w.t.Helper()
	cmd := w.command("ann", fmt.Sprintf("exec %s claude-code %s", w.Home.Bin(home.HookProgram), event))
	cmd.Stdin = bytes.NewReader(w.Unstarted(w.project, id).Payload(event, fields...))
	return testkit.Answer{Ran: w.Run(cmd).Want(0)}
}

// shell runs a command between its two hooks, unless it is held.
func (w *world) shell(id, command string) (before, after testkit.Answer) {
	w.t.Helper()
	call := testkit.Call("Bash", testkit.Fields{"command": command})
	before = w.send(id, "PreToolUse", call)
	if !before.Held() {
		ran := w.ann(command).Want(0)
		after = w.send(id, "PostToolUse", call, testkit.Fields{"tool_response": testkit.Fields{"stdout": ran.Stdout}})
	}
	return before, after
}

// begin starts a session, and has the background settle it if a busy machine left it pending.
func (w *world) begin(id string) {
	w.t.Helper()
	w.send(id, "SessionStart", testkit.Fields{"source": "startup"})
	w.ann("bailiff sync").Want(0)
}

func (w *world) serveCourt(script string) (url string) {
	court := w.command("bob", script)
	out, err := court.StdoutPipe()
	testkit.Must(w.t, errors.Join(err, court.Start()))
	w.t.Cleanup(func() {
		_ = court.Process.Kill()
		_ = court.Wait()
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	testkit.Must(w.t, err)
	return strings.TrimSpace(line[strings.Index(line, "http"):])
}
