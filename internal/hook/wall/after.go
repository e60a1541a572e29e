package wall

import (
	"bytes"
	"encoding/hex"
	"os"
	"slices"
	"strings"
	"time"

	"bailiff/internal/policy"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
	"bailiff/internal/tree/watch"
)

// Empty files in the session's folder.
const (
	unsettledFile = "unsettled" // a change may be waiting for the stop check
	promptedFile  = "prompted"  // its time is that of the launcher's last permission prompt
	tooManyFile   = "told-too-many"
)

func notePrompt(s *session.Step) {
	// Without the mark a change is still put to the agent, who can say that it is not its own.
	if files.Touch(s.Path(promptedFile)) == nil {
		_ = os.Chtimes(s.Path(promptedFile), s.Now, s.Now)
	}
}

// checkAfter looks for what a call changed that could not be seen beforehand. It never changes a file back.
func checkAfter(s *session.Step) {
	if s.Call.Held || s.Call.Watch == "" && !s.Call.Opaque && len(s.Call.Writes) == 0 {
		return
	}
	b, earlier := load(s, nil)
	a := &aftermath{Step: s, book: b}
	if earlier != nil {
		a.guards(earlier)
	}
	if s.Call.Watch != "" {
		a.protected()
	}
}

// An aftermath is the after-check of one call.
type aftermath struct {
	*session.Step
	book *book.Book
	causes
}

func (a *aftermath) protected() {
	before, ok := watch.Load(snapshotPath(a.Step, a.Call.Watch))
	if !ok {
		a.unknown("there is no snapshot from before the call")
		return
	}
	sc := scopeOf(a.Step, a.book, strings.HasPrefix(a.Call.Watch, withProse))
	found := watch.Scan(sc, before, watch.Limits{Deadline: time.Now().Add(scanTime)})
	if !found.Complete {
		a.unknown("the scan ran out of time")
		return
	}
	if len(found.Changes) == 0 {
		return
	}
	sameScope := strings.HasPrefix(a.Call.Watch, sc.name)
	open, _ := unsettled(a.Session) // without them a restore is reported as one more change
	broken, deadline := make([][]entry.ChangedFile, len(sc.rules)), time.Now().Add(scanTime)
	for _, change := range found.Changes {
		i := a.ruleBroken(sc, change)
		if i < 0 {
			continue
		}
		// Past a point the rest are only counted.
		if len(broken[i]) <= entry.MaxWrites || time.Now().Before(deadline) {
			if a.outsideCall(change.Path, sameScope) || a.byGit(change.Path) || a.isOutput(sc.rules[i], sc.fences[i], change) || open.knows(a.Step, change.Path) {
				continue
			}
		}
		file := entry.ChangedFile{Path: change.Path, How: change.How}
		if len(broken[i]) < entry.MaxWrites {
			file.Was = keyedDigest(a.Session, change.Was)
		}
		broken[i] = append(broken[i], file)
	}
	for i, changed := range broken {
		if len(changed) > 0 {
			a.report(sc.rules[i], changed)
		}
	}
}

// ruleBroken returns the position in the scope of the first rule that a change breaks, or -1.
func (a *aftermath) ruleBroken(sc *scope, change watch.Change) int {
	for i, r := range sc.rules {
		if (r.Kind != rule.NoDelete || change.How == watch.Deleted) && sc.fences[i].Protects(change.Path) &&
			(len(a.Call.Excused) == 0 || !slices.Contains(a.Call.Excused, Lifts(a.Session).CodeOf(r))) {
			return i
		}
	}
	return -1
}

func keyedDigest(s *session.Session, digest watch.Digest) string {
	if digest == (watch.Digest{}) {
		return ""
	}
	return s.Keyed(hex.EncodeToString(digest[:]))[:32]
}

func keyedFacts(s *session.Session, facts []string) string {
	return s.Keyed(strings.Join(slices.Sorted(slices.Values(facts)), "\n"))[:32]
}

