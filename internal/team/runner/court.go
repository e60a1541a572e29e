package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"bailiff/internal/hook/standing"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/court/matters"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/procedure"
	"bailiff/record"
)

// inboxEvery is how often the background reads the inboxes, when it has a reason to.
const inboxEvery = 5 * time.Minute

// court names the Court in use, as Case.Court does.
func (r *Runner) court() string {
	if m := r.link.Joined(); m != nil {
		return m.Key
	}
	return ""
}

func (r *Runner) root() string { return r.home.ComplaintsRoot(r.config) }

// post makes a request as a local agent, and returns the matter as it then stands.
func (r *Runner) post(ctx context.Context, as, path string, request any) (*procedure.Matter, error) {
	if as == entry.Clerk {
		body, err := json.Marshal(request)
		if err = errors.Join(err, procedure.ClerkMaySign(r.root(), http.MethodPost, path, body)); err != nil {
			return nil, err
		}
	}
	agent, err := r.link.As(ctx, as)
	if err != nil {
		return nil, err
	}
	m := new(procedure.Matter)
	if err := agent.Do(ctx, http.MethodPost, path, request, m); err != nil {
		return nil, err
	}
	return m, m.Readable()
}

// open brings a matter as a local agent.
func (r *Runner) open(ctx context.Context, as string, o procedure.Opening, change func(*Case)) (*Case, error) {
	m, err := r.post(ctx, as, procedure.MattersPath, o)
	if err != nil {
		return nil, err
	}
	return r.adopt(m, func(c *Case) {
		c.Agents[procedure.Claimant] = as
		change(c)
	})
}

// send takes a step, and brings c up to date.
func (r *Runner) send(ctx context.Context, c *Case, as string, act procedure.Act, paper *procedure.Paper) error {
	move := procedure.NewMove(c.Matter, act, paper)
	if paper != nil {
		if err := paper.Scan(); err != nil {
			return err
		}
	}
	switch act {
	case procedure.File:
		move.File = c.Steps[0].File
	case procedure.Account: // the Court gets only its hash, so it must be safe here first
		if err := r.store().keep(paper.Bytes(), papersDir, move.SHA256.String()); err != nil {
			return err
		}
	default:
	}
	m, err := c.Matter, error(nil)
	if c.Court == r.court() {
		m, err = r.post(ctx, as, procedure.StepsPath(c.ID), move)
	} else {
		err = r.takeHere(c, as, move)
	}
	if courtapi.Is(err, matters.CodeStale) {
		m, _ = r.fetch(ctx, c.ID) // the refusal is the error to report
	}
	if m == nil {
		return err
	} else if len(c.Agents) == 0 { // judged from here, between other machines
		c.Matter = m
		return err
	}
	now, saveErr := r.adopt(m, func(*Case) {})
	if saveErr == nil {
		*c = *now
	}
	return errors.Join(err, saveErr, r.tellSession(c))
}

// takeHere ends a matter at a Court that the machine has left, as far as this machine's mandates go.
func (r *Runner) takeHere(c *Case, as string, move procedure.Move) error {
	role := map[procedure.Act]procedure.Role{
		procedure.Dismiss: procedure.Operator, procedure.Cure: procedure.Respondent, procedure.AcceptCure: procedure.Claimant,
	}[move.Act]
	if role == "" {
		return fmt.Errorf("%s is before a Court that this machine no longer uses, so it can only be cured or dismissed", c.ID)
	}
	err := c.Take(as, []procedure.Role{role}, move, r.now())
	c.Deliver(c.Claimant, r.now())
	return err
}

func (r *Runner) fetch(ctx context.Context, id string) (*procedure.Matter, error) {
	m := new(procedure.Matter)
	if err := r.get(ctx, procedure.MattersPath+"/"+home.SafeName(id), m); err != nil {
		return nil, err
	} else if err := m.Readable(); err != nil {
		return nil, err
	}
	return m, nil
}

func (r *Runner) get(ctx context.Context, path string, into any) error {
	operator, err := r.link.As(ctx, procedure.OperatorName)
	if err != nil {
		return err
	}
	return operator.Do(ctx, http.MethodGet, path, nil, into)
}

// Docket returns the latest matters of the whole account, as the Court has them.
func (r *Runner) Docket(ctx context.Context) (cases []*Case, err error) {
	var all []*procedure.Matter
	err = r.get(ctx, procedure.MattersPath, &all)
	for _, m := range slices.Backward(all) {
		if m.Readable() == nil {
			cases = append(cases, &Case{Matter: m, Court: r.court()})
		}
	}
	return cases, err
}

// Find is the function Find, but also asks a joined Court for a matter between other machines.
func (r *Runner) Find(ctx context.Context, name string) (*Case, error) {
	c, err := Find(r.home, name)
	if errors.Is(err, ErrNoMatter) && r.court() != "" {
		if m, fetchErr := r.fetch(ctx, name); fetchErr == nil {
			return &Case{Matter: m, Court: r.court()}, nil
		}
	}
	return c, err
}

