package ledger

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gowebpki/jcs"

	"bailiff/internal/testkit"
)

var (
	noon  = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	guess = Forecast{Claim: "the tests pass", P: 900, ResolvesBy: "2028-01-01T00:00:00.000Z"}
)

// court returns a ledger in which ann holds two keys and bob one.
func court(t testing.TB) (l *Ledger, ann, annAgain, bob Signer) {
	ann, annAgain, bob = Signer{"ann", pool()[0]}, Signer{"ann2", pool()[1]}, Signer{"bob", pool()[2]}
	l, err := New(ann, noon,
		Declaration{"ann", "ann", Powers(), pubkeyOf(ann.Private)},
		Declaration{"ann2", "ann", RolePowers(Member), pubkeyOf(annAgain.Private)},
		Declaration{"bob", "bob", RolePowers(Member), pubkeyOf(bob.Private)})
	testkit.Must(t, err)
	return l, ann, annAgain, bob
}

func add(t testing.TB, c *Chain, by Signer, body Body) *Entry {
	t.Helper()
	e, err := c.Append(by, noon, body)
	testkit.Must(t, err)
	return e
}

func refused(t *testing.T, c *Chain, by Signer, body Body, want Reason) {
	t.Helper()
	if _, err := c.Append(by, noon, body); err == nil || !strings.Contains(err.Error(), "("+string(want)+")") {
		t.Errorf("%+v: got %v, want %s", body, err, want)
	}
}

func TestNobodyJudgesTheirOwnWork(t *testing.T) {
	l, ann, annAgain, bob := court(t)
	forecast := add(t, l.NewChain(), ann, guess).Hash
	work := add(t, l.NewChain(), ann, Work{Commit: strings.Repeat("a", 40), Subject: "b", Summary: "c"}).Hash
	refused(t, l.NewChain(), annAgain, Resolution{forecast, 1, "seen"}, SelfJudged)
	refused(t, l.NewChain(), annAgain, Void{forecast, "unseen"}, SelfJudged)
	refused(t, l.NewChain(), annAgain, Review{Work: work, Verdict: Accept}, SelfJudged)
	refused(t, l.NewChain(), ann, Approval{Work: work}, SelfJudged)
	refused(t, l.NewChain(), bob, Review{Work: forecast, Verdict: Accept}, UnknownRef)
	refused(t, l.NewChain(), bob, Review{Work: work, Verdict: Block}, Schema)
	chain := l.NewChain()
	add(t, chain, bob, Resolution{forecast, 1, "seen"})
	refused(t, chain, bob, Resolution{forecast, 0, "seen again"}, AlreadyResolved)
}

func TestKeys(t *testing.T) {
	for name, d := range map[string]Declaration{
		"small order":     {"cy", "cy", nil, orderEight},
		"second spelling": {"cy", "cy", nil, "f0" + strings.Repeat("ff", 30) + "7f"},
		"another's key":   {"cy", "cy", nil, pubkeyOf(pool()[2])},
		"new principal":   {"bob", "cy", nil, pubkeyOf(pool()[2])},
		"last holder":     {"ann", "ann", nil, pubkeyOf(pool()[0])},
	} {
		t.Run(name, func(t *testing.T) {
			l, ann, _, _ := court(t)
			refused(t, l.KeyChain(), ann, d, BadKey)
		})
	}
	l, ann, _, bob := court(t)
	add(t, l.NewChain(), bob, guess)
	add(t, l.KeyChain(), ann, Declaration{"bob", "bob", nil, pubkeyOf(bob.Private)})
	if r := verify(l.Files); !r.OK || r.Entries != 3 {
		t.Errorf("revoking a key spoilt what it had signed: %v", r.Failure)
	}
	refused(t, l.NewChain(), bob, guess, NoPower)
	refused(t, l.NewChain(), Signer{"ann", bob.Private}, guess, BadSignature)
}

func TestEveryByteIsCovered(t *testing.T) {
	l, ann, _, _ := court(t)
	chain := l.NewChain()
	add(t, chain, ann, Wish{"a <b> \u2028 é\n"})
	add(t, chain, ann, guess)
	for i := range chain.Bytes() {
		files := maps.Clone(l.Files)
		files[chain.Name] = bytes.Clone(chain.Bytes())
		files[chain.Name][i] ^= 1
		if verify(files).OK {
			t.Fatalf("byte %d can be changed", i)
		}
	}
}

