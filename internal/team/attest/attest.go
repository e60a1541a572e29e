// Package attest gives an account of a branch for its reviewer, signs it as an in-toto statement, and verifies one.
//
// What the account says of checks, lifts and claims is [Recorded], a pure function of lines of the sessions'
// chains. A statement carries proofs of those lines, and a verifier works it out again from them.
package attest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bailiff/internal/claims/results"
	"bailiff/internal/claims/weakened"
	"bailiff/internal/repo/branch"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/internal/tree"
	"bailiff/record"
)

// Version is that of the account's format.
const Version = 1

// Account is what is known of a branch. It holds no prompt, reply or code.
type Account struct {
	Version int         `json:"version"`
	Commit  string      `json:"commit"`
	Tree    string      `json:"tree"`
	State   string      `json:"state"`  // names the files as a run's line does. Without submodules it is Tree
	SHA256  record.Hash `json:"sha256"` // of the tree object
	Base    string      `json:"base"`
	Fork    string      `json:"fork"`
	Commits int         `json:"commits"`
	Files   int         `json:"files"`

	Sessions []Session          `json:"sessions"`
	Weakened []branch.Weakening `json:"weakened"`
	Outside  []string           `json:"outside"` // the files with changes that no recorded session made
	Recorded
}

// Session is one that changed the branch's files, or ran a check on them.
type Session struct {
	Ref    string   `json:"ref"`
	Agent  string   `json:"agent"`
	Models []string `json:"models"`
}

// Options says what to give an account of.
type Options struct {
	Home    home.Home // which need not exist
	Dir     string
	Base    string
	Require []string
}

// Gather returns the account of the branch that is checked out.
func Gather(ctx context.Context, o Options) (*Account, error) {
	b, err := branch.Compare(ctx, branch.Options{Dir: o.Dir, Base: o.Base})
	if err != nil {
		return nil, err
	}
	at, err := branch.Checkout(ctx, o.Dir)
	if err != nil {
		return nil, err
	}
	a := &Account{
		Version: Version, Commit: b.Head, Tree: at.Tree, State: at.State, SHA256: at.SHA256,
		Base: b.Base, Fork: b.Fork, Commits: len(b.Commits), Files: len(b.Changes),
		Sessions: []Session{}, Weakened: []branch.Weakening{},
	}
	for _, w := range b.Weakenings {
		w.Weakening = weakened.Unquoted(w.Weakening)
		w.Says = w.What()
		a.Weakened = append(a.Weakened, w)
	}
	config, _ := o.Home.Config() // what is wrong with it is told elsewhere, and the rest of it holds
	ids, outside, err := authors(tree.Open(o.Home, config.Undo), b)
	if err != nil {
		return nil, err
	}
	a.Outside = outside
	ran, err := results.Load(o.Home, b.Repo.Root)
	if err != nil {
		return nil, err
	}
	for _, r := range ran {
		id, ok := home.ParseRef(r.Session)
		if ok && r.Tree == a.State && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b home.SessionID) int { return strings.Compare(a.String(), b.String()) })

	var chains []chain
	for _, id := range ids {
		one, lines, err := readSession(o.Home, id)
		if err != nil {
			return nil, err
		}
		a.Sessions, chains = append(a.Sessions, one), append(chains, chain{one.Ref, lines})
	}
	a.Recorded = derive(at, o.Require, chains)
	return a, nil
}

func readSession(h home.Home, id home.SessionID) (one Session, lines []record.Line, err error) {
	s, err := session.Open(h, id)
	if err != nil {
		return one, nil, err
	}
	start, _ := s.Start()
	one = Session{Ref: id.String(), Agent: cmp.Or(start.Agent, id.Launcher), Models: []string{}}
	used := func(model string) {
		model = secret.Note(model, 80)
		if model != "" && !slices.Contains(one.Models, model) {
			one.Models = append(one.Models, model)
		}
	}
	used(start.Model)
	kinds := []string{entry.KindCall, entry.KindResult, entry.KindAllow, entry.KindPause, entry.KindClaimEnd, entry.KindWeakened, entry.KindStop}
	for line, err := range s.Lines(kinds...) {
		if err != nil {
			return one, nil, err
		}
		if line.Kind == entry.KindStop {
			stop, _ := entry.Decode[entry.Stop](line) // a damaged line is for verify to report
			used(stop.Model)
			continue
		}
		line.Body = slices.Clone(line.Body)
		lines = append(lines, line)
	}
	return one, lines, nil
}
