package suggest

import "bailiff/internal/rule"

// This file knows the words that say when a check must have passed.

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
	{pattern(ahead, `(?:commit(?:s|ting|ing|ted)?|check(?:ing)? in)\b`), rule.BeforeCommit},
	{pattern(titled, `(?:pre-commit|commit)`, gate, `|^pre-commit:`), rule.BeforeCommit},

	{pattern(ahead, `(?:push(?:es|ing)?|prs?|submit(?:ting)?|submission|(?:requesting|asking for) (?:a )?review)\b`), rule.BeforePush},
	{pattern(`\bbefore (?:\w+ ){1,5}for review\b`), rule.BeforePush},
	{pattern(titled, `(?:pre-push|pre-pr|pre-submi\w+)`, gate, `|^pr (?:checklist|requirements)$|^pre-push:`), rule.BeforePush},

	{pattern(ahead, `(?:finish\w*|complet\w+|conclud\w+|finaliz\w+|ending|stopping|wrapping up)\b`), rule.BeforeStop},
	{pattern(ahead, `(?:handing (?:\w+ )?(?:off|back|over)|hand[- ]?off|returning control|responding|response|answer|reply)\b`), rule.BeforeStop},
	{pattern(ahead, `(?:(?:work|task|change|it) (?:is|can be) |you are |you're )(?:considered )?(?:done|complete)\b`), rule.BeforeStop},
	{pattern(ahead, `(?:consider|mark|declar|call|claim|report|say)\w* [\w' ]*?\b(?:done|completed?|finished|success|ready)\b`), rule.BeforeStop},
	{pattern(`\bafter `, changed, `(?:(?:chang|modify|edit|writ)ing (?:any )?(?:source )?(?:code|files?)|`,
		`changes?|edits?|editing|modifications?|turns?|task|work(?: on a (?:change|task))?)\b`), rule.BeforeStop},
	{pattern(`\b(?:when|once) (?:you(?:'re| are| have)? )?(?:done|finish(?:ed)?)\b|\b(?:up)?on completion\b`), rule.BeforeStop},
	{pattern(`\bat the (?:very )?end(?: of `, changed, `(?:editing |coding )?(?:tasks?|sessions?|work|turn|changes?|editing))?\b`), rule.BeforeStop},
	{pattern(`\bas (?:the|a) (?:final|last) (?:step|check)(?: of `, changed, `task| after code has been committed)?\b`), rule.BeforeStop},
	{pattern(`^definition of done|^(?:task )?completion`, gate, `|^(?:verifying|validating) `, changed, `changes$`), rule.BeforeStop},
	{pattern(`\bworkflow for `, changed, `changes?\b`), rule.BeforeStop},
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
		`anything|for review|locally|each time|for (?:complete|full|final) \w+|`,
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
	if !mentionsAny(words, "before", "prior", "ahead", "after", "pre-", "commit", "push", "pr ", "done", "finish", " end", "completion",
		"as the", "as a", "verifying", "validating", "workflow") {
		return moment{}
	}
	var first moment
	for _, m := range moments {
		at := m.says().FindStringIndex(words)
		if at != nil && (first.kind == "" || m.kind == first.kind && at[0] < first.start) {
			first = moment{kind: m.kind, start: at[0], end: at[1], narrow: !anyChange.has(words[at[1]:])}
		}
	}
	return first
}

const checkVerb = `(?:lint|test|format|build|type-?check|run tests)`

const passes = `(?:pass(?:es)?|succeeds?|(?:is|are) (?:green|clean|passing))`

// otherDuties are the other ways to say "run it before that". Each is put in those words.
var otherDuties = []rewording{
	{pattern(`\b(?:do not|never) (?:forget to|skip) (?:run(?:ning)? )?`), "run "},
	{pattern(`^when (committing|pushing|(?:creating|opening|submitting|preparing) (?:a )?(?:prs?|commits?))($|[,:])`), "before $1$2"},
	{pattern(`^(?:if|when|whenever) you (?:change|modify|edit|touch) (?:any )?(?:source )?code, (.*\bbefore\b)`), "$1"},
	{pattern(`\btreat (.*) as (?:a )?(?:mandatory|required) gates? `), "run $1 "},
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
	{pattern(`(^|: |always |please |sure to )(`, checkVerb, `(?:`, joiner, checkVerb, `)*)(?: (?:your |the |all )?(?:code|`,
		`changes))? (before|when|after)`),
		"${1}run $2 $3"},
}

// asDuty returns the sentence's words in the one spelling that duties are read in.
func (s *sentence) asDuty() string {
	words := s.words
	if mentionsAny(words, "before", "after") {
		words = s.project.withoutLanguage(words)
	}
	if mentionsAny(words, "not ", "never", "only", "must pass", "every", "each", "before", "unless", "when ", "always", "must", "after") {
		words = reword(words, otherDuties)
	}
	return words
}

// Words such as these name no moment, but plainly ask for a check on all work.
var impliedMoments = []rewording{
	{pattern(`\b(?:always|must) (?:validate|verify|check|test) (?:your |all )?(?:changes|work) (?:with|using|`,
		`by running) `), "before finishing, run "},
	{pattern(`((?:^|: )always run §(?:`, joiner, `§)*)$`), "$1 before finishing"},
	{pattern(`((?:^|: )(?:always )?run §(?:`, joiner, `§)*) to (?:validate|verify|check) (?:your |all )?(?:changes|work)$`), "$1 before finishing"},
}

func withImpliedMoment(words string) string {
	if !mentionsAny(words, "always", "changes", "work") {
		return words
	}
	return reword(words, impliedMoments)
}
