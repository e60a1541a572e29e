package wall

import (
	"cmp"
	"io/fs"
	"os"
	"slices"
	"strings"

	"bailiff/internal/finding"
	"bailiff/internal/policy"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
	"bailiff/internal/tree"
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
	a := &afterCheck{Step: s, book: b}
	if earlier != nil {
		a.guards(earlier)
	}
	if s.Call.Watch != "" {
		a.protected()
	}
}

// An afterCheck compares the protected files across one call.
type afterCheck struct {
	*session.Step
	book *book.Book
	causes
}

func (a *afterCheck) protected() {
	const unsaved = "there is no record of the files from before the call"
	if a.Call.Saved == "" { // the user has been told that saving fails, or the call began before an upgrade
		a.Note(entry.Change{ID: a.Call.ID, Status: entry.ChangeUnknown, Why: unsaved})
		return
	}
	if a.Saved == nil {
		a.unknown(unsaved)
		return
	}
	for _, watched := range a.Saved.After[a.Saved.Looks:][:a.Saved.Watches] {
		if watched.Unsaved == tree.TooMany {
			a.unknown(secret.Path(a.book.Show(watched.Path)) + " has too many files")
		}
	}
	if a.Saved.IsIdle() {
		return
	}
	changes, err := a.SavedChanges()
	if err != nil {
		a.unknown(secret.Note(err.Error(), 200))
		return
	}
	sc := scopeAfter(a.Step, a.book)
	open, _ := unsettled(a.Session) // without them a restore is reported as one more change
	broken := make([][]tree.Change, len(sc.rules))
	for _, change := range a.withNewFolders(sc, changes) {
		change, isFile := change.OfFile()
		if !isFile || change.Before.SameContent(change.After.Entry) && (change.Before.Mode^change.After.Mode)&0o100 == 0 {
			continue
		}
		i := a.ruleBroken(sc, change)
		if i >= 0 && !a.outsideCall(change.Path, true) && !a.byGit(change.After) && !open.knows(a.Step, change.Path) {
			broken[i] = append(broken[i], change)
		}
	}
	for i, changes := range broken {
		changed := make([]entry.ChangedFile, len(changes))
		for j, change := range changes {
			changed[j] = entry.ChangedFile{Path: change.Path, How: change.How(), Was: keyedContent(a.Session, change.Before)}
		}
		if len(changed) > 0 {
			a.report(sc.rules[i], changed)
		}
	}
}

// withNewFolders adds the files in the folders that the call made, which a look leaves out and a rule is about.
func (a *afterCheck) withNewFolders(sc *scope, changes []tree.Change) []tree.Change {
	all := slices.Clip(changes)
	for _, change := range changes {
		if change.Before.IsDir() || !change.After.IsDir() || change.After.Unsaved == 0 || !sc.isAbout(change.Path) {
			continue
		}
		state, err := a.Tree().Watch(change.Path, sc)
		if err != nil {
			a.unknown(secret.Path(a.book.Show(change.Path)) + " has too many files")
			continue
		}
		inside, _ := a.Tree().Compare(tree.File{Path: change.Path}, state.Top) // its lists were made a moment ago
		all = append(all, inside...)
	}
	return all
}

// ruleBroken returns the position in the scope of the first rule that a change breaks, or -1.
func (a *afterCheck) ruleBroken(sc *scope, change tree.Change) int {
	lifts := Lifts(a.Session)
	act := finding.Write
	if change.How() == tree.Deleted {
		act = finding.Delete
	}
	for i, r := range sc.rules {
		switch spec := r.Kind.Spec(); {
		case spec.Deletes && act != finding.Delete, !sc.fences[i].Protects(change.Path):
		case spec.Existing && (change.How() == tree.Created || a.Journal().Created(change.Path)):
		case slices.Contains(a.Call.Excused, lifts.CodeOf(r)), lifts.Frees(finding.Of(r, act, change.Path, "")):
		case a.isOutput(r, sc.fences[i], change):
		default:
			return i
		}
	}
	return -1
}

