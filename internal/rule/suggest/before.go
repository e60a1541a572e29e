package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/rule/prose"
)

const (
	ahead = `\b(?:before|prior to|ahead of) (?:(?:you|every|each|any|a|an|the|your|new|git|final|making|creating|opening|submitting|` +
		`sending|raising|` +
		`being|preparing|filing|proposing|updating|staging|open|create|submit|make|or|and|changes|finalizing|presenting) )*`
	changed = `(?:(?:making|you make|any|every|each|all|a|your|the|code|source|meaningful|finishing|completing) )*`
	titled  = `^(?:.*: )?(?:mandatory |required )?`
	gate    = ` (?:\w+ )?(?:checks?|checklist|gates?|validation|verification|requirements|workflow|steps|routine)\b`
)

// moments are when a check must have passed, the earliest first.
var moments = []struct {
	says phrase
	kind rule.Kind
}{
	{pattern(ahead, `(?:commit(?:s|ting|ing|ted)?|check(?:ing)? in)\b|`, titled, `(?:pre-commit|commit)`, gate, `|^pre-commit:`), rule.BeforeCommit},
	{pattern(ahead, `(?:push(?:es|ing)?|prs?|submit(?:ting)?|submission|(?:requesting|asking for) (?:a )?review)\b|`,
		titled, `(?:pre-push|pre-pr|pre-submi\w+)`, gate, `|^pr (?:checklist|requirements)$|^pre-push:|`,
		`\bbefore (?:\w+ ){1,5}for review\b`), rule.BeforePush},
	{pattern(ahead, `(?:finish\w*|complet\w+|conclud\w+|finaliz\w+|ending|stopping|handing (?:\w+ )?(?:off|back|over)|hand[- ]?off|wrapping up|`,
		`returning control|responding|(?:response|answer|reply)|(?:(?:work|task|change|it) (?:is|can be) |you are |`,
		`you're )(?:considered )?(?:done|complete)|`,
		`(?:consider|mark|declar|call|claim|report|say)\w* [\w' ]*?\b(?:done|complete|completed|finished|success|ready))\b|`,
		`\bafter `, changed, `(?:(?:chang|modify|edit|writ)ing (?:any )?(?:source )?(?:code|files?)|`,
		`changes?|edits?|editing|modifications?|turns?|task)\b|`,
		`\b(?:when|once) (?:you(?:'re| are| have)? )?(?:done|finish(?:ed)?)\b|\bat the end of (?:a|any|each|every|the|your) task|`,
		`^definition of done|^(?:task )?completion`, gate), rule.BeforeStop},
}

// A moment is the words that say when, and the kind of rule that they ask for.
type moment struct {
	kind       rule.Kind
	start, end int
	narrow     bool // it is for some changes only
}

var (
	// anyChange is what may follow the words of a moment and leave it general.
	anyChange = pattern(`^(?: (?:a|an|any|all|the|your|new|code|changes?|work|task|session|turn|prs?|it|them|up|as|done|complete|`,
		`anything|for review|`,
		`files?|source|opened|submitted|to (?:this|the) (?:repo|repository|project|codebase|code|remote|user)|to (?:github|git|remote)))*`,
		`(?:$|[,:;)/]| [-(§]| (?:and|or|so|as|since|because|run|running|always|you|please|make|ensure|with|using|via|is|are|must|locally|unless|`,
		`checklist|checks?|first|passing|in this order|from|to (?:ensure|verify|check|catch|avoid|confirm|keep|make|prevent|validate|fix|`,
		`format|reformat|lint|test|apply|normalize|match|maintain|auto\S*|run|see|enforce|mirror|satisfy))\b)`)
	area = pattern(`\b(?:front-?end|back-?end|ui|web|docs?|documentation|ruby|rust|go|python|javascript|js|typescript|ts|java|kotlin|swift|`,
		`ios|android|server|client|c\+\+|markdown|schema|api|release|packages?)\b`)
	// particularWork is a title for one sort of task.
	particularWork = pattern(`^(?:how to |steps to )?(?:add|creat|updat|upgrad|bump|releas|publish|migrat|modify|chang|debug|troubleshoot|port|`,
		`translat|deploy)(?:e|es|ing|ting|ding)?(?: |$)|^(?:for|after) `)
)

func momentIn(words string) moment {
	if !mentionsAny(words, "before", "prior", "ahead", "after", "pre-", "commit", "push", "pr ", "done", "finish", "end of", "completion") {
		return moment{}
	}
	for _, m := range moments {
		at := m.says().FindStringIndex(words)
		if at != nil {
			return moment{kind: m.kind, start: at[0], end: at[1], narrow: !anyChange.has(words[at[1]:])}
		}
	}
	return moment{}
}

const passes = `(?:pass(?:es)?|succeeds?|(?:is|are) (?:green|clean|passing))`

