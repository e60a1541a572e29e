package suggest

import (
	"slices"
)

// This file finds what a clause forbids.

// A ban is one thing that is forbidden: "edit the lockfile by hand".
type ban struct {
	*clause
	title  *clause // what it completes, if it is an item of a list
	start  phrase  // the words of its clause that come before it
	verb   word    // zero for a title such as "Don't", whose items have their own
	object phrase
	tail   phrase // the condition or purpose that follows the object, as in "to make them pass"
	byHand bool   // it says by hand, manually or directly
	ask    bool   // the user can permit it
}

// waysToForbid each return the words that name the deeds, as they would follow "never", and what they know of the ban.
var waysToForbid = []func(ban, phrase) []ban{
	negated, denied, calledForbidden, leftAlone, guardedBranch, alsoCovers,
	needsPermission, onlyWhenAsked, askBefore, leftToOthers,
	passedOver, editedElsewhere, onlyByTool, onlyThere, doomed,
}

// ownBans returns what c forbids in its own words.
func (c *clause) ownBans() []ban {
	if c.forbids == nil {
		c.forbids = new(c.readBans())
	}
	return slices.Clone(*c.forbids)
}

func (c *clause) readBans() (bans []ban) {
	if c.sentence.words.last().is("?") {
		return nil
	}
	for _, way := range waysToForbid {
		bans = append(bans, way(ban{clause: c}, c.words)...)
	}
	return bans
}

// negated reads "never push", "avoid pushing" and "it must not be edited".
func negated(b ban, p phrase) (bans []ban) {
	for i, w := range p {
		if !w.exactly("never avoid") {
			continue
		}
		b.start = p[:i]
		if isWaiver(b.start) {
			b.start, b.ask = nil, true
		}
		bans = append(bans, b.afterNever(w, p[i+1:].skip(", never do yourself"))...)
	}
	return bans
}

func (b ban) afterNever(never word, rest phrase) []ban {
	start, verb := b.start, rest.skip(adverbs)
	mustNotBe := rest.starts("be") || rest.at(0).code && rest.at(1).is("be")
	isNever := start.last().is("is are") || verb.at(0).ending == "ed"
	passive := mustNotBe || isNever
	switch {
	case passive && start.has("migration") && rest.skip("be").skip(adverbs).starts(edits): // whenever it is said to be, it has run somewhere
		return b.of(spoken("edit existing migrations"))
	case b.setsCondition(start), start.afterLast(",").has("if when while"), start.afterLast(",").has("like") && !passive:
		return nil
	case verb.starts("on to") && (start.has("branch") || b.isAboutGit()): // "work on a branch, never on main"
		return b.of(append(spoken("commit"), rest...))
	case rest.at(0).code && start.skip(stress+" only").at(0).exactly("edit modify"): // "edit the source, never `dist/`"
		b.byHand = true
		return b.of(append(spoken("edit"), rest...))
	case len(rest) > 0 && rest.only(manners) && start.has(edits+" regenerate"): // "regenerate it, never by hand"
		return b.of(spoken("edit it manually"))
	case mustNotBe:
		return b.passive(rest.skip("be"))
	case isNever: // "it never landed" and "they are never deleted automatically" only describe
		if len(start) == 0 || start.last().is(", and") || start.last().is("is are") && !rest.has("automatically") {
			return b.passive(rest)
		}
		return nil
	case verb.at(0).ending == "s" && never.is("never"): // so does "it never pushes", unless it is said of any agent
		if start.last().is("agent claude") && !start.has("the") && verb.starts("push commit merge") {
			return b.of(rest)
		}
		return nil
	case isAddressed(start):
		return b.of(rest)
	}
	return nil
}

// passive gives the subject of "`dist/` must not be edited" to its verbs, as their object.
func (b ban) passive(deeds phrase) []ban {
	subject := b.start
	if subject.starts("for") { // "for safety, …"
		_, subject = subject.cut(",")
	}
	if subject.last().is("is are") {
		subject = subject[:len(subject)-1]
	}
	_, afterVerb := subject.cut("is are")
	if subject.last().is("and") { // "`.npmrc` holds a token and must not be committed"
		return b.of(deeds)
	}
	if len(afterVerb) > 0 { // "`a` is the source, and `b` must not be edited"
		subject = afterVerb.afterLast("and")
	}
	if len(subject) == 0 && deeds.at(1).is("be") { // "under no circumstances should `.env` be committed"
		subject, deeds = deeds[:1], deeds[2:]
	}
	named := subject.whole().hasCode() || subject.starts(installers)
	bans := b.of(deeds)
	for i := range bans {
		if len(bans[i].object) == 0 && named && len(subject) != len(afterVerb) && !subject.last().is(", which") {
			bans[i].object = subject.skip(stress + " ,").without("already present")
		}
	}
	return bans
}

// isAddressed reports whether the words before "never" leave the agent as the one who must not act.
func isAddressed(start phrase) bool {
	subject := start.without(stress + " there is are will must should")
	return len(subject) == 0 || subject.last().is(", and or "+addressees) || subject.last().ending == "ed"
}

// denied reads "no force pushes" and "no `pip`".
func denied(b ban, p phrase) (bans []ban) {
	if !p.has("no") || p.has("required needed necessary") || b.followsStatement() && !p.has("main master directly manually "+exceptions) {
		return nil
	}
	for i, w := range p {
		rest := p[i+1:].upTo("no is are")
		if !w.is("no") || !isAddressed(p[:i]) || b.setsCondition(p[:i]) {
			continue
		}
		things, place := rest.cut("in staged committed")
		inCommit := place.starts("staged committed") || place.skip("in the a any version").starts("git control commit")
		if things.hasCode() && inCommit { // "no `.env` in commits"
			bans = append(bans, b.of(append(spoken("commit"), things...))...)
		}
		if b.namesDeed(rest) {
			b.start = p[:i]
			bans = append(bans, b.of(rest)...)
		}
	}
	return bans
}

// namesDeed reports whether the words after "no" are something that an agent does.
func (b ban) namesDeed(p phrase) bool {
	first := p.at(0)
	switch {
	case b.isName(first):
		return first.text == "--no-verify" || download.has(first.text) || b.isCommand(first.text, false)
	case len(p) == 1 && first.ending == "": // "local only, no push" describes
		return first.is("force-push")
	}
	return first.is(manners) || p.skip(adverbs).starts("force-push push commit amend rebase edit modify") || p.starts("history", "rewrite")
}

// followsStatement reports whether the sentence starts by saying how things are, so that a later "no" only adds to that.
func (c *clause) followsStatement() bool {
	first := c.clauses[0]
	isOrder := first.words.skip(stress).at(0).exactly(verbs + " never")
	isLabel := len(first.words) < 4 && first.after != nil && first.after.mark == ":"
	return first != c && !isOrder && !isLabel && !first.words.has("only")
}
