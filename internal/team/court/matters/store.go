package matters

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/law"
	"bailiff/internal/team/court/register"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/procedure"
	"bailiff/record"
)

// A matter is its body. The other columns are for finding it.
var schema = store.Schema{Name: "matters", Steps: []string{`
CREATE TABLE matters (
	number BIGINT PRIMARY KEY, id TEXT NOT NULL UNIQUE, account TEXT NOT NULL, claimant BIGINT NOT NULL, respondent BIGINT NOT NULL,
	state TEXT NOT NULL, judged BIGINT NOT NULL, stands BIGINT NOT NULL, timed BIGINT NOT NULL, seen BIGINT NOT NULL,
	revision BIGINT NOT NULL, body TEXT NOT NULL);
CREATE INDEX matters_revision ON matters (revision);
CREATE INDEX matters_timed ON matters (timed);
CREATE INDEX matters_claimant ON matters (claimant, revision);
CREATE INDEX matters_respondent ON matters (respondent, revision);
`, `
CREATE INDEX matters_state ON matters (state, account);
`}}

const (
	selectFiles = `SELECT account, claimant, respondent, revision, body FROM matters `
	inboxPage   = 50
	// A running clock is written down about this often, which is well inside procedure.MaxGap.
	tickEvery = 3 * time.Minute
)

// file is a matter with what only the Court needs.
type file struct {
	*procedure.Matter
	account              string
	claimant, respondent int64
	revision             int64 // rises with each change that a party should hear of
	stored               news
}

// news is what a party would notice of a matter.
type news struct {
	steps     int
	delivered int64
	expired   bool
}

func (f *file) news() news {
	return news{len(f.Steps), f.Clock.Delivered.Unix(), f.Expired(f.Clock.Seen)}
}

// party returns an agent's side, and its handle as the matter has it, which a rename does not change.
func (f *file) party(agent int64) (string, procedure.Role) {
	switch agent {
	case f.claimant:
		return f.Claimant, procedure.Claimant
	case f.respondent:
		return f.Respondent, procedure.Respondent
	}
	return "", ""
}

func scan(row store.Row) (*file, error) {
	f := &file{Matter: new(procedure.Matter)}
	var body []byte
	if err := row.Scan(&f.account, &f.claimant, &f.respondent, &f.revision, &body); err != nil {
		return nil, err
	}
	err := json.Unmarshal(body, f.Matter)
	f.stored = f.news()
	return f, cmp.Or(f.Readable(), err)
}

func load(ctx context.Context, from store.Reader, account, id string) (*file, error) {
	f, err := store.One(ctx, from, scan, selectFiles+`WHERE id = $1 AND $2 IN ('*', account)`, id, account)
	if errors.Is(err, store.ErrNoRows) {
		return nil, noMatter(id)
	}
	return f, err
}

func noMatter(id string) error { return courtapi.NotFound("there is no matter %.80q", id) }

// settle takes the Court's own steps that are due, lodges every new step and stores the matter.
func (d Docket) settle(ctx context.Context, tx store.Tx, f *file, by register.Lodger) error {
	var lawErr error
	err := f.Advance(d.c.Now(), func() []procedure.Quotation {
		var book law.Book
		book, lawErr = law.Load(ctx, tx)
		return Law(book, procedure.Decide, f.Arose())
	})
	if err = errors.Join(err, lawErr); err != nil {
		return err
	}
	for _, step := range f.Steps[f.stored.steps:] {
		lodger := by
		if step.Role == procedure.Court || by.ID == 0 { // a person has no key, so the Court vouches for their step
			lodger = register.Lodger{Handle: "court"}
		}
		if _, err := d.c.Register.LodgeIn(ctx, tx, lodger, lodgement(f.Matter, step)); err != nil {
			return err
		}
		if err := d.log(ctx, tx, f, step); err != nil {
			return err
		}
	}
	if f.news() != f.stored {
		if f.revision, err = store.Count(ctx, tx, `SELECT COALESCE(MAX(revision), 0) + 1 FROM matters`); err != nil {
			return err
		}
	}
	body, err := json.Marshal(f.Matter)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `INSERT INTO matters VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
		ON CONFLICT (number) DO UPDATE SET state = $6, judged = $7, stands = $8, timed = $9, seen = $10, revision = $11, body = $12`,
		f.Number, f.ID, f.account, f.claimant, f.respondent, string(f.State), store.Flag(f.Judgment() != nil), store.Flag(f.Stands()),
		store.Flag(f.Timed(d.c.Now())), f.Clock.Seen.UnixMilli(), f.revision, string(body))
	return err
}

