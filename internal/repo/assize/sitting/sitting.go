// Package sitting does what a repository's ledger says is owed. It keeps no
// state of its own: before every act it reads the ledger and git again, so a
// sitting that was killed is resumed by starting another.
//
// It commits to the branch assize/trunk and to one branch for each
// instruction, and never to a branch that is checked out.
package sitting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher/headless"
	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/assize/forge"
	"bailiff/internal/repo/assize/gate"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// Options are what a sitting is given.
type Options struct {
	Home    home.Home // where Bailiff's hooks, if it is installed, keep their record of each run
	Keys    ledger.Keyring
	Now     func() time.Time
	Say     func(line string) // hears each act as it is done
	MaxRuns int               // by default the repository's
	MaxUSD  float64
	Launch  func(context.Context, headless.Request) (headless.Result, error) // by default headless.Run
}

// Outcome is what a sitting did and left.
type Outcome struct {
	Runs    int                 `json:"runs"`
	USD     float64             `json:"usd"` // with an estimate for runs that report no cost
	Merged  []string            `json:"merged"`
	Capped  bool                `json:"capped"`           // work was left for want of runs or money
	Stopped string              `json:"stopped,omitzero"` // the reason, if a stop is in force
	Owed    []docket.Obligation `json:"owed"`
	Notes   []string            `json:"notes"`
}

type sitting struct {
	Options
	Outcome
	ctx     context.Context
	repo    *repo.Repo
	config  *charter.Config
	scratch string
	env     []string // for agents and checks
	forge   *forge.Client
	signers map[string]ledger.Signer

	upstream string // trunk's commit
	tip      string // the record's commit, which contains upstream
	docket   *docket.Docket
	files    repo.Tree                     // at tip
	base     record.Hash                   // the digest of what the pins would run on, at tip
	texts    map[string][]byte             // the instruction files at tip
	issues   []forge.Issue                 // as last fetched
	rulings  map[*docket.Item]*gate.Ruling // on each open item's latest attempt
	examined string                        // trunk's commit and the count of merges, when its history was last searched for repairs
	aside    map[string]bool               // subjects that this sitting can take no further
}

// Sit acts until nothing that it can do is owed, or it reaches a cap.
func Sit(ctx context.Context, r *repo.Repo, o Options) (*Outcome, error) {
	s := &sitting{Options: o, ctx: ctx, repo: r, signers: map[string]ledger.Signer{}, aside: map[string]bool{}}
	s.Merged, s.Notes = []string{}, []string{}
	unlock, err := files.Lock(filepath.Join(r.Common, "bailiff-sitting.lock"), 0)
	if errors.Is(err, files.ErrLocked) {
		return nil, errors.New("another sitting is at work on this repository")
	} else if err != nil {
		return nil, err
	}
	defer unlock()
	if err := s.open(); err != nil {
		return nil, err
	}
	defer s.tidy()
	for acted := true; acted; {
		if acted, err = s.step(); err != nil {
			return &s.Outcome, err
		}
	}
	return &s.Outcome, s.publish()
}

// open finds out, before anything is spent, whether the sitting has all it needs.
func (s *sitting) open() (err error) {
	if s.config, err = charter.Load(s.repo.Root); err != nil {
		return err
	}
	remote := s.config.Remote
	if err := s.read(); err != nil {
		return err
	} else if s.config.Remote != remote {
		return fmt.Errorf("%s names another remote here than on trunk: commit it, and push it if it names one", charter.ConfigFile)
	}
	s.MaxRuns, s.MaxUSD = cmp.Or(s.MaxRuns, s.config.MaxRuns), cmp.Or(s.MaxUSD, s.config.MaxUSD)
	for _, role := range ledger.Sitting {
		if s.signers[role], err = s.Keys.Signer(s.docket.Ledger, role); err != nil {
			return fmt.Errorf("%w\nhint: run `bailiff assize init`, and commit %s to %s", err, charter.Dir, s.config.Trunk)
		}
	}
	if err := s.findLaunchers(); err != nil {
		return err
	}
	s.env = slices.DeleteFunc(git.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains(forge.TokenVariables, name)
	})
	if s.scratch, err = repo.CacheDir(session.Sittings, s.repo.Common); err != nil {
		return err
	}
	if err := s.enterKilledRun(); err != nil {
		return err
	}
	if err := files.RemoveAll(s.scratch); err != nil {
		return err
	}
	here, _ := ledger.ReadFolder(filepath.Join(s.repo.Root, ledger.Dir))
	if !s.holds(here) {
		remedy := "commit " + charter.Dir
		if s.config.Remote != "" {
			remedy += " and push"
		}
		s.note("your work tree has ledger entries that are not on %s, so the sitting does not see them: %s", s.config.Trunk, remedy)
	}
	if s.config.GitHub.Repository == "" {
		return nil
	}
	if s.forge, err = forge.New(s.config.GitHub, os.Getenv); err != nil {
		return err
	}
	return s.enterIssues()
}

func (s *sitting) findLaunchers() error {
	if len(s.config.Models[ledger.Builder]) == 0 || len(s.config.Models[ledger.Reviewer]) == 0 {
		return fmt.Errorf("%s on %s must name a builder and a reviewer under [models]", charter.ConfigFile, s.config.Trunk)
	}
	if s.Launch != nil {
		return nil
	}
	s.Launch = headless.Run
	for _, role := range charter.Roles {
		for _, model := range s.config.Models[role] {
			name, _ := charter.Split(model)
			if _, err := headless.Find(name); err != nil {
				return fmt.Errorf("the %s cannot run: %w", role, err)
			}
		}
	}
	return nil
}

