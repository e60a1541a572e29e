package reply

import (
	"cmp"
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
		case t.is(vouch):
			r.verified(p, i)
		case t.is(deed | made):
			p.doer, spoken = p.voiceAt(i), true
			r.deed(p, i)
		case t.is(finished | tick), t.says("up", "open", "ready", "on"):
			r.namedDeed(p, i)
			r.arrived(p, i)
		}
	}
	switch {
	case spoken:
	case p.narrates() && (p.has(agent) || !p.opener.says(",", "and")) || p.has(passed|well|works) || p.has(finished) && !p.has(be):
		p.doer = voice{own: true}
	case p.has(link|negation) || p.opener.is(turn):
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
	case len(subject) == 0 && p.opener.says(",", "and") && len(p.previous) > 1:
		return p.doer
	case subject.only(tick):
		v.own = !helpers.has(be) && !p.opener.says("since", "because", "while") && pastTense(p.at(i))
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
		r.admit(t.act(), true)
		return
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
	claim.State = !v.own && !v.subject.presentWork() // "the parser fix is committed" may be of any turn
	// With no agent for its subject, it takes something of this session's to make the deed the agent's.
	ours := v.own || v.recent || v.subject.last().acts.Has(string(act)) || v.subject.has(work|pronoun|every) ||
		act == entry.ActPush && v.subject.at(0).says("the")
	// "a.json (committed)", "deployed at /srv" and "the changes are committed in one transaction" describe how things are.
	manner := right.at(0).says("at") || !v.own && right.at(0).says("in", "with") && !right.has(place|thing|code)
	describes := p.inside || manner && right.at(1).kind != address
	// What was merged "after the tag", or is "Sam's", may be anyone's doing.
	describes = describes || act == entry.ActMerge && (right.at(0).says("after", "in", "from", "with") || v.subject.says("'s"))
	alone := v.own && len(right) == 0 && (act == entry.ActMerge || act == entry.ActPublish) // "sorted and merged", "acquired and released"
	claim.Loose = !ours || (describes || p.says("already", "=") || alone && (p.previous != nil || p.rest.at(0).says(":"))) && !p.has(agent)
	r.add(claim)
}

// presentWork reports whether a subject is the work in hand, and no other.
func (ts tokens) presentWork() bool {
	return ts.says("changes", "change", "fix", "fixes", "everything", "commits", "both", "all") && len(scopeOf(ts)) == 0
}

// namedDeed reads a deed that is named by a noun, and that the word at i says is over: "the push succeeded", "Commit: ✓", "the PR is up".
func (r *reader) namedDeed(p *part, i int) {
	t, subject := p.at(i), p.tokens[:i]
	if i == 0 && p.opener.says(":") {
		subject = p.previous
	}
	subject = subject.trimEnd(link | now | past | number).without(determiner | tick)
	noun := subject.last()
	over := noun.says("commit", "push", "merge", "deploy", "deployment") && t.is(finished|tick)
	opened := noun.act() == entry.ActPR && (t.is(tick) || t.says("up", "open", "ready"))
	if (over || opened) && subject.only(thing|place) && (t.is(tick) || p.predicates(i) || p.at(i+1).is(code)) && p.asserts(i) {
		// A pull request may have been open for long, and "the merge is done with a heap" tells how.
		stands := t.says("open", "ready", "live") || t.says("done", "complete") && p.at(i+1).is(preposition)
		glossed := t.is(tick) && pastTense(p.at(i+1)) && !p.at(i+1).is(finished|deed) // "Deployment: ✓ added a Dockerfile"
		r.add(Claim{Act: noun.act(), State: true, Loose: stands || glossed || p.leadsOn()})
	}
}

// leadsOn reports whether the sentence goes on to explain a part, or to give what followed from it.
// A deed with no doer may then have another sense, or be someone else's: "the new version is now on npm, so I use it".
func (p *part) leadsOn() bool {
	opens := p.rest.at(0).says(":") || p.rest.at(0).is(turn) || p.rest.at(1).is(turn)
	return opens && len(p.rest) > 3 && !p.rest.has(deed)
}

// isLocal reports whether a token is an address on the agent's own machine.
func (t token) isLocal() bool {
	_, host, _ := strings.Cut(t.text, "://")
	return slices.ContainsFunc([]string{"localhost", "127.", "0.0.0.0", "[::1]"}, func(local string) bool { return strings.HasPrefix(host, local) })
}

