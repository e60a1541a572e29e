package suggest

import (
	"slices"
	"strings"
	"sync"

	"bailiff/internal/rule/prose"
	"bailiff/internal/sys/words"
)

// This file turns a sentence's tokens into words, in one spelling.

// spellings gives each word that the readers know, and then the other ways to say it. Any ending is carried over.
var spellings = [][2]string{
	{"never", "that must not, that should not, that must never, that should never, do not, don't, dont, must not, mustn't, should not, " +
		"shouldn't, shall not, may not, must never, should never, not to, to never, not allowed to, not permitted to, forbidden to, " +
		"forbidden from, prohibited from, refrain from, under no circumstances, under no circumstances should you, you cannot, you can't, " +
		"claude cannot, agent cannot, " +
		"never allowed to, never permitted to, not authorized to, it is forbidden to, no one should, nobody should, " +
		"not attempt to, not try to, not supposed to, not meant to, not intended to"},
	{"forbidden", "not allowed, not permitted, never allowed, prohibited, banned, disallowed, blocked, denied"},
	{"not", "isn't, aren't"},
	{"optional", "no need to, do not need to, don't need to, do not have to, don't have to, not required, not needed"},
	{"instead-of", "instead of, rather than, in place of"},
	{"and", "&, as well as, plus, followed by, +"},
	{"or", "/, and/or, nor"},
	{"like", "e.g, eg, i.e, for example, for instance, such as, including, especially, namely"},
	{"otherwise", "says otherwise"},
	{"because", "since, as it, as they, as this, as these, as that, otherwise, or else"},
	{"manually", "by hand, hand, manual"},
	{"directly", "direct, straight"},
	{"automatically", "auto, proactively, autonomously, unprompted, unasked, unilaterally, on your own initiative, on your own"},
	{"yourself", "by yourself, themselves, yourselves, on my behalf, on behalf of the user, on the user's behalf, on behalf of a user, for me, " +
		"for the user, " +
		"as an agent, in your response, at all, ever, under any circumstance, for any reason, no matter what, without exception"},
	{"here", "in this repo, in this repository, in this project, in this codebase, in the repo, in the repository, in the project, " +
		"from the sandbox, in the sandbox, in terminal, in the terminal, from the terminal, in the shell, on this machine, " +
		"from the bash tool, via the bash tool, from bash tool calls, in this environment, " +
		"in this workspace, in this library, in this session, in this monorepo, for this project, for this repo, to this repo, " +
		"to this repository, to this project, " +
		"to the repo, to the repository, into the repo, into the repository, to repository, to the codebase, in the codebase, to git, into git, " +
		"to version control, into version control, to source control, into source control, " +
		"as part of normal development changes, as part of normal development, during normal development, during development, " +
		"in normal development, in a pr, in prs, in your pr, as part of a pr, in feature prs, in pull requests, in a pull request"},
	{"agent", "ai agent, coding agent, ai assistant, ai tool, claude code, agent workflow, agent session"},
	{"before", "prior to, ahead of, each time before, every time before"},
	{"asked", "told otherwise, asked otherwise, instructed otherwise, directed, user says otherwise"},
	{"when", "whenever, any time, anytime, every time, each time"},
	{"ensure", "make sure, be sure, remember to, do not forget to, don't forget to, never forget to, do not forget, don't forget"},
	{"must", "have to, has to, need to, ought to, shall, are expected to, are required to, is expected to, is required to, it is important to, " +
		"it's important to, it is crucial to, it is essential to, it is critical to, it is mandatory to, it is vital to, it is necessary to"},
	{"also", "in addition, in addition to the above, in addition to this"},
	{"before finishing", "for final verification, for final validation, as a final check, as a last check"},
	{"before finishing ensure", "done means, done is when"},
	{"before finishing run", "finish every task with, finish each task with, finish every change with, finish with, finish by running, " +
		"end every task with, end each task with, end every change with, end every change by running, end every task by running"},
	{"pr", "pull request, pull-request, merge request, mr"},
	{"force-push", "force push"},
	{"commit", "git commit, check in, check-in, make a commit, create a commit, create commit, make commit, create git commit, " +
		"create a git commit, make git commit, make any commit, create any commit"},
	{"push", "git push"},
	{"stage", "git add"},
	{"rebase", "git rebase"},
	{"stash", "git stash"},
	{"edit", "make change to, make any change to, make change in, make change on, make edit to, make edit in, make modification to, write to, " +
		"write into, append to, add entry to, add new entry to"},
	{"read", "read from, look at, look in, look into"},
	{"use", "reach for, fall back to, rely on"},
	{"handoff", "hand off, hand back, hand over, hand-off, hand it back, hand it off, hand the work back, hand work back, handover, wrap up, " +
		"report back"},
	{"never commit", "what not to commit, what never to commit, what to never commit, what never goes in a commit, files not to commit, " +
		"files to never commit, what not to check in"},
	{"workflow", "ci configuration, ci config, ci or cd configuration, ci or cd config, ci or cd workflow, ci or cd pipeline, ci pipeline"},
	{"lockfile", "lock file"},
	{"typecheck", "type check, type-check, type checker, typechecker"},
	{"test", "test suite, unit test"},
	{"never edit existing migrations", "migration are append-only, migration are forward-only"},
	{"is off-limits", "should be treated as immutable, must be treated as immutable, should be treated as read-only, must be treated as read-only, " +
		"should be considered read-only, must remain unchanged, must stay unchanged, must remain untouched, must stay untouched"},
	{"off-limits", "off limits, read-only, read only, readonly, frozen, immutable"},
	{"ask-first", "ask first, ask before doing"},
}

