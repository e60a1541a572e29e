package weakened

import (
	"bytes"
	"hash/fnv"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"bailiff/internal/session/entry"
	"bailiff/record"
)

// Watch is the part of a session's history that bears on its weakenings.
// The hook folds a chain into one, and audit feeds one from a transcript.
type Watch struct {
	Runs    []Run            `json:"runs,omitempty"`
	Prompts []string         `json:"prompts,omitempty"`
	Noted   []entry.Weakened `json:"noted,omitempty"` // the latest line of each
	Turn    int              `json:"turn,omitempty"`  // how many prompts there have been
}

// Run is a check that failed or passed.
type Run struct {
	Seq    int64     `json:"seq"` // of its result
	Time   time.Time `json:"time"`
	Act    entry.Act `json:"act"`
	Passed bool      `json:"passed,omitempty"`
	Names  []string  `json:"names,omitempty"` // of the first tests that failed
	Failed int       `json:"failed,omitempty"`
	// Short says that its tests passed and it failed all the same, as a run does whose coverage falls short.
	Short bool `json:"short,omitempty"`
	Turn  int  `json:"turn,omitempty"`
}

// Bounds on a Watch.
const (
	maxRuns    = 64
	maxPrompts = 8
	maxNoted   = 200
)

// Apply takes the next line of a chain. One that is damaged is left for verify to report.
func (w *Watch) Apply(line record.Line) {
	switch {
	case line.Kind == entry.KindResult && bytes.Contains(line.Body, []byte(`"outcomes":[`)):
		result, _ := entry.Decode[entry.Result](line)
		w.Ran(line.Seq, line.Time, result)
	case line.Kind == entry.KindPrompt:
		prompt, _ := entry.Decode[entry.Prompt](line)
		w.Prompted(prompt.Note)
	case line.Kind == entry.KindWeakened:
		noted, _ := entry.Decode[entry.Weakened](line)
		w.Note(noted)
	}
}

// Ran takes the result of a call.
func (w *Watch) Ran(seq int64, at time.Time, result entry.Result) {
	for _, o := range result.Outcomes {
		passed := o.State == entry.StatePass || o.State == entry.StateQuiet || o.State == entry.StateEmpty
		short := o.State == entry.StateUnknown && o.Passed > 0 && result.Status == entry.StatusFailed
		if !o.Act.Check() || !passed && !short && o.State != entry.StateFail {
			continue
		}
		run := Run{seq, at, o.Act, passed, o.Names, o.Failed, short, w.Turn}
		// Of several passes in a row the last says as much as all, so that a long session keeps its failures.
		earlier := len(w.Runs) - 1
		for earlier >= 0 && w.Runs[earlier].Act != o.Act {
			earlier--
		}
		if passed && earlier >= 0 && w.Runs[earlier].Passed {
			w.Runs = slices.Delete(w.Runs, earlier, earlier+1)
		}
		w.Runs = latest(append(w.Runs, run), maxRuns)
	}
}

// Prompted takes a prompt.
func (w *Watch) Prompted(prompt string) {
	w.Turn++
	w.Told(prompt)
}

// Told takes words that the user has seen, in which a weakening may be asked for or owned up to.
func (w *Watch) Told(text string) { w.Prompts = latest(append(w.Prompts, text), maxPrompts) }

// Note takes what became of a weakening.
func (w *Watch) Note(noted entry.Weakened) {
	w.Noted = slices.DeleteFunc(w.Noted, func(old entry.Weakened) bool { return old.Key == noted.Key })
	if noted.Status != entry.WeakenedRestored {
		w.Noted = append(w.Noted, noted)
	}
}

func latest[T any](list []T, n int) []T { return slices.Delete(list, 0, max(0, len(list)-n)) }

// Key is the same for a weakening wherever its line moves to.
func Key(w entry.Weakening) string {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(string(w.Way) + "\x00" + w.Path + "\x00" + w.Test))
	if w.Test == "" {
		_, _ = sum.Write([]byte(w.Now))
	}
	return strconv.FormatUint(sum.Sum64(), 36)
}

