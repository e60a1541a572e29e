package policy

import (
	"strings"

	"bailiff/internal/finding"
	"bailiff/internal/rule"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
)

// hold is a breach as the record keeps it, with the operator's line.
func (t Terms) hold(b breach) entry.Hold {
	f := b.findings[0]
	hold := entry.Hold{Check: f.Check, Rule: f.Topic, Mode: b.mode, Act: string(f.Act), Would: secret.Note(f.Would, 160)}
	if others := b.otherSubjects(); others > 0 && hold.Would != "" {
		hold.Would += " and " + plain.Count(others, "more thing") + " like it"
	}
	t.offer(&hold, b.findings)
	reason := f.Reason
	if f.Rule.Kind != "" {
		hold.Rule, hold.Source, hold.Because = f.Rule.String(), f.Rule.Source(t.Show), plain.Line(f.Rule.Reason, 100)
		if reason == "" {
			reason = ruleLine(hold, f)
		}
	}
	hold.Rule, hold.Reason = secret.Note(hold.Rule, 600), secret.Note(reason, 600)
	if b.mode == entry.ModeHeld && hold.Code != "" && f.Lift != finding.Never {
		hold.Reason += " To let it through, type: bailiff allow " + hold.Code
	}
	return hold
}

// otherSubjects counts the files or commands that a lift would free, beside the one that is named.
func (b breach) otherSubjects() int {
	subjects := map[string]bool{}
	for _, f := range b.findings {
		subjects[f.Subject] = true
	}
	return len(subjects) - 1
}

func ruleLine(hold entry.Hold, f finding.Finding) string {
	broken := "Rule: " + plain.Line(hold.Rule, 140) + " (" + plain.Line(hold.Source, 80) + ")"
	if hold.Because != "" {
		broken += ", \"" + hold.Because + "\""
	}
	switch {
	case hold.Mode == entry.ModeAsked && f.Rule.Origin == rule.FromFloor:
		return "This call would " + hold.Would + ". " + broken + "."
	case hold.Mode == entry.ModeAsked:
		return "This call would " + hold.Would + ", and you want to be asked first. " + broken + "."
	case hold.Mode != entry.ModeHeld:
		return "The call would " + hold.Would + ". " + broken + "."
	}
	line := "Bailiff stopped a call that would " + hold.Would + ". " + broken + "."
	if f.Rule.Firm {
		line += " Your company set it for every machine, and changes it on its account."
	}
	return line
}

// advice tells the agent what would work instead, and the ways out.
func (b breach) advice() string {
	f, ways := b.findings[0], ""
	switch {
	case f.Rule.Kind == "" || b.mode != entry.ModeHeld:
	case f.Lift == finding.Never:
		ways = "Your user cannot allow it here: they can supply what you need, or withdraw the request."
	case f.Lift == finding.ByCode:
		ways = "Only your user can allow this (with --once, for one call). They can also supply what you need, or withdraw the request."
	}
	return strings.TrimSpace(f.Advice + " " + ways)
}
