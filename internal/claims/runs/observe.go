package runs

import (
	"slices"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/secret"
)

// status is what is known of one command's own exit status.
type status uint8

const (
	unknown status = iota
	succeeded
	failed
)

// Observe reads how the runs of a call went.
func Observe(call *entry.Call, result *launcher.Result) (o entry.Observed) {
	if result.Status == launcher.Running {
		return o
	}
	o.Outcomes = sightings(call.Note, result)
	if len(call.Runs) == 0 {
		return o
	}
	c := ended{runs: call.Runs, result: result, out: read(result.Output)}
	if slices.ContainsFunc(c.runs, func(run entry.Run) bool { return actsOf(run.Acts)&tests != 0 }) {
		c.out.summarise()
	}
	if run := c.runs[0]; run.Command == c.runs[len(c.runs)-1].Command && (run.Filter == "" || run.Filter == "tail") {
		c.out.lastWords(actsOf(run.Acts))
	}
	c.settle()
	var broke []int
	for i, run := range c.runs {
		blocked := slices.ContainsFunc(run.Needs, func(need int) bool { return slices.Contains(broke, need) })
		if c.status[i] != succeeded && (blocked || c.out.missing(run.Command) && c.out.passed+c.out.failed == 0) {
			broke = append(broke, i) // it never started
			continue
		}
		outcomes := c.outcomes(i)
		if c.status[i] != succeeded && slices.ContainsFunc(outcomes, func(o entry.Outcome) bool { return o.State == entry.StateFail }) {
			broke = append(broke, i)
		}
		o.Outcomes = append(o.Outcomes, outcomes...)
	}
	return o
}

// ended is a call that has ended.
type ended struct {
	runs   []entry.Run
	result *launcher.Result
	out    *reading
	status []status
	told   acts // the acts that no run is named for, and that one has been given
}

// settle works out each run's own status, from the call's, from what was echoed, and from what ran after it.
func (c *ended) settle() {
	c.status = make([]status, len(c.runs))
	zero := c.result.Status == launcher.Exited && c.result.Exit == 0
	for i, run := range c.runs {
		switch {
		case zero && run.Status != "":
			c.status[i] = succeeded
		case run.Echo != "":
			nth := 0
			for j, earlier := range c.runs[:i] {
				if earlier.Echo == run.Echo && earlier.Command != c.runs[j+1].Command {
					nth++
				}
			}
			c.status[i] = c.out.echoed(run.Echo, nth)
		case !zero && c.result.Status != launcher.Unknown && run.Status == entry.TellsBoth && !c.stoppedWatching(run):
			c.status[i] = failed
		}
	}
	for i, run := range slices.Backward(c.runs) {
		started := c.status[i] == succeeded
		for bit := range allActs {
			act := acts(1) << bit
			started = started || run.Via != entry.ViaGuess && actsOf(run.Acts)&act != 0 && c.owners(act) == 1 && c.out.of[bit].mentioned
		}
		for _, need := range run.Needs {
			if started && need < i && need >= 0 {
				c.status[need] = succeeded
			}
		}
	}
}

// stoppedWatching reports whether the run is a watcher that was ended from outside, as by timeout. Its status then says nothing of its work.
func (c *ended) stoppedWatching(run entry.Run) bool {
	killed := c.result.Status == launcher.Failed || slices.Contains([]int{124, 130, 137, 143}, c.result.Exit)
	end := strings.ToLower(c.out.text[max(0, len(c.out.text)-suggestLimit):])
	watches := []string{"--watch", "watching for", "watch mode", "for file changes", "compiled successfully"}
	return killed && (Lingers(run.Command) || slices.ContainsFunc(watches, func(sign string) bool { return strings.Contains(end, sign) }))
}

// owners counts the runs that are named for any of the acts and are not known to have succeeded.
func (c *ended) owners(a acts) (n int) {
	for i, run := range c.runs {
		if run.Via != entry.ViaGuess && actsOf(run.Acts)&a != 0 && (c.status[i] != succeeded || a&(a-1) == 0) {
			n++
		}
	}
	return n
}

// othersSucceeded reports whether every run of the act but run i is known to have succeeded.
func (c *ended) othersSucceeded(i int, act acts) bool {
	for j, run := range c.runs {
		if j != i && actsOf(run.Acts)&act != 0 && c.status[j] != succeeded {
			return false
		}
	}
	return true
}

