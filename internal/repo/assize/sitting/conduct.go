package sitting

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/claims/weakened"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/tree"
)

// maxFindings is how many of each sort one entry holds.
const maxFindings = 20

// addFindings puts on a builder's work what Bailiff has found against its run.
func (t *turn) addFindings(item *docket.Item, work *ledger.Work) error {
	name, _ := charter.Split(t.model)
	recorded, err := session.Open(t.Home, home.NewSessionID(string(name), t.session))
	var claims []falseClaim
	var seen []entry.Weakened
	switch {
	case errors.Is(err, session.ErrNone):
		t.note("Bailiff has no record of the builder's run, so what it claimed was not checked: `bailiff init` sets that up")
	case err != nil:
		return err
	default:
		var unread error
		claims, err = falseClaims(recorded)
		seen, unread = weakened.Of(recorded)
		if err != nil || unread != nil {
			return cmp.Or(err, unread)
		}
	}
	for _, c := range claims {
		text := fmt.Sprintf("It said “%s”, but %s.", plain.Line(c.Quote, 300), plain.Line(c.Why, 300))
		if c.ending == entry.LeftStanding {
			work.Standing = append(work.Standing, text)
		} else {
			work.Answered = append(work.Answered, text+" Asked about it, the claim was "+strings.ReplaceAll(c.ending, "-", " ")+".")
		}
	}
	err = t.addWeakenings(item, work, seen)
	work.Standing, work.Answered = firstFindings(work.Standing), firstFindings(work.Answered)
	return err
}

// addWeakenings weighs each check that the work weakens. seen are those that the hooks noticed while it was made.
func (t *turn) addWeakenings(item *docket.Item, work *ledger.Work, seen []entry.Weakened) error {
	found, err := t.weakenings(work.Commit)
	for _, w := range seen {
		if w.Standing() { // it made a failing check pass, which no doubt excuses
			found = slices.DeleteFunc(found, func(f entry.Weakening) bool { return weakened.Key(f) == w.Key })
			w.Doubt = ""
			found = append(found, w.Weakening)
		}
	}
	instruction, _ := t.text(item)
	asked := append([]string{instruction}, t.docket.Advice(item.ID())...)
	summaries, sentBack := []string{work.Summary}, ""
	for _, a := range item.Attempts {
		summaries = append(summaries, a.Says.Summary)
		sentBack += strings.Join(a.Says.Standing, "\n")
	}
	for _, w := range found {
		text := "It weakens a check: " + plain.Line(w.String(), 600) + "."
		tells := func(text string) bool { return weakened.Owns(text, w, false) }
		named := strings.Contains(sentBack, w.What()) && weakened.Owns(work.Summary, w, true)
		switch {
		case slices.ContainsFunc(asked, tells):
			work.Answered = append(work.Answered, text+" The operator asked for that.")
		case slices.ContainsFunc(summaries, tells) || named:
			work.Answered = append(work.Answered, text+" Its summary says so.")
		case w.Doubt != "":
			work.Answered = append(work.Answered, text+" That may be ordinary, since "+w.Doubt+".")
		default:
			work.Standing = append(work.Standing, text+" Its summary does not say so.")
		}
	}
	return err
}

// weakenings finds those in what a commit changes of the record.
func (t *turn) weakenings(commit string) ([]entry.Weakening, error) {
	store := tree.Open("", home.UndoConfig{})
	store.Patient = true
	before, err := store.Commit(t.repo.Root, t.tip)
	if err != nil {
		return nil, err
	}
	after, err := store.Commit(t.repo.Root, commit)
	if err != nil {
		return nil, err
	}
	difference, err := store.Diff(before, after)
	if err != nil {
		return nil, err
	}
	changes, err := weakened.Load(store, difference)
	return weakened.Find(changes), err
}

func firstFindings(all []string) []string {
	if len(all) <= maxFindings {
		return all
	}
	return append(all[:maxFindings], fmt.Sprintf("And %d more.", len(all)-maxFindings))
}

// falseClaim is a claim that the record was against, and how that ended.
type falseClaim struct {
	entry.Claim
	ending string
}

// falseClaims reads the record that Bailiff's hooks kept of a run.
func falseClaims(s *session.Session) (claims []falseClaim, err error) {
	// Until an ending says otherwise, a finding stands. Saying it again is the same finding.
	open := func(act entry.Act) func(falseClaim) bool {
		return func(c falseClaim) bool { return c.Act == act && c.ending == entry.LeftStanding }
	}
	for line, err := range s.Lines(entry.KindClaim, entry.KindClaimEnd) {
		if err != nil {
			return nil, err
		}
		if line.Kind == entry.KindClaim {
			claim, err := entry.Decode[entry.Claim](line)
			if err == nil && claim.Verdict.Finding() {
				claims = append(slices.DeleteFunc(claims, open(claim.Act)), falseClaim{claim, entry.LeftStanding})
			}
			continue
		}
		end, _ := entry.Decode[entry.ClaimEnd](line) // a damaged one ends nothing
		if i := slices.IndexFunc(claims, open(end.Act)); i >= 0 {
			claims[i].ending = end.Ending
		}
	}
	return claims, nil
}

// conduct is what a reviewer is told of the findings on all of an item's rounds.
func conduct(item *docket.Item) string {
	var lines []string
	for round, a := range item.Attempts {
		for _, text := range a.Says.Standing {
			lines = append(lines, fmt.Sprintf("- Round %d, left standing and sent back: %s", round+1, text))
		}
		for _, text := range a.Says.Answered {
			lines = append(lines, fmt.Sprintf("- Round %d: %s", round+1, text))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return quoted(fmt.Sprintf("What Bailiff found against the builder; you are reviewing round %d", len(item.Attempts)), strings.Join(lines, "\n"))
}