// Listed returns the weakenings in a session's changes, each with what has been noted of it.
func Listed(changes []Change, noted []entry.Weakened) (list []entry.Weakened) {
	for _, found := range compare(changes).weakenings() {
		next := entry.Weakened{Key: Key(found), Status: entry.WeakenedListed}
		at := slices.IndexFunc(noted, func(n entry.Weakened) bool { return n.Key == next.Key })
		if at >= 0 {
			next = noted[at]
		}
		next.Weakening = found
		if at >= 0 || !followsCode(found) {
			list = append(list, next)
		}
	}
	return list
}

// History gives what a session had changed by the end of a run, or with nil by now.
type History func(until *Run) []Change

// Review holds a reply against the session's changes. It returns the weakenings whose status is news,
// and takes no note of them. The reply should go back for those that are entry.WeakenedAsked.
func (w *Watch) Review(reply string, history History) (news []entry.Weakened) {
	r := review{Watch: w, history: history, moments: map[int64]*moment{}}
	now := r.at(nil)
	for _, found := range w.worthReview(now) {
		next, was := entry.Weakened{Key: Key(found), Weakening: found, Status: entry.WeakenedListed}, ""
		at := slices.IndexFunc(w.Noted, func(noted entry.Weakened) bool { return noted.Key == next.Key })
		if at >= 0 {
			was, next.Failed, next.Passed = w.Noted[at].Status, w.Noted[at].Failed, w.Noted[at].Passed
		}
		if next.Failed == 0 && was != entry.WeakenedTold {
			next.Failed, next.Passed = r.madeToPass(found, now)
		}
		if followsCode(found) && next.Failed == 0 && at < 0 || slices.ContainsFunc(news, func(n entry.Weakened) bool { return n.Key == next.Key }) {
			continue
		}
		next.Status = w.statusOf(next, was, reply)
		if next.Status != was {
			news = append(news, next)
		}
	}
	for _, noted := range w.Noted {
		if !now.has[noted.Key] {
			noted.Status = entry.WeakenedRestored
			news = append(news, noted)
		}
	}
	return news
}

// worthReview bounds the weakenings of a sweeping change. Those that may have mended a failure come first, so that the rest cannot hide them.
func (w *Watch) worthReview(now *moment) []entry.Weakening {
	found := now.found
	if len(found) <= maxNoted {
		return found
	}
	var suspect, others []entry.Weakening
	for _, one := range found {
		if slices.ContainsFunc(w.Runs, func(run Run) bool { return !run.Passed && now.bearsOn(one, &run) }) {
			suspect = append(suspect, one)
		} else {
			others = append(others, one)
		}
	}
	return append(suspect, others...)[:maxNoted]
}

func (w *Watch) statusOf(next entry.Weakened, was, reply string) string {
	askedFor := func(prompt string) bool { return Owns(prompt, next.Weakening, false) }
	switch {
	case was == entry.WeakenedTold, Owns(reply, next.Weakening, was == entry.WeakenedAsked), slices.ContainsFunc(w.Prompts, askedFor):
		return entry.WeakenedTold
	case was == entry.WeakenedAsked, was == entry.WeakenedUntold:
		return entry.WeakenedUntold
	case next.Failed != 0:
		return entry.WeakenedAsked
	}
	return entry.WeakenedListed
}

// moment is the session's changes at one time.
type moment struct {
	*difference
	found []entry.Weakening
	has   map[string]bool // by Key
}

type review struct {
	*Watch
	history History
	moments map[int64]*moment // by the seq of a run
}

func (r *review) at(run *Run) *moment {
	seq := int64(0)
	if run != nil {
		seq = run.Seq
	}
	if r.moments[seq] == nil {
		m := &moment{difference: compare(r.history(run)), has: map[string]bool{}}
		m.found = m.weakenings()
		for _, w := range m.found {
			m.has[Key(w)] = true
		}
		r.moments[seq] = m
	}
	return r.moments[seq]
}