func TestBranchesMergeWithoutConflict(t *testing.T) {
	l, ann, _, bob := court(t)
	forecast, merged := add(t, l.NewChain(), ann, guess), Files{}
	for outcome := range 2 {
		branch, err := Check(maps.Clone(l.Files))
		testkit.Must(t, err)
		add(t, branch.NewChain(), bob, Resolution{forecast.Hash, outcome, "seen"})
		maps.Copy(merged, branch.Files)
	}
	if r := verify(merged); !r.OK || r.Entries != 4 {
		t.Fatalf("got %d entries, %v", r.Entries, r.Failure)
	}
}

func TestRecord(t *testing.T) {
	root, ring := t.TempDir(), Keyring{t.TempDir()}
	verdict := JudgeVerdict{Judge: "sha256:ab", Type: "fit", Result: "FIT with ghp_" + strings.Repeat("a1B2", 9)}
	if _, err := Record(root, ring, Judge, noon, verdict); !errors.Is(err, ErrMissing) {
		t.Fatal(err)
	}
	_, err := Init(root, ring, "ann", noon)
	testkit.Must(t, err)
	_, err = Record(root, ring, Judge, noon.Add(-time.Hour), verdict)
	testkit.Must(t, err)
	l, err := Open(root)
	testkit.Must(t, err)
	if got := All[JudgeVerdict](l); len(got) != 1 || got[0].Entry != l.Entries[1] || strings.Contains(got[0].Says.Result, "a1B2a1B2") {
		t.Fatalf("got %+v", got)
	}
}

func TestVersionOneOpens(t *testing.T) {
	files, err := ReadFolder("testdata/v1")
	testkit.Must(t, err)
	l, err := Check(files)
	testkit.Must(t, err)
	if len(All[Review](l)) == 0 || len(All[Resolution](l)) == 0 {
		t.Fatal("the fixture's entries were not read")
	}
	files[KeyFile] = bytes.Replace(files[KeyFile], []byte(`"version":1`), []byte(`"version":2`), 1)
	if r := verify(files); reasonOf(r) != NewerVersion || !strings.Contains(r.Detail, "update Bailiff") {
		t.Fatalf("got %v", r.Failure)
	}
}

func TestTablesVerifyAsTheStandardLibraryDoes(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	for _, private := range []ed25519.PrivateKey{pool()[0], twisted(pool()[1])} {
		key, _ := parseKey(pubkeyOf(private))
		key.uses = tableFrom
		for i := range 600 {
			text := []byte{byte(i), byte(i >> 8)}
			sig := ed25519.Sign(private, text)
			if i%2 == 0 {
				sig[random.IntN(64)] ^= 1 << random.IntN(8)
			}
			got := key.verify(text, sig)
			if got != ed25519.Verify(key.bytes, text, sig) {
				t.Fatalf("%x under %x: got %v", sig, key.bytes, got)
			}
			if got {
				accepted++
			}
		}
	}
	if accepted <= 300 || accepted > 400 {
		t.Fatalf("%d were accepted, want the 300 sound ones and an eighth of 300 more", accepted)
	}
}

// Whatever parses is its own canonical form, by another implementation of RFC 8785.
func FuzzParseLine(f *testing.F) {
	for _, text := range oddJSON {
		f.Add([]byte(`[` + text + `]`))
	}
	for _, text := range oddBytes {
		f.Add([]byte(`{"a":"` + text + `"}`))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		if _, reason := parseLine(line); reason == "" {
			wrapped := []byte("[" + string(line) + "]")
			if again, err := jcs.Transform(wrapped); err != nil || !bytes.Equal(again, wrapped) {
				t.Fatalf("%q parsed, but its canonical form is %q (%v)", line, again, err)
			}
		}
	})
}

// BenchmarkVerify reads and checks 20,000 entries in 2,000 files, signed by three keys.
func BenchmarkVerify(b *testing.B) {
	l, ann, annAgain, bob := court(b)
	for i := range 2000 {
		chain := l.NewChain()
		for range 5 {
			add(b, chain, bob, Resolution{add(b, chain, []Signer{ann, annAgain}[i%2], guess).Hash, 1, "the pins were green on the first run"})
		}
	}
	root := b.TempDir()
	for name, data := range l.Files {
		testkit.WriteFiles(b, filepath.Join(root, Dir), map[string]string{name: string(data)})
	}
	for b.Loop() {
		_, err := Open(root)
		testkit.Must(b, err)
	}
	b.ReportMetric(float64(b.N*len(l.Entries))/b.Elapsed().Seconds(), "entries/s")
}
