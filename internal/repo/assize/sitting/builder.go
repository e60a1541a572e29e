package sitting

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/assize/gate"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/sys/secret"
)

const forecastTask = `## Your task now

Do no work yet. A fresh run of your own model will carry this out. Forecast how its attempt will fare; you are scored by log loss.
Reply with one JSON object: {"pins": P, "review": P}, the probabilities from 0 to 1 that the pins are green, and that the reviewer then accepts.`

const buildTask = `## Your task now

Carry out the instruction in this work tree, and run the tests. Leave your changes in the files: the sitting commits, signs and merges.
The checks in pins.toml must pass, and must still fail with each of their mutants; "bailiff pins" runs them.
Add a pin for new behaviour, and at least one if there are none. If you reword a line that a mutant edits, update the mutant.
Changes to .assize, CI or agents' instruction files, and removing or weakening a pin, go to the operator: make none unless the instruction asks.
Your final reply is the summary that the reviewer reads: say what you changed, and what you did not do or verify.
Name in it any test or check that you removed, skipped or loosened. A false claim, or a weakening that it leaves out, sends the work back.
If you cannot start without the operator, change nothing and end with {"question": "…"}.`

// odds are a builder's forecasts.
type odds struct{ Pins, Review *float64 }

func (t *turn) forecasts(reply string) []ledger.Body {
	p, found := answer[odds](reply, "pins")
	if !found {
		return nil
	}
	return append(t.forecast(docket.ClaimPins, t.subject, "the pins are green", p.Pins),
		t.forecast(docket.ClaimReview, t.subject, "the review accepts", p.Review)...)
}

// brief is what builder and reviewer alike are told of an item.
func (s *sitting) brief(item *docket.Item) string {
	text, _ := s.text(item)
	brief := quoted("The instruction, signed by the operator", text)
	if advice := s.docket.Advice(item.ID()); len(advice) > 0 {
		brief += quoted("What the operator has said since", strings.Join(advice, "\n"))
	}
	return brief
}

// build has a model forecast, and then make, an item's next attempt.
func (s *sitting) build(o docket.Obligation) error {
	item, brief := o.Item, s.brief(o.Item)
	if o.Why != "" {
		brief += quoted("The work tree has an earlier attempt, which came back because", o.Why)
	}
	if command := s.testCommand(); command != "" {
		brief += quoted("The project's tests, which must pass", command)
	}
	return s.take(o, func(t *turn) error {
		// Forecasts come from a run with no tools, and are committed before the work begins.
		last, err := t.run(brief+forecastTask, "", func(reply string) ([]ledger.Body, error) { return t.forecasts(reply), nil })
		if err != nil {
			return err
		}
		start, err := s.proposed(item)
		if err != nil {
			return err
		}
		var question string
		forecastFirst := last.Kind == "forecast"
		_, err = t.run(brief+buildTask, start, func(reply string) (entries []ledger.Body, err error) {
			asked, _ := answer[struct{ Question string }](reply, "question")
			work, err := t.collect(item, start, reply, asked.Question != "")
			if work == nil {
				question = asked.Question
				return nil, err
			}
			entries = []ledger.Body{*work}
			if !forecastFirst { // they are entered, and will show as late
				entries = append(entries, t.forecasts(reply)...)
			}
			return entries, nil
		})
		if err == nil && question != "" {
			_, err = s.append(t.chain, ledger.Resolver, ledger.Ask{Subject: t.subject, Text: question, Price: price(0, question)})
		}
		return err
	})
}

// collect commits what the builder left, as one commit on trunk. It returns nothing if the builder only asks a question.
func (t *turn) collect(item *docket.Item, start, summary string, asks bool) (*ledger.Work, error) {
	tree, err := t.repo.Snapshot(t.dir, start, ledger.Dir, t.lent)
	if err != nil {
		return nil, cmp.Or(t.ctx.Err(), error(unusable("its work tree cannot be committed: "+err.Error())))
	}
	trees, err := t.repo.Git("rev-parse", start+"^{tree}", t.tip+"^{tree}")
	switch unchanged := strings.Fields(trees); {
	case err != nil:
		return nil, err
	case asks && slices.Contains(unchanged, tree):
		return nil, nil
	case tree == unchanged[1]:
		return nil, unusable("it changed nothing, and said: " + secret.Note(summary, 300))
	}
	for _, path := range cmp.Or(t.rulings[item], &gate.Ruling{}).Conflicts {
		if text, _ := t.repo.File(tree, path); bytes.Contains(append([]byte("\n"), text...), []byte("\n<<<<<<< ")) {
			return nil, unusable("it left conflict markers in " + path)
		}
	}
	message := fmt.Sprintf("%s\n\n%s\n\nInstruction: %s\nModel: %s", item.Says.Title,
		secret.Mask(strings.ReplaceAll(summary, "\x00", "")), item.Hash, t.model)
	commit, err := t.repo.Record(tree, ledger.Builder, message, t.tip)
	if err != nil {
		return nil, err
	}
	ref := "refs/heads/" + branchOf(item)
	work := &ledger.Work{Commit: commit, Subject: t.subject, Summary: summary, Instruction: item.Hash}
	if err := t.addFindings(item, work); err != nil {
		return nil, err
	}
	return work, t.move(ref, t.repo.Resolve(ref), commit)
}

// criteria are what a review may block on. The first is the instruction itself.
func (t *turn) criteria() []string {
	return append([]string{"The change does what the instruction says."}, charter.Criteria(t.law)...)
}
