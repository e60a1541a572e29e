package setup

import (
	"context"
	"os"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/release"
)

// SetUpAtFirstUse installs the running program in a home that a hook has made, unless a
// later release is there. It changes none of the launchers' settings, and does nothing in a home of init's.
func (m *Machine) SetUpAtFirstUse(ctx context.Context) error {
	unlock, err := files.Lock(m.Home.Path("setup.lock"), time.Minute)
	if err != nil {
		return err
	}
	defer unlock()
	if !m.Home.FirstUse().Exists() {
		return nil
	}
	marker := m.Home.Path(home.FirstUseFile)
	version := strings.TrimSpace(launcher.ReadText(marker))
	if version == "" || release.Compare(release.Version, version) >= 0 {
		plan, err := m.planPrograms()
		if err != nil {
			return err
		}
		if err := append(plan, m.planRegister(nil)...).Apply(ctx); err != nil {
			return err
		}
		version = release.Version
	}
	return files.Replace(marker, []byte(version+"\n")) // its time tells hooks that their program has been considered
}

// planTakeOver ends a home's reliance on hooks for its programs and its sign-off.
func (m *Machine) planTakeOver() Plan {
	if !m.Home.FirstUse().Exists() {
		return nil
	}
	marker := m.Home.Path(home.FirstUseFile)
	return Plan{{Path: marker, What: "take over the install that a hook set up", apply: func(context.Context) error { return os.Remove(marker) }}}
}

// signedOff reports whether the profile's sessions accept their mandates unasked.
func (m *Machine) signedOff(p launcher.Profile) bool {
	return permissions(p).Accept || m.Home.FirstUse().Exists() || !m.Home.Exists()
}
