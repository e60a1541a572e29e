package suggest

import (
	"slices"

	"bailiff/internal/sys/words"
)

// This file takes the words that follow "never" apart, into verbs and their objects.

const (
	manners words.Set = "manually directly"
	adverbs           = manners + " " + stress + " automatically blindly casually even attempt try bother"

	edits words.Set = "edit modify modification change touch alter overwrite rewrite update patch adjust tweak"
	runs  words.Set = "run execute invoke use call start launch substitute"
	reads words.Set = "read open access cat explore search inspect print view"
	// verbs has those that no rule is about too, since each ends the object of the one before it.
	verbs = edits + " " + runs + " " + reads + " push force-push commit stage delete remove write regenerate rename move log expose pass install " +
		"skip bypass disable amend rebase merge publish deploy tag create make add work hardcode hard-code include store format reformat reset " +
		"stash share pull squash submit bump echo display paste introduce suggest switch clear drop post reply comment close approve mark cut " +
		"build release revert lint refactor fix import copy generate raise send recreate replace upload perform assume treat leave force " +
		"upgrade weaken ignore mix put embed vendor discard restart kill"
	// purposes are more verbs, which follow "to".
	purposes words.Set = "get silence avoid test verify check satisfy try manage resolve ensure catch confirm keep prevent validate save find " +
		"detect be stay guarantee apply match maintain see enforce understand"
)

// of returns a ban for each verb in some words that name deeds: "commit or push to main, or amend a commit".
func (b ban) of(deeds phrase) (bans []ban) {
	deeds, b.tail = untilRemark(deeds).cutTail()
	b.readTail(deeds)
	if joinsTwoDeeds(deeds) {
		return nil
	}
	var waiting []word // verbs that may share the object of the next
	for _, deed := range splitDeeds(deeds) {
		each := b
		each.byHand = b.byHand || deed.has(manners) || deeds.last().is(manners) || len(waiting) > 0 && deeds.starts(manners)
		each.ask = b.ask || deed.has("automatically") || deeds.last().is("automatically") || deeds.starts("automatically")
		each.verb, each.object = verbAndObject(deed)
		bans, waiting = append(bans, each), append(waiting, each.verb)
		if len(each.object) > 0 {
			shareObject(bans[len(bans)-len(waiting):])
			waiting = nil
		}
	}
	return bans
}

// verbAndObject takes one deed apart. One that only names a thing, as "never `pip`" does, forbids using it.
func verbAndObject(deed phrase) (verb word, object phrase) {
	deed = deed.skip(adverbs + " to by")
	switch {
	case deed.starts("a an", manners): // "a direct push"
		deed = deed[2:]
	case deed.starts("run use do perform", "commit push force-push rebase"):
		deed = deed[1:]
	}
	verb, object = deed.at(0), deed.from(1).without(adverbs)
	theCommand := verb.is("the a an any") && deed.hasCode() && deed.has(commandNouns+" system global bare")
	things, place := object.cut("in into to")
	switch {
	case verb.is("add include put let") && place.from(1).skip("a any the your version").starts("commit git control"):
		return word{text: "commit"}, things.without("slip get end up")
	case verb.code, theCommand, verb.is(installers + " bare raw destructive dangerous interactive"):
		return word{text: "use"}, deed.without(adverbs)
	case deed.starts("history", "rewrite"):
		return deed[1], deed[:1]
	case verb.aside.hasCode() && !slices.Contains(verb.aside.code(), ".gitignore") && len(object) == 0 && !verb.is("force-push amend rebase"):
		return verb, phrase{{text: "it", aside: verb.aside}}
	}
	return verb, object
}

// joinsTwoDeeds finds "do not open it and fix it later", which forbids neither alone.
func joinsTwoDeeds(deeds phrase) bool {
	first, rest := deeds.cut("and")
	return !first.has(",") && rest.at(1).exactly(verbs) && !rest.at(1).is("commit push force-push") && len(first) > 1
}

