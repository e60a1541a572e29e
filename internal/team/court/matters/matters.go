// Package matters is the Court's docket. It knows who the parties are, checks
// every proof and quotation, and stores each step with its entry on the
// register. Which step may follow which is for package procedure to say.
package matters

import (
	"context"
	"errors"
	"net/http"

	"bailiff/internal/session/entry"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/law"
	"bailiff/internal/team/court/register"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/procedure"
)

// CodeStale refuses a move that was made before the matter's latest step.
const CodeStale = "stale"

// Docket is the matters before a Court.
type Docket struct{ c *court.Court }

// Of returns a Court's docket.
func Of(c *court.Court) Docket { return Docket{c} }

// Module adds matters to a Court.
func Module() court.Module {
	return court.Module{Schema: schema, Routes: routes, Tick: func(ctx context.Context, c *court.Court) error { return Of(c).tick(ctx) }}
}

func routes(c *court.Court) []court.Route {
	const maxBody = 2 * procedure.MaxPaper
	d := Of(c)
	return []court.Route{
		court.Handle("POST "+procedure.MattersPath, "Bring a matter", court.Enrolled, d.bring).Limit(maxBody),
		court.Handle("POST "+procedure.StepsPath("{id}"), "Take a step in a matter", court.Enrolled, d.step).Limit(maxBody),
		court.Handle("POST "+procedure.InboxPath, "Read the caller's inbox, which delivers what is in it", court.Enrolled, d.inbox),
		court.Handle("GET "+procedure.MattersPath, "List the account's matters, newest first", court.Enrolled,
			func(ctx context.Context, call *court.Call, _ court.None) ([]*procedure.Matter, error) {
				return d.List(ctx, call.Agent.Account, Filter{State: procedure.State(call.URL.Query().Get("state")), Limit: 200})
			}).Takes("state"),
		court.Handle("GET "+procedure.MattersPath+"/{id}", "Show a matter", court.Enrolled,
			func(ctx context.Context, call *court.Call, _ court.None) (*procedure.Matter, error) {
				return d.Get(ctx, call.Agent.Account, call.PathValue("id"))
			}),
	}
}

func (d Docket) bring(ctx context.Context, call *court.Call, o procedure.Opening) (m *procedure.Matter, err error) {
	claimant := call.Agent
	err = d.c.DB.Write(ctx, func(tx store.Tx) error {
		respondent, err := d.c.Roll.AgentIn(ctx, tx, claimant.Account, o.Respondent)
		if err != nil {
			return err
		}
		if known, err := load(ctx, tx, claimant.Account, o.ID(claimant.Handle)); err == nil {
			m = known.Matter
			return nil
		} else if !courtapi.Is(err, courtapi.CodeNotFound) {
			return err
		}
		if err := mayBring(o.Kind, claimant, respondent); err != nil {
			return err
		}
		if m, err = procedure.Open(claimant.Handle, o, d.c.Now()); err != nil {
			return refusal(err)
		}
		f := &file{Matter: m, account: claimant.Account, claimant: claimant.ID, respondent: respondent.ID}
		if err := d.checkPaper(ctx, tx, f, o.Move); err != nil {
			return err
		}
		if m.Number, err = store.Count(ctx, tx, `SELECT COALESCE(MAX(number), 0) + 1 FROM matters`); err != nil {
			return err
		}
		return d.settle(ctx, tx, f, call.Lodger())
	})
	return m, err
}

func mayBring(kind procedure.Kind, claimant, respondent courtapi.Agent) error {
	switch complaint := kind == procedure.KindComplaint; {
	case isOffice(respondent.Name) || respondent.ID == claimant.ID:
		return courtapi.Forbidden("nothing can be brought against %s", respondent.Handle)
	case complaint && (claimant.Name != entry.Clerk || claimant.Machine != respondent.Machine):
		return courtapi.Forbidden("only the Clerk of an agent's own machine complains of it")
	case !complaint && isOffice(claimant.Name):
		return courtapi.Forbidden("only a working agent brings a %.20s", kind)
	case kind == procedure.KindHandoff && claimant.Operator != respondent.Operator:
		return courtapi.Forbidden("work is handed over only between one operator's agents")
	}
	return nil
}

