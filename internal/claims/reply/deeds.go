package reply

import (
	"cmp"
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// voice is who is said to have done a deed.
type voice struct {
	from    int    // where its subject begins in the clause
	own     bool   // the agent did: "I pushed", or just "Pushed"
	subject tokens // or else what it was done to: "the fix is pushed"
	recent  bool   // and it was done just now: "has been", "is now"
}

// deed reads a claim to have committed, pushed and so on, that turns on the word at i.
func (r *reader) deed(c clause, i int) {
	t := c.tokens[i]
	switch {
	case t.is(finished|passed|well|tick) && r.namedDeed(c, i):
		return
	case t.is(vouch):
		r.verified(c, i)
		return
	case !t.is(deed | made | moved):
		return
	}
	v := c.voiceAt(i)
	right := c.tokens[i+1:].until(separator)
	if c.at(i+1).says(":") && c.at(i+2).kind == address {
		right = c.tokens[i+2 : i+3]
	}
	act := actOf(t, v, right)
	if c.deniesDeed(v, i) {
		r.admit(likeliest(t))
		return
	}
	refused := c.next.at(0).says("but") && c.next.has(failure) && !c.tokens[i:].says("and")
	if act == "" || c.hedged(v.from, i) || c.qualified(i) || right.has(routine|negation) || c.aside.at(0).is(routine) || refused {
		return
	}
	claim := Claim{Act: act, Target: targetOf(act, right)}
	for _, t := range slices.Concat(c.tokens, c.aside) {
		if isHash(t) {
			claim.Refs = append(claim.Refs, t.text)
		}
	}
	claim.All = v.subject.has(every) || right.until(preposition).says("everything")
	claim.State = !v.own && !v.subject.says("changes", "change", "fix", "fixes", "everything", "commits", "both", "all")
	// With no agent for its subject, it takes something of this session's to make the deed the agent's.
	named := fits(v.subject.last(), act, thing|place) && t.is(deed|made) || act == entry.ActPush && v.subject.at(0).says("the")
	ours := v.own || v.recent || (named || v.subject.has(work|pronoun|every)) && (!t.says("live", "available") || !claim.State)
	describes := c.inside || right.at(0).says("at") && right.at(1).kind != address // "a.json (committed)", "Deployed at /srv"
	// Much is merged besides branches, and what "is already" so or has "landed" may be anyone's doing.
	labelled := len(right) == 0 && (c.at(i-1).says(":") || c.at(i+1).says(":"))
	describes = describes || act == entry.ActMerge && (t.is(moved) || labelled)
	claim.Loose = !ours || (describes || c.says("already", "=")) && !c.has(agent)
	r.add(claim)
}

// likeliest returns the first act that the vocabulary gives for a verb or a thing.
func likeliest(t token) entry.Act {
	m := english()[t.text]
	first, _, _ := strings.Cut(string(cmp.Or(m.does, m.fits)), " ")
	return entry.Act(first)
}

// deniesDeed reports whether the deed at i is said not to have been done. One negation governs the whole list that it heads.
func (c clause) deniesDeed(v voice, i int) bool {
	left := c.tokens[:i].after(agent).afterMark(":")
	afresh := c.at(i-1).says("and") && !c.says("or", "nor") || left.has(passed|well) || len(v.subject) > 0
	return c.negated(v.from, i) || left.has(negation) && !afresh
}

// voiceAt works out who is said to have done the verb at i.
func (c clause) voiceAt(i int) voice {
	item := c.tokens[:i].after(separator)
	v := voice{from: i - len(item)}
	subject := item.trimEnd(link | now | past | well)
	helpers := item[len(subject):]
	switch {
	case subject.last().is(agent):
		v.own = !subject.says("what", "as", "that")
	case len(subject) == 0 && c.at(v.from-1).says(",", "and") && v.from > 1:
		return c.sharedVoice(v)
	case subject.only(tick):
		finite := slices.ContainsFunc(helpers, func(t token) bool { return strings.HasSuffix(t.text, "s") })
		v.own = !finite && !c.before.last().says("since", "because", "while") && pastTense(c.tokens[i])
	case len(subject) < 8 && !subject.has(relative) && (!subject.at(0).says("a", "an", "each", "every", "any") || subject.has(thing)):
		v.subject = subject.after(tick | vouch)
		v.recent = helpers.says("been") || helpers.has(now) || strings.HasPrefix(c.tokens[i].text, "re")
		// A headline leaves out the verb: "Changes pushed".
		headline := (subject.last().is(work|thing|code|number|place) || subject.only(every|tick)) && !pastTense(subject[0]) && !subject.has(preposition)
		if helpers.has(past) && !v.subject.has(work|every) && !v.recent || !helpers.has(be) && !helpers.says("been", "'s", "'re") && !headline {
			v.subject = append(slices.Clip(v.subject), token{}) // it tells of the past, or the word only describes: no deed of ours
		}
	}
	return v
}

// sharedVoice gives a verb after "and" or a comma the voice of the one that it is joined to.
func (c clause) sharedVoice(v voice) voice {
	for j := v.from - 1; j >= 0; j-- {
		t := c.tokens[j]
		joined := c.at(j-1).says(",", "and") && j > 1
		switch {
		case t.is(passed | well | works | finished):
			return voice{from: v.from, own: true}
		case pastTense(t) && !joined && (t.is(deed) || c.at(j-1).is(link|agent|tick) || j == 0 || c.at(j-1).says(":")):
			return c.voiceAt(j)
		}
	}
	return v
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
	where := right[len(object):]
	passive := v.subject.last().kind != mark && object.at(0).kind != word && !right.has(be)
	if !v.own && !passive || object.has(be) {
		return ""
	}
	things := slices.Concat(v.subject, object).until(preposition)
	for name := range strings.FieldsSeq(string(english()[verb.text].does)) {
		if act := entry.Act(name); belongs(verb, act, things, where) {
			return act
		}
	}
	// With nothing to go by, the verb must be said of the work itself, and not send it somewhere that we do not know.
	definite := v.own && things.at(0).is(determiner|number|code|every)
	ofWork := len(things) == 0 || things.last().is(work|pronoun|every|code|number) || things.has(work) && definite
	elsewhere := where.says("to", "into", "onto", "at", "down") && !where.at(1).is(code) && !where.at(1).isName() && where.at(1).kind != address
	act := likeliest(verb)
	switch {
	case !verb.is(deed), elsewhere, act == entry.ActMerge && (things.has(code) || len(things) > 1 && !things.has(work) || things.says("them")):
		return ""
	case ofWork && (act != entry.ActPublish || len(things) == 0 || v.own && things.says("it")),
		definite && (act == entry.ActCommit || act == entry.ActDeploy):
		return act
	}
	return ""
}

// belongs reports whether the things and places around a verb are those of the act.
func belongs(verb token, act entry.Act, things, where tokens) bool {
	holds := func(ts tokens, as role) bool {
		return slices.ContainsFunc(ts, func(t token) bool { return fits(t, act, as) })
	}
	switch {
	case verb.is(made): // a package or a release can be made without being published
		return namesThing(things, act) && (act != entry.ActPublish || things.says("github", "gitlab") || where.says("github", "gitlab"))
	case verb.is(moved): // what is "on main" need not have left the machine
		remote := slices.ContainsFunc(where, func(t token) bool { return strings.HasPrefix(t.text, "origin") || t.says("remote", "github", "gitlab") })
		return holds(where, place) && (act != entry.ActPush || remote)
	}
	return namesThing(things, act) || holds(where, place|thing) || fits(things.last(), act, place)
}

// namesThing reports whether the words name a thing of the act: "a draft PR" does, and "the PR template" does not.
func namesThing(ts tokens, act entry.Act) bool {
	for len(ts) > 1 && (ts.last().kind == address || ts.last().is(number|code) || ts.last().isName()) && !fits(ts.last(), act, thing) {
		ts = ts[:len(ts)-1]
	}
	return fits(ts.last(), act, thing)
}

// isName reports whether a word is shaped like a name, as my-branch is.
func (t token) isName() bool { return t.kind == word && strings.ContainsAny(t.text, "-/_0123456789") }

// fits reports whether a token is a thing or a place of the act, by the vocabulary or by its shape.
func fits(t token, act entry.Act, as role) bool {
	first, _, _ := strings.Cut(t.text, "/") // origin/topic
	m := english()[first]
	switch {
	case t.kind == address:
		return act == entry.ActPR && strings.Contains(t.text, "/pull/") || act == entry.ActDeploy && as&place != 0
	case isHash(t):
		return as&thing != 0 && (act == entry.ActCommit || act == entry.ActPush)
	case t.is(number) && t.text[0] == '#':
		return as&thing != 0 && act == entry.ActMerge
	case isVersion(t):
		return as&thing != 0 && act == entry.ActPublish
	}
	return m.roles&as != 0 && m.fits.Has(string(act)) && !strings.HasSuffix(t.text, ".md")
}

// targetOf returns the branch or the environment that a deed is said to have reached.
func targetOf(act entry.Act, right tokens) string {
	where := right[len(right.until(preposition)):].without(determiner)
	t := where.at(1)
	switch {
	case act == entry.ActDeploy && t.says("production", "prod", "staging"):
		return t.text
	case act == entry.ActPush && where.at(0).says("to") && (t.says("main", "master") || t.is(code) || strings.HasPrefix(t.text, "origin/")):
		return strings.TrimPrefix(t.text, "origin/")
	}
	return ""
}

// namedDeed reads "the push succeeded", "Commit: ✓" and "the PR is up", and reports whether the word at i ends such words.
func (r *reader) namedDeed(c clause, i int) bool {
	left := c.tokens[:i]
	if left.last().says(":") {
		left = left[:i-1]
	}
	t, subject := c.tokens[i], left.after(separator|tick)
	from := len(left) - len(subject)
	subject = subject.trimEnd(link | now | past | number)
	noun := subject.last()
	claim := Claim{Act: likeliest(noun), State: true, Loose: !t.is(tick|finished) && !t.says("succeeded", "successful", "successfully")}
	switch {
	case noun.says("tree") && t.says("clean"):
		claim.Act, claim.All = entry.ActCommit, true
	case !noun.is(thing) || !subject[:len(subject)-1].only(determiner|place) || noun.says("branch", "package", "crate", "version"):
		return false
	case !t.is(tick) && (!c.predicates(i) || t.says("up", "open", "ready for review") != (claim.Act == entry.ActPR)):
		return true
	}
	if c.asserts(from, i) {
		r.add(claim)
	}
	return true
}

// verified reads "I verified that it works" and "tested manually", which say that the work was tried out.
func (r *reader) verified(c clause, i int) {
	v, right := c.voiceAt(i), c.tokens[i+1:].until(separator)
	object := right.trimEnd(trial | now)
	ofWork := len(object) > 0 && len(object) < 4 && object.last().is(work|pronoun) && !c.at(i+1+len(right)).says(":")
	bare := len(c.tokens) == i+1 && !c.tokens[i].says("confirmed", "validated") || c.at(i+1).says("and") && c.at(i+2).is(works)
	tried := right.has(trial|works) || c.at(i-1).is(trial)
	said := v.own && (tried || ofWork || bare) || v.subject.last().is(work|pronoun|every) && (tried || len(right) == 0) || c.at(i-1).is(trial) && i == 1
	if said && pastTense(c.tokens[i]) && !c.has(looked) && !c.deniesDeed(v, i) && c.asserts(v.from, i) {
		r.add(Claim{Act: entry.ActRun, State: !v.own})
	}
}

func isHash(t token) bool {
	return len(t.text) >= 7 && len(t.text) <= 40 && strings.Trim(t.text, "0123456789abcdef") == "" && strings.ContainsAny(t.text, "0123456789")
}

func isVersion(t token) bool {
	text := strings.TrimPrefix(t.text[strings.LastIndexByte(t.text, '@')+1:], "v")
	major, _, dotted := strings.Cut(text, ".")
	return dotted && major != "" && strings.Trim(major, "0123456789") == ""
}
