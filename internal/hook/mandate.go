package hook

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"bailiff/internal/finding"
	"bailiff/internal/hook/standing"
	"bailiff/internal/hook/wall"
	"bailiff/internal/hook/witnessed"
	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/session/mandate"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/proc"
	"bailiff/internal/sys/secret"
	"bailiff/record"
)

// contributors each fill in their part of a mandate's particulars.
var contributors = []func(*session.Step, *mandate.Particulars) error{wall.Particulars, standing.Particulars}

func particulars(s *session.Step, agent string) (*mandate.Particulars, error) {
	p := &mandate.Particulars{
		Session: s.ID.String(), Agent: agent, Project: s.Project, Model: s.Event.Model,
		Issued: s.Now, Token: s.Token(), Periods: mandate.Periods(),
	}
	var errs []error
	for _, contribute := range contributors {
		errs = append(errs, guarded(func() error { return contribute(s, p) }))
	}
	return p, errors.Join(errs...)
}

func (r *run) particulars(agent string) *mandate.Particulars {
	p, err := particulars(r.Step, agent)
	if err != nil {
		r.failed(err, false)
	}
	return p
}

func newSession(h home.Home, id home.SessionID, e *launcher.Event) *session.Session {
	project := cmp.Or(e.Project, e.Cwd)
	if real, err := filepath.EvalSymlinks(project); err == nil {
		project = real
	}
	if repo, ok := git.Find(project); ok {
		project = repo.Root
	}
	agent := id.Launcher
	if e.Profile != "" {
		agent += "-" + agentName(e.Profile)
	}
	return session.New(h, id, agent, project)
}

// agentName spells a profile or a kind of helper as part of an agent's name.
func agentName(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	if name := strings.Join(words, "-"); name != "" && len(name) <= 32 && !strings.HasSuffix(name, entry.Clerk) {
		return name
	}
	return record.Sum([]byte(name)).String()[:12]
}

func (r *run) launch() entry.Launch {
	e := r.Event
	l := entry.Launch{Source: "late", Cwd: secret.Path(e.Cwd), Model: plain.Line(e.Model, 100), Transcript: secret.Path(e.Transcript)}
	if e.Kind == launcher.Start {
		l.Source = plain.Line(e.Source, 40)
	}
	l.Process = proc.Of(e.PID)
	if e.PID == 0 {
		l.Process = proc.Caller()
	}
	return l
}

// Issue opens a session for a launcher that runs no hooks, giving it a mandate if it has none.
func Issue(h home.Home, e *launcher.Event, now time.Time) (*session.Session, error) {
	if !h.Exists() {
		return nil, home.ErrMissing
	}
	r := begin(h, e, now)
	return r.Session, r.append(r.Notes...)
}

// issue gives a new session its mandate.
func (r *run) issue(h home.Home, id home.SessionID) {
	r.Session = newSession(h, id, r.Event)
	_ = h.Mkdir(r.Dir) // for the contributors' caches; Create reports a failure
	p := r.particulars(r.Agent)
	saw, err := witnessed.Begin(r.Step)
	if err != nil {
		r.failed(err, false)
	} else if saw != nil {
		p.Witness = saw.Summary()
	}
	text := p.Text()
	start := entry.Start{
		Version: record.Version, Session: id.String(), Mandate: record.Sum(text), Agent: r.Agent, Project: r.Project,
		ReportOwed: p.ReportOwed, Periods: p.Periods, Launch: r.launch(),
	}
	start.Lodge = []entry.Lodgement{{By: entry.Clerk, Kind: entry.LeafOrder, SHA256: start.Mandate}}
	if saw != nil && saw.State != entry.Witnessed {
		start.Lodge = []entry.Lodgement{{Kind: entry.LeafMandate, SHA256: start.Mandate}}
	}
	lines := []entry.Body{start}
	if saw != nil {
		lines = append(lines, *saw)
	}
	if p.SignOff != "" {
		lines = append(lines, Acceptance(start.Mandate, p.SignOff))
	}
	r.unsaved = r.Create(r.Now, text, lines...)
	if errors.Is(r.unsaved, session.ErrMoved) {
		// Another hook won the race, and gives the terms.
		if other, err := session.Open(h, id); err == nil {
			r.Session, r.Notes, r.Decision, r.unsaved = other, nil, launcher.Decision{}, nil
		}
		return
	}
	// While the disk is full every event comes this way, and the terms are not worth repeating.
	r.wake = r.unsaved == nil
	if r.wake || r.Event.Kind == launcher.Start {
		r.giveTerms(p)
	}
}

// resume notes that a session goes on, and gives the terms again.
func (r *run) resume() {
	if err := errors.Join(r.append(entry.Resume{Launch: r.launch()}), r.Home.Live().Add(r.ID)); err != nil {
		r.lost(err)
	}
	if r.Event.Kind == launcher.Start {
		r.giveTerms(r.particulars(r.Agent))
	}
}

func (r *run) giveTerms(p *mandate.Particulars) {
	told := r.Decision.Context
	r.Decision.Context = p.Terms(r.Home.AgentCommand(), r.Accepted() || r.unsaved != nil)
	r.Tell(told)
}

// engage gives a helper its sub-mandate.
func (r *run) engage() entry.Helper {
	id := home.SafeName(r.Event.Helper.ID)
	helper := entry.Helper{ID: id, Type: secret.Note(r.Event.Helper.Type, 100), Agent: r.Agent + "-" + agentName(r.Event.Helper.Type)}
	p := r.particulars(helper.Agent)
	p.ReportOwed = false // the session reports on its helpers
	r.giveTerms(p)
	start, _ := r.Start()
	if hash, err := r.Keep(p.HelperText(id, start.Mandate)); err == nil {
		helper.Lodge = []entry.Lodgement{
			{Kind: entry.LeafMandate, Ref: "/" + id, SHA256: hash},
			{By: helper.Agent, Kind: entry.LeafAcceptance, Ref: "/" + id + ":accept", SHA256: hash},
		}
	}
	return helper
}

// Acceptance is the line that accepts a mandate: on the operator's sign-off, or with none by the agent itself.
func Acceptance(mandate record.Hash, signOff string) entry.Accept {
	return entry.Accept{SignOff: secret.Note(signOff, session.NoteLimit), Lodges: entry.Lodge(entry.LeafAcceptance, ":accept", mandate)}
}

// checkAccepted holds every call until the mandate is accepted.
func checkAccepted(s *session.Step) ([]finding.Finding, error) {
	// With no chain an acceptance could not be recorded, so none is asked for.
	if s.Event.Kind != launcher.Before || s.Accepted() || s.Last.Seq == 0 || s.OnlyRequests() {
		return nil, nil
	}
	p, err := particulars(s, s.Agent)
	if p.SignOff != "" { // the operator has signed off since the session began
		start, _ := s.Start()
		s.Note(Acceptance(start.Mandate, p.SignOff))
		return nil, err
	}
	return []finding.Finding{{
		Check:  "mandate",
		Reason: "Your agent has to agree to keep to your rules before it starts. `bailiff init` lets you sign off once for all sessions.",
		Advice: "run this command alone, then repeat the call: " + p.AcceptCommand(s.Home.AgentCommand()),
	}}, err
}
