package fleet

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court/register"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

// SilentAfter is how long a machine can go without a word and still count as guarded. It outlasts a long weekend.
const SilentAfter = 4 * 24 * time.Hour

// State is what a machine last said of itself.
type State struct {
	Reported     time.Time `json:"reported,omitzero"` // zero if it never has
	Version      string    `json:"version"`
	Launchers    Launchers `json:"launchers"`
	Observing    bool      `json:"observing"`
	PausedUntil  time.Time `json:"paused_until,omitzero"`
	RulesVersion int       `json:"rules_version"`
	Left         time.Time `json:"left,omitzero"`
}

const stateColumns = `reported, fleet_machines.version, launchers, observing, paused_until, rules_version, left_at`

// columns is where to scan stateColumns. A machine with no row has them all null, which reads as zero.
func (s *State) columns() []any {
	return []any{
		store.Time(&s.Reported), store.OrZero(&s.Version), &s.Launchers, store.OrZero(&s.Observing), store.Time(&s.PausedUntil),
		store.OrZero(&s.RulesVersion), store.Time(&s.Left),
	}
}

// gaps says why the rules would not stop a call on the machine at a time, if they would not.
func (s *State) gaps(now time.Time) (gaps []string) {
	var unguarded []string
	for _, l := range s.Launchers {
		if !l.Guarded && !slices.Contains(unguarded, l.Name) {
			unguarded = append(unguarded, l.Name)
		}
	}
	if len(unguarded) > 0 {
		gaps = append(gaps, "hooks are off in "+strings.Join(unguarded, ", "))
	} else if len(s.Launchers) == 0 {
		gaps = append(gaps, "no launcher has hooks")
	}
	if now.Before(s.PausedUntil) {
		gaps = append(gaps, "paused")
	}
	if s.Observing {
		gaps = append(gaps, "only observing")
	}
	return gaps
}

// Launchers is stored as their names, with a mark before each that is not guarded.
type Launchers []courtapi.Launcher

const unguardedMark = "!"

func (all Launchers) text() string {
	names := make([]string, len(all))
	for i, l := range all {
		names[i] = l.Name
		if !l.Guarded {
			names[i] = unguardedMark + l.Name
		}
	}
	return strings.Join(names, " ")
}

// Scan implements sql.Scanner.
func (all *Launchers) Scan(column any) error {
	text, _ := column.(string)
	*all = Launchers{}
	for name := range strings.FieldsSeq(text) {
		name, unguarded := strings.CutPrefix(name, unguardedMark)
		*all = append(*all, courtapi.Launcher{Name: name, Guarded: !unguarded})
	}
	return nil
}

// Machine is one row of the fleet. Its counts are those of the last seven days.
type Machine struct {
	ID       int64     `json:"machine"`
	Computer string    `json:"computer"`
	Person   int64     `json:"person"`
	Email    string    `json:"email"` // for a pool, its name
	Account  string    `json:"account"`
	Pool     bool      `json:"pool"`
	Seen     time.Time `json:"seen"`
	// Guarded is true only if the machine has lately said that each of its launchers runs the hooks, and that they can stop a call.
	Guarded   bool     `json:"guarded"`
	Attention []string `json:"attention"` // why it is not guarded, and whatever else is amiss
	State
	courtapi.Counts
}

// Machines returns an account's machines and pools, those that are revoked aside, in the order in which they joined.
func Machines(ctx context.Context, from store.Reader, account string, now time.Time) ([]Machine, error) {
	rules, err := latestRules(ctx, from)
	if err != nil {
		return nil, err
	}
	conflicts, err := register.Conflicts(ctx, from, 0)
	if err != nil {
		return nil, err
	}
	rewritten := map[int64]int{}
	for _, c := range register.Unexplained(conflicts) {
		rewritten[c.Machine]++
	}
	all := []Machine{}
	var m Machine
	var w week
	columns := append(m.columns(), &w, &m.ID, &m.Computer, &m.Person, &m.Email, &m.Account, &m.Pool, store.Time(&m.Seen))
	err = from.Each(ctx, func(row store.Row) error {
		err := row.Scan(columns...)
		m.Counts = w.total(dayOf(now))
		m.assess(now, rules[m.Account], rewritten[m.ID])
		all = append(all, m)
		return err
	}, `SELECT `+stateColumns+`, week, machines.id, computer, person, email, account, pool, seen
		FROM machines JOIN people ON people.id = person LEFT JOIN fleet_machines ON machine = machines.id
		WHERE revoked = 0 AND $1 IN ('*', account) ORDER BY machines.id`, account)
	return all, err
}

// rulesVersion is an account's latest rules.
type rulesVersion struct {
	number int
	set    time.Time
}

func latestRules(ctx context.Context, from store.Reader) (map[string]rulesVersion, error) {
	latest := map[string]rulesVersion{}
	return latest, from.Each(ctx, func(row store.Row) error {
		var account string
		var v rulesVersion
		err := row.Scan(&account, &v.number, store.Time(&v.set))
		latest[account] = v
		return err
	}, `SELECT account, max(version), max(at) FROM company_rules GROUP BY account`)
}

// assess sets Guarded and Attention. What is not known does not count as guarded.
func (m *Machine) assess(now time.Time, rules rulesVersion, rewritten int) {
	if m.Seen.Sub(m.Left) > time.Minute { // it came back, with a release that sends no summary
		m.Left = time.Time{}
	}
	if m.Reported.After(m.Seen) {
		m.Seen = m.Reported
	}
	m.Attention = []string{}
	switch silence := now.Sub(m.Seen); {
	case !m.Left.IsZero():
		m.Attention = append(m.Attention, "has left")
	case m.Pool && m.Reported.IsZero():
		m.Attention = append(m.Attention, "no member has joined yet")
	case silence > SilentAfter && !m.Pool: // a pool has members only while there is work
		m.Attention = append(m.Attention, "silent for "+plain.Count(int(silence.Hours()/24), "day"))
	case m.Reported.IsZero() || m.Seen.Sub(m.Reported) > SilentAfter:
		m.Attention = append(m.Attention, "does not say how it stands: it needs a newer Bailiff")
	default:
		m.Attention = append(m.Attention, m.gaps(now)...)
	}
	m.Guarded = len(m.Attention) == 0
	// A machine that is only idle takes the rules before its next session starts.
	if m.Left.IsZero() && m.RulesVersion != rules.number && m.Reported.Sub(rules.set) > 2*time.Minute && !m.Reported.IsZero() {
		m.Attention = append(m.Attention, fmt.Sprintf("has version %d of the rules, not %d", m.RulesVersion, rules.number))
	}
	if rewritten > 0 {
		m.Attention = append(m.Attention, "offered "+plain.Count(rewritten, "conflicting seal"))
	}
}
