package attest

import (
	"crypto/ed25519"
	"encoding/json"
	"testing"

	"bailiff/internal/repo/branch"
	"bailiff/record"
)

// Anyone can sign a statement. Without a register's receipt for the key, none verifies, whatever it says.
func FuzzVerify(f *testing.F) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public, _ := key.Public().(ed25519.PublicKey)
	p := predicate{Proofs: []record.Bundle{{}}}
	p.Key, _ = toPEM(public)
	p.Receipt.Leaf.SHA256, p.Receipt.Leaf.Ref = record.Sum([]byte(p.Key)), refOf("")
	seed, err := json.Marshal(statement{statementType, []subject{{"tree", p.digests()}}, PredicateType, p})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, payload []byte) {
		e := Envelope{PayloadType: PayloadType, Payload: payload}
		e.Signatures = []Signature{{Sig: ed25519.Sign(key, e.signed())}}
		if v, err := Verify(e, branch.Files{}, nil); err == nil {
			t.Errorf("it verifies: %+v", v)
		}
	})
}