// holds reports whether the record has all of these files' entries.
func (s *sitting) holds(files ledger.Files) bool {
	for name, data := range files {
		if len(s.docket.Ledger.Files[name]) < len(data) {
			return false
		}
	}
	return true
}

func (s *sitting) note(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !slices.Contains(s.Notes, line) {
		s.Notes = append(s.Notes, line)
	}
}

func (s *sitting) say(format string, args ...any) { s.Say(fmt.Sprintf(format, args...)) }

// step does the first thing that is owed, and reports whether there was one.
func (s *sitting) step() (acted bool, err error) {
	if err := s.read(); err != nil {
		return false, err
	}
	if entries, err := s.landed(); err != nil || len(entries) > 0 {
		return true, cmp.Or(err, s.enter(ledger.Resolver, entries...))
	}
	if entries, err := s.handRepairs(); err != nil || len(entries) > 0 {
		return true, cmp.Or(err, s.enter(ledger.Docket, entries...))
	}
	if entries := s.docket.Settlement(); len(entries) > 0 {
		return true, s.enter(ledger.Resolver, entries...)
	}
	s.Owed = append([]docket.Obligation{}, s.docket.Owed(func(item *docket.Item) docket.Facts {
		facts, failed := s.facts(item)
		err = cmp.Or(err, failed)
		return facts
	})...)
	if stop := s.docket.Stopped(); stop != nil {
		s.Stopped = stop.Says.Reason
	}
	if err != nil || s.Stopped != "" {
		return false, err
	}
	for _, o := range s.Owed {
		if s.actionable(o) {
			return true, s.do(o)
		}
	}
	for _, o := range s.Owed {
		if o.Overdue && !o.Asked {
			return true, s.ask(o, fmt.Sprintf("the %s was to %s by %s, and has not", o.Holder, o.Act, o.Deadline.Format(time.DateTime)))
		}
	}
	return false, nil
}

func (s *sitting) actionable(o docket.Obligation) bool {
	runs := map[docket.Act]int{docket.Build: 2, docket.Audit: 2, docket.Review: 1, docket.Draft: 1}[o.Act] // two with a forecast
	switch {
	case o.Act == docket.Decide:
		return !o.Asked
	case s.aside[o.Subject]:
		return false
	case runs == 0:
		return true
	case len(s.docket.Entrants(o.Holder)) == 0:
		s.note("the %s is needed, and [models] in %s has none that may serve", o.Holder, charter.ConfigFile)
		return false
	case s.Runs+runs > s.MaxRuns || s.USD >= s.MaxUSD:
		s.Capped = true
		if runs > s.MaxRuns {
			s.note("the %s needs %d runs, one of them to forecast, and the cap is %d", o.Holder, runs, s.MaxRuns)
		}
		return false
	}
	return true
}

func (s *sitting) do(o docket.Obligation) error {
	switch o.Act {
	case docket.Build:
		return s.build(o)
	case docket.Pin:
		return s.check(o.Item)
	case docket.Review:
		return s.review(o)
	case docket.Merge:
		return s.merge(o.Item)
	case docket.Draft:
		return s.draft(o)
	case docket.Audit:
		return s.audit(o)
	case docket.Retry:
		s.say("%s: %s; the vizier has it tried once more", o.Subject, o.Why)
		return s.enter(ledger.Vizier, ledger.Chore{Name: charter.Retry, Subject: o.Subject})
	}
	return s.ask(o, o.Why)
}

func (s *sitting) ask(o docket.Obligation, text string) error {
	return s.enter(ledger.Resolver, ledger.Ask{Subject: docket.Matter(o.Subject), Text: text, Price: price(0, text)})
}

// price is what a text costs the operator in minutes: what its author says, and no less than it takes to read.
func price(stated float64, text string) int {
	const wordsAMinute = 200
	return max(int(min(stated, 1e4)), 1+len(strings.Fields(text))/wordsAMinute)
}

// facts asks git about an open item.
func (s *sitting) facts(item *docket.Item) (f docket.Facts, err error) {
	f.Base = s.base
	_, f.Void = s.text(item)
	if f.Void != "" || item.Last() == nil {
		return f, nil
	}
	commit := item.Last().Says.Commit
	if !s.repo.Has(commit) {
		f.Refused = fmt.Sprintf("its commit %.12s is not in this repository", commit)
		return f, s.ctx.Err()
	}
	ruling, err := gate.JudgeBy(s.repo, s.docket, s.tip, commit)
	if err != nil {
		return f, err
	}
	s.rulings[item], f.Conflicts = ruling, ruling.Conflicts
	f.Refused = ruling.Under(gate.Prefix, gate.Ledger, gate.Keys, gate.AppendOnly, gate.BrokenPins)
	f.Trusted = ruling.Under(gate.Trusted, gate.Pins)
	return f, nil
}

// text returns what an instruction says, or why it is void.
func (s *sitting) text(item *docket.Item) (text, void string) {
	source := item.Says.Source
	data, found := s.texts[strings.TrimPrefix(source, charter.InstructionsDir+"/")]
	if i := slices.IndexFunc(s.issues, func(issue forge.Issue) bool { return issue.Number == forge.Number(source) }); i >= 0 {
		if s.issues[i].Void != "" {
			return "", fmt.Sprintf("issue #%d is void: %s", s.issues[i].Number, s.issues[i].Void)
		}
		data, found = []byte(s.issues[i].Text), true
	}
	switch {
	case !found:
		return "", "the instruction's text, " + source + ", is not on trunk"
	case charter.TextHash(data) != item.Says.SHA256:
		return "", source + " was edited after it was signed"
	}
	return files.Text(data), ""
}
