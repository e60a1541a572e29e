// Package summary is what a joined machine tells its team's Court with each
// sync: whether it is guarded, and counts of what its agents did.
package summary

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"time"

	"bailiff/internal/rule"
	"bailiff/internal/sys/files"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/release"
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
	// sentFile is a cache of what the Court last took.
	sentFile = "summary-sent.v1"
	// wholeEvery is how often the background sends every day, which mends whatever a Court has lost.
	wholeEvery = time.Hour
)

// sent is what the Court last took.
type sent struct {
	Summary courtapi.Summary
	Joined  time.Time // when the machine joined that Court
	Whole   time.Time // when all the days last went
}

// Send gives the Court a summary. Within the hour, the background sends only the days that have changed, and nothing if nothing has.
func Send(ctx context.Context, l *link.Link, s courtapi.Summary) error {
	var last sent
	cached, _ := files.LoadCache(l.Home.Path(sentFile))
	_ = json.Unmarshal(cached, &last) // without it, everything is sent
	now, news := sent{s, l.Joined().Since, l.Now()}, s
	if !l.Eager && last.Joined.Equal(now.Joined) && now.Whole.Sub(last.Whole).Abs() < wholeEvery {
		if reflect.DeepEqual(s, last.Summary) {
			return nil
		}
		now.Whole = last.Whole
		news.Days = slices.DeleteFunc(slices.Clone(s.Days), func(day courtapi.Day) bool {
			return slices.ContainsFunc(last.Summary.Days, func(old courtapi.Day) bool { return reflect.DeepEqual(day, old) })
		})
	}
	err := l.AsAny(ctx, func(a *link.Agent) error { return a.Do(ctx, http.MethodPost, courtapi.SummaryPath, news, nil) })
	if err != nil && !courtapi.NoRoute(err) {
		return fmt.Errorf("sending the summary: %w", err)
	}
	cached, _ = json.Marshal(now) // plain data
	return files.SaveCache(l.Home.Path(sentFile), cached)
}
