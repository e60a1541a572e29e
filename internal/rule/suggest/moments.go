package suggest

import "bailiff/internal/rule"

// This file knows the words that say when a check must have passed.

const (
	// ahead is "before", with the words that may stand between it and the deed.
	ahead = `\b(?:before|prior to|ahead of) (?:(?:you|we|it|it's|they|is|are|be|can|being|every|each|any|a|an|the|your|new|git|final|us|` +
		`or|and|changes?|code|trying to|attempting to|going to|do|doing|mak(?:e|ing)|creat(?:e|ing)|open(?:ing)?|submit(?:ting)?|` +
		`send(?:ing)?|mail(?:ing)?|` +
		`rais(?:e|ing)|prepar(?:e|ing)|fil(?:e|ing)|propos(?:e|ing)|updat(?:e|ing)|stag(?:e|ing)|finali[sz](?:e|ing)|present(?:ing)?) )*`
	// changed is what may stand between "after" and the work that was done.
	changed = `(?:(?:you|you've|you're|have|are|make|made|making|any|every|each|all|a|your|the|code|source|file|meaningful|substantive|` +
		`finish(?:ed|ing)?|done|complet(?:e|ed|ing)|implementing|applying|(?:set|batch|round|series) of) )*`
	titled = `^(?:.*: )?(?:mandatory |required )?`
	gate   = ` (?:\w+ )?(?:checks?|checklist|gates?|validation|verification|requirements|workflow|steps|routine|commands)\b`
	anyJob = `(?:(?:a|an|any|the|your|that|this|it|it's|is|are|to|be|as|you|you're|user|yourself|work|tasks?|changes?|code|coding|feature|fix|` +
		`or|anything|something|job|implementation|issue|story|pr|things) )*`
	isDone = `(?:considered |marked )?(?:done|completed?|finished|ready)\b`
)

// moments are when a check must have passed, the earliest first.
var moments = []struct {
	says phrase
	kind rule.Kind
}{
	{pattern(ahead, `(?:commit(?:s|ting|ing|ted)?|check(?:ing|ed)?[ -]in)\b`), rule.BeforeCommit},
	{pattern(titled, `(?:pre-commit|commit)`, gate, `|^pre-commit:`), rule.BeforeCommit},

	{pattern(ahead, `(?:push(?:es|ing|ed)?|[pm]rs?|merge requests?|submit(?:ting|ted)?|submission|(?:(?:request|`,
		`ask)(?:ing)?(?: for)? (?:a )?)?review|`,
		`(?:sending|proposing) (?:a |your |any )?(?:changes?|patch(?:es)?))\b`), rule.BeforePush},
	{pattern(`\bbefore (?:\w+ ){1,5}for review\b`), rule.BeforePush},
	{pattern(titled, `(?:pre-push|pre-pr|pre-submi\w+)`, gate, `|^(?:pr|submission) (?:checklist|requirements)$|^pre-push:`), rule.BeforePush},

	{pattern(ahead, `(?:finish\w*|complet\w+|conclud\w+|finali[sz]\w+|end(?:ing)?|stop(?:ping)?|wrap(?:ping)? up|yield(?:ing)?|deliver\w*)\b`),
		rule.BeforeStop},
	{pattern(ahead, `(?:hand(?:ing)? (?:\w+ ){0,3}?(?:off|back|over)|hand[- ]?(?:off|over)|return(?:ing)?(?: control| results)?|`,
		`report(?:ing)? back|respond(?:ing)?|response|answer|reply)\b`), rule.BeforeStop},
	{pattern(ahead, `(?:(?:work|task) (?:is|can be) |you're )?`, isDone), rule.BeforeStop},
	{pattern(ahead, `(?:consider|mark|declar|call|claim|report|say|treat|tell)\w* `, anyJob, `(?:done|completed?|completion|finished|`,
		`success|ready)\b`),
		rule.BeforeStop},
	{pattern(`\b(?:after|following) `, changed, `(?:\w+ing or )?(?:(?:chang|modify|edit|writ|touch|generat|updat)(?:e|ing)? (?:any |the |`,
		`a )?(?:source )?(?:code|files?)|`,
		`changes?|edits?|editing|modifications?|implementation|implementing|coding|turns?|tasks?|work(?: on a (?:change|task))?)\b`), rule.BeforeStop},
	{pattern(`\b(?:when|once|after) (?:you(?:'re| are| have|'ve)? )?(?:done|finish(?:ed|ing)?)\b|\b(?:up)?on completion\b`), rule.BeforeStop},
	{pattern(`\b(?:when|once|after) (?:your |the |all |a )?(?:changes|edits|work|task|implementation) (?:is|are) `, isDone), rule.BeforeStop},
	{pattern(`\bat the (?:very )?end(?: of `, changed, `(?:editing |coding )?(?:tasks?|sessions?|work|turn|changes?|editing))?\b`), rule.BeforeStop},
	{pattern(`\bas (?:the|a) (?:final|last) (?:step|check)(?: of `, changed, `task| after code has been committed)?\b`), rule.BeforeStop},
	{pattern(`^definition of done|^(?:(?:task )?completion|post-(?:change|edit|implementation))`, gate, `|^final (?:checklist\b|checks$|`,
		`verification$)|`,
		`^(?:verifying|validating) `, changed, `changes$|^(?:finishing|completing) (?:up|work|a task|a change)$`), rule.BeforeStop},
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
	anyChange = pattern(`^(?: (?:a|an|any|all|the|your|new|code|changes?|work|tasks?|session|turn|prs?|it|them|up|as|done|complete|`,
		`anything|for review|locally|each time|for (?:complete|full|final) \w+|branch|commits?|patch|implementation|`,
		`making|editing|coding|files?|source|opened|submitted|upstream|yourself|always|without exception|`,
		`(?:to|in) (?:this|the|a|your) (?:repo|repository|project|codebase|code|remote|user|prs?|branch)|to (?:github|git|remote|origin)))*`,
		`(?:$|[,:;)/]| [-(§]| (?:and|or|so|as|since|because|run|running|always|you|please|make|ensure|with|using|via|is|are|must|locally|unless|`,
		`checklist|checks?|first|passing|in (?:this )?order|from|by running|`,
		`to (?:ensure|verify|check|catch|avoid|confirm|keep|make|prevent|validate|fix|save|find|detect|get|be|stay|pass|guarantee|`,
		`format|reformat|lint|test|apply|normalize|match|maintain|auto\S*|run|see|enforce|mirror|satisfy))\b)`)
	afterEditingOne = pattern(`^after (?:\w+ )*editing §`)
	area            = pattern(`\b(?:front-?end|back-?end|ui|web|docs?|documentation|ruby|rust|go|python|javascript|js|typescript|ts|java|`,
		`kotlin|swift|`,
		`ios|android|server|client|c\+\+|markdown|schema|api|release|packages?)\b`)
	// particularWork is a title for one sort of task.
	particularWork = pattern(`^(?:how to |steps to )?(?:add|creat|updat|upgrad|bump|releas|publish|migrat|modify|chang|debug|troubleshoot|port|`,
		`translat|deploy)(?:e|es|ing|ting|ding)?(?: |$)|^(?:for|after) `)
)

