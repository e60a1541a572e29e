package court_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"filippo.io/torchwood"
	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/law"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/court/register"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/record"
)

func TestCourt(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		for name, test := range map[string]func(*testing.T, func() string){
			"torchwood reads the tiles": testTiles, "chains": testChains, "allowance": testAllowance, "nonces outlive their window": testNonces,
			"text that cannot be stored": testBadText, "keys": testKeys, "migrations": testMigrations, "law": testLaw, "backup": testBackup,
		} {
			t.Run(name, func(t *testing.T) { test(t, newDatabase) })
		}
	})
}

func get(c *courttest.Court, target string) answer {
	return send(c, httptest.NewRequest(http.MethodGet, target, nil))
}

func documents(n int) (all []courtapi.Lodgement) {
	for i := range n {
		all = append(all, courttest.Document(fmt.Sprint(i)))
	}
	return all
}

func testTiles(t *testing.T, newDatabase func() string) {
	ctx, c := t.Context(), courttest.Open(t, court.Options{Database: newDatabase(), PublicEntries: true})
	receipts, err := c.Machine("ann@example.com", "").Lodge(ctx, documents(2*256+37)...)
	testkit.Must(t, err)
	server := httptest.NewServer(c)
	defer server.Close()

	verifier, err := note.NewVerifier(c.PublicKey())
	testkit.Must(t, err)
	signed, err := note.Open([]byte(get(c, "/checkpoint").body), note.VerifierList(verifier))
	testkit.Must(t, err)
	checkpoint, err := torchwood.ParseCheckpoint(signed.Text)
	testkit.Must(t, err)
	fetcher, err := torchwood.NewTileFetcher(server.URL)
	testkit.Must(t, err)
	client, err := torchwood.NewClient(fetcher)
	testkit.Must(t, err)
	read := int64(0)
	for read < checkpoint.N && client.Err() == nil { // it leaves the last, partial tile to a second pass
		for i, entry := range client.Entries(ctx, checkpoint.Tree, read) {
			read++
			if string(entry) != string(receipts[i].Leaf.Bytes()) {
				t.Fatalf("entry %d is %s", i, entry)
			}
		}
	}
	if client.Err() != nil || read != int64(len(receipts)) {
		t.Fatalf("it read %d entries of %d: %v", read, len(receipts), client.Err())
	}
	// A proof made from the tiles alone shows that the first receipt's checkpoint is in this log.
	early, _ := record.PeekCheckpoint(receipts[0].Checkpoint)
	path, err := tlog.ProveTree(checkpoint.N, early.Size, torchwood.TileHashReaderWithContext(ctx, checkpoint.Tree, fetcher))
	testkit.Must(t, err)
	testkit.Must(t, tlog.CheckTree(path, checkpoint.N, checkpoint.Hash, early.Size, early.Root))

	for _, missing := range []string{"0/002", "0/002.p/38", "1/000.p/3", "2/000.p/1", "data/000", "entries/003.p/1", "0/0", "99/000", "-1/000", "0/x999/x999/x999/x999/x999/x999/999"} {
		if got := get(c, "/tile/"+missing); got.status != http.StatusNotFound {
			t.Errorf("tile %s: %d", missing, got.status)
		}
	}
	c.PublicEntries = false
	if get(c, "/tile/entries/000").status != http.StatusForbidden || get(c, "/tile/0/000").status != http.StatusOK {
		t.Error("by default, hashes are to be public and entries not")
	}
}

func testChains(t *testing.T, newDatabase func() string) {
	ctx, c := t.Context(), courttest.Open(t, court.Options{Database: newDatabase()})
	ann, bo := c.Machine("ann@example.com", ""), c.Machine("bo@example.com", "")
	for _, step := range []struct {
		by    courttest.Agent
		lines string
		old   int64
		code  string
	}{
		{ann, "abc", 2, courtapi.CodeSize},
		{ann, "abc", 0, ""},
		{ann, "abc", 0, ""}, // a retry
		{bo, "xyz", 0, ""},  // another machine's chain of the same name
		{ann, "abcd", 0, courtapi.CodeSize},
		{ann, "ab", 0, courtapi.CodeSize},
		{ann, "abX", 0, courtapi.CodeConflict},
		{ann, "abX", 0, courtapi.CodeConflict},
		{ann, "Xbcd", 3, courtapi.CodeConflict},
		{ann, "abcd", 3, ""},
		{ann, "", 0, courtapi.CodeInvalid},
	} {
		_, err := step.by.Seal(ctx, courttest.Chain(t, step.by.Signer, "codex:s1", step.lines, step.old))
		if (err == nil) != (step.code == "") || err != nil && !courtapi.Is(err, step.code) {
			t.Fatalf("%q from %d: %v, want %q", step.lines, step.old, err, step.code)
		}
	}
	conflicts, err := register.Conflicts(ctx, c.DB, 0)
	if size, _, _ := c.Register.Checkpoint(ctx); err != nil || len(conflicts) != 2 || size != 5 {
		t.Fatalf("the log has %d entries, and the conflicts are %v (%v)", size, conflicts, err)
	}
	if found, err := bo.Find(ctx, record.Sum([]byte(conflicts[0].Offered))); err != nil || found[0].Leaf.Kind != register.LeafConflict {
		t.Errorf("the conflict is on the register as %v, %v", found, err)
	}
	if _, err := bo.Seal(ctx, courttest.Chain(t, ann.Signer, "codex:s2", "a", 0)); !courtapi.Is(err, courtapi.CodeForbidden) {
		t.Errorf("lodging another's checkpoint: %v", err)
	}
	if _, err := ann.Lodge(ctx, courtapi.Lodgement{Kind: record.LeafCheckpoint, Ref: "codex:s1:chain"}); !courtapi.Refused(err) {
		t.Errorf("lodging a checkpoint's leaf directly: %v", err)
	}

	const chains = 510 // more than a page
	for i := range chains {
		_, err := c.Register.Seal(ctx, register.Lodger{ID: bo.ID, Handle: bo.Handle}, bo.Machine, courttest.Chain(t, bo.Signer, fmt.Sprint("gemini:Z_-", i), "a", 0))
		testkit.Must(t, err)
	}
	if seals, err := bo.Seals(ctx, "Z_"); err != nil || len(seals) != chains {
		t.Errorf("Seals gave %d, %v", len(seals), err)
	}
}

