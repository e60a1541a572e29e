package suggest

import (
	"slices"

	"bailiff/internal/sys/words"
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
	negated, denied, calledForbidden, leftAlone, guardedBranch,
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
		rest := p[i+1:].skip(", never do yourself")
		passive := rest.starts("be") || b.start.last().is("is are") || rest.skip(adverbs).at(0).ending == "ed"
		switch {
		case passive && b.start.has("migration") && rest.skip("be").skip(adverbs).starts(edits): // whenever it is said to be, it has run somewhere
			bans = append(bans, b.of(spoken("edit existing migrations"))...)
		case b.setsCondition(b.start) || b.start.afterLast(",").has("if when while like"):
		case (b.start.has("branch") || b.isAboutGit()) && rest.skip(adverbs).starts("on to"): // "work on a branch, never on main"
			bans = append(bans, b.of(append(phrase{{text: "commit"}}, rest...))...)
		case rest.at(0).code && b.start.skip(stress+" only").at(0).exactly("edit modify"): // "edit the source, never `dist/`"
			b.byHand = true
			bans = append(bans, b.of(append(spoken("edit"), rest...))...)
		case rest.only(manners) && len(rest) > 0 && b.start.has(edits+" regenerate"): // "regenerate it, never by hand"
			bans = append(bans, b.of(spoken("edit it manually"))...)
		case b.start.last().is("agent claude") && rest.starts("push commit merge") && !b.start.has("the"): // "an agent never merges"
			bans = append(bans, b.of(rest)...)
		case passive:
			bans = append(bans, b.of(rest.skip("be"))...)
		case isAddressed(b.start) && (rest.skip(adverbs).at(0).ending != "s" || w.is("avoid")): // "it never pushes" only describes
			bans = append(bans, b.of(rest)...)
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
	if !p.has("no") || p.has("required needed necessary") || b.followsStatement() && !p.has("main master directly") {
		return nil
	}
	for i, w := range p {
		rest := p[i+1:].upTo("no is are")
		if !w.is("no") || !isAddressed(p[:i]) || b.setsCondition(p[:i]) {
			continue
		}
		named := rest.starts(manners) || rest.skip(adverbs).starts("force-push push commit amend rebase edit modify") || rest.starts("history", "rewrite")
		named = named && (len(rest) > 1 || rest[0].ending != "" || rest.starts("force-push")) // "local only, no push" describes
		if named || download.has(rest.at(0).text) || b.isCommand(rest.at(0).text, false) && b.isName(rest.at(0)) {
			b.start = p[:i]
			bans = append(bans, b.of(rest)...)
		}
	}
	return bans
}

// followsStatement reports whether the sentence starts by saying how things are, so that a later "no" only adds to that.
func (c *clause) followsStatement() bool {
	first := c.clauses[0]
	isOrder := first.words.skip(stress).at(0).exactly(verbs + " never")
	isLabel := len(first.words) < 4 && first.after != nil && first.after.mark == ":"
	return first != c && !isOrder && !isLabel && !first.words.has("only")
}

// calledForbidden reads "pushing to main is forbidden" and "`legacy/` is off limits".
func calledForbidden(b ban, p phrase) []ban {
	subject, rest := p.cut("is are")
	said := rest.from(1).skip(stress)
	switch {
	case len(rest) > 0:
	case p.has("treat"):
		subject, said = p.cut("treat")
	case p.starts("keep", "off-limits"):
		b.clause = b.wordless()
		return b.of(slices.Concat(spoken("edit it"), p[2:]))
	case b.mark != "." && b.before != nil && (b.before.before == nil || b.before.words.has(borrowed)): // "`legacy/` - read-only"
		subject, said = b.first().clauses[0].words, p
		if b.mark == "(" && !b.before.words.has(borrowed) && len(b.before.words) > 1 {
			return nil
		}
	}
	switch {
	case said.starts("forbidden") && said.from(1).only(stress) && subject.hasCode() && subject.last().is("file"):
		return b.of(append(spoken("create"), subject...))
	case said.starts("forbidden") && said.from(1).only(stress):
		if subject.at(0).code {
			return b.of(subject)
		}
		return b.of(subject.afterLast("and"))
	case isOffLimits(said) && (subject.hasCode() || subject.has("migration")):
		return b.of(append(phrase{{text: "edit"}}, subject...))
	}
	return nil
}

// borrowed are the words for files that belong to another project.
const borrowed words.Set = "reference mirror copy clone checkout subtree submodule vendored upstream third-party"

// isOffLimits tells "read-only" and "a read-only mirror of theirs" from "read-only queries".
func isOffLimits(said phrase) bool {
	said = said.skip("a an treat as")
	return said.starts("off-limits") && (said[1:].only(stress+" for to "+addressees) || said[1:].starts(borrowed))
}

// leftAlone reads "leave it alone", "keep it out of git" and "leave committing to me".
func leftAlone(b ban, p phrase) []ban {
	p = p.skip(stress)
	if !p.at(0).exactly("leave treat keep") {
		return nil
	}
	things, rest := p[1:].cut("alone untouched unchanged as out to")
	switch {
	case rest.starts("alone untouched unchanged"), rest.starts("as", "off-limits"):
		_, condition := rest.cut(conditions)
		return b.of(slices.Concat(spoken("edit"), things, condition))
	case rest.starts("out", "of") && rest.has("git control commit repo repository"):
		return b.of(append(phrase{{text: "commit", ending: "ed"}}, things.without("local and")...))
	}
	return nil
}

// guardedBranch reads "`main` is protected" and "every change to main goes through a pull request".
func guardedBranch(b ban, p phrase) []ban {
	subject, rest := p.skip(stress).cut("is are must go require")
	said := rest.skip("is are must go be made land merged done only always a")
	named := subject.skip("the all every any branch change commit merge to into on").without("branch")
	protected := said.starts("protected off-limits pr-only locked") && len(said.upTo(joiners+" by with")) < 3
	reviewed := said.skip("through via by a").starts("pr")
	if !protected && !reviewed || b.around().has("bypass admin") {
		return nil
	}
	return b.of(slices.Concat(spoken("push to"), named.upTo("for")))[:min(1, len(named))]
}
