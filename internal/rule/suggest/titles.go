package suggest

import (
	"strings"

	"bailiff/internal/rule/prose"
)

// A title is what a heading, or the words before a list, forbid of each item. It is zero for most.
type title struct {
	never  bool
	verb   string // if the items are things, and not deeds: "edit"
	byHand bool
	ask    bool
}

var (
	forbiddingTitle = pattern(`^(?:.*[:-] )?(?:(?:you |agents? |claude )?(?:must |should |will )?(?:do not|do nots|do not's|donts|never|`,
		`must not|avoid)`,
		`(?: ever| do)?(?: any of)?(?: these| this| the following)?|(?:what|things) (?:not to do|to avoid|to never do|you must (?:never|not) do)|`,
		`(?:strictly )?(?:forbidden|prohibited|banned|not allowed)(?: git)?(?: actions| commands| operations)?|`,
		`anti-?patterns|(?:common )?(?:mistakes|pitfalls) to avoid)(?: \(.*\))?\W*$`)
	askingTitle = pattern(`^(?:.*[:-] )?(?:(?:always )?ask(?: the user)? (?:first|before)(?: doing)?|(?:requires?|needs?) (?:\w+ )?`,
		`(?:approval|permission|confirmation)|(?:do not|never)(?: do)? without (?:\w+ )?(?:asking|approval|permission))\W*$`)
	// A list may give the things, under a line that gives the verb.
	verbTitle = pattern(`(?:^|[(:;,] ?|- |\b(?:files?|paths?|directories|you|and) )`,
		`(?:do not|never|(?:must|should) (?:not|never)|not to|to never) `,
		`(`, adverbs, `(?:edit|modify|touch|change|commit|run|use|delete|read))(?: or \w+)?`,
		`(?: (?:any of|these|them|it|the following|generated|files|commands|paths|directories|manually|by hand|directly))*(?:\W*$|[;,):]| [-(])`)
	// remedy labels an item that says what to do instead.
	remedy      = pattern(`^[\w ]*\b(?:regenerate|run|use|sources?|edit|instead|see|update)\b`)
	offLimits   = pattern(`^(?:off[- ]limits|(?:protected|read-only) (?:files|paths|directories))\W*$`)
	evenThen    = pattern(` \((?:no exceptions|even|ever|under any)[^)]*\)`)
	pointsOn    = pattern(`^(?:these|the following|this includes)\b.*:$`)
	listedThing = pattern(`^(?:[\w ]{1,30}(?:: | \()|(?:generated )?files (?:in|under) |anything (?:in|`,
		`under) )?(§(?:`, joiner, `§)*)(?:$|[:,)]| [-(]| files?\b| director| (?:is|are) (?:re)?generated)`)
)

// title returns what s forbids of the items under it.
func (s *sentence) title() title {
	if s.asTitle == nil {
		s.asTitle = new(s.readTitle())
	}
	return *s.asTitle
}

func (s *sentence) readTitle() title {
	words := evenThen.replace(s.words, "")
	ask := permission.has(words)
	words = permission.replace(words, "")
	given := verbTitle.groups(plainOrder(words))
	switch {
	case askingTitle.has(s.words):
		return title{never: true, ask: true}
	case forbiddingTitle.has(words):
		return title{never: true, ask: ask}
	case offLimits.has(words):
		return title{never: true, verb: "edit", ask: ask}
	case given != nil && !condition.has(given[0]) && !circumstance.has(words) && (s.introduces || s.form == prose.Heading || !aMark.has(words)):
		return title{never: true, verb: given[1], byHand: manually.has(given[0]), ask: ask}
	case s.previous != nil && s.introduces && !aMark.has(s.words):
		return s.previous.title()
	case s.lead != nil && s.form == prose.Paragraph && pointsOn.has(s.words):
		return s.lead.title()
	}
	return title{}
}

// forbidden reports whether s is an item of a list of things not to do.
func (s *sentence) forbidden() bool {
	return s.crossedOut && s.previous == nil && !s.introduces || s.opens() && s.lead.title().never
}

// completed returns the sentence's words, with what its title says of it.
func (s *sentence) completed() string {
	switch {
	case s.inCode && !strings.HasPrefix(s.words, "§"), !s.forbidden() || negation.has(s.words) && !strings.HasPrefix(s.words, "§"):
		return s.words
	}
	var t title
	if s.opens() {
		t = s.lead.title()
	}
	words := "never " + s.words
	if t.verb != "" {
		thing := listedThing.groups(s.words)
		if thing == nil || remedy.has(s.words) || caveat.has(s.words) && !saysGenerated.has(s.words) {
			return s.words
		}
		words = "never " + t.verb + " " + thing[1]
	}
	if t.byHand {
		words += " by hand"
	}
	if t.ask {
		words = clauseEnd.upTo(words) + " unless asked"
	}
	return words
}
