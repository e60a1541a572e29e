package suggest

import (
	"cmp"
	"slices"
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/rule/prose"
)

// A duty is the part of a sentence that asks for some checks at one moment.
type duty struct {
	*sentence
	moment
	words string
	own   bool // the moment is in these words
}

var (
	tellsToRun = pattern(`\b(?:run|running|execute|use|do §|do this|(?:verify|check|validate|test|format|lint|build|compile|type-?check|`,
		`finish)\b[\w ]*? (?:with|via|using)|`,
		`(?:must|should|needs? to|ha(?:s|ve) to) (?:all )?(?:pass|succeed|be (?:green|clean))|required|mandatory|pass §|`,
		`(?:ensure|make sure|verify|confirm|check that)\b.*\b(?:pass|passes|passing|succeeds?|green|clean))\b|`,
		`(?:§|tests|lint\w*) (?:pass|passes|succeeds?)\b|\bensure (?:running|§|code compiles)`)
	startsWithCode = pattern(`^(?:then |and )?(?:[\w /-]{1,40}(?:: | - | \())?§|: §`)
	imperative     = pattern(`^(?:[\w ]+: )?(?:(?:always|please|also|then|first|finally,?|you|must|should) )*(?:run|execute|ensure|`,
		`make sure|verify)\b`)
	otherVerb     = pattern(`^(?:(?:always|please|you|must) )*(?:§|(?:call|invoke|confirm|apply|fix|resolve|ensure|make sure)\b[^§]*§)`)
	onlySometimes = pattern(`\b(?:if|when|whenever|where|unless|only|relevant|affected|appropriate|applicable|as needed|narrowest|targeted|focused|`,
		`touch\w*|changing|modifying|editing|adding|(?:that|which) (?:change|affect)\w*|during|while|for [^,:;]+ (?:changes|prs?|work|files)|`,
		`changes (?:to|in|under)|(?:changed|modified) \w+|large|major|significant|substantial|non-trivial|after)\b`)
	refuses = pattern(`\b(?:do not|never|not an?|avoid|skip)\b`)
	// remark is where a sentence goes on to why, or to what else to do.
	remark = pattern(` - |,? (?:which|so|since|because|as it|instead of|rather than|not|but)\b| to [a-z]|,? and (?:fix|report|attach|commit|add|`,
		`include|document|update|address|resolve|make sure|ensure)\b|, [a-z]+ing\b|`,
		`,? (?:and|then) (?:the |any )?(?:relevant|targeted|working tree)\b`)
	caveat = pattern(`\b(?:if|when|only (?:for|on|needed)|(?:required|needed) for|optional\w*|unless|as needed|alternative\w*|single|`,
		`specific|watch)\b|\bonly\)?$`)
)

// commands returns the commands that the duty asks for.
func (d duty) commands() []string {
	words := d.words[:d.start] + "," + d.words[d.end:]
	if !d.own {
		words = d.words
	}
	if d.own && d.start == 0 { // "Before you push: `a` → `b`"
		words = arrow.replace(words, ", $1")
	}
	words = d.withoutBrackets(strings.TrimLeft(allWork.replace(words, ""), ", "))
	core, rest := d.core(d.askedEveryTime(words))
	if !d.demands(core, rest) {
		return nil
	}
	named := d.checksIn(d.codeAsked(core))
	switch {
	case d.namesToolOfBlock():
		return nil
	case aMark.has(core) && len(named) > 0 && !givesCommandFor.has(core):
		return append(d.checksInWords(core), named...)
	case aMark.has(core):
		return named
	case objectless.has(core) && len(d.codeIn(d.sentence.words)) == 1:
		return d.checksIn(d.codeIn(d.sentence.words))
	case objectless.has(core) && pointsBack.has(core) && len(d.checksJustNamed()) > 0:
		return d.checksJustNamed()
	case d.introduces:
		return nil // what stands under it names them
	case objectless.has(core) && d.previous != nil:
		return d.checksIn(d.codeIn(cmp.Or(listedThing().FindString(d.first().words), leadingCode().FindString(d.previous.words))))
	case d.own && len(d.pointsBackTo()) > 0:
		return d.checksIn(d.pointsBackTo())
	}
	return d.checksInWords(core)
}

// givesCommandFor finds code that stands for the check just named, as in "run the tests with `make test`".
var givesCommandFor = pattern(`[:(]| - |^[^§]*\b(?:with|via|using|by)\b|^\W*§|[a-z], (?:always )?run`)

