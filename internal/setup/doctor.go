package setup

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/transcripts"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/link"
)

// The levels of a Finding.
const (
	OK      = "ok"
	Warning = "warning"
	Problem = "problem"
)

// Finding is one line of `bailiff doctor`.
type Finding struct {
	Subject string `json:"subject"`
	Level   string `json:"level"`
	Text    string `json:"text"`
	Fix     string `json:"fix,omitempty"`
}

func ok(text string) Finding           { return Finding{Level: OK, Text: text} }
func warning(text, fix string) Finding { return Finding{Level: Warning, Text: text, Fix: fix} }
func problem(text, fix string) Finding { return Finding{Level: Problem, Text: text, Fix: fix} }

// HasProblem reports whether any finding is worse than a warning.
func HasProblem(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Level == Problem })
}

// appendNew appends the items that the list does not have.
func appendNew[T comparable](list, items []T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// probes are the doctor's checks, in order. A finding that names no subject takes its probe's.
var probes = []struct {
	subject string
	run     func(*Machine, context.Context) []Finding
}{
	{"Install", (*Machine).probeInstall},
	{"Launchers", (*Machine).probeLaunchers},
	{"Rules", (*Machine).probeRules},
	{"Record", (*Machine).probeRecord},
	{"Clerk", (*Machine).probeClerk},
	{"Updates", (*Machine).probeUpdates},
	{"Runner", (*Machine).probeRunner},
}

// Doctor runs every probe. It leaves nothing on the record.
func (m *Machine) Doctor(ctx context.Context) (all []Finding) {
	if !m.Home.Exists() {
		all = []Finding{{Subject: "Install", Level: OK, Text: m.Short(string(m.Home)) + " is set up when the first session starts"}}
		return append(all, m.probeLaunchers(ctx)...)
	}
	for _, probe := range probes {
		for _, f := range probe.run(m, ctx) {
			if f.Subject == "" {
				f.Subject = probe.subject
			}
			all = append(all, f)
		}
	}
	return all
}

func (m *Machine) probeInstall(context.Context) (found []Finding) {
	stale, err := m.planPrograms()
	if err != nil {
		found = append(found, problem(err.Error(), ""))
	}
	for _, c := range stale {
		if _, err := exec.LookPath(c.Path); err != nil {
			found = append(found, problem(m.Short(c.Path)+" is missing or cannot be run", "run `bailiff init`"))
		} else {
			found = append(found, warning(m.Short(c.Path)+" is not the version that you are running", "`bailiff init` installs this one"))
		}
	}
	if info, err := os.Stat(string(m.Home)); err == nil && info.Mode().Perm()&0o066 != 0 && runtime.GOOS != "windows" {
		found = append(found, warning("other users can read or write "+m.Short(string(m.Home)), "run `chmod 700 "+m.Short(string(m.Home))+"`"))
	}
	if config, err := m.Home.Config(); err != nil {
		found = append(found, problem(err.Error(), "mend the file"))
	} else if _, paused := m.Home.Paused(m.Now); paused || config.Wall.Observe {
		mode, _, _ := m.mode()
		found = append(found, warning(mode[0], ""))
	}
	if len(found) == 0 {
		return []Finding{ok("in " + m.Short(string(m.Home)))}
	}
	return found
}

func (m *Machine) probeLaunchers(ctx context.Context) (all []Finding) {
	profiles := m.Profiles()
	for i, p := range profiles {
		isFirst := i == 0 || profiles[i-1].Launcher != p.Launcher
		for _, f := range m.probeProfile(ctx, p, isFirst) {
			f.Subject = adapters.Title(p)
			all = append(all, f)
		}
	}
	if !slices.ContainsFunc(profiles, func(p launcher.Profile) bool { return !m.unchosen(p) }) {
		all = append(all, problem("none is guarded", "run `bailiff init`"))
	}
	return all
}

// probeProfile checks one profile. What is wrong in the user's shell is reported with a launcher's first.
func (m *Machine) probeProfile(ctx context.Context, p launcher.Profile, isFirst bool) []Finding {
	sound, found := m.working(p, func(s source) []Finding { return append(m.silencersOf(p, s), m.canaries(ctx, s)...) })
	found = append(found, m.unrecorded(p)...)
	if isFirst {
		found = append(found, m.obstacles(p, launcher.FromUser, true)...)
	}
	for i := range found {
		if m.unchosen(p) || m.TrustedElsewhere(p, found[i].Text) { // the operator may have left it out on purpose
			found[i].Level = Warning
		}
	}
	if len(found) == 0 {
		found = append(found, ok("all "+plain.Count(len(adapters.For(p.Launcher).Hooks), "hook")+" answer"+through(sound)))
	}
	if !m.signedOff(p) && (m.unwired(p) == "" || len(sound) > 0) {
		found = append(found, warning("there is no sign-off, so each agent has to agree to your rules first", "run `bailiff init` in your own terminal"))
	}
	return found
}

// through names the sources, unless there is only the usual one.
func through(sources []source) string {
	var titles []string
	for _, s := range sources {
		titles = append(titles, cmp.Or(s.title, "your own settings"))
	}
	switch {
	case len(sources) > 1:
		return ", through " + strings.Join(titles, " and ") + "; each event is recorded once"
	case len(sources) == 1 && sources[0].from != launcher.FromUser:
		return ", through " + titles[0]
	}
	return ""
}

// TrustedElsewhere reports whether a fault is only that the launcher, which trusts
// one project at a time, does not trust the user's home folder. Nobody is asked to.
func (m *Machine) TrustedElsewhere(p launcher.Profile, fault string) bool {
	inHome := files.Resolve(m.Project) == files.Resolve(m.Home.User())
	return adapters.For(p.Launcher).TrustsFolders && inHome && strings.HasPrefix(m.Untrusted(p), fault)
}

// unchosen reports whether nobody has asked for the profile to be guarded.
func (m *Machine) unchosen(p launcher.Profile) bool {
	return m.manifest.since(p).IsZero() && m.unwired(p) != "" && len(m.sharedSources(p)) == 0
}

// slack is how far a transcript may run ahead of the record, as it does while a hook runs.
const slack = 5 * time.Second

// unrecorded finds work in the launcher's own transcripts that is newer than our
// last record of it. That catches whatever silenced the hooks, known to us or not.
func (m *Machine) unrecorded(p launcher.Profile) []Finding {
	since := m.manifest.since(p)
	if marker := m.Home.FirstUse(); since.IsZero() && marker.Exists() && m.GuardedWithoutInit(p) {
		since = marker.Modified()
	}
	if since.IsZero() {
		return nil
	}
	ids, _ := m.Home.Sessions() // probeRecord reports a failure
	last := m.lastRecorded(slices.DeleteFunc(ids, func(id home.SessionID) bool { return id.Launcher != string(p.Launcher) }))
	last = last.Add(slack)
	if last.Before(since.Add(slack)) {
		last = since
	}
	paths, _ := transcripts.Find(transcripts.DirsOf(p, m.Home.User(), m.Getenv)...)
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.ModTime().After(last) {
			continue
		}
		t, err := transcripts.Open(path)
		if err != nil || !t.Modified.After(last) {
			continue
		}
		for e := range t.Events() {
			// A hook records these two as they happen. Others can be written long after.
			if (e.Kind == launcher.Prompt && !strings.HasPrefix(e.Prompt, "<") || e.Kind == launcher.Stop) && e.Time.After(last) {
				return []Finding{problem("a session was at work "+m.ago(e.Time)+", and Bailiff has no record of it: "+m.Short(path),
					"restart any session that was open before `bailiff init`; a guarded one clears this")}
			}
		}
	}
	return nil
}

