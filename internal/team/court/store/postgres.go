package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"golang.org/x/sync/semaphore"
)

// The advisory locks that make each kind of write run one at a time.
const (
	beginWrite = "SELECT pg_advisory_xact_lock(1650551148, 1), set_config('synchronous_commit', " +
		"replace(current_setting('synchronous_commit'), 'off', 'on'), true)"
	beginNote = "SELECT pg_advisory_xact_lock(1650551148, 2), set_config('synchronous_commit', 'off', true)"
)

// A replica that is cut off while it writes must not keep the lock from the rest.
// Lookups are by key, so a plan made while a table was small must not be a scan.
const sessionSettings = "SET idle_in_transaction_session_timeout = '30s'; SET enable_seqscan = off; SET jit = off"

var list = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`IN LIST\((\$\d+)\)`) })

type postgresDB struct {
	postgresOn
	pool *sql.DB
	// A replica's writers queue here and not at the lock, where each would keep a connection from the readers.
	writing *semaphore.Weighted
}

func openPostgres(ctx context.Context, source string) (DB, error) {
	config, err := pgx.ParseConfig(source)
	if err != nil {
		return nil, errors.New("the PostgreSQL URL does not parse") // pgx's message can quote the password
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sessionSettings)
		return err
	}))
	pool.SetMaxOpenConns(16)
	pool.SetMaxIdleConns(16)
	if err := pool.PingContext(ctx); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &postgresDB{postgresOn{pool}, pool, semaphore.NewWeighted(1)}, nil
}

func (db *postgresDB) Write(ctx context.Context, change func(Tx) error) error {
	if err := db.writing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer db.writing.Release(1)
	return db.write(ctx, beginWrite, change)
}

func (db *postgresDB) Note(ctx context.Context, change func(Tx) error) error {
	return db.write(ctx, beginNote, change)
}

func (db *postgresDB) write(ctx context.Context, begin string, change func(Tx) error) error {
	// Read committed, so that each statement sees what the lock's last holder wrote.
	return db.transact(ctx, sql.LevelReadCommitted, func(tx Tx) error {
		if _, err := tx.Exec(ctx, begin); err != nil {
			return err
		}
		return change(tx)
	})
}

func (db *postgresDB) snapshot(ctx context.Context, read func(Reader) error) error {
	return db.transact(ctx, sql.LevelRepeatableRead, func(tx Tx) error { return read(tx) })
}

func (db *postgresDB) transact(ctx context.Context, level sql.IsolationLevel, run func(Tx) error) error {
	tx, err := db.pool.BeginTx(ctx, &sql.TxOptions{Isolation: level})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // which does nothing after a commit
	if err := run(postgresOn{tx}); err != nil {
		return err
	}
	return tx.Commit()
}

func (db *postgresDB) tables(ctx context.Context, r Reader) ([]string, error) {
	return All(ctx, r, Value[string], `SELECT relname FROM pg_class WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace ORDER BY oid`)
}

func (db *postgresDB) Close() error { return db.pool.Close() }

// postgresOn runs queries on the pool or in a transaction.
type postgresOn struct {
	on interface {
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
		ExecContext(context.Context, string, ...any) (sql.Result, error)
	}
}

func forPostgres(query string) string {
	query = strings.TrimSuffix(query, " WITHOUT ROWID")
	if !strings.Contains(query, "IN LIST") {
		return query
	}
	return list().ReplaceAllString(query, "= ANY($1)")
}

func (p postgresOn) Each(ctx context.Context, row func(Row) error, query string, args ...any) error {
	rows, err := p.on.QueryContext(ctx, forPostgres(query), args...)
	if err != nil {
		return err
	}
	return each(rows, row)
}

func (p postgresOn) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	return changed(p.on.ExecContext(ctx, forPostgres(query), args...))
}

// Insert sends each column as one array, so any number of rows costs one round trip.
func (p postgresOn) Insert(ctx context.Context, into string, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	arrays, casts := make([]any, len(rows[0])), make([]string, len(rows[0]))
	for i, value := range rows[0] {
		var kind string
		var ok bool
		switch value.(type) {
		case int64:
			kind = "bigint"
			arrays[i], ok = column[int64](rows, i)
		case string:
			kind = "text"
			arrays[i], ok = column[string](rows, i)
		case []byte:
			kind = "bytea"
			arrays[i], ok = column[[]byte](rows, i)
		}
		if !ok {
			return fmt.Errorf("column %d of %s is not all numbers, all text or all bytes", i+1, into)
		}
		casts[i] = fmt.Sprintf("$%d::%s[]", i+1, kind)
	}
	_, err := p.Exec(ctx, "INSERT INTO "+into+" SELECT * FROM unnest("+strings.Join(casts, ", ")+")", arrays...)
	return err
}

func column[T any](rows [][]any, i int) (values []T, ok bool) {
	values = make([]T, len(rows))
	for j, row := range rows {
		values[j], ok = row[i].(T)
		if !ok {
			break
		}
	}
	return values, ok
}