// checksJustNamed returns what "them" stands for in "CI runs `a` and `b`. Run them before you push".
func (d duty) checksJustNamed() []string {
	said := d.sentence.words
	if d.previous != nil && !aMark.has(said) {
		said = d.previous.words
	}
	if caveat.has(said) {
		return nil
	}
	return d.checksIn(d.codeAsked(aside.replace(said, "")))
}

var leadingCode = pattern(`^(?:the |run |use )?§`)

var objectless = pattern(`^(?:(?:always|must|you|should|please) )*(?:run|do|use|required|pass)(?: it| this| both| them| these)?(?: locally)?\W*$`)

// core parts the words that give the duty from the remarks that follow them.
func (d duty) core(words string) (core, rest string) {
	from := strings.Index(words, "§")
	if from < 0 {
		from = len(tellsToRun.upTo(words))
	}
	core = words[:from] + remark.upTo(words[from:])
	return core, words[len(core):]
}

// "Pre-commit checks: `ruff`, `mypy`" tells which tools the hooks run.
var listsHooks = pattern(`^pre-commit(?: \w+s)?: §`)

func hasArguments(code string) bool { return strings.ContainsAny(code, " /") }

// demands reports whether the words ask for something every time.
func (d duty) demands(core, rest string) bool {
	// What a remark says before the moment, or in a list, still bears on the duty.
	bears := ""
	if !d.own || d.start > strings.Index(d.words, "§") && strings.HasPrefix(rest, " - ") {
		bears = rest
	}
	switch {
	case onlySometimes.has(core) || refuses.has(core) || describes.has(core) || caveat.has(bears):
		return false
	case d.own && (refuses.has(aside.replace(d.words[:d.start], "")) || advice.has(d.words[:d.start])):
		return false
	case d.own && listsHooks.has(d.words) && !slices.ContainsFunc(d.codeIn(core), hasArguments):
		return false
	case isAreaLabel(core) && strings.Contains(core, ":"):
		return false
	case d.own:
		return tellsToRun.has(d.words) || startsWithCode.has(core) || otherVerb.has(core)
	case d.opens():
		return tellsToRun.has(core) || startsWithCode.has(core)
	}
	return imperative.has(core) || d.form == prose.Item && d.previous != nil && !aMark.has(d.previous.words) && startsWithCode.has(core)
}

var (
	advice   = pattern(`\b(?:useful|handy|recommended|good|optional\w*|automatically|hooks? runs?|no need)\b[^;()]*$`)
	bracket  = pattern(`(§ )?\(([^()]*)\)`)
	onlyCode = pattern(`^(?:run |via |i\.e\. |use )?§(?:`, joiner, `§)*(?:$|, which)`)
)

// withoutBrackets leaves out remarks in brackets, and any command that one makes conditional. Brackets that name the check stay.
func (d duty) withoutBrackets(words string) string {
	return bracket().ReplaceAllStringFunc(words, func(found string) string {
		m := bracket.groups(found)
		switch {
		case strings.HasPrefix(m[2], "or "):
			return m[1]
		case strings.HasPrefix(m[2], "and ") || strings.HasPrefix(m[2], "plus "): // more, for some changes
			return strings.TrimSpace(m[1])
		case m[1] != "" && (caveat.has(m[2]) || isAreaLabel(m[2]) && !strings.Contains(m[2], " ")):
			return "nothing"
		case m[1] == "" && (onlyCode.has(m[2]) || strings.HasPrefix(m[2], "run §") || caveat.has(m[2])):
			return "(" + strings.SplitN(m[2], ", which", 2)[0] + ")"
		}
		return strings.TrimSpace(m[1])
	})
}

var (
	// Code after these words is an example, a place or another way, and not one more check.
	notAsked    = pattern(` (?:e\.g\.|such as|like|from|in|on|inside|under) (?:the )?§`)
	alternative = pattern(`(§)(?:,? or [a-z ]{0,20}§)+`)
	aCheck      = pattern(`(?i)test|lint|check|vet|clippy|build|fmt|format|verify|validate|tsc|mypy|pyright|ruff|black|pretti|biome|`,
		`pre-?commit|prek|`,
		`spec\b|rubocop|brakeman|analy[sz]e|spotless|tidy|style|quality|phpstan|pint|credo|dialyzer|knip|flake8|isort|\b(?:ci|cs|qa|tox|nox|`,
		`fix|types?|gate|preflight|presubmit|cargo (?:doc|deny|audit))\b`)
	// A check runs to an end and says pass or fail. A server, an installer or a look at the changes does not.
	noCheck = pattern(`[<\[…\\]|path/to|\.md$|\s\.\.\.$|^(?:git|gh|nix develop|mise trust|docker|curl|chmod|export|open|cd|cp|rm|mkdir|`,
		`apt|brew|cat|tail|grep|ls|source|npm ci)\b|`,
		`\b(?:watch|install|sync|serve|start|clean|help|setup|up|changeset|add)\b|[ :]dev(?:$| [^-])`)
	switchedOff = pattern(` --(?:no|skip)-[\w-]+`)
	settings    = pattern(`^(?:[A-Z_]+=\S+ )+`)
)

