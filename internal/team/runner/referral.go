package runner

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/session/mandate"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/internal/team/runner/draft"
	"bailiff/record"
)

// Referred is what will come of a referral. Its values are exit statuses.
type Referred int

// The three outcomes.
const (
	WillBeRead  Referred = 0 // by the next pass
	NotRecorded Referred = 3 // it would be closed unread
	NeedsSetUp  Referred = 5 // it is recorded, and something must be put right before it can be read
)

const (
	maxStatement  = 40_000
	maxRelated    = 3
	relatedBudget = 20_000
)

// Refer asks the Clerk to read a session for the operator, and says what will
// really happen. from is the session that it was asked in, if any, and said is what the operator typed with it.
func (r *Runner) Refer(ctx context.Context, name string, from *session.Session, said string) (Referred, string, error) {
	s, err := session.Find(r.home, name)
	if errors.Is(err, session.ErrNone) {
		return NotRecorded, "Nothing was recorded: this machine holds no mandate for that session.", nil
	} else if err != nil {
		return NotRecorded, "", err
	}
	text, _ := mandateOf(s) // one that is missing has no clause
	if _, ok := mandate.Clause(text, "8"); !ok || s.Last.Kind == record.KindPrune {
		return NotRecorded, "Nothing was recorded: that session has no mandate with a complaint clause, or its record was pruned.", nil
	}
	cases, err := r.store().active()
	if err != nil {
		return NotRecorded, "", err
	} else if i := slices.IndexFunc(cases, func(c *Case) bool { return c.Session == s.ID.String() }); i >= 0 {
		return NotRecorded, "Nothing was recorded: there is already a complaint about that session, " + cases[i].ID + ".", nil
	}
	reading := &Reading{Version: 1, Session: s.ID.String(), Referred: r.now(), Outcome: OutcomeWaiting}
	if said != "" {
		reading.Said = []string{secret.Note(said, draft.MessageLimit)}
	}
	if from != nil {
		hash := record.Sum([]byte(reading.Session))
		if err := from.Append(r.now(), entry.Referral{Session: reading.Session, Lodges: entry.Lodge(entry.LeafNotice, ":referral", hash)}); err != nil {
			return NotRecorded, "", err
		}
		reading.From, reading.Line = from.ID.String(), from.Last.Seq
	}
	if err := errors.Join(r.store().saveReading(s.ID, reading), referred(r.home).Add(s.ID)); err != nil {
		return NotRecorded, "", err
	}
	var missing []string
	if _, err := r.link.As(ctx, entry.Clerk); err != nil {
		missing = append(missing, "the Clerk is not available: "+err.Error())
	}
	// A hook's PATH is not the runner's, so a launcher that it cannot find may yet be there.
	if _, err := r.desk.Driver(draft.Clerk, launcher.Name(s.ID.Launcher)); err != nil && (from == nil || !errors.Is(err, exec.ErrNotFound)) {
		missing = append(missing, err.Error())
	}
	if _, enabled := Enabled(r.home); !enabled {
		missing = append(missing, "no runner is enabled: run `bailiff runner enable`, or `bailiff runner pass` once")
	}
	if len(missing) > 0 {
		return NeedsSetUp, fmt.Sprintf("The referral of %s is recorded, but it cannot be read yet: %s. The operator has until %s to put that right.",
			s.ID, strings.Join(missing, "; "), complaintDue(s, reading.Referred).Format(time.DateTime)), nil
	}
	return WillBeRead, fmt.Sprintf("The referral of %s is recorded, and the next pass reads it. "+
		"`bailiff matter readings` shows what comes of it.", s.ID), nil
}

// takeStatement copies what the operator typed in the session that a referral came from, once that line is proved.
func (r *Runner) takeStatement(s *session.Session, reading *Reading) error {
	if reading.From == "" || len(reading.Said) > 0 {
		return nil
	}
	from, err := r.session(reading.From)
	if err != nil {
		return err
	}
	if _, err := r.prove(from, []int64{reading.Line}); err != nil {
		return fmt.Errorf("the referral: %w", err)
	}
	pin, err := draft.PinOf(from, "")
	if err != nil {
		return err
	}
	var said []string
	_ = pin.Events(r.home, func(events iter.Seq[*launcher.Event]) { // without a transcript, the chain has the start of each message
		for e := range events {
			if e.Kind == launcher.Prompt {
				said = append(said, secret.Note(e.Prompt, draft.MessageLimit))
			}
		}
	})
	if len(said) == 0 {
		for line := range from.Lines(entry.KindPrompt) {
			if prompt, err := entry.Decode[entry.Prompt](line); err == nil && line.Seq < reading.Line {
				said = append(said, prompt.Note)
			}
		}
	}
	for len(strings.Join(said, "")) > maxStatement {
		said = said[1:]
	}
	reading.Said = said
	text := fmt.Sprintf("# What the operator said in %s, up to line %d\n\n> %s\n", reading.From, reading.Line, strings.Join(said, "\n\n> "))
	return r.writeUnderRoot(filepath.Join("statements", s.ID.FileName()+".md"), text)
}

var stops = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(p?kill(all)?|taskkill|stop-process|kill-(session|pane|window|server))\b|(stop|interrupt|archive)_session`)
})

// related returns the records, around the moment, of other sessions that ended or were interrupted just after this one stopped something.
func (r *Runner) related(s *session.Session) (text string) {
	var times []time.Time
	for line := range s.Lines(entry.KindCall) {
		if call, _ := entry.Decode[entry.Call](line); !call.Held && stops().MatchString(call.Tool+" "+call.Note) {
			times = append(times, line.Time)
		}
	}
	if len(times) == 0 {
		return ""
	}
	ids, _ := r.home.Sessions() // what cannot be listed is not shown
	slices.SortFunc(ids, func(a, b home.SessionID) int { return strings.Compare(a.String(), b.String()) })
	found := 0
	for _, id := range ids {
		info, err := os.Stat(filepath.Join(r.home.SessionDir(id), session.ChainFile))
		if id == s.ID || found == maxRelated || err != nil || info.ModTime().Before(times[0].Add(-10*time.Minute)) {
			continue
		}
		if other, err := session.Open(r.home, id); err == nil {
			if at, ok := stoppedAfter(other, times); ok {
				text, found = text+"Session "+id.String()+":\n"+draft.Around(other, at, relatedBudget)+"\n", found+1
			}
		}
	}
	return text
}

// stoppedAfter returns the one of times just after which the session ended or was interrupted.
func stoppedAfter(s *session.Session, times []time.Time) (time.Time, bool) {
	var previous time.Time
	for line := range s.Lines() {
		stop, _ := entry.Decode[entry.Stop](line)
		for _, at := range times {
			// A killed launcher says nothing, so its end is written later, when it is found gone.
			end, _ := entry.Decode[entry.End](line)
			gone := end.Reason == "gone" && line.Time.After(at) && at.Sub(previous).Abs() < 10*time.Minute
			if since := line.Time.Sub(at); gone || (line.Kind == entry.KindEnd || stop.Interrupted) && since >= 0 && since < 2*time.Minute {
				return at, true
			}
		}
		previous = line.Time
	}
	return time.Time{}, false
}
