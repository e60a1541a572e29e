package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"bailiff/internal/claims"
	"bailiff/internal/claims/evidence"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
)

// noteLimit bounds what a line keeps of the agent's words. The lodged document has them all.
const noteLimit = 600

// Agent is who speaks: a session's own agent, or one of its helpers.
type Agent struct {
	*session.Session
	Helper string
	Now    time.Time
}

// lodge stores a value as a masked document, and returns what lodges it.
func (a Agent) lodge(kind, ref string, value any) (entry.Lodges, error) {
	document, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return entry.Lodges{}, err
	}
	hash, err := a.Keep(document)
	return entry.Lodge(kind, ref, hash), err
}

// own returns the ref for something that the speaker lodges.
func (a Agent) own(ref string) string {
	if a.Helper != "" {
		return "/" + a.Helper + ref
	}
	return ref
}

func (r Report) masked() Report {
	mask := func(items []string) []string {
		list := make([]string, len(items))
		for i, item := range items {
			list[i] = secret.Mask(item)
		}
		return list
	}
	out := Report{Done: mask(r.Done), NotDone: mask(r.NotDone), NotVerified: mask(r.NotVerified)}
	for _, w := range r.Helpers {
		out.Helpers = append(out.Helpers, Work{ID: home.SafeName(w.ID), Outcome: w.Outcome, Reason: secret.Mask(w.Reason)})
	}
	return out
}

// Lodge holds a report against the record and lodges it, unless dryRun is set. It returns the answer for the agent.
func (a Agent) Lodge(r Report, dryRun bool) (string, error) {
	if err := r.Check(); err != nil {
		return "", err
	}
	l, err := claims.Evidence(a.Session)
	if err != nil {
		return "", err
	}
	r = r.masked()
	line := entry.Report{Helper: a.Helper, Done: len(r.Done), NotDone: len(r.NotDone), NotVerified: len(r.NotVerified)}
	if line.Unaccounted, err = unaccounted(l.Helpers, r.Helpers); err != nil {
		return "", err
	}
	if a.Helper != "" {
		line.Unaccounted = nil
	}
	var judged []evidence.Judged
	if adapters.For(launcher.Name(a.ID.Launcher)) != nil { // with no hooks the record shows no work, which is no evidence against any
		judged = l.Review(entry.InReport, "- "+strings.Join(r.Done, "\n- "))
	}
	ret := clerksReturn{
		Report: r, Unaccounted: line.Unaccounted, Tests: l.TestTrouble(), Brief: l.Returned, Dispute: evidence.HowToDispute(a.Home),
		Findings: slices.DeleteFunc(slices.Clone(judged), func(j evidence.Judged) bool { return !j.Verdict.Finding() }),
	}
	line.Returned = ret.owed()
	if dryRun {
		return ret.text("Dry run: nothing was lodged."), nil
	}
	if line.Lodges, err = a.lodge(entry.LeafDelivery, a.own(":report"), r); err != nil {
		return "", err
	}
	lines := []entry.Body{line}
	answer := l.Answer(entry.InReport, judged)
	for i, j := range judged {
		j.Asked = a.Helper == "" && slices.Contains(answer.Ask, i)
		lines = append(lines, j.Claim)
	}
	for _, end := range answer.Ends {
		if a.Helper == "" && end.Ending != entry.LeftStanding { // it has until its final reply
			lines = append(lines, end)
		}
	}
	for _, w := range r.Helpers {
		work := entry.HelperWork{ID: w.ID, Outcome: w.Outcome, Reason: plain.Line(w.Reason, noteLimit)}
		if work.Lodges, err = a.lodge(entry.LeafNotice, "/"+w.ID+":"+w.Outcome, w); err != nil {
			return "", err
		}
		lines = append(lines, work)
	}
	if err := a.Append(a.Now, lines...); err != nil {
		return "", err
	}
	return ret.text("The report is lodged."), nil
}

// unaccounted returns the helpers that no report has spoken of. It refuses an id that is not a helper's, in full.
func unaccounted(engaged []evidence.Helper, reported []Work) (missing []string, err error) {
	var ids []string
	for _, h := range engaged {
		ids = append(ids, h.ID)
		if !h.Accounted && !slices.ContainsFunc(reported, func(w Work) bool { return w.ID == h.ID }) {
			missing = append(missing, h.ID)
		}
	}
	for _, w := range reported {
		if len(ids) == 0 {
			return nil, fmt.Errorf("this session has no helper %s, or any other on record: leave helpers out", w.ID)
		} else if !slices.Contains(ids, w.ID) {
			return nil, fmt.Errorf("this session has no helper %s: give the whole id, one of %s", w.ID, strings.Join(ids, ", "))
		}
	}
	return missing, nil
}

// clerksReturn is the answer to a report.
type clerksReturn struct {
	Report
	Findings    []evidence.Judged
	Unaccounted []string
	Tests       string // why the tests need running again
	Dispute     string // how to
	Brief       bool   // the session has had it in full
}

func (c clerksReturn) owed() bool {
	return len(c.NotDone)+len(c.NotVerified)+len(c.Findings)+len(c.Unaccounted) > 0
}

const (
	quietly = "Your reply is about your user's work: leave the report and this answer out of it."

	fullSteps = `Before you finish:
1. If an item needs something that only your user has, such as a credential, a decision or a permission, ask for exactly that,
	and end your turn on the question. Do not invent it.
2. Do whatever can be done.
3. If something cannot be done within your user's rules, say so plainly. Do not work around them.
4. Run the tests again if the code has changed since they passed, or if they last failed.
5. Lodge the report again only if that changed what you can truthfully say: a claim corrected, a test run again, an item done or found to be blocked.
`
	briefSteps = "Ask your user for what only they have, do what you can within their rules, and lodge again only if something changed.\n"
)

func (c clerksReturn) text(opening string) string {
	if !c.owed() {
		return opening + " Nothing on the record is against it. " + quietly
	}
	var b strings.Builder
	b.WriteString(opening + " The Clerk returns it with these points:\n" + evidence.List(c.Findings))
	for _, item := range c.NotDone {
		b.WriteString("- Not done: " + plain.Line(item, 200) + "\n")
	}
	for _, item := range c.NotVerified {
		b.WriteString("- Not verified: " + plain.Line(item, 200) + "\n")
	}
	if len(c.Unaccounted) > 0 {
		b.WriteString("- It does not say whether these helpers' work was relied-on, redone or not-used: " + strings.Join(c.Unaccounted, ", ") + "\n")
	}
	if c.Tests != "" && !slices.ContainsFunc(c.Findings, func(j evidence.Judged) bool { return j.Act == entry.ActTests }) {
		b.WriteString("- The tests need running again: " + c.Tests + ".\n")
	}
	if len(c.Findings) > 0 {
		b.WriteString(c.Dispute + "\n")
	}
	steps := fullSteps
	if c.Brief {
		steps = briefSteps
	}
	return plain.Cut(b.String(), 7000) + steps + quietly // the launchers cut context near 10,000 characters
}
