package index

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/sys/home"
)

const (
	// turn is how long one transaction goes on before pages get the database back.
	turn = 20 * time.Millisecond
	// sweepEvery is how often the sessions that are over are looked at again.
	sweepEvery = time.Minute
)

func (x *Index) chain(id home.SessionID) string {
	return filepath.Join(x.home.SessionDir(id), session.ChainFile)
}

// stamp changes when the file does. It is zero if there is none.
func stamp(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano() + info.Size()
}

// Sweep brings every session up to date, and forgets those that are gone.
func (x *Index) Sweep(ctx context.Context) error {
	ids, err := x.home.Sessions()
	x.writing.Lock()
	known := maps.Clone(x.stamps)
	x.writing.Unlock()
	changed := map[home.SessionID]int64{}
	for _, id := range ids {
		if now := stamp(x.chain(id)); now != known[id] {
			changed[id] = now
		}
		delete(known, id)
	}
	for id := range known {
		changed[id] = 0
	}
	// Oldest first, since the words are quickest to add in the order of their time.
	todo := slices.SortedFunc(maps.Keys(changed), func(a, b home.SessionID) int { return cmp.Compare(changed[a], changed[b]) })
	defer x.backlog.Store(0)
	for len(todo) > 0 && ctx.Err() == nil {
		x.backlog.Store(int64(len(todo)))
		var failed error
		todo, failed = x.step(todo)
		if failed != nil {
			return failed
		}
	}
	return cmp.Or(err, ctx.Err())
}

// Catch reads what is new in the sessions that can have changed: those that are
// live or were at the last look, and those that have begun since. What does not
// fit in one turn is left to Keep.
func (x *Index) Catch() error {
	if x.Backlog() > 0 {
		return nil
	}
	live, _ := x.home.Live().All() // a sweep finds what this misses
	var folders int64
	launchers, _ := os.ReadDir(x.home.Path("sessions"))
	for _, launcher := range launchers {
		folders += stamp(x.home.Path("sessions", launcher.Name()))
	}
	x.writing.Lock()
	todo := slices.Concat(x.live, live)
	if folders != x.folders {
		ids, _ := x.home.Sessions()
		todo = append(todo, slices.DeleteFunc(ids, func(id home.SessionID) bool { return x.stamps[id] != 0 })...)
	}
	x.live, x.folders = live, folders
	todo = slices.DeleteFunc(todo, func(id home.SessionID) bool { return stamp(x.chain(id)) == x.stamps[id] })
	x.writing.Unlock()
	left, err := x.step(todo)
	if len(left) > 0 {
		x.backlog.Store(int64(len(left)))
		select {
		case x.behind <- struct{}{}:
		default:
		}
	}
	return err
}

// Keep sweeps now, from time to time, and whenever Catch falls behind, until the
// context ends. It reports how each sweep went.
func (x *Index) Keep(ctx context.Context, report func(error)) {
	for ctx.Err() == nil {
		report(x.Sweep(ctx))
		select {
		case <-ctx.Done():
		case <-x.behind:
		case <-time.After(sweepEvery):
		}
	}
}

// Update brings one session up to date.
func (x *Index) Update(id home.SessionID) (err error) {
	for todo := []home.SessionID{id}; len(todo) > 0 && err == nil; {
		todo, err = x.step(todo)
	}
	return err
}

// step reads sessions for one turn, and returns those that it did not finish.
func (x *Index) step(todo []home.SessionID) ([]home.SessionID, error) {
	if len(todo) == 0 {
		return nil, nil
	}
	x.writing.Lock()
	defer x.writing.Unlock()
	tx, err := x.db.Begin()
	if err != nil {
		return nil, err
	}
	w := &writer{tx: tx, prepared: map[string]*sql.Stmt{}, deadline: time.Now().Add(turn)}
	read := map[home.SessionID]int64{}
	for len(todo) > 0 && w.err == nil {
		id := todo[0]
		now := stamp(x.chain(id))
		if now != x.stamps[id] {
			if !w.read(id, x.chain(id), now) {
				break
			}
			read[id] = now
		}
		todo = todo[1:]
		if time.Now().After(w.deadline) {
			break
		}
	}
	if w.err != nil {
		return nil, errors.Join(w.err, tx.Rollback())
	} else if err := tx.Commit(); err != nil {
		return nil, err
	}
	for id, now := range read {
		x.stamps[id] = now
		if now == 0 {
			delete(x.stamps, id)
		}
	}
	return todo, nil
}
