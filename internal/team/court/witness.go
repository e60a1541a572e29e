package court

import (
	"context"
	"net/http"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

// A session is witnessed if it has a row here, which points at its attestation on the register.
var witnessSchema = store.Schema{Name: "witness", Steps: []string{`
CREATE TABLE witnessed (machine BIGINT NOT NULL, ref TEXT NOT NULL, position BIGINT NOT NULL, PRIMARY KEY (machine, ref));
`}}

// checkWitness takes attestations only from the machine's Clerk and, if the
// Court requires them, nothing else for a session that lacks one.
func (c *Court) checkWitness(ctx context.Context, by courtapi.Agent, lodgements []courtapi.Lodgement) error {
	var settled map[home.SessionID]bool
	for _, l := range lodgements {
		if l.Kind != entry.LeafAttestation {
			continue
		}
		// Any of a machine's agents can enrol another under the Clerk's name, so only the first counts.
		clerk, err := store.Count(ctx, c.DB, `SELECT coalesce(min(id), 0) FROM agents WHERE machine = $1 AND name = $2 AND revoked = 0`,
			by.Machine, entry.Clerk)
		if err != nil {
			return err
		} else if clerk != by.ID {
			return courtapi.Forbidden("only a machine's Clerk attests its sessions; if it was installed afresh, the Registrar must revoke the old one")
		}
		if settled == nil {
			settled = map[home.SessionID]bool{}
		}
		id, _ := home.ParseRef(l.Ref)
		settled[id] = true
	}
	if !c.RequireWitness {
		return nil
	}
	var last home.SessionID
	for _, l := range lodgements {
		if id, ok := home.ParseRef(l.Ref); ok && !settled[id] && id != last {
			if err := c.requireWitness(ctx, by.Machine, id.String()); err != nil {
				return err
			}
			last = id
		}
	}
	return nil
}

func (c *Court) requireWitness(ctx context.Context, machine int64, ref string) error {
	n, err := store.Count(ctx, c.DB, `SELECT count(*) FROM witnessed WHERE machine = $1 AND ref = $2`, machine, ref)
	if err == nil && n == 0 {
		return courtapi.Refuse(http.StatusForbidden, courtapi.CodeUnwitnessed,
			"this Court takes only sessions that the machine's Clerk has witnessed, and %.200q was not (see `bailiff clerk status`)", ref)
	}
	return err
}

// noteWitness follows the attestations' own transaction. If it fails, the caller lodges them again.
func (c *Court) noteWitness(ctx context.Context, machine int64, receipts []record.Receipt) error {
	for _, r := range receipts {
		if r.Leaf.Kind != entry.LeafAttestation {
			continue
		}
		id, _ := home.ParseRef(r.Leaf.Ref)
		if err := c.DB.Write(ctx, func(tx store.Tx) error {
			_, err := tx.Exec(ctx, `INSERT INTO witnessed VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, machine, id.String(), r.Index)
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

// Unattested is a sealed session that no Clerk witnessed.
type Unattested struct {
	Session string    `json:"session"`
	Agent   string    `json:"agent"`
	Sealed  time.Time `json:"sealed"`
}

// Unwitnessed lists the latest thousand of a machine's, or with a zero machine of every machine's.
func Unwitnessed(ctx context.Context, from store.Reader, machine int64) ([]Unattested, error) {
	return store.All(ctx, from, func(row store.Row) (u Unattested, err error) {
		err = row.Scan(&u.Session, &u.Agent, store.Time(&u.Sealed))
		return u, err
	}, `SELECT chains.ref, leaves.agent, leaves.at FROM chains JOIN leaves ON leaves.position = chains.position
		WHERE CAST($1 AS BIGINT) IN (0, chains.machine)
		AND NOT EXISTS (SELECT 1 FROM witnessed WHERE witnessed.machine = chains.machine AND witnessed.ref = chains.ref)
		ORDER BY chains.position DESC LIMIT 1000`, machine)
}

// LastWitnessed returns when the Clerk of each of some machines last attested a session. One whose Clerk never has is left out.
func LastWitnessed(ctx context.Context, from store.Reader, machines []int64) (map[int64]time.Time, error) {
	last := map[int64]time.Time{}
	return last, from.Each(ctx, func(row store.Row) error {
		var machine int64
		var at time.Time
		err := row.Scan(&machine, store.Time(&at))
		last[machine] = at
		return err
	}, `SELECT machines.id, leaves.at FROM machines
		JOIN leaves ON leaves.position = (SELECT max(position) FROM witnessed WHERE witnessed.machine = machines.id)
		WHERE machines.id IN LIST($1)`, machines)
}