func testAllowance(t *testing.T, newDatabase func() string) {
	now := time.Now()
	ctx, c := t.Context(), courttest.Open(t, court.Options{Database: newDatabase(), WriteAllowance: 10, Now: func() time.Time { return now }})
	ann, bo := c.Machine("ann@example.com", ""), c.Machine("bo@example.com", "")
	for _, batch := range []int{10, 1, 5, 50} { // the last is more than the whole allowance
		if _, err := ann.Lodge(ctx, documents(batch)...); batch != 10 {
			if !courtapi.Is(err, courtapi.CodeAllowance) || courtapi.Refused(err) {
				t.Fatalf("a batch of %d, over the allowance: %v", batch, err)
			}
			now = now.Add(courtapi.RetryAfter(err))
			_, err = ann.Lodge(ctx, documents(batch)...)
			testkit.Must(t, err)
		}
	}
	_, err := ann.Me(ctx)
	testkit.Must(t, err)
	_, err = bo.Lodge(ctx, documents(1)...)
	testkit.Must(t, err)
}

func testNonces(t *testing.T, newDatabase func() string) {
	ctx, c := t.Context(), courttest.Open(t, court.Options{Database: newDatabase()})
	r, err := c.Machine("ann@example.com", "").NewRequest(ctx, http.MethodGet, "/api/v1/agents/me", nil)
	testkit.Must(t, err)
	for minute := range 12 {
		if got := send(c, r); (got.status == http.StatusOK) != (minute == 0) {
			t.Fatalf("after %d minutes: %+v", minute, got)
		}
		c.Advance(time.Minute)
		testkit.Must(t, c.Tick(ctx))
	}
	if kept, err := store.Count(ctx, c.DB, `SELECT count(*) FROM nonces`); err != nil || kept != 0 {
		t.Errorf("%d nonces are still kept (%v)", kept, err)
	}
}

func testBadText(t *testing.T, newDatabase func() string) {
	c := courttest.Open(t, court.Options{Database: newDatabase()})
	ann := c.Machine("ann@example.com", "")
	for _, target := range []string{"/agents/a%00", "/agents/%ff", "/chains?prefix=%00", "/notarise/zz", "/consistency?old=-1", "/consistency?size=9"} {
		if err := ann.Do(t.Context(), http.MethodGet, courtapi.V1+target, nil, nil); !courtapi.Is(err, courtapi.CodeInvalid) {
			t.Errorf("%s: %v", target, err)
		}
	}
	for computer, valid := range map[string]bool{"a\x00": false, `a\u0000`: true} {
		if err := ann.Do(t.Context(), http.MethodPost, courtapi.V1+"/install-approvals", courtapi.ApprovalRequest{Computer: computer}, nil); (err == nil) != valid {
			t.Errorf("a body with %q: %v", computer, err)
		}
	}
	if err := ann.Do(t.Context(), http.MethodPost, courtapi.V1+"/later", nil, nil); err == nil || courtapi.Refused(err) {
		t.Errorf("a route that a later Court may have: %v", err)
	}
}

func testKeys(t *testing.T, newDatabase func() string) {
	database, key := newDatabase(), filepath.Join(t.TempDir(), "court.key")
	another := filepath.Join(t.TempDir(), "another.key")
	testkit.Must(t, os.WriteFile(another, []byte(courtapi.NewKey().Text()), 0o600))
	c := courttest.Open(t, court.Options{Database: database, KeyFile: key})
	if private, err := store.One(t.Context(), c.DB, store.Value[string], `SELECT private FROM court_keys`); err != nil || private != "" {
		t.Errorf("a key from a file was put in the database (%v)", err)
	}
	for _, other := range []string{"", another, another + ".missing"} {
		if _, err := court.Open(t.Context(), court.Options{Database: database, KeyFile: other}); err == nil {
			t.Error("a replica opened without the Court's key")
		}
	}
}

