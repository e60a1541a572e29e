package runner

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"

	"bailiff/internal/sys/home"
	"bailiff/internal/sys/schedule"
)

const scheduleFile = "schedule.json"

type scheduled struct {
	System schedule.System `json:"system"`
}

func job(h home.Home) schedule.Job {
	return schedule.Job{Argv: []string{h.Bin(home.Program), "runner", "pass", "--log"}, Path: os.Getenv("PATH"), User: h.User(), UID: os.Getuid()}
}

// Enabled returns the scheduler that the runner was enabled in, if it was.
func Enabled(h home.Home) (schedule.System, bool) {
	var s scheduled
	err := store{home: h}.read(&s, scheduleFile)
	return s.System, err == nil
}

// Loaded asks that scheduler whether it still has the job.
func Loaded(ctx context.Context, h home.Home) bool {
	system, enabled := Enabled(h)
	return enabled && system.Loaded(ctx, job(h))
}

// Enable has a scheduler run a pass every five minutes. With none named, it picks the system's usual one.
func Enable(ctx context.Context, h home.Home, system schedule.System) (schedule.System, error) {
	if system == "" {
		system = schedule.Pick(ctx, runtime.GOOS)
	}
	if old, enabled := Enabled(h); enabled && old != system {
		if err := Disable(ctx, h); err != nil {
			return system, err
		}
	}
	if err := system.Enable(ctx, job(h)); err != nil {
		return system, err
	}
	return system, store{home: h}.write(scheduled{system}, scheduleFile)
}

// Disable undoes Enable. It asks no scheduler unless the runner was enabled.
func Disable(ctx context.Context, h home.Home) error {
	system, enabled := Enabled(h)
	if !enabled {
		return nil
	} else if err := system.Disable(ctx, job(h)); err != nil {
		return err
	} else if err := os.Remove(store{home: h}.path(scheduleFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
