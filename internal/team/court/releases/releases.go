// Package releases is the part of a Court that passes a team's release on to
// its machines. It only stores and serves: the key that signs a release never comes here.
package releases

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"bailiff/internal/sys/files"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/release"
	"bailiff/record"
)

// The files are in the database, in parts, so that every replica and every backup has them.
var schema = store.Schema{Name: "releases", Steps: []string{`
CREATE TABLE release_current (id BIGINT PRIMARY KEY, signer TEXT NOT NULL, manifest TEXT NOT NULL);
CREATE TABLE release_parts (sha256 TEXT NOT NULL, part BIGINT NOT NULL, data BYTEA NOT NULL, PRIMARY KEY (sha256, part));
`}}

const partSize = 1 << 20

// Module returns the tables and the routes.
func Module() court.Module {
	return court.Module{Schema: schema, Routes: func(c *court.Court) []court.Route { return (&shelf{Court: c}).routes() }}
}

// Published is the release that a Court serves.
type Published struct {
	release.Manifest
	Key    string `json:"release_key"`
	signed string
}

// current returns the published release. If there is none, the error is a courtapi.NotFound.
func current(ctx context.Context, from store.Reader) (Published, error) {
	p, err := store.One(ctx, from, func(row store.Row) (p Published, err error) {
		err = row.Scan(&p.Key, &p.signed)
		return p, err
	}, `SELECT signer, manifest FROM release_current`)
	if errors.Is(err, store.ErrNoRows) {
		return p, courtapi.NotFound("this Court has published no release")
	} else if err == nil {
		p.Manifest, err = release.Open([]byte(p.signed), p.Key)
	}
	return p, err
}

// Publish serves the release in dir from now on. key is the public release
// key; if empty, it is the last release's. Machines see all of a release or none of it.
func Publish(ctx context.Context, db store.DB, dir, key string) (p Published, err error) {
	before, err := current(ctx, db)
	if err != nil && !courtapi.Is(err, courtapi.CodeNotFound) {
		return p, err
	}
	p.Key = key
	if key == "" {
		p.Key = before.Key
		if p.Key == "" {
			return p, courtapi.Invalid("give the public release key with --release-key, as `bailiff release key` printed it")
		}
	}
	signed, err := files.Read(filepath.Join(dir, release.ManifestFile), release.MaxManifest)
	if err != nil {
		return p, fmt.Errorf("the manifest, which `bailiff release sign` writes: %w", err)
	}
	if p.Manifest, err = release.Open(signed, p.Key); err != nil {
		return p, err
	}
	if before.Key != "" && release.Compare(p.Version, before.Version) <= 0 && !slices.Equal(p.Files, before.Files) {
		return p, fmt.Errorf("release %s is published, and no machine goes back: sign this one with a higher version", before.Version)
	}
	for _, f := range p.Files {
		if err := shelve(ctx, db, filepath.Join(dir, f.Platform, f.Name()), f); err != nil {
			return p, err
		}
	}
	return p, db.Write(ctx, func(tx store.Tx) error {
		if now, _ := current(ctx, tx); now.signed != before.signed {
			return errors.New("another release was published meanwhile")
		}
		if _, err := tx.Exec(ctx, `INSERT INTO release_current VALUES (1, $1, $2) ON CONFLICT (id) DO UPDATE SET signer = $1, manifest = $2`,
			p.Key, string(signed)); err != nil {
			return err
		}
		// The last release's files stay, for a machine that is half way through fetching them.
		return sweep(ctx, tx, slices.Concat(p.Files, before.Files))
	})
}

// shelve stores one file, a part at a time so that the register's writers are never kept waiting.
func shelve(ctx context.Context, db store.DB, path string, f release.File) error {
	data, err := files.Read(path, release.MaxFile)
	if err != nil {
		return err
	} else if record.Sum(data) != f.SHA256 {
		return fmt.Errorf("%s is not the file that was signed", path)
	}
	for i, part := range slices.Collect(slices.Chunk(data, partSize)) {
		if err := db.Write(ctx, func(tx store.Tx) error {
			_, err := tx.Exec(ctx, `INSERT INTO release_parts VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, f.SHA256.String(), int64(i), part)
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

func sweep(ctx context.Context, tx store.Tx, keep []release.File) error {
	stored, err := store.All(ctx, tx, store.Value[string], `SELECT DISTINCT sha256 FROM release_parts`)
	for _, hash := range stored {
		if err == nil && !slices.ContainsFunc(keep, func(f release.File) bool { return f.SHA256.String() == hash }) {
			_, err = tx.Exec(ctx, `DELETE FROM release_parts WHERE sha256 = $1`, hash)
		}
	}
	return err
}

func load(ctx context.Context, from store.Reader, hash record.Hash) ([]byte, error) {
	parts, err := store.All(ctx, from, store.Value[[]byte], `SELECT data FROM release_parts WHERE sha256 = $1 ORDER BY part`, hash.String())
	data := bytes.Join(parts, nil)
	if err == nil && record.Sum(data) != hash {
		err = courtapi.NotFound("no release has that file")
	}
	return data, err
}
