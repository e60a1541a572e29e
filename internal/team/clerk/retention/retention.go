// Package retention prunes a machine's old sessions in the background, if its operator or its team has asked for that.
package retention

import (
	"context"
	"errors"
	"os"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/runner"
)

const (
	doneFile = "retention-done" // changed when the last pass finished
	day      = 24 * time.Hour
	// MinTeamDays keeps a Court, or whoever takes it over, from erasing recent records.
	MinTeamDays = 30
	// maxEach bounds the sessions that one pass prunes, since sealing waits for it.
	maxEach = 200
)

// policy says which sessions go: those that ended more than keep ago.
type policy struct {
	keep time.Duration
	team *link.Membership // if the policy is a team's, and so is only for sessions that began under it
}

func policyOf(l *link.Link) policy {
	config, err := l.Home.Config()
	switch own, team := config.Record.KeepDays, l.Joined(); {
	case err != nil: // a setting that cannot be read may be the one that keeps everything
	case own != nil:
		return policy{keep: days(*own)}
	case team != nil && team.KeepDays > 0:
		return policy{days(max(team.KeepDays, MinTeamDays)), team}
	}
	return policy{}
}

// days is capped at a century, past which a duration would overflow into the past.
func days(n int) time.Duration { return time.Duration(min(max(n, 0), 36500)) * day }

// Background prunes what is due, once a day. The caller holds the home's lock.
func Background(ctx context.Context, l *link.Link, _ []home.SessionID) error {
	if info, err := os.Stat(l.Home.Path(doneFile)); err == nil && !l.Eager && l.Now().Sub(info.ModTime()).Abs() < day {
		return nil
	}
	return Prune(ctx, l, l.Now())
}

// Prune prunes what is due at a time. The caller holds the home's lock.
func Prune(ctx context.Context, l *link.Link, at time.Time) error {
	h, p := l.Home, policyOf(l)
	if p.keep == 0 {
		return nil
	}
	ids, err := h.Sessions()
	if err != nil {
		return err
	}
	inMatter, pruned := runner.InMatter(h), 0
	for _, id := range ids {
		s, _ := session.Open(h, id) // one that cannot be read is for `bailiff verify` to report
		if s == nil || !drain.Prunable(s, at.Add(-p.keep)) || inMatter(id) {
			continue
		} else if _, began := s.Start(); p.team != nil && !p.team.Covers(began) {
			continue
		}
		// One that does not verify is left whole. With the Court away, they all wait.
		switch err := drain.Prune(ctx, l, s); {
		case courtapi.Is(err, courtapi.CodeUnavailable):
			return err
		case err == nil:
			pruned++
		}
		if pruned == maxEach {
			return nil
		}
	}
	return errors.Join(drain.Tidy(h, l.Now()), files.Replace(h.Path(doneFile), nil))
}
