package suggest

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"bailiff/internal/rule/prose"
	"bailiff/internal/sys/words"
)

// This file turns a sentence's tokens into words, in one spelling.

//go:embed spellings.txt
var spellings string

// A spelling is one way of saying a word.
type spelling struct {
	says  []string
	means string
}

// spellingsOf returns the spellings that start with each word, the longest first.
var spellingsOf = sync.OnceValue(func() map[string][]spelling {
	byFirst := map[string][]spelling{}
	means := ""
	for line := range strings.Lines(spellings) {
		if line[0] != '\t' {
			means = strings.TrimSpace(line)
			continue
		}
		for _, way := range choicesIn(line) {
			says := strings.Fields(way)
			byFirst[says[0]] = append(byFirst[says[0]], spelling{says, means})
		}
	}
	for _, all := range byFirst {
		slices.SortStableFunc(all, func(a, b spelling) int { return len(b.says) - len(a.says) })
	}
	return byFirst
})

// choicesIn returns each text that can be made by taking one choice from every pair of braces.
func choicesIn(text string) (all []string) {
	before, rest, found := strings.Cut(text, "{")
	if !found {
		return []string{text}
	}
	choices, after, _ := strings.Cut(rest, "}")
	for choice := range strings.SplitSeq(choices, ",") {
		all = append(all, choicesIn(before+choice+after)...)
	}
	return all
}

func respell(p phrase) (respelled phrase) {
	for len(p) > 0 {
		meant, size := firstWords(p)
		respelled, p = append(respelled, meant...), p[size:]
	}
	return respelled
}

// firstWords returns what the start of p means, and how many of its words spell that.
func firstWords(p phrase) (meant phrase, size int) {
	for _, first := range append([]string{p[0].text}, p[0].stems...) {
		for _, way := range spellingsOf()[first] {
			ending, fits := way.endingIn(p)
			switch {
			case way.means == "edit" && p.at(len(way.says)).exactly(verbs+" "+purposes): // "after making changes to verify them"
			case way.means == "never edit" && p.starts("hand") && (p[0].ending != "s" || p.at(2).is("to the a")): // "hand off", "it hands off to"
			case fits && strings.Contains(way.means, " "):
				return spoken(way.means), len(way.says)
			case fits:
				return phrase{{text: way.means, ending: ending}}, len(way.says)
			}
		}
	}
	return p[:1], 1
}

// endingIn reports whether p starts with the spelling, and returns the ending that p gives it.
func (s spelling) endingIn(p phrase) (ending string, fits bool) {
	for i, said := range s.says {
		w := p.at(i)
		switch {
		case w.code || w.text != said && !slices.Contains(w.stems, said):
			return "", false
		case w.text != said && ending == "" && (w.ending != "s" || !p[0].is("make create add")): // "make commits" is no plural
			ending = w.ending
		}
	}
	return ending, true
}

// plainWord returns a word with the stems that its ending suggests. Most of them are no words, and so match nothing.
func plainWord(text string) word {
	const neverStems words.Set = "the not it us be a an to in on no her as i"
	const noEnding words.Set = "this as is its has does us always unless thing anything everything something nothing during need"
	w := word{text: text}
	for _, ending := range []string{"ing", "ed", "s"} {
		stem, found := strings.CutSuffix(text, ending)
		if !found || len(stem) < 2 || noEnding.Has(text) || strings.HasSuffix(text, "ss") {
			continue
		}
		shorter := stem[:len(stem)-1] // for "committ-ed" and "pushe-s"
		w.ending, w.stems = ending, []string{stem, stem + "e"}
		if root, hadY := strings.CutSuffix(strings.TrimSuffix(stem, "e"), "i"); hadY { // "modifi-ed" and "copie-s"
			w.stems = append(w.stems, root+"y")
		}
		if stem[len(stem)-1] == stem[len(stem)-2] || ending == "s" && strings.HasSuffix(stem, "e") {
			w.stems = append(w.stems, shorter)
		}
		w.stems = slices.DeleteFunc(w.stems, neverStems.Has)
	}
	return w
}

