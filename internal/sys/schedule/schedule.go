// Package schedule has the system run a program every five minutes, as the
// current user: through launchd, a systemd user timer, cron or Task Scheduler.
package schedule

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf16"

	"bailiff/internal/sys/child"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/launchd"
	"bailiff/internal/sys/plain"
)

// Name is the job's name in every scheduler.
const Name = "bailiff-runner"

const minutes = 5

// System is one scheduler.
type System string

// The schedulers.
const (
	Launchd       System = "launchd"
	Systemd       System = "systemd"
	Cron          System = "cron"
	TaskScheduler System = "task-scheduler"
)

// Systems lists them.
var Systems = []System{Launchd, Systemd, Cron, TaskScheduler}

// Job is what to run, and for whom.
type Job struct {
	Argv []string
	Path string // the PATH to run it with; Task Scheduler gives it the user's own
	User string // the user's home folder
	UID  int
}

// Pick returns the scheduler to use on an operating system, as runtime.GOOS names it.
func Pick(ctx context.Context, goos string) System {
	switch goos {
	case "darwin":
		return Launchd
	case "windows":
		return TaskScheduler
	}
	if _, err := run(ctx, "", "systemctl", "--user", "show-environment"); err == nil {
		return Systemd
	}
	return Cron // as on a bare SSH login, or in most containers
}

// Enable installs the job, replacing any earlier one.
func (s System) Enable(ctx context.Context, j Job) error {
	if strings.ContainsAny(strings.Join(j.Argv, "")+j.Path, "\r\n") {
		return errors.New("a scheduler cannot run a path that has a line break in it")
	}
	for path, text := range s.Files(j) {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := files.Write(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	switch s {
	case Launchd:
		return launchd.Reload(ctx, func(ctx context.Context, argv ...string) error { return each(ctx, argv) }, j.domain(), Name, j.plistPath())
	case Systemd:
		return each(ctx, systemctl("daemon-reload"), systemctl("enable", "--now", Name+".timer"))
	case Cron:
		return editCrontab(ctx, cronLine(j))
	case TaskScheduler:
		return createTask(ctx, j)
	}
	return fmt.Errorf("%q is not a scheduler: use launchd, systemd, cron or task-scheduler", s)
}

// createTask describes the job in a file, since no flag of schtasks lets a task run on battery.
func createTask(ctx context.Context, j Job) error {
	f, err := os.CreateTemp("", Name+"-*.xml")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	// schtasks wants UTF-16, with its mark.
	err = binary.Write(f, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+task(j))))
	if err = errors.Join(err, f.Close()); err != nil {
		return err
	}
	return each(ctx, []string{"schtasks", "/Create", "/F", "/TN", Name, "/XML", f.Name()})
}

// Disable removes the job. It is no error if there is none.
func (s System) Disable(ctx context.Context, j Job) (err error) {
	if s.Loaded(ctx, j) {
		switch s {
		case Launchd:
			err = each(ctx, []string{"launchctl", "bootout", j.domain() + "/" + Name})
		case Systemd:
			err = each(ctx, systemctl("disable", "--now", Name+".timer"))
		case Cron:
			err = editCrontab(ctx, "")
		case TaskScheduler:
			err = each(ctx, []string{"schtasks", "/Delete", "/F", "/TN", Name})
		}
	}
	for path := range s.Files(j) {
		if gone := os.Remove(path); !errors.Is(gone, fs.ErrNotExist) {
			err = errors.Join(err, gone)
		}
	}
	return err
}

// Loaded asks the scheduler whether it has the job.
func (s System) Loaded(ctx context.Context, j Job) bool {
	switch s {
	case Launchd:
		return each(ctx, []string{"launchctl", "print", j.domain() + "/" + Name}) == nil
	case Systemd:
		return each(ctx, systemctl("is-enabled", Name+".timer")) == nil
	case Cron:
		table, err := readCrontab(ctx)
		return err == nil && strings.Contains(table, cronMark)
	case TaskScheduler:
		return each(ctx, []string{"schtasks", "/Query", "/TN", Name}) == nil
	}
	return false
}

func systemctl(args ...string) []string { return append([]string{"systemctl", "--user"}, args...) }

func readCrontab(ctx context.Context) (string, error) {
	table, err := run(ctx, "", "crontab", "-l")
	// Any other failure must stop the edit, or the user's own lines would be lost.
	says := func(words string) bool { return err != nil && strings.Contains(err.Error(), words) }
	if says("no crontab for") || says("can't open") && says("No such file") {
		return "", nil
	}
	return table, err
}

// editCrontab replaces our line, and keeps every other.
func editCrontab(ctx context.Context, ours string) error {
	table, err := readCrontab(ctx)
	if err != nil {
		return err
	}
	var kept strings.Builder
	for line := range strings.Lines(table) {
		line = strings.TrimSuffix(line, "\n")
		if !strings.HasSuffix(line, cronMark) {
			kept.WriteString(line + "\n")
		}
	}
	_, err = run(ctx, kept.String()+ours, "crontab", "-")
	return err
}

func each(ctx context.Context, commands ...[]string) error {
	for _, argv := range commands {
		if _, err := run(ctx, "", argv...); err != nil {
			return err
		}
	}
	return nil
}

func run(ctx context.Context, input string, argv ...string) (string, error) {
	var stdout, stderr strings.Builder
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(cmd.Environ(), "LC_ALL=C")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	ran, err := child.Run(ctx, cmd, child.Options{Timeout: time.Minute})
	if err == nil && ran.Exit != 0 {
		err = fmt.Errorf("`%s` failed: %s", strings.Join(argv, " "), plain.Line(stderr.String(), 400))
	}
	return stdout.String(), err
}
