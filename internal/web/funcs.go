package web

import (
	"cmp"
	"fmt"
	"html/template"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/plain"
)

func (s *site) funcs() template.FuncMap {
	return template.FuncMap{
		"root":     func() string { return s.root },
		"is":       func(kind string) bool { return s.kind == kind },
		"path":     s.path,
		"ago":      s.ago,
		"when":     func(t time.Time) string { return t.Local().Format("2 Jan 2006, 15:04 MST") },
		"base":     filepath.Base,
		"cut":      plain.Cut,
		"summary":  entry.Summary,
		"words":    words,
		"label":    label,
		"sentence": sentence,
		"tone":     tone,
		"n":        grouped,
		"count":    count,
		"percent":  func(part, whole int) string { return fmt.Sprintf("%.1f", 100*float64(part)/float64(max(whole, 1))) },
		"mode":     func(mode string) string { return modes[mode] },
		"inc":      func(i int) int { return i + 1 },
		"join":     strings.Join,
		"marked":   marked,
		"ticked":   ticked,
		"dict": func(pairs ...any) data {
			d := data{}
			for i := 0; i+1 < len(pairs); i += 2 {
				d[fmt.Sprint(pairs[i])] = pairs[i+1]
			}
			return d
		},
	}
}

// path shortens a path in the user's home.
func (s *site) path(path string) string { return plain.Tilde(s.user, path) }

func (s *site) ago(t time.Time) string {
	switch since := s.now().Sub(t); {
	case t.IsZero():
		return "never"
	case s.kind == "shared" || since < -time.Minute || since > 7*24*time.Hour:
		return t.Local().Format("2 Jan 2006")
	case since < time.Minute:
		return "just now"
	case since < time.Hour:
		return fmt.Sprintf("%d min ago", since/time.Minute)
	case since < 24*time.Hour:
		return fmt.Sprintf("%d h ago", since/time.Hour)
	default:
		return plain.Count(int(since.Hours()/24), "day") + " ago"
	}
}

// words spells a constant for a person.
func words(v any) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(fmt.Sprint(v)), "-", " "), "_", " ")
}

// labels are the everyday words for the kinds of line whose stored names are not.
var labels = map[string]string{
	entry.KindStop: "reply", entry.KindHold: "rule", entry.KindConditions: "rules", entry.KindAccept: "terms", entry.KindAllow: "allowed",
	entry.KindClaimEnd: "outcome", entry.KindSettled: "outcome",
	entry.KindHelper: "subagent", entry.KindHelperEnd: "subagent", entry.KindHelperWork: "subagent",
}

// label names a kind of line.
func label(kind string) string { return cmp.Or(labels[kind], words(kind)) }

// modes are the everyday words for what a rule did to a call.
var modes = map[string]string{
	entry.ModeHeld: "stopped", entry.ModeAsked: "asked first",
	entry.ModeShadow: "only recorded", entry.ModeObserve: "only observed", entry.ModePaused: "paused",
}

// openingWords are the everyday words that our messages begin with.
const openingWords = " a an ask choose it its line no nobody none only sealing that the there this tick you your "

// sentence gives a message its capital, unless it may begin with a name, an address or something that was typed.
func sentence(message any) string {
	text := fmt.Sprint(message)
	first, _, _ := strings.Cut(text, " ")
	if first == "" || !strings.Contains(openingWords, " "+first+" ") {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// tone is the colour of a verdict or a state.
func tone(v any) string {
	switch words(v) {
	case "ok", "supported", "made true", "corrected", "killed", "adopt", "fit", "cured", "cleared", "agreed", "delivered", "undone", "open", "guarded":
		return "good"
	case "failed", "contradicted", "failed test", "stale test", "no tests", "partial tests", "stale push", "left standing", "concealed",
		"survived", "leaked", "non causal", "failing", "removed", "stale", "reject", "unfit", "declared", "ordered", "awaiting cure", "defaulted",
		"not guarded", "untold", "not mentioned", "broken":
		return "bad"
	case "stopped", "asked first", "stops the call", "asks first", "weakened", "asked",
		"disputed", "awaiting judge", "inconclusive", "marginal", "changed", "discarded":
		return "warn"
	}
	return "mute"
}

// grouped spells a whole number with commas.
func grouped(n any) string {
	text := fmt.Sprint(n)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func count(n any, thing string) string {
	if whole, _ := strconv.Atoi(fmt.Sprint(n)); whole != 1 {
		thing += "s"
	}
	return grouped(n) + " " + thing
}

// piece is part of a text, and whether it stands out: it was searched for, or it is code.
type piece struct {
	Text  string
	Found bool
}

func marked(search *regexp.Regexp, text string) (pieces []piece) {
	end := 0
	for _, at := range search.FindAllStringIndex(text, 20) {
		pieces, end = append(pieces, piece{text[end:at[0]], false}, piece{text[at[0]:at[1]], true}), at[1]
	}
	return append(pieces, piece{Text: text[end:]})
}

var inBackticks = regexp.MustCompile("`[^`\n]+`")

// ticked splits a message at the code that it quotes in backticks.
func ticked(text string) []piece {
	pieces := marked(inBackticks, text)
	for i, p := range pieces {
		if p.Found {
			pieces[i].Text = strings.Trim(p.Text, "`")
		}
	}
	return pieces
}
