//go:build unix

package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"bailiff/internal/session/witness"
)

func listen(c *witness.Clerk) (net.Listener, error) {
	if err := os.Remove(c.Address()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listener, err := net.Listen("unix", c.Address())
	if err != nil {
		return nil, err
	}
	// Anyone may connect, and admit turns all but the operator away.
	if err := os.Chmod(c.Address(), 0o666); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// admit asks the kernel who is calling.
func admit(conn net.Conn, operator string) error {
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return err
	}
	var uid uint32
	var peerErr error
	if err := errors.Join(raw.Control(func(fd uintptr) { uid, peerErr = peer(int(fd)) }), peerErr); err != nil {
		return err
	} else if uid != 0 && strconv.FormatUint(uint64(uid), 10) != operator {
		return fs.ErrPermission
	}
	return nil
}

// stamp changes whenever a file does. Unlike the modification time, its owner cannot set it back.
type stamp struct {
	inode         uint64
	size, changed int64
}

func stampOf(path string) (stamp, error) {
	var s unix.Stat_t
	err := unix.Stat(path, &s)
	return stamp{s.Ino, s.Size, s.Ctim.Nano()}, err
}

func runnable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o100 != 0
}

// Administrator reports whether this process may install a Clerk.
func Administrator() bool { return os.Geteuid() == 0 }

func ids(account *user.User) (uid, gid int) {
	uid, _ = strconv.Atoi(account.Uid) // they are numbers on every Unix
	gid, _ = strconv.Atoi(account.Gid)
	return uid, gid
}

// give makes a path the Clerk's own. Its mode already says whether it is private.
func give(_ context.Context, name, path string, _ bool) error {
	account, err := user.Lookup(name)
	if err != nil {
		return err
	}
	uid, gid := ids(account)
	return os.Lchown(path, uid, gid)
}

// runAs has an administrator's cmd run as the operator, with no group of the operator's: it only changes what that account owns.
func runAs(cmd *exec.Cmd, c *witness.Clerk) error {
	clerk, err := user.Lookup(c.Account)
	uid, uidErr := strconv.ParseUint(c.Operator, 10, 32)
	if err = errors.Join(err, uidErr); err != nil {
		return err
	}
	_, gid := ids(clerk)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}
	return nil
}

func isSelf(path string) bool {
	self, _ := os.Executable() // if it is unknown, it is not path
	a, errA := os.Stat(self)
	b, errB := os.Stat(path)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// host runs the Clerk under its own account, and as the newest program that it trusts.
func host(ctx context.Context, c *witness.Clerk, serve func(context.Context) error) error {
	account, err := user.Lookup(c.Account)
	if err != nil {
		return err
	}
	uid, gid := ids(account)
	if Administrator() {
		if err := errors.Join(syscall.Setgroups(nil), syscall.Setgid(gid), syscall.Setuid(uid)); err != nil {
			return err
		}
	} else if os.Geteuid() != uid {
		return fmt.Errorf("only root or %s can run the Clerk", c.Account)
	}
	if isSelf(Program(c)) {
		if err := serve(ctx); !errors.Is(err, ErrAdopted) {
			return err
		}
	}
	return syscall.Exec(Program(c), serveArguments(c, Program(c)), []string{"HOME=" + string(c.Place)})
}
