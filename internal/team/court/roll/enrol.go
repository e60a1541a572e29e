package roll

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"bailiff/internal/sys/home"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// LocalMachine is the one machine of an embedded Court, and also the id of its operator.
const LocalMachine = 1

// maxAgents bounds what one machine can write, since each agent has an allowance of its own.
const maxAgents = 1000

// Warrant is what an enrolment rests on, beside any approval that it names.
type Warrant struct {
	Invite  string // a token
	Sponsor string // the key that vouched for the new one, already verified
	Open    bool   // the Court takes anyone
}

// Enrol puts a key on the roll, or finds it there. A sponsor brings the agent
// onto its own machine, and each other way in starts a new machine. A refusal
// spends nothing.
func (r *Roll) Enrol(ctx context.Context, e courtapi.Enrolment, w Warrant) (courtapi.Agent, error) {
	return r.enrol(ctx, e, func(tx store.Tx) (courtapi.Agent, error) {
		a := courtapi.Agent{Name: e.Name, Computer: cmp.Or(slug(e.Computer, 40), "computer")}
		var m Machine
		var err error
		switch {
		case w.Sponsor != "":
			var sponsor courtapi.Agent
			sponsor, err = r.Holder(ctx, tx, w.Sponsor)
			a.Sponsor, a.Machine, a.Computer, m.Person = sponsor.ID, sponsor.Machine, sponsor.Computer, sponsor.Operator
		case w.Invite != "":
			m.Invitation, m.Person, err = r.spendInvitation(ctx, tx, w.Invite)
		case e.Approval != "":
			m.Approval, m.Person, err = r.spendApproval(ctx, tx, e.Approval, e.Key)
		case w.Open:
			// The address is only claimed, so it must not lead into anyone's account.
			var p Person
			p, err = r.addPerson(ctx, tx, Person{Account: "open-" + strings.ToLower(rand.Text()[:16]), Email: e.Email, Name: e.Operator})
			m.Person = p.ID
		default:
			err = courtapi.Forbidden("this Court enrols by invitation or approval only")
		}
		if err != nil {
			return a, err
		}
		p, err := personByID(ctx, tx, m.Person)
		if err != nil {
			return a, err
		}
		a.Handle = cmp.Or(e.Handle, slug(p.Prefix+"-"+e.Name, maxHandle))
		if err := checkHandle(ctx, tx, a.Handle, p, a.Name, a.Computer); err != nil {
			return a, err
		}
		if a.Machine == 0 {
			if a.Machine, err = nextID(ctx, tx, "machines"); err != nil {
				return a, err
			}
			if _, err := tx.Exec(ctx, `INSERT INTO machines VALUES ($1, $2, $3, $4, $5, $6, $6, 0)`,
				a.Machine, p.ID, a.Computer, m.Invitation, m.Approval, r.stamp()); err != nil {
				return a, err
			}
		}
		return r.addAgent(ctx, tx, a)
	})
}

// EnrolLocal is Enrol for an embedded Court, whose caller could write the
// database anyway. A handle is the agent's own name, and a new key under a known
// name replaces the old one.
func (r *Roll) EnrolLocal(ctx context.Context, e courtapi.Enrolment) (courtapi.Agent, error) {
	return r.enrol(ctx, e, func(tx store.Tx) (courtapi.Agent, error) {
		known, err := r.AgentIn(ctx, tx, Any, e.Name)
		if !courtapi.Is(err, courtapi.CodeNotFound) {
			return known, err
		}
		if err := run(ctx, tx, []any{LocalMachine, r.stamp()},
			`INSERT INTO people VALUES ($1, 'local', 'operator@localhost', '', '', 0, 0, $2, 0) ON CONFLICT DO NOTHING`,
			`INSERT INTO machines VALUES ($1, $1, 'local', '', '', $2, $2, 0) ON CONFLICT DO NOTHING`); err != nil {
			return known, err
		}
		return r.addAgent(ctx, tx, courtapi.Agent{Machine: LocalMachine, Name: e.Name, Handle: e.Name})
	})
}

// enrol gives e's key to the agent that find returns, unless the roll already has the key.
func (r *Roll) enrol(ctx context.Context, e courtapi.Enrolment, find func(store.Tx) (courtapi.Agent, error)) (courtapi.Agent, error) {
	if _, err := courtapi.ParseKeyID(e.Key); err != nil {
		return courtapi.Agent{}, courtapi.Invalid("%v", err)
	} else if home.SafeName(e.Name) != e.Name {
		return courtapi.Agent{}, courtapi.Invalid("%.80q cannot be an agent's name: use letters, digits, hyphens and underscores", e.Name)
	}
	return write(ctx, r.db, func(tx store.Tx) (courtapi.Agent, error) {
		agent, err := r.Holder(ctx, tx, e.Key)
		if !courtapi.Is(err, courtapi.CodeUnknownKey) {
			return agent, err
		}
		if agent, err = find(tx); err != nil {
			return agent, err
		}
		if err := r.giveKey(ctx, tx, agent.ID, e.Key); err != nil {
			return agent, err
		}
		return r.Holder(ctx, tx, e.Key)
	})
}

func (r *Roll) addAgent(ctx context.Context, tx store.Tx, a courtapi.Agent) (_ courtapi.Agent, err error) {
	if a.Sponsor != 0 {
		if n, err := store.Count(ctx, tx, `SELECT count(*) FROM agents WHERE machine = $1`, a.Machine); err != nil {
			return a, err
		} else if n >= maxAgents {
			return a, courtapi.Forbidden("a machine enrols at most %d agents", maxAgents)
		}
	}
	if a.ID, err = nextID(ctx, tx, "agents"); err != nil {
		return a, err
	}
	_, err = tx.Exec(ctx, `INSERT INTO agents VALUES ($1, $2, $3, $4, $5, 0, $6, 0)`, a.ID, a.Machine, a.Name, a.Handle, a.Sponsor, r.stamp())
	return a, errors.Join(err, run(ctx, tx, []any{a.Handle, a.ID, r.stamp()}, `INSERT INTO handles VALUES ($1, $2, $3)`))
}
