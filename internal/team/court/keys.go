package court

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"bailiff/internal/sys/files"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// storedKey is one of the keys that a Court has had.
type storedKey struct {
	public     string
	private    string // empty if a file holds it, or it is retired
	succession string // by which the key before passed to it
	retired    bool   // it signs no more
}

func storedKeys(ctx context.Context, from store.Reader) ([]storedKey, error) {
	return store.All(ctx, from, func(row store.Row) (k storedKey, err error) {
		err = row.Scan(&k.public, &k.private, &k.succession, &k.retired)
		return k, err
	}, `SELECT public, private, succession, CASE retired WHEN 0 THEN 0 ELSE 1 END FROM court_keys ORDER BY id`)
}

// StoredKey returns the newest public key of the Court in a database, or "" if it was never opened.
func StoredKey(ctx context.Context, from store.Reader) (string, error) {
	keys, err := storedKeys(ctx, from)
	if len(keys) == 0 {
		return "", err
	}
	return keys[len(keys)-1].public, err
}

// Keyring is a Court's keys at one moment. After a rotation the earlier keys
// sign too, until they are retired, so that no machine has to learn the new one at once.
type Keyring struct {
	All         []string // the public keys in the signed-note verifier form, oldest first
	Successions []string
	Signers     []note.Signer // those that are not retired, oldest first

	from []storedKey
}

// Newest is the key that machines pin.
func (k *Keyring) Newest() string { return k.All[len(k.All)-1] }

// PublicKey returns the newest key, as this replica last read it.
func (c *Court) PublicKey() string { return c.keyring.Load().Newest() }

// Keys reads the Court's keys, which another replica or the Registrar may have changed.
func (c *Court) Keys(ctx context.Context, from store.Reader) (*Keyring, error) {
	stored, err := storedKeys(ctx, from)
	if err != nil {
		return nil, err
	}
	if ring := c.keyring.Load(); ring != nil && slices.Equal(ring.from, stored) {
		return ring, nil
	}
	ring := &Keyring{from: stored}
	for _, k := range stored {
		ring.All = append(ring.All, k.public)
		if k.succession != "" {
			ring.Successions = append(ring.Successions, k.succession)
		}
		if !k.retired {
			signer, err := c.signerOf(k)
			if err != nil {
				return nil, err
			}
			ring.Signers = append(ring.Signers, signer)
		}
	}
	c.keyring.Store(ring)
	return ring, nil
}

func (c *Court) signers(ctx context.Context, from store.Reader) ([]note.Signer, error) {
	ring, err := c.Keys(ctx, from)
	if err != nil {
		return nil, err
	}
	return ring.Signers, nil
}

// signerOf finds the private half of a key, in the Court's file if it has one, and else in the database.
func (c *Court) signerOf(k storedKey) (note.Signer, error) {
	where, text := "the Court's database", k.private
	if c.KeyFile != "" {
		data, err := files.Read(c.KeyFile, maxKeyFile)
		if err != nil {
			return nil, fmt.Errorf("the Court's key: %w", err)
		}
		where, text = c.KeyFile, files.Text(data)
	} else if text == "" {
		return nil, errors.New("this Court keeps its key outside its database: name the file with --key")
	}
	for line := range strings.Lines(strings.TrimSpace(text)) {
		key, err := courtapi.ParseKey(where, line)
		if err != nil {
			return nil, err
		}
		if signer, public, err := key.AsCourtNamed(courtapi.Origin(k.public)); err != nil || public == k.public {
			return signer, err
		}
	}
	return nil, fmt.Errorf("the register in this database is signed by %s, and %s does not hold that key", k.public, where)
}

const maxKeyFile = 1 << 16

// openKeys gives a new Court its first key, and checks that this replica can sign.
func (c *Court) openKeys(ctx context.Context) error {
	public, err := StoredKey(ctx, c.DB)
	if err == nil && public == "" {
		err = c.storeFirstKey(ctx)
	}
	if err != nil {
		return err
	}
	ring, err := c.Keys(ctx, c.DB)
	if err == nil {
		c.Origin = courtapi.Origin(ring.Newest())
	}
	return err
}

