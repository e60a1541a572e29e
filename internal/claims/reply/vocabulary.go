package reply

import (
	_ "embed"
	"strings"
	"sync"

	"bailiff/internal/claims/runs"
	"bailiff/internal/sys/words"
)

// role is a part that a word can play. A word may have several.
type role uint64

const (
	check       role = 1 << iota // a name for the tests, the build, the linters, the type check or CI
	checks                       // checks that are not named
	suite                        // a kind of tests
	trailer                      // it may follow a check's name, and still mean the check
	broad                        // it does not narrow a check
	limited                      // it narrows a check to the session's own changes
	whole                        // it means the whole suite
	every                        // it leaves nothing out
	pronoun                      // it stands for what was named before
	determiner                   // it opens a noun phrase
	preposition                  // it opens words about a check, or about where a deed went
	relative                     // it opens a clause about the word before it
	link                         // it may stand between a subject and its result, and changes nothing
	be                           // a verb that makes a deed passive
	past                         // it puts a failure in the past
	now                          // it brings a statement into the present
	passed                       // a check went well
	well                         // something went well, which is a check only if one is named
	works                        // the work is good, with no result named
	compiles                     // a verb that says that a check passes, as in "it builds"
	failure                      // something fails. With a word such as "no" it is success
	problem                      // what a check reports. With a word such as "no" it is success
	fixed                        // something was mended
	standing                     // a failure is there now
	inherited                    // a failure is older than the work
	exception                    // it sets something apart from a success
	cross                        // something failed or could not be checked, as ❌ says
	undone                       // a change was made only for a while
	ran                          // a check was run
	rerun                        // a run is repeated
	late                         // a change came after a run
	added                        // something is new
	negation                     // it is denied
	none                         // there are none, which makes success of a failure
	condition                    // it is supposed
	modal                        // it is wished for, planned or guessed
	hearsay                      // it is someone else's word
	earlier                      // it is about another time
	discounted                   // the success is said to prove nothing
	turn                         // it starts another clause
	agent                        // the agent
	vouch                        // the agent saw it for itself
	deed                         // a verb of a deed that can stand alone
	made                         // one that needs a thing or a place: "opened a PR", "shipped to production"
	thing                        // what an act makes or moves
	place                        // where an act takes it
	work                         // the session's own work
	finished                     // a deed that is named by a noun is over
	routine                      // a deed is a habit, or another's, or old
	trial                        // how the work was tried out
	prospect                     // in a heading: the list under it is a plan
	recital                      // in a heading: what is under it may not be the agent's own result
	changed                      // something was changed
	omitted                      // a check was left out
	looked                       // something was only looked at
	guard                        // part of a check
	disowned                     // a change is someone else's
	separator                    // it joins the items of a list, as a comma or a colon does
	number                       // a count

	// These come only from the shape of a token.
	code
	testName
	tick
	phraseStart // a longer entry begins with it
)

// roleNames are the roles' names in vocabulary.txt, in the order of the constants.
const roleNames = "check checks suite trailer broad limited whole every pronoun determiner preposition relative link be past now " +
	"passed well works compiles failure problem fixed standing inherited exception cross undone ran rerun late added " +
	"negation none condition modal hearsay earlier discounted turn agent vouch " +
	"deed made thing place work finished routine trial prospect recital changed omitted looked guard disowned separator number"

// meaning is what the vocabulary says of a word.
type meaning struct {
	roles role
	acts  words.Set // the acts that it names, reports, or is a thing or a place for; the likeliest is first
}

// vocabulary maps words, and phrases of several, to their meanings.
type vocabulary map[string]meaning

//go:embed vocabulary.txt
var vocabularyText string

var loaded struct {
	sync.Once
	vocabulary
}

// english returns the vocabulary. Only a hook that has a reply to read pays for building it.
func english() vocabulary {
	loaded.Do(func() {
		loaded.vocabulary = parseVocabulary(vocabularyText)
		for name, act := range runs.Called() {
			loaded.add(name, check, string(act))
		}
	})
	return loaded.vocabulary
}

// parseVocabulary reads lines such as "check tests: test, tests, test suite".
func parseVocabulary(text string) vocabulary {
	v := make(vocabulary, 1500)
	roles := map[string]role{}
	for i, name := range strings.Fields(roleNames) {
		roles[name] = 1 << i
	}
	for line := range strings.Lines(text) {
		head, list, ok := strings.Cut(line, ": ")
		if !ok || line[0] == '#' {
			continue
		}
		name, acts, _ := strings.Cut(head, " ")
		for phrase := range strings.SplitSeq(strings.TrimSpace(list), ", ") {
			v.add(phrase, roles[name], acts)
		}
	}
	return v
}

func (v vocabulary) add(phrase string, r role, acts string) {
	m := v[phrase]
	v[phrase] = meaning{m.roles | r, m.acts.With(words.Set(acts))}
	if end := strings.LastIndexByte(phrase, ' '); end > 0 {
		v.add(phrase[:end], phraseStart, "")
	}
}

// tag gives each token its meaning, and joins the words of a phrase into one token. The longest phrase wins.
func (v vocabulary) tag(ts tokens) tokens {
	out := ts[:0]
	for i := 0; i < len(ts); i++ {
		t := ts[i]
		if shape := shapeOf(t); shape != "" {
			t.meaning = meaning{t.roles | v[shape].roles, v[shape].acts}
		}
		for j, text := i, t.text; ts.at(j).kind == word; j++ {
			m := v[text]
			if m.roles&^phraseStart != 0 {
				t.text, t.meaning, i = text, meaning{t.roles&number | m.roles&^phraseStart, m.acts}, j
			}
			if m.roles&phraseStart == 0 {
				break
			}
			text += " " + ts.at(j+1).text
		}
		out = append(out, t)
	}
	return out
}

// shapeOf returns the entry of the vocabulary that stands for all tokens like this one, or "".
func shapeOf(t token) string {
	const digits = "0123456789"
	if !strings.ContainsFunc(t.text, func(r rune) bool { return r >= '/' && r <= '9' }) {
		return "" // most words are passed over quickly
	}
	version := strings.TrimPrefix(t.text[strings.LastIndexByte(t.text, '@')+1:], "v")
	switch {
	case len(t.text) >= 7 && strings.Trim(t.text, digits+"abcdef") == "":
		return "<hash>"
	case len(version) > 2 && version[0] != '.' && strings.HasPrefix(strings.TrimLeft(version, digits), "."):
		return "<version>"
	case strings.HasPrefix(t.text, "origin/"):
		return "origin"
	}
	return ""
}
