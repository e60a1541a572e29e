package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"bailiff/internal/sys/files"
)

const (
	busyWait = 15 * time.Second
	// fullfsync is what makes a sync reach the disk on macOS. The cache is a
	// ceiling, which only a large register reaches.
	sqliteOptions = "_pragma=busy_timeout(15000)&_pragma=foreign_keys(1)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)" +
		"&_pragma=temp_store(MEMORY)&_pragma=cache_size(-65536)&_pragma=wal_autocheckpoint(16000)&_pragma=journal_size_limit(134217728)"
)

// sqliteDB keeps one connection for writing, so that its page cache stays
// valid, and a pool for reading.
type sqliteDB struct {
	*statements
	pool   *sql.DB
	conn   *sql.Conn
	writer *statements
	turn   *semaphore.Weighted
}

var creating sync.Mutex

// create makes the file, which left to SQLite would be readable by others. It
// never opens one that exists: closing that would drop the locks that this
// process's connections hold on it.
func create(path string) error {
	creating.Lock()
	defer creating.Unlock()
	f, err := files.Open(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return f.Close()
}

func openSQLite(ctx context.Context, path string) (DB, error) {
	if err := create(path); err != nil {
		return nil, err
	}
	pool, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?"+sqliteOptions)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(4 + runtime.GOMAXPROCS(0))
	pool.SetMaxIdleConns(4 + runtime.GOMAXPROCS(0))
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, err), pool.Close())
	}
	db := &sqliteDB{&statements{on: pool}, pool, conn, &statements{on: conn}, semaphore.NewWeighted(1)}
	// Changing the journal mode does not wait for another process as a write does.
	for start := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		_, err = conn.ExecContext(ctx, "PRAGMA journal_mode=WAL")
		if busy, ok := errors.AsType[*sqlite.Error](err); !ok || busy.Code()&0xff != sqlite3.SQLITE_BUSY || time.Since(start) > busyWait {
			break
		}
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, err), db.Close())
	}
	return db, nil
}

func (db *sqliteDB) Write(ctx context.Context, change func(Tx) error) error {
	return db.write(ctx, "FULL", change)
}

func (db *sqliteDB) Note(ctx context.Context, change func(Tx) error) error {
	return db.write(ctx, "NORMAL", change)
}

func (db *sqliteDB) write(ctx context.Context, synchronous string, change func(Tx) error) error {
	if err := db.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer db.turn.Release(1)
	// A pragma takes effect when it is prepared, so it cannot be a kept statement.
	if _, err := db.conn.ExecContext(context.WithoutCancel(ctx), "PRAGMA synchronous="+synchronous); err != nil {
		return err
	}
	return db.writer.transact(ctx, "BEGIN IMMEDIATE", change)
}

func (db *sqliteDB) snapshot(ctx context.Context, read func(Reader) error) error {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return err
	}
	view := &statements{on: conn}
	return errors.Join(view.transact(ctx, "BEGIN", func(tx Tx) error { return read(tx) }), view.close(), conn.Close())
}

func (db *sqliteDB) tables(ctx context.Context, r Reader) ([]string, error) {
	return All(ctx, r, Value[string], `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%' ORDER BY rowid`)
}

func (db *sqliteDB) Close() error {
	_ = db.turn.Acquire(context.Background(), 1) // which only a context's end can fail
	defer db.turn.Release(1)
	return errors.Join(db.writer.close(), db.conn.Close(), db.pool.Close())
}

// statements runs queries on a connection or a pool, preparing each only once.
// They ignore cancellation: all are short, and watching for it costs a goroutine each.
type statements struct {
	on interface {
		PrepareContext(context.Context, string) (*sql.Stmt, error)
	}
	kept sync.Map
}

func (s *statements) prepare(query string) (*sql.Stmt, error) {
	if stmt, ok := s.kept.Load(query); ok {
		return stmt.(*sql.Stmt), nil
	}
	text := strings.ReplaceAll(query, "BIGINT PRIMARY KEY", "INTEGER PRIMARY KEY") // which makes it the row's own id
	stmt, err := s.on.PrepareContext(context.Background(), list().ReplaceAllString(text, "IN (SELECT value FROM json_each($1))"))
	if err != nil {
		return nil, err
	}
	if first, lost := s.kept.LoadOrStore(query, stmt); lost {
		return first.(*sql.Stmt), stmt.Close()
	}
	return stmt, nil
}

func (s *statements) close() (err error) {
	for _, stmt := range s.kept.Range {
		err = errors.Join(err, stmt.(*sql.Stmt).Close())
	}
	return err
}

func (s *statements) transact(ctx context.Context, begin string, change func(Tx) error) error {
	if _, err := s.Exec(ctx, begin); err != nil {
		return err
	}
	done := false
	defer func() {
		if !done {
			_, _ = s.Exec(ctx, "ROLLBACK") // after some failures, SQLite has already rolled back
		}
	}()
	if err := change(s); err != nil {
		return err
	}
	_, err := s.Exec(ctx, "COMMIT")
	done = err == nil
	return err
}

func (s *statements) Each(_ context.Context, row func(Row) error, query string, args ...any) error {
	stmt, err := s.prepare(query)
	if err != nil {
		return err
	}
	rows, err := stmt.Query(listsAsJSON(args)...)
	if err != nil {
		return err
	}
	return each(rows, row)
}

func (s *statements) Exec(_ context.Context, query string, args ...any) (int64, error) {
	stmt, err := s.prepare(query)
	if err != nil {
		return 0, err
	}
	return changed(stmt.Exec(listsAsJSON(args)...))
}

func (s *statements) Insert(_ context.Context, into string, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	stmt, err := s.prepare("INSERT INTO " + into + " VALUES (?" + strings.Repeat(",?", len(rows[0])-1) + ")")
	for i := 0; err == nil && i < len(rows); i++ {
		_, err = stmt.Exec(rows[i]...)
	}
	return err
}

func listsAsJSON(args []any) []any {
	for i, arg := range args {
		if numbers, ok := arg.([]int64); ok {
			text, _ := json.Marshal(numbers)
			args = slices.Clone(args)
			args[i] = string(text)
		}
	}
	return args
}

// Flush moves an SQLite database's journal into its file. Closing does the
// same, but does not report a failure, such as a full disk.
func Flush(ctx context.Context, db DB) error {
	return db.Each(ctx, func(Row) error { return nil }, "PRAGMA wal_checkpoint(TRUNCATE)")
}
