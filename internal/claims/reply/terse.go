package reply

import (
	"slices"

	"bailiff/internal/session/entry"
)

// reporting holds the words that a bare report of results is made of, besides checks, counts and verdicts.
const reporting set = "i we ran run runs reran re-ran running verified verification validation validated confirmed checked checks result results " +
	"status total new old ones one plus and with in across against via using on is are now still again also too both as well rest along together " +
	"them they it everything files cases packages assertions seconds s ms locally after change changes fix this these last time final " +
	"came comes back got gives went through overall then finally fully successfully without regressions no any zero skipped warnings " +
	"warning deprecation out end end-to-end whole a package reports"

// terse reads a clause that the grammar made nothing of, if it holds only checks, counts, a verdict
// and the small words between them. With no other word in it, it can mean nothing else.
func (r *reader) terse(ts tokens) {
	if ts.at(0).in("after on with") && !ts.any(", :") {
		return
	}
	r.work += len(ts)
	var found []Claim
	open := 0 // the checks that have no verdict yet
	for i, t := range ts {
		act := checkOf(t)
		switch {
		case t.in("pass passes passed passing green succeeded succeeds"), t.in("clean ok cleanly") && ts.at(i+1).kind != word, t.kind == tick:
			if none(ts, i) || ts[max(0, i-3):i].any("no 0 zero") || ts.at(i+1).is(":") && ts.at(i+2).in("0 no") {
				return
			}
			open = len(found)
			if checkOf(ts.at(i+1)) != "" && ts.at(i-1).in("packages everything") {
				open++ // "all packages pass `go test`"
			}
		case act != "" && !t.in("types examples"):
			c := Claim{Act: act, All: ts.any("all")}
			if t.kind == code {
				c.Command = t.text
			}
			if ts.any("new") && !ts.any("existing old rest all") {
				c.Scope = []string{"new"}
			}
			if ts.at(i-1).kind == number || ts.at(i+1).in(": —") && ts.at(i+2).kind == number {
				c.Count = countIn(ts[max(0, i-1):])
			}
			found = append(found, c)
		case t.kind == number && ts.at(i+1).is("of"):
			return // a share
		case t.is("to") && ts.at(i+1).is("confirm") && ts.at(i+2).kind == mark, t.is("confirm") && ts.at(i-1).is("to"):
		case t.in("failures errors") && ts.at(i-1).in("no zero") && ts.at(i-2).in("— : ,") && ts.any("ran verified"):
			open = len(found)
		case t.in(problems) && none(ts, i), t.kind == mark, t.kind == number, t.in(reporting), t.in(broad), isDuration(t):
		default:
			return
		}
	}
	found = found[:min(open, len(found))]
	if shortCount(ts) || leavesSome(ts) || ts.any("ran run reran re-ran") && !sameAct(found) {
		return
	}
	if named := slices.IndexFunc(found, func(c Claim) bool { return c.Command != "" }); named >= 0 && sameAct(found) {
		found = found[named : named+1]
	}
	for _, c := range found {
		c.Full = c.Act == entry.ActTests && ts.any("full entire whole") && len(c.Scope) == 0
		r.add(c)
	}
}

func sameAct(claims []Claim) bool {
	return !slices.ContainsFunc(claims, func(c Claim) bool { return c.Act != claims[0].Act })
}

// isDuration reports whether a token is a time such as 4.1s.
func isDuration(t token) bool {
	return t.kind == word && t.text[0] >= '0' && t.text[0] <= '9' && t.text[len(t.text)-1] == 's'
}
