package matters

import (
	"cmp"
	"context"
	"math"
	"slices"

	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/procedure"
)

// Against returns the matters in which an agent is the respondent, under any of its handles, newest first.
func (d Docket) Against(ctx context.Context, agent courtapi.Agent) ([]*procedure.Matter, error) {
	return store.All(ctx, d.c.DB, scanMatter, selectFiles+`WHERE account = $1 AND respondent = $2 ORDER BY number DESC`, agent.Account, agent.ID)
}

// Roles returns the capacities in which a person can act in one of their account's matters.
func (d Docket) Roles(ctx context.Context, p roll.Person, id string) ([]procedure.Role, error) {
	f, err := load(ctx, d.c.DB, p.Account, id)
	if err != nil {
		return nil, err
	}
	return d.personRoles(ctx, d.c.DB, f, p)
}

func (d Docket) personRoles(ctx context.Context, from store.Reader, f *file, p roll.Person) ([]procedure.Role, error) {
	claimant, err := d.c.Roll.AgentByID(ctx, from, f.claimant)
	if err != nil {
		return nil, err
	}
	respondent, err := d.c.Roll.AgentByID(ctx, from, f.respondent)
	return rolesOf(p, claimant, respondent), err
}

// rolesOf says what a person is in a matter. One judges between their own agents
// or between other people's, and never between their own and another's. An
// administrator can stand in for any operator, and end a matter that has lost a party.
func rolesOf(p roll.Person, claimant, respondent courtapi.Agent) (roles []procedure.Role) {
	isOperator := p.ID == respondent.Operator || p.Admin
	if isOperator {
		roles = append(roles, procedure.Operator)
	}
	mayJudge := p.ID != claimant.Operator && p.ID != respondent.Operator
	if claimant.Operator == respondent.Operator {
		mayJudge = isOperator
	}
	if mayJudge {
		roles = append(roles, procedure.Judge)
	}
	if p.Admin && (!claimant.Revoked.IsZero() || !respondent.Revoked.IsZero()) {
		roles = append(roles, procedure.Administrator)
	}
	return roles
}

// ToJudge returns the matters that wait for a judge and that a person may judge, newest first.
func (d Docket) ToJudge(ctx context.Context, p roll.Person, f Filter) ([]*procedure.Matter, error) {
	// The parties are read with each matter, since a member may be judge in few of very many.
	type waiting struct {
		number               int64
		claimant, respondent courtapi.Agent
	}
	all, err := store.All(ctx, d.c.DB, func(row store.Row) (w waiting, err error) {
		err = row.Scan(&w.number, &w.claimant.Operator, &w.respondent.Operator)
		return w, err
	}, `SELECT number,
			(SELECT person FROM agents JOIN machines ON machines.id = machine WHERE agents.id = claimant),
			(SELECT person FROM agents JOIN machines ON machines.id = machine WHERE agents.id = respondent)
		FROM matters WHERE account = $1 AND state = $2 AND number < $3 ORDER BY number DESC`,
		p.Account, string(procedure.Ready), cmp.Or(f.Before, math.MaxInt64))
	if err != nil {
		return nil, err
	}
	numbers := []int64{}
	for _, w := range all {
		if slices.Contains(rolesOf(p, w.claimant, w.respondent), procedure.Judge) && int64(len(numbers)) < f.Limit {
			numbers = append(numbers, w.number)
		}
	}
	return store.All(ctx, d.c.DB, scanMatter, selectFiles+`WHERE number IN LIST($1) ORDER BY number DESC`, numbers)
}

// Operators returns the address of the person whose agent answers each of the matters, by the matter's id.
func (d Docket) Operators(ctx context.Context, list []*procedure.Matter) (map[string]string, error) {
	numbers := make([]int64, len(list))
	for i, m := range list {
		numbers[i] = m.Number
	}
	operators := map[string]string{}
	return operators, d.c.DB.Each(ctx, func(row store.Row) error {
		var id, email string
		err := row.Scan(&id, &email)
		operators[id] = email
		return err
	}, `SELECT matters.id, email FROM matters JOIN agents ON agents.id = respondent JOIN machines ON machines.id = machine
		JOIN people ON people.id = person WHERE number IN LIST($1)`, numbers)
}
