package pins

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"bailiff/internal/sys/child"
	"bailiff/internal/sys/secret"
)

// Verdict is what became of a mutant. Only Killed is green.
type Verdict string

// The verdicts.
const (
	Leaked       Verdict = "LEAKED"       // a process outlived a run
	Stale        Verdict = "STALE"        // the text to replace is not there exactly once
	NonCausal    Verdict = "NON-CAUSAL"   // the check does not pass without the mutant
	Survived     Verdict = "SURVIVED"     // the check passes with it
	Inconclusive Verdict = "INCONCLUSIVE" // the check broke or timed out
	Killed       Verdict = "KILLED"
)

// precedence decides which of its mutants' verdicts is a pin's.
var precedence = []Verdict{Leaked, Stale, NonCausal, Survived, Inconclusive, Killed}

// Outcome is how one run of a check ended.
type Outcome string

// The outcomes.
const (
	Passed Outcome = "pass"
	Failed Outcome = "fail"
	Broke  Outcome = "error"
)

// Trial is one run of a check.
type Trial struct {
	Name       string  `json:"name"` // clean, twin, or mutant and its number
	Outcome    Outcome `json:"outcome"`
	Leaked     bool    `json:"leaked,omitzero"`
	Detail     string  `json:"detail"`
	Seconds    float64 `json:"seconds"` // in its own commands
	Transcript string  `json:"transcript"`
}

// Finding is one mutant's verdict.
type Finding struct {
	Name       string  `json:"name"`
	Verdict    Verdict `json:"verdict"`
	Detail     string  `json:"detail"`
	Transcript string  `json:"transcript,omitzero"` // of the run that decided
}

// judge gives a mutant's verdict from its own run and the runs without it.
func judge(stale error, mutant Trial, controls []Trial) Finding {
	for _, t := range append([]Trial{mutant}, controls...) {
		if t.Leaked {
			return Finding{Verdict: Leaked, Detail: "a process outlived the " + t.Name + " run", Transcript: t.Transcript}
		}
	}
	if stale != nil {
		return Finding{Verdict: Stale, Detail: stale.Error()}
	}
	for _, t := range controls {
		if t.Outcome != Passed {
			return Finding{Verdict: NonCausal, Detail: "without the mutant, in the " + t.Name + " run, " + t.Detail, Transcript: t.Transcript}
		}
	}
	f := Finding{Verdict: Inconclusive, Detail: "with the mutant, " + mutant.Detail, Transcript: mutant.Transcript}
	switch mutant.Outcome {
	case Failed:
		f.Verdict = Killed
	case Passed:
		f.Verdict = Survived
	}
	return f
}

// try runs a pin in one copy: clean, then each mutant, then the twin, which
// shows that the check would still have passed had nothing been changed.
func (c *workCopy) try(ctx context.Context, p Pin, env []string, transcripts string) (Result, error) {
	result := Result{Name: p.Name, Guards: p.Guards, Verdict: Killed}
	var err error
	run := func(name string, mutated map[int]string) (t Trial) {
		if err == nil {
			err = c.reset(mutated)
		}
		if err == nil {
			t, err = runCheck(ctx, p, env, c.dir, name, transcripts+"-"+strings.ReplaceAll(name, " ", "")+".log")
			result.Trials = append(result.Trials, t)
		}
		return t
	}
	stale, trials := make([]error, len(p.Mutants)), make([]Trial, len(p.Mutants))
	var controls []Trial
	for i, m := range p.Mutants {
		var mutated map[int]string
		mutated, stale[i] = c.mutate(m)
		if stale[i] != nil {
			continue
		}
		if controls == nil {
			controls = []Trial{run("clean", nil)}
		}
		if controls[0].Outcome == Passed {
			trials[i] = run(fmt.Sprint("mutant ", i+1), mutated)
		}
	}
	if controls != nil && controls[0].Outcome == Passed {
		controls = append(controls, run("twin", nil))
	}
	for i, m := range p.Mutants {
		f := judge(stale[i], trials[i], controls)
		f.Name = cmp.Or(m.Name, fmt.Sprintf("mutant %d, in %s", i+1, m.edits()[0].Path))
		result.Mutants = append(result.Mutants, f)
		if slices.Index(precedence, f.Verdict) < slices.Index(precedence, result.Verdict) {
			result.Verdict = f.Verdict
		}
	}
	return result, err
}

// goBuildFailed is how `go test` says that it never ran the tests. It exits 1 all the same.
var goBuildFailed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^FAIL\t\S+ \[(build|setup) failed\]\r?$`) })

func runCheck(ctx context.Context, p Pin, env []string, dir, name, transcript string) (Trial, error) {
	t := Trial{Name: name, Outcome: Broke, Transcript: transcript}
	timeout, fails := cmp.Or(p.Timeout.Duration, defaultTimeout), p.Fails
	if len(fails) == 0 {
		fails = []int{1}
	}
	var out tail
	for _, step := range [][2]string{{"build", p.Build}, {"check", p.Check}} {
		what, command := step[0], step[1]
		if command == "" {
			continue
		}
		out = fmt.Appendf(out, "$ %s\n", command)
		cmd := exec.Command("/bin/sh", "-c", command)
		if runtime.GOOS == "windows" {
			cmd = exec.Command("cmd", "/C", command)
		}
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &out
		cmd.Env = append(slices.Clip(env), "PWD="+dir, "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
		ran, err := child.Run(ctx, cmd, child.Options{Timeout: timeout, Escapers: true})
		if err != nil {
			return t, err
		}
		t.Seconds, t.Leaked = t.Seconds+ran.Elapsed.Seconds(), t.Leaked || ran.Leaked
		t.Detail = fmt.Sprintf("the %s exited %d", what, ran.Exit)
		switch {
		case ran.TimedOut:
			t.Detail = fmt.Sprintf("the %s was stopped after %v", what, timeout.Round(time.Millisecond))
		case what == "build" && ran.Exit == 0:
			continue
		case what == "build":
		case ran.Exit == 0:
			t.Outcome, t.Detail = Passed, "the check passed"
		case goBuildFailed().Match(out):
			t.Detail = "the code did not compile"
		case slices.Contains(fails, ran.Exit):
			t.Outcome = Failed
		case ran.Exit < 0:
			t.Detail = "a signal ended the check"
		default:
			t.Detail += fmt.Sprintf(", which is an error unless the pin says fails = [%d]", ran.Exit)
		}
		break
	}
	return t, os.WriteFile(transcript, []byte(secret.Mask(string(out))+"\n["+t.Detail+"]\n"), 0o600)
}

// tail keeps the last whole lines of a program's output, up to two megabytes.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const keep = 1 << 20
	*t = append(*t, p...)
	if len(*t) > 2*keep {
		rest := (*t)[len(*t)-keep:]
		*t = append([]byte("[earlier output is left out]\n"), rest[slices.Index(rest, '\n')+1:]...)
	}
	return len(p), nil
}
