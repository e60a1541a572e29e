package matters

import (
	"context"

	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/procedure"
)

// Against returns the matters in which an agent is the respondent, under any of its handles, newest first.
func (d Docket) Against(ctx context.Context, agent courtapi.Agent) ([]*procedure.Matter, error) {
	return store.All(ctx, d.c.DB, scanMatter, selectFiles+`WHERE account = $1 AND respondent = $2 ORDER BY number DESC`, agent.Account, agent.ID)
}

// Roles returns the capacities in which a person can act in one of an account's matters.
func (d Docket) Roles(ctx context.Context, account, id string, p Person) ([]procedure.Role, error) {
	f, err := load(ctx, d.c.DB, account, id)
	if err != nil {
		return nil, err
	}
	return d.personRoles(ctx, d.c.DB, f, p)
}
