package wall

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"bailiff/internal/finding"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/policy"
	"bailiff/internal/policy/book"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
)

// Lifts returns what the operator has allowed in a session.
func Lifts(s *session.Session) policy.Lifts {
	return policy.Lifts{Keyed: s.Keyed, Allows: session.Bodies[entry.Allow](s)}
}

// Terms returns what the operator and the launcher allow at this step.
func Terms(s *session.Step) policy.Terms {
	return policy.Terms{
		Lifts:     Lifts(s.Session),
		Suspended: s.Suspended(),
		CanAsk:    adapters.Asks(s.Event),
		Show:      book.Site{Home: s.Home, Project: s.Project}.Show,
	}
}

// Suspension says why only a company's rules stop anything just now. It is empty if every rule does.
func Suspension(h home.Home, now time.Time) string {
	if until, paused := h.Paused(now); paused {
		return "Bailiff is paused until " + until.Local().Format("15:04 on 2 Jan")
	}
	config, _ := h.Config() // doctor reports settings that cannot be read
	if config.Wall.Observe {
		return "Bailiff only observes"
	}
	return ""
}

// Liftable reports whether the hold is one that the operator may lift.
func Liftable(hold entry.Hold) bool { return hold.Code != "" && hold.Check != finding.CompanyFirm }

// ErrNoHold reports a code that no session was given.
var ErrNoHold = errors.New("no stopped call has that code")

// Lift records that the operator allows something in a session. by says from where.
func Lift(s *session.Session, request policy.AllowRequest, by string, now time.Time) (entry.Allow, error) {
	allow, err := prepareLift(s, request, by)
	if err != nil {
		return allow, err
	}
	return allow, s.Append(now, allow)
}

// LiftAny is Lift in whichever session was given the code.
func LiftAny(h home.Home, request policy.AllowRequest, by string, now time.Time) (entry.Allow, error) {
	// A session that has ended can be resumed, so those are searched too, once the live ones have been.
	for _, list := range []func() ([]home.SessionID, error){h.Live().All, h.Sessions} {
		ids, err := list()
		if err != nil {
			return entry.Allow{}, err
		}
		for _, id := range ids {
			s, err := session.Open(h, id)
			if err != nil {
				continue
			}
			if allow, err := Lift(s, request, by, now); !errors.Is(err, ErrNoHold) {
				return allow, err
			}
		}
	}
	return entry.Allow{}, fmt.Errorf("%q: %w", plain.Line(request.Code, 40), ErrNoHold)
}

func prepareLift(s *session.Session, request policy.AllowRequest, by string) (entry.Allow, error) {
	code := strings.ToLower(strings.Trim(request.Code, "`'\". "))
	hold, err := findHold(s, code)
	if err != nil {
		return entry.Allow{}, err
	}
	if hold.Check == finding.CompanyFirm {
		return entry.Allow{}, fmt.Errorf("`%s` is the company's rule, and can be changed only on its account", hold.Rule)
	}
	allow := entry.Allow{Code: code, Rule: cmp.Or(hold.Rule, hold.Check), Once: request.Once, By: by, Override: hold.Check == finding.Company}
	if request.WholeRule {
		allow.Code = cmp.Or(hold.RuleCode, code)
	} else if len(hold.Frees) > 0 {
		allow.Frees, allow.Would = hold.Frees, hold.Would
	}
	return allow, nil
}

// findHold finds what a code stands for: one of the session's rules, or any check's hold.
func findHold(s *session.Session, code string) (entry.Hold, error) {
	lifts := Lifts(s)
	for _, r := range recorded(s).rules {
		if lifts.CodeOf(r) == code {
			return entry.Hold{Check: finding.CheckOf(r), Rule: r.String()}, nil
		}
	}
	for line, err := range s.Lines(entry.KindHold, entry.KindChange) {
		if err != nil {
			return entry.Hold{}, err
		}
		line.Kind = entry.KindHold // a change names its rule and code in the same way
		if hold, err := entry.Decode[entry.Hold](line); err == nil && hold.Code == code && code != "" {
			return hold, nil
		}
	}
	return entry.Hold{}, fmt.Errorf("%q: %w", plain.Line(code, 40), ErrNoHold)
}

// checkPrompt lifts a hold when the operator types its command as their whole prompt.
func checkPrompt(s *session.Step) {
	request, ok := policy.AllowPrompt(s.Event.Prompt)
	if !ok || s.Event.Helper.ID != "" { // what a helper is told comes from the agent
		return
	}
	allow, err := prepareLift(s.Session, request, "prompt")
	if err != nil {
		s.Notify("Bailiff lifted nothing in this session: " + plain.Line(err.Error(), 300) + ".")
		s.Tell("That message was for Bailiff, and it lifted nothing: " + plain.Line(err.Error(), 300) + ". Do not run it as a command.")
		return
	}
	s.Note(allow)
	s.Notify(Lifted(allow))
	s.Tell("That message was for Bailiff, so do not run it. " + Lifted(allow) + " You may repeat the call that was stopped, and go on.")
}

// Lifted says what a lift did.
func Lifted(allow entry.Allow) string {
	text := "Lifted `" + plain.Line(allow.Rule, 200) + "`"
	switch {
	case allow.Once && allow.Would != "":
		text += " for the call that was stopped, once."
	case allow.Once:
		text += " for one call."
	case allow.Would != "":
		text += " so that your agent may " + plain.Line(allow.Would, 200) + ", for the rest of the session. " +
			"The rest of the rule still applies: add --rule to lift all of it."
	default:
		text += " for the rest of the session."
	}
	if allow.Override {
		text += " It is your company's rule, and the override is on the record."
	}
	return text
}
