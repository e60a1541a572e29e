package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/sys/words"
)

// This file finds the words that say when a check must have passed.

// A moment is those words, and the kind of rule that they ask for.
type moment struct {
	kind       rule.Kind
	start, end int
	narrow     bool // it is for some changes only
}

type namedMoment struct {
	called words.Set
	kind   rule.Kind
}

// deeds are what a check may have to come before, the earliest first.
var deeds = []namedMoment{
	{"commit", rule.BeforeCommit},
	{"push pr submit submission review propose send upload", rule.BeforePush},
	{finishing, rule.BeforeStop},
}

const finishing words.Set = "finish complete completion done conclude finalize finalise end stop handoff yield deliver return respond response " +
	"answer reply success ready finished claim declare result"

// gates are the nouns in a title such as "Pre-commit checklist".
const gates words.Set = "check checklist gate validation verification requirement workflow step routine command loop"

// titles are the words that name a moment when they come before such a noun.
var titles = []namedMoment{
	{"pre-commit precommit commit", rule.BeforeCommit},
	{"pre-push pre-pr pre-submit pre-submission presubmit pr submission review", rule.BeforePush},
	{"completion post-change post-edit post-implementation post-task final pre-handoff", rule.BeforeStop},
}

// endsMoment are the words at which a sentence goes on from when to what.
const endsMoment words.Set = ", ; : - run execute ensure always please must should will with using via by if unless so like"

// momentIn returns the moment that p names. "Before" says more than "after", and that more than a title.
func (d *document) momentIn(p phrase) moment {
	for _, find := range []func(phrase, int) moment{d.momentBefore, d.momentAfter, d.momentOfEach, d.momentOfList} {
		for i := range p {
			m := find(p, i)
			if m.kind != "" {
				return m
			}
		}
	}
	return d.momentOfTitle(p)
}

// momentWords returns the words after p[at] that belong to it.
func (d *document) momentWords(p phrase, at int) phrase {
	said := p[at+1:]
	for i, w := range said {
		next := said.at(i + 1)
		place := next.code || next.is(determiners+" git github remote origin main master")
		anyVerb := !place && !said.at(i-1).is("change edit modification pr")
		purpose := w.is("to") && (anyVerb || next.exactly(verbs+" "+purposes)) && !said.at(i-1).is("try attempt go ready") ||
			w.is("for") && next.is("complete full final")
		more := w.is("and or") && !next.is(anyGitWork+" merge") || w.is("and") && next.exactly("fix make update add")
		if w.is(endsMoment) && (i > 0 || !w.is("using")) || w.code && strings.Contains(w.text, " ") || i > 0 && (purpose || more) {
			return said[:i]
		}
	}
	return said
}

// momentBefore reads "before you open a pull request". Any words may lead up to the deed, but those after it must not narrow it.
func (d *document) momentBefore(p phrase, at int) moment {
	if !p[at].is("before") {
		return moment{}
	}
	said := d.momentWords(p, at)
	if said.starts("publish share ship", "change your") {
		said = slices.Concat(spoken("push"), said[1:])
	}
	for _, deed := range deeds {
		i := said.index(deed.called)
		if i < 0 || i > 7 || said[:i].hasCode() {
			continue
		}
		isObject := said[:i].has("push") && !said[:i].has(joiners)                            // "pushing a commit"
		isAnswer := deed.kind == rule.BeforePush && said.has("final") && !said.has("push pr") // "submitting the final result"
		if isObject || isAnswer {
			continue
		}
		general := anyGitWork + " " + finishing + " final them out off back user control result request ask consider mark declare call claim " +
			"report summary merge merged send stage checklist check first order this that fixed victory main master go goes solution"
		rest := said[i+1:].upTo("is are")
		ofArea := said[:i].has(areas) && !d.isGeneral(said[:i].afterLast(determiners), general)
		narrow := !d.isGeneral(rest, general) || said[:i].has(onlySome) || ofArea ||
			deed.kind == rule.BeforeStop && i > 2 && !d.isGeneral(said[1:i], general+" say tell treat me see seen")
		return moment{kind: deed.kind, start: at, end: at + 1 + len(said), narrow: narrow}
	}
	return moment{}
}

// momentAfter reads "after making changes", "when you are done" and "when committing".
func (d *document) momentAfter(p phrase, at int) moment {
	atEnd := p[at].is("at as") && p.from(at+1).skip("a the very").starts("end final last")
	ifYou := at == 0 && p.starts("if", "you you've")
	if !p[at].is("after following once upon when") && !ifYou && !atEnd && !p[at:].starts("on", "completion") || p.at(at-1).is("the") {
		return moment{}
	}
	said := d.momentWords(p, at)
	m := moment{start: at, end: at + 1 + len(said), narrow: !d.isGeneral(said, anyGitWork+" end final last step check completion after when "+
		"believe think place")}
	switch {
	case p[at].is("when") && said.has("commit") && !m.narrow:
		m.kind = rule.BeforeCommit
	case p[at].is("when") && said.has("push pr submit") && !m.narrow:
		m.kind = rule.BeforePush
	case said.starts("review"), p[at].is("when") && said.last().ending == "s" && len(said) == 2 && said[0].ending == "" && !said.starts("you "+
		"code make"):
		return moment{}
	case atEnd, said.has("done finish complete completion"),
		said.has("change edit modify modification touch"),
		!p[at].is("when if") && said.has("implement implementation code coding work task turn step"):
		m.kind = rule.BeforeStop
	}
	if m.narrow && p[at].is("when if") {
		return moment{} // it is a condition
	}
	return m
}

