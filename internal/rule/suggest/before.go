package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/rule/prose"
)

// checksBefore reads "run `make test` before committing", and the lists and blocks of code that stand under such words.
func checksBefore(s *sentence) (rules []rule.Rule) {
	var carried moment // "Before you push, run `a`; then run `b`"
	whole := s.asDuty()
	if momentIn(whole).kind == "" && s.inheritedMoment() == "" {
		whole = withImpliedMoment(whole)
	}
	if momentIn(whole).kind == "" && s.inheritedMoment() == "" {
		return nil
	}
	for i, words := range dutiesIn(whole) {
		d := duty{sentence: s, words: words, moment: momentIn(words)}
		d.own = d.kind != ""
		switch {
		case d.own && d.start < strings.Index(words+"§", "§"):
			carried = d.moment
		case d.own:
		case carried.kind != "":
			d.moment = moment{kind: carried.kind, narrow: carried.narrow}
		case i == 0 || imperative.has(words):
			d.kind = s.inheritedMoment()
		}
		if d.kind == "" || d.narrow || d.forSomeWork() {
			continue
		}
		for _, command := range d.commands() {
			rules = append(rules, one(d.kind, command)...)
		}
	}
	return rules
}

var meanwhile = pattern(`\b(?:during|while|for (?:quick|fast)\w*|as you)\b`)

var nextDuty = pattern(`; |, (?:and )?then |,? (?:and|but) (?:always )?(?:run |use )?§`)

// dutiesIn cuts a sentence at its semicolons, and wherever else a second moment gets commands of its own.
func dutiesIn(words string) (parts []string) {
	start := 0
	for _, at := range nextDuty.places(words) {
		first, rest := words[start:at[0]], words[at[0]:]
		if rest[0] == ';' || aMark.has(first) && (momentIn(first).kind != "" || meanwhile.has(first)) && momentIn(rest).kind != "" {
			parts, start = append(parts, first), at[0]+len(rest)-len(strings.TrimLeft(rest, ",; "))
		}
	}
	return append(parts, words[start:])
}

// describes finds words that tell what happens, what may be done or what to do about a failure, and give no duty.
var describes = pattern(`\b(?:runs|automatically|will run|hooks? (?:will|run|that|which)|husky|optional\w*|consider(?: running|:)|`,
	`recommended|you (?:can|may)|no need|not need\w*|not required|prefer\w*|ideally|feasible|individual\w*|specific|single|common\w*|`,
	`troubleshoot\w*|`,
	`examples?|useful|ask the user)\b|§ enforces?\b|^(?:or|alternatively)\b`)

// A bearing is what a sentence means for the checks that come after it or stand under it.
type bearing struct {
	kind    rule.Kind // the moment that it gives them
	decides bool      // nothing further out counts
}

var goesOn = pattern(`^(?:then|also|finally),? run §`)

// inheritedMoment returns the moment that what s stands under, or a label before it, has given.
func (s *sentence) inheritedMoment() rule.Kind {
	if s.previous != nil && goesOn.has(s.words) {
		if m := momentIn(s.previous.words); m.start == 0 && m.kind != "" && !m.narrow && !caveat.has(s.previous.words) {
			return m.kind
		}
	}
	if s.previous != nil && s.form != prose.Paragraph && aMark.has(s.previous.words) {
		return "" // the rest of an item explains its first command
	}
	if b := s.nearestBearing(); b.decides {
		return b.kind
	}
	if s.lead != nil && aboutPullRequests.has(s.lead.words) && mustPass.has(s.words) {
		return rule.BeforePush
	}
	return ""
}

// nearestBearing returns that of the nearest sentence before or above s that decides.
func (s *sentence) nearestBearing() bearing {
	for i, last := range slices.Insert(s.leads(), 0, s.previous) {
		for lead := last; lead != nil; lead = lead.previous {
			if lead.asLead == nil {
				lead.asLead = new(lead.bearing())
			}
			if lead.asLead.decides && i == 0 && lead.previous != nil {
				return bearing{decides: true} // a sentence in the middle of a passage is no label for the next
			}
			if lead.asLead.decides {
				return *lead.asLead
			}
		}
	}
	return bearing{}
}

// Under a heading about pull requests, what must pass must pass before one is opened.
var (
	aboutPullRequests = pattern(`^(?:commits? and |\w+ for )?prs?(?: (?:guidelines|instructions|expectations))?$`)
	mustPass          = pattern(`^(?:ensure|make sure) [^.]*§ `, passes)
)

var someOnly = pattern(`^for\b|\bonly (?:for|if)\b|\b(?:relevant|as needed|applicable|depending)\b|\((?:if|when)\b|`,
	`\bif (?:you )?(?:chang|touch|modif)`)

func (s *sentence) bearing() bearing {
	words := s.asDuty()
	m := momentIn(words)
	rest := words[:m.start] + words[m.end:]
	if m.kind != "" {
		rest = words[:m.start] + remark.upTo(words[m.end:])
	}
	switch {
	case m.kind == "" && strings.HasPrefix(words, "ci runs ") && !aMark.has(words): // it says why, and takes nothing back
		return bearing{}
	case m.narrow || s.inCode && caveat.has(rest) || describes.has(rest) || forSomeTasks(rest) || someOnly.has(rest) || isAreaLabel(rest) && !s.inCode:
		return bearing{decides: true}
	case slices.ContainsFunc(s.codeIn(aside.replace(rest, "")), s.isCheck) && !s.namesToolOfBlock():
		return bearing{decides: true} // what stands under words that name their own command only explains it
	case m.kind == "":
		return bearing{}
	case onlySometimes.has(allWork.replace(rest, "")) || refuses.has(aside.replace(rest, "")) || s.limited():
		return bearing{decides: true}
	}
	return bearing{kind: m.kind, decides: true}
}

// namesToolOfBlock reports whether s names a tool in one word, and the one line under it says how to run that tool.
func (s *sentence) namesToolOfBlock() bool {
	code := s.codeIn(s.words)
	return len(code) == 1 && !strings.Contains(code[0], " ") && len(s.under) == 1 && s.under[0].inCode
}

// isAreaLabel reports whether words are a short name for one part of a project.
func isAreaLabel(words string) bool {
	name, _, _ := strings.Cut(aside.replace(words, ""), ":")
	return strings.Count(name, " ") < 3 && area.has(name) && !aMark.has(name)
}

// everyTime makes a duty general, whatever section it is in.
var everyTime = pattern(`\b(?:every|each)\b`)

// generalTitle looks like the title of one sort of task, and is not.
var generalTitle = pattern(`^(?:\w+ )?(?:a |the |your )?(?:prs?|commits?|changes|code)$|^when (?:to|in doubt|\w+ can not)\b`)

// forSomeWork reports whether the duty stands in a part of the file that is about one sort of task.
func (d duty) forSomeWork() bool {
	if d.own && everyTime.has(d.words) {
		return slices.ContainsFunc(d.leads(), func(lead *sentence) bool { return lead.introduces && forSomeTasks(lead.words) })
	}
	particular := func(lead *sentence) bool {
		isTitle := lead.form == prose.Heading && lead.lead != nil || strings.HasSuffix(lead.words, ":")
		if lead.form == prose.Heading && generalTitle.has(lead.words) {
			return false
		}
		return momentIn(lead.words).kind == "" && (forSomeTasks(lead.words) || isTitle && particularWork.has(lead.words))
	}
	return slices.ContainsFunc(d.leads(), particular) || d.previous != nil && forSomeTasks(d.previous.words) && d.kind == rule.BeforeStop
}
