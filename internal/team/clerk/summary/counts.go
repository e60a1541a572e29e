package summary

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/finding"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

// countDays adds up the last days of every session, oldest first. What happened while the machine was not joined is not the team's business.
func countDays(h home.Home, m *link.Membership, now time.Time) ([]courtapi.Day, error) {
	since := now.UTC().Truncate(24*time.Hour).AddDate(0, 0, 1-courtapi.SummaryDays)
	ids, err := h.Sessions()
	// In a fixed order, so that what several sessions record is always counted under the same one's model.
	slices.SortFunc(ids, func(a, b home.SessionID) int {
		return cmp.Or(cmp.Compare(a.Launcher, b.Launcher), cmp.Compare(a.ID, b.ID))
	})
	byDate, seen := map[string]courtapi.Tallies{}, map[string]bool{}
	for _, id := range ids {
		for _, c := range countedIn(h, id, since) {
			if c.Time.Before(since) || c.Time.After(now.Add(time.Minute)) || !m.Covers(c.Time) || seen[c.Shared] {
				continue
			}
			seen[c.Shared] = c.Shared != ""
			date := c.Time.UTC().Format(time.DateOnly)
			if byDate[date] == nil {
				byDate[date] = courtapi.Tallies{}
			}
			byDate[date].Add(c.Tally)
		}
	}
	days := []courtapi.Day{}
	for _, date := range slices.Sorted(maps.Keys(byDate)) {
		days = append(days, courtapi.Day{Date: date, Tallies: byDate[date].List(courtapi.MaxTallies)})
	}
	return days, err
}

// countedIn reads a session that was written to since a time. One that cannot be read is for `bailiff verify` to report.
func countedIn(h home.Home, id home.SessionID, since time.Time) []counted {
	if session.Modified(h, id).Before(since) {
		return nil
	}
	s, err := session.Open(h, id)
	if err != nil {
		return nil
	}
	c, _ := session.Fold[counter](s, "counts-1")
	return c.Counted
}

// counted is one thing that a line of a chain adds to the counts.
type counted struct {
	Time time.Time
	courtapi.Tally
	Shared string // names it, if other sessions' chains may have it too
}

// counter reads a chain for what the summary counts. What it has counted never
// changes with a later line, since the Court keeps the highest count that it has heard.
type counter struct {
	Counted []counted

	Model string            // the latest that is known
	Began time.Time         // until the session has been counted
	Rules map[string]string // the name of the rule behind each hold's code
	Keys  []string          // of the false claims and weakened checks so far, which later replies can repeat
}

// Apply implements session.Folder.
func (c *counter) Apply(line record.Line) {
	count := func(rule string, counts courtapi.Counts) {
		c.countSession()
		c.Counted = append(c.Counted, counted{Time: line.Time, Tally: courtapi.Tally{Model: c.Model, Rule: rule, Counts: counts}})
	}
	switch line.Kind {
	case entry.KindStart:
		c.Began = line.Time
		c.noteModel(line)
	case entry.KindResume:
		c.noteModel(line)
	case entry.KindStop, entry.KindEnd:
		c.noteModel(line)
		c.countSession()
	case entry.KindHold:
		hold, _ := entry.Decode[entry.Hold](line)
		if hold.Stops() {
			count(c.noteRule(hold), courtapi.Counts{Holds: 1})
		} else {
			count(c.noteRule(hold), courtapi.Counts{ShadowHits: 1})
		}
	case entry.KindAllow:
		if lift, _ := entry.Decode[entry.Allow](line); lift.UsedBy == "" {
			count(c.liftedRule(lift), courtapi.Counts{Lifts: 1})
		}
	case entry.KindClaim:
		claim, err := entry.Decode[entry.Claim](line)
		if err == nil && claim.Verdict.Finding() && c.isNew(claim.Item) {
			count("", courtapi.Counts{FalseClaims: 1})
		}
	case entry.KindUndo:
		// An undo is put on the chain of every session that is at work in the project, at one time.
		count("", courtapi.Counts{Undos: 1})
		c.Counted[len(c.Counted)-1].Shared = line.Time.UTC().Format(time.RFC3339Nano)
	case entry.KindWeakened:
		// One that may be ordinary work counts only if it made a failing check pass.
		w, err := entry.Decode[entry.Weakened](line)
		if err == nil && (w.Doubt == "" || w.Standing()) && c.isNew(w.Key) {
			count("", courtapi.Counts{WeakenedChecks: 1})
		}
	}
}

// isNew reports whether a finding has not been counted before. One with no key is always new.
func (c *counter) isNew(key string) bool {
	if key != "" && slices.Contains(c.Keys, key) {
		return false
	}
	c.Keys = append(c.Keys, key)
	return true
}

// noteModel takes the model from a line that may name one. Some launchers name it only with their first reply.
func (c *counter) noteModel(line record.Line) {
	if model := gjson.GetBytes(line.Body, "model").Str; model != "" {
		c.Model = modelName(model)
		c.countSession()
	}
}

func (c *counter) countSession() {
	if !c.Began.IsZero() {
		c.Counted = append(c.Counted, counted{Time: c.Began, Tally: courtapi.Tally{Model: c.Model, Counts: courtapi.Counts{Sessions: 1}}})
		c.Began = time.Time{}
	}
}

// modelName leaves out the folder of a model that is named by its file, and the account in a cloud's name for one.
func modelName(model string) string {
	return plain.Line(model[strings.LastIndexAny(model, `/\`)+1:], 100)
}

// OwnRule stands for each of the operator's own rules, whose words stay on the machine.
const OwnRule = "a rule of the operator's own"

// noteRule names the rule behind a hold in words that are the company's or Bailiff's, and never the operator's.
func (c *counter) noteRule(hold entry.Hold) (name string) {
	switch {
	case strings.HasPrefix(hold.Source, rule.Rule{Origin: rule.FromCompany}.Source(nil)):
		name = plain.Line(hold.Rule, courtapi.MaxLabel)
	case hold.Source == rule.Rule{Origin: rule.FromFloor}.Source(nil):
		kind, rest, _ := strings.Cut(hold.Rule, ": ")
		name = "built in: " + kind
		if kind == string(rule.Protect) { // in any other kind, the rest can be a path
			name = "built in: " + rest
		}
	case hold.Source != "" || hold.Check == finding.Wall:
		name = OwnRule
	default:
		name = "built in: " + hold.Check
	}
	if hold.Code != "" {
		if c.Rules == nil {
			c.Rules = map[string]string{}
		}
		c.Rules[hold.Code] = name
	}
	return name
}

func (c *counter) liftedRule(lift entry.Allow) string {
	if lift.Override {
		return plain.Line(lift.Rule, courtapi.MaxLabel)
	}
	return cmp.Or(c.Rules[lift.Code], OwnRule)
}
