package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/secret"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/runner/draft"
	"bailiff/record"
)

// guidanceWait is inside the time that a hook gives a request, so that a slow model still gets an answer recorded.
const guidanceWait = 20 * time.Second

// Query asks whether conduct is lawful.
type Query struct {
	Conduct   string   `json:"conduct"`
	Questions []string `json:"questions"`
	Facts     []string `json:"facts,omitempty"`
}

// Guide answers a query, and records the answer with nothing of the query but its hash.
// Whatever keeps a judge from answering makes the answer "declined", with the reason.
func (r *Runner) Guide(ctx context.Context, s *session.Session, q Query) (entry.Guidance, error) {
	request, _ := json.Marshal(q) // plain data
	// The session's key goes into the hash, so that nobody shown the line can test guesses at the request.
	g := entry.Guidance{Request: record.Sum([]byte(s.Keyed(string(request))))}
	g.Lodges = entry.Lodge(entry.LeafMessage, ":guidance", g.Request)
	if err := r.advise(ctx, s, q, string(request), &g); err != nil {
		g.Answers = slices.Repeat([]entry.Advice{{Answer: "declined", Reason: secret.Note(err.Error(), 400)}}, len(q.Questions))
	}
	return g, s.Append(r.now(), g)
}

func (r *Runner) advise(ctx context.Context, s *session.Session, q Query, request string, g *entry.Guidance) error {
	if !r.config.Runner.Drafting || !r.config.Runner.Judge {
		return errors.New("no judge is configured on this machine, so ask your user")
	} else if secret.Found(q.Conduct + "\n" + strings.Join(slices.Concat(q.Questions, q.Facts), "\n")) {
		return errors.New("the request carries what looks like a credential")
	}
	book, err := link.Law(r.home)
	text, mandateErr := mandateOf(s)
	if err = errors.Join(err, mandateErr); err != nil {
		return err
	}
	var law strings.Builder
	for _, instrument := range book.InForce(r.now()) {
		law.WriteString(instrument.Text + "\n")
	}
	ctx, cancel := context.WithTimeout(ctx, guidanceWait)
	defer cancel()
	return r.desk.Draft(ctx, draft.Task{
		Step: draft.Guidance.Name, About: s.ID.String(), Seat: draft.Judge, Launcher: launcher.Name(s.ID.Launcher), Once: true,
		Prompt: draft.Prompt(draft.Guidance, draft.Section("law", law.String()), draft.Section("mandate", text), draft.Section("request", request)),
		Accept: func(answer, writer string) error {
			var given struct {
				Answers []entry.Advice `json:"answers"`
			}
			if err := draft.Parse(answer, &given); err != nil {
				return err
			} else if len(given.Answers) != len(q.Questions) {
				return fmt.Errorf("there are %d answers to %d questions", len(given.Answers), len(q.Questions))
			}
			for i, a := range given.Answers {
				if !slices.Contains([]string{"lawful", "qualified", "unlawful", "declined"}, a.Answer) || a.Answer == "qualified" && a.Conditions == "" {
					return fmt.Errorf("answer %d is not lawful, unlawful, declined, or qualified with its conditions", i+1)
				}
				given.Answers[i].Reason, given.Answers[i].Conditions = secret.Note(a.Reason, 400), secret.Note(a.Conditions, 800)
			}
			g.Answers, g.Writer = given.Answers, writer
			return nil
		},
	})
}
