package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/rule/prose"
	"bailiff/internal/sys/words"
)

// This file reads the lists that stand under words such as "Don't" or "Never edit these:".

const (
	forbidding words.Set = "never don'ts donts nots not's avoid forbidden anti-pattern antipattern"
	// inTitles are the other words that such a title may have.
	inTitles = forbidding + " " + addressees + " " + stress + " do any of these this the following what thing to must should will common " +
		"mistake pitfall git action command operation list hard"
)

func isForbiddingTitle(p phrase) bool {
	return p.has(forbidding) && p.only(inTitles) && !p.starts("do")
}

func isForbiddingColumn(p phrase) bool { return isForbiddingTitle(p.without("use run")) }

func isAskingTitle(p phrase) bool {
	asks := p.has("ask-first") || p.starts("ask", "before") || p.has("require need") && p.has("approval permission confirmation")
	return asks && p.only(inTitles+" "+permissions+" require need before first that")
}

// announces returns the bans that c leaves to be completed by what follows it.
func (c *clause) announces() []ban {
	title, tail := c.words.cut(exceptions)
	switch {
	case isAskingTitle(c.words):
		return []ban{{clause: c, ask: true}}
	case isForbiddingTitle(title) && (len(tail) == 0 || asksUser(tail)):
		return []ban{{clause: c, ask: len(tail) > 0}}
	case title.has("off-limits protected") && title.only("off-limits protected file path directory folder area") &&
		(len(title) > 1 || c.form != prose.Heading || c.before == nil): // in "Tier 1 - immutable" it may be rules that are
		return []ban{{clause: c, verb: word{text: "edit"}}}
	}
	return slices.DeleteFunc(c.ownBans(), func(b ban) bool { return !b.isOpen() })
}

// isOpen reports whether a ban names nothing in particular, as "never edit these generated files" does.
func (b ban) isOpen() bool {
	namedBefore := len(b.globs(b.start.code())) > 0 || b.form == prose.Row && len(b.paths()) > 0
	named := len(b.globs(b.object.whole().code())) > 0 || len(b.object) == 0 && namedBefore
	general := b.object.only(pointers+" "+wholeFiles) || b.isAboutWholeFiles() || b.verb.is(runs) && b.object.last().is(commandNouns) ||
		b.verb.is("rewrite") && b.object.only("git history")
	ofBranches := b.verb.is("push commit") && b.object.has("to") && b.object.only(pointers+" to branch")
	ofOtherThings := b.object.String() == "them" && b.before != nil && b.hasOwnSubject(b.before.words)
	return len(b.tail) == 0 && !named && (general || ofBranches) && !ofOtherThings
}

// title returns the bans that s leaves to be completed by the items under it.
func (s *sentence) title() []ban {
	if s.asTitle == nil {
		s.asTitle = new(s.readTitle())
	}
	return *s.asTitle
}

func (s *sentence) readTitle() (bans []ban) {
	// A sentence that goes on to say what to do, as in "never edit them; run:", introduces that.
	if !s.lastClause().words.skip(stress+" instead").at(0).exactly("use run regenerate edit update do") && !s.inCode {
		for _, c := range s.clauses {
			bans = append(bans, c.announces()...)
		}
	}
	switch {
	case len(bans) > 0 && (s.introduces || s.form == prose.Heading || !s.words.hasCode()):
		return bans
	case s.explainsHeading():
		return slices.DeleteFunc(slices.Clone(s.lead.title()), func(b ban) bool { return !b.verb.is(edits) })
	case !s.introduces || s.words.hasCode() || s.words.has("instead use run regenerate"):
		return nil
	case s.previous != nil:
		return s.previous.title()
	case s.lead != nil && s.form == prose.Paragraph && s.words.has("these following include"):
		return s.lead.title()
	}
	return nil
}

// explainsHeading reports whether s ends a paragraph that only stands between a heading and its list, and names nothing.
func (s *sentence) explainsHeading() bool {
	first := s.first()
	return s.form == prose.Paragraph && !s.introduces && s.lead != nil && s.lead.form == prose.Heading && s.lead.under[0] == first &&
		!first.around().hasCode() && !s.around().hasCode()
}

// titles returns the bans that c completes.
func (c *clause) titles() []ban {
	if c.mark == ":" || c.mark == "-" && c.words.hasCode() && len(c.words.without(joiners+" etc")) == len(c.words.code()) {
		announced := c.before.announces()
		if len(announced) > 0 || c.before.before != nil {
			return announced
		}
	}
	switch {
	case c.crossedOut && c.before == nil && !c.introduces && (!c.opensItem() || !slices.ContainsFunc(c.lead.title(), hasVerb)):
		return []ban{{clause: c}}
	case c.opensItem(), c.before == nil && c.lead != nil && c.lead.under[0] == c.sentence && c.words.at(0).code && !c.words.has("is are"):
		return c.lead.title()
	}
	return nil
}

func hasVerb(b ban) bool { return b.verb.text != "" }

// bans returns what c forbids, in its own words or under a title.
func (c *clause) bans() []ban {
	bans := c.ownBans()
	if len(bans) > 0 || c.inCode && (!c.words.hasCode() || c.sentence.words.whole().has("safe fine ok allowed correct good")) {
		return bans
	}
	for _, title := range c.titles() {
		bans = append(bans, c.completes(title)...)
	}
	return bans
}

func (c *clause) completes(title ban) []ban {
	b := ban{clause: c, ask: title.ask, byHand: title.byHand, title: title.clause}
	afterLabel := c.before != nil && c.before != title.clause
	if strings.HasPrefix(strings.TrimLeft(c.text, "❌🚫⛔* "), `"`) && strings.HasSuffix(c.text, `"`) {
		return nil // it is an example of what not to say
	}
	if title.verb.text == "" && !afterLabel {
		return b.of(c.words)
	}
	if title.verb.text == "" { // "Editing generated files: `a`, `b`"
		labels := slices.DeleteFunc(b.of(c.before.words), func(label ban) bool { return !label.isOpen() })
		if len(labels) == 0 {
			return nil
		}
		title = labels[0]
	}
	remedy := c.first().words.upTo(": -")
	isOrder := remedy.skip(stress).at(0).exactly(orders+" add put store keep") && remedy.at(1).code
	if c.first() != title.sentence && (isOrder || remedy.has("regenerate run use source edit instead see") && !remedy.at(0).code) {
		return nil
	}
	things := c.words.upTo("is are contain hold")
	if title.verb.is("rewrite") && title.object.has("history") {
		title.verb = word{text: "run"}
	}
	b.byHand = b.byHand || title.byHand
	return b.of(append(phrase{title.verb}, things...))
}