// keyedContent stands for a file's content and whether it can be run. It is empty if there is no such file.
func keyedContent(s *session.Session, f tree.File) string {
	if !f.Exists() || f.IsDir() {
		return ""
	}
	return s.Keyed(cmp.Or(f.Content, f.Object).String() + (f.Mode & (fs.ModeSymlink | 0o100)).String())[:32]
}

func keyedFacts(s *session.Session, facts []string) string {
	return s.Keyed(strings.Join(slices.Sorted(slices.Values(facts)), "\n"))[:32]
}

// guards reports the settings and instruction files that lost something during the call.
func (a *afterCheck) guards(earlier *book.Book) {
	for _, was := range earlier.Guarded {
		now, ok := a.book.GuardedAt(was.Path)
		if !ok {
			now.Facts = was.Guard.Facts(a.Home, was.Text())
		}
		about, _, lost := book.Lost(was.Facts, now.Facts)
		r := policy.Protection(about)
		if !lost || slices.Contains(a.Call.Excused, Lifts(a.Session).CodeOf(r)) || Lifts(a.Session).FreesRule(r) ||
			a.outsideCall(was.Path, false) || a.isAsGitLeftIt(was.Path) {
			continue
		}
		if open, _ := unsettled(a.Session); open.knows(a.Step, was.Path) {
			continue
		}
		file := entry.ChangedFile{Path: was.Path, How: tree.Modified, Was: keyedFacts(a.Session, was.Facts)}
		if !files.Stat(was.Path).Exists() {
			file.How = tree.Deleted
		}
		if a.report(r, []entry.ChangedFile{file}) && about != book.AboutConditions { // a rule that is removed still holds
			where := plain.Line(a.book.Show(was.Path), 200)
			a.Notify("Bailiff's " + about + " in " + where + " changed while your agent's call ran. Check that you meant it.")
		}
	}
}

func (a *afterCheck) unknown(why string) {
	a.Note(entry.Change{ID: a.Call.ID, Status: entry.ChangeUnknown, Why: why})
	if !files.Stat(a.Path(tooManyFile)).Exists() && files.Touch(a.Path(tooManyFile)) == nil {
		a.Notify("Bailiff could not compare all your protected files, so a hidden write to one may go unseen: " + why + ".")
	}
}

// report records a change and tells the agent. It reports whether it told.
func (a *afterCheck) report(r rule.Rule, changed []entry.ChangedFile) bool {
	line := entry.Change{
		ID: a.Call.ID, Saved: a.Call.Saved, Rule: plain.Line(r.String(), 600), Source: r.Source(a.book.Show), Code: Lifts(a.Session).CodeOf(r),
		Files: changed[:min(len(changed), entry.MaxWrites)], More: max(0, len(changed)-entry.MaxWrites), Status: entry.ChangeAttributed,
	}
	quiet := !r.Firm && a.Suspended() != ""
	line.Why = a.doubt(changed[0].Path)
	if quiet && line.Why == "" {
		line.Why = "Bailiff was paused or only observing"
	}
	if line.Why != "" {
		line.Status = entry.ChangeUnattributed
	} else if slices.ContainsFunc(line.Files, func(f entry.ChangedFile) bool { return !a.names(f.Path) }) {
		line.Status = entry.ChangeUnnamed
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
		"If it may be someone else's, leave it alone and say so. If it is your own, tell your user about it in your reply" + wayBack(a.Step, line) + "."
	if line.Why != "" {
		text += " It may well not be yours: " + line.Why + "."
	}
	a.Tell(text)
	return true
}

// wayBack ends a sentence with the one way in which the agent may put a change back.
func wayBack(s *session.Step, c entry.Change) string {
	if c.Saved == "" || !s.Tree().Limits.Enabled {
		return ""
	}
	command := s.Home.AgentCommand() + " undo " + c.Saved
	if c.More == 0 && len(c.Files) <= shownFiles {
		command += " --"
		for _, f := range c.Files {
			command += " " + plain.ShellWord(plain.Text(s.Abs(f.Path)))
		}
	}
	return ", or put it back with `" + command + "`"
}

const shownFiles = 10

func listFiles(c entry.Change) string {
	var names []string
	for _, f := range c.Files[:min(len(c.Files), shownFiles)] {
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
	if !ok || s.Suspended() != "" || Lifts(s.Session).FreesRule(r) {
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