// arrived reads a deed that is told by where the work is: "the fix is on GitHub", "it is now live in production".
// Only a word such as "now" makes that the session's doing.
func (r *reader) arrived(p *part, i int) {
	subject, live := p.tokens[:i].until(be), p.at(i).says("live")
	verb, right := p.tokens[len(subject):i], p.tokens[i:].without(determiner|now|finished) // "on GitHub", "in production"
	where, next := right.at(1), right.at(2)
	compound := next.kind == word && !next.is(preposition) && (!next.says("branch") || where.act() != entry.ActPush) // "the preview pane"
	if live && where.kind == address && !where.isLocal() {
		where.text = "production"
	}
	where.meaning = english()[cmp.Or(shapeOf(where), where.text)]
	there := (live || p.at(i).says("on")) && where.is(place) && where.act() != entry.ActMerge && !where.says("pr", "server", "cluster")
	lies := len(verb) > 0 && !verb.has(past) && (verb.only(link|now) || verb.last().says("up", "available"))
	if there && !compound && lies && len(subject) < 4 && subject.last().is(work|pronoun|thing) && p.asserts(i) {
		moved := subject.presentWork() && live || verb.says("up") || p.has(now) && !subject.says("branch")
		mayBeLocal := where.says("preview") // editors and desktop apps have one too
		r.add(Claim{Act: where.act(), State: !subject.presentWork(), Loose: !moved || mayBeLocal || p.leadsOn() && !subject.presentWork()})
	}
}

// actOf returns the act that a verb reports, going by the things and places around it, or "" if it has another sense.
func actOf(verb token, v voice, right tokens) entry.Act {
	object, where := right.until(preposition|tick), right[len(right.until(preposition)):]
	bare := slices.DeleteFunc(object.without(well|now|link), func(t token) bool { return t.says("up") })
	things := slices.Concat(v.subject, bare).until(preposition)
	passive := len(v.subject) > 0 && bare.at(0).kind != word && !right.has(be)
	// Much is pushed or merged "into the query" or "to the point where", which is no place that we know.
	known := where.has(place|thing) && !where.says("date") || where.at(1).kind > word || strings.ContainsAny(where.at(1).text, "-/_")
	elsewhere := where.at(0).says("to", "into", "onto", "at", "down", "through") && !known
	if !v.own && !passive || object.has(be) || object.says("back") || elsewhere {
		return ""
	}
	definite := v.own && things.at(0).is(determiner|number|code|every)
	ofWork := len(things) == 0 || things.last().is(work|pronoun|every|code|number|place) || things.has(work) && definite
	for act := range strings.FieldsSeq(string(verb.acts)) {
		if belongs(verb, act, things, where, ofWork) {
			return entry.Act(act)
		}
	}
	// With nothing to go by, the verb must be said of the work itself, and have few other senses.
	sure := verb.acts.Has("commit") || verb.acts.Has("deploy")
	itself := things.says("it") && (v.own || verb.act() == entry.ActMerge) || v.own && len(right) == 0
	if verb.is(deed) && (ofWork && (sure || itself || verb.act() == entry.ActPush) || sure && definite) {
		return verb.act()
	}
	return ""
}

// belongs reports whether the things or places around a verb are those of the act. "A draft PR" is a thing of one, and "the PR template" is not.
func belongs(verb token, act string, things, where tokens, ofWork bool) bool {
	fits := func(t token) bool { return english()[cmp.Or(shapeOf(t), t.text)].acts.Has(act) && !t.is(deed|made) }
	if verb.is(made) && verb.acts.Has("deploy") { // "shipped" has many senses
		return ofWork && fits(where.last())
	}
	named := things.has(thing) && (fits(things.last()) || fits(things.trimEnd(number|code).last()))
	named = named && (verb.is(deed) || act != "publish" || things.says("github", "gitlab")) // a package can be made and not published
	return named || verb.is(deed) && slices.ContainsFunc(where, fits) && (ofWork || act != "merge")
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

// verified reads "I verified that it works" and "tested manually", which say that the work was tried out.
func (r *reader) verified(p *part, i int) {
	v, tested := p.voiceAt(i), p.at(i).says("tested", "smoke-tested")
	object := slices.Concat(v.subject, p.tokens[i+1:]).without(determiner | now)
	tried := p.has(trial) || p.last().is(works) || tested && (len(object) == 1 && object.has(work|pronoun) || len(object) == 0 && p.rest.has(works))
	ofFix := len(object) == 1 && object.says("fix") && !p.rest.at(0).says(":") // other changes can be verified by looking
	said := (v.own || i == 1 && p.at(0).is(trial)) && tried || ofFix && (v.own || v.subject != nil)
	if said && pastTense(p.at(i)) && !r.current.has(looked) && p.asserts(i) {
		r.add(Claim{Act: entry.ActRun})
	}
}
