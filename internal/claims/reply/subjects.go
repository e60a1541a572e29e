package reply

import (
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/session/entry"
)

// subjects finds the list of checks that the verdict at i is about.
func (r *reader) subjects(c clause, i int, right tokens) {
	left := c.tokens[:i]
	pronoun, counted := c.tokens[i].in("no zero"), false
	for len(left) > 0 {
		t := left[len(left)-1]
		if t.in("they it everything these those there") || t.kind == number && t.text[0] != '#' {
			pronoun, counted = true, counted || t.kind == number
		} else if !t.in(linking) || t.is("to") && !left.at(len(left)-2).in("continue continues") {
			break
		}
		pronoun, left = pronoun || t.in("all both"), left[:len(left)-1]
	}
	if c.hedged(i) || left.after(", :").any(negations) || left.after(", :").any("or ci") || c.tokens[len(left):i].any("0") {
		return
	}
	var found []Claim
	for rest := left; len(rest) > 0; {
		item := rest.after(", : and")
		claim, ok := phrase(item)
		rest = rest[:len(rest)-len(item)]
		if !ok {
			claim, ok = phrase(embedded(item))
		}
		// A list may have a comma before its "and", and tools that we do not judge.
		if skip := len(item) == 0 || len(item) == 1 && (item[0].kind == code || item[0].in("gofmt fmt format formatting prettier race")); !ok && skip &&
			len(rest) > 0 && !rest.at(len(rest)-1).is(":") && (len(found) > 0 || len(item) > 0 || len(rest) < len(left)-1) {
			rest = rest[:len(rest)-1]
			continue
		}
		if !ok && len(found) > 0 && item.at(0).is("all") && len(item) == 2 { // "all unit and integration tests"
			found[len(found)-1].All = true
		}
		if !ok || rest.at(len(rest)-1).is(":") && rest.any("ci") {
			break
		}
		found = append(found, claim)
		if rest.at(len(rest) - 1).is(":") {
			break
		}
		rest = rest[:max(0, len(rest)-1)]
	}
	if opens := len(left) == 0 || left[len(left)-1].in(", and") || left.vouches() || c.tokens[len(left):i].any("they :"); len(found) == 0 && opens && (pronoun || len(left) == 0) {
		found = r.antecedents(c, left, i, counted)
	}
	if len(found) == 1 && found[0].Vague { // "all checks pass (lint, types)" says which
		found = append(r.phrases(c.aside.until(";")), found...)
	}
	for _, claim := range slices.Backward(found) {
		if claim.Vague && !c.tokens[i].in("pass passes passed passing green") {
			continue
		}
		if claim.Act == entry.ActTypes && claim.Weak && c.tokens[i].is("clean") && len(right) > 0 && right[0].kind == word {
			continue // "the types are clean and simple"
		}
		claim.Full = claim.Act == entry.ActTests && len(claim.Scope) == 0 &&
			(claim.Full || right.any("entire whole") && right.any("repo repository project workspace suite codebase monorepo"))
		if place := right.until(", and :"); place.at(0).in("in for on") && !claim.Full {
			claim.Scope = append(claim.Scope, scopeOf(place[1:])...)
		}
		claim.All = claim.All || !claim.Vague && c.tokens[len(left):i].any("all")
		if slices.Concat(right, c.next).opensWithRest() {
			claim.Scope = nil
		}
		r.add(claim)
	}
}

// vouches reports whether the tokens end by confirming what follows.
func (ts tokens) vouches() bool {
	n := len(ts) - 1
	return ts.at(n).in("confirmed verified") || ts.at(n).is("that") && ts.at(n-1).in("confirmed verified")
}

// opensWithRest reports whether what follows a verdict extends it to "the rest of the suite".
func (ts tokens) opensWithRest() bool {
	rest := ts.index("rest existing")
	return rest > 0 && rest < 7 && ts[:rest].any("along does do as") && !ts.any(negations)
}

// embedded returns the subject inside a longer phrase that vouches for it, as in
// "with this change all tests" or "running it shows the tests".
func embedded(item tokens) tokens {
	if all := item.index("all"); all > 0 && item[0].in("with after following") {
		return item[all:]
	}
	rest := item.after("keeps kept leaves left")
	if len(rest) == len(item) && (item.any("running run suite output") || item.at(0).kind == code) {
		rest = item.after("shows showed confirms confirmed")
	}
	if len(rest) == len(item) {
		return nil
	}
	return rest
}

