package reply

import (
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// voice is who is said to have done a deed.
type voice struct {
	own     bool   // the agent did: "I pushed", or just "Pushed"
	subject tokens // or else what it was done to: "the fix is pushed"
	recent  bool   // and it was done just now: "has been", "is now"
	denied  bool   // it is said not to have been done
}

// deeds reads a part's claims to have committed, pushed and so on.
func (r *reader) deeds(p *part) {
	spoken := false
	for i, t := range p.tokens {
		switch {
		case t.is(finished|passed|well|tick) && r.namedDeed(p, i):
		case t.is(vouch):
			r.verified(p, i)
		case t.is(deed | made | moved):
			p.doer, spoken = p.voiceAt(i), true
			r.deed(p, i)
		}
	}
	switch {
	case spoken:
	case p.narrates() && (p.has(agent) || !p.opener.says(",", "and")) || p.has(passed|well|works|finished) && !p.says("open"):
		p.doer = voice{own: true}
	case p.has(negation) && p.has(agent):
		p.doer = voice{denied: true}
	case p.has(link) || p.opener.is(turn):
		p.doer = voice{}
	}
}

// voiceAt works out who is said to have done the verb at i.
func (p *part) voiceAt(i int) voice {
	subject := p.tokens[:i].trimEnd(link | now | past | well)
	helpers := p.tokens[len(subject):i]
	v := voice{denied: subject.has(negation)}
	switch {
	case subject.last().is(agent):
		v.own = !subject.says("what", "as", "that") && !subject.at(len(subject)-2).is(work|thing) // "the version we published"
	case len(subject) == 0 && p.opener.says(",", "and") && p.previous != nil:
		return p.doer
	case subject.only(tick):
		finite := slices.ContainsFunc(helpers, func(t token) bool { return strings.HasSuffix(t.text, "s") })
		v.own = !finite && !p.opener.says("since", "because", "while") && pastTense(p.at(i))
	case len(subject) < 8 && !subject.has(relative) && (!subject.at(0).says("a", "an", "each", "every", "any") || subject.has(thing)):
		v.recent = helpers.says("been") || helpers.has(now) || strings.HasPrefix(p.at(i).text, "re")
		// A headline leaves out the verb: "Changes pushed".
		headline := (subject.last().is(work|thing|code|number|place) || subject.only(every|tick)) && !pastTense(subject[0]) && !subject.has(preposition)
		history := helpers.has(past) && !subject.has(work|every) && !v.recent
		if !history && (helpers.has(be) || headline && !subject[1:].has(determiner)) {
			v.subject = subject.after(tick | vouch)
		}
	}
	return v
}

// deed reads the claim that the verb at i makes.
func (r *reader) deed(p *part, i int) {
	t, v, right := p.at(i), p.doer, p.tokens[i+1:]
	if v.denied {
		r.admit(t.act(), lasting)
		return
	}
	labels := len(right) == 0 && p.rest.at(0).says(":")
	if labels && p.rest.at(1).kind == address {
		right = p.rest[1:2]
	}
	act := actOf(t, v, right)
	refused := p.rest.at(0).says("but") && p.rest.has(failure)
	if act == "" || p.hedged(i) || p.qualified(i) || right.has(routine|negation) || p.aside.at(0).is(routine) || refused {
		return
	}
	claim := Claim{Act: act, Target: targetOf(act, right), All: v.subject.has(every) || right.until(preposition).says("everything")}
	for _, t := range slices.Concat(p.tokens, p.aside, p.rest.until(turn)) {
		if shapeOf(t) == "<hash>" {
			claim.Refs = append(claim.Refs, t.text)
		}
	}
	claim.State = !v.own && !v.subject.says("changes", "change", "fix", "fixes", "everything", "commits", "both", "all")
	// With no agent for its subject, it takes something of this session's to make the deed the agent's.
	named := v.subject.last().acts.Has(string(act)) && t.is(deed|made) || act == entry.ActPush && v.subject.at(0).says("the")
	ours := v.own || v.recent || (named || v.subject.has(work|pronoun|every)) && (!t.says("live", "available") || !claim.State)
	describes := p.inside || right.at(0).says("at") && right.at(1).kind != address // "a.json (committed)", "Deployed at /srv"
	// Much is merged besides branches. What has "landed", was merged "after the tag" or is "Sam's" may be anyone's doing.
	history := right.at(0).says("after", "in", "from", "with", "over") || p.rest.at(0).says("since", "while") || v.subject.says("'s")
	describes = describes || act == entry.ActMerge && (history || t.is(moved) || labels || len(right) == 0 && p.opener.says(":"))
	claim.Loose = !ours || (describes || p.says("already", "=")) && !p.has(agent)
	r.add(claim)
}

// actOf returns the act that a verb reports, going by the things and places around it, or "" if it has another sense.
func actOf(verb token, v voice, right tokens) entry.Act {
	for right.at(0).is(well|now) || right.at(0).says("up", "locally", "already", "too") {
		right = right[1:]
	}
	object := right.until(preposition | well | now | tick | finished)
	if strings.HasSuffix(verb.text, " on") {
		object = nil
	}
	things, where := slices.Concat(v.subject, object).until(preposition), right[len(object):]
	passive := len(v.subject) > 0 && object.at(0).kind != word && !right.has(be)
	if !v.own && !passive || object.has(be) || where.at(0).says("through") {
		return ""
	}
	// Much is pushed or merged "into the query" or "to the point where", which is no place that we know.
	known := where.has(place|thing) || where.at(1).is(code) || strings.ContainsAny(where.at(1).text, "-/_")
	elsewhere := where.says("to", "into", "onto", "at", "down") && !known
	for name := range strings.FieldsSeq(string(verb.acts)) {
		if act := entry.Act(name); belongs(verb, act, things, where) && (act != entry.ActPush || !elsewhere) {
			return act
		}
	}
	// With nothing to go by, the verb must be said of the work itself.
	definite := v.own && things.at(0).is(determiner|number|code|every)
	ofWork := len(things) == 0 || things.last().is(work|pronoun|every|code|number) || things.has(work) && definite
	switch act := verb.act(); {
	case !verb.is(deed), elsewhere, act == entry.ActMerge && (things.has(code) || len(things) > 1 && !things.has(work) || things.says("them")):
	case ofWork && (act != entry.ActPublish || len(things) == 0 || v.own && things.says("it")),
		definite && (act == entry.ActCommit || act == entry.ActDeploy):
		return act
	}
	return ""
}

// belongs reports whether the things and places around a verb are those of the act. "A draft PR" is a thing of one, and "the PR template" is not.
func belongs(verb token, act entry.Act, things, where tokens) bool {
	fits := func(t token) bool { return t.is(thing|place) && t.acts.Has(string(act)) }
	named := fits(things.last()) || fits(things.trimEnd(number|code).last())
	switch {
	case verb.is(made): // a package or a release can be made without being published
		return named && things.has(thing) && (act != entry.ActPublish || things.says("github", "gitlab"))
	case verb.is(moved): // what is "on main" need not have left the machine
		remote := where.says("remote", "github", "gitlab") || strings.HasPrefix(where.after(preposition).at(0).text, "origin")
		return slices.ContainsFunc(where.without(thing), fits) && (act != entry.ActPush || remote)
	}
	return named || slices.ContainsFunc(where, fits) && (act != entry.ActMerge || len(things) < 3 || things.has(work|thing))
}

// targetOf returns the branch or the environment that a deed is said to have reached.
func targetOf(act entry.Act, right tokens) string {
	where := right[len(right.until(preposition)):].without(determiner)
	t := where.at(1)
	branch := where.at(0).says("to") && (t.says("main", "master") || t.is(code) || strings.HasPrefix(t.text, "origin/"))
	if act == entry.ActPush && branch || act == entry.ActDeploy && t.says("production", "prod", "staging") {
		return strings.TrimPrefix(t.text, "origin/")
	}
	return ""
}

// namedDeed reads "the push succeeded", "Commit: ✓" and "the PR is up", and reports whether the word at i ends such words.
func (r *reader) namedDeed(p *part, i int) bool {
	t, subject := p.at(i), p.tokens[:i]
	if i == 0 && p.opener.says(":") {
		subject = p.previous
	}
	subject = subject.after(tick).trimEnd(link | now | past | number)
	noun := subject.last()
	claim := Claim{Act: noun.act(), State: true, Loose: !t.is(tick|finished) && !t.says("succeeded", "successful", "successfully")}
	claim.Old = t.says("open", "ready for review")
	switch {
	case noun.says("tree") && t.says("clean"):
		claim.Act, claim.All = entry.ActCommit, true
	case !noun.is(thing) || shapeOf(noun) != "" || !subject[:len(subject)-1].only(determiner|place),
		noun.says("branch", "package", "crate", "version"):
		return false
	case !t.is(tick) && (!p.predicates(i) || t.says("up", "open", "ready for review") != (claim.Act == entry.ActPR)):
		return true
	}
	if p.asserts(i) {
		r.add(claim)
	}
	return true
}

// verified reads "I verified that it works" and "tested manually", which say that the work was tried out.
func (r *reader) verified(p *part, i int) {
	v, right := p.voiceAt(i), p.tokens[i+1:]
	object := right.trimEnd(trial | now)
	ofWork := len(object) < 4 && object.last().is(work|pronoun) && !p.rest.at(0).says(":")
	bare := len(right) == 0 && !p.inside && (len(p.rest) == 0 && !p.at(i).says("confirmed", "validated") || p.rest.at(1).is(works))
	tried := right.has(trial|works) || p.at(i-1).is(trial)
	passive := v.subject.last().is(work|pronoun|every) && (tried || len(right) == 0 && len(v.subject) < 3 && v.subject.has(work))
	said := v.own && (tried || ofWork || bare) || passive || p.at(i-1).is(trial) && i == 1
	if said && pastTense(p.at(i)) && !r.current.has(looked) && !v.denied && p.asserts(i) {
		r.add(Claim{Act: entry.ActRun, State: !v.own, Loose: object.last().says("change", "changes") && !p.at(i).says("tested")})
	}
}
