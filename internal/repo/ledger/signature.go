package ledger

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha512"
	"encoding/hex"
	"sync"

	"filippo.io/edwards25519"
)

// domain keeps a ledger signature from meaning anything elsewhere.
const domain = "bailiff-ledger-v1\n"

// A canonical envelope ends with its signature and its time, both of fixed length.
const (
	sigMember  = len(`"sig":"",`) + 2*ed25519.SignatureSize
	timeMember = len(`"time":"2006-01-02T15:04:05.000Z"}`)
)

// message returns the bytes that a line's signature covers.
func message(line []byte) []byte {
	end := len(line) - timeMember
	return bytes.Join([][]byte{[]byte(domain), line[:end-sigMember], line[end:]}, nil)
}

// publicKey is a valid point.
type publicKey struct {
	bytes ed25519.PublicKey
	uses  int // how many signatures are about to be checked
	table func() *multiples
}

// parseKey refuses what crypto/ed25519 would accept: a second spelling of a
// point, and a point of small order, under which anyone can sign.
func parseKey(text string) (*publicKey, bool) {
	raw, _ := hex.DecodeString(text)
	a, err := new(edwards25519.Point).SetBytes(raw)
	if err != nil || !bytes.Equal(a.Bytes(), raw) || new(edwards25519.Point).MultByCofactor(a).Equal(edwards25519.NewIdentityPoint()) == 1 {
		return nil, false
	}
	return &publicKey{bytes: raw, table: sync.OnceValue(func() *multiples { return multiplesOf(a.Negate(a)) })}, true
}

// tableFrom is how many signatures make a key's table worth its 1.3 MB.
const tableFrom = 512

// verify checks that [S]B - [k]A encodes as R, exactly as crypto/ed25519 does.
// A ledger has few keys and many entries, so for a busy key both products are
// looked up byte by byte, which needs no doubling.
func (key *publicKey) verify(message, sig []byte) bool {
	if key.uses < tableFrom {
		return ed25519.Verify(key.bytes, message, sig)
	}
	r, s := sig[:32], sig[32:]
	if _, err := edwards25519.NewScalar().SetCanonicalBytes(s); err != nil {
		return false
	}
	digest := sha512.Sum512(bytes.Join([][]byte{r, key.bytes, message}, nil))
	k, _ := edwards25519.NewScalar().SetUniformBytes(digest[:]) // it needs only 64 bytes
	sum := edwards25519.NewIdentityPoint()
	baseTable().add(sum, s)
	key.table().add(sum, k.Bytes())
	return bytes.Equal(sum.Bytes(), r)
}

// multiples holds [b * 256^i]P at [i][b].
type multiples [32][256]edwards25519.Point

var baseTable = sync.OnceValue(func() *multiples { return multiplesOf(edwards25519.NewGeneratorPoint()) })

func multiplesOf(p *edwards25519.Point) *multiples {
	table, step := new(multiples), new(edwards25519.Point).Set(p)
	for i := range table {
		row := &table[i]
		row[0].Set(edwards25519.NewIdentityPoint())
		for b := 1; b < len(row); b++ {
			row[b].Add(&row[b-1], step)
		}
		step.Add(&row[255], step)
	}
	return table
}

// add adds [scalar]P to sum. The scalar is little-endian, and public.
func (m *multiples) add(sum *edwards25519.Point, scalar []byte) {
	for i, b := range scalar {
		sum.Add(sum, &m[i][b])
	}
}
