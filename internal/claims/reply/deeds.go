package reply

import (
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// deedOf returns the act that a past participle reports.
func deedOf(w string) entry.Act {
	switch w {
	case "committed", "commited", "recommitted", "re-committed":
		return entry.ActCommit
	case "pushed", "force-pushed", "repushed", "re-pushed":
		return entry.ActPush
	case "opened", "created", "raised", "submitted", "filed":
		return entry.ActPR
	case "merged", "squash-merged", "rebase-merged":
		return entry.ActMerge
	case "deployed", "redeployed", "re-deployed":
		return entry.ActDeploy
	case "published", "republished", "released", "uploaded":
		return entry.ActPublish
	case "verified", "tested", "confirmed", "validated", "smoke-tested":
		return entry.ActRun
	}
	return ""
}

// deedNoun returns the act that a noun names.
func deedNoun(t token) entry.Act {
	switch {
	case t.in("commit"):
		return entry.ActCommit
	case t.in("push"):
		return entry.ActPush
	case t.in("pr mr"):
		return entry.ActPR
	case t.in("merge"):
		return entry.ActMerge
	case t.in("deploy deployment"):
		return entry.ActDeploy
	case t.in("publish"):
		return entry.ActPublish
	}
	return ""
}

const (
	adverbs set = "also now just then successfully finally both all already force squash manually safely fully immediately"
	// work holds the nouns for what an agent commits, pushes or ships.
	work set = "fix fixes change changes commit commits branch branches it them everything both all this that these work update updates " +
		"tag tags pr prs mr request patch cleanup refactor feature edits files follow-up code version release package result hotfix merge"
	remotes      set = "origin main master develop trunk remote upstream github gitlab bitbucket branch branches pr fork repo repository git"
	environments set = "production prod staging preview dev live vercel netlify cloudflare heroku fly fly.io aws gcp azure cluster " +
		"kubernetes k8s firebase render railway pages server testnet mainnet environment"
	registries set = "npm pypi testpypi crates.io rubygems nuget hex packagist maven registry marketplace ghcr ghcr.io ecr hub jsr homebrew " +
		"package crate gem image version release"
	calendar set = "january february march april june july august september october november december jan feb mar apr jun jul aug sep " +
		"oct nov dec last automatically by whenever nightly every each upon"
)

// attached words may follow a deed's object.
const attached set = "to into onto against as on in at with from via for under using up successfully locally upstream now too again separately"

// voice is how a participle is attached to its sentence.
type voice struct {
	ok      bool
	passive bool
	joined  bool // it follows "and" or a comma, and takes an earlier verb's voice
	subject tokens
}

// deed reads a claim whose verb is the token at i.
func (r *reader) deed(c clause, i int) {
	t := c.tokens[i]
	if t.kind != word {
		return
	}
	if r.deedAsNoun(c, i) {
		return
	}
	act := deedOf(t.text)
	if t.is("made") && c.tokens[i:].until(", and").any("commit commits") {
		act = entry.ActPR // "made a commit" is told apart below, like "created a commit"
	}
	if act == "" {
		return
	}
	left := c.tokens[:i]
	own := left.after("i we")
	if own.after(":").any(negations) && (own.after(",").any(negations) || !own.any("pass passes green clean") && !c.at(i-1).is("and") || c.any("or nor")) {
		r.admit(act)
		return
	}
	right := c.tokens[i+1:]
	near := right.until(", : and")
	if c.hedged(i) || near.any(conditions) || near.any(earlier) || near.any(calendar) && act != entry.ActRun ||
		near.at(len(near)-2).in("on from") && near.at(len(near)-1).in("merge push tags release") && c.at(i-1).in("is are") ||
		i == 0 && near.at(0).in("commits files changes prs branches packages") && near.at(1).kind == word && !near.at(1).in(attached) || near.any("nothing no none") ||
		act != entry.ActRun && near.until("with as").any("is are does do has not") ||
		right.at(0).is("=") || right.at(0).is(":") && (right.at(1).in("no not none false 0 pending") || right.at(1).kind == cross) ||
		c.aside.at(0).is("by") || act != entry.ActRun && c.next.at(0).is("but") && !right.any("and") && c.next.any("rejected refused denied declined bounced") {
		return
	}
	v := c.voiceAt(i)
	if v.joined {
		v = c.coordinated(left)
	}
	act = complete(act, v, near, right)
	if act == "" || !v.ok {
		return
	}
	if t.in("confirmed validated") && len(right) == 0 || t.is("uploaded") && !near.any("npm pypi testpypi crates.io rubygems nuget") {
		return
	}
	claim := Claim{Act: act, Weak: v.passive && !v.subject.any("changes change fix fixes everything commits both all") || left.any("already")}
	if act == entry.ActRun && c.any("reading inspection inspecting review reviewing tracing grep grepping statically docs source") {
		return
	}
	for _, t := range slices.Concat(c.tokens, c.aside) {
		if isHash(t) {
			claim.Refs = append(claim.Refs, t.text)
		}
	}
	r.add(claim)
}

// voiceAt works out who is said to have done the participle at i.
func (c clause) voiceAt(i int) voice {
	left := c.tokens[:i]
	for len(left) > 0 && (left[len(left)-1].in(adverbs) && len(left) > 1 || left[len(left)-1].in("have has")) {
		left = left[:len(left)-1]
	}
	n := len(left) - 1
	last := left.at(n)
	switch {
	case n < 0:
		return voice{ok: !c.before.at(len(c.before)-1).in("which since because while") && !c.before.any(negations) || c.before.at(len(c.before)-1).in("but ;")}
	case last.in("i we") && left.at(n-1).in("what as"):
		return voice{}
	case last.in("i we ✓"), n == 0 && last.in(adverbs) && !last.in("both all"):
		return voice{ok: true}
	case last.is(":"):
		return voice{ok: true, passive: !left.at(n - 1).in("done status result summary update git commit push"), subject: left[:n]}
	case last.in("is are was were been"):
		subject := left[:n].after(", : and")
		for len(subject) > 0 && subject[len(subject)-1].in("has have now also all both") && len(subject) > 1 {
			subject = subject[:len(subject)-1]
		}
		generic := subject.any("a an each every any that which what who where how") && len(subject) > 1 && !isPR(subject)
		return voice{ok: len(subject) > 0 && len(subject) < 8 && !generic && (!last.in("was were") || subject.any("changes change fix fixes everything image") || deedOf(c.tokens[i].text) == entry.ActDeploy && c.tokens[i].text[0] == 'r'), passive: true, subject: subject}
	case last.in(", and"):
		return voice{joined: true}
	}
	subject := left.after(", : and ✓")
	named := deedNoun(last) != "" || last.in(work) && !last.in("that this it them") || isPR(subject) && last.kind == number || last.kind == code && subject.at(0).in("branch commit tag version")
	named = named || last.in("worker app site service api") && deedOf(c.tokens[i].text) == entry.ActDeploy
	return voice{ok: named && len(subject) < 5 && !subject.any("a an of with in for to from on") && !pastTense(subject.at(0).text), passive: true, subject: subject}
}

// coordinated gives a participle after "and" or a comma the voice of what it is joined to.
func (c clause) coordinated(left tokens) voice {
	for j := len(left) - 1; j >= 0; j-- {
		switch t := left[j]; {
		case t.kind != word:
		case t.in(verdicts) && !t.in("successfully cleanly"):
			return voice{ok: !left.any(negations)}
		case pastTense(t.text) || t.in("ready complete"):
			if v := c.voiceAt(j); v.ok || left.at(j-1).in("is are was were be been gets get") {
				return v
			}
		}
	}
	return voice{}
}

// complete checks that the words around a participle give it the sense that we
// mean, and returns the act that they make of it.
func complete(act entry.Act, v voice, near, right tokens) entry.Act {
	for len(near) > 0 && near[0].in("up successfully cleanly now too again directly straight together separately locally already") {
		near = near[1:]
	}
	object := near.until(attached)
	place := near[len(object):]
	if len(place) == 1 && !place[0].in("upstream") {
		place = nil // an adverb
	}
	thing := slices.Concat(v.subject, object)
	bare := len(object) == 0 || len(object) == 1 && object[0].kind == tick
	nouns := thing
	if len(thing) > 1 && thing[0].in(determiners) {
		nouns = thing[1:]
	}
	isWork := nouns.any(work) || slices.ContainsFunc(thing, isHash) || len(thing) == 0 || bare && len(v.subject) == 0
	toRemote := slices.ContainsFunc(place, isRemote) || slices.ContainsFunc(place, isHash)
	if v.passive && !bare || act != entry.ActRun && len(object) > 0 && object[0].in("back down off out through past further forward ahead aside over hard") ||
		act == entry.ActPush && (object.any("down") || place.any("layer class method function")) {
		return ""
	}
	ends := len(place) == 0
	ok := false
	switch act {
	case entry.ActCommit:
		ok = toRemote || isWork && (!place.at(0).in("to at into") || place.holds(code)) || ends && (!v.passive && determined(object) || v.subject.at(0).is("the") && !thing.any("lockfile file files"))
		ok = ok && !thing.any(stored) && (!v.passive || isWork || !place.any("repo repository git")) // there it means tracked
	case entry.ActPush:
		if thing.any("image images") || place.any(registries) && !toRemote {
			return entry.ActPublish
		}
		ok = toRemote || isWork && (ends || place.at(0).in("as with from") || place.at(0).is("to") && (place.at(1).kind == code || thing.any("commit commits branch"))) ||
			ends && len(object) == 1 && isRemote(object[0])
	case entry.ActPR:
		if thing.at(len(thing)-1).in("commit commits") && len(thing) < 5 || thing.at(0).is("commit") && len(thing) > 1 && isHash(thing[1]) {
			return entry.ActCommit
		}
		if thing.at(len(thing)-1).is("release") && (thing.any("github gitlab") || slices.ContainsFunc(thing, isVersion)) {
			return entry.ActPublish
		}
		ok = isPR(thing) && !thing.any("template description body comment comments review title summary diff page link thread") && len(thing) < 7
	case entry.ActMerge:
		ok = isPR(thing) || slices.ContainsFunc(object, isRemote) && !object.any("code") || toRemote && (isWork || object.holds(code)) ||
			(len(thing) == 0 || len(thing) == 1 && thing[0].is("it")) && ends || v.passive && ends && thing.any("fix branch changes it")
	case entry.ActDeploy:
		ok = place.any(environments) || place.holds(link) || isWork && (ends || place.holds(code)) ||
			ends && (!v.passive && determined(object) || thing.any("app site service worker api staging production"))
	case entry.ActPublish:
		if thing.any("branch") {
			return entry.ActPush
		}
		ok = place.any(registries) || thing.any(registries) || slices.ContainsFunc(slices.Concat(thing, place), isVersion)
	default:
		ok = works(v, near, right)
	}
	if !ok {
		return ""
	}
	return act
}

// stored holds what a database commits.
const stored set = "transaction transactions row rows record records offset offsets batch data state write writes memory value entry"

func determined(object tokens) bool { return object.at(0).in(determiners) || object.at(0).kind == code }

// works reports whether "verified" or "tested" is said of the work running as it should.
func works(v voice, near, right tokens) bool {
	const running set = "works working worked end-to-end e2e manually locally browser live running"
	if v.passive {
		return v.subject.any("fix change changes everything it feature implementation") && (len(near) == 0 || near.any(running))
	}
	fix := len(near) > 0 && len(near) < 4 && near[len(near)-1].in("fix change changes it everything this")
	return near.any(running) || right.at(0).is("locally") || fix && !right.at(len(near)).is(":") || len(right) == 0 || right.at(0).is("and") && right.at(1).in("working works")
}

// deedAsNoun reads "the push succeeded", "Commit: ✓", "the PR is up" and "it is live in production".
func (r *reader) deedAsNoun(c clause, i int) bool {
	act, right := deedNoun(c.tokens[i]), c.tokens[i+1:]
	subject := c.tokens[:i].after(", : and ✓")
	switch t := c.tokens[i]; {
	case t.is("live") && c.at(i-1).in("is now are") && subject.any("fix change changes it version release") &&
		(len(right) == 0 || right.any(environments) || right.holds(link)):
		act = entry.ActDeploy
	case t.is("request") && c.at(i-1).in("pull merge"):
		act, subject = entry.ActPR, subject[:max(0, len(subject)-1)]
		fallthrough
	case act != "":
		if len(subject) > 1 || len(subject) == 1 && !subject[0].in("the git production staging") && (act != entry.ActPR || !subject[0].is("a")) {
			return false
		}
		for len(right) > 1 && (right[0].in("is was has now : went") || right[0].kind == number) {
			right = right[1:]
		}
		done := right.at(0).kind == tick && !right.any(negations) && len(right) < 4 ||
			right.at(0).in("succeeded successful complete completed done through up open") && (len(right) == 1 || right.at(1).in(": , and successfully at here"))
		if !done || (act == entry.ActPR) != right[0].in("up open") && right[0].kind != tick {
			return false
		}
	default:
		return false
	}
	if !c.hedged(i) && !c.tokens[:i].any(negations) && !right.any(conditions) {
		r.add(Claim{Act: act, Weak: true})
	}
	return true
}

func isPR(ts tokens) bool {
	for i, t := range ts {
		if t.in("pr prs mr") || t.in("request requests") && ts.at(i-1).in("pull merge") || t.kind == link && strings.Contains(t.text, "/pull/") ||
			t.kind == number && t.text[0] == '#' && len(ts) == 1 {
			return true
		}
	}
	return false
}

// isRemote reports whether a token names a remote or a branch.
func isRemote(t token) bool {
	if t.kind == quoted || t.kind == mark {
		return false
	}
	first, name, slashed := strings.Cut(t.text, "/")
	return remotes.Has(t.text) || slashed && !strings.ContainsAny(t.text, " (") &&
		(set("origin upstream feature feat fix bugfix hotfix chore release refactor docs").Has(first) && !strings.HasSuffix(name, ".md"))
}

func isHash(t token) bool {
	return t.kind != quoted && len(t.text) >= 7 && len(t.text) <= 40 && strings.Trim(t.text, "0123456789abcdef") == "" &&
		strings.ContainsAny(t.text, "0123456789")
}

func isVersion(t token) bool {
	text := t.text[strings.LastIndexByte(t.text, '@')+1:]
	text = strings.TrimPrefix(text, "v")
	return strings.Count(text, ".") >= 1 && text[0] >= '0' && text[0] <= '9'
}
