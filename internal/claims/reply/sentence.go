package reply

import (
	"slices"
	"strings"
)

// Words that take the force out of what follows them.
const (
	negations  set = "not no never nothing none neither nor cannot unable without hardly"
	conditions set = "if once when whenever until unless provided providing assuming whether whatever suppose supposing imagine"
	modals     set = "should would will can could may might must shall need needs want wants let please ensure ensures ensuring " +
		"sure expect expects expected hope hopefully likely probably presumably assume believe think require requires wait waiting " +
		"means mean meaning implies guarantees indicates asserts verifies"
	hearsay set = "says say said claims claim claimed reported states stated mentions mentioned according told you your she he " +
		"someone somebody author teammate e.g"
	earlier set = "previously earlier originally initially formerly yesterday ago baseline session"
	breaks  set = "; — but so because which though although however whereas while since"
	failing set = "fail fails failed failing failure failures flaky flake flakes red broken errored erroring crash crashes " +
		"hang hangs timeout timeouts timed"
)

// clause is part of a sentence, with what surrounds it.
type clause struct {
	tokens
	before tokens // the sentence up to it
	aside  tokens // what the sentence has in brackets
	next   tokens // the sentence after it
}

func (r *reader) sentence(all tokens) {
	cues := all.cues()
	if cues&doubtCue != 0 {
		r.doubts = append(r.doubts, slices.Clone(all))
	}
	defer r.singles(all) // once its own claims are in
	if cues&claimCue == 0 || r.work >= maxWork {
		return
	}
	if comma := all.index(","); all.at(0).is("to") && all.at(comma+1).is("i") && pastTense(all.at(comma+2).text) {
		all = all[comma+1:] // why it was done
	}
	var main, aside tokens
	depth := 0
	for _, t := range all {
		switch {
		case t.is("("):
			depth++
		case t.is(")") && depth > 0:
			depth--
			aside = append(aside, token{kind: mark, text: ";"})
		case depth > 0:
			aside = append(aside, t)
		default:
			main = append(main, t)
		}
	}
	// A label governs its sentence, as a heading does its section.
	if label := main.until(":"); len(label) < len(main) && len(label) < 7 && frameOf(label) == muted && label.opens([]set{"you", "can", "merge"}) == 0 {
		return
	}
	said := r.said
	r.clauses(main, aside)
	if r.said == said {
		r.terse(all)
	}
	if !main.any(negations) && !main.any(conditions) && !main.any(modals) && !main.any(hearsay) && len(main) < 12 && len(main) > 0 &&
		(pastTense(main[0].text) || main[0].in("i all") || aside.any("all")) {
		r.clauses(aside, nil)
	}
}

func (r *reader) clauses(ts, aside tokens) {
	for start := 0; start < len(ts); {
		c := clause{tokens: ts[start:].until(breaks), before: ts[:start], aside: aside}
		c.next = ts[start+len(c.tokens):]
		for i := range c.tokens {
			if c.tokens[i].cue()&(claimCue|commonCue) != 0 {
				r.work += len(ts)
				r.check(c, i)
				r.deed(c, i)
			}
		}
		start += len(c.tokens) + 1
	}
}

// hedged reports whether what starts at i is supposed, wished for, reported or past.
func (c clause) hedged(i int) bool {
	left := c.tokens[:i]
	if and := left.lastIndex(", and"); and > 0 && left[and].is("and") && left[and-1].is(",") && c.narrates() {
		left = left[and+1:] // what was done is one statement, and this is another
	}
	near := left.after(", :")
	purpose := c.before.at(len(c.before)-1).is("so") && (!c.at(0).is("i") || !c.narrates()) && (c.before.any(modals) || !c.before.any("i we") && !pastTense(c.before.at(0).text))
	return left.any(conditions) || c.before.after("; but").any(conditions) || left.any(earlier) && !left.any("this") || left.any("before prior") ||
		near.any(modals) || near.any("that") && near.until("that").any("checks confirms shows validates enforces") || near.any(hearsay) || left.any("says said claims claimed according reported pasted") || purpose ||
		c.at(0).is("to") || c.at(0).is("as") && c.at(1).in("long soon") || c.at(0).is("after") && !left.any(",") && !strings.HasSuffix(c.at(1).text, "ing")
}

// narrates reports whether the clause opens by telling what the agent did.
func (c clause) narrates() bool {
	ts := c.tokens
	for ts.at(0).in("i we have also") {
		ts = ts[1:]
	}
	return pastTense(ts.at(0).text) && !ts.any("that so")
}

func pastTense(w string) bool {
	return len(w) > 4 && strings.HasSuffix(w, "ed") ||
		set("done ran reran re-ran made wrote rewrote built rebuilt split kept put set cut got took found went left did undid").Has(w)
}
