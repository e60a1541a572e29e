package register_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/transparency-dev/merkle/compact"
	"github.com/transparency-dev/merkle/proof"
	"github.com/transparency-dev/merkle/rfc6962"
	"golang.org/x/mod/sumdb/tlog"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/register"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/record"
)

var codex = register.Lodger{ID: 1, Handle: "ann-codex"}

func document(n int64) courtapi.Lodgement {
	ref := fmt.Sprintf("codex:01a2d4f5-6b7c-4d8e-9f01-%012d:report", n)
	return courtapi.Lodgement{Kind: "delivery", Ref: ref, SHA256: record.Sum([]byte(ref))}
}

func plainHashes(hashes []tlog.Hash) (plain [][]byte) {
	for _, h := range hashes {
		plain = append(plain, h[:])
	}
	return plain
}

func TestRegister(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		for name, test := range map[string]func(*testing.T, string){
			"another implementation checks every proof": testProofsIndependently,
			"replicas share one log":                    testReplicas,
			"audit finds any change":                    testAudit,
			"a refused transaction adds nothing":        testRollback,
			"old and new leaves are both found":         testFindingAcrossTheMove,
		} {
			t.Run(name, func(t *testing.T) { test(t, newDatabase()) })
		}
	})
}

func testFindingAcrossTheMove(t *testing.T, database string) {
	c := courttest.Open(t, court.Options{Database: database})
	const size = 1<<15 + 2 // the last is lodged after the others have moved to the large table
	batch := make([]courtapi.Lodgement, size)
	for n := range batch {
		batch[n] = document(int64(n))
	}
	for _, part := range [][]courtapi.Lodgement{batch[:1], batch[1 : size-1], batch[size-1:]} {
		_, err := c.Register.Lodge(t.Context(), codex, part...)
		testkit.Must(t, err)
	}
	for _, n := range []int64{0, 1, size - 2, size - 1} {
		again, err := c.Register.Lodge(t.Context(), codex, batch[n])
		testkit.Must(t, err)
		found, err := c.Register.Find(t.Context(), batch[n].SHA256)
		if err != nil || len(found) != 1 || found[0].Index != n || again[0].Index != n {
			t.Errorf("leaf %d: lodged again at %d, and found %v, %v", n, again[0].Index, found, err)
		}
	}
}

func testProofsIndependently(t *testing.T, database string) {
	c := courttest.Open(t, court.Options{Database: database})
	hasher, random := rfc6962.DefaultHasher, rand.New(rand.NewPCG(1, 2))
	theirs := (&compact.RangeFactory{Hash: hasher.HashChildren}).NewEmptyRange(0)
	var roots []record.Checkpoint
	for size := int64(0); size < 300; {
		// Some of each batch is new, some was lodged before, and some is there twice.
		batch := []courtapi.Lodgement{document(size), document(random.Int64N(size + 1))}
		for range random.IntN(20) {
			size++
			batch = append(batch, document(size))
		}
		size++
		receipts, err := c.Register.Lodge(t.Context(), codex, batch...)
		testkit.Must(t, err)
		checkpoint, err := record.OpenCheckpoint(receipts[0].Checkpoint, c.PublicKey())
		testkit.Must(t, err)
		for i, r := range receipts {
			leaf := hasher.HashLeaf(r.Leaf.Bytes())
			testkit.Must(t, proof.VerifyInclusion(hasher, uint64(r.Index), uint64(checkpoint.Size), leaf, plainHashes(r.Proof), checkpoint.Root[:]))
			if batch[i] != document(r.Index) || r.Leaf.SHA256 != batch[i].SHA256 {
				t.Fatalf("%s was given entry %d", batch[i].Ref, r.Index)
			} else if uint64(r.Index) == theirs.End() {
				testkit.Must(t, theirs.Append(leaf, nil))
			}
		}
		if root, err := theirs.GetRootHash(nil); err != nil || checkpoint.Size != size || tlog.Hash(root) != checkpoint.Root {
			t.Fatalf("at size %d, the checkpoint is %v and their root %x (%v)", size, checkpoint, root, err)
		}
		roots = append(roots, checkpoint)
	}
	for i, old := range roots {
		for _, later := range roots[i:] {
			path, err := c.Register.Consistency(t.Context(), old.Size, later.Size)
			testkit.Must(t, err)
			testkit.Must(t, proof.VerifyConsistency(hasher, uint64(old.Size), uint64(later.Size), plainHashes(path), old.Root[:], later.Root[:]))
		}
	}
}

