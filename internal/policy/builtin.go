package policy

import (
	"os"

	"bailiff/internal/finding"
	"bailiff/internal/policy/protect"
	"bailiff/internal/sys/files"
	"bailiff/internal/tree"
)

// builtIn finds what the call would lose for good, or give away. Showing a secret
// is refused outright, since nobody should be asked to judge that in passing.
func (m *matcher) builtIn() {
	if m.Past {
		return // an audit lists these apart, and asks package protect itself
	}
	home, user := m.Book.Home, m.Book.Home.User()
	if m.Book.RealHome != string(home) {
		user = files.Real(user)
	}
	losses := protect.Check(protect.Facts{
		Call: m.Call, Effects: m.Effects, Project: m.Book.Project, Home: user,
		Store: tree.Open(home, m.Config.Undo), Made: m.Created, Rejected: m.Rejected, Environ: os.Environ,
	})
	for _, loss := range losses {
		if home.ProtectionOff(m.Config, loss.Protection, m.Book.Project) {
			continue
		}
		f := finding.Of(Protection(loss.Protection), finding.Run, loss.Subject, loss.Would)
		if loss.Protection != protect.ShowingSecrets {
			f.Strength = finding.Ask
		}
		m.found(f, loss.Command, loss.Advice)
	}
}