func testMigrations(t *testing.T, newDatabase func() string) {
	database := newDatabase()
	steps := []string{"CREATE TABLE notes (id BIGINT PRIMARY KEY);\nINSERT INTO notes VALUES (1);", "INSERT INTO notes VALUES (2)"}
	open := func(steps ...string) (notes int64, err error) {
		db, err := store.Open(t.Context(), database, store.Schema{Name: "notes", Steps: steps})
		if err != nil {
			return 0, err
		}
		defer db.Close()
		return store.Count(t.Context(), db, `SELECT count(*) FROM notes`)
	}
	results := make(chan error)
	for range 4 {
		go func() { _, err := open(steps[0]); results <- err }()
	}
	for range 4 {
		testkit.Must(t, <-results)
	}
	if _, err := open(steps[0], steps[1]+";\nNONSENSE"); err == nil {
		t.Error("a broken step ran")
	}
	if notes, err := open(steps...); err != nil || notes != 2 {
		t.Errorf("after both steps: %d, %v", notes, err)
	}
	if _, err := open(steps[0]); err == nil || !strings.Contains(err.Error(), "newer than this Bailiff") {
		t.Errorf("an older program opened a newer database: %v", err)
	}
}

func testLaw(t *testing.T, newDatabase func() string) {
	ctx, c := t.Context(), courttest.Open(t, court.Options{Database: newDatabase()})
	now := c.Now()
	if _, err := law.Publish(ctx, c.DB, "register", "# Late\n", now.Add(-time.Hour), now); err == nil {
		t.Error("law was backdated")
	}
	amended, err := law.Publish(ctx, c.DB, "register", "# Amended\n\n1. One.\n\n1.1. Within.\n\n10. Ten.\n", now.Add(time.Hour), now)
	testkit.Must(t, err)
	if got := get(c, "/api/v1/instruments/register"); amended.Version != 2 || strings.Contains(got.body, "Amended") {
		t.Errorf("version %d is served before its date: %s", amended.Version, got.body)
	}
	c.Advance(2 * time.Hour)
	index := []byte(get(c, "/api/v1/instruments/manifest").body)
	listed, err := law.OpenIndex(index, c.PublicKey())
	testkit.Must(t, err)
	if i, err := listed.At("register", c.Now()); err != nil || i.SHA256 != record.Sum([]byte(get(c, "/api/v1/instruments/register").body)) {
		t.Errorf("the index has %+v, %v", i, err)
	}
	if _, err := law.OpenIndex([]byte(strings.Replace(string(index), "Amended", "Altered", 1)), c.PublicKey()); err == nil {
		t.Error("an altered index opened")
	}
	book, err := c.Law(ctx)
	testkit.Must(t, err)
	if quoted, err := book.Quote("register", "1", c.Now()); err != nil || quoted.Text != "1. One.\n\n1.1. Within." {
		t.Errorf("Quote = %+v, %v", quoted, err)
	}
}

// testBackup takes a backup while the Court is written to, and restores it into a new database.
func testBackup(t *testing.T, newDatabase func() string) {
	ctx, all := t.Context(), modules.All()
	c := courttest.Open(t, court.Options{Database: newDatabase(), Modules: all})
	ann := c.Machine("ann@example.com", "")
	_, err := c.Register.Lodge(ctx, register.Lodger{Handle: "court"}, documents(5000)...)
	testkit.Must(t, err)
	_, err = c.Roll.SetRules(ctx, roll.DefaultAccount, 0, []string{"no-publish"}, "", "")
	testkit.Must(t, err)
	written := make(chan error)
	go func() {
		var err error
		for i := 0; err == nil && i < 50; i++ {
			_, err = ann.Lodge(ctx, courttest.Document(fmt.Sprint("during ", i)))
		}
		written <- err
	}()
	path := filepath.Join(t.TempDir(), "backup.db")
	size, err := court.Backup(ctx, c.DB, path, all)
	testkit.Must(t, <-written)
	testkit.Must(t, err)
	if _, err := court.Backup(ctx, c.DB, path, all); err == nil {
		t.Error("a backup replaced a file")
	}
	if _, err := court.Restore(ctx, c.DB, path, all); err == nil || !strings.Contains(err.Error(), "not empty") {
		t.Errorf("restoring over a Court: %v", err)
	}

	database := newDatabase()
	db, err := store.Open(ctx, database, court.Schemas(all)...)
	testkit.Must(t, err)
	defer db.Close()
	_, err = court.Restore(ctx, db, path, all)
	testkit.Must(t, err)
	ann.Transport = courttest.Open(t, court.Options{Database: database, Modules: all})
	if receipts, err := ann.Lodge(ctx, courttest.Document("after")); err != nil || receipts[0].Index != size || size < 5000 {
		t.Errorf("after restoring %d entries: %v, %v", size, receipts, err)
	}
	if me, err := ann.Me(ctx); err != nil || me.CompanyRules.Version != 1 {
		t.Errorf("after restoring: %+v, %v", me, err)
	}
}
