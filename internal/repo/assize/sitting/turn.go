package sitting

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"bailiff/internal/launcher/headless"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/secret"
)

// rules go in the folder above a run's work tree. Where Bailiff is installed, they are part of that run's mandate.
const rules = "```bailiff-conditions\nno-publish # the sitting commits and merges\nno-write: " + ledger.Dir + "/** # the sitting signs\n```\n"

// turn is one model's time in one role: its election, its runs and what they make, in one file of the ledger.
type turn struct {
	*sitting
	role, subject, model string
	chain                *ledger.Chain
	draw                 *ledger.Entry
	dir                  string   // its work tree
	lent                 []string // the paths in it that are the operator's installed packages
	session              string   // of its latest run
	law                  string   // the constitution
	runs                 int
}

// take elects a model for what is owed, and gives it its turn. A run that fails is entered, and is not an error.
func (s *sitting) take(o docket.Obligation, play func(*turn) error) error {
	law, err := s.repo.File(s.tip, charter.ConstitutionFile)
	if err != nil {
		return err
	}
	draw := s.docket.Elect(o.Holder, o.Subject, rand.Int64N(1<<53))
	t := &turn{sitting: s, role: o.Holder, subject: o.Subject, model: draw.Model, chain: s.docket.Ledger.NewChain(), law: files.Text(law)}
	if t.draw, err = s.append(t.chain, ledger.Resolver, draw); err != nil {
		return err
	}
	s.say("%s: the %s (%s) is to %s: %s", o.Subject, t.role, t.model, o.Act, o.Title)
	top := filepath.Join(s.scratch, t.role+"-"+t.draw.ID()) // a new path, so that no launcher remembers it
	defer func() { _ = files.RemoveAll(top) }()             // the sitting clears it too
	t.dir = filepath.Join(top, filepath.Base(s.repo.Root))
	err = errors.Join(
		os.MkdirAll(t.dir, 0o700),
		os.WriteFile(filepath.Join(top, "AGENTS.md"), []byte(rules), 0o600),
		session.StandIn(s.scratch, s.repo.Root),
	)
	if err != nil {
		return err
	}
	if err := play(t); !errors.Is(err, errTurnOver) {
		return err
	}
	return nil
}

// errTurnOver ends a turn that has come to nothing.
var errTurnOver = errors.New("the turn is over")

// unusable is a run's fault, as against the sitting's.
type unusable string

func (u unusable) Error() string { return string(u) }

// prepare makes the turn's work tree a checkout of commit, if there is one, and returns the environment to work there in.
func (t *turn) prepare(commit string) (env []string, err error) {
	if commit == "" {
		return t.env, nil
	}
	if err := t.repo.Checkout(commit, t.dir); err != nil {
		return nil, err
	}
	loan, err := t.loan()
	if err != nil {
		return nil, err
	}
	t.lent, env, err = t.furnish(t.dir, loan)
	return env, err
}

// run gives the model a prompt: with tools in a checkout of commit, or with
// neither. use makes entries of the reply, and they are signed with the run.
func (t *turn) run(prompt, commit string, use func(reply string) ([]ledger.Body, error)) (last *ledger.Entry, err error) {
	if t.USD >= t.MaxUSD {
		t.Capped = true
		return nil, errTurnOver
	}
	env, err := t.prepare(commit)
	if err != nil {
		return nil, err
	}
	printed, err := t.watch()
	if err != nil {
		return nil, err
	}
	defer func() {
		_ = printed.Close()
		if err == nil || errors.Is(err, errTurnOver) { // the run is entered
			_ = os.Remove(printed.Name()) // left behind, it is still not entered twice
		}
	}()
	name, model := charter.Split(t.model)
	result, failure := t.Launch(t.ctx, headless.Request{
		Launcher: name, Model: model, Dir: t.dir, Tools: commit != "", Env: env,
		Timeout: t.config.RunTimeout.Duration, MaxUSD: t.MaxUSD - t.USD, Output: printed,
		Prompt: fmt.Sprintf("You are the %s in a sitting on this repository. Nobody is at the terminal.\n\n%s\n\n%s",
			t.role, strings.TrimSpace(t.law), prompt),
	})
	if err := t.ctx.Err(); err != nil {
		return nil, err // the next sitting enters what it cost, and starts again
	}
	run := runOf(t.draw.Hash, result)
	t.Runs, t.runs, t.session = t.Runs+1, t.runs+1, result.Session
	if result.Priced {
		t.USD += result.USD
	} else {
		t.USD += float64(run.Tokens) / 1e6 * t.config.USDPerMillionTokens
	}
	var entries []ledger.Body
	if failure == nil {
		entries, failure = use(result.Reply)
		if _, theirs := errors.AsType[unusable](failure); failure != nil && !theirs {
			return nil, failure
		}
	}
	run.OK = failure == nil
	if run.OK {
		return t.append(t.chain, t.role, append([]ledger.Body{run}, entries...)...)
	}
	run.Note = failure.Error()
	if _, err := t.append(t.chain, t.role, run); err != nil {
		return nil, err
	}
	return nil, errTurnOver
}

// forecast returns the entry for a probability that the model gave, if it gave one.
func (t *turn) forecast(claimType, subject, claim string, p *float64) []ledger.Body {
	if p == nil || *p < 0 || *p > 1 {
		return nil
	}
	return []ledger.Body{ledger.Forecast{
		Claim: claim, P: min(max(int(math.Round(*p*1000)), 1), 999), ResolvesBy: ledger.Stamp(t.docket.Ledger.Now(t.Now()).Add(t.config.Expiry.Duration)),
		Type: claimType, Subject: subject, Commit: t.tip, Role: t.role, Model: t.model, Session: t.session,
	}}
}

// answer reads the last JSON object of a reply that has the given member.
func answer[T any](reply, member string) (value T, found bool) {
	for at := 0; ; at++ {
		skipped := strings.IndexByte(reply[at:], '{')
		if skipped < 0 {
			return value, found
		}
		at += skipped
		var members map[string]json.RawMessage
		decoder := json.NewDecoder(strings.NewReader(reply[at:]))
		if decoder.Decode(&members) != nil {
			continue
		}
		end := at + int(decoder.InputOffset())
		if members[member] != nil {
			var next T
			found = json.Unmarshal([]byte(reply[at:end]), &next) == nil // an earlier object is no stand-in for a bad last one
			value = next
		}
		at = end - 1
	}
}

func lacks(what, reply string) error {
	return unusable(fmt.Sprintf("its reply has no %s: %s", what, secret.Note(reply, 300)))
}

// quoted sets off text that a prompt carries but does not vouch for.
func quoted(title, text string) string {
	fence := "~~~~"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fmt.Sprintf("## %s\n\n%s\n%s\n%[2]s\n\n", title, fence, strings.TrimSpace(text))
}
