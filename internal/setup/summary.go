package setup

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/transcripts"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/clerk/summary"
	"bailiff/internal/team/courtapi"
)

// Summary returns what a joined machine tells its Court now.
func Summary(l *link.Link) (courtapi.Summary, error) {
	m, err := Open(l.Home, l.Now())
	if err != nil {
		return courtapi.Summary{}, err
	}
	// It speaks for the machine, and so must be the same from any project's terminal as from the background.
	m.Project = string(l.Home)
	m.Getenv = func(name string) string {
		for _, variable := range l.Home.Environ() {
			if value, ok := strings.CutPrefix(variable, name+"="); ok {
				return value
			}
		}
		return ""
	}
	launchers := []courtapi.Launcher{}
	for _, p := range m.Profiles() {
		if !inUse(p) { // it is only on this PATH, and was never started
			continue
		}
		guarded := len(m.silencersButTrust(p)) == 0 && !m.usedUntrusted(p, l.Joined().Since)
		launchers = append(launchers, courtapi.Launcher{Name: string(p.Launcher), Guarded: guarded})
	}
	return summary.Of(l, launchers)
}

// usedUntrusted reports a launcher that has not been told to trust our hooks, and last ran without them. Its settings
// alone do not say: trust can be given by folder or by a flag, and a launcher that nobody starts is no gap.
func (m *Machine) usedUntrusted(p launcher.Profile, joined time.Time) bool {
	const afterLastHook = 5 * time.Minute // in which a launcher may still write to a guarded session's transcript
	if m.Untrusted(p) == "" {
		return false
	}
	ids, _ := m.Home.Sessions() // what could be listed is enough, here and below
	ids = slices.DeleteFunc(ids, func(id home.SessionID) bool { return id.Launcher != string(p.Launcher) })
	lastGuarded := m.lastRecorded(ids).Add(afterLastHook)
	paths, _ := transcripts.Find(transcripts.DirsOf(p, m.Home.User(), m.Getenv)...)
	return slices.ContainsFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.ModTime().After(joined) && info.ModTime().After(lastGuarded)
	})
}

// SendSummary is the task by which each sync tells a joined Court how the machine stands.
func SendSummary(ctx context.Context, l *link.Link, _ []home.SessionID) error {
	if l.Joined() == nil {
		return nil
	}
	s, err := Summary(l)
	if err != nil {
		return err
	}
	return summary.Send(ctx, l, s)
}

// SayUninstalling tells a joined Court that the hooks are about to go, while there is still a key to say it with.
// It gives up in silence: a Court that does not hear sees the machine fall silent.
func SayUninstalling(ctx context.Context, h home.Home) {
	l, err := link.Open(h)
	if err != nil || l.Joined() == nil {
		return
	}
	defer l.Close()
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if s, err := summary.Of(l, nil); err == nil {
		_ = summary.Send(ctx, l, s)
	}
}
