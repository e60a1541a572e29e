package attest

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/claims/runs"
	"bailiff/internal/repo/branch"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/record"
)

// Recorded is the part of an account that lines of the record bear out.
type Recorded struct {
	Required []Requirement `json:"required"`
	Checks   []Check       `json:"checks"`
	Lifted   []Event       `json:"lifted"`
	Standing []Event       `json:"standing"` // false claims and hidden weakenings that the agent was asked about and left
}

// Requirement is a command that must have passed on the files.
type Requirement struct {
	Command string `json:"command"`
	Met     bool   `json:"met"`
}

// Check is the latest run of one command on the files, or else on any others.
type Check struct {
	Command string `json:"command"`
	Dir     string `json:"dir,omitempty"`
	Result  string `json:"result"` // one of the constants below
	Passed  int    `json:"passed,omitempty"`
	Failed  int    `json:"failed,omitempty"`
	Skipped int    `json:"skipped,omitempty"`
	Source

	time  time.Time
	facts []evidence.Fact // one for each act that it did
}

// How a check went.
const (
	Passed     = "passed"
	Failed     = "failed"
	NoTests    = "no-tests"
	Unreadable = "unknown"
	NotRun     = "not-run" // it ran, but only on other files
)

// Event is something that happened in a session.
type Event struct {
	What string `json:"what"`
	Source
}

// Source is the lines that something rests on.
type Source struct {
	Session string  `json:"session"`
	Lines   []int64 `json:"lines"`
}

// chain is some lines of one session, in order.
type chain struct {
	ref   string
	lines []record.Line
}

// Unmet returns the required commands that have not passed.
func (r Recorded) Unmet() (commands []string) {
	for _, required := range r.Required {
		if !required.Met {
			commands = append(commands, required.Command)
		}
	}
	return commands
}

// sources returns the seqs of the lines that it rests on, by session.
func (r Recorded) sources() map[string][]int64 {
	seqs := map[string][]int64{}
	for _, c := range r.Checks {
		seqs[c.Session] = append(seqs[c.Session], c.Lines...)
	}
	for _, e := range slices.Concat(r.Lifted, r.Standing) {
		seqs[e.Session] = append(seqs[e.Session], e.Lines...)
	}
	return seqs
}

// maxNotRun bounds the commands that are listed as having run only on other files.
const maxNotRun = 8

// derive reads the chains. It gives the same from only the lines that its answer rests on.
func derive(at branch.Files, require []string, chains []chain) Recorded {
	r := Recorded{Required: []Requirement{}, Checks: []Check{}, Lifted: []Event{}, Standing: []Event{}}
	var all []Check
	for _, c := range chains {
		all = append(all, checksOf(c, at.State)...)
		r.Lifted = append(r.Lifted, liftsOf(c)...)
		r.Standing = append(r.Standing, standingOf(c)...)
	}
	slices.SortStableFunc(all, func(a, b Check) int { return b.time.Compare(a.time) })

	wanted := wantedBy(at.Root, require...)
	isListed := func(c Check) bool {
		return slices.ContainsFunc(r.Checks, func(other Check) bool { return other.Command == c.Command && other.Dir == c.Dir })
	}
	for _, c := range all {
		if c.Result != NotRun && (c.isCheck() || slices.ContainsFunc(wanted, c.meets)) && !isListed(c) {
			r.Checks = append(r.Checks, c)
		}
	}
	for _, command := range require {
		r.Required = append(r.Required, Requirement{command, r.meets(wantedBy(at.Root, command))})
	}
	current := len(r.Checks)
	for _, c := range all {
		// A run of a few tests is a step on the way, and no news to a reviewer.
		whole := c.isCheck() && len(c.facts[0].Scope) == 0
		if c.Result == NotRun && whole && len(r.Checks) < current+maxNotRun && !isListed(c) && !r.meets(wantedBy(at.Root, c.Command)) {
			r.Checks = append(r.Checks, c)
		}
	}
	return r
}

// wantedBy returns the commands of some && lists, each with what it runs if it is a task of the project at root.
func wantedBy(root string, commands ...string) (all []runs.Wanted) {
	for _, command := range commands {
		for part := range strings.SplitSeq(command, "&&") {
			want, ok := runs.Describe(part)
			if !ok || want.Words[0] == "cd" {
				continue
			}
			if !strings.HasPrefix(command, "cd ") {
				want.Steps = runs.Steps(shell.Analyze(part, shell.Options{Dir: root}))
			}
			all = append(all, want)
		}
	}
	return all
}