func momentIn(words string) moment {
	if !mentionsAny(words, "before", "prior", "ahead", "after", "pre-", "commit", "push", "pr ", "done", "finish", " end", "completion",
		"as the", "as a", "verifying", "validating", "workflow", "following", "once", "post-", "final", "complet", "submission") {
		return moment{}
	}
	var first moment
	for _, m := range moments {
		at := m.says().FindStringIndex(words)
		if at != nil && (first.kind == "" || m.kind == first.kind && at[0] < first.start) {
			narrow := !anyChange.has(words[at[1]:]) || afterEditingOne.has(words[at[0]:])
			first = moment{kind: m.kind, start: at[0], end: at[1], narrow: narrow}
		}
	}
	return first
}

// anyEdit is a condition that every session which changes code meets.
const anyEdit = `(?:if|when|whenever|any time|every time) you(?: have|'ve)? (?:(?:changed?|modify|modified|edit(?:ed)?|touch(?:ed)?|` +
	`ma[dk]e changes to) (?:any |the )?(?:source )?(?:code|files?)(?: in (?:any|this) \w+)?|ma[dk]e (?:a |any )?(?:code )?changes?)`

const checkVerb = `(?:lint|test|format|build|type-?check|run tests)`

const passes = `(?:pass(?:es)?|succeeds?|exits? (?:0|zero|cleanly)|(?:is|are) (?:green|clean|passing))`