func (m *Machine) probeRules(context.Context) (found []Finding) {
	for _, p := range m.book().Problems {
		found = append(found, problem(p.Describe(m.Short), ""))
	}
	return found
}

func (m *Machine) probeRecord(ctx context.Context) (found []Finding) {
	trial := m.Home.Path("doctor.trial")
	if err := files.Write(trial, make([]byte, 64<<10), 0o600); err != nil {
		found = append(found, problem("it cannot be written: "+err.Error(), "free some disk space, or mend the folder's permissions"))
	}
	_ = os.Remove(trial) // it may never have been made
	ids, err := m.Home.Sessions()
	forks, forksErr := link.Forks(m.Home)
	err = errors.Join(err, forksErr, m.openRegister(ctx))
	if err != nil {
		found = append(found, problem(err.Error(), ""))
	}
	for _, fork := range forks {
		found = append(found, problem(fork.String(), ""))
	}
	background := drain.ReadStatus(m.Home)
	if background.Failure != "" {
		found = append(found, warning("sealing last failed: "+background.Failure, "`bailiff sync` tries again"))
	}
	for _, p := range background.Parked {
		found = append(found, problem(p.Session+" cannot be sealed: "+p.Reason, "`bailiff verify "+p.Session+"` says more"))
	}
	if len(found) == 0 {
		return []Finding{ok(plain.Count(len(ids), "session") + "; it can be written and sealed")}
	}
	return found
}

// openRegister reports why the embedded Court, if there is one, cannot be used.
func (m *Machine) openRegister(ctx context.Context) error {
	l, err := link.Open(m.Home)
	if err != nil {
		return err
	}
	if exists(m.Home.Path(link.DatabaseFile)) {
		_, err = l.Embedded(ctx)
	}
	return errors.Join(err, l.Close())
}
