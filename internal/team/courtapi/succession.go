package courtapi

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"bailiff/record"
)

// A Court keeps its name for life, and can change its key. A succession is a
// signed note that names one key and then the next, and that both have signed.
const successionHeading = "bailiff court key v1"

// SignSuccession returns the note by which one of a Court's keys passes to the next.
func SignSuccession(old, next note.Signer, oldKey, nextKey string) (string, error) {
	signed, err := note.Sign(&note.Note{Text: successionHeading + "\n" + oldKey + "\n" + nextKey + "\n"}, old, next)
	return string(signed), err
}

// Keys returns every key that the Court has had, oldest first, having checked
// that each passed to the next. So whoever trusts one of them can trust them all.
func (i Info) Keys() ([]string, error) {
	if _, err := note.NewVerifier(i.Key); err != nil {
		return nil, errors.New("it did not answer with a Court's key")
	}
	keys := []string{i.Key}
	for _, signed := range slices.Backward(i.Successions) {
		lines := strings.Split(signed, "\n")
		if len(lines) < 3 || lines[0] != successionHeading || lines[2] != keys[0] || Origin(lines[1]) != Origin(i.Key) ||
			!signedBy(signed, lines[1]) || !signedBy(signed, lines[2]) {
			return nil, errors.New("its earlier keys do not lead to the one that it has now")
		}
		keys = slices.Insert(keys, 0, lines[1])
	}
	return keys, nil
}

func signedBy(signed, key string) bool {
	verifier, err := note.NewVerifier(key)
	if err == nil {
		_, err = note.Open([]byte(signed), note.VerifierList(verifier))
	}
	return err == nil
}

// Keyring is the keys that a client trusts for one Court.
type Keyring interface {
	// Keys returns them, oldest first.
	Keys() []string
	// Update asks the Court whether the newest has passed to another.
	Update(context.Context) error
}

// Keys returns the Court's keys as the client knows them, oldest first.
func (c *Client) Keys() []string {
	if c.Keyring == nil {
		return []string{c.CourtKey}
	}
	return c.Keyring.Keys()
}

// WithNewestKey runs check on something that the Court has just signed, and
// runs it again if the key turns out to have been rotated. An earlier key is
// good only for what was stored, since it may have been stolen since.
func (c *Client) WithNewestKey(ctx context.Context, check func(key string) error) error {
	keys := c.Keys()
	err := check(keys[len(keys)-1])
	if !errors.Is(err, record.ErrUnknownKey) || c.Keyring == nil {
		return err
	}
	if updateErr := c.Keyring.Update(ctx); updateErr != nil {
		return errors.Join(err, updateErr)
	}
	keys = c.Keys()
	return check(keys[len(keys)-1])
}
