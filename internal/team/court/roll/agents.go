package roll

import (
	"context"
	"errors"
	"net/http"
	"time"

	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

const (
	agentColumns = `agents.id, agents.handle, agents.name, machine, computer, person, email, account, sponsor, enrolled, agents.revoked, pool`
	agentTables  = ` FROM agents JOIN machines ON machines.id = machine JOIN people ON people.id = person `
	vouchPause   = 10 * time.Minute
)

func scanAgentAnd(row store.Row, more ...any) (a courtapi.Agent, err error) {
	err = row.Scan(append([]any{&a.ID, &a.Handle, &a.Name, &a.Machine, &a.Computer, &a.Operator, &a.Email, &a.Account, &a.Sponsor,
		store.Time(&a.Enrolled), store.Time(&a.Revoked), &a.Pool}, more...)...)
	return a, err
}

func scanAgent(row store.Row) (courtapi.Agent, error) { return scanAgentAnd(row) }

// Agents lists an account's agents.
func (r *Roll) Agents(ctx context.Context, account string) ([]courtapi.Agent, error) {
	return store.All(ctx, r.db, scanAgent, `SELECT `+agentColumns+agentTables+`WHERE $1 IN ('*', account) ORDER BY account, email, agents.id`, account)
}

// AgentsOn lists the agents of some machines.
func (r *Roll) AgentsOn(ctx context.Context, machines []int64) ([]courtapi.Agent, error) {
	return store.All(ctx, r.db, scanAgent, `SELECT `+agentColumns+agentTables+`WHERE machine IN LIST($1) ORDER BY agents.id`, machines)
}

// Agent finds an agent by any handle that it has had.
func (r *Roll) Agent(ctx context.Context, account, handle string) (courtapi.Agent, error) {
	return r.AgentIn(ctx, r.db, account, handle)
}

// AgentIn is Agent, read through a transaction.
func (r *Roll) AgentIn(ctx context.Context, from store.Reader, account, handle string) (courtapi.Agent, error) {
	agent, err := store.One(ctx, from, scanAgent,
		`SELECT `+agentColumns+agentTables+`JOIN handles ON agent = agents.id WHERE handles.handle = $1 AND $2 IN ('*', account)`, handle, account)
	return agent, orMissing(err, "there is no agent %.80q", handle)
}

// AgentByID finds an agent of any account.
func (r *Roll) AgentByID(ctx context.Context, from store.Reader, id int64) (courtapi.Agent, error) {
	agent, err := store.One(ctx, from, scanAgent, `SELECT `+agentColumns+agentTables+`WHERE agents.id = $1`, id)
	return agent, orMissing(err, "there is no agent %d", id)
}

// Holder returns the agent that a key speaks for today.
func (r *Roll) Holder(ctx context.Context, from store.Reader, key string) (courtapi.Agent, error) {
	var retired int64
	agent, err := store.One(ctx, from, func(row store.Row) (courtapi.Agent, error) { return scanAgentAnd(row, &retired) },
		`SELECT `+agentColumns+`, retired`+agentTables+`JOIN agent_keys ON agent = agents.id WHERE agent_keys.id = $1`, key)
	switch {
	case errors.Is(err, store.ErrNoRows):
		err = courtapi.Refuse(http.StatusUnauthorized, courtapi.CodeUnknownKey, "this key is not enrolled with the Court")
	case err == nil && (retired != 0 || !agent.Revoked.IsZero()):
		err = courtapi.Refuse(http.StatusForbidden, courtapi.CodeRevoked, "this key of %s was revoked or replaced", agent.Handle)
	}
	return agent, err
}

// Revoke refuses an agent's key from now on. What it lodged stays, and its handle is not issued again.
func (r *Roll) Revoke(ctx context.Context, account, handle string) error {
	return r.db.Write(ctx, func(tx store.Tx) error {
		agent, err := r.AgentIn(ctx, tx, account, handle)
		if err != nil {
			return err
		}
		if err := run(ctx, tx, []any{agent.ID, r.stamp()}, `UPDATE agents SET revoked = $2 WHERE id = $1 AND revoked = 0`); err != nil {
			return err
		}
		return r.log(ctx, tx, events.Event{Account: agent.Account, Kind: events.AgentRevoked, Subject: agent.Handle})
	})
}

// Rotate retires a key, and gives its agent the next one.
func (r *Roll) Rotate(ctx context.Context, old, next string) error {
	return r.db.Write(ctx, func(tx store.Tx) error {
		agent, err := r.Holder(ctx, tx, old)
		if err != nil {
			return err
		}
		return r.giveKey(ctx, tx, agent.ID, next)
	})
}

func (r *Roll) giveKey(ctx context.Context, tx store.Tx, agent int64, key string) error {
	if _, err := tx.Exec(ctx, `UPDATE agent_keys SET retired = $2 WHERE agent = $1 AND retired = 0`, agent, r.stamp()); err != nil {
		return err
	}
	added, err := tx.Exec(ctx, `INSERT INTO agent_keys VALUES ($1, $2, $3, 0) ON CONFLICT DO NOTHING`, key, agent, r.stamp())
	if err == nil && added == 0 {
		return courtapi.Invalid("that key has been used before")
	}
	return err
}

// Vouch records that the holder of a key stands behind an agent that is already enrolled.
func (r *Roll) Vouch(ctx context.Context, agent courtapi.Agent, sponsorKey string) (courtapi.Agent, error) {
	return write(ctx, r.db, func(tx store.Tx) (courtapi.Agent, error) {
		sponsor, err := r.Holder(ctx, tx, sponsorKey)
		if err != nil {
			return agent, err
		} else if sponsor.Operator != agent.Operator || sponsor.ID == agent.ID {
			return agent, courtapi.Forbidden("an agent vouches only for its own operator's other agents")
		}
		last, err := store.Count(ctx, tx, `SELECT vouched FROM agents WHERE id = $1`, agent.ID)
		if err != nil {
			return agent, err
		}
		if wait := time.UnixMilli(last).Add(vouchPause).Sub(r.now()); wait > 0 {
			soon := courtapi.Refuse(http.StatusTooManyRequests, courtapi.CodeAllowance, "%s was vouched for in the last ten minutes", agent.Handle)
			soon.RetryAfter = wait
			return agent, soon
		}
		agent.Sponsor = sponsor.ID
		return agent, run(ctx, tx, []any{agent.ID, sponsor.ID, r.stamp()}, `UPDATE agents SET sponsor = $2, vouched = $3 WHERE id = $1`)
	})
}
