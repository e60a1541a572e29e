package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/rule/prose"
	"bailiff/internal/sys/words"
)

// This file reads "run `make test` before committing", and the lists and blocks of code that stand under such words.

// A duty is some words that may ask for checks at one moment.
type duty struct {
	*clause
	kind   rule.Kind
	asked  phrase  // the words, without those of the moment
	giver  *clause // the one that names the moment: its own, or one that it stands under
	sorted []check // if the giver asks for some sorts of check only, those
}

// checksBefore returns a rule for each check that a clause asks for.
func checksBefore(c *clause) (rules []rule.Rule) {
	for _, d := range c.duties() {
		if c.forAPart || !d.isOrder() || d.isForSomeWork() {
			continue
		}
		for _, command := range d.commands() {
			rules = append(rules, one(d.kind, command)...)
		}
	}
	return rules
}

// duties returns one for each moment that c names, or else one for the moment that it stands under.
func (c *clause) duties() (all []duty) {
	if c.sentence.words.last().is("?") {
		return nil
	}
	p, named := c.asDuty(), false
	for _, part := range c.splitByMoment(p) {
		m := c.momentIn(part)
		named = named || m.kind != ""
		if m.kind != "" && !m.narrow && (len(part) > 1 || c.mark != "(") && (!c.inCode || part.has("before after when")) {
			all = append(all, duty{clause: c, kind: m.kind, asked: c.withoutMoments(part), giver: c})
		}
	}
	if named || c.mark == "(" || !p.whole().hasCode() && !p.whole().has(checkNames) {
		return all
	}
	b := c.inherited()
	switch {
	case b.kind != "":
		return []duty{{clause: c, kind: b.kind, asked: p, giver: b.giver, sorted: b.sorted}}
	case !b.decides && p.hasCode() && c.impliedMoment(p):
		return []duty{{clause: c, kind: rule.BeforeStop, asked: p, giver: c}}
	case !b.decides && c.lead != nil && isAboutPullRequests(c.lead.words) && p.has("pass") && p.hasCode() && p.has("ensure must"):
		return []duty{{clause: c, kind: rule.BeforePush, asked: p, giver: c}}
	}
	return nil
}

func isAboutPullRequests(title phrase) bool {
	return title.has("pr") && title.only("pr commit and for guideline instruction expectation")
}

// splitByMoment cuts p where a second moment gets commands of its own: "`a` before committing, then `b` before pushing".
func (d *document) splitByMoment(p phrase) (parts []phrase) {
	start := 0
	for i, w := range p {
		first, rest := p[start:i], p[i+1:]
		if !w.is("and then ,") || !first.hasCode() || !rest.hasCode() {
			continue
		}
		if (d.momentIn(first).kind != "" || first.has("during while for")) && d.momentIn(rest).kind != "" && d.asksAnew(first, rest) {
			parts, start = append(parts, first), i+1
		}
	}
	return append(parts, p[start:])
}

// asksAnew reports whether rest starts a second order, and is not more of a list.
func (d *document) asksAnew(first, rest phrase) bool {
	m := d.momentIn(first)
	if m.kind != "" && m.start < first.firstCode() {
		return d.momentIn(rest).start < rest.firstCode()
	}
	return !first.last().code
}

// withoutMoments leaves out the words that say when, which some sentences do twice.
func (d *document) withoutMoments(p phrase) phrase {
	for m := d.momentIn(p); m.kind != "" && !m.narrow; m = d.momentIn(p) {
		p = slices.Concat(p[:m.start], phrase{{text: ",", aside: p[m.end-1].aside}}, p[m.end:])
	}
	p = p.skip(", only")
	if p.starts("or and") && !p.upTo(", run").hasCode() && p.has(", run") { // "before pushing or tagging, …" only adds a time
		_, p = p.cut(", run")
	}
	if p.starts(conditions+" for") && !d.setsCondition(p) { // "when working on the code, …"
		_, p = p.cut(", run")
	}
	return p
}

const (
	// orders are the verbs that ask for a check.
	orders words.Set = "run execute use do call invoke apply ensure verify validate confirm check test lint format build compile typecheck " +
		"prove finish follow complete perform pass fix resolve keep treat enforce clear"
	passing words.Set = "pass succeed green clean cleanly successful successfully exit required mandatory"
	// leadIns may come before an order.
	leadIns = stress + " " + addressees + " " + joiners + " must should to at minimum least only automatically"
	// afterChecks are the verbs for what else is to be done, once they have run.
	afterChecks words.Set = "fix report attach commit add include document update address resolve call say note mention inspect review " +
		"show paste share tell state record summarize quote read leave"
	// onlySome make a check depend on the change.
	onlySome words.Set = "relevant affected appropriate applicable targeted focused narrowest smallest related specific individual corresponding " +
		"matching needed necessary depending large major significant substantial non-trivial bigger larger"
)

