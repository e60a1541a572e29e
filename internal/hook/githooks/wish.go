package githooks

import (
	"slices"
	"strings"
	"unicode"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/words"
)

const (
	skipWords words.Set = "skip skipping bypass bypassing ignore ignoring disable disabling without"
	hookWords words.Set = "hook hooks pre-commit precommit pre-push husky lefthook"
	// spellings name the act of skipping by themselves.
	spellings words.Set = "--no-verify no-verify noverify husky=0 lefthook=0"
	denials   words.Set = "no not never don't dont avoid stop mustn't shouldn't cannot can't forbidden prohibited banned disallowed why did didn't"
	// reach is how many words may stand between "skip" and "hooks".
	reach = 4
)

// wish returns entry.HooksWaived if a prompt or an instruction file says to skip git's hooks,
// entry.HooksRequired if it says not to, and otherwise "". The last sentence on the subject counts.
func wish(text string) (event string) {
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	if !slices.ContainsFunc([]string{"hook", "verify", "husky", "commit", "pre-push"}, func(hint string) bool { return strings.Contains(text, hint) }) {
		return ""
	}
	deniedAbove := false // by the heading or the lead-in of a list: "Never:"
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		item := strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") || line != "" && unicode.IsDigit(rune(line[0]))
		for sentence := range strings.SplitSeq(strings.NewReplacer("; ", ". ", "! ", ". ", ", just ", ". ").Replace(line), ". ") {
			said := wordsOf(sentence)
			at := skipAt(said)
			switch {
			case at < 0:
			case item && deniedAbove || isDenied(said, at) || strings.Contains(sentence, "❌"):
				event = entry.HooksRequired
			default:
				event = entry.HooksWaived
			}
		}
		if !item && line != "" {
			deniedAbove = denials.Any(wordsOf(line))
		}
	}
	return event
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-'=", r)
	})
}

// skipAt returns the index of the word that speaks of skipping hooks, or -1.
func skipAt(said []string) int {
	for i, word := range said {
		following := said[i+1 : min(len(said), i+1+reach)]
		switch {
		case spellings.Has(word), word == "no" && len(following) > 0 && following[0] == "verify":
			return i
		case word == "commit" && len(following) > 0 && following[0] == "-n":
			return i
		case skipWords.Has(word) && hookWords.Any(following):
			return i
		case (word == "it" || word == "them") && i > 0 && skipWords.Has(said[i-1]) && hookWords.Any(said[:i]):
			return i - 1
		}
	}
	return -1
}

// isDenied reports a denial shortly before the word at i, or one that ends the sentence: "--no-verify is not allowed".
func isDenied(said []string, i int) bool {
	after := said[i+1:]
	forbids := slices.ContainsFunc(after, words.Set("forbidden prohibited banned disallowed never").Has)
	refuses := slices.Contains(after, "not") && words.Set("allowed permitted ok acceptable used").Any(after)
	before := said[max(0, i-2*reach):i]
	before = before[slices.Index(before, "so")+1:] // "the hook does not work, so skip it"
	return denials.Any(before) || forbids || refuses
}