// adopt stores the Court's word on a matter.
func (r *Runner) adopt(m *procedure.Matter, change func(*Case)) (*Case, error) {
	return r.store().update(m.ID, func(c *Case) {
		if c.Matter == nil {
			c.Court = r.court()
		} else if len(m.Steps) > len(c.Steps) {
			c.Drafted, c.Strikes, c.Trouble = nil, nil, ""
		}
		if c.Matter == nil || len(m.Steps) >= len(c.Steps) {
			c.Matter = m
		}
		change(c)
		if c.Kind == procedure.KindComplaint && c.Agents[procedure.Respondent] != "" && c.Brought == nil {
			r.recognise(c)
		}
	})
}

// recognise fills in what the machine knows of a complaint that its own Clerk brought.
func (r *Runner) recognise(c *Case) {
	c.Agents[procedure.Claimant], c.Brought = entry.Clerk, c.Complaint()
	if text, err := procedure.ReadComplaint(r.root(), c.Steps[0].File); err == nil && record.Sum([]byte(text)) == c.Steps[0].SHA256 {
		c.Brought, _ = procedure.ParseComplaint(text) // it was read before it was brought
	}
	if s, err := r.session(c.Session); err == nil {
		c.Project, c.Acted = standing.Project(s.Project), lastReply(s).at
	}
}

func (r *Runner) session(ref string) (*session.Session, error) {
	id, ok := home.ParseRef(ref)
	if !ok {
		return nil, fmt.Errorf("%.80q: %w", ref, session.ErrNone)
	}
	return session.Open(r.home, id)
}

// prove returns the evidence for lines of a session, or nil if there are none.
func (r *Runner) prove(s *session.Session, seqs []int64) (*record.Bundle, error) {
	if len(seqs) == 0 {
		return nil, nil
	}
	keys, err := link.CourtKeys(r.home)
	if err != nil {
		return nil, err
	}
	bundle, err := evidence.Prove(s, keys, seqs...)
	if err == nil && r.court() != "" && courtapi.Origin(bundle.CourtKey) != courtapi.Origin(r.court()) {
		err = errors.New("the session was sealed before this machine joined its Court")
	}
	return &bundle, err
}

// cursors is how far each inbox has been read.
type cursors struct {
	Court string           `json:"court"`
	Read  time.Time        `json:"read"`
	Next  map[string]int64 `json:"next"` // by local name
}

// readInboxes reads the inbox of every launcher and helper. The Clerk reads
// none: each of its matters is in its respondent's. Nobody else can reach an
// embedded Court, so that is asked only about clocks that are running.
func (r *Runner) readInboxes(ctx context.Context, always bool) error {
	cases, _ := r.store().active() // first, since a damaged case takes the cursors with it
	var at cursors
	known := r.store().read(&at, inboxCursor) == nil && at.Court == r.court() && at.Next != nil
	// At a team's Court, a person may decide an open matter at any moment.
	eager := r.court() != "" && (r.link.Eager || slices.ContainsFunc(cases, (*Case).Stands))
	if known && !always && !eager && r.now().Sub(at.Read).Abs() < inboxEvery {
		return nil
	} else if r.link.Joined().InPool() {
		return r.refetch(ctx, cases)
	} else if !known {
		at = cursors{Court: r.court(), Next: map[string]int64{}}
	}
	if r.court() == "" && known && !always &&
		!slices.ContainsFunc(cases, func(c *Case) bool { return c.State.Row().Waits != "" && c.Timed(r.now()) }) {
		return nil
	}
	names, failed := r.link.Names()
	if len(names) == 0 {
		return failed
	}
	for _, name := range names {
		if name == entry.Clerk || name == procedure.OperatorName || name == procedure.JudgeName {
			continue
		}
		err := r.readInbox(ctx, name, at.Next)
		if !courtapi.Is(err, courtapi.CodeRevoked) {
			failed = errors.Join(failed, err)
		}
		if courtapi.Is(err, courtapi.CodeUnavailable) {
			break
		}
	}
	at.Read = r.now()
	data, _ := json.Marshal(at) // plain data
	return errors.Join(failed, r.home.Into(r.store().path(inboxCursor), func(path string) error { return files.Replace(path, data) }))
}

// refetch is for a member of a pool, whose agents share their inboxes with every other member's.
func (r *Runner) refetch(ctx context.Context, cases []*Case) (failed error) {
	for _, c := range cases {
		if c.Court != r.court() {
			continue
		}
		m, err := r.fetch(ctx, c.ID)
		if err == nil {
			_, err = r.adopt(m, func(*Case) {})
		}
		failed = errors.Join(failed, err)
	}
	return failed
}

func (r *Runner) readInbox(ctx context.Context, name string, next map[string]int64) error {
	agent, err := r.link.As(ctx, name)
	for more := true; more && err == nil; {
		var inbox procedure.Inbox
		if err := agent.Do(ctx, http.MethodPost, procedure.InboxPath, procedure.InboxRequest{Since: next[name]}, &inbox); err != nil {
			return err
		}
		for _, letter := range inbox.Letters {
			if letter.Matter == nil {
				continue
			} else if err := letter.Matter.Readable(); err != nil {
				return err
			} else if _, err := r.adopt(letter.Matter, func(c *Case) { c.Agents[letter.Role] = name }); err != nil {
				return err
			}
		}
		more, next[name] = inbox.More && inbox.Next != next[name], inbox.Next
	}
	return err
}
