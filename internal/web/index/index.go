// Package index finds things in a machine's chains without reading them. It
// holds where each line is, its words and some counts, and is a cache: every
// line that it returns is read from the chain, and it can be deleted at any time.
package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	_ "modernc.org/sqlite" // the driver

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

// version changes with the schema, or with what is derived from a line.
const version = 4

// A line's id is its session's id, shifted, and its seq: so a session is a
// range of ids.
const seqBits = 32

// The words of a line are kept under its moment: its time in milliseconds, shifted, and its place
// among the lines of that millisecond. So a search finds the latest lines first, with no sorting.
const (
	momentBits = 20
	lastMilli  = 1<<(63-momentBits) - 1
)

const schema = `
CREATE TABLE sessions (id INTEGER PRIMARY KEY, ref TEXT UNIQUE, agent, project, model, title, last, ended,
	lines, calls, holds, claims, findings, tail, size, head, stamp);
CREATE INDEX sessions_last ON sessions (last, findings, holds);
CREATE INDEX sessions_project ON sessions (project, last);
CREATE TABLE lines (id INTEGER PRIMARY KEY, at, size, time, class, call, open, moment);
CREATE TABLE moments (id INTEGER PRIMARY KEY, line);
CREATE INDEX lines_class ON lines (class, id) WHERE class != '';
CREATE INDEX lines_call ON lines (call) WHERE call > 0;
CREATE INDEX lines_open ON lines (id, open) WHERE open != '';
CREATE INDEX lines_waiting ON lines (time) WHERE open != '';
CREATE TABLE counts (session, day, model, holds, supported, unverified, findings);
CREATE INDEX counts_session ON counts (session, model);
CREATE INDEX counts_day ON counts (day, model, holds, supported, unverified, findings);
CREATE VIRTUAL TABLE words USING fts5 (text, content='', contentless_delete=1);`

// Index is an open index. Several processes may keep the same one up to date.
type Index struct {
	home home.Home
	db   *sql.DB

	writing sync.Mutex               // and guards the fields below
	stamps  map[home.SessionID]int64 // of each chain, when it was last read
	live    []home.SessionID
	folders int64 // a stamp of the folders that hold the sessions

	backlog atomic.Int64
	behind  chan struct{} // asks for a sweep
}

// Open opens the home's index. One that is damaged, or another release's, is made anew.
func Open(ctx context.Context, h home.Home) (*Index, error) {
	x, err := open(ctx, h)
	if err != nil && ctx.Err() == nil {
		if err = os.RemoveAll(h.Index()); err == nil {
			x, err = open(ctx, h)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the index in %s: %w", h.Index(), err)
	}
	return x, nil
}

func open(ctx context.Context, h home.Home) (*Index, error) {
	path := filepath.Join(h.Index(), "index.db")
	if err := h.Into(path, files.Touch); err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+
		"?_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=cache_size(-32768)")
	if err != nil {
		return nil, err
	}
	// Prune unlinks the file, and a connection made after that would find nothing.
	db.SetMaxOpenConns(1)
	x := &Index{home: h, db: db, stamps: map[home.SessionID]int64{}, behind: make(chan struct{}, 1)}
	if err := x.load(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return x, nil
}

func (x *Index) load(ctx context.Context) error {
	var found int
	var health string
	err := x.db.QueryRowContext(ctx, `SELECT * FROM pragma_user_version, pragma_quick_check`).Scan(&found, &health)
	switch {
	case err != nil:
		return err
	case found == 0:
		_, err = x.db.ExecContext(ctx, fmt.Sprintf("BEGIN; %s PRAGMA user_version = %d; COMMIT", schema, version))
		return err
	case found != version || health != "ok":
		return errors.New("it cannot be used")
	}
	_, err = all(x, func(rows *sql.Rows) (ref string, err error) {
		var stamp int64
		err = rows.Scan(&ref, &stamp)
		if id, ok := home.ParseRef(ref); ok {
			x.stamps[id] = stamp
		}
		return ref, err
	}, `SELECT ref, stamp FROM sessions`)
	return err
}

// Close closes the index.
func (x *Index) Close() error { return x.db.Close() }

// Backlog is how many sessions a sweep has still to read.
func (x *Index) Backlog() int64 { return x.backlog.Load() }

// all takes no context, since cancelling a query costs the one connection.
func all[T any](x *Index, scan func(*sql.Rows) (T, error), query string, args ...any) (found []T, err error) {
	rows, err := x.db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		item, err := scan(rows)
		if err != nil {
			return nil, err
		}
		found = append(found, item)
	}
	return found, rows.Err()
}

// span returns the first and last ids that a session's lines can have.
func span(session int64) (first, last int64) { return session << seqBits, (session+1)<<seqBits - 1 }