// isCheck reports whether a piece of code is a command that looks like a check.
func (d *document) isCheck(code string) bool {
	code = settings.replace(code, "")
	return aCheck.has(code) && d.isCommand(code, true)
}

// codeAsked returns the pieces of code that some words ask for.
func (d duty) codeAsked(words string) []string {
	return d.codeIn(alternative.replace(notAsked.replace(words, ""), "$1"))
}

// checksIn returns the checks among some pieces of code.
func (d duty) checksIn(pieces []string) (commands []string) {
	asked := d.plainlyAsked()
	start, known := d.folder()
	if !known {
		return nil
	}
	for _, piece := range pieces {
		folder, line := start, strings.Trim(piece, "()")
		if strings.HasPrefix(line, "cd ") {
			folder, line, _ = strings.Cut(line, "&&")
			folder += "&& "
		}
		for command := range strings.SplitSeq(line, "&&") {
			command = strings.TrimSpace(command)
			wanted := d.isCheck(command) || asked && d.isCommand(command, true)
			if wanted && !noCheck.has(switchedOff.replace(command, "")) && !d.isVariant(command, pieces) {
				commands = append(commands, folder+command)
			}
		}
	}
	return commands
}

var (
	runThis = pattern(`\b(?:run|running|execute)(?: both| the)?:? §`)
	// With these words, "after changes" means those to what the command makes, or to what is running.
	remakes = pattern(`\b(?:(?:re)?generat\w+|rebuild\w*|restart\w*|reload\w*|sync\w*|update\w*|refresh\w*|schema|docs?|snapshots?)\b`)
)

// plainlyAsked reports whether the duty's code is said to be run, and so need not look like a check.
func (d duty) plainlyAsked() bool {
	if d.kind == rule.BeforeStop && strings.Contains(d.words, "after") && remakes.has(d.spelled(d.words)) {
		return false
	}
	if runThis.has(d.words) || d.own && (d.kind != rule.BeforeStop || mentionsAny(d.words, "use §", "before")) {
		return true
	}
	for _, lead := range d.leads() {
		if momentIn(lead.asDuty()).kind != "" || lead.previous != nil && momentIn(lead.previous.words).kind != "" {
			return d.opens() && lead.introduces && (tellsToRun.has(lead.first().words) || onlyMoment(lead.words)) && !remakes.has(lead.words)
		}
	}
	return false
}

// onlyMoment reports whether words say when and no more, as "Before pushing:" does.
func onlyMoment(words string) bool {
	m := momentIn(words)
	return m.kind != rule.BeforeStop && m.start == 0 && words[m.end:] == ":"
}

// isVariant reports whether a command is another way to do one beside it, as `make lint-fix` is beside `make lint`.
func (d duty) isVariant(command string, beside []string) bool {
	return slices.ContainsFunc(slices.Concat(beside, d.codeAbove()), func(other string) bool {
		rest, longer := strings.CutPrefix(command, other)
		return longer && variation.has(rest)
	})
}

var variation = pattern(`^ |^[:_-](?:fix|check|watch|all|ci|cov|front|back)`)

// codeAbove returns the lines of code that come before the duty's own in its block.
func (d duty) codeAbove() (lines []string) {
	if !d.inCode || d.own {
		return nil
	}
	for s := d.above; s != nil && len(lines) < longestList; s = s.above {
		lines = append(lines, d.codeAt(aMark().FindString(s.words)))
	}
	return lines
}

// folder returns the `cd` that a block of code has made on a line of its own, ready to go before a command.
func (d duty) folder() (cd string, known bool) {
	moves := slices.DeleteFunc(d.codeAbove(), func(line string) bool { return !strings.HasPrefix(line, "cd ") || strings.Contains(line, "&&") })
	if len(moves) == 0 {
		return "", true
	}
	return moves[0] + " && ", len(moves) == 1 && !strings.ContainsAny(moves[0], "<$")
}
