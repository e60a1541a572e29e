package reply

import (
	_ "embed"
	"strings"
	"sync"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/words"
)

// role is a part that a word can play. A word may have several. vocabulary.txt says what each is for.
type role uint64

const (
	check role = 1 << iota
	checks
	suite
	part
	broad
	whole
	every
	pronoun
	determiner
	preposition
	relative
	link
	be
	past
	now
	passed
	well
	works
	compiles
	failure
	problem
	fixed
	standing
	inherited
	exception
	untried
	ran
	rerun
	late
	added
	negation
	none
	condition
	modal
	hearsay
	earlier
	discounted
	turn
	agent
	vouch
	deed
	made
	moved
	thing
	place
	work
	finished
	routine
	trial
	prospect
	recital
	changed
	looked
	guard
	disowned
	separator
	number

	// These come only from the shape of a token.
	code
	testName
	tick
	cross
	phraseStart // a longer entry begins with it
)

// roleNames are the roles' names in vocabulary.txt, in the order of the constants.
const roleNames = "check checks suite part broad whole every pronoun determiner preposition relative link be past now " +
	"passed well works compiles failure problem fixed standing inherited exception untried ran rerun late added " +
	"negation none condition modal hearsay earlier discounted turn agent vouch " +
	"deed made moved thing place work finished routine trial prospect recital changed looked guard disowned separator number"

// meaning is what the vocabulary says of a word.
type meaning struct {
	roles role
	check entry.Act // the check that it names
	does  words.Set // the acts that it can report as a verb, the likeliest first
	fits  words.Set // the acts that it is a thing or a place for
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

// parseVocabulary reads lines such as "check tests: test, tests, test suite". Indented lines are examples, which only tests read.
func parseVocabulary(text string) vocabulary {
	v := make(vocabulary, 1500)
	roles := map[string]role{}
	for i, name := range strings.Fields(roleNames) {
		roles[name] = 1 << i
	}
	for line := range strings.Lines(text) {
		head, list, ok := strings.Cut(line, ": ")
		if !ok || line[0] == '#' || line[0] == ' ' {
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
	m.roles |= r
	switch r {
	case check, compiles:
		m.check = entry.Act(acts)
	case deed, made, moved:
		m.does = words.Set(acts)
	case thing, place:
		m.fits = m.fits.With(words.Set(acts))
	}
	v[phrase] = m
	if end := strings.LastIndexByte(phrase, ' '); end > 0 {
		v.add(phrase[:end], phraseStart, "")
	}
}

// tag gives each word its meaning, and joins the words of a phrase into one token. The longest phrase wins.
func (v vocabulary) tag(ts tokens) tokens {
	out := ts[:0]
	for i := 0; i < len(ts); i++ {
		t := ts[i]
		for j, text := i, t.text; ts.at(j).kind == word; j++ {
			m := v[text]
			if m.roles&^phraseStart != 0 {
				t.text, t.roles, t.check, i = text, t.roles&number|m.roles&^phraseStart, m.check, j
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