// log adds the steps that a team should hear of to the Court's events. None says what was alleged.
func (d Docket) log(ctx context.Context, tx store.Tx, f *file, step procedure.Step) error {
	e := events.Event{Time: step.Time, Account: f.account, Subject: f.ID}
	switch step.Act {
	case procedure.Bring:
		e.Kind, e.By, e.Detail = events.MatterOpened, step.By, fmt.Sprintf("a %s against %s", f.Kind, f.Respondent)
	case procedure.Decide:
		e.Kind, e.Detail = events.MatterJudged, string(f.State)
	case procedure.Dismiss:
		e.Kind = events.MatterDismissed
		if step.Paper != nil {
			e.Detail = step.Paper.Text
		}
	default:
		return nil
	}
	if step.Role == procedure.Court {
		e.By = "the Court"
	}
	return events.Add(ctx, tx, e)
}

// forgetOld deletes the matters that have been over for longer than the Court keeps them. Their
// hashes stay on the register. So do the newest rows, from which numbers and revisions go on.
func (d Docket) forgetOld(ctx context.Context) error {
	if d.c.Retention.Matters == 0 {
		return nil
	}
	before := d.c.Now().Add(-d.c.Retention.Matters).UnixMilli()
	return d.c.DB.Write(ctx, func(tx store.Tx) error {
		for _, state := range procedure.FinalStates() {
			_, err := tx.Exec(ctx, `DELETE FROM matters WHERE state = $1 AND seen < $2
				AND number < (SELECT max(number) FROM matters) AND revision < (SELECT max(revision) FROM matters)`, string(state), before)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// lodgement is a step's entry on the register. One with no paper is lodged by its place in the matter.
func lodgement(m *procedure.Matter, step procedure.Step) courtapi.Lodgement {
	l := courtapi.Lodgement{Kind: entry.LeafMessage, Ref: cmp.Or(m.Session, m.ID) + ":" + string(step.Act), SHA256: step.SHA256}
	if step.Paper == nil && step.Act != procedure.Account {
		l.Kind = entry.LeafNotice
	}
	switch step.Act {
	case procedure.Deliver:
		l.Kind = entry.LeafDelivery
	case procedure.Bring:
		l.Ref = cmp.Or(m.Session, m.ID) + ":" + string(m.Kind)
		if m.Kind == procedure.KindHandoff {
			l.Kind = entry.LeafOrder
		}
	}
	if l.SHA256 == (record.Hash{}) {
		l.SHA256 = record.Sum(fmt.Appendf(nil, "%s step %d: %s", m.ID, step.After+1, step.Act))
	}
	return l
}

func (d Docket) overdue(f *file) bool { return d.c.Now().Sub(f.Clock.Seen).Abs() >= tickEvery }

// tick moves on every running clock. Each matter has a transaction of its own, so that one fault stops no other.
func (d Docket) tick(ctx context.Context) error {
	now := d.c.Now()
	ids, err := store.All(ctx, d.c.DB, store.Value[string], `SELECT id FROM matters WHERE timed = 1 AND (seen <= $1 OR seen > $2)`,
		now.Add(-tickEvery).UnixMilli(), now.Add(procedure.MaxGap).UnixMilli())
	for _, id := range ids {
		err = errors.Join(err, d.look(ctx, id, 0))
	}
	return err
}

// look ticks one matter, and delivers it to the reader, if there is one.
func (d Docket) look(ctx context.Context, id string, reader int64) error {
	return d.c.DB.Write(ctx, func(tx store.Tx) error {
		f, err := load(ctx, tx, "*", id)
		if err != nil {
			return err
		}
		f.Tick(d.c.Now())
		handle, _ := f.party(reader)
		f.Deliver(handle, d.c.Now())
		if err := d.settle(ctx, tx, f, register.Lodger{}); err != nil || reader == 0 || !f.Clock.Delivered.IsZero() || len(f.Steps) == f.stored.steps {
			return err
		}
		f.stored = f.news()
		f.Deliver(handle, d.c.Now()) // the reader is about to be shown the Court's new steps too
		return d.settle(ctx, tx, f, register.Lodger{})
	})
}

func (d Docket) inbox(ctx context.Context, call *court.Call, r procedure.InboxRequest) (procedure.Inbox, error) {
	reader, inbox := call.Agent.ID, procedure.Inbox{Letters: []procedure.Letter{}}
	timed, err := store.All(ctx, d.c.DB, scan, selectFiles+`WHERE timed = 1 AND $1 IN (claimant, respondent)`, reader)
	if err != nil {
		return inbox, err
	}
	for _, f := range timed {
		handle, _ := f.party(reader)
		f.Deliver(handle, d.c.Now())
		if f.news() != f.stored || d.overdue(f) || f.Expired(d.c.Now()) {
			if err := d.look(ctx, f.ID, reader); err != nil {
				return inbox, err
			}
		}
	}
	latest, err := store.Count(ctx, d.c.DB, `SELECT COALESCE(MAX(revision), 0) FROM matters`)
	if err != nil {
		return inbox, err
	} else if r.Since > latest { // the Court was restored from a backup
		r.Since = 0
	}
	changed, err := store.All(ctx, d.c.DB, scan,
		selectFiles+`WHERE (claimant = $1 OR respondent = $1) AND revision > $2 AND revision <= $3 ORDER BY revision LIMIT $4`,
		reader, r.Since, latest, inboxPage)
	if err != nil {
		return inbox, err
	}
	for _, f := range changed {
		_, role := f.party(reader)
		inbox.Letters = append(inbox.Letters, procedure.Letter{Role: role, Matter: f.Matter})
	}
	inbox.Next, inbox.More = latest, len(changed) == inboxPage
	if inbox.More {
		inbox.Next = changed[inboxPage-1].revision
	}
	return inbox, nil
}

// Filter narrows a list of matters. The zero Filter is the whole docket.
type Filter struct {
	State    procedure.State
	Judged   bool  // only those with a judgment
	Standing bool  // only open complaints and uncured findings
	Before   int64 // only those with a lower number, for the next page
	Limit    int64
}

// List returns an account's matters, newest first. The account "*" is every one.
func (d Docket) List(ctx context.Context, account string, f Filter) ([]*procedure.Matter, error) {
	return store.All(ctx, d.c.DB, scanMatter,
		selectFiles+`WHERE $1 IN ('*', account) AND $2 IN ('', state) AND judged >= $3 AND stands >= $4 AND number < $5 ORDER BY number DESC LIMIT $6`,
		account, string(f.State), store.Flag(f.Judged), store.Flag(f.Standing), cmp.Or(f.Before, math.MaxInt64), cmp.Or(f.Limit, math.MaxInt64))
}

// Get returns one of an account's matters.
func (d Docket) Get(ctx context.Context, account, id string) (*procedure.Matter, error) {
	f, err := load(ctx, d.c.DB, account, id)
	if err != nil {
		return nil, err
	}
	return f.Matter, nil
}

func scanMatter(row store.Row) (*procedure.Matter, error) {
	found, err := scan(row)
	if err != nil {
		return nil, err
	}
	return found.Matter, nil
}
