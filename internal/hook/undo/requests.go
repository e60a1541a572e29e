package undo

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
	"bailiff/internal/tree/undo"
)

// Who asked for an undo.
const (
	ByTerminal = "terminal"
	ByPrompt   = "prompt"
	ByAgent    = "agent"
	ByWeb      = "web"
)

// Carry applies a plan, and puts it on the record of the session whose calls it takes back and of
// each that is at work in the project. Their agents hear of it at their next event, but for the one that asked.
func Carry(h home.Home, plan *undo.Plan, by string, asker home.SessionID, now time.Time) error {
	if plan.IsEmpty() {
		return nil
	}
	err := plan.Apply()
	line := entry.Undo{ID: plan.ID, By: by, Outcome: secret.Note(plan.Outcome(), 600), Left: len(plan.Left)}
	for _, c := range plan.Calls[:min(len(plan.Calls), entry.MaxWrites)] {
		line.Calls = append(line.Calls, c.ID)
	}
	restored := plan.Restored()
	line.Restored = restored[:min(len(restored), entry.MaxWrites)]
	live, listErr := h.Live().All()
	owner, hasOwner := plan.Session()
	if hasOwner && !h.Live().Has(owner) {
		live = append(live, owner)
	}
	for _, id := range live {
		s, openErr := session.Open(h, id)
		if openErr != nil || id != owner && !files.Inside(s.Project, plan.Project) && !files.Inside(plan.Project, s.Project) {
			continue
		}
		err = errors.Join(err, s.Append(now, line))
		if id != asker {
			err = errors.Join(err, s.TellLater(forAgent(plan, by)))
		}
	}
	return errors.Join(err, listErr)
}

func forAgent(plan *undo.Plan, by string) string {
	who := "Your user"
	if by == ByAgent {
		who = "Another agent"
	}
	return who + " had Bailiff undo " + plan.Subject() + ". It " + secret.Note(plan.Outcome(), 600) +
		". Read those files again before you rely on them, and do not repeat what was undone unless you are asked to."
}

// report says in a line what an applied plan did, and did not.
func report(plan *undo.Plan) string {
	text := "It " + secret.Note(plan.Outcome(), 600) + "."
	var left []string
	for _, l := range plan.Left {
		left = append(left, l.Name+" ("+l.Why+")")
	}
	if len(left) > 0 {
		text += " It left " + undo.Some(left) + "."
	}
	if len(plan.Stays) > 0 {
		text += " It cannot reverse " + undo.Some(plan.Stays) + "."
	}
	if plan.ID != "" {
		text += " To take that back, type: bailiff undo " + plan.ID
	}
	return text
}

// answerPrompt carries out `bailiff undo` when the operator types it as their whole prompt. It reports whether that was the prompt.
func answerPrompt(s *session.Step) bool {
	typed, ok := undo.ReadPrompt(s.Event.Prompt)
	if !ok {
		return false
	}
	typed.Project = s.Project
	for i, path := range typed.Paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(s.Project, path)
		}
		typed.Paths[i] = undo.RealPath(path)
	}
	line, err := answer(s, typed)
	if err != nil {
		line = "Bailiff undid nothing: " + secret.Note(err.Error(), 400) + "."
	}
	s.Notify(line)
	s.Tell("That message was for Bailiff, so do not run it. Its answer, which your user has seen: " + line +
		"\nRead any file that changed again before you rely on it, and do not repeat what was undone unless you are asked to.")
	return true
}

func answer(s *session.Step, typed undo.Typed) (string, error) {
	if typed.Wrong != "" {
		return "", errors.New("`bailiff undo` has no option " + typed.Wrong)
	}
	if typed.List {
		list, err := undo.List(s.Tree(), typed.Request, 5)
		var calls []string
		for _, c := range list {
			calls = append(calls, c.ID+" `"+plain.Line(c.Title, 60)+"` "+c.Effect())
		}
		if len(calls) == 0 {
			return "No call here has changed a file.", err
		}
		return "The latest calls that changed files: " + strings.Join(calls, "; ") + ".", err
	}
	plan, err := undo.Prepare(s.Tree(), typed.Request)
	if err != nil {
		return "", err
	}
	if typed.DryRun {
		return "Bailiff would undo " + plan.Subject() + ", and would have " + secret.Note(plan.Outcome(), 600) + ".", nil
	}
	err = Carry(s.Home, plan, ByPrompt, s.ID, s.Now)
	return "Bailiff undid " + plan.Subject() + ". " + report(plan) + unrecorded(err), nil
}

func unrecorded(err error) string {
	if err == nil {
		return ""
	}
	return " (It could not be recorded everywhere: " + secret.Note(err.Error(), 200) + ".)"
}

// Verb is the name of the agent's own undo under `bailiff agent`.
const Verb = "undo"

// AgentRequest is what `bailiff agent undo` asks for.
type AgentRequest struct {
	ID    string   `json:"id"`
	Paths []string `json:"paths,omitempty"` // absolute
}

// CarryForAgent puts back what one of the session's own calls changed, tells the user, and returns the answer for the agent.
func CarryForAgent(s *session.Step, args json.RawMessage) (string, error) {
	var request AgentRequest
	if err := json.Unmarshal(args, &request); err != nil || request.ID == "" {
		return "", errors.New("it needs the id of one of your calls")
	}
	plan, err := undo.Prepare(s.Tree(), undo.Request{ID: request.ID, Within: s.ID, Paths: request.Paths, Exactly: true})
	if err != nil {
		return "", err
	}
	if len(plan.Calls) > 0 && plan.Calls[0].ID != request.ID {
		return "", errors.New("it needs the id of one of your calls")
	}
	isEmpty := plan.IsEmpty()
	err = Carry(s.Home, plan, ByAgent, s.ID, s.Now)
	if !isEmpty {
		s.Notify("Bailiff: your agent undid what changed during " + plan.Subject() + ". " + report(plan) + unrecorded(err))
	}
	plan.ID = "" // only the user can take an undo back
	return "Bailiff undid " + plan.Subject() + ". " + report(plan), nil
}