// remarkAt returns where p goes on from the checks to why they are run, or to what else to do.
func remarkAt(p phrase) int {
	for i, w := range p {
		next := p.from(i + 1).skip("then also")
		named := p[:i].hasCode() || p[:i].has(checkNames) || p[:i].skip(stress).starts("run", "it them this these both")
		switch {
		case !named:
		case w.is("which instead-of not even"), w.is("or") && next.has("will"),
			w.is("to") && !next.starts(determiners) && !next.at(0).code && !p[i:].upTo(conditions).hasCode(),
			w.is(joiners) && next.starts(afterChecks) && !next.starts("add", "test"),
			w.is("and") && !p[i:].hasCode() && !next.has(checkNames) && next.has("is are"),
			w.is(",") && next.at(0).ending == "ing" && !next.starts(checkNames):
			return i
		}
	}
	return len(p)
}

func (d duty) core() phrase { return d.asked[:remarkAt(d.asked)] }

// isOrder tells "run `x`" and "`x` must pass" from "the hook runs `x`" and "you may run `x`".
func (d duty) isOrder() bool {
	core := d.core()
	start := core.skip(leadIns)
	switch {
	case core.has(hedges + " never avoid skip alternatively"), core.starts("or"), d.setsCondition(core),
		d.isOfMachine(), strings.Contains(core.String()+" ", " in ci ") && !core.has("like as same"):
		return false
	case core.has("before") && d.giver == d.clause: // it is needed for something else
		return false
	case len(start) == 0 || start.at(0).exactly(orders):
		return true
	case describes(core):
		return false
	case core.has(passing) || core.has("must should") && core.afterLast("must should").skip(leadIns+" be").starts(orders):
		return true
	case core[:max(0, core.firstCode())].afterLast("then and ,").skip(leadIns).at(0).exactly("run"):
		return true
	}
	if d.giver == d.clause && core.whole().hasCode() && (isImperative(start) || core.has("must should prerequisite")) {
		return true
	}
	// With no verb, as in a list, it is only code or the names of checks, perhaps after a label.
	if d.form == prose.Paragraph && d.giver.sentence != d.sentence && d.mark != ":" && len(start.without(joiners)) > len(start.code()) {
		return false
	}
	labelled := d.giver != d.clause && start.whole().hasCode() && (start.starts("no zero") || !start.has(verbs+" is are"))
	return start.at(0).code && !start.has("is are") && start.at(1).ending != "s" || start.only(checkNames+" "+besideChecks) || labelled ||
		start.has("is are be") && start.has("formatted linted") || len(start) < 5 && start.last().is("build compile")
}

// isImperative reports whether p starts with a verb that need not be known, as in "scan for secrets with `x`".
func isImperative(p phrase) bool {
	first := p.at(0)
	tells := slices.ContainsFunc(p, func(w word) bool { return w.is("is are was were has") })
	return !first.code && first.ending == "" && !first.is(determiners+" it they i ci") && p.at(1).ending != "s" && !tells &&
		(p.has("with using via") || !p.hasCode())
}

// isOfMachine reports whether the duty is a bare list under a label such as "CI" or "Git hooks", which tells what those run.
func (d duty) isOfMachine() bool {
	label := d.first().clauses[0]
	const machines words.Set = "ci action hook husky lefthook"
	labelled := label != d.clause && label.words.has(machines) && label.words.only(machines+" github git pre-commit pre-push")
	underHooks := d.lead != nil && d.lead.words.has("hook husky lefthook") && !d.lead.words.has("before")
	return (labelled || underHooks) && !d.giver.words.has(orders) && !d.words.has(orders)
}

// describes reports whether p tells what happens, as in "CI runs the tests".
func describes(p phrase) bool {
	tells := func(w word) bool { return w.ending == "s" && w.is("run execute enforce ensure trigger") }
	return slices.ContainsFunc(p, tells) || p.has("will automatically husky") || p.has("hook") && !p.has("must should")
}

// someTasks start the title of one sort of task.
const someTasks words.Set = "add create update upgrade bump release publish migrate modify change debug troubleshoot port translate deploy"

// isForSomeWork reports whether the duty stands in a part of the file that is about one sort of task.
func (d duty) isForSomeWork() bool {
	for other := range d.earlier() {
		near := other.sentence == d.sentence || other.sentence == d.previous && d.kind == rule.BeforeStop
		if near && (d.setsCondition(other.words) || other.sentence == d.sentence && other.before == nil && isAreaLabel(other.words)) {
			return true
		}
	}
	everyTime := d.giver == d.clause && d.words.has("every each")
	return slices.ContainsFunc(d.leads(), func(lead *sentence) bool {
		title := lead.words.skip("how step to")
		isTitle := lead.form == prose.Heading && lead.lead != nil || lead.endsInColon()
		switch {
		case d.momentIn(lead.words).kind != "" || d.isGeneral(title.without(":"), anyGitWork):
			return false
		case everyTime && !lead.introduces:
			return false
		}
		return d.setsCondition(lead.words) && !lead.words.starts("when", "to") || isTitle && title.starts(someTasks) && !title.has(checkNames)
	})
}
