package store_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"bailiff/internal/team/court/store"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/record"
)

var things = store.Schema{Name: "things", Steps: []string{`
CREATE TABLE things (id BIGINT PRIMARY KEY, name TEXT NOT NULL, data BYTEA NOT NULL, at BIGINT NOT NULL);
CREATE TABLE pairs (a BIGINT NOT NULL, b BIGINT NOT NULL, PRIMARY KEY (a, b)) WITHOUT ROWID;
`}}

func open(t *testing.T, source string, schemas ...store.Schema) store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), source, schemas...)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func insert(ctx context.Context, tx store.Tx, first, count int64) error {
	var rows [][]any
	for id := first; id < first+count; id++ {
		rows = append(rows, []any{id, fmt.Sprintf("it's \"é\" %d", id), []byte{0, byte(id)}, id})
	}
	return tx.Insert(ctx, "things (id, name, data, at)", rows)
}

func count(t *testing.T, db store.Reader) int64 {
	t.Helper()
	n, err := store.Count(t.Context(), db, `SELECT count(*) FROM things`)
	testkit.Must(t, err)
	return n
}

func TestStore(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		for name, test := range map[string]func(*testing.T, func() string){
			"one dialect": testDialect, "a failed write leaves nothing": testRollback, "writers take turns": testTurns,
			"migration": testMigration, "copy": testCopy,
		} {
			t.Run(name, func(t *testing.T) { test(t, newDatabase) })
		}
	})
}

func testDialect(t *testing.T, newDatabase func() string) {
	ctx, db := t.Context(), open(t, newDatabase(), things)
	testkit.Must(t, db.Write(ctx, func(tx store.Tx) error { return insert(ctx, tx, 0, 5) }))
	got, err := store.All(ctx, db, func(row store.Row) (string, error) {
		var name string
		var data []byte
		var at time.Time
		paired := int64(-1)
		err := row.Scan(&name, &data, store.Time(&at), store.OrZero(&paired))
		return fmt.Sprintf("%s %x %v %d", name, data, at.IsZero(), paired), err
	}, `SELECT name, data, at, b FROM things LEFT JOIN pairs ON a = id WHERE id IN LIST($1) AND at < $2 ORDER BY id`, []int64{3, 0, 4, 9}, 4)
	if want := []string{`it's "é" 0 0000 true 0`, `it's "é" 3 0003 false 0`}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
	for _, none := range [][]int64{nil, {}} {
		if _, err := store.One(ctx, db, store.Value[int64], `SELECT id FROM things WHERE id IN LIST($1)`, none); !errors.Is(err, store.ErrNoRows) {
			t.Errorf("an empty list matches: %v", err)
		}
	}
}

func testRollback(t *testing.T, newDatabase func() string) {
	ctx, db := t.Context(), open(t, newDatabase(), things)
	changedMind := errors.New("changed my mind")
	for _, write := range []func(context.Context, func(store.Tx) error) error{db.Write, db.Note} {
		err := write(ctx, func(tx store.Tx) error {
			testkit.Must(t, insert(ctx, tx, 0, 3))
			if inside, outside := count(t, tx), count(t, db); inside != 3 || outside != 0 {
				t.Errorf("the transaction sees %d rows, and others %d", inside, outside)
			}
			return changedMind
		})
		twice := write(ctx, func(tx store.Tx) error { return errors.Join(insert(ctx, tx, 0, 3), insert(ctx, tx, 2, 1)) })
		if !errors.Is(err, changedMind) || twice == nil || count(t, db) != 0 {
			t.Errorf("after %v and %v, there are %d rows", err, twice, count(t, db))
		}
	}
}

// testTurns has two replicas each read the last id and write the next, which only a lock between them keeps apart.
func testTurns(t *testing.T, newDatabase func() string) {
	ctx, source := t.Context(), newDatabase()
	replicas := []store.DB{open(t, source, things), open(t, source, things)}
	var all errgroup.Group
	for i := range 40 {
		all.Go(func() error {
			return replicas[i%2].Write(ctx, func(tx store.Tx) error {
				next, err := store.Count(ctx, tx, `SELECT count(*) FROM things`)
				return errors.Join(err, insert(ctx, tx, next, 1))
			})
		})
	}
	if err := all.Wait(); err != nil || count(t, replicas[0]) != 40 {
		t.Errorf("there are %d rows (%v)", count(t, replicas[0]), err)
	}
}