// guards reports the settings and instruction files that lost something during the call.
func (a *aftermath) guards(earlier *book.Book) {
	for _, was := range earlier.Guarded {
		now, ok := a.book.GuardedAt(was.Path)
		if !ok {
			now.Facts = was.Guard.Facts(a.Home, was.Text())
		}
		about, _, lost := book.Lost(was.Facts, now.Facts)
		r := policy.Protection(about)
		if !lost || slices.Contains(a.Call.Excused, Lifts(a.Session).CodeOf(r)) || Lifts(a.Session).FreesRule(r) ||
			a.outsideCall(was.Path, false) || a.byGit(was.Path) || a.restoredByGit(was.Path) {
			continue
		}
		if open, _ := unsettled(a.Session); open.knows(a.Step, was.Path) {
			continue
		}
		file := entry.ChangedFile{Path: was.Path, How: watch.Modified, Was: keyedFacts(a.Session, was.Facts)}
		if watch.Stat(was.Path).Stamp == 0 {
			file.How = watch.Deleted
		}
		if a.report(r, []entry.ChangedFile{file}) && about != book.AboutConditions { // a rule that is removed still holds
			a.Notify("Bailiff's " + about + " in " + plain.Line(a.book.Show(was.Path), 200) + " changed while your agent's call ran. Check that you meant it.")
		}
	}
}

func (a *aftermath) unknown(why string) {
	a.Note(entry.Change{ID: a.Call.ID, Status: entry.ChangeUnknown, Why: why})
	// A first scan has the most to do, and any one can meet a busy machine.
	if tail, _, _ := a.Tail(64 << 10); bytes.Count(tail, []byte(`"status":"`+entry.ChangeUnknown+`","why"`)) >= 2 &&
		watch.Stat(a.Path(tooManyFile)).Stamp == 0 && files.Touch(a.Path(tooManyFile)) == nil {
		a.Notify("Bailiff could not look at all your protected files in time, so a hidden write to one may go unseen. A narrower pattern helps.")
	}
}

// report records a change and tells the agent. It reports whether it told.
func (a *aftermath) report(r rule.Rule, changed []entry.ChangedFile) bool {
	line := entry.Change{
		ID: a.Call.ID, Rule: plain.Line(r.String(), 600), Source: r.Source(a.book.Show), Code: Lifts(a.Session).CodeOf(r),
		Files: changed[:min(len(changed), entry.MaxWrites)], More: max(0, len(changed)-entry.MaxWrites), Status: entry.ChangeAttributed,
	}
	_, paused := a.Home.Paused(a.Now)
	quiet := !r.Firm && (paused || a.Config.Wall.Observe)
	line.Why = a.doubt(changed[0].Path)
	if quiet && line.Why == "" {
		line.Why = "the holds were suspended"
	}
	if line.Why != "" {
		line.Status = entry.ChangeUnattributed
	}
	for i := range line.Files {
		line.Files[i].Path = secret.Path(a.Rel(line.Files[i].Path))
	}
	a.Note(line)
	if quiet {
		return false
	}
	_ = files.Touch(a.Path(unsettledFile)) // without it the agent is told now, and not asked again
	text := "Protected files changed while that call ran: " + listFiles(line) + ". Your user's rule: " + line.Rule + " (" + line.Source + "). " +
		"If the change is your own, put back exactly what was there, or tell your user about it in your reply. " +
		"If it may be someone else's, leave it alone and say so. Do not restore from git a file that had uncommitted edits."
	if line.Why != "" {
		text += " It may well not be yours: " + line.Why + "."
	}
	a.Tell(text)
	return true
}

func listFiles(c entry.Change) string {
	const shown = 10
	var names []string
	for _, f := range c.Files[:min(len(c.Files), shown)] {
		names = append(names, plain.Line(f.Path, 200)+" ("+f.How+")")
	}
	if more := len(c.Files) - len(names) + c.More; more > 0 {
		names = append(names, "and "+plain.Count(more, "more file"))
	}
	return strings.Join(names, ", ")
}

// checkSettings keeps the launcher on its old settings when an agent's call has switched our hooks off in the new ones.
func checkSettings(s *session.Step) error {
	b, _, _ := cached(s)
	r := policy.Protection(book.AboutHooks)
	was, ok := b.GuardedAt(s.Event.File)
	if _, paused := s.Home.Paused(s.Now); !ok || paused || s.Config.Wall.Observe || Lifts(s.Session).FreesRule(r) {
		return nil
	}
	open, err := unsettled(s.Session)
	_, _, lost := book.Lost(was.Facts, was.Guard.Facts(s.Home, was.Text()))
	change, file, reported := open.find(s.Rel(was.Path))
	if lost && hadCallOpen(s.Session, s.Now, s.Now, "") || reported && !undone(s, change, file) {
		s.Decision.Refuse = "Bailiff's hooks were switched off in " + plain.Line(was.Path, 300) +
			" while your agent's call ran, so this session keeps its old settings. The file itself is still changed: `bailiff doctor` says how."
		s.Notify(s.Decision.Refuse)
	}
	return err
}