// otherDuties are the other ways to say "run it before that". Each is put in those words.
var otherDuties = []struct {
	says  phrase
	means string
}{
	{pattern(`\b(?:do not|never) (?:forget to|skip) (?:run(?:ning)? )?`), "run "},
	{pattern(`^when (committing|pushing|(?:creating|opening|submitting|preparing) (?:a )?(?:prs?|commits?))($|[,:])`), "before $1$2"},
	{pattern(`^(?:if|when|whenever) you (?:change|modify|edit|touch) (?:any )?(?:source )?code, (.*\bbefore\b)`), "$1"},
	{pattern(`\bas the (?:final|last) step of (?:a|any|each|every) task`), "before finishing"},
	{pattern(`,? unless (?:told|asked|instructed) otherwise.*`), ""},
	{pattern(`\b(?:do not|never) (commit|push|(?:open|create|submit) a pr)(?: or \w+)?(?: code| changes)? (?:without|until|unless) (?:first )?`),
		"before $1, ensure "},
	{pattern(`\b(?:do not|never) (commit|push)(?: or \w+)?(?: code| changes)? (?:if|while|when) ([^,;]*?) (?:fails?|(?:is|are) failing)\b`),
		"before $1, ensure $2 pass"},
	{pattern(`\b(?:do not|never) (commit|push)(?: code| changes)? (?:that (?:fails?|breaks?|does not pass)|with failing) `), "before $1, run "},
	{pattern(`(?:^|: )(?:only (commit|push)|(commit|push) only) (?:after|when|once|if) (.* `, passes, `)$`), "before $1$2, ensure $3"},
	{pattern(`^(?:(?:a|the|your) )?(?:task|work|change) is (?:not|only) (?:considered )?(?:done|complete|finished) (?:until|when|once) `),
		"before finishing, ensure "},
	{pattern(`(?:^|: )(?:every|each|all) (commit|pr)s? must pass `), "before $1, run "},
	{pattern(`^(?:finish|end) (?:every|each) (?:task|change|turn) (?:with|by running) `), "before finishing, run "},
	{pattern(`(^|: |always )((?:lint|test|format|build|typecheck)(?:`, joiner, `(?:lint|test|format|build|typecheck))+ before)`), "${1}run $2"},
}

// asDuty returns the sentence's words in the one spelling that duties are read in.
func (s *sentence) asDuty() string {
	words := s.words
	if mentionsAny(words, "before", "after") {
		words = s.project.withoutLanguage(words)
	}
	if mentionsAny(words, "not ", "never", "only", "must pass", "every", "each", "before", "unless", "when ") {
		for _, way := range otherDuties {
			words = way.says.replace(words, way.means)
		}
	}
	return words
}

// checksBefore reads "run `make test` before committing", and the lists and blocks of code that stand under such words.
func checksBefore(s *sentence) (rules []rule.Rule) {
	var carried moment // "Before you push, run `a`; then run `b`"
	whole := s.asDuty()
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

var nextDuty = pattern(`; |, (?:and )?then |,? and (?:run )?§`)

// dutiesIn cuts a sentence at its semicolons, and wherever else a second moment gets commands of its own.
func dutiesIn(words string) (parts []string) {
	start := 0
	for _, at := range nextDuty.places(words) {
		first, rest := words[start:at[0]], words[at[0]:]
		if rest[0] == ';' || aMark.has(first) && momentIn(first).kind != "" && momentIn(rest).kind != "" {
			parts, start = append(parts, first), at[0]+len(rest)-len(strings.TrimLeft(rest, ",; "))
		}
	}
	return append(parts, words[start:])
}

// describes finds words that tell what happens, what may be done or what to do about a failure, and give no duty.
var describes = pattern(`\b(?:runs|automatically|will run|hooks? (?:will|run|that|which)|husky|optional\w*|consider(?: running|:)|`,
	`recommended|you (?:can|may)|no need|not need\w*|not required|prefer\w*|ideally|feasible|individual\w*|specific|single|common\w*|`,
	`troubleshoot\w*|`,
	`examples?|useful|ask the user)\b|^(?:or|alternatively)\b`)

// A bearing is what a sentence means for the checks that come after it or stand under it.
type bearing struct {
	kind    rule.Kind // the moment that it gives them
	decides bool      // nothing further out counts
}

// inheritedMoment returns the moment that what s stands under, or a label before it, has given.
func (s *sentence) inheritedMoment() rule.Kind {
	if s.previous != nil && s.form != prose.Paragraph && aMark.has(s.previous.words) {
		return "" // the rest of an item explains its first command
	}
	for _, last := range slices.Insert(s.leads(), 0, s.previous) {
		for lead := last; lead != nil; lead = lead.previous {
			if lead.asLead == nil {
				lead.asLead = new(lead.bearing())
			}
			if lead.asLead.decides {
				return lead.asLead.kind
			}
		}
	}
	if s.lead != nil && aboutPullRequests.has(s.lead.words) && mustPass.has(s.words) {
		return rule.BeforePush
	}
	return ""
}

// Under a heading about pull requests, what must pass must pass before one is opened.
var (
	aboutPullRequests = pattern(`^(?:commits? and )?prs?(?: (?:guidelines|instructions|expectations))?$`)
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
	case m.narrow || s.inCode && caveat.has(rest) || describes.has(rest) || forSomeTasks(rest) || someOnly.has(rest) || isAreaLabel(rest) && !s.inCode:
		return bearing{decides: true}
	case slices.ContainsFunc(s.codeIn(aside.replace(rest, "")), s.isCheck):
		return bearing{decides: true} // what stands under words that name their own command only explains it
	case m.kind == "":
		return bearing{}
	case onlySometimes.has(allWork.replace(rest, "")) || refuses.has(aside.replace(rest, "")) || s.limited():
		return bearing{decides: true}
	}
	return bearing{kind: m.kind, decides: true}
}

// isAreaLabel reports whether words are a short name for one part of a project.
func isAreaLabel(words string) bool {
	name, _, _ := strings.Cut(words, ":")
	return strings.Count(name, " ") < 3 && area.has(name) && !aMark.has(name)
}

// forSomeWork reports whether the duty stands in a part of the file that is about one sort of task.
func (d duty) forSomeWork() bool {
	particular := func(lead *sentence) bool {
		return momentIn(lead.words).kind == "" && (forSomeTasks(lead.words) || lead.lead != nil && particularWork.has(lead.words))
	}
	return slices.ContainsFunc(d.leads(), particular) || d.previous != nil && forSomeTasks(d.previous.words) && d.kind == rule.BeforeStop
}