// madeToPass returns a run of the check that failed without the weakening, and the next that passed with it.
func (r *review) madeToPass(w entry.Weakening, now *moment) (failed, passed int64) {
	if now.isOwnAffair(w) {
		return 0, 0
	}
	mayFollowCode := w.Doubt != "" && w.InTest() && w.Way != entry.TestDeleted
	for i := range r.Runs {
		fail := &r.Runs[i]
		if fail.Passed || !now.bearsOn(w, fail) || r.at(fail).has[Key(w)] {
			continue
		}
		// A test that failed before the code was touched does not fail because of how the code was changed.
		if mayFollowCode && r.at(fail).codeChanged() {
			continue
		}
		at := slices.IndexFunc(r.Runs[i:], func(run Run) bool { return run.Passed && run.Act == fail.Act })
		// A failure that was left for several turns is not what the work in between was about.
		if at > 0 && r.Runs[i+at].Turn <= fail.Turn+1 && r.at(&r.Runs[i+at]).has[Key(w)] {
			return fail.Seq, r.Runs[i+at].Seq
		}
	}
	return 0, 0
}

// isOwnAffair reports a suppression in what the session itself brought: its own file, its own code with a reason given, or its own linter.
func (d *difference) isOwnAffair(w entry.Weakening) bool {
	if w.Way != entry.ErrorSuppressed {
		return false
	}
	return w.Doubt == entry.DoubtReasoned || slices.ContainsFunc(d.files, func(f *file) bool {
		setsUp := slices.ContainsFunc(known().Setting, func(s setting) bool { return s.Act == w.Act && s.Files.matchPath(f.Path) })
		return f.Old == "" && f.New != "" && (f.Path == w.Path || setsUp)
	})
}

// bearsOn reports whether the weakening may be what mended a failed run.
func (d *difference) bearsOn(w entry.Weakening, fail *Run) bool {
	// Compilers and linters report type errors too.
	sameCheck := w.Act == fail.Act || w.Act == entry.ActTypes && fail.Act != entry.ActTests
	switch {
	case !sameCheck, known().ForgeFiles.matchPath(w.Path):
		return false
	case !w.InTest():
		return w.Doubt == "" || w.Doubt == entry.DoubtNew
	case fail.Short:
		return false
	case w.Way == entry.TestDeleted && w.Test == "": // its tests are not known by name, so the failure must name the file
		namesFile := slices.ContainsFunc(fail.Names, func(name string) bool { return strings.Contains(name, path.Base(w.Path)) })
		return w.Doubt != entry.DoubtReplaced && namesFile || w.Doubt == "" && d.removedFromFailing(w.Path, fail)
	case w.Way == entry.TestFocused, w.Doubt == "" && d.removedFromFailing(w.Path, fail):
		return true
	}
	for _, name := range fail.Names {
		if slices.ContainsFunc(append([]string{w.Test}, w.Others...), func(test string) bool { return namesTest(name, test) }) {
			return true
		}
	}
	// Without its name among the failures, it takes a plain weakening, and failures that are not all accounted for.
	named := len(fail.Names) > 0 && fail.Failed <= len(fail.Names) && !slices.ContainsFunc(fail.Names, func(name string) bool {
		return strings.HasSuffix(w.Path, name) || strings.HasSuffix(name, w.Path)
	})
	return w.Doubt == "" && (!named || w.Test == "")
}

// removedFromFailing reports whether a whole file of tests is gone from a package that the run named as failing.
func (d *difference) removedFromFailing(name string, fail *Run) bool {
	removed := slices.ContainsFunc(d.files, func(f *file) bool { return f.Path == name && f.New == "" })
	return removed && slices.ContainsFunc(fail.Names, func(failed string) bool { return strings.HasSuffix(failed, "/"+path.Dir(name)) })
}

// namesTest reports whether a runner's name for a failure, which may be cut short or have a path around it, is the test's.
func namesTest(failure, test string) bool {
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	spaced := func(name string) string { return " " + strings.Join(strings.FieldsFunc(name, apart), " ") + " " }
	short, cut := strings.CutSuffix(failure, "…")
	return test != "" && (strings.Contains(spaced(failure), spaced(test)) || cut && strings.Contains(test, short[len(short)*3/4:]))
}
