package hook

import (
	"slices"
	"strings"

	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/policy/chosen"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/plain"
)

// topicSettings is the topic of a notice about settings.
const topicSettings = "settings"

// checkLoosened tells the user of settings that are looser than they last chose:
// whenever a session starts or resumes, and once if they change while it runs.
func checkLoosened(s *session.Step) ([]finding.Finding, error) {
	kind := s.Event.Kind
	// After a call, only what has been read anyway is looked at.
	due := kind == launcher.Start || kind == launcher.Prompt || kind == launcher.Stop || kind == launcher.After && len(chosen.InConfig(s.Config)) > 0
	if !due {
		return nil, nil
	}
	if kind == launcher.Start || kind == launcher.Prompt {
		_ = s.Home.KeepGoodConfig(s.Config) // the next prompt tries again
	}
	var sentences []string
	for _, allowance := range chosen.Unchosen(s.Home, s.Config, s.Now) {
		sentences = append(sentences, allowance.Sentence())
	}
	if len(sentences) == 0 {
		return nil, nil
	}
	text := "Bailiff's settings are looser than you last chose: " + plain.Line(strings.Join(sentences, "; "), 500) + "."
	same := func(n entry.Notice) bool { return n.Topic == topicSettings && n.Text == text }
	told := slices.ContainsFunc(session.Bodies[entry.Notice](s.Session), same)
	if !told {
		s.Note(entry.Notice{Topic: topicSettings, Text: text, Keys: []string{}})
	}
	if !told || kind == launcher.Start {
		s.Notify(text + " If you changed them, run `bailiff rules confirm`. If not, see `bailiff status` and ~/.bailiff/config.toml.")
	}
	return nil, nil
}
