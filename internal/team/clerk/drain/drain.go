// Package drain is the background's work on the record: it lodges what chains
// say is to be lodged, seals them, and closes sessions whose launcher has gone.
// All of it is derived from the chains, so any step can be repeated.
package drain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
)

// Task is more work for the holder of the lock. sealed are the sessions that have just been sealed.
type Task func(ctx context.Context, l *link.Link, sealed []home.SessionID) error

// Options say how to drain.
type Options struct {
	// Background gives way to a drain under way, respects a Court's request to
	// wait, and seals only what is due. Otherwise everything is sealed now.
	Background bool
	Now        func() time.Time
	Then       []Task
}

// Summary counts what a drain did.
type Summary struct {
	Sealed  int      `json:"sealed"`  // sessions
	Lodged  int      `json:"lodged"`  // documents
	Waiting int      `json:"waiting"` // sessions left for when the Court answers
	Parked  []Parked `json:"parked"`
	Notice  string   `json:"notice,omitempty"` // that the company's rules went back
}

const (
	lockWait  = 10 * time.Minute
	minRetry  = 15 * time.Second
	retryFile = "retry-after" // its modification time
	// Busy sessions can refill the outbox for ever, and a person is waiting.
	foregroundPasses = 3
)

// sending lists the sessions taken from the outbox and not yet done, which a crash must not lose.
func sending(h home.Home) home.List { return h.List("sending") }

// Run drains the outbox, and looks at it again after unlocking: a hook that
// finds the lock held starts no drain of its own.
func Run(ctx context.Context, h home.Home, o Options) (sum Summary, err error) {
	for pass, wait := 1, lockWait; ; pass, wait = pass+1, 0 {
		if o.Background {
			wait = 0
		}
		unlock, lockErr := h.Lock(wait)
		if errors.Is(lockErr, files.ErrLocked) && wait == 0 {
			break
		} else if lockErr != nil {
			return sum, lockErr
		}
		err = locked(ctx, h, o, &sum)
		noteFailure(h, err)
		unlock()
		if more, _ := h.Outbox().All(); len(more) == 0 || err != nil {
			break
		} else if !o.Background && pass == foregroundPasses {
			_ = h.Wake() // the outbox keeps the work for the next one
			break
		}
	}
	status := ReadStatus(h)
	sum.Waiting, sum.Parked = status.Waiting, status.Parked
	return sum, err
}

func locked(ctx context.Context, h home.Home, o Options, sum *Summary) error {
	l, err := link.Open(h)
	if err != nil {
		return err
	}
	defer l.Close()
	l.Now, l.Eager = o.Now, !o.Background

	failed := errors.Join(sweep(h, o), claim(h))
	if info, err := os.Stat(h.Path(retryFile)); err == nil && o.Background {
		// A wait of over an hour can only be a clock that was set back.
		if wait := info.ModTime().Sub(o.Now()); wait > 0 && wait <= time.Hour {
			return errors.Join(failed, errBackingOff)
		}
	}
	sealed, courtFailed, err := sendAll(ctx, l, sum)
	failed = errors.Join(failed, err)
	if courtFailed {
		return failed
	}
	failed = errors.Join(failed, l.Refresh(ctx, l.Eager))
	// Either of those may just have found that the register lost something.
	lost, err := listLost(ctx, l)
	failed = errors.Join(failed, err)
	if lost > 0 {
		_, _, err = sendAll(ctx, l, sum)
		failed = errors.Join(failed, err)
	}
	sum.Notice = l.RulesNotice()
	for _, task := range o.Then {
		failed = errors.Join(failed, task(ctx, l, slices.Clone(sealed)))
	}
	_ = l.TellOfLeaving(ctx) // a Court that the machine has left is no reason for its own work to fail
	return failed
}

// sendAll lodges and seals the sessions that are being sent. If the Court fails, it stops, and notes when to ask again.
func sendAll(ctx context.Context, l *link.Link, sum *Summary) (sealed []home.SessionID, courtFailed bool, failed error) {
	h := l.Home
	ids, failed := sending(h).All()
	for _, id := range ids {
		done, err := Session(ctx, l, id)
		sum.Lodged += done.Lodged
		if done.Sealed {
			sealed = append(sealed, id)
			sum.Sealed++
		}
		if err = settle(h, id, err); err != nil {
			failed = errors.Join(failed, fmt.Errorf("%s: %w", id, err))
		}
		if _, court := errors.AsType[*courtapi.Error](err); court {
			until := l.Now().Add(min(max(courtapi.RetryAfter(err), minRetry), time.Hour))
			return sealed, true, errors.Join(failed, files.Touch(h.Path(retryFile)), os.Chtimes(h.Path(retryFile), until, until))
		}
	}
	return sealed, false, failed
}

// claim moves the outbox's sessions to the list being sent, before their chains
// are read, so that a later line puts its session in the outbox again.
func claim(h home.Home) error {
	ids, err := h.Outbox().All()
	for _, id := range ids {
		if err := sending(h).Add(id); err != nil {
			return err
		}
		err = errors.Join(err, h.Outbox().Remove(id))
	}
	return err
}
