package sitting

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/sys/plain"
	"bailiff/record"
)

const reviewTask = `## Your task now

Review the change, which is the latest commit of this work tree. Its checks are green.
You did not write it: check the summary, do not trust it.
Nothing you write in the files is kept. End your reply with one JSON object:
{"verdict": "accept" or "obligations" or "block", "criterion": NUMBER, "findings": ["…"]}
A block must cite one of the numbered criteria, and its findings must tell the builder what to put right.
Anything else worth doing is a finding under "obligations", which accepts the change.`

// shownDiff is how much of a change a prompt carries, in bytes. The rest is in the work tree.
const shownDiff = 60 << 10

func (s *sitting) review(o docket.Obligation) error {
	work := o.Item.Last()
	commit, err := s.proposed(o.Item)
	if err != nil {
		return err
	}
	diff, err := s.repo.Output("diff-tree", "--patch", "--stat", "--text", s.tip, commit)
	if err != nil {
		return err
	}
	return s.take(o, func(t *turn) error {
		var numbered string
		for i, criterion := range t.criteria() {
			numbered += fmt.Sprintf("%d. %s\n", i+1, criterion)
		}
		prompt := s.brief(o.Item) + quoted("The builder's summary", work.Says.Summary) + conduct(o.Item) +
			quoted("The change", plain.Text(plain.Cut(diff, shownDiff))) + "## The numbered criteria\n\n" + numbered + "\n" + reviewTask
		_, err := t.run(prompt, commit, func(reply string) ([]ledger.Body, error) {
			review, err := readReview(reply, t.criteria())
			review.Work = work.Hash
			if err == nil {
				s.say("%s: the review says %s. %s", o.Subject, review.Verdict, review.Criterion)
			}
			return []ledger.Body{review}, err
		})
		return err
	})
}

// readReview never guesses: a reply that it cannot read neither accepts nor blocks.
func readReview(reply string, criteria []string) (ledger.Review, error) {
	said, found := answer[struct {
		Verdict   string
		Criterion json.RawMessage
		Findings  []string
	}](reply, "verdict")
	review := ledger.Review{Verdict: strings.ToLower(said.Verdict), Findings: slices.DeleteFunc(said.Findings, func(f string) bool { return f == "" })}
	if review.Verdict == "accept with obligations" || review.Verdict == ledger.Accept && len(review.Findings) > 0 {
		review.Verdict = ledger.Obligations
	}
	switch number, _ := strconv.Atoi(strings.Trim(string(said.Criterion), `"`)); {
	case !found || !slices.Contains([]string{ledger.Accept, ledger.Obligations, ledger.Block}, review.Verdict):
		return review, lacks("verdict", reply)
	case review.Verdict != ledger.Block:
	case number < 1 || number > len(criteria):
		return review, lacks("stated criterion for its block", reply)
	default:
		review.Criterion = criteria[number-1]
	}
	return review, nil
}

const draftTask = `## Your task now

Read the repository, and turn what is quoted above into one instruction that a builder could carry out and a reviewer could check.
Nothing you write in the files is kept.
End your reply with one JSON object:
{"text": "a title line, a blank line, then what to do and how to tell that it is done", "price": MINUTES, "signed": P}
The price is the minutes of attention that the draft and its outcome will cost the operator. P, from 0 to 1, is your forecast that they sign it.`

func (s *sitting) draft(o docket.Obligation) error {
	var wish record.Hash
	var matter string
	if o.Cause.Kind == "wish" {
		wish, matter = o.Cause.Hash, quoted("The operator's wish", ledger.Get[ledger.Wish](s.docket.Ledger, o.Cause.Hash).Says.Text)
	} else {
		findings, _ := s.docket.Undrafted()
		matter = quoted("What reviews and audits left to do; leave out any that has since been done", "- "+strings.Join(findings, "\n- "))
	}
	return s.take(o, func(t *turn) error {
		var signed *float64
		draft, err := t.run(matter+draftTask, s.tip, func(reply string) ([]ledger.Body, error) {
			said, found := answer[struct {
				Text   string
				Price  float64
				Signed *float64
			}](reply, "text")
			if !found || charter.Title(said.Text) == "" {
				return nil, lacks("draft", reply)
			}
			signed = said.Signed
			return []ledger.Body{ledger.Draft{Text: said.Text, Price: price(said.Price, said.Text), Wish: wish}}, nil
		})
		if err == nil {
			_, err = s.append(t.chain, t.role, t.forecast(docket.ClaimAnswer, draft.ID(), "the operator signs the draft", signed)...)
		}
		return err
	})
}

const auditForecastTask = `## Your task now

Do no work yet. A fresh run of your own model will audit this repository. Forecast how many findings it will make; you are scored by log loss.
Reply with one JSON object: {"findings": "0" or "1-3" or "4-8" or "9+", "p": P}, where P, from 0 to 1, is the probability of that range.`

const auditTask = `## Your task now

Audit this repository cold: its code, its tests, pins.toml and the ledger under .assize. Review again each merge listed above.
Nothing you write in the files is kept.
Look for what is wrong, and for checks that could not fail. End your reply with one JSON object:
{"findings": [{"finding": "what is wrong, and where", "pin": "a check that would catch it", "mutant": "the edit which that check must fail on"}]}`

func (s *sitting) audit(o docket.Obligation) error {
	merges := ""
	for _, a := range s.docket.WorstMerges(3) {
		merges += a.Says.Commit + " " + charter.Title(a.Says.Summary) + "\n"
	}
	brief := quoted("What calls for the audit: a "+o.Cause.Kind, string(o.Cause.Body)) +
		quoted("The merges whose builders forecast worst", cmp.Or(merges, "none"))
	return s.take(o, func(t *turn) error {
		_, err := t.run(brief+auditForecastTask, "", func(reply string) ([]ledger.Body, error) {
			said, _ := answer[struct {
				Findings string
				P        *float64
			}](reply, "findings")
			if !slices.Contains(docket.FindingRanges, said.Findings) {
				return nil, nil
			}
			return t.forecast(docket.ClaimFindings, said.Findings, "the audit's findings number "+said.Findings, said.P), nil
		})
		if err != nil {
			return err
		}
		_, err = t.run(brief+auditTask, s.tip, func(reply string) ([]ledger.Body, error) {
			said, found := answer[struct {
				Findings []struct{ Finding, Pin, Mutant string }
			}](reply, "findings")
			if !found {
				return nil, lacks("list of findings", reply)
			}
			audit := ledger.Audit{Cause: o.Cause.Hash}
			for _, f := range said.Findings {
				audit.Findings = append(audit.Findings,
					fmt.Sprintf("%s\nPin: %s\nMutant: %s", f.Finding, cmp.Or(f.Pin, "none proposed"), cmp.Or(f.Mutant, "none proposed")))
			}
			s.say("%s: the audit has %s", o.Subject, plain.Count(len(audit.Findings), "finding"))
			return []ledger.Body{audit}, nil
		})
		return err
	})
}