func testMigration(t *testing.T, newDatabase func() string) {
	ctx, source := t.Context(), newDatabase()
	with := func(step string) store.Schema {
		return store.Schema{Name: things.Name, Steps: []string{things.Steps[0], step}}
	}
	db := open(t, source, things)
	testkit.Must(t, db.Write(ctx, func(tx store.Tx) error { return insert(ctx, tx, 0, 2) }))
	if _, err := store.Open(ctx, source, with("DELETE FROM things;\nDELETE FROM missing;\n")); err == nil || count(t, db) != 2 {
		t.Fatalf("a step that failed half way (%v) left %d rows", err, count(t, db))
	}
	// Replicas that start together run the step once between them.
	var starting errgroup.Group
	for range 3 {
		starting.Go(func() error {
			db, err := store.Open(ctx, source, with("UPDATE things SET at = at + 10;\n"))
			if err != nil {
				return err
			}
			return db.Close()
		})
	}
	testkit.Must(t, starting.Wait())
	if latest, err := store.Count(ctx, db, `SELECT max(at) FROM things`); err != nil || latest != 11 {
		t.Errorf("the step left %d (%v)", latest, err)
	}
	_, err := store.Open(ctx, source, things)
	if _, newer := errors.AsType[*record.NewerError](err); !newer {
		t.Errorf("an older release opens it: %v", err)
	}
}

func testCopy(t *testing.T, newDatabase func() string) {
	ctx := t.Context()
	first, file, last := open(t, newDatabase(), things), open(t, courttest.SQLite(t), things), open(t, newDatabase(), things)
	testkit.Must(t, first.Write(ctx, func(tx store.Tx) error { return insert(ctx, tx, 0, 5000) }))
	testkit.Must(t, store.Copy(ctx, file, first))
	testkit.Must(t, store.Copy(ctx, last, file))
	dump := func(db store.DB) []string {
		rows, err := store.All(ctx, db, func(row store.Row) (string, error) {
			var id, at int64
			var name string
			var data []byte
			err := row.Scan(&id, &name, &data, &at)
			return fmt.Sprintf("%d %s %x %d", id, name, data, at), err
		}, `SELECT * FROM things ORDER BY id`)
		testkit.Must(t, err)
		return rows
	}
	if copied := dump(last); len(copied) != 5000 || !slices.Equal(copied, dump(first)) {
		t.Error("the copy differs")
	}
	if err := store.Copy(ctx, last, file); err == nil || !strings.Contains(err.Error(), "not empty") {
		t.Errorf("copying over it: %v", err)
	}
}

func TestAGroupSharesATransaction(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var rounds [][]int
		release, failure := make(chan struct{}), errors.New("the disk is full")
		group := store.Group[int]{Run: func(_ context.Context, jobs []int) error {
			rounds = append(rounds, jobs)
			<-release
			if len(jobs) > 1 {
				return failure
			}
			return nil
		}}
		results := make([]error, 4)
		for job := range results {
			go func() { results[job] = group.Do(t.Context(), job) }()
			synctest.Wait()
		}
		close(release)
		synctest.Wait()
		if fmt.Sprint(rounds) != "[[0] [1 2 3]]" || !slices.Equal(results, []error{nil, failure, failure, failure}) {
			t.Errorf("the rounds were %v, with %v", rounds, results)
		}
	})
}

func TestAFileIsPrivateAndAnErrorHidesThePassword(t *testing.T) {
	path := courttest.SQLite(t)
	open(t, path, things)
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v (%v)", info.Mode(), err)
	}
	if _, err := store.Open(t.Context(), "postgres://court:hunter2@:port/court"); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a bad URL gives %v", err)
	}
}