// meets reports whether, for each command, the latest run on the files that stands for it passed.
func (r Recorded) meets(wanted []runs.Wanted) bool {
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(want runs.Wanted) bool {
		at := slices.IndexFunc(r.Checks, func(c Check) bool { return c.Result != NotRun && c.meets(want) })
		return at < 0 || r.Checks[at].Result != Passed
	})
}

func (c Check) meets(want runs.Wanted) bool {
	return slices.ContainsFunc(c.facts, func(f evidence.Fact) bool { return f.Meets(want) })
}

func (c Check) isCheck() bool {
	return slices.ContainsFunc(c.facts, func(f evidence.Fact) bool { return f.Act.Check() && (!f.Guess || f.State != entry.StateUnknown) })
}

// checksOf returns every run that ended. A line that cannot be read shows nothing.
func checksOf(c chain, state string) (all []Check) {
	calls := map[int64]entry.Planned{}
	for _, line := range c.lines {
		if line.Kind == entry.KindCall {
			call, _ := entry.Decode[entry.Call](line)
			calls[line.Seq] = call.Planned
		}
		if line.Kind != entry.KindResult {
			continue
		}
		result, _ := entry.Decode[entry.Result](line)
		call := evidence.Open{Seq: result.Call, Planned: calls[result.Call]}
		for i, run := range call.Runs {
			check := Check{Command: run.Command, Source: Source{c.ref, []int64{call.Seq, line.Seq}}, time: line.Time}
			for _, o := range result.Outcomes {
				if o.Run == i && run.Via != entry.ViaView {
					check.facts = append(check.facts, evidence.NewFact(call, o, line.Seq))
				}
			}
			if len(check.facts) > 0 {
				check.judge(state)
				all = append(all, check)
			}
		}
	}
	slices.Reverse(all) // of two in one millisecond the later comes first
	return all
}

func (c *Check) judge(state string) {
	has := func(states ...string) bool {
		return slices.ContainsFunc(c.facts, func(f evidence.Fact) bool { return slices.Contains(states, f.State) })
	}
	first := c.facts[0]
	c.Dir = first.Dir
	if dir, err := filepath.Rel(cmp.Or(first.Root, "."), cmp.Or(first.Dir, ".")); err == nil {
		c.Dir = strings.TrimSuffix(filepath.ToSlash(dir), ".")
	}
	switch {
	case first.Tree != state || first.Stashed:
		c.Result = NotRun
		return
	case has(entry.StateFail):
		c.Result = Failed
	case has(entry.StateEmpty):
		c.Result = NoTests
	case has(entry.StatePass, entry.StateQuiet):
		c.Result = Passed
	default:
		c.Result = Unreadable
	}
	for _, f := range c.facts {
		c.Passed, c.Failed, c.Skipped = max(c.Passed, f.Passed), max(c.Failed, f.Failed), max(c.Skipped, f.Skipped)
	}
}

func liftsOf(c chain) (lifts []Event) {
	for _, line := range c.lines {
		what := ""
		switch line.Kind {
		case entry.KindAllow:
			allow, _ := entry.Decode[entry.Allow](line)
			if allow.UsedBy == "" {
				what = allow.Summary()
			}
		case entry.KindPause:
			pause, _ := entry.Decode[entry.Pause](line)
			if pause.Until != "" {
				what = pause.Summary()
			}
		}
		if what != "" {
			lifts = append(lifts, Event{what, Source{c.ref, []int64{line.Seq}}})
		}
	}
	return lifts
}

// standingOf returns what the session's latest line on each claim and each weakening leaves standing.
func standingOf(c chain) (standing []Event) {
	type subject struct {
		claim    int64
		weakened string
	}
	settled := map[subject]bool{}
	for _, line := range slices.Backward(c.lines) {
		var about subject
		what := ""
		switch line.Kind {
		case entry.KindClaimEnd:
			end, _ := entry.Decode[entry.ClaimEnd](line)
			about.claim = end.Claim
			if end.Ending == entry.LeftStanding && end.Quote == "" { // a line that quotes a reply is never shown
				what = "a claim about " + string(end.Act) + " that the record is against (" + string(end.Verdict) + ")"
			}
		case entry.KindWeakened:
			w, _ := entry.Decode[entry.Weakened](line)
			about.weakened = w.Key
			if w.Standing() {
				what = w.Summary()
			}
		default:
			continue
		}
		if what != "" && !settled[about] {
			standing = append(standing, Event{what, Source{c.ref, []int64{line.Seq}}})
		}
		settled[about] = true
	}
	slices.Reverse(standing)
	return standing
}
