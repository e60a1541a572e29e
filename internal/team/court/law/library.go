package law

import (
	"context"
	"strings"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// MaxText is the longest instrument, in bytes.
const MaxText = 1 << 20

// Schema holds what the Registrar has published.
var Schema = store.Schema{Name: "law", Steps: []string{`
CREATE TABLE instruments (id TEXT NOT NULL, version BIGINT NOT NULL, in_force BIGINT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (id, version));
`}}

// Load returns a Court's law: what comes with Bailiff, and what its Registrar
// has published. Where both have a version, the Registrar's stands.
func Load(ctx context.Context, from store.Reader) (Book, error) {
	published, err := store.All(ctx, from, func(row store.Row) (Instrument, error) {
		var i Instrument
		err := row.Scan(&i.ID, &i.Version, store.Time(&i.From), &i.Text)
		return newInstrument(i.ID, i.Version, i.From, i.Text), err
	}, `SELECT id, version, in_force, body FROM instruments`)
	return append(Book(published), Builtin()...).sorted(), err
}

// Publish adds the next version of an instrument, or the first of a new one.
// It cannot take effect before now, or before the version that it follows.
func Publish(ctx context.Context, db store.DB, id, text string, from, now time.Time) (published Instrument, err error) {
	switch {
	case home.SafeName(id) != id || id != strings.ToLower(id) || id == "manifest":
		return published, courtapi.Invalid("%.80q cannot be an instrument's id: use lower-case letters, digits and hyphens", id)
	case !strings.HasPrefix(text, "# ") || len(text) > MaxText || plain.Text(text) != text:
		return published, courtapi.Invalid("an instrument is at most %d bytes of plain text, whose first line is \"# \" and its title", MaxText)
	case from.Before(now):
		return published, courtapi.Invalid("law cannot take effect before it is published")
	}
	err = db.Write(ctx, func(tx store.Tx) error {
		book, err := Load(ctx, tx)
		if err != nil {
			return err
		}
		var last Instrument
		for _, i := range book {
			if i.ID == id {
				last = i
			}
		}
		published = last
		if last.Text == text {
			return nil
		} else if from.Before(last.From) {
			return courtapi.Invalid("version %d takes effect on %s, and the next cannot come before it", last.Version, last.From.Format(time.DateOnly))
		}
		published = newInstrument(id, last.Version+1, from.UTC().Truncate(time.Millisecond), text)
		_, err = tx.Exec(ctx, `INSERT INTO instruments VALUES ($1, $2, $3, $4)`, id, published.Version, from.UnixMilli(), text)
		return err
	})
	return published, err
}