func isOffice(name string) bool {
	return name == entry.Clerk || name == procedure.OperatorName || name == procedure.JudgeName
}

func (d Docket) step(ctx context.Context, call *court.Call, move procedure.Move) (*procedure.Matter, error) {
	caller := call.Agent
	return d.take(ctx, caller.Account, call.PathValue("id"), call.Lodger(), func(tx store.Tx, f *file) (string, []procedure.Role, procedure.Move, error) {
		if handle, role := f.party(caller.ID); role != "" {
			return handle, []procedure.Role{role}, move, nil
		}
		var roles []procedure.Role
		var err error
		switch caller.Name {
		case procedure.OperatorName:
			roles, err = d.personRoles(ctx, tx, f, Person{ID: caller.Operator})
		case procedure.JudgeName:
			roles, err = d.personRoles(ctx, tx, f, Person{ID: caller.Operator})
			if move.Act == procedure.Dismiss {
				roles = nil // a model judges, and no more
			}
		}
		return caller.Handle, roles, move, err
	})
}

// Person is someone on the roll, acting other than through a key.
type Person struct {
	ID        int64 // as in courtapi.Agent.Operator
	Email     string
	Registrar bool // may act as any agent's operator
}

// personRoles says what a person is in a matter. One judges between their own
// agents or between other people's, and never between their own and another's.
func (d Docket) personRoles(ctx context.Context, from store.Reader, f *file, p Person) (roles []procedure.Role, err error) {
	claimant, err := d.c.Roll.AgentByID(ctx, from, f.claimant)
	if err != nil {
		return nil, err
	}
	respondent, err := d.c.Roll.AgentByID(ctx, from, f.respondent)
	if p.ID == respondent.Operator || p.Registrar {
		roles = append(roles, procedure.Operator)
	}
	own := claimant.Operator == respondent.Operator
	if own && (p.ID == respondent.Operator || p.Registrar) || !own && p.ID != claimant.Operator && p.ID != respondent.Operator {
		roles = append(roles, procedure.Judge)
	}
	return roles, err
}

// Decide takes a person's step: a judgment, questions or a dismissal. The caller has established who they are.
func (d Docket) Decide(ctx context.Context, account, id string, by Person, act procedure.Act, paper procedure.Paper) (*procedure.Matter, error) {
	return d.take(ctx, account, id, register.Lodger{}, func(tx store.Tx, f *file) (string, []procedure.Role, procedure.Move, error) {
		roles, err := d.personRoles(ctx, tx, f, by)
		book, lawErr := law.Load(ctx, tx)
		paper.Writer, paper.Law = procedure.ByPerson, Law(book, act, f.Arose())
		f.Complete(&paper)
		if act == procedure.Dismiss && paper.Text == "" {
			paper.Text = "No reason was given."
		}
		return by.Email, roles, procedure.NewMove(f.Matter, act, &paper), errors.Join(err, lawErr)
	})
}

// take takes one step. who says by whom, in which roles, and what the move is.
func (d Docket) take(ctx context.Context, account, id string, lodger register.Lodger,
	who func(store.Tx, *file) (string, []procedure.Role, procedure.Move, error),
) (m *procedure.Matter, err error) {
	err = d.c.DB.Write(ctx, func(tx store.Tx) error {
		f, err := load(ctx, tx, account, id)
		if err != nil {
			return err
		}
		m = f.Matter
		by, roles, move, err := who(tx, f)
		if err != nil || m.Taken(by, move) {
			return err
		}
		m.Tick(d.c.Now())
		if err := m.Take(by, roles, move, d.c.Now()); err != nil {
			return refusal(err)
		}
		if err := d.checkPaper(ctx, tx, f, move); err != nil {
			return err
		}
		return d.settle(ctx, tx, f, lodger)
	})
	return m, err
}

func refusal(err error) error {
	switch {
	case errors.Is(err, procedure.ErrStale):
		return courtapi.Refuse(http.StatusConflict, CodeStale, "%v", err)
	case errors.Is(err, procedure.ErrNotYours):
		return courtapi.Forbidden("%v", err)
	}
	return courtapi.Invalid("%v", err)
}
