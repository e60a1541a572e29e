package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/notekey"
	"bailiff/record"
)

// Evaluation is one request's chain, verified and decoded.
type Evaluation struct {
	Request
	Started  time.Time `json:"started"`
	Sittings []Sitting `json:"sittings"`
	// Result is nil until the last sitting has reached a verdict and signed it.
	Result     *Result   `json:"result"`
	Checkpoint string    `json:"checkpoint,omitempty"` // the latest signed head
	Head       string    `json:"head,omitempty"`       // the hash of the last line
	Path       []Point   `json:"path,omitempty"`       // the wealth after each pair of a comparison
	Episodes   []Episode `json:"episodes,omitempty"`   // in the order in which they ended
	Problem    string    `json:"problem,omitempty"`    // set only by List: why it does not verify
}

// ErrNotFound reports an id that the store has never seen.
var ErrNotFound = errors.New("there is no such evaluation")

// ValidID reports whether id can name an evaluation, and so a file.
func ValidID(id string) bool {
	return id != "" && len(id) <= 80 && id[0] != '.' && id[0] != '-' &&
		strings.Trim(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-") == ""
}

func (s Store) chain(id string) string { return s.path("evaluations", id+".jsonl") }

func origin(id string) string { return record.OriginPrefix + "judge:" + id }

// Load reads an evaluation, and fails unless its chain and every signature over it hold.
func (s Store) Load(id string) (*Evaluation, error) {
	all, err := s.heads()
	if err != nil {
		return nil, err
	}
	return s.load(id, all[id])
}

func (s Store) load(id string, signed []signedHead) (*Evaluation, error) {
	if !ValidID(id) {
		return nil, ErrNotFound
	}
	e := new(Evaluation)
	var seals []record.Sealed
	for _, h := range signed {
		public, err := notekey.Public(s.path("key"))
		if err != nil {
			return nil, err
		}
		checkpoint, err := record.OpenCheckpoint(h.checkpoint, public)
		if err != nil || checkpoint.Origin != origin(id) || checkpoint.Size == 0 {
			return nil, errors.Join(fmt.Errorf("a head of %s was not signed for it by this judge", id), err)
		}
		e.Checkpoint, seals = h.checkpoint, append(seals, record.Sealed{Checkpoint: checkpoint})
	}
	lines, verified, err := readChain(s.chain(id), seals...)
	if err != nil {
		return nil, err
	}
	for i, seal := range seals {
		var c closing
		if json.Unmarshal(lines[seal.Size-1].Body, &c) != nil || c.Previous != signed[i].previous {
			return nil, fmt.Errorf("the heads before %s in %s were removed or changed", id, s.path("heads.jsonl"))
		}
	}
	for _, line := range lines {
		if err := e.decode(line, line.Seq <= verified.Sealed); err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", s.chain(id), line.Seq, err)
		}
	}
	if e.ID == "" {
		return nil, ErrNotFound
	}
	e.Head, e.Path = verified.Hash.String(), e.Tally().Path
	return e, nil
}

func (e *Evaluation) decode(line record.Line, signed bool) (err error) {
	switch line.Kind {
	case "request":
		e.Started, err = line.Time, json.Unmarshal(line.Body, &e.Request)
		if e.Version > Version {
			return &record.NewerError{What: "the evaluation", Version: e.Version}
		}
	case "sitting":
		e.Sittings, e.Result = append(e.Sittings, Sitting{}), nil
		err = json.Unmarshal(line.Body, &e.Sittings[len(e.Sittings)-1])
	case "episode":
		e.Episodes = append(e.Episodes, Episode{})
		err = json.Unmarshal(line.Body, &e.Episodes[len(e.Episodes)-1])
	case "verdict":
		if signed {
			e.Result = new(Result)
			err = json.Unmarshal(line.Body, e.Result)
		}
	}
	return err
}

// Tally counts the evaluation's episodes.
func (e *Evaluation) Tally() *Tally {
	t := NewTally(e.Request)
	for _, episode := range e.Episodes {
		t.Add(episode)
	}
	return t
}

