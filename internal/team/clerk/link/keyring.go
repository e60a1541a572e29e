package link

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"bailiff/internal/team/courtapi"
)

// keyring is the joined Court's keys. It implements courtapi.Keyring.
type keyring struct{ *Link }

func (k keyring) Keys() []string {
	k.rekeying.Lock()
	defer k.rekeying.Unlock()
	return k.state.Joined.AllKeys()
}

// Update takes up a new key only if the newest that the machine trusts has passed to it.
func (k keyring) Update(ctx context.Context) error {
	k.rekeying.Lock()
	defer k.rekeying.Unlock()
	m := k.state.Joined
	_, keys, err := k.askKeys(ctx, m.URL)
	switch {
	case err != nil || slices.Equal(keys, m.AllKeys()):
		return err
	case !slices.Contains(keys, m.NewestKey()):
		return wrongKey(m.URL, keys[len(keys)-1], m.NewestKey())
	}
	return k.amend(func(m *Membership) { m.Keys = keys })
}

// askKeys returns what the Court at an address says of itself, and its keys, oldest first.
func (l *Link) askKeys(ctx context.Context, url string) (info courtapi.Info, keys []string, err error) {
	client := courtapi.Client{URL: url, Transport: l.transport}
	if err := client.Do(ctx, http.MethodGet, courtapi.V1+"/court", nil, &info); err != nil {
		return info, nil, err
	}
	if keys, err = info.Keys(); err != nil {
		return info, nil, fmt.Errorf("%s: %w", url, err)
	}
	return info, keys, nil
}

func wrongKey(url, has, expected string) error {
	return fmt.Errorf("the Court at %s has the key %s, and not the expected %s: "+
		"if its Registrar confirms the new one, pass it to `bailiff join` as --court-key",
		url, has, expected)
}
