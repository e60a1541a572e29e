package drain_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/testkit"
)

func ended(m *testkit.Machine) (*testkit.Session, *session.Session) {
	s := m.Start(m.Repo(nil))
	s.Stop("A reply.")
	s.End()
	background(m, 0)
	open, err := session.Open(m.Home, s.SessionID())
	testkit.Must(m.T, err)
	return s, open
}

func prune(t *testing.T, s *session.Session) error {
	l, err := link.Open(s.Home)
	testkit.Must(t, err)
	defer l.Close()
	return drain.Prune(t.Context(), l, s)
}

func TestPruningAChainWithATornLine(t *testing.T) {
	s, chosen := ended(attended(t))
	chain, err := os.ReadFile(s.Chain())
	testkit.Must(t, errors.Join(err, os.WriteFile(s.Chain(), append(chain, `{"seq":`...), 0o600), prune(t, chosen)))
	s.Bailiff(s.User, "verify").Want(0).Says("pruned")
}

func TestASessionResumedMeanwhileIsNotPruned(t *testing.T) {
	s, chosen := ended(attended(t))
	s.Shell("ls", 0, "")
	if err := prune(t, chosen); !errors.Is(err, session.ErrMoved) || len(s.Lines(entry.KindCall)) != 1 {
		t.Errorf("it has %d lines left: %v", len(s.Lines()), err)
	}
}

func TestPruneRemovesWhatAccidentsLeft(t *testing.T) {
	m := attended(t)
	s, open := ended(m)
	testkit.Must(t, prune(t, open))
	litter := []string{
		open.Path("documents/left"), // of a prune that was killed after cutting the chain
		m.Home.Path("bin", files.TempPrefix+"1"), m.Home.Path("sessions", "codex", "unborn", session.ChainFile), m.Home.Path(session.GapPrefix + "codex.unborn"),
	}
	underWay, long := m.Home.Path(files.TempPrefix+"2"), time.Now().Add(-2*time.Hour)
	for _, path := range litter {
		testkit.WriteFiles(t, "/", map[string]string{path: "", underWay: ""})
		testkit.Must(t, errors.Join(os.Chtimes(path, long, long), os.Chtimes(filepath.Dir(path), long, long)))
	}
	m.Bailiff(m.User, "verify", "--all").Want(0).Says("1 of 1 session ok")
	m.Bailiff(m.User, "prune", "--yes").Want(0)
	for _, path := range append(litter, underWay) {
		if _, err := os.Stat(path); (err == nil) != (path == underWay) {
			t.Errorf("%s: %v", path, err)
		}
	}
	m.Bailiff(m.User, "verify", s.ID).Want(0)
}

func TestASessionThatNeverWritesAgainGetsItsGap(t *testing.T) {
	m := attended(t)
	s := m.Start(m.Repo(nil))
	testkit.Must(t, files.Touch(m.Home.Path(session.GapPrefix+s.SessionID().FileName())))
	background(m, 25*time.Hour)
	if lines := s.Lines(entry.KindGap, entry.KindEnd); len(lines) != 2 {
		t.Errorf("it ends with %v", lines)
	}
}