var (
	barePath = pattern(`^(?:\.env[\w.*]*|--[a-z][a-z-]+|node_modules|[\w.*~-]+/(?:[\w.*/-]*[*/]|[\w.*/-]*\.\w+)?|`,
		`[\w*-][\w.*-]*\.(?:json|ya?ml|toml|lock|md|sum|mod|sql|pbxproj|py|ts|go|rs|sh))$`)
	toolName     = pattern(`^(?:mcp__[\w*-]+|WebFetch|WebSearch|TodoWrite|TaskCreate|AskUserQuestion|EnterPlanMode)$`)
	alternatives = pattern(`^[a-z-]+3?(?:/[a-z-]+3?)+$`)
)

// longestSentence is in words and marks. One that is longer is taken for data, since each word may be weighed against the rest.
const longestSentence = 300

// phraseOf returns the words of some tokens.
func (f *folder) phraseOf(tokens []prose.Token) phrase {
	if len(tokens) > longestSentence {
		return nil
	}
	var all phrase
	for i := 0; i < len(tokens); i++ {
		t, next := tokens[i], prose.Token{}
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		size := f.bareCommand(tokens[i:])
		switch {
		case size > 0:
			all = append(all, word{text: asWritten(tokens[i : i+size]), code: true})
			i += size - 1
		case t.Text == "gh pr create" && all.last().is("before"):
			all = append(all, plainWord("pr"))
		case t.Word == "" && (strings.EqualFold(t.Text, "do not edit") || isDeed(all, tokens[i:])):
			all = append(all, spoken(strings.ToLower(t.Text))...)
		case t.Word == "" || toolName.has(t.Text) || strings.ContainsAny(t.Text, "./-_") && (barePath.has(t.Text) || f.isPath(t.Text)),
			next.Word == "files" && shortEnding.has(t.Word):
			all = append(all, word{text: t.Text, code: true})
		case t.Word != "." && t.Word != "!":
			all = append(all, partsOf(t.Word)...)
		}
	}
	if all.starts("cannot can't") && all.has("without unless") { // with no exception, it only says how things are
		all[0] = plainWord("never")
	}
	return setAside(respell(all))
}

// isDeed reports whether the code that starts rest is used as a verb, as in "never `git push` to main" and "before any `git commit`".
func isDeed(before phrase, rest []prose.Token) bool {
	isGit := func(t prose.Token) bool { return t.Text == "git push" || t.Text == "git commit" || t.Text == "git add" }
	if !isGit(rest[0]) {
		return false
	}
	at := slices.IndexFunc(rest, func(t prose.Token) bool { return !isGit(t) && !joiners.Has(t.Word) })
	return at >= 0 && words.Set("to on directly it them").Has(rest[at].Word) || before.from(max(0, len(before)-2)).has("before")
}

// partsOf returns the words that are written as one, as in "hand-edit" and "commit/push".
func partsOf(text string) (parts phrase) {
	text = strings.ReplaceAll(text, "’", "'")
	if text != "and/or" && strings.Contains(text, "/") && alternatives.has(text) {
		for part := range strings.SplitSeq(text, "/") {
			parts = append(append(parts, word{text: "or"}), partsOf(part)...)
		}
		return parts[1:]
	}
	prefix, rest, joined := strings.Cut(text, "-")
	switch {
	case text == "autogenerated" || text == "rerun":
		return phrase{plainWord(strings.TrimPrefix(strings.TrimPrefix(text, "auto"), "re"))}
	case text == "autocommit":
		return spoken("auto commit")
	case joined && rest == "" && prefix != "":
		return phrase{plainWord(prefix)}
	case joined && (rest == "generated" || rest == "managed" || text == "re-run"):
		return phrase{plainWord(rest)}
	case joined && words.Set("hand auto force already").Has(prefix) && rest != "written":
		return phrase{plainWord(prefix), plainWord(rest)}
	}
	return phrase{plainWord(text)}
}

// setAside takes what stands in brackets out of p, and gives it to the word before.
func setAside(p phrase) (main phrase) {
	depth := 0
	for _, w := range p {
		switch {
		case w.is("(") && len(main) > 0:
			depth++
		case w.is("( )"):
			depth = max(0, depth-1)
		case depth > 0:
			main[len(main)-1].aside = append(main.last().aside, w)
		default:
			main = append(main, w)
		}
	}
	return main
}
