// Package ledger is a repository's signed log: one file that declares keys,
// and one chain file for each run. docs/reference/ledger.md is the specification.
//
// [Open] and [Check] return only a ledger that verifies, and [All] reads its
// entries by kind. [Record] adds to a work tree's ledger, and a [Chain] to one
// in memory. Nothing is written that the checker would refuse.
package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/record"
)

const (
	// Version is the format that this package writes.
	Version = 1
	// Dir is the ledger's folder in a repository.
	Dir = ".assize/ledger"
	// KeyFile is the chain that declares keys.
	KeyFile = "keys.jsonl"

	maxFile = 1 << 30
)

// ErrMissing reports a repository that keeps no ledger.
var ErrMissing = errors.New("this repository has no ledger: run `bailiff ledger init`")

// Files is the content of a ledger's folder, by name.
type Files map[string][]byte

// IsFile reports whether a name in the ledger's folder is part of the ledger.
func IsFile(name string) bool { return strings.HasSuffix(name, ".jsonl") }

// Holds reports whether a path in a repository is one of its ledger's files.
func Holds(name string) bool { return path.Dir(name) == Dir && IsFile(name) }

// Entry is one verified line.
type Entry struct {
	record.Line
	Hash      record.Hash `json:"hash"`
	File      string      `json:"file"`
	By        string      `json:"by"`
	Principal string      `json:"principal"`
	Pubkey    string      `json:"-"`
	Raw       []byte      `json:"-"`
}

// ID is the start of the entry's hash, by which people name it.
func (e *Entry) ID() string { return Short(e.Hash) }

// Short is the ID of the entry that has this hash.
func Short(hash record.Hash) string { return hash.String()[:12] }

// Summary is the entry's body on one line, for a person.
func (e *Entry) Summary() string {
	value, _ := parseLine(e.Body)
	var parts []string
	for _, m := range schema().kinds[e.Kind] {
		if member, present := as[map[string]any](value)[m.name]; present {
			parts = append(parts, m.name+": "+brief(member))
		}
	}
	return strings.Join(parts, "; ")
}

// brief words a member of a body. An object that has an id is shown as that.
func brief(member any) string {
	var parts []string
	switch v := member.(type) {
	case []any:
		for _, item := range v {
			parts = append(parts, brief(item))
		}
	case map[string]any:
		if id, ok := v["id"]; ok {
			return brief(id)
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, key+"="+brief(v[key]))
		}
		return "(" + strings.Join(parts, " ") + ")"
	default:
		text := fmt.Sprint(v)
		if isHex(text, 64) || isHex(text, 40) {
			return text[:12]
		}
		return text
	}
	return strings.Join(parts, ", ")
}

// fileName is the name of a run file that starts with e.
func (e *Entry) fileName() string {
	return e.Time.Format(time.DateOnly) + "-" + e.Hash.String()[:16] + ".jsonl"
}

// Ledger is a verified ledger.
type Ledger struct {
	Files   Files
	Entries []*Entry // oldest first; entries of one instant are in file order

	byHash   map[record.Hash]*Entry
	byKind   map[string][]*Entry
	keys     keyTable
	lastKey  *candidate
	resolved map[resolvedIn]bool
}

func newLedger(files Files) *Ledger {
	return &Ledger{
		Files: files, byHash: map[record.Hash]*Entry{}, byKind: map[string][]*Entry{}, resolved: map[resolvedIn]bool{},
		keys: keyTable{history: map[string][]declared{}, owners: map[string]string{}},
	}
}

// ReadFolder reads a ledger's files without checking them.
func ReadFolder(dir string) (Files, error) {
	names, err := os.ReadDir(dir)
	content := Files{}
	for _, name := range names {
		if err == nil && IsFile(name.Name()) {
			content[name.Name()] = nil
			if name.Type().IsRegular() {
				content[name.Name()], err = files.Read(filepath.Join(dir, name.Name()), maxFile)
			}
		}
	}
	return content, err
}

// Open reads and verifies the ledger of the work tree at root.
func Open(root string) (*Ledger, error) {
	content, err := ReadFolder(filepath.Join(root, Dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrMissing
	} else if err != nil {
		return nil, err
	}
	l, err := Check(content)
	if err != nil {
		return nil, fmt.Errorf("the ledger does not verify: %w", err)
	}
	return l, nil
}

// Of is an entry with its body read.
type Of[B Body] struct {
	*Entry
	Says B
}

func decode[B Body](e *Entry) (body B) {
	_ = json.Unmarshal(e.Body, &body) // the schema has tested it; a figure that is not text is left out
	return body
}

// All returns the entries of one kind, oldest first.
func All[B Body](l *Ledger) []Of[B] {
	var zero B
	entries := l.byKind[zero.Kind()]
	all := make([]Of[B], len(entries))
	for i, e := range entries {
		all[i] = Of[B]{e, decode[B](e)}
	}
	return all
}

// Get returns the entry that a verified reference names.
func Get[B Body](l *Ledger, hash record.Hash) Of[B] {
	e := l.byHash[hash]
	return Of[B]{e, decode[B](e)}
}

// Has reports whether the ledger holds the entry with this hash.
func (l *Ledger) Has(hash record.Hash) bool { return l.byHash[hash] != nil }

// Find returns the one entry of a kind whose hash starts with prefix.
func Find[B Body](l *Ledger, prefix string) (Of[B], error) {
	var zero B
	found := slices.DeleteFunc(All[B](l), func(e Of[B]) bool {
		return prefix == "" || !strings.HasPrefix(e.Hash.String(), strings.ToLower(prefix))
	})
	switch len(found) {
	case 0:
		return Of[B]{}, fmt.Errorf("the ledger has no %s %q: `bailiff ledger log --kind %[1]s` lists them", zero.Kind(), prefix)
	case 1:
		return found[0], nil
	}
	return Of[B]{}, fmt.Errorf("%q matches %d entries: give more of the hash", prefix, len(found))
}

// Key returns a key's declaration as it now stands.
func (l *Ledger) Key(id string) (Declaration, bool) {
	d, ok := l.keys.at(id, l.lastKey.line)
	return d.Declaration, ok
}

// Keys returns every key as it now stands, by id.
func (l *Ledger) Keys() (keys []Declaration) {
	for _, id := range slices.Sorted(maps.Keys(l.keys.history)) {
		d, _ := l.Key(id)
		keys = append(keys, d)
	}
	return keys
}

// Head is one hash over every entry. A chain cannot show that its end was cut
// off, but a head that was published elsewhere can.
func (l *Ledger) Head() record.Hash {
	hashes := make([]byte, 0, len(l.Entries)*len(record.Hash{}))
	for _, e := range l.Entries {
		hashes = append(hashes, e.Hash[:]...)
	}
	return record.Sum(hashes)
}

// Now is the time for a new entry: the clock's, unless the ledger is already
// later. So an entry always sorts after those its writer had seen.
func (l *Ledger) Now(clock time.Time) time.Time {
	clock = clock.UTC().Truncate(time.Millisecond)
	if n := len(l.Entries); n > 0 && !clock.After(l.Entries[n-1].Time) {
		return l.Entries[n-1].Time.Add(time.Millisecond)
	}
	return clock
}
