package launcher

import (
	"strings"

	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/sys/plain"
)

// maxContext keeps context under the size at which launchers swap it for a preview.
const maxContext = 9900

// SentBack starts the reason for which a reply is sent back, since no launcher says which hook gave it.
// Several replay the reason as a prompt, and this also tells it from the operator's own.
const SentBack = "[Bailiff] "

// Print returns what the hook prints for d. It is empty for the zero Decision.
func (s *Spec) Print(e *Event, d Decision) []byte {
	if e.canary != "" {
		return []byte(Canary(e.canary))
	}
	d.Context = plain.Cut(d.Context, maxContext)
	if !s.Hears(e) {
		d.Context = ""
	}
	d.Ask = d.Ask && s.Asks(e)
	if d.Refuse != "" && e.Kind == Stop {
		d.Refuse = plain.Cut(SentBack+d.Refuse, maxContext)
	}
	answer := s.Encode(e, d)
	if len(answer) == 0 {
		return nil
	}
	return []byte(answer.object() + "\n")
}

// Answer is the members of the JSON object that a hook prints.
type Answer []string

func (a Answer) object() string { return "{" + strings.Join(a, ",") + "}" }

// With adds a member, unless its text is empty.
func (a Answer) With(key, text string) Answer {
	if text == "" {
		return a
	}
	return append(a, `"`+key+`":`+jsonl.Quote(text))
}

// Block adds the usual way to refuse a reply or a change, if there is a reason.
func (a Answer) Block(reason string) Answer {
	if reason == "" {
		return a
	}
	return a.With("decision", "block").With("reason", reason)
}

// Permission adds the usual way to refuse a call or to ask about it, if d does either.
func (a Answer) Permission(d Decision) Answer {
	if d.Refuse == "" {
		return a
	}
	verdict := "deny"
	if d.Ask {
		verdict = "ask"
	}
	return a.With("permissionDecision", verdict).With("permissionDecisionReason", d.Refuse)
}

// Specific adds the members that Claude Code, and those that copy it, keep under the event's name.
func (a Answer) Specific(e *Event, members Answer) Answer {
	if len(members) == 0 {
		return a
	}
	return append(a, `"hookSpecificOutput":`+append(Answer{}.With("hookEventName", e.Native), members...).object())
}

// Repeats reports whether the operator's line only repeats the start of the reason, which some launchers show too.
func (d Decision) Repeats() bool { return d.Operator != "" && strings.HasPrefix(d.Refuse, d.Operator) }
