// Package fleet is the part of a Court that knows whether its machines are
// guarded, and what their agents did, from the summaries that they send.
//
// A summary is added in as it arrives, to the machine's own days, to its last
// week and to its account's totals. So no page has to add up a fleet's days.
package fleet

import (
	"context"
	"time"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// Days are numbered from 1970, in UTC. Day 0 of fleet_totals is all time, and is
// never forgotten, so that exported counters only rise. A row of fleet_days with a
// member is only that pool member's last word, and its counts are in the pool's own row too.
var schema = store.Schema{Name: "fleet", Steps: []string{`
CREATE TABLE fleet_machines (
	machine BIGINT PRIMARY KEY, reported BIGINT NOT NULL, version TEXT NOT NULL, launchers TEXT NOT NULL, observing BIGINT NOT NULL,
	paused_until BIGINT NOT NULL, rules_version BIGINT NOT NULL, left_at BIGINT NOT NULL, week BYTEA NOT NULL);
CREATE TABLE fleet_days (
	machine BIGINT NOT NULL, member TEXT NOT NULL, day BIGINT NOT NULL, tallies TEXT NOT NULL, PRIMARY KEY (machine, member, day));
CREATE INDEX fleet_days_by_age ON fleet_days (day);
CREATE TABLE fleet_totals (
	account TEXT NOT NULL, day BIGINT NOT NULL, model TEXT NOT NULL, rule TEXT NOT NULL,
	sessions BIGINT NOT NULL, holds BIGINT NOT NULL, shadow_hits BIGINT NOT NULL, lifts BIGINT NOT NULL,
	false_claims BIGINT NOT NULL, weakened_checks BIGINT NOT NULL, undos BIGINT NOT NULL, PRIMARY KEY (account, day, model, rule));
CREATE INDEX fleet_totals_by_age ON fleet_totals (day);
`}}

const allTime = 0

// Module adds the fleet to a Court.
func Module() court.Module {
	return court.Module{Schema: schema, Routes: routes, Tick: forgetOld, Metrics: metrics}
}

func routes(c *court.Court) []court.Route {
	in := newIntake(c)
	return []court.Route{
		court.Handle("POST "+courtapi.SummaryPath, "Say how the caller's machine stands", court.Enrolled, in.receive).Limit(1 << 20),
		court.Handle("POST "+courtapi.LeavePath, "Say that the caller's machine has left", court.Enrolled, in.leave),
	}
}

const secondsPerDay = 24 * 60 * 60

func dayOf(t time.Time) int64 { return t.Unix() / secondsPerDay }

func dateOf(day int64) time.Time { return time.Unix(day*secondsPerDay, 0).UTC() }

// forgetOld deletes the days that are older than the Court keeps, a few thousand rows at a time so that receipts do not wait.
func forgetOld(ctx context.Context, c *court.Court) error {
	today := dayOf(c.Now())
	// A day that a machine may send again must stay, or it would be counted twice.
	settled := today - courtapi.SummaryDays - 1
	err := c.DB.Note(ctx, func(tx store.Tx) error {
		_, err := tx.Exec(ctx, `DELETE FROM fleet_days WHERE machine IN (SELECT machine FROM pools) AND member > '' AND day < $1`, settled)
		return err
	})
	if err != nil || c.Retention.Counts == 0 {
		return err
	}
	before := min(settled, dayOf(c.Now().Add(-c.Retention.Counts)))
	for deleted := int64(1); deleted > 0 && err == nil; {
		err = c.DB.Note(ctx, func(tx store.Tx) (err error) {
			if _, err := tx.Exec(ctx, `DELETE FROM fleet_totals WHERE day > 0 AND day < $1`, before); err != nil {
				return err
			}
			deleted, err = tx.Exec(ctx,
				`DELETE FROM fleet_days WHERE (machine, member, day) IN (SELECT machine, member, day FROM fleet_days WHERE day < $1 LIMIT 2000)`, before)
			return err
		})
	}
	return err
}
