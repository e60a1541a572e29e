package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/parallel"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/link"
)

// Section is one part of `bailiff status`.
type Section struct {
	Key, Title string   // for JSON, and for a person
	Lines      []string // with none, a person is not shown the section
	Data       any      // the same facts, for JSON
}

// sections are the parts of the status, in order. Each is quick, and changes nothing.
var sections = []struct {
	key, title string
	read       func(*Machine) (lines []string, data any, err error)
}{
	{"mode", "Mode", (*Machine).mode},
	{"launchers", "Launchers", (*Machine).launchers},
	{"rules", "Rules here", (*Machine).rules},
	{"company", "Company rules", (*Machine).company},
	{"record", "Record", (*Machine).record},
	{"undo", "Undo", (*Machine).saved},
	{"live", "Live sessions", (*Machine).live},
	{"clerk", "Clerk", (*Machine).clerk},
	{"updates", "Updates", (*Machine).updates},
	{"matters", "Matters", (*Machine).matters},
}

// Status reads every section. One that cannot be read says why.
func (m *Machine) Status() (all []Section) {
	for _, s := range sections {
		lines, data, err := s.read(m)
		if err != nil {
			lines, data = []string{"unknown: " + err.Error()}, map[string]string{"error": err.Error()}
		}
		all = append(all, Section{s.key, s.title, lines, data})
	}
	return all
}

func (m *Machine) mode() ([]string, any, error) {
	config, err := m.Home.Config()
	data := struct {
		State string    `json:"state"`
		Until time.Time `json:"until,omitzero"`
	}{State: "enforcing"}
	line := "enforcing"
	if until, paused := m.Home.Paused(m.Now); paused {
		data.State, data.Until = "paused", until.UTC()
		line = "paused until " + until.Format("2006-01-02 15:04") + ": calls are recorded, and none is stopped"
	} else if config.Wall.Observe {
		data.State, line = "observing", "observing: calls are recorded, and none is stopped (`bailiff init --observe=false` ends that)"
	}
	return []string{line}, data, err
}

// LauncherState is how one profile stands, for work in the current folder.
type LauncherState struct {
	launcher.Profile
	Guarded   bool   `json:"guarded"`
	Why       string `json:"why,omitempty"` // it is not guarded
	SignedOff bool   `json:"signed_off"`
}

// String names the profile for a person.
func (l LauncherState) String() string { return adapters.Title(l.Profile) }

// Launchers lists the profiles that the machine has.
func (m *Machine) Launchers() []LauncherState {
	all := []LauncherState{}
	for _, p := range m.Profiles() {
		state := LauncherState{Profile: p, Guarded: true, SignedOff: m.signedOff(p)}
		if dead := m.silencers(p); len(dead) > 0 {
			state.Guarded, state.Why = false, dead[0].Text
		}
		all = append(all, state)
	}
	return all
}

func (m *Machine) launchers() (lines []string, _ any, _ error) {
	all := m.Launchers()
	for _, l := range all {
		switch {
		case !l.Guarded:
			lines = append(lines, l.String()+": NOT guarded. "+l.Why+" (see `bailiff doctor`)")
		case !l.SignedOff:
			lines = append(lines, l.String()+": guarded, with no sign-off (`bailiff init` records it)")
		default:
			lines = append(lines, l.String()+": guarded")
		}
	}
	if len(all) == 0 {
		lines = []string{"none found"}
	}
	return lines, all, nil
}

func (m *Machine) book() *book.Book { return book.Load(book.SiteOf(m.Home, m.Project), nil) }

func (m *Machine) rules() ([]string, any, error) {
	b, own := m.book(), []string{}
	for _, r := range b.Rules {
		if r.Origin != rule.FromFloor && !r.Shadow && !slices.Contains(own, r.String()) {
			own = append(own, r.String())
		}
	}
	lines := []string{"none of your own yet (`bailiff rules add` writes one)"}
	if len(own) > 0 {
		lines[0] = plain.Count(len(own), "rule") + " (`bailiff rules` lists them)"
	}
	if len(b.Problems) > 0 {
		lines = append(lines, plain.Count(len(b.Problems), "line")+" could not be read (see `bailiff doctor`)")
	}
	return lines, map[string]any{"rules": own, "problems": len(b.Problems)}, nil
}

func (m *Machine) company() ([]string, any, error) {
	c, err := rule.LoadCompany(m.Home)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(c.Rules) == 0 {
		return nil, nil, nil
	}
	line := fmt.Sprintf("version %d from %s, %s, fetched %s", c.Version, c.Account, plain.Count(len(c.Rules), "line"), m.ago(c.Fetched))
	return []string{line}, c, err
}

// RecordWarnings says what is wrong with the sealing of this machine's records.
func (m *Machine) RecordWarnings() (warnings []string, err error) {
	background := drain.ReadStatus(m.Home)
	if background.Failure != "" {
		warnings = append(warnings, "sealing last failed: "+background.Failure)
	}
	if n := len(background.Parked); n > 0 {
		warnings = append(warnings, plain.Count(n, "session")+" cannot be sealed (see `bailiff doctor`)")
	}
	forks, err := link.Forks(m.Home)
	for _, fork := range forks {
		warnings = append(warnings, fork.String())
	}
	return warnings, err
}

func (m *Machine) record() ([]string, any, error) {
	ids, err := m.Home.Sessions()
	background := drain.ReadStatus(m.Home)
	state, stateErr := link.ReadState(m.Home)
	warnings, forksErr := m.RecordWarnings()
	data := struct {
		Sessions int       `json:"sessions"`
		Latest   time.Time `json:"latest,omitzero"`
		Waiting  int       `json:"waiting"`
		Court    string    `json:"court"`
		Warnings []string  `json:"warnings,omitempty"`
	}{Sessions: len(ids), Latest: m.lastRecorded(ids).UTC(), Waiting: background.Waiting, Court: "embedded", Warnings: warnings}
	lines := []string{"no session yet", "sealed on this machine"}
	if len(ids) > 0 {
		lines[0] = plain.Count(len(ids), "session") + ", last active " + m.ago(data.Latest)
	}
	if state.Joined != nil {
		data.Court, lines[1] = state.Joined.URL, "sealed at "+state.Joined.URL
	}
	if data.Waiting > 0 {
		lines[1] += "; " + plain.Count(data.Waiting, "session") + " waiting (`bailiff sync` does it now)"
	}
	return append([]string{strings.Join(lines, "; ")}, data.Warnings...), data, errors.Join(err, stateErr, forksErr)
}

// lastRecorded is when any of the sessions' chains was last written.
func (m *Machine) lastRecorded(ids []home.SessionID) (last time.Time) {
	chainOf := func(id home.SessionID) files.Info {
		return files.Stat(filepath.Join(m.Home.SessionDir(id), session.ChainFile))
	}
	for _, chain := range parallel.Map(ids, chainOf) {
		if chain.Exists() && chain.Modified().After(last) {
			last = chain.Modified()
		}
	}
	return last
}

func (m *Machine) ago(then time.Time) string {
	switch age := m.Now.Sub(then); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return plain.Count(int(age/time.Minute), "minute") + " ago"
	case age < 48*time.Hour:
		return plain.Count(int(age/time.Hour), "hour") + " ago"
	default:
		return plain.Count(int(age/(24*time.Hour)), "day") + " ago"
	}
}
