// Package store is the Court's database: SQLite or PostgreSQL behind one small
// interface, with one dialect.
//
// Queries number their parameters ($1) and use TEXT, BIGINT and BYTEA columns;
// times are Unix milliseconds. `x IN LIST($1)` takes an []int64, and PostgreSQL
// ignores WITHOUT ROWID. Writes run one
// at a time across all replicas, so a transaction that reads and then writes
// needs no further locking.
package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"
	"unicode/utf8"
)

// ErrNoRows is what One returns when nothing matches.
var ErrNoRows = sql.ErrNoRows

// Row is one row of a result.
type Row interface {
	Scan(into ...any) error
	Columns() ([]string, error)
}

// Reader is a database or a transaction.
type Reader interface {
	// Each calls row for every row of the result. row must not run a query.
	Each(ctx context.Context, row func(Row) error, query string, args ...any) error
}

// Tx is a write transaction.
type Tx interface {
	Reader
	// Exec runs one statement, and returns how many rows it changed.
	Exec(ctx context.Context, query string, args ...any) (int64, error)
	// Insert adds many rows, of int64, string and []byte values, to "table (column, …)".
	Insert(ctx context.Context, into string, rows [][]any) error
}

// DB is an open database.
type DB interface {
	Reader
	// Write runs change in a transaction, and returns once that would survive a
	// power cut. Inside it, read through the Tx, and do not call Write again.
	Write(ctx context.Context, change func(Tx) error) error
	// Note is Write without the wait for the disk, for what a power cut may
	// lose. It can run beside a Write, and the next Write makes it durable.
	Note(ctx context.Context, change func(Tx) error) error
	Close() error

	// tables lists the tables, oldest first.
	tables(ctx context.Context, r Reader) ([]string, error)
	// snapshot runs read on one unchanging view of the database.
	snapshot(ctx context.Context, read func(Reader) error) error
}

// IsPostgres reports whether source is a PostgreSQL URL, rather than a file's path.
func IsPostgres(source string) bool {
	return strings.HasPrefix(source, "postgres://") || strings.HasPrefix(source, "postgresql://")
}

// Open opens a PostgreSQL URL or an SQLite file, whose folder must exist, and
// brings it up to the schemas.
func Open(ctx context.Context, source string, schemas ...Schema) (db DB, err error) {
	if IsPostgres(source) {
		db, err = openPostgres(ctx, source)
	} else {
		db, err = openSQLite(ctx, source)
	}
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, db, schemas); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// All returns every row of a result, as scan reads it.
func All[T any](ctx context.Context, r Reader, scan func(Row) (T, error), query string, args ...any) ([]T, error) {
	all := []T{}
	err := r.Each(ctx, func(row Row) error {
		one, err := scan(row)
		all = append(all, one)
		return err
	}, query, args...)
	return all, err
}

// One returns the first row of a result, or ErrNoRows.
func One[T any](ctx context.Context, r Reader, scan func(Row) (T, error), query string, args ...any) (one T, err error) {
	all, err := All(ctx, r, scan, query, args...)
	if err != nil {
		return one, err
	} else if len(all) == 0 {
		return one, ErrNoRows
	}
	return all[0], nil
}

// Value is the scan function for a row of one column.
func Value[T any](row Row) (value T, err error) {
	err = row.Scan(&value)
	return value, err
}

// Count returns the number that a query selects.
func Count(ctx context.Context, r Reader, query string, args ...any) (int64, error) {
	return One(ctx, r, Value[int64], query, args...)
}

// Time scans a column of Unix milliseconds into t. Zero is the zero time.
func Time(t *time.Time) sql.Scanner { return millis{t} }

type millis struct{ into *time.Time }

func (m millis) Scan(value any) error {
	*m.into = time.Time{}
	if ms, _ := value.(int64); ms != 0 {
		*m.into = time.UnixMilli(ms).UTC()
	}
	return nil
}

// Flag is how a bool is stored.
func Flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

func each(rows *sql.Rows, row func(Row) error) error {
	defer rows.Close()
	for rows.Next() {
		if err := row(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

func changed(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// CanHold reports whether a TEXT column or parameter can hold text in both databases: PostgreSQL is the stricter.
func CanHold(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

// OrZero scans a column that an outer join may leave null, which reads as the zero value.
func OrZero[T any](into *T) sql.Scanner { return orZero[T]{into} }

type orZero[T any] struct{ into *T }

func (o orZero[T]) Scan(column any) error {
	var value sql.Null[T]
	err := value.Scan(column)
	*o.into = value.V
	return err
}