// readTail takes from the tail what is no real condition.
func (b *ban) readTail(deeds phrase) {
	if len(b.tail) == 0 && deeds.last().aside.starts(exceptions+" "+conditions) {
		b.tail = deeds.last().aside
	}
	switch {
	case b.tail.starts(exceptions+" before") && asksUser(b.tail):
		b.ask, b.tail = true, nil
	case b.tail.starts("when while during") && b.isGeneral(b.tail[1:], anyWork+" commit push") && !b.tail.has("refactor phase bug"):
		b.tail = nil
	}
}

// shareObject gives the object of the last ban to those before it.
// That is right in "do not commit or print secrets", but not in "do not push or open issues".
func shareObject(bans []ban) {
	last := bans[len(bans)-1]
	ofForge := !last.object.starts("to on") && last.object.upTo(insideOf).has("pr issue branch release tag history comment review state")
	// "Do not commit, push or restart the server unless I ask" is of three deeds, where a ban on files would name some.
	ofFiles := last.object.whole().hasCode() || last.object.upTo(insideOf).last().is(wholeFiles+" secret credential key token data")
	apart := last.ask && !ofFiles && !last.verb.is("commit push stage") && slices.ContainsFunc(bans, func(b ban) bool { return b.verb.is("push") })
	for i, b := range bans[:len(bans)-1] {
		if !ofForge && !apart || last.verb.is("squash merge") && b.verb.is("rebase") || !b.verb.is("commit push force-push amend rebase stash tag") {
			bans[i].object, bans[i].byHand = last.object, last.byHand || b.byHand
		}
	}
}

// untilRemark returns the start of p, up to where a reason or another order begins.
func untilRemark(p phrase) phrase {
	for i, w := range p {
		next := p.from(i + 1).skip("and")
		switch {
		case i == 0:
		case w.is("instead instead-of never even regardless"), p[i:].starts("to", "prevent"),
			w.is("as") && p[:i].has(edits) && next.skip("a normal").starts("source"),
			w.is(", and") && next.starts("never not only always just prefer let see it it's they they're that which as you we there"),
			w.is(",") && next.upTo(joiners+" that which "+conditions).has("is are will may must should"),
			w.is("or") && next.starts("it you the ci your") && next.has("will"),
			w.is(", and") && next.at(0).exactly("use run edit regenerate update") && !next.from(1).has("or") && !p.at(i-1).is(verbs):
			return withoutLastComma(p[:i])
		}
	}
	return p
}

// cutTail parts deeds from the condition or the purpose that follows them.
func (p phrase) cutTail() (deeds, tail phrase) {
	for i, w := range p {
		purpose := w.is("to") && p.at(i+1).exactly(verbs+" "+purposes) && i > 0 &&
			!p.at(i-1).is("attempt try push commit")
		if w.is(conditions+" before outside alone") || purpose || p[i:].starts("by", "default") || p[i:].starts("as", "part") ||
			w.is("just only solely merely") && i > 1 {
			return withoutLastComma(p[:i]), p[i:]
		}
	}
	return p, nil
}

// splitDeeds cuts a list before each verb.
func splitDeeds(p phrase) (deeds []phrase) {
	start := 0
	nouns := p.skip(adverbs).at(0).ending == "s" // as in "tags and commits need approval"
	for i, w := range p {
		next := p.from(i + 1).skip(adverbs)
		isVerb := next.starts(verbs) && (next[0].ending == p.skip(adverbs).at(0).ending || next[0].ending == "ing" || nouns)
		noObjectYet := len(p[start:i].without(adverbs+" "+joiners)) == 1 && !p.at(i-1).code && !p.at(i-1).is(installers)
		isNoun := next.starts("build log lint release output format comment tag patch access store work", "artifact output file directory note token")
		if w.is(joiners) && i > start && (isVerb && !isNoun || noObjectYet) && !next.starts(joiners) {
			deeds, start = append(deeds, withoutLastComma(p[start:i])), i+1
		}
	}
	return append(deeds, p[start:])
}
