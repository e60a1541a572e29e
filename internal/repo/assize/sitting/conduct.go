package sitting

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
)

// maxFindings is how many of each sort one entry holds.
const maxFindings = 20

// addFindings puts on a builder's work what Bailiff has found against its run.
func (t *turn) addFindings(work *ledger.Work) error {
	claims, err := t.falseClaims()
	if err != nil {
		return err
	}
	for _, c := range claims {
		text := fmt.Sprintf("It said “%s”, but %s.", plain.Line(c.Quote, 300), plain.Line(c.Why, 300))
		if c.ending == entry.LeftStanding {
			work.Standing = append(work.Standing, text)
		} else {
			work.Answered = append(work.Answered, text+" Asked about it, the claim was "+strings.ReplaceAll(c.ending, "-", " ")+".")
		}
	}
	work.Standing, work.Answered = firstFindings(work.Standing), firstFindings(work.Answered)
	return nil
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

// falseClaims reads the record that Bailiff's hooks kept of the turn's latest run.
func (t *turn) falseClaims() (claims []falseClaim, err error) {
	name, _ := charter.Split(t.model)
	s, err := session.Open(t.Home, home.NewSessionID(string(name), t.session))
	if errors.Is(err, session.ErrNone) {
		t.note("Bailiff has no record of the builder's run, so what it claimed was not checked: `bailiff init` sets that up")
		return nil, nil
	} else if err != nil {
		return nil, err
	}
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
