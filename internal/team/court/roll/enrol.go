package roll

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"bailiff/internal/sys/home"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// LocalMachine is the one machine of an embedded Court, and also the id of its operator.
const LocalMachine = 1

// maxAgents bounds what one machine can write, since each agent has an allowance of its own.
const maxAgents = 1000

// Warrant is what an enrolment rests on, beside any approval that it names.
type Warrant struct {
	Invite  string // the token of an invitation or of a pool
	Sponsor string // the key that vouched for the new one, already verified
	Open    bool   // the Court takes anyone
}

// Enrol puts a key on the roll, or finds it there. A sponsor brings the agent
// onto its own machine, a pool's token onto the pool's, and each other way in
// starts a new machine. A refusal spends nothing.
func (r *Roll) Enrol(ctx context.Context, e courtapi.Enrolment, w Warrant) (courtapi.Agent, error) {
	return r.enrol(ctx, e, func(tx store.Tx) error {
		m, sponsor, err := r.machineFor(ctx, tx, e, w)
		if err != nil {
			return err
		}
		p, err := r.PersonByID(ctx, tx, m.Person)
		if err != nil {
			return err
		}
		a := courtapi.Agent{Name: e.Name, Handle: e.Handle, Machine: m.ID, Sponsor: sponsor}
		if p.Pool {
			return r.enrolInPool(ctx, tx, a, p, m, e.Key, w.Sponsor)
		}
		if a, err = r.addNamedAgent(ctx, tx, a, p, m); err != nil {
			return err
		}
		return r.giveKey(ctx, tx, a.ID, e.Key)
	})
}

// machineFor spends the warrant, and returns the machine that the agent is to be on. A new one has no id yet.
func (r *Roll) machineFor(ctx context.Context, tx store.Tx, e courtapi.Enrolment, w Warrant) (m Machine, sponsor int64, err error) {
	m.Computer = computerName(e.Computer)
	switch {
	case w.Sponsor != "":
		by, err := r.Holder(ctx, tx, w.Sponsor)
		return Machine{ID: by.Machine, Person: by.Operator, Computer: by.Computer}, by.ID, err
	case isPoolToken(w.Invite):
		pool, err := r.openPool(ctx, tx, w.Invite)
		return Machine{ID: pool.Machine, Person: pool.owner, Computer: pool.Name}, 0, err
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
	return m, 0, err
}

// addNamedAgent settles an agent's handle and adds it, with its machine if that is new.
func (r *Roll) addNamedAgent(ctx context.Context, tx store.Tx, a courtapi.Agent, p Person, m Machine) (_ courtapi.Agent, err error) {
	a.Handle = cmp.Or(a.Handle, slug(p.Prefix+"-"+a.Name, maxHandle))
	if err := checkHandle(ctx, tx, a.Handle, p, a.Name, m.Computer); err != nil {
		return a, err
	}
	if m.ID == 0 {
		if m.ID, err = r.addMachine(ctx, tx, m); err != nil {
			return a, err
		}
		a.Machine, m.Email = m.ID, p.Email
		if err := r.log(ctx, tx, events.Event{Account: p.Account, Kind: events.MachineJoined, By: p.Email, Subject: m.String()}); err != nil {
			return a, err
		}
	}
	return r.addAgent(ctx, tx, a)
}

// EnrolLocal is Enrol for an embedded Court, whose caller could write the
// database anyway. A handle is the agent's own name, and a new key under a known
// name replaces the old one.
func (r *Roll) EnrolLocal(ctx context.Context, e courtapi.Enrolment) (courtapi.Agent, error) {
	return r.enrol(ctx, e, func(tx store.Tx) error {
		agent, err := r.AgentIn(ctx, tx, Any, e.Name)
		if courtapi.Is(err, courtapi.CodeNotFound) {
			agent, err = r.addLocalAgent(ctx, tx, e.Name)
		}
		if err != nil {
			return err
		}
		return r.giveKey(ctx, tx, agent.ID, e.Key)
	})
}

func (r *Roll) addLocalAgent(ctx context.Context, tx store.Tx, name string) (courtapi.Agent, error) {
	err := run(ctx, tx, []any{LocalMachine, r.stamp()},
		`INSERT INTO people (id, account, email, name, prefix, proven, admin, added, accepted, removed)
			VALUES ($1, 'local', 'operator@localhost', '', '', 0, 0, $2, $2, 0) ON CONFLICT DO NOTHING`,
		`INSERT INTO machines VALUES ($1, $1, 'local', '', '', $2, $2, 0) ON CONFLICT DO NOTHING`)
	if err != nil {
		return courtapi.Agent{}, err
	}
	return r.addAgent(ctx, tx, courtapi.Agent{Machine: LocalMachine, Name: name, Handle: name})
}

// enrol has add put e's key on the roll, unless it is there already, and returns the key's agent.
func (r *Roll) enrol(ctx context.Context, e courtapi.Enrolment, add func(store.Tx) error) (courtapi.Agent, error) {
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
		if err := add(tx); err != nil {
			return agent, err
		}
		return r.Holder(ctx, tx, e.Key)
	})
}

func (r *Roll) addAgent(ctx context.Context, tx store.Tx, a courtapi.Agent) (_ courtapi.Agent, err error) {
	enrolled, err := store.Count(ctx, tx, `SELECT count(*) FROM agents WHERE machine = $1`, a.Machine)
	if err != nil {
		return a, err
	} else if enrolled >= maxAgents {
		return a, courtapi.Forbidden("a machine enrols at most %d agents", maxAgents)
	}
	if a.ID, err = nextID(ctx, tx, "agents"); err != nil {
		return a, err
	}
	_, err = tx.Exec(ctx, `INSERT INTO agents VALUES ($1, $2, $3, $4, $5, 0, $6, 0)`, a.ID, a.Machine, a.Name, a.Handle, a.Sponsor, r.stamp())
	return a, errors.Join(err, run(ctx, tx, []any{a.Handle, a.ID, r.stamp()}, `INSERT INTO handles VALUES ($1, $2, $3)`))
}
