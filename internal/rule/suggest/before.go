package suggest

import (
	"regexp"
	"slices"
	"strings"

	"bailiff/internal/rule"
)

const (
	ahead    = `\b(?:before|prior to) (?:(?:you|every|each|any|a|the|making|creating|opening|submitting|sending|raising|git) )*`
	pullReq  = `(?:prs?|pull requests?)\b`
	finished = `(?:finish|complet|ending|handing|hand-?off|wrapping up|(?:consider|mark|declar|call|` +
		`claim|report|say)\w* .*?\b(?:done|complete|finished|success))`
)

// moments are when a check must have passed, the earliest first.
var moments = []struct {
	says *regexp.Regexp
	kind rule.Kind
}{
	{pattern(ahead, `commit|^pre-commit check|^never commit without`), rule.BeforeCommit},
	{pattern(ahead, `(?:push|`, pullReq, `)|\bbefore submitting|^never push without`), rule.BeforePush},
	{pattern(ahead, finished, `|\bafter (?:making |any |every |each |all |code |meaningful )+(?:changes?|edits?|`+
		`turns?)(?:$|[,:;]| and| to (?:ensure|verify|check|catch))`), rule.BeforeStop},
}

var (
	tellsToRun = pattern(`\b(?:run|running|(?:always|must) (?:do|(?:verify|check|validate) with)|` +
		`must (?:all )?(?:pass|succeed|be (?:green|clean))|(?:ensure|` +
		`make sure|verify|confirm)\b.*\b(?:pass|passes|succeeds?|green|clean))\b`)
	// These say that it is for some changes only, or that a hook does it.
	notAlways = pattern(`\b(?:if|when|whenever|unless|relevant|affected|appropriate|applicable|optional\w*|consider running|recommended|`,
		`do not|no need|not need\w*|automatically|hooks?|ci (?:runs|will)|touch\w*|changing|modifying|editing|(?:that|which) (?:change|affect)\w*|`,
		`not an?|committing (?:any )?(?:ruby|rust|go|python|javascript|typescript|java|frontend|`+
			`backend)|for \w+ changes|changes (?:to|in|under) (?:the|§))\b`)
	alternative = pattern(`\(?\bor\b [^,;]*§\)?`)
	listItem    = pattern(`^(?:x? ?\] )?(?:run |[\w -]{1,30}: )?§`)
	// A check runs to an end and says pass or fail. A server, an installer or a look at the changes does not.
	aCheck = regexp.MustCompile(`test|lint|check|vet|clippy|build|fmt|format|verify|validate|tsc|mypy|` +
		`ruff|black|prettier|pre-?commit|rspec|rubocop|analy[sz]e|\b(ci|qa)\b`)
	noCheck = regexp.MustCompile(`[<\[…\\]|path/to|\.md$|^git |^gh |\b(watch|install|dev|serve|start)\b`)
	// The checks that people name in words, and the tasks that run them.
	namedChecks = []struct {
		says *regexp.Regexp
		task string
	}{
		{pattern(`\b(?:tests|test suite)\b`), "test"},
		{pattern(`\blint(?:er|ers|ing)?\b`), "lint"},
		{pattern(`\btype[ -]?check`), "typecheck"},
		{pattern(`\bbuild\b`), "build"},
		{pattern(`\brun pre-commit\b`), "pre-commit"},
	}
)

// checksBefore reads "run `make test` before committing", and the lists and code blocks that stand under such words.
func checksBefore(s sentence, project *folder) (rules []rule.Rule) {
	words := strings.NewReplacer("do not commit without", "never commit without", "do not push without", "never push without").Replace(s.words)
	words = orderAlone(words)
	kind, own := momentIn(words)
	for _, outer := range slices.Backward(s.outer) {
		// What stands under words that name their own command only explains it.
		if kind != "" || notAlways.MatchString(outer) || placeholder.MatchString(outer) {
			break
		}
		kind, _ = momentIn(outer)
	}
	if kind == "" || notAlways.MatchString(words) || conditional(s.over) {
		return nil
	}
	var commands []string
	if _, after, found := strings.Cut(words, "; run "); found {
		words = "run " + after
	}
	named := s.codeIn(alternative.ReplaceAllString(words, ""))
	switch said := tellsToRun.MatchString(words); {
	case len(s.block) > 0 && len(named) == 0:
		commands = checksIn(s.block, len(s.block) == 1 && own)
	case len(named) > 0 && (said || listItem.MatchString(words) || own && strings.Contains(words, ": §")):
		commands = checksIn(named, len(named) == 1 && strings.Contains(words, "run §"))
	case said && len(named) == 0 && !strings.HasSuffix(words, ":"):
		commands = checksNamed(words, project)
	}
	for _, command := range commands {
		// Beside `make lint`, `make lint-fix` is another way to do it, and not one more thing to do.
		variant := slices.ContainsFunc(commands, func(other string) bool { return other != command && strings.HasPrefix(command, other) })
		if !variant {
			rules = append(rules, one(kind, command)...)
		}
	}
	return rules
}

var explanation = pattern(`; | - |, (?:and )?then `)

// orderAlone leaves out what is said after "before committing" and a mark.
func orderAlone(words string) string {
	for _, mark := range explanation.FindAllStringIndex(words, -1) {
		if _, found := momentIn(words[:mark[0]]); found && placeholder.MatchString(words[:mark[0]]) {
			return words[:mark[0]]
		}
	}
	return words
}

func momentIn(words string) (kind rule.Kind, found bool) {
	for _, moment := range moments {
		if moment.says.MatchString(words) {
			return moment.kind, true
		}
	}
	return "", false
}

// checksIn returns the checks among lines of shell. If the sentence asks for that line alone, it need not look like a check.
func checksIn(lines []string, alone bool) (commands []string) {
	if slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "cd ") }) {
		return nil // a rule does not know in which folder a command ran
	}
	for _, line := range lines {
		line, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "$ "), " #")
		for command := range strings.SplitSeq(line, "&&") {
			command = strings.Join(strings.Fields(command), " ")
			if isCommand(command, true) && (alone || aCheck.MatchString(line)) && !noCheck.MatchString(command) {
				commands = append(commands, command)
			}
		}
	}
	return commands
}

func checksNamed(words string, project *folder) (commands []string) {
	for _, check := range namedChecks {
		if command := project.commandFor(check.task); command != "" && check.says.MatchString(words) {
			commands = append(commands, command)
		}
	}
	return commands
}