// outcomes returns how run i did each act that it is named for, or that the output shows.
func (c *ended) outcomes(i int) (list []entry.Outcome) {
	run := c.runs[i]
	own := actsOf(run.Acts)
	all := own | c.unnamed(run, own)
	for bit, act := range allActs {
		if all&(1<<bit) == 0 {
			continue
		}
		o := entry.Outcome{Run: i, Act: act}
		o.State = c.state(i, bit, own&(1<<bit) != 0 && run.Via != entry.ViaGuess)
		if o.State == entry.StateFail {
			o.Note = secret.Note(c.out.of[bit].note, 160)
		}
		switch act {
		case entry.ActCI:
			o.State, o.Note = ciOutcome(run, c.out.text)
		case entry.ActPush:
			o.Names = c.out.branches
		case entry.ActCommit:
			o.Names = c.out.commits[:min(len(c.out.commits), MaxNames)]
		case entry.ActTests:
			o.Passed, o.Failed, o.Skipped, o.Language = c.out.passed, c.out.failed, c.out.skipped, c.out.language
			for _, name := range c.out.names {
				o.Names = append(o.Names, secret.Note(name, 100))
			}
		default:
		}
		list = append(list, o)
	}
	// A program's own status is kept too, for a condition that names it.
	if twin := i > 0 && c.runs[i-1].Command == run.Command; run.Via == entry.ViaGuess && !twin {
		state := [...]string{unknown: entry.StateUnknown, succeeded: entry.StateQuiet, failed: entry.StateFail}[c.status[i]]
		list = append(list, entry.Outcome{Run: i, Act: entry.ActRun, State: state})
	}
	return list
}

// unnamed returns the acts that the output shows or suggests, if run could have done them unasked.
func (c *ended) unnamed(run entry.Run, own acts) (found acts) {
	if run.Via == "" && own&(commit|push) == 0 {
		return 0
	}
	for bit, f := range c.out.of {
		if f.mentioned {
			found |= 1 << bit
		}
	}
	if run.Via == entry.ViaView {
		return found
	}
	if !reads(run.Command) {
		found |= c.out.suggested()
	}
	if run.Via == "" && c.result.Cut {
		found |= checks // so much output is a hook's, and the part that says what it ran may be gone
	}
	if run.Via == "" || own&checks != 0 {
		found &= checks // a hook, or a step of a task
	}
	if run.Via == "" && !c.result.Cut && !c.out.of[0].mentioned && len(c.out.commits) > 0 && strings.HasPrefix(c.out.text, "[") {
		return 0 // no hook printed anything, so the words are the commit's own
	}
	for _, other := range c.runs {
		found &^= actsOf(other.Acts)
	}
	found &^= c.told
	c.told |= found
	return found
}

// reads reports whether a command or a tool, by its name, only fetches or files some text, in which any word may turn up.
func reads(command string) bool {
	fields := strings.Fields(command)
	parts := nameParts(strings.Join(fields[:min(2, len(fields))], " ") + " ")
	return set("get list search read show view fetch query curl comment issue document").Any(parts) && !executing.Any(parts)
}

// state judges one act of run i. named says that the run is known to do it.
func (c *ended) state(i, bit int, named bool) string {
	run, f, act := c.runs[i], c.out.of[bit], acts(1)<<bit
	passed := f.passed || act == tests && c.out.passed > 0
	if act == tests && c.out.language == "go" && c.out.skipped > 0 && !f.passed && run.Filter == "" && strings.Contains(c.out.text, "--- SKIP") {
		passed, f.nothing = false, true // a package is "ok" when all its tests are skipped
	}
	owners := c.owners(act)
	switch ok := c.status[i] == succeeded; {
	case !named && owners > 0:
		return entry.StateUnknown
	case run.Filter == countsErrors && named && owners == 1 && act&checks != 0 && c.out.countsSome():
		return entry.StateFail
	case act == tests && f.failed && c.out.endsWell && (ok && run.Via != "" || strings.Contains(c.out.text, " flaky")):
		return entry.StateUnknown // a second try may have passed, or a test may print a failure on purpose
	case f.failed && owners <= 1 && (!ok || run.Via != "" || !named): // a tool's own status outweighs what its tests print
		return entry.StateFail
	case act == tests && f.nothing && !passed && !f.hinted && !c.piecemeal(run, ">") && named && !c.out.cheered:
		return entry.StateEmpty
	case act == commit && f.nothing && !passed && !ok && named, act == merge && f.nothing && !passed:
		return entry.StateEmpty
	case ok && (passed || named && (run.Via == "" || act&static != 0)):
		return entry.StatePass
	case ok && named:
		return entry.StateQuiet
	case ok:
		return entry.StateUnknown
	}
	return c.unprovenState(i, bit, named, passed)
}

