package court_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/note"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/record"
)

func TestRotatingTheKey(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		t.Run("in the database", func(t *testing.T) { testRotation(t, court.Options{Database: newDatabase()}) })
		t.Run("in a file", func(t *testing.T) {
			testRotation(t, court.Options{Database: newDatabase(), KeyFile: filepath.Join(t.TempDir(), "court.key")})
		})
	})
}

func testRotation(t *testing.T, o court.Options) {
	ctx, server, registrar := t.Context(), courttest.Open(t, o), courttest.Open(t, o)
	ann, first := server.Machine("ann@example.com", ""), server.PublicKey()
	lodge := func(text string) (record.Receipt, error) {
		receipts, err := ann.Lodge(ctx, courttest.Document(text))
		if err != nil {
			return record.Receipt{}, err
		}
		return receipts[0], nil
	}
	old, err := lodge("before")
	testkit.Must(t, err)

	second, err := registrar.RotateKey(ctx)
	testkit.Must(t, err)
	third, err := registrar.RotateKey(ctx)
	testkit.Must(t, err)
	// A machine that knows only the first key, as one of the first release does, goes on until that is retired.
	for _, text := range []string{"before", "during"} {
		receipt, err := lodge(text)
		testkit.Must(t, err)
		_, err = receipt.Verify(third)
		testkit.Must(t, err)
	}
	if retired, err := registrar.RetireKeys(ctx); err != nil || retired != 2 {
		t.Fatalf("%d keys were retired (%v)", retired, err)
	}
	if _, err := lodge("after"); !errors.Is(err, record.ErrUnknownKey) {
		t.Errorf("the first key still signs: %v", err)
	}

	var info courtapi.Info
	testkit.Must(t, ann.Do(ctx, http.MethodGet, courtapi.V1+"/court", nil, &info))
	keys, err := info.Keys()
	if err != nil || !slices.Equal(keys, []string{first, second, third}) {
		t.Fatalf("the Court's keys are %q (%v)", keys, err)
	}
	_, err = old.Verify(keys...)
	testkit.Must(t, err)
	_, err = court.Audit(ctx, courttest.Open(t, o).DB)
	testkit.Must(t, err)

	kept, err := store.All(ctx, server.DB, store.Value[string], `SELECT private FROM court_keys`)
	testkit.Must(t, err)
	inFile, _ := os.ReadFile(o.KeyFile)
	if n := strings.Count(strings.Join(kept, "")+string(inFile), "bailiff-private-key"); n != 1 {
		t.Errorf("%d private keys are kept", n)
	}
}

func TestASuccessionTakesBothKeys(t *testing.T) {
	var signers []note.Signer
	var keys []string
	for range 3 {
		signer, key, err := courtapi.NewKey().AsCourtNamed("bailiff/court/test")
		testkit.Must(t, err)
		signers, keys = append(signers, signer), append(keys, key)
	}
	pass := func(signer1, signer2, from, to int) string {
		signed, err := courtapi.SignSuccession(signers[signer1], signers[signer2], keys[from], keys[to])
		testkit.Must(t, err)
		return signed
	}
	for name, successions := range map[string][]string{
		"not signed by the old key": {pass(1, 2, 0, 2)},
		"not signed by the new key": {pass(0, 1, 0, 2)},
		"leading elsewhere":         {pass(0, 1, 0, 1)},
		"out of order":              {pass(1, 2, 1, 2), pass(0, 1, 0, 1)},
		"not a note":                {""},
	} {
		if got, err := (courtapi.Info{Key: keys[2], Successions: successions}).Keys(); err == nil {
			t.Errorf("a succession %s gives %q", name, got)
		}
	}
}
