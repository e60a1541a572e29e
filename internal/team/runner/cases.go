package runner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"bailiff/internal/hook/standing"
	"bailiff/internal/session/mandate"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/parallel"
	"bailiff/internal/team/procedure"
	"bailiff/record"
)

// Case is a matter as this machine last saw it, with what only this machine knows of it.
type Case struct {
	*procedure.Matter `json:"matter"`

	Court   string                    `json:"court,omitempty"`   // the key of the joined Court that has it
	Agents  map[procedure.Role]string `json:"agents"`            // the local name of each side that is on this machine
	Project string                    `json:"project,omitempty"` // as standing.Project gives it
	Acted   time.Time                 `json:"acted,omitzero"`    // when its session last replied
	Brought *procedure.Complaint      `json:"brought,omitempty"`
	CuredIn string                    `json:"cured_in,omitempty"` // the session that last reported a cure

	// Drafted is a step that was paid for, kept until the Court has taken it.
	Drafted *Drafted       `json:"drafted,omitempty"`
	Strikes map[string]int `json:"strikes,omitempty"` // by step
	Trouble string         `json:"trouble,omitempty"` // the latest failure
}

// Drafted is a paper that is ready to send.
type Drafted struct {
	After int              `json:"after"`
	Act   procedure.Act    `json:"act"`
	Paper *procedure.Paper `json:"paper"`
}

// Headline says in a sentence what the matter is about.
func (c *Case) Headline() string {
	if j := c.Judgment(); j != nil {
		return j.Finding
	}
	if complaint := cmp.Or(c.Brought, c.Complaint()); complaint != nil {
		return complaint.Particulars[0].Statement
	}
	p := c.Paper(procedure.Bring)
	said := strings.TrimSpace(p.Amount + " " + p.Text + " " + strings.Join(p.Facts, " "))
	return cmp.Or(said, "A "+string(c.Kind)+" that has not been filed, so the Court has only its hash.")
}

// settled reports whether nothing is left for this machine to do or to carry.
func (c *Case) settled(now time.Time) bool {
	over := c.State == procedure.Declared || c.State == procedure.Cleared
	return c.State.Final() || over && now.After(c.Last(procedure.Decide).Time.Add(c.Period(mandate.PeriodLapse)))
}

const (
	folder                  = "matters"
	activeDir, settledDir   = "active", "settled"
	papersDir, readingsDir  = "papers", "readings"
	promptsDir, inboxCursor = "prompts", "inbox.json"
	maxFile                 = 64 << 20
)

// store is the machine's copy of its matters. The Court's is the true one, and reading the inboxes afresh rebuilds this.
type store struct {
	home home.Home
	now  func() time.Time
}

func (r *Runner) store() store { return store{r.home, r.now} }

func (s store) path(names ...string) string {
	return s.home.Path(append([]string{folder}, names...)...)
}

func (s store) lock() (func(), error) {
	if err := s.home.Mkdir(s.path()); err != nil {
		return nil, err
	}
	return files.Lock(s.path("lock"), time.Minute)
}

func (s store) read(into any, names ...string) error {
	data, err := files.Read(s.path(names...), maxFile)
	if err == nil {
		if err = json.Unmarshal(data, into); err != nil {
			err = fmt.Errorf("%s: %w", s.path(names...), err)
		}
	}
	return err
}

func (s store) write(value any, names ...string) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.keep(data, names...)
}

func (s store) keep(data []byte, names ...string) error {
	return s.home.Into(s.path(names...), func(path string) error { return files.Write(path, data, 0o600) })
}

// paper returns a paper that was kept under its hash.
func (s store) paper(hash record.Hash) ([]byte, error) {
	data, err := files.Read(s.path(papersDir, hash.String()), maxFile)
	if err == nil && record.Sum(data) != hash {
		err = fmt.Errorf("%s was changed after it was written", s.path(papersDir, hash.String()))
	}
	return data, err
}

// load reads one case. One that is damaged is dropped, to be fetched again with every inbox.
func (s store) load(dir, id string) (*Case, error) {
	c := new(Case)
	err := s.read(c, dir, home.SafeName(id)+".json")
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, err
	} else if c.Matter != nil && (c.Version > procedure.Version || err == nil && len(c.Steps) > 0) {
		return c, c.Readable()
	}
	_ = os.Remove(s.path(inboxCursor)) // there may be none
	return nil, errors.Join(fs.ErrNotExist, os.Remove(s.path(dir, home.SafeName(id)+".json")))
}

