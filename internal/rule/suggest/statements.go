package suggest

import (
	"slices"

	"bailiff/internal/rule/prose"
	"bailiff/internal/sys/words"
)

// This file reads the bans that are put as statements, as in "`legacy/` is off limits".

// calledForbidden reads "pushing to main is forbidden" and "`legacy/` is off limits".
func calledForbidden(b ban, p phrase) []ban {
	subject, rest := p.cut("is are")
	said := rest.from(1).skip(stress + " all both").without("either as well too")
	if said.starts("treat", "off-limits") {
		said = said[1:]
	}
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
	case said.starts("forbidden never") && said.from(1).only(stress) && (said.starts("forbidden") || len(rest) == 0 && b.form == prose.Row):
		if subject.at(0).code {
			return b.of(subject)
		}
		return b.of(subject.afterLast("and"))
	case isOffLimits(said) && b.isCommand(subject.at(0).text, false):
		return b.of(subject)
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

// inGit are the places that a file gets to by being committed.
const inGit words.Set = "git control commit repo repository"

// leftAlone reads "leave it alone", "keep it out of git" and "leave committing to me".
func leftAlone(b ban, p phrase) []ban {
	p = p.skip(stress + " " + addressees + " must")
	if !p.at(0).exactly("leave treat keep exclude") {
		return nil
	}
	things, rest := p[1:].cut("alone untouched unchanged as out to uncommitted untracked from")
	switch {
	case rest.starts("alone untouched unchanged"), rest.starts("as", "off-limits"):
		_, condition := rest.cut(conditions)
		return b.of(slices.Concat(spoken("edit"), things, condition))
	case rest.starts("uncommitted untracked"), rest.starts("out from") && rest.from(1).skip("of the any every your version source").starts(inGit):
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

// alsoCovers reads the second sentence of "Never drop data. This includes `db-tool reset`".
func alsoCovers(b ban, p phrase) (bans []ban) {
	if !p.starts("this that", "include like mean") || p.has("never not no") || b.before == nil || !p.at(2).code {
		return nil
	}
	for _, earlier := range negated(ban{clause: b.before}, b.before.words) {
		verb := earlier.verb
		if b.isCommand(p[2].text, false) {
			verb = word{text: "run"}
		}
		if b.ask, b.byHand = earlier.ask, earlier.byHand; len(earlier.tail) == 0 {
			bans = append(bans, b.of(append(phrase{verb}, p[2:]...))...)
		}
	}
	return bans
}