// List returns every evaluation, newest first, without its episodes. One that
// was changed or deleted has only its ID and a Problem, and comes last.
func (s Store) List() ([]*Evaluation, error) {
	all, err := s.heads()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(s.path("evaluations"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".jsonl"); ok && all[id] == nil {
			all[id] = nil
		}
	}
	list := []*Evaluation{}
	for id, signed := range all {
		e, err := s.load(id, signed)
		if errors.Is(err, ErrNotFound) {
			continue
		} else if err != nil {
			e = &Evaluation{Request: Request{ID: id}, Problem: err.Error()}
		}
		e.Episodes = nil
		list = append(list, e)
	}
	slices.SortFunc(list, func(a, b *Evaluation) int {
		return 2*b.Started.Compare(a.Started) + strings.Compare(a.ID, b.ID)
	})
	return list, nil
}

// Writer adds to an evaluation, which no other judge can while it is open.
type Writer struct {
	*Evaluation // as it was when opened
	store       Store
	unlock      func()
}

// Open starts the request's evaluation, or returns it to be continued.
func (s Store) Open(r Request) (_ *Writer, err error) {
	if err := s.locked(func() error { _, err := s.signer(); return err }); err != nil {
		return nil, err
	}
	unlock, err := files.Lock(s.path("evaluations", r.ID+".lock"), 0)
	if err != nil {
		return nil, fmt.Errorf("another judge is running %s: %w", r.ID, err)
	}
	e, err := s.Load(r.ID)
	if errors.Is(err, ErrNotFound) {
		e, err = &Evaluation{Request: r}, appendLine(s.chain(r.ID), "request", r, false)
	}
	if err == nil && e.Fingerprint() != r.Fingerprint() {
		err = fmt.Errorf("the id %s belongs to an evaluation with another agent, world, limit or judge: choose a new id", r.ID)
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return &Writer{e, s, unlock}, nil
}

// Fingerprint is the same for two requests that ask the same thing, under whatever names.
func (r Request) Fingerprint() string {
	r.ID, r.Agents = "", slices.Clone(r.Agents)
	for i := range r.Agents {
		r.Agents[i].Name = ""
	}
	data, _ := json.Marshal(r) // it holds nothing that JSON cannot
	return record.Sum(data).String()
}

// Sit records the start of a sitting.
func (w *Writer) Sit(s Sitting) error { return appendLine(w.store.chain(w.ID), "sitting", s, false) }

// Add records an episode.
func (w *Writer) Add(e Episode) error { return appendLine(w.store.chain(w.ID), "episode", e, false) }

// Sign ends a sitting, with its verdict if it reached one, and signs the chain's head.
func (w *Writer) Sign(v *Result) error {
	s, path := w.store, w.store.chain(w.ID)
	return s.locked(func() error {
		signer, err := s.signer()
		if err != nil {
			return err
		}
		previous, err := s.lastHead()
		if err == nil && v != nil {
			err = appendLine(path, "verdict", v, false)
		}
		if err == nil {
			err = appendLine(path, "close", closing{previous}, true)
		}
		if err != nil {
			return err
		}
		_, verified, err := readChain(path)
		if err != nil {
			return err
		}
		root, err := verified.Tree.Root(verified.Seq)
		if err != nil {
			return err
		}
		checkpoint, err := record.Checkpoint{Origin: origin(w.ID), Size: verified.Seq, Root: root}.Sign(signer)
		if err != nil {
			return err
		}
		return appendLine(s.path("heads.jsonl"), "head", head{w.ID, checkpoint}, true)
	})
}

// lastHead returns the hash that the next head will name. It first has any torn
// line repaired, since a repair would otherwise come between the two.
func (s Store) lastHead() (record.Hash, error) {
	f, err := files.Open(s.path("heads.jsonl"), os.O_RDWR|os.O_CREATE)
	if err != nil {
		return record.Hash{}, err
	}
	last, err := record.Append(f, time.Now())
	return last.Hash, errors.Join(err, f.Close())
}

// Close lets another judge continue the evaluation.
func (w *Writer) Close() { w.unlock() }
