package wall

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bailiff/internal/policy/verdict"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
)

const codeLength = 6

// firmCheck is the Hold.Check of a company's rule that cannot be lifted, and companyCheck of one that can.
const (
	wallCheck    = "wall"
	companyCheck = "company"
	firmCheck    = "company-firm"
)

// Code names something that can be held in a session, for `bailiff allow`. The same subject always has the same code.
func Code(s *session.Session, subject string) string {
	return s.Keyed("allow " + subject)[:codeLength]
}

// lift is how far the operator has lifted a code.
type lift uint8

const (
	notLifted lift = iota
	liftedOnce
	liftedForSession
)

func liftOf(s *session.Session, code string) (l lift) {
	for _, allow := range session.Bodies[entry.Allow](s) {
		switch {
		case allow.Code != code:
		case allow.UsedBy != "":
			l = notLifted
		case allow.Once:
			l = liftedOnce
		default:
			return liftedForSession
		}
	}
	return l
}

// Allowed reports whether the operator has lifted code for the call in hand, and uses up a lift that was given once.
func Allowed(s *session.Step, code string) bool {
	l := liftOf(s.Session, code)
	if l == liftedOnce && !slices.Contains(s.Call.Excused, code) {
		s.Note(entry.Allow{Code: code, UsedBy: s.Call.ID})
		s.Call.Excused = append(s.Call.Excused, code)
	}
	return l != notLifted
}

// WayOut is the sentence that tells the operator how to lift a hold.
func WayOut(code string) string { return "To let it through, type: bailiff allow " + code }

// ErrNoHold reports a code that no session was given.
var ErrNoHold = errors.New("no hold has that code")

// Lift records that the operator lifts the hold with this code in a session. by says from where.
func Lift(s *session.Session, code string, once bool, by string, now time.Time) (entry.Allow, error) {
	allow, err := prepareLift(s, code, once, by)
	if err != nil {
		return allow, err
	}
	return allow, s.Append(now, allow)
}

// LiftAny is Lift in whichever session was given the code.
func LiftAny(h home.Home, code string, once bool, by string, now time.Time) (*session.Session, entry.Allow, error) {
	// A session that has ended can be resumed, so those are searched too, once the live ones have been.
	for _, list := range []func() ([]home.SessionID, error){h.Live().All, h.Sessions} {
		ids, err := list()
		if err != nil {
			return nil, entry.Allow{}, err
		}
		for _, id := range ids {
			if s, err := session.Open(h, id); err == nil {
				if allow, err := Lift(s, code, once, by, now); !errors.Is(err, ErrNoHold) {
					return s, allow, err
				}
			}
		}
	}
	return nil, entry.Allow{}, fmt.Errorf("%q: %w", plain.Line(code, 40), ErrNoHold)
}

func prepareLift(s *session.Session, code string, once bool, by string) (entry.Allow, error) {
	allow := entry.Allow{Code: strings.ToLower(strings.Trim(code, "`'\". ")), Once: once, By: by}
	hold, err := findHold(s, allow.Code)
	allow.Rule, allow.Override = cmp.Or(hold.Rule, hold.Check), hold.Check == companyCheck
	if hold.Check == firmCheck {
		err = fmt.Errorf("`%s` is the company's rule, and can be changed only on its account", hold.Rule)
	}
	return allow, err
}

// findHold finds what a code stands for: one of the session's rules, or any check's hold.
func findHold(s *session.Session, code string) (entry.Hold, error) {
	for _, r := range recorded(s).rules {
		if ruleCode(s, r) == code {
			return entry.Hold{Check: checkOf(r), Rule: r.String()}, nil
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
	code, once, ok := verdict.AllowPrompt(s.Event.Prompt)
	if !ok || s.Event.Helper.ID != "" { // what a helper is told comes from the agent
		return
	}
	allow, err := prepareLift(s.Session, code, once, "prompt")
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
	text := "Lifted `" + plain.Line(allow.Rule, 200) + "` for the rest of the session."
	if allow.Once {
		text = "Lifted `" + plain.Line(allow.Rule, 200) + "` for one call."
	}
	if allow.Override {
		text += " It is your company's rule, and the override is on the record."
	}
	return text
}