func testReplicas(t *testing.T, database string) {
	replicas := []*courttest.Court{courttest.Open(t, court.Options{Database: database}), courttest.Open(t, court.Options{Database: database})}
	const documents = 100
	var all sync.WaitGroup
	var indexes [2][documents]int64
	for i := range 2 * documents {
		all.Go(func() {
			receipts, err := replicas[i%2].Register.Lodge(t.Context(), codex, document(int64(i/2)))
			if err == nil {
				indexes[i%2][i/2] = receipts[0].Index
				_, err = receipts[0].Verify(replicas[0].PublicKey())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if size, err := court.Audit(t.Context(), replicas[0].DB); err != nil || size != documents || indexes[0] != indexes[1] {
		t.Errorf("the log has %d entries (%v), and the replicas gave %v", size, err, indexes)
	}
	// The same hash from another agent is another fact.
	_, err := replicas[0].Register.Lodge(t.Context(), register.Lodger{ID: 2, Handle: "bo-codex"}, document(7))
	testkit.Must(t, err)
	if found, err := replicas[1].Register.Find(t.Context(), document(7).SHA256); err != nil || len(found) != 2 {
		t.Errorf("Find = %v, %v", found, err)
	}
}

func testAudit(t *testing.T, database string) {
	c := courttest.Open(t, court.Options{Database: database})
	for n := range int64(9) {
		_, err := c.Register.Lodge(t.Context(), codex, document(n))
		testkit.Must(t, err)
	}
	for _, change := range []string{
		`UPDATE leaves SET agent = 'bo' WHERE position = 3`, `UPDATE leaves SET at = at + 1 WHERE position = 8`,
		`UPDATE leaves SET hashes = sha256 WHERE position = 7`, `DELETE FROM leaves WHERE position = 0`, `DELETE FROM leaves WHERE position = 8`,
		`UPDATE register_head SET size = 5`, `DELETE FROM register_head`,
	} {
		err := c.DB.Write(t.Context(), func(tx store.Tx) error {
			_, err := tx.Exec(t.Context(), change)
			testkit.Must(t, err)
			_, err = court.Audit(t.Context(), tx)
			return err
		})
		if err == nil {
			t.Fatalf("the audit missed: %s", change)
		}
	}
	if size, err := court.Audit(t.Context(), c.DB); err != nil || size != 9 {
		t.Errorf("Audit = %d, %v", size, err)
	}
}

func testRollback(t *testing.T, database string) {
	c := courttest.Open(t, court.Options{Database: database})
	for _, ref := range []string{"", "a b", `a"b`, "é", strings.Repeat("x", record.MaxName+1)} {
		if _, err := c.Register.Lodge(t.Context(), codex, document(1), courtapi.Lodgement{Kind: "order", Ref: ref}); !courtapi.Is(err, courtapi.CodeInvalid) {
			t.Errorf("the ref %.20q gave %v", ref, err)
		}
	}
	_ = c.DB.Write(t.Context(), func(tx store.Tx) error {
		_, err := c.Register.LodgeIn(t.Context(), tx, codex, document(1))
		testkit.Must(t, err)
		return store.ErrNoRows
	})
	if receipts, err := c.Register.Lodge(t.Context(), codex, document(2)); err != nil || receipts[0].Index != 0 {
		t.Errorf("the first entry is %v, %v", receipts, err)
	}
}
