package court

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"bailiff/internal/sys/files"
	"bailiff/internal/team/court/register"
	"bailiff/internal/team/court/store"
)

// Audit checks a database's register against its signed checkpoint, and returns its size.
func Audit(ctx context.Context, db store.Reader) (int64, error) {
	key, err := StoredKey(ctx, db)
	if err != nil {
		return 0, err
	}
	return register.Audit(ctx, db, key)
}

// Backup writes one moment of a database, which may be in use, to a new SQLite
// file, and returns the size of its register. The file appears only when it is whole and has been audited.
func Backup(ctx context.Context, db store.DB, path string, modules []Module) (entries int64, err error) {
	if _, err := os.Lstat(path); err == nil {
		return 0, fmt.Errorf("%s already exists, and a backup never replaces a file", path)
	}
	dir, err := os.MkdirTemp(filepath.Dir(path), ".backup-*")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	draft := filepath.Join(dir, "court.db")
	backup, err := store.Open(ctx, draft, Schemas(modules)...)
	if err != nil {
		return 0, err
	}
	if err = store.Copy(ctx, backup, db); err == nil {
		entries, err = Audit(ctx, backup)
	}
	if err == nil {
		err = store.Flush(ctx, backup)
	}
	if err := errors.Join(err, backup.Close()); err != nil {
		return 0, err
	}
	if err := os.Rename(draft, path); err != nil {
		return 0, err
	}
	return entries, files.SyncDir(filepath.Dir(path))
}

// Restore audits a backup and fills an empty database from it. The backup is not changed.
func Restore(ctx context.Context, db store.DB, path string, modules []Module) (entries int64, err error) {
	if info, err := os.Stat(path + "-wal"); err == nil && info.Size() > 0 {
		return 0, fmt.Errorf("%s is a database in use, or was not closed: make a backup of it, and restore that", path)
	}
	dir, err := os.MkdirTemp("", "bailiff-restore-*")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	// Opening an older backup upgrades it, so a copy is opened.
	draft := filepath.Join(dir, "court.db")
	if err := copyFile(draft, path); err != nil {
		return 0, err
	}
	backup, err := store.Open(ctx, draft)
	if err != nil {
		return 0, fmt.Errorf("%s is not a Court's backup: %w", path, err)
	}
	_, err = store.Count(ctx, backup, `SELECT count(*) FROM court_keys`)
	if err := errors.Join(err, backup.Close()); err != nil {
		return 0, fmt.Errorf("%s is not a Court's backup: %w", path, err)
	}
	if backup, err = store.Open(ctx, draft, Schemas(modules)...); err != nil {
		return 0, err
	}
	defer backup.Close()
	if entries, err = Audit(ctx, backup); err != nil {
		return 0, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return entries, store.Copy(ctx, db, backup)
}

func copyFile(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := files.Open(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
