package testkit

import (
	"path/filepath"
	"slices"
	"time"

	"bailiff/internal/sys/proc"
)

// Idle waits until the work that hooks left in the background has ended. Call it
// before damaging or listing the install's files, which that work writes to.
// A `bailiff sync` is not enough: work that has only just started holds no lock yet.
func (m *Machine) Idle() {
	m.T.Helper()
	install, err := filepath.EvalSymlinks(string(m.Home))
	Must(m.T, err)
	// Background work is started in the install's folder, and nothing else is.
	inBackground := func(p proc.Process) bool { return p.Dir() == install }
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		running, err := proc.List()
		Must(m.T, err)
		if !slices.ContainsFunc(running, inBackground) {
			return
		}
	}
	m.T.Fatal("the background work did not end")
}
