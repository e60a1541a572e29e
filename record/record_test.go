package record

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/transparency-dev/merkle/proof"
	"github.com/transparency-dev/merkle/rfc6962"
	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func chainFile(t *testing.T) *os.File {
	f := must(os.Create(filepath.Join(t.TempDir(), "chain.jsonl")))
	t.Cleanup(func() { _ = f.Close() })
	return f
}

// chain returns n lines, each with its newline, whose bodies mention word.
func chain(t *testing.T, n int, word string) []string {
	f := chainFile(t)
	for i := range n {
		must(Append(f, noon, Draft{"call", fmt.Appendf(nil, `{"note":"%s %d"}`, word, i)}))
	}
	return slices.Collect(strings.Lines(string(must(os.ReadFile(f.Name())))))
}

func verify(lines []string, seals ...Sealed) (Verified, error) {
	return Verify(strings.NewReader(strings.Join(lines, "")), seals...)
}

func sealOf(lines []string) Sealed {
	v := must(verify(lines))
	last := must(Parse([]byte(strings.TrimSpace(lines[len(lines)-1]))))
	return Sealed{Checkpoint{"o", v.Seq, must(v.Tree.Root(v.Seq))}, last.Prev}
}

func wantBroken(t *testing.T, what string, err error, line int, says string) {
	t.Helper()
	broken, ok := errors.AsType[*BrokenError](err)
	if !ok || broken.Line != int64(line) || !strings.Contains(broken.Problem, says) {
		t.Errorf("%s: got %v, want line %d and %q", what, err, line, says)
	}
}

func TestEveryChangedByteIsNamed(t *testing.T) {
	lines := chain(t, 5, "a")
	seal := sealOf(lines)
	for n, line := range lines {
		for at := range len(line) - 1 {
			edited := slices.Clone(lines)
			edited[n] = line[:at] + string(line[at]^1) + line[at+1:]
			_, err := verify(edited, seal)
			wantBroken(t, edited[n], err, n+1, fmt.Sprintf("line %d ", n+1))
		}
	}
}

func TestRemovalReorderingAndRewriting(t *testing.T) {
	lines := chain(t, 8, "a")
	seals := []Sealed{sealOf(lines[:3]), sealOf(lines)}
	for n := range lines {
		_, err := verify(slices.Delete(slices.Clone(lines), n, n+1), seals...)
		wantBroken(t, "removal", err, n+1, "")
		for other := n + 1; other < len(lines); other++ {
			swapped := slices.Clone(lines)
			swapped[n], swapped[other] = swapped[other], swapped[n]
			_, err := verify(swapped, seals...)
			wantBroken(t, "swap", err, n+1, "moved")
		}
	}
	_, err := verify(lines[:5], seals...)
	wantBroken(t, "cut", err, 6, "cut off")
	_, err = verify(nil, seals...)
	wantBroken(t, "deleted", err, 1, "deleted")
	_, err = verify(chain(t, 8, "b"), seals...)
	wantBroken(t, "fresh hashes", err, 1, "rewritten")

	if v, err := verify(lines, seals[0]); err != nil || v.Seq != 8 || v.Sealed != 3 {
		t.Errorf("got %+v, %v; want 3 of 8 lines sealed", v.Head, err)
	}
}

func TestTornLineIsRepairedAndNoted(t *testing.T) {
	for _, torn := range []string{"{", `{"seq":3,"prev":"` + strings.Repeat("x", 9000)} {
		f := chainFile(t)
		must(f.WriteString(strings.Join(chain(t, 2, "a"), "") + torn))
		head := must(Append(f, noon, Draft{"call", []byte("{}")}))
		data := must(os.ReadFile(f.Name()))
		v, err := Verify(bytes.NewReader(data))
		if err != nil || v.Head != head || head.Seq != 4 || head.Offset != int64(len(data)) {
			t.Errorf("got %+v, %v; want %+v", v.Head, err, head)
		}
		if !bytes.Contains(data, fmt.Appendf(nil, `"kind":"repair","body":{"bytes":%d,`, len(torn))) {
			t.Errorf("no repair line in\n%s", data)
		}
	}
}

func TestRecordingGoesOnAfterDamage(t *testing.T) {
	f := chainFile(t)
	must(f.WriteString(strings.Join(chain(t, 2, "a"), "") + "nonsense\n"))
	if head := must(Append(f, noon, Draft{"call", []byte("{}")})); head.Seq != 4 {
		t.Errorf("appended line %d, want 4", head.Seq)
	}
	_, err := Verify(bytes.NewReader(must(os.ReadFile(f.Name()))))
	wantBroken(t, "damage", err, 3, "not a record line")
}

func TestAppendRefusesWhatCouldNotBeRead(t *testing.T) {
	huge := `{"a":"` + strings.Repeat("x", MaxLine) + `"}`
	for _, d := range []Draft{{`a"b`, []byte("{}")}, {"call", []byte("{\n}")}, {"call", []byte("[]")}, {"call", []byte(huge)}} {
		if _, err := Append(chainFile(t), noon, d); err == nil {
			t.Errorf("%s %.20s was appended", d.Kind, d.Body)
		}
	}
}