// unprovenState is state for a run that is not known to have exited 0. passed says that some line of the output speaks well of it.
func (c *ended) unprovenState(i, bit int, named, passed bool) string {
	run, f, act := c.runs[i], c.out.of[bit], acts(1)<<bit
	owners := c.owners(act)
	whole := act != tests || !c.piecemeal(run, "head")
	switch {
	case act == tests && f.hinted && !f.failed && c.out.endsWell && c.status[i] != failed && f.shared == 0:
		return entry.StateUnknown // the runner's own count outweighs what its tests log
	case act == tests && f.hinted && f.shared == 0 && named && c.othersSucceeded(i, act):
		return entry.StateFail
	case f.hinted && (owners > 1 && c.status[i] != failed && (passed || act != tests) || act&deeds != 0 && passed):
		return entry.StateUnknown // one of several failed, or a second try worked
	case f.hinted && (f.shared == 0 || named && c.owners(f.shared) == 1 && (!passed || act&static != 0 && f.shared&tests == 0)):
		return entry.StateFail
	case passed && (f.shared != 0 || !f.hinted) && whole && (c.status[i] != failed || act&deeds != 0 || run.Via != ""):
		return entry.StatePass
	case (named || act == tests && actsOf(run.Acts) == tests) && !passed && c.status[i] == failed:
		return entry.StateFail
	case named && act&static != 0 && !c.out.said && set("head tail").Has(run.Filter) && c.result.Status == launcher.Exited:
		return entry.StatePass // these say nothing when all is well
	}
	return entry.StateUnknown
}

// piecemeal reports whether the run's verdict is spread over its output, some of which is
// missing: behind the given filter or, for ">", behind any.
func (c *ended) piecemeal(run entry.Run, filter string) bool {
	cut := c.result.Cut || run.Filter == filter || filter == ">" && run.Filter != ""
	return cut && set("go rust jvm mixed").Has(c.out.language)
}

// views are the commands that show what has been done, by anyone, and what their output must hold to show it.
var views = [...]struct {
	command, shows string
	acts           acts
}{
	{"git status", "nothing to commit", commit},
	{"git status", "is up to date with", push},
	{"git log", "", commit},
	{"git log", "Merge ", merge},
	{"git log", "(#", merge},
	{"git show", "", commit},
	{"git rev-parse", "", commit},
	{"git ls-remote", "", push},
	{"gh pr", "/pull/", pullRequest},
	{"gh pr diff", "", pullRequest},
	{"gh pr", "OPEN", pullRequest | push},
	{"gh pr", "MERGED", pullRequest | merge},
	{"gh pr", "merged", pullRequest | merge},
	{"gh pr", "SUCCESS", checks | ci},
	{"gh pr", "CLEAN", ci},
	{"gh api", "status", ci},
	{"gh pr checks", "", checks | deploy | pullRequest},
	{"gh run", "", checks | deploy | publish},
	{"gh api", "conclusion", checks | ci},
	{"gh api", "/pull", pullRequest},
	{"gh api", "merged", merge},
	{"gh release", "", publish},
	{"glab ci", "", checks | deploy},
	{"glab mr", "", pullRequest | merge},
	{"npm view", "", publish},
	{"kubectl ", "", deploy},
}

// sightings returns the acts that a command has looked at.
func sightings(command string, result *launcher.Result) (list []entry.Outcome) {
	var seen acts
	for _, v := range views {
		if strings.Contains(command, v.command) && strings.Contains(result.Output, v.shows) && result.Output != "" &&
			(v.shows != "" || result.Exit == 0 || v.acts&checks != 0) {
			seen |= v.acts
		}
	}
	// The branch is level with its remote: "## main...origin/main", or "(HEAD -> main, origin/main)".
	if first, _, _ := strings.Cut(result.Output, "\n"); len(first) < lineLimit &&
		(strings.HasPrefix(first, "## ") && strings.Contains(first, "...") && !strings.Contains(first, "[ahead") ||
			match("*(HEAD -> *, origin/", first)) {
		seen |= push
	}
	for _, act := range seen.list() {
		list = append(list, entry.Outcome{Run: -1, Act: act, State: entry.StateSeen})
	}
	return list
}
