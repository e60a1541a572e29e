// Package summary is what a joined machine tells its team's Court with each
// sync: whether it is guarded, and counts of what its agents did.
package summary

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"time"

	"bailiff/internal/rule"
	"bailiff/internal/sys/files"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/release"
	"bailiff/record"
)

// Of returns the summary that a joined machine would send now.
func Of(l *link.Link, launchers []courtapi.Launcher) (courtapi.Summary, error) {
	h, m, now := l.Home, l.Joined(), l.Now()
	config, _ := h.Config()         // the hook tells the operator of a bad setting
	rules, _ := rule.LoadCompany(h) // with none that can be read, none hold
	s := courtapi.Summary{
		Version: release.Version, Launchers: launchers, Observing: config.Wall.Observe, RulesVersion: rules.Version, Member: m.Member,
	}
	if until, paused := h.Paused(now); paused {
		s.PausedUntil = until.UTC().Truncate(time.Second)
	}
	var err error
	s.Days, err = countDays(h, m, now)
	return s, err
}

const (
	// sentFile holds the hash of the last summary that the Court took, and changed when it did.
	sentFile  = "summary-sent"
	heartbeat = time.Hour
)

// Send gives the Court a summary. The background sends one that has not changed only once an hour.
func Send(ctx context.Context, l *link.Link, s courtapi.Summary) error {
	body, err := json.Marshal(s)
	if err != nil {
		return err
	}
	path := l.Home.Path(sentFile)
	mark := record.Sum(fmt.Append(body, l.Joined().Since)).String()
	last, _ := files.Read(path, 1<<10)
	if info, err := os.Stat(path); err == nil && !l.Eager && string(last) == mark && l.Now().Sub(info.ModTime()).Abs() < heartbeat {
		return nil
	}
	err = l.AsAny(ctx, func(a *link.Agent) error { return a.Do(ctx, http.MethodPost, courtapi.SummaryPath, s, nil) })
	if err != nil && !courtapi.NoRoute(err) {
		return fmt.Errorf("sending the summary: %w", err)
	}
	return files.Replace(path, []byte(mark))
}