func raw[P ~[]tlog.Hash](p P) (hashes [][]byte) {
	for _, h := range p {
		hashes = append(hashes, h[:])
	}
	return hashes
}

// Every proof of every small tree is put to an implementation that is not ours.
func TestProofsSatisfyAnotherImplementation(t *testing.T) {
	lines, hasher := chain(t, 33, "a"), rfc6962.DefaultHasher
	for size := int64(1); size <= 33; size++ {
		whole := must(verify(lines[:size])).Tree
		root := must(whole.Root(size))
		for n := int64(1); n <= size; n++ {
			leaf := hasher.HashLeaf([]byte(strings.TrimSpace(lines[n-1])))
			if err := proof.VerifyInclusion(hasher, uint64(n-1), uint64(size), leaf, raw(must(whole.ProveLine(size, n))), root[:]); err != nil {
				t.Fatalf("line %d of %d: %v", n, size, err)
			}
			old := must(verify(lines[:n]))
			oldRoot := must(old.Tree.Root(n))
			resumed := must(VerifyFrom(strings.NewReader(strings.Join(lines[n:size], "")), old.Head, must(Resume(n, must(old.Tree.Edge())))))
			growth := must(resumed.Tree.ProveGrowth(size, n))
			if err := proof.VerifyConsistency(hasher, uint64(n), uint64(size), raw(growth), oldRoot[:], root[:]); err != nil || must(resumed.Tree.Root(size)) != root {
				t.Fatalf("%d to %d: %v", n, size, err)
			}
		}
	}
}

func key(name string) (note.Signer, string) {
	private, public, _ := note.GenerateKey(rand.Reader, name)
	return must(note.NewSigner(private)), public
}

func bundle(t *testing.T) Bundle {
	lines := chain(t, 7, "a")
	agent, agentKey := key("agent")
	court, courtKey := key("court")
	signed := must(sealOf(lines).Sign(agent))
	leaf := Leaf{Version, "agent", LeafCheckpoint, "codex:1:chain", Sum([]byte(signed)), noon}
	register := must(Checkpoint{"court", 1, tlog.RecordHash(leaf.Bytes())}.Sign(court))
	return Bundle{
		Version: Version, CourtKey: courtKey,
		Lines: []Proof{{strings.TrimSpace(lines[2]), must(must(verify(lines)).Tree.ProveLine(7, 3))}},
		Seal:  Seal{Checkpoint: signed, Key: agentKey, Receipt: &Receipt{Leaf: leaf, Checkpoint: register}},
	}
}

func TestBundle(t *testing.T) {
	sound := bundle(t)
	_, stranger := key("court")
	for name, damage := range map[string]func(*Bundle){
		"":               func(*Bundle) {},
		"line":           func(b *Bundle) { b.Lines[0].Line = strings.Replace(b.Lines[0].Line, "a 2", "a 3", 1) },
		"path":           func(b *Bundle) { b.Lines[0].Path[0][0]++ },
		"no lines":       func(b *Bundle) { b.Lines = nil },
		"no receipt":     func(b *Bundle) { b.Seal.Receipt = nil },
		"backdated":      func(b *Bundle) { b.Seal.Receipt.Leaf.Time = noon.Add(-time.Hour) },
		"another court":  func(b *Bundle) { b.CourtKey = stranger },
		"another signer": func(b *Bundle) { b.Seal.Key = stranger },
		"another seal":   func(b *Bundle) { other := bundle(t).Seal; b.Seal.Checkpoint, b.Seal.Key = other.Checkpoint, other.Key },
		"newer":          func(b *Bundle) { b.Version++ },
	} {
		var b Bundle
		if err := json.Unmarshal(must(json.Marshal(sound)), &b); err != nil {
			t.Fatal(err)
		}
		damage(&b)
		if _, _, err := b.Verify(b.CourtKey); (err == nil) != (name == "") {
			t.Errorf("damage %q: got %v", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(Line{1, Hash{}, noon, "start", []byte(`{"a":1}`)}.AppendTo(nil))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if line, err := Parse(raw); err == nil && !bytes.Equal(line.AppendTo(nil), raw) {
			t.Errorf("%q is a second spelling of %q", raw, line.AppendTo(nil))
		}
	})
}

func FuzzPeekCheckpoint(f *testing.F) {
	f.Add(Checkpoint{Origin: "o", Size: 3}.String() + "\n— k AAAA\n")
	f.Fuzz(func(t *testing.T, signed string) {
		if c, err := PeekCheckpoint(signed); err == nil && !strings.HasPrefix(signed+"\n", c.String()) {
			t.Errorf("%q is a second spelling of %q", signed, c)
		}
	})
}
