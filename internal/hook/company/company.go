// Package company keeps the company's rules fresh while agents work. The hook
// has no network, so it starts `bailiff court fetch-rules`, and watches a file for the end of that.
package company

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/proc"
)

// checkedFile exists only on a machine that has joined a Court. It changes when
// a fetch ends, and is empty unless that one failed.
const checkedFile = "rules-checked"

// A session looks once in each period, and so no call is judged by rules that are over a minute old.
const (
	period     = 15 * time.Second
	fetchAfter = 25 * time.Second
	waitAfter  = time.Minute - period
	// Patience is the longest that a hook waits for the Court.
	Patience = 2 * time.Second
)

// NoteCheck records the end of a fetch.
func NoteCheck(h home.Home, reached bool) error {
	if reached {
		return files.Replace(h.Path(checkedFile), nil)
	}
	return files.Replace(h.Path(checkedFile), []byte("failed\n"))
}

// StopChecking is for a machine that has left its Court.
func StopChecking(h home.Home) error {
	if err := os.Remove(h.Path(checkedFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// AtStart fetches the rules for a session that is starting or resuming.
func AtStart(h home.Home) {
	if before, err := os.Stat(h.Path(checkedFile)); err == nil && fetch(h) {
		await(h, before)
	}
}

// During is for any other event of a session, whose last line has the given time. Mostly it makes no system call.
func During(h home.Home, last, now time.Time) {
	if now.Truncate(period).Equal(last.Truncate(period)) {
		return
	}
	before, err := os.Stat(h.Path(checkedFile))
	if err != nil {
		return
	}
	age := now.Sub(before.ModTime()).Abs()
	// A Court that was not reached last time is not waited for, or each call would wait while it is down.
	if age > fetchAfter && fetch(h) && age > waitAfter && before.Size() == 0 {
		await(h, before)
	}
}

func fetch(h home.Home) (started bool) {
	return proc.Detach([]string{h.Bin(home.Program), "court", "fetch-rules"}, string(h), h.Environ()) == nil
}

func await(h home.Home, before fs.FileInfo) {
	for start := time.Now(); time.Since(start) < Patience; time.Sleep(2 * time.Millisecond) {
		after, err := os.Stat(h.Path(checkedFile))
		if err != nil || !after.ModTime().Equal(before.ModTime()) {
			return
		}
	}
}

// TellSoon has the background tell a joined Court of a change to how the machine is guarded.
func TellSoon(h home.Home) {
	if _, err := os.Stat(h.Path(checkedFile)); err == nil {
		_ = h.Wake() // otherwise the next sync does
	}
}