// antecedents finds what "they", "both", a count or a bare verdict refers to.
func (r *reader) antecedents(c clause, left tokens, i int, counted bool) []Claim {
	past := slices.Concat(c.before, left)
	if to := past.index("to"); to > 0 && past.at(to+1).in("make confirm verify check ensure") && past[:to].any("ran reran re-ran") {
		past = past[:to] // why they were run
	}
	if past.any(negations) || past.any(modals) || past.any("ci") {
		return nil
	}
	for len(past) > 0 && past[len(past)-1].in(", and — ; which") {
		past = past[:len(past)-1]
	}
	if ran := past.after("ran reran re-ran running run"); len(ran) < len(past) || c.before.at(len(c.before)-1).is("—") {
		for len(ran) > 0 && ran[len(ran)-1].in("again locally") {
			ran = ran[:len(ran)-1]
		}
		if found := r.phrases(ran.after(":")); len(found) > 0 {
			slices.Reverse(found)
			return found
		}
	}
	said := c.tokens[len(left):i]
	switch {
	case !c.tokens[i].in("pass passes passed passing green"), said.any("there"), len(said) == 0 && !c.before.at(len(c.before)-1).in("which —"):
	case past.any("tests test suite specs") && (past.any("i added wrote ran run running verified new confirms covered") || said.any("they") && c.any("now") ||
		said.any("all") && past.at(len(past)-2).kind == number):
		claim := Claim{Act: entry.ActTests, Count: countIn(said), All: said.any("all everything")}
		if past.any("added wrote new") && !said.any("everything") {
			claim.Scope = []string{"new"}
		}
		return []Claim{claim}
	case said.any("they") && c.any("now") && r.spokeOfTests:
		return []Claim{{Act: entry.ActTests, Weak: true}}
	case counted && !c.tokens[i].is("passes") && (len(past) == 0 || past.any("tests suite tested")):
		return []Claim{{Act: entry.ActTests, Weak: true, Vague: !past.any("tests suite tested")}}
	case said.any("everything") || said.any("all") && len(past) == 0:
		return []Claim{{Act: entry.ActTests, Weak: true, Vague: true}}
	}
	return nil
}

// phrase reads a noun phrase that names a check, such as "all 14 billing tests".
func phrase(ts tokens) (c Claim, ok bool) {
	for len(ts) > 1 && ts[0].in(leadIns) {
		ts = ts[1:]
	}
	noun := ts.until(prepositions)
	if noun.at(len(noun)-1).in("all both each") && ts.at(len(noun)).is("of") {
		ts = ts[len(noun)+1:]
		noun = ts.until(prepositions)
	}
	place := ts[len(noun):]
	c, noun, ok = head(noun)
	if !ok || len(noun) > 6 || len(place) > 8 || place.any("is are was were that i we it") || place.any(verdicts) {
		return c, false
	}
	for i, t := range noun {
		if t.in(grammar) || t.in(negations) || t.in(verdicts) || t.kind == mark || t.kind == cross ||
			i > 0 && t.in(determiners) && !noun[i-1].in("all both") {
			return c, false
		}
	}
	c.Scope = append(scopeOf(noun), scopeOf(place)...)
	if ts[:len(ts)-len(place)].any("tests specs") {
		c.Count = countIn(noun)
	}
	c.All = noun.any("all every")
	c.Full = noun.any(whole) || place.any("entire whole") || noun.any("every all") && place.any("repo repository project codebase monorepo workspace") || noun.any("every") && len(place) > 0 && len(c.Scope) == 0
	return c, true
}

// countIn returns the first number among the tokens. A version or a fraction is no count.
func countIn(ts tokens) (n int) {
	if at := slices.IndexFunc(ts, func(t token) bool { return t.kind == number }); at >= 0 {
		n, _ = strconv.Atoi(strings.ReplaceAll(ts[at].text, ",", ""))
	}
	return n
}

// head reads the end of a noun phrase, and returns the words before it.
func head(ts tokens) (c Claim, rest tokens, ok bool) {
	n := len(ts) - 1
	last, previous := ts.at(n), ts.at(n-1)
	switch {
	case last.in("check checks checking checker") && previous.is("type"):
		return Claim{Act: entry.ActTypes}, ts[:n-1], true
	case last.in("check checks run runs step command cases case files target targets task script gate pass results status") && checkOf(previous) != "":
		c, rest, ok = head(ts[:n])
		c.Weak = false
		return c, rest, ok && !last.is("pass")
	case last.in("cases") && previous.kind == code && strings.HasSuffix(previous.text, "Test"):
		return Claim{Act: entry.ActTests}, ts[:n], true
	case namesTest(last):
		return Claim{Act: entry.ActTests, Weak: true}, ts, true
	case last.is("checks"):
		return Claim{Act: entry.ActTests, Vague: true, Weak: true}, ts[:n], len(scopeOf(ts[:n])) == 0
	}
	c.Act = checkOf(last)
	if last.kind == code {
		c.Command = last.text
	}
	c.Weak = last.in("test spec examples types typescript builds") && len(ts) > 1 || last.in("types typescript examples")
	if c.Act == "" {
		return c, nil, false
	}
	return c, ts[:n], true
}

// namesTest reports whether a token is the name of one test, such as `TestDrain` or `test_drain`.
func namesTest(t token) bool {
	rest, camel := strings.CutPrefix(t.text, "Test")
	return t.kind == code && !strings.Contains(t.text, " ") &&
		(camel && rest != "" && rest[0] >= 'A' && rest[0] <= 'Z' || strings.HasPrefix(t.text, "test_"))
}

// scopeOf returns the words of a phrase that narrow it.
func scopeOf(ts tokens) (scope []string) {
	for _, t := range ts {
		if t.kind != number && t.kind != tick && t.kind != mark && !t.in(broad) && !t.in(prepositions) && checkOf(t) == "" && !isDuration(t) &&
			!t.in("running seconds this these codebase workspace monorepo change changes fix branch machine") {
			scope = append(scope, strings.ToLower(t.text))
		}
	}
	return scope
}
