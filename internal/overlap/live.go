package overlap

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
)

// chainTail is how much of another session's chain is searched for its latest lines.
const chainTail = 256 << 10

// Session is a live session.
type Session struct {
	Session  string    `json:"session"` // its ref
	Launcher string    `json:"launcher"`
	Model    string    `json:"model,omitempty"`
	Project  string    `json:"project"`
	Branch   string    `json:"branch,omitempty"`
	Task     string    `json:"task,omitempty"` // what it was first asked
	Started  time.Time `json:"started"`
	Active   time.Time `json:"active"`
	Jobs     []Job     `json:"jobs"`
}

// Job is a job of which a process is alive.
type Job struct {
	Command string    `json:"command"`
	Dir     string    `json:"dir"`
	Started time.Time `json:"started"`
}

// Live lists the live sessions, the most recently active first. It leaves out one that cannot be read.
func Live(h home.Home, now time.Time) ([]Session, error) {
	ids, err := h.Live().All()
	d := disk{index: index{home: h}, now: now}
	jobs := slices.DeleteFunc(d.allMarks(), func(m mark) bool { return !strings.HasPrefix(m.key, jobPrefix) })
	all := []Session{}
	for _, id := range ids {
		s, err := session.Open(h, id)
		if err != nil || !isLive(s, now) {
			continue
		}
		_, started := s.Start()
		live := Session{
			Session: id.String(), Launcher: id.Launcher, Model: modelOf(s), Project: s.Project, Branch: d.treeOf(s.Project).branch,
			Task: taskOf(s), Started: started.UTC(), Active: s.Last.Time.UTC(), Jobs: []Job{},
		}
		seen := map[string]bool{}
		for _, m := range slices.Backward(jobs) {
			if m.session == live.Session && !seen[m.key] {
				seen[m.key] = true
				if d.running(m, now) {
					live.Jobs = append(live.Jobs, Job{m.text, m.tree.root, m.time.UTC()})
				}
			}
		}
		all = append(all, live)
	}
	slices.SortFunc(all, func(a, b Session) int { return cmp.Or(b.Active.Compare(a.Active), cmp.Compare(a.Session, b.Session)) })
	return all, err
}

func open(h home.Home, ref string) (*session.Session, error) {
	id, ok := home.ParseRef(ref)
	if !ok {
		return nil, session.ErrNone
	}
	return session.Open(h, id)
}

func isLive(s *session.Session, now time.Time) bool {
	return !s.Ended() && now.Sub(s.Last.Time) < idleAfter && !s.Launch().Process.Gone()
}

// continues reports whether s is what became of earlier after /clear. No launcher
// names the earlier session, and Codex ends it only a minute later.
func continues(s, earlier *session.Session) bool {
	if s.Project != earlier.Project {
		return false
	}
	start, began := s.Start()
	return start.Source == "clear" && start.Process == earlier.Launch().Process && (earlier.Ended() || !earlier.Last.Time.After(began))
}

// helps reports whether s runs in a launcher that one of parent's calls started.
func helps(s, parent *session.Session) bool {
	if own, parents := s.Launch().Process, parent.Launch().Process; own == parents || !own.Under(parents) {
		return false
	}
	tail, _, _ := parent.Tail(chainTail)
	return bytes.Contains(tail, []byte(`"nests":true`))
}

// taskOf returns a session's first prompt, which is among its first lines.
func taskOf(s *session.Session) string {
	for line, err := range s.Lines() {
		if err != nil || line.Seq > 100 {
			break
		} else if line.Kind == entry.KindPrompt {
			return plain.Line(gjson.GetBytes(line.Body, "note").Str, session.NoteLimit)
		}
	}
	return ""
}

// modelOf prefers the transcript: not every launcher names the model at the start, and the operator may change it.
func modelOf(s *session.Session) string {
	launch := s.Launch()
	return plain.Line(cmp.Or(launcher.LatestModel(launch.Transcript), launch.Model), 100)
}