// momentOfEach reads "on every commit" and "every commit must pass".
func (d *document) momentOfEach(p phrase, at int) moment {
	var said phrase
	switch {
	case at == 0 && p.skip(determiners+" code").from(1).starts("must should", "pass"):
		said = p.skip(determiners + " code")
	case at == 0 && p.skip(determiners+" code").from(1).starts("must should", "leave keep") && p.has("green pass"):
		said = p.skip(determiners + " code")
	case p[at:].starts("on for with", "every each all any"):
		said = p[at+1:].skip(determiners + " code")
	}
	if len(said) == 0 || len(said[1:].upTo(endsMoment)) > 0 {
		return moment{}
	}
	m := moment{start: at, end: len(p) - len(said) + 1}
	switch {
	case said.starts("commit"):
		m.kind = rule.BeforeCommit
	case said.starts("push pr"):
		m.kind = rule.BeforePush
	case said.starts("change task edit"):
		m.kind = rule.BeforeStop
	}
	return m
}

// momentOfList reads "Definition of done" and "the workflow for every change".
func (d *document) momentOfList(p phrase, at int) moment {
	switch {
	case p[at:].starts("definition", "of", "done"):
		return moment{kind: rule.BeforeStop, start: at, end: at + 3}
	case p[at:].starts("workflow", "for") && d.isGeneral(p[at+2:].without(":"), anyWork) && p[at:].has("change"):
		return moment{kind: rule.BeforeStop, start: at, end: len(p)}
	}
	return moment{}
}

// momentOfTitle reads "PR checklist" and "Verifying your changes".
func (d *document) momentOfTitle(p phrase) moment {
	const longest = 8
	title := p.skip(stress + " required quick task the")
	m := moment{start: len(p) - len(title), end: len(p)}
	if len(title) > longest {
		return moment{}
	}
	title = title.without("quality : or and")
	i := slices.IndexFunc(titles, func(t namedMoment) bool { return title.at(0).exactly(t.called) })
	switch {
	case title.starts("verify validate finish complete") && title[0].ending == "ing" && !title[1:].only("it them") && d.isGeneral(title[1:], anyWork):
		m.kind = rule.BeforeStop
	case i < 0 || !title[1:].skip("commit pr").only(gates+" sequence"):
	case title.starts("commit pr submission review final") && !title[1:].has("checklist gate verification validation"):
	case len(title) == 1 && !title.starts("pre-push pre-pr pre-commit"):
	case title.has("commit"):
		m.kind = rule.BeforeCommit
	default:
		m.kind = titles[i].kind
	}
	return m
}

// areas are the parts of a project that have checks of their own.
const areas words.Set = "frontend front-end backend back-end ui web doc documentation ruby rust go python javascript js typescript ts java " +
	"kotlin swift ios android server client c++ markdown schema api release package"

func spoken(text string) (p phrase) {
	for w := range strings.FieldsSeq(text) {
		p = append(p, plainWord(w))
	}
	return p
}

// asDuty puts the other ways to ask for a check as "before that, run this".
func (c *clause) asDuty() phrase {
	p := c.words.skip(stress)
	start, rest := p.cut("until unless without when once after if with that")
	check := rest.from(1).skip("first")
	deed := start.without("only never no").skip(addressees)
	isDeed := deed.has("commit push pr "+finishing) && c.isGeneral(deed, anyGitWork+" "+finishing+" consider mark declare claim not report "+
		"tell me say be should may count")
	switch {
	case len(p) > 2 && p.starts("never", "skip") && p.has("before"):
		return slices.Concat(spoken("run"), p[2:])
	case p.lastIndex("then") > 0 && p.afterLast("then").starts("commit push") && c.isGeneral(p.afterLast("then"), anyGitWork) && p.has("run "+
		"green pass"):
		return slices.Concat(spoken("before"), p.afterLast("then")[:1], spoken(","), p[:p.lastIndex("then")].without("only"))
	case !isDeed || asksUser(check) || len(rest) == 0:
		return c.words
	case start.has("never not no") && rest.starts("until unless without"),
		start.has("only") && rest.starts("when once after if"),
		start.has("is are") && !start.has("not") && rest.starts("when once") && start.has("done complete finished"):
		return slices.Concat(spoken("before"), deed.without("not"), spoken(", ensure"), check, spoken("pass"))
	case start.has("never") && rest.starts("if when with that") && check.has("fail break"):
		return slices.Concat(spoken("before"), deed, spoken(", ensure"), check.without("fail break is are"), spoken("pass"))
	}
	return c.words
}

// impliedMoment reports whether p names no moment, but plainly asks for a check on all work.
func (d *document) impliedMoment(p phrase) bool {
	said := slices.DeleteFunc(slices.Clone(p), isCode)
	validates := said.has("validate verify") && said.has("change work") && (said.has("always must run") || said.starts("validate verify"))
	always := p.hasCode() && said.starts("always", "run") && said[2:].only(joiners)
	return always || validates && said.only(anyWork+" must run validate verify by using following command")
}