func (c *Court) storeFirstKey(ctx context.Context) (err error) {
	key := courtapi.NewKey()
	private := key.Text()
	if c.KeyFile != "" {
		private = ""
		if key, err = courtapi.LoadKey(c.KeyFile); err != nil {
			return err
		}
	}
	_, public, err := key.AsCourt()
	if err != nil {
		return err
	}
	// Of replicas that start together, the first one's stands.
	return c.DB.Write(ctx, func(tx store.Tx) error {
		_, err := tx.Exec(ctx, `INSERT INTO court_keys VALUES (1, $1, $2, '', 0) ON CONFLICT DO NOTHING`, public, private)
		return err
	})
}

// RotateKey gives the Court a new key, kept where the last one is, and returns it.
func (c *Court) RotateKey(ctx context.Context) (public string, err error) {
	key := courtapi.NewKey()
	next, public, err := key.AsCourtNamed(c.Origin)
	if err != nil {
		return "", err
	}
	return public, c.DB.Write(ctx, func(tx store.Tx) error {
		ring, err := c.Keys(ctx, tx)
		if err != nil {
			return err
		}
		succession, err := courtapi.SignSuccession(ring.Signers[len(ring.Signers)-1], next, ring.Newest(), public)
		if err != nil {
			return err
		}
		private := key.Text()
		if c.KeyFile != "" {
			// The file comes first: a key in it that the database never names does no harm.
			private = ""
			if err := c.editKeyFile(func(lines []string) []string { return append(lines, key.Text()) }); err != nil {
				return err
			}
		}
		if _, err := tx.Exec(ctx, `INSERT INTO court_keys VALUES ($1, $2, $3, $4, 0)`, len(ring.All)+1, public, private, succession); err != nil {
			return err
		}
		return c.keysChanged(ctx, tx, events.KeyRotated, public)
	})
}

// RetireKeys stops every key but the newest from signing, erases their private halves, and returns how many there were.
func (c *Court) RetireKeys(ctx context.Context) (retired int64, err error) {
	var newest string
	err = c.DB.Write(ctx, func(tx store.Tx) (err error) {
		if newest, err = StoredKey(ctx, tx); err != nil {
			return err
		}
		retired, err = tx.Exec(ctx, `UPDATE court_keys SET retired = $2, private = '' WHERE public <> $1 AND retired = 0`, newest, c.Now().UnixMilli())
		if err != nil || retired == 0 {
			return err
		}
		return c.keysChanged(ctx, tx, events.KeyRetired, "every key before "+newest)
	})
	if err != nil || c.KeyFile == "" {
		return retired, err
	}
	ring, err := c.Keys(ctx, c.DB)
	if err != nil {
		return retired, err
	}
	return retired, c.editKeyFile(func(lines []string) []string {
		return slices.DeleteFunc(lines, func(line string) bool {
			key, err := courtapi.ParseKey(c.KeyFile, line)
			if err != nil {
				return false
			}
			_, public, _ := key.AsCourtNamed(c.Origin) // the name has served before
			return slices.ContainsFunc(ring.from, func(k storedKey) bool { return k.retired && k.public == public })
		})
	})
}

func (c *Court) keysChanged(ctx context.Context, tx store.Tx, kind events.Kind, subject string) error {
	if err := c.Register.SignAgain(ctx, tx); err != nil {
		return err
	}
	return events.Add(ctx, tx, events.Event{Time: c.Now(), Kind: kind, Subject: subject})
}

// editKeyFile changes the lines of the Court's key file, each of which is one key.
func (c *Court) editKeyFile(edit func(lines []string) []string) error {
	data, err := files.Read(c.KeyFile, maxKeyFile)
	if err != nil {
		return err
	}
	lines := slices.Collect(strings.Lines(strings.TrimSpace(files.Text(data)) + "\n"))
	return files.Write(c.KeyFile, []byte(strings.Join(edit(lines), "")), 0o600)
}