// otherDuties are the other ways to say "run it before that". Each is put in those words.
var otherDuties = []rewording{
	{pattern(`\b(changes?) (?:in|to) (?:this|the) (?:repo|repository|project|codebase)\b`), "$1"},
	{pattern(`\b(tasks?|work|turn) (?:that (?:changes|modifies|touches)|involving|with) code(?: changes)?`), "$1"},
	{pattern(` \((?:ci|it|they) runs? [^)§]*\)|\bonly (once)\b,?`), "$1"},
	{pattern(`^(?:the|ci) [^;]*?,? (?:but|so) ((?:(?:you|must|should|always|also) )*run §)`), "$1"},
	{pattern(`^ci (?:will fail|fails) if you do not (run §)`), "$1"},
	{pattern(`\b(?:do not|never) (?:forget to|skip) (?:run(?:ning)? )?`), "run "},
	{pattern(`^when (committing|pushing|(?:creating|opening|submitting|preparing) (?:a )?(?:prs?|commits?))($|[,:])`), "before $1$2"},
	{pattern(`^`, anyEdit, `, (.*\bbefore\b)`), "$1"},
	{pattern(`^`, anyEdit, `, ((?:always )?run §)`), "after changes, $1"},
	{pattern(`(\brun §(?:`, joiner, `§)*) (?:`, anyEdit, `|(?:on|for) (?:every|each) (?:code )?change)$`), "$1 after changes"},
	{pattern(`(^(?:always )?run §(?:`, joiner, `§)*) (?:on|for|with) (?:every|each) (commit|push|pr)$`), "$1 before $2"},
	{pattern(`(\btasks? must .*) before submi\w+`), "$1 before finishing"},
	{pattern(`,? (?:even (?:if|when|for)|no matter|regardless)\b[^;:]*`), ""},
	{pattern(`(\brun\b[^;]*?) (?:what|that|which|as) ci (?:runs|does|will run|enforces)`), "$1"},
	{pattern(` as (?:the|a) (?:final|last) step (before)`), " $1"},
	{pattern(`(\brun §(?: \([^)]*\))?) automatically`), "$1"},
	{pattern(`\b(?:keep|get) (§) (?:green|passing|clean)|\bbe sure that (§) `, passes), "run $1$2"},
	{pattern(`^(§) (?:runs|checks|covers)\b[^;]* and (must pass before)`), "$1 $2"},
	{pattern(`^(§)(?: green| passing)? is the definition of done\b.*`), "run $1 before finishing"},
	{pattern(`^(§) (?:is the|-) (?:\w+ )?pre-(commit|push|pr) (?:gate|check)\b.*`), "run $1 before $2"},
	{pattern(`\b(?:must|should) be (?:formatted|linted|checked|tested|validated|verified) (?:with|using|by) §`), "run $0"},
	{pattern(`\b(?:quality )?(?:gates?|checks) \((`, checkVerb, `[a-z ,/-]+)\)`), "$1"},
	{pattern(`\b(`, checkVerb, `) (`, checkVerb, `) (`, checkVerb, `)\b(?: [a-z]+)? before`), "$1, $2, $3 before"}, // as "+" leaves them
	{pattern(`^format (?:your |the |all )?code (?:with|using) (\w+ before)`), "run $1"},
	{pattern(`\btreat (.*) as (?:a )?(?:mandatory|required) gates? `), "run $1 "},
	{pattern(`,? unless (?:told|asked|instructed) otherwise.*`), ""},
	{pattern(`\b(?:do not|never) (commit|push|(?:open|create|submit) a pr)(?: or \w+)?(?: code| changes)? (?:without|until|unless) (?:first )?`),
		"before $1, ensure "},
	{pattern(`\bensure (testing|linting|formatting)\b`), "run $1"},
	{pattern(`\b(?:do not|never) (commit|push)(?: or \w+)?(?: code| changes)? (?:if|while|when) ([^,;]*?) (?:fails?|(?:is|are) failing)\b`),
		"before $1, ensure $2 pass"},
	{pattern(`\b(?:do not|never) (commit|push)(?: code| changes)? (?:that (?:fails?|breaks?|does not pass)|with failing) `), "before $1, run "},
	{pattern(`(?:^|: )(?:only (commit|push)|(commit|push) only) (?:after|when|once|if) (.* `, passes, `)$`), "before $1$2, ensure $3"},
	{pattern(`^(?:(?:a|the|your) )?(?:tasks?|work|changes?|you) (?:is|are) (?:(?:not|only) `, isDone, `|`, isDone, ` only) (?:until|`,
		`unless|when|once|after) `),
		"before finishing, ensure "},
	{pattern(`^(?:a|the|your) (?:task|change) is (?:only )?`, isDone, ` (?:only )?when:$`), "before finishing, ensure:"},
	{pattern(`(?:^|: )(?:(?:every|each|all|your) )?(commit|pr)s? must pass\b`), "before $1, run"},
	{pattern(`^(?:finish|end) (?:every|each) (?:task|change|turn) (?:with|by running) `), "before finishing, run "},
	{pattern(`(^|: |always |please |sure to )(`, checkVerb, `(?:`, joiner, checkVerb, `)*)(?: (?:your |the |all )?(?:code|`,
		`changes))?(?: locally| \([^§)]*\))? (before|when|after)`),
		"${1}run $2 $3"},
}

// asDuty returns the sentence's words in the one spelling that duties are read in.
func (s *sentence) asDuty() string {
	words := s.words
	if mentionsAny(words, "before", "prior", "after") {
		words = s.project.withoutLanguage(words)
	}
	if mentionsAny(words, "not ", "never", "only", "must pass", "every", "each", "before", "unless", "when ", "always", "must", "after",
		"you", " is the", "pre-") {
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
