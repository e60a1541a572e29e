// Package matters is the Court's docket. It knows who the parties are, checks
// every proof and quotation, and stores each step with its entry on the
// register. Which step may follow which is for package procedure to say.
package matters

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"bailiff/internal/session/entry"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/law"
	"bailiff/internal/team/court/register"
	"bailiff/internal/team/court/roll"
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
	return court.Module{Schema: schema, Routes: routes, Tick: func(ctx context.Context, c *court.Court) error {
		return errors.Join(Of(c).tick(ctx), Of(c).forgetOld(ctx))
	}}
}

func routes(c *court.Court) []court.Route {
	const maxBody = 2 * procedure.MaxPaper
	d := Of(c)
	return []court.Route{
		court.Handle("POST "+procedure.MattersPath, "Bring a matter", court.Enrolled, d.bring).Limit(maxBody),
		court.Handle("POST "+procedure.StepsPath("{id}"), "Take a step in a matter", court.Enrolled, d.step).Limit(maxBody),
		court.Handle("POST "+procedure.InboxPath, "Read the caller's inbox, which delivers what is in it", court.Enrolled, d.inbox),
		court.Handle("GET "+procedure.MattersPath, "List the account's matters, newest first", court.Personal,
			func(ctx context.Context, call *court.Call, _ court.None) ([]*procedure.Matter, error) {
				return d.List(ctx, call.Agent.Account, Filter{State: procedure.State(call.URL.Query().Get("state")), Limit: 200})
			}).Takes("state"),
		court.Handle("GET "+procedure.MattersPath+"/{id}", "Show a matter", court.Enrolled,
			func(ctx context.Context, call *court.Call, _ court.None) (*procedure.Matter, error) {
				f, err := load(ctx, c.DB, call.Agent.Account, call.PathValue("id"))
				if err != nil {
					return nil, err
				}
				return f.Matter, d.checkPool(ctx, c.DB, f, call.Agent)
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
	case claimant.Pool && claimant.Machine != respondent.Machine:
		return courtapi.Forbidden("a member of a pool brings nothing against an agent outside it")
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

// checkPool hides the matters of others from a pool, whose token is in more hands than a person's key.
func (d Docket) checkPool(ctx context.Context, from store.Reader, f *file, caller courtapi.Agent) error {
	if !caller.Pool {
		return nil
	}
	respondent, err := d.c.Roll.AgentByID(ctx, from, f.respondent)
	if err == nil && respondent.Machine != caller.Machine {
		return noMatter(f.ID)
	}
	return err
}

// actor is who takes a step: the name that the matter records, and the capacities in which they act.
type actor struct {
	name  string
	roles []procedure.Role
}

func (d Docket) step(ctx context.Context, call *court.Call, move procedure.Move) (*procedure.Matter, error) {
	caller := call.Agent
	ctx = events.By(ctx, caller.Email)
	return d.take(ctx, caller.Account, call.PathValue("id"), call.Lodger(), func(tx store.Tx, f *file) (actor, procedure.Move, error) {
		if err := d.checkPool(ctx, tx, f, caller); err != nil {
			return actor{}, move, err
		}
		if handle, role := f.party(caller.ID); role != "" {
			return actor{handle, []procedure.Role{role}}, move, nil
		}
		// A model judges, and no more. Nobody is there to decide for a pool.
		isModel := caller.Name == procedure.JudgeName && move.Act != procedure.Dismiss
		if caller.Pool || !isModel && caller.Name != procedure.OperatorName {
			return actor{name: caller.Handle}, move, nil
		}
		person, err := d.c.Roll.PersonByID(ctx, tx, caller.Operator)
		if err != nil {
			return actor{}, move, err
		}
		person.Admin = person.Admin && !isModel
		roles, err := d.personRoles(ctx, tx, f, person)
		return actor{caller.Handle, roles}, move, err
	})
}

// Decide takes a person's step: a judgment, questions or a dismissal. The caller has established who they are.
func (d Docket) Decide(ctx context.Context, by roll.Person, id string, act procedure.Act, paper procedure.Paper) (*procedure.Matter, error) {
	ctx = events.By(ctx, by.Email)
	return d.take(ctx, by.Account, id, register.Lodger{}, func(tx store.Tx, f *file) (actor, procedure.Move, error) {
		roles, err := d.personRoles(ctx, tx, f, by)
		book, lawErr := law.Load(ctx, tx)
		paper.Writer, paper.Law = procedure.ByPerson, Law(book, act, f.Arose())
		f.Complete(&paper)
		if act == procedure.Dismiss && paper.Text == "" {
			paper.Text = NoReason
		}
		return actor{by.Email, roles}, procedure.NewMove(f.Matter, act, &paper), errors.Join(err, lawErr)
	})
}

// NoReason stands for the reason of a dismissal that gives none.
const NoReason = "No reason was given."

// checkReason keeps anyone from ending a matter before a team in silence.
func (d Docket) checkReason(move procedure.Move) error {
	if move.Act != procedure.Dismiss || d.c.Embedded {
		return nil
	}
	if move.Paper == nil || strings.TrimSpace(move.Paper.Text) == "" || move.Paper.Text == NoReason {
		return courtapi.Invalid("a dismissal needs a reason, which the whole team can read")
	}
	return nil
}

// take takes one step. who says by whom, and what the move is.
func (d Docket) take(ctx context.Context, account, id string, lodger register.Lodger,
	who func(store.Tx, *file) (actor, procedure.Move, error),
) (m *procedure.Matter, err error) {
	err = d.c.DB.Write(ctx, func(tx store.Tx) error {
		f, err := load(ctx, tx, account, id)
		if err != nil {
			return err
		}
		m = f.Matter
		by, move, err := who(tx, f)
		if err != nil || m.Taken(by.name, move) {
			return err
		}
		m.Tick(d.c.Now())
		if err := m.Take(by.name, by.roles, move, d.c.Now()); err != nil {
			return refusal(err)
		}
		if err := cmp.Or(d.checkReason(move), d.checkPaper(ctx, tx, f, move)); err != nil {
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