func (s store) get(id string) (*Case, error) {
	c, err := s.load(activeDir, id)
	if errors.Is(err, fs.ErrNotExist) {
		return s.load(settledDir, id)
	}
	return c, err
}

// list returns the cases in some folders, oldest first.
func (s store) list(dirs ...string) (cases []*Case, failed error) {
	for _, dir := range dirs {
		names, _ := fs.Glob(os.DirFS(s.path(dir)), "m-*.json") // the pattern is sound
		loaded, errs := make([]*Case, len(names)), make([]error, len(names))
		parallel.Each(names, func(i int, name string) { loaded[i], errs[i] = s.load(dir, strings.TrimSuffix(name, ".json")) })
		for i, err := range errs {
			if err == nil {
				cases = append(cases, loaded[i])
			} else if !errors.Is(err, fs.ErrNotExist) {
				failed = errors.Join(failed, err)
			}
		}
	}
	slices.SortFunc(cases, func(a, b *Case) int { return cmp.Or(a.Opened().Compare(b.Opened()), cmp.Compare(a.Number, b.Number)) })
	return cases, failed
}

func (s store) active() ([]*Case, error) { return s.list(activeDir) }
func (s store) all() ([]*Case, error)    { return s.list(activeDir, settledDir) }

// update changes a case as it is on disk, which may be newer than the caller's
// copy, and returns the result. A case that is new has no Matter until change gives it one.
func (s store) update(id string, change func(*Case)) (*Case, error) {
	unlock, err := s.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	c, err := s.get(id)
	if errors.Is(err, fs.ErrNotExist) {
		c = &Case{Agents: map[procedure.Role]string{}}
	} else if err != nil {
		return nil, err
	}
	change(c)
	if c.Matter == nil {
		return nil, fmt.Errorf("this machine has no matter %s", id)
	}
	name, to, from := home.SafeName(id)+".json", activeDir, settledDir
	if c.settled(s.now()) {
		to, from = from, to
	}
	data, err := json.Marshal(c)
	if err == nil {
		err = s.home.Into(s.path(to, name), func(path string) error { return files.Replace(path, data) })
	}
	if err == nil {
		_ = os.Remove(s.path(from, name)) // it is usually not there
	}
	return c, err
}

// Cases returns this machine's matters, oldest first. It asks no Court, and shows a cure whose window has passed as cured.
func Cases(h home.Home, now time.Time) ([]*Case, error) {
	cases, err := store{home: h}.all()
	for _, c := range cases {
		if c.State.Row().Calendar {
			err = errors.Join(err, c.Advance(now, nil))
		}
	}
	return cases, err
}

// Find returns the one matter that a person means: by its id or the start of
// it, its citation, its number, or the session that it is about.
func Find(h home.Home, name string) (*Case, error) {
	if home.SafeName(name) == name { // a whole id needs no look at the others
		if c, err := (store{home: h}).get(name); err == nil && c != nil {
			return c, nil
		}
	}
	cases, err := store{home: h}.all()
	if err != nil {
		return nil, err
	}
	for _, is := range []func(*Case) bool{
		func(c *Case) bool { return c.ID == name || c.Citation() == name || fmt.Sprint(c.Number) == name },
		func(c *Case) bool {
			_, id, _ := strings.Cut(c.Session, ":")
			names := []string{c.ID, strings.TrimPrefix(c.ID, "m-"), c.Session, id}
			return slices.ContainsFunc(names, func(s string) bool { return strings.HasPrefix(s, name) })
		},
	} {
		switch found := slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool { return name == "" || !is(c) }); {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return nil, fmt.Errorf("%q matches %d matters, such as %s and %s: give the id", name, len(found), found[0].ID, found[1].ID)
		}
	}
	return nil, fmt.Errorf("%.80q: %w", name, ErrNoMatter)
}

// ErrNoMatter reports a name that matches nothing.
var ErrNoMatter = errors.New("this machine has no such matter")

// InMatter returns a test of whether a session's record is still needed: for a
// matter that is not settled, or for the Clerk to look over. It reads the matters once.
func InMatter(h home.Home) func(home.SessionID) bool {
	cases, err := store{home: h}.active()
	needed := map[string]bool{}
	for _, c := range cases {
		needed[c.Session], needed[c.CuredIn] = true, true
	}
	return func(id home.SessionID) bool {
		return err != nil || needed[id.String()] || referred(h).Has(id) || standing.Unexamined(h).Has(id)
	}
}
