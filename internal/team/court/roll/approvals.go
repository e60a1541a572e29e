package roll

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"time"

	"bailiff/internal/rule"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// The states of an approval.
const (
	Pending  = "pending"
	Approved = "approved"
	Denied   = "denied"
)

const (
	approvalLapse = time.Hour
	// Anyone may ask, so the number kept is bounded.
	maxPending = 2000

	selectApprovals = `SELECT code, computer, approvals.email, state, decided_by, lines, lapses FROM approvals `
	noApproval      = "no install is waiting under the code %.40q; a request lapses after an hour"
)

func scanApproval(row store.Row) (a courtapi.Approval, err error) {
	var lines string
	err = row.Scan(&a.Code, &a.Computer, &a.Email, &a.State, &a.By, &lines, store.Time(&a.Lapses))
	a.Lines = splitLines(lines)
	return a, err
}

func splitLines(text string) []string {
	if text == "" {
		return []string{}
	}
	return strings.Split(text, "\n")
}

// approvalCode returns the one spelling of a code, however it was typed.
func approvalCode(typed string) string {
	code := strings.ToUpper(strings.ReplaceAll(slug(typed, 40), "-", ""))
	return code[:len(code)/2] + "-" + code[len(code)/2:]
}

// Ask records that the holder of a key wants to join. Asking again finds the same
// request. source is where it came from, such as a network address.
func (r *Roll) Ask(ctx context.Context, key, source string, req courtapi.ApprovalRequest) (asked courtapi.Approval, err error) {
	if req.Email != "" {
		if req.Email, err = address(req.Email); err != nil {
			return asked, err
		}
	}
	// A stranger's request is not worth a wait for the disk.
	err = r.db.Note(ctx, func(tx store.Tx) (err error) {
		asked, err = store.One(ctx, tx, scanApproval, selectApprovals+`WHERE key_id = $1 AND state <> 'denied' AND lapses > $2`, key, r.stamp())
		if !errors.Is(err, store.ErrNoRows) {
			return err
		}
		if err := makeRoom(ctx, tx); err != nil {
			return err
		}
		code, lapses := approvalCode(rand.Text()[:8]), r.now().Add(approvalLapse)
		_, err = tx.Exec(ctx, `INSERT INTO approvals VALUES ($1, $2, $3, $4, 'pending', 0, '', '', $5, $6)`,
			code, key, computerName(req.Computer), req.Email, lapses.UnixMilli(), source)
		if err == nil {
			asked, err = r.waiting(ctx, tx, code)
		}
		return err
	})
	return asked, err
}

// makeRoom drops the oldest requests of the source that has the most, when the
// queue is full. So a flood pushes out only its own, and nobody is turned away.
func makeRoom(ctx context.Context, tx store.Tx) error {
	waiting, err := store.Count(ctx, tx, `SELECT count(*) FROM approvals WHERE state = 'pending'`)
	if err != nil || waiting < maxPending {
		return err
	}
	source, err := store.One(ctx, tx, store.Value[string],
		`SELECT source FROM approvals WHERE state = 'pending' GROUP BY source ORDER BY count(*) DESC, min(lapses) LIMIT 1`)
	if err != nil {
		return err
	}
	return run(ctx, tx, []any{source, maxPending / 20},
		`DELETE FROM approvals WHERE state = 'pending' AND code IN
			(SELECT code FROM approvals WHERE state = 'pending' AND source = $1 ORDER BY lapses LIMIT $2)`)
}

// Waiting returns the pending request under a code, for whoever was given the code to decide.
func (r *Roll) Waiting(ctx context.Context, code string) (courtapi.Approval, error) {
	return r.waiting(ctx, r.db, code)
}

func (r *Roll) waiting(ctx context.Context, from store.Reader, code string) (courtapi.Approval, error) {
	a, err := store.One(ctx, from, scanApproval, selectApprovals+`WHERE code = $1 AND state = 'pending' AND lapses > $2`, approvalCode(code), r.stamp())
	return a, orMissing(err, noApproval, code)
}

