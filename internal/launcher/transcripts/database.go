package transcripts

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/jsonl"
)

// ownerOf returns the launcher whose database a file is named like; nil if there is none.
func ownerOf(file string) *launcher.Spec {
	name := filepath.Base(file)
	for _, spec := range adapters.All {
		if spec.Database != nil && strings.HasPrefix(name, spec.Program) && strings.HasSuffix(name, ".db") {
			return spec
		}
	}
	return nil
}

// inDatabase reads a path of the form FILE#ID.
func inDatabase(path string) (file, session string, ok bool) {
	mark := strings.LastIndexByte(path, '#')
	if mark < 0 || ownerOf(path[:mark]) == nil {
		return "", "", false
	}
	return path[:mark], path[mark+1:], true
}

// query gives each row to take until it returns false. It writes nothing, not even beside the database.
func query(file, text string, take func(*sql.Rows) (more bool, err error), arguments ...any) error {
	whole, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(whole), "/"), RawQuery: "mode=ro&_pragma=busy_timeout(5000)"}
	if _, err := os.Stat(whole + "-wal"); err != nil { // nobody has it open, and a reader would leave a log behind
		address.RawQuery += "&immutable=1"
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	defer db.Close()
	rows, err := db.Query(text, arguments...)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	defer rows.Close()
	for more := true; more && err == nil && rows.Next(); {
		more, err = take(rows)
	}
	if err := errors.Join(err, rows.Err()); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

func listSessions(file string) (paths []string, err error) {
	err = query(file, ownerOf(file).Database.Sessions, func(rows *sql.Rows) (bool, error) {
		var id string
		err := rows.Scan(&id)
		paths = append(paths, file+"#"+id)
		return true, err
	})
	return paths, err
}

func openSession(file, id string) (*launcher.Transcript, error) {
	spec := ownerOf(file)
	t := &launcher.Transcript{Path: file + "#" + id, Adapter: spec.Adapter}
	var header string
	var modified int64
	err := query(file, spec.Database.Header, func(rows *sql.Rows) (bool, error) { return false, rows.Scan(&header, &t.Size, &modified) }, id)
	if err != nil {
		return nil, err
	}
	if !spec.Sniff(t, jsonl.Value(header)) {
		return nil, fmt.Errorf("%s has no session %q", file, id)
	}
	t.Modified = time.UnixMilli(modified)
	t.Lines = func(take func(int, jsonl.Value) bool) error {
		n := 0
		return query(file, spec.Database.Lines, func(rows *sql.Rows) (bool, error) {
			var line string
			err := rows.Scan(&line)
			n++
			return err == nil && take(n, jsonl.Value(line)), err
		}, id)
	}
	return t, nil
}
