// Package service has the system run a program for ever under an account of
// its own: through systemd, launchd or the Windows service manager.
package service

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/sys/child"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/launchd"
	"bailiff/internal/sys/plain"
)

// Service is what to run, and as whom.
type Service struct {
	Name, Account string
	Argv          []string
	Writable      []string // the only folders that it changes
}

// AccountFor names the account of a service. On Windows that is a virtual one, which has no password.
func AccountFor(goos, name string) string {
	switch goos {
	case "windows":
		return `NT SERVICE\` + name
	case "darwin":
		return "_" + name
	}
	return name
}

// Manager is one system's way with accounts and services.
type Manager struct {
	OS      string // as runtime.GOOS names it
	Managed bool   // it has a service manager; without one there is only the account
	Root    string // stands for /
	Run     func(ctx context.Context, argv ...string) (string, error)
	Exists  func(account string) bool
}

// System returns this machine's manager.
func System() Manager {
	_, noSystemd := os.Stat("/run/systemd/system")
	return Manager{OS: runtime.GOOS, Managed: runtime.GOOS != "linux" || noSystemd == nil, Root: "/", Run: Run, Exists: func(account string) bool {
		_, err := user.Lookup(account)
		return err == nil
	}}
}

// HasAccount reports whether the service's account exists.
func (m Manager) HasAccount(s Service) bool {
	if m.OS == "windows" {
		_, err := m.Run(context.Background(), "sc.exe", "query", s.Name)
		return err == nil
	}
	return m.Exists(s.Account)
}

// Prepare makes the service's account if there is none.
func (m Manager) Prepare(ctx context.Context, s Service) error {
	switch has := m.HasAccount(s); {
	case m.OS == "windows" && has:
		return m.Stop(ctx, s) // a running program cannot be replaced
	case has:
		return nil
	case m.OS == "windows":
		return m.each(ctx, []string{"sc.exe", "create", s.Name, "binPath=", `"` + strings.Join(s.Argv, `" "`) + `"`, "start=", "auto", "obj=", s.Account})
	case m.OS == "darwin":
		return m.addMacAccount(ctx, s.Account)
	}
	return m.each(ctx, []string{
		"useradd", "--system", "--user-group", "--no-create-home", "--home-dir", "/nonexistent", "--shell", "/usr/sbin/nologin", s.Account,
	})
}

// addMacAccount makes a hidden user. Its id comes last, as it is no user until it has one.
func (m Manager) addMacAccount(ctx context.Context, name string) error {
	listed, err := m.Run(ctx, "dscl", ".", "-list", "/Users", "UniqueID")
	if err != nil {
		return err
	}
	for id := 499; id >= 450; id-- { // the range that macOS leaves for role accounts
		if strings.Contains(listed+"\n", " "+strconv.Itoa(id)+"\n") {
			continue
		}
		var commands [][]string
		for _, pair := range [][2]string{
			{"UserShell", "/usr/bin/false"}, {"NFSHomeDirectory", "/var/empty"}, {"Password", "*"}, {"IsHidden", "1"},
			{"PrimaryGroupID", "1"}, {"UniqueID", strconv.Itoa(id)},
		} {
			commands = append(commands, []string{"dscl", ".", "-create", "/Users/" + name, pair[0], pair[1]})
		}
		return m.each(ctx, commands...)
	}
	return errors.New("every user id from 450 to 499 is taken")
}

// Start registers the service, to run now and at every boot. One that is running is restarted.
func (m Manager) Start(ctx context.Context, s Service) error {
	if !m.Managed {
		return nil
	} else if m.OS == "windows" {
		return m.each(ctx, []string{"sc.exe", "failure", s.Name, "reset=", "60", "actions=", "restart/1000"},
			[]string{"sc.exe", "failureflag", s.Name, "1"}, []string{"sc.exe", "start", s.Name})
	}
	path, text := m.File(s)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), files.Write(path, []byte(text), 0o644)); err != nil {
		return err
	}
	if m.OS == "darwin" {
		return launchd.Reload(ctx, func(ctx context.Context, argv ...string) error { return m.each(ctx, argv) }, "system", s.Name, path)
	}
	return m.each(ctx, []string{"systemctl", "daemon-reload"}, []string{"systemctl", "enable", s.Name}, []string{"systemctl", "restart", s.Name})
}

// Stop ends the service, and keeps it from starting again.
func (m Manager) Stop(ctx context.Context, s Service) error {
	if m.OS == "windows" {
		_, _ = m.Run(ctx, "net", "stop", s.Name) // it waits, unlike sc.exe, and fails if the service is not running
		return nil
	}
	path, _ := m.File(s)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if m.OS == "darwin" {
		_, _ = m.Run(ctx, "launchctl", "bootout", "system/"+s.Name)
		return os.Remove(path)
	} else if !m.Managed {
		return os.Remove(path)
	}
	if err := m.each(ctx, []string{"systemctl", "disable", "--now", s.Name}); err != nil {
		return err
	}
	return errors.Join(os.Remove(path), m.each(ctx, []string{"systemctl", "daemon-reload"}))
}

// Remove deletes the account of a service that is stopped.
func (m Manager) Remove(ctx context.Context, s Service) error {
	switch {
	case !m.HasAccount(s):
		return nil
	case m.OS == "windows":
		return m.each(ctx, []string{"sc.exe", "delete", s.Name})
	case m.OS == "darwin":
		return m.each(ctx, []string{"dscl", ".", "-delete", "/Users/" + s.Account})
	}
	if err := m.each(ctx, []string{"userdel", s.Account}); err != nil {
		return err
	}
	_, _ = m.Run(ctx, "groupdel", s.Account) // most systems' userdel has removed it
	return nil
}

func (m Manager) each(ctx context.Context, commands ...[]string) error {
	for _, argv := range commands {
		if _, err := m.Run(ctx, argv...); err != nil {
			return err
		}
	}
	return nil
}

// Run runs one of the system's programs, and returns what it printed. On Unix
// it looks only in the system's folders: sudo can keep a PATH that the operator's account may write.
func Run(ctx context.Context, argv ...string) (string, error) {
	program := argv[0]
	if runtime.GOOS != "windows" {
		program = ""
		for _, dir := range []string{"/run/current-system/sw/bin", "/bin", "/sbin", "/usr/bin", "/usr/sbin"} {
			if path, err := exec.LookPath(filepath.Join(dir, argv[0])); err == nil {
				program = path
			}
		}
	}
	if program == "" {
		return "", fmt.Errorf("%s is not installed", argv[0])
	}
	var stdout, stderr strings.Builder
	cmd := exec.Command(program, argv[1:]...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	ran, err := child.Run(ctx, cmd, child.Options{Timeout: 2 * time.Minute})
	if err == nil && ran.Exit != 0 {
		err = fmt.Errorf("`%s` failed: %s", strings.Join(argv, " "), plain.Line(stderr.String()+stdout.String(), 400))
	}
	return stdout.String(), err
}