// A spelling is one row's way of saying a word.
type spelling struct {
	says  []string
	means string
}

// spellingsOf returns the spellings that start with each word, the longest first.
var spellingsOf = sync.OnceValue(func() map[string][]spelling {
	byFirst := map[string][]spelling{}
	for _, row := range spellings {
		for way := range strings.SplitSeq(row[1], ", ") {
			says := strings.Fields(way)
			byFirst[says[0]] = append(byFirst[says[0]], spelling{says, row[0]})
		}
	}
	for _, all := range byFirst {
		slices.SortStableFunc(all, func(a, b spelling) int { return len(b.says) - len(a.says) })
	}
	return byFirst
})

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
		w.ending, w.stems = ending, []string{stem, stem + "e", strings.TrimSuffix(strings.TrimSuffix(stem, "e"), "i") + "y"}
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
	alternatives = pattern(`^[a-z-]+(?:/[a-z-]+)+$`)
)

// phraseOf returns the words of some tokens.
func (f *folder) phraseOf(tokens []prose.Token) phrase {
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
		case t.Word == "" && (strings.EqualFold(t.Text, "do not edit") || isDeed(all, tokens[i:])):
			all = append(all, spoken(strings.ToLower(t.Text))...)
		case t.Word == "" || toolName.has(t.Text) || strings.ContainsAny(t.Text, "./-_") && (barePath.has(t.Text) || f.isPath(t.Text)),
			next.Word == "files" && shortEnding.has(t.Word):
			all = append(all, word{text: t.Text, code: true})
		case t.Word != "." && t.Word != "!":
			all = append(all, partsOf(t.Word)...)
		}
	}
	return setAside(respell(all))
}

// isDeed reports whether the code that starts rest is used as a verb, as in "never `git push` to main" and "before any `git commit`".
func isDeed(before phrase, rest []prose.Token) bool {
	isGit := func(t prose.Token) bool { return t.Text == "git push" || t.Text == "git commit" }
	if !isGit(rest[0]) {
		return false
	}
	at := slices.IndexFunc(rest, func(t prose.Token) bool { return !isGit(t) && !joiners.Has(t.Word) })
	return at >= 0 && words.Set("to on directly").Has(rest[at].Word) || before.from(max(0, len(before)-2)).has("before")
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