// AllWaiting lists the pending requests. They belong to no account yet, so it is for the Registrar.
func (r *Roll) AllWaiting(ctx context.Context) ([]courtapi.Approval, error) {
	return store.All(ctx, r.db, scanApproval, selectApprovals+`WHERE state = 'pending' AND lapses > $1 ORDER BY lapses`, r.stamp())
}

// Consent is an answer to a request to join.
type Consent struct {
	Email   string // whose machine it is; by default, whose it says it is
	Account string
	By      string
	Lines   []string // standing permissions, as in a permissions block
}

// Approve lets the machine that asked under a code enrol, as a person who is put on the roll if need be.
func (r *Roll) Approve(ctx context.Context, code string, c Consent) (courtapi.Approval, error) {
	for _, line := range c.Lines {
		if _, err := rule.ParsePermission(line); err != nil {
			return courtapi.Approval{}, courtapi.Invalid("%v", err)
		} else if strings.ContainsAny(line, "\r\n") {
			return courtapi.Approval{}, courtapi.Invalid("a permission is one line")
		}
	}
	return write(ctx, r.db, func(tx store.Tx) (courtapi.Approval, error) {
		a, err := r.waiting(ctx, tx, code)
		if err != nil {
			return a, err
		} else if c.Email == "" && a.Email == "" {
			return a, courtapi.Invalid("the request from %s names nobody: give the address of its operator", a.Computer)
		}
		p, err := r.findOrAdd(ctx, tx, Person{Account: c.Account, Email: cmp.Or(c.Email, a.Email)})
		if err != nil {
			return a, err
		}
		approved := events.Event{Account: p.Account, Kind: events.MachineApproved, By: c.By, Subject: a.Computer + " of " + p.Email}
		if err := errors.Join(r.accept(ctx, tx, p.ID), r.log(ctx, tx, approved)); err != nil {
			return a, err
		}
		a.State, a.Email, a.By, a.Lines, a.Lapses = Approved, p.Email, cmp.Or(c.By, Registrar), c.Lines, r.now().Add(approvalLapse)
		return a, run(ctx, tx, []any{a.Code, a.Email, p.ID, a.By, strings.Join(a.Lines, "\n"), a.Lapses.UnixMilli()},
			`UPDATE approvals SET state = 'approved', email = $2, person = $3, decided_by = $4, lines = $5, lapses = $6 WHERE code = $1`)
	})
}

// Deny refuses the request under a code.
func (r *Roll) Deny(ctx context.Context, code, by string) error {
	return r.db.Write(ctx, func(tx store.Tx) error {
		a, err := r.waiting(ctx, tx, code)
		if err != nil {
			return err
		}
		return run(ctx, tx, []any{a.Code, cmp.Or(by, Registrar)}, `UPDATE approvals SET state = 'denied', decided_by = $2 WHERE code = $1`)
	})
}

// Approval returns the record of an install that was approved for a person.
func (r *Roll) Approval(ctx context.Context, person int64, code string) (courtapi.Approval, error) {
	a, err := store.One(ctx, r.db, scanApproval, selectApprovals+`WHERE code = $1 AND person = $2`, approvalCode(code), person)
	return a, orMissing(err, "there is no approval %.40q", code)
}

// spendApproval admits only the key that asked. Once enrolled, that key never comes here again.
func (r *Roll) spendApproval(ctx context.Context, tx store.Tx, code, key string) (string, int64, error) {
	var person int64
	state, err := store.One(ctx, tx, func(row store.Row) (state string, err error) {
		err = row.Scan(&state, &person)
		return state, err
	}, `SELECT state, person FROM approvals WHERE code = $1 AND key_id = $2 AND lapses > $3`, approvalCode(code), key, r.stamp())
	switch state {
	case Pending:
		err = courtapi.Refuse(http.StatusConflict, courtapi.CodePending, "the install is waiting for approval")
	case Denied:
		err = courtapi.Forbidden("the install was not approved")
	}
	return approvalCode(code), person, orMissing(err, noApproval, code)
}
