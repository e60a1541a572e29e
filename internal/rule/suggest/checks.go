package suggest

import (
	"path"
	"slices"
	"strings"

	"bailiff/internal/rule"
)

// This file works out which commands a duty asks for.

// commands returns the commands that the duty asks for: in its own words, or else in those that it points to.
func (d duty) commands() []string {
	core, always := d.askedEveryTime()
	switch {
	case !always || d.namesToolOfBlock():
		return nil
	case core.whole().hasCode():
		return d.commandsOfList(core)
	}
	var pointed []string
	pointsAhead := d.endsInColon() || d.after != nil && d.after.mark == ":" && d.isCompletedAfter()
	if d.giver == d.clause && !pointsAhead {
		pointed = d.checksIn(d.codePointedTo(core), core.has("run do use required mandatory"))
	}
	if len(pointed) > 0 || d.isCompletedAfter() {
		return pointed
	}
	if d.giver == d.clause && d.isObjectless(core) && d.before != nil && !d.before.words.hasCode() {
		return d.checksInWords(d.before.words.upTo("is are")) // "Run the tests. All must pass before a commit"
	}
	if d.giver == d.clause && core.only(leadIns+" "+pointers+" "+passing+" run be local quality full complete check gate validation verification") {
		return d.allChecks(core)
	}
	return d.checksInWords(core)
}

// allChecks returns the one command that "the checks" or "the gate" stands for: the next that is named, or the task of that name.
func (d duty) allChecks(core phrase) []string {
	if !slices.ContainsFunc(core, func(w word) bool { return w.text == "checks" || w.is("gate validation verification") }) {
		return nil
	}
	if d.next != nil && d.next.words.at(0).code {
		return d.checksIn(d.next.words.code()[:1], false)
	}
	return d.commandFor(check{"check verify validate ci", anyText, nil, nil})
}

var anyText = pattern(``)

func (d duty) isObjectless(core phrase) bool {
	return core.only(leadIns + " " + pointers + " " + passing + " run ensure do use locally command be check full three four one they they're")
}

// isCompletedAfter reports whether the commands follow the duty: after a colon, or in a list or a block under it.
func (d duty) isCompletedAfter() bool {
	if d.after != nil && d.after.sentence == d.sentence && d.after.mark != ";" &&
		(slices.ContainsFunc(d.after.words.code(), d.isCheck) || d.after.mark == ":" && d.isCommand(d.after.words.at(0).text, false)) {
		return true
	}
	if d.next != nil && d.next.words.starts("run use") && d.next.namesCheck() {
		return true
	}
	last := d.sentence
	for last.next != nil {
		last = last.next
	}
	names := slices.ContainsFunc(last.under, func(s *sentence) bool { return s.namesCheck() || s.inCode })
	return last.introduces && names && last.bearingOfPassage().giver == d.clause
}

func (s *sentence) namesCheck() bool { return slices.ContainsFunc(s.words.whole().code(), s.isCheck) }

// askedEveryTime leaves out of the duty's list the checks that depend on the change, as in "run `make lint` and the relevant tests".
func (d duty) askedEveryTime() (kept phrase, always bool) {
	core, condition := d.core().cut(conditions)
	if last := core.lastIndex("and"); len(condition) > 0 && core.at(last-1).is(",") && core[last:].hasCode() { // "`a`, `b`, and `c` if it changed"
		core, condition = core[:last], nil
	}
	aside := core.last().is("and ,") && len(condition.code()) > 0 // "run `a`, and if you touched the UI, `b`"
	harmless := condition.has("fail") && condition.starts("if") || condition.only("once , "+stress) || isWaiver(condition) ||
		condition.starts("without", "error warning failure") || core.has(passing) && !condition.has("if when")
	if len(condition) > 0 && !aside && !harmless || d.hasCaveat() {
		return nil, false
	}
	items := core.split(", and then")
	for i, item := range items {
		if !d.isPartial(item) {
			kept = append(append(kept, item...), word{text: ","})
			continue
		}
		if i == len(items)-1 && item.at(0).code { // "run `a` and `b` for the affected packages"
			return nil, false
		}
		if i == 0 && !item.has(checkNames) && !item.hasCode() && !core.has("then") { // "run the relevant ones, `a` and `b`"
			return nil, false
		}
	}
	return kept, len(kept) > 0 || len(items) == 0
}

// isPartial reports whether one item of a list of checks depends on the change.
func (d duty) isPartial(item phrase) bool {
	_, scope := item.cut("for on in across against")
	someTests := theTests.inCommand.has(item.String()) && !scope.starts("for")
	someFiles := scope.has("change modify touch edit") && (someTests || !d.isGeneral(scope.upTo("to"), anyWork+" across against"))
	return item.has(onlySome) || someFiles || scope.has(areas) && scope.starts("for")
}

// hasCaveat reports whether a remark beside an item of a list, or in brackets after a moment, takes the duty back.
func (d duty) hasCaveat() bool {
	if d.asked.at(d.asked.index(",")).aside.starts("if when for only") {
		return true
	}
	for c := d.after; c != nil && c.sentence == d.sentence && c.mark != ";" && d.giver != d.clause; c = c.after {
		if (isCaveat(c.words.whole()) || c.words.starts("or") && c.mark != "(") && !c.words.has("fail") {
			return true
		}
	}
	return false
}

func isCaveat(p phrase) bool {
	somewhere := p.last().is("only") && len(p) < 5 && !p.has(checkNames) // "Linux only", but not "ESLint only"
	return p.has("if when unless optional optionally alternative alternatively watch single "+onlySome) ||
		somewhere || p.starts("only for") || p.starts("required", "for")
}

// commandsOfList returns the checks in a list. Code stands for the check that is named in the same item.
func (d duty) commandsOfList(list phrase) (commands []string) {
	var pieces []string
	for _, item := range list.split(",") {
		named := codeAsked(item)
		if !item.hasCode() && len(named) == 0 && !list.has("with via using by") && d.giver == d.clause {
			commands = append(commands, d.checksInWords(item)...)
		}
		pieces = append(pieces, named...)
	}
	asCode := d.checksIn(pieces, d.isPlainlyAsked())
	if len(asCode) == 0 {
		return nil
	}
	return append(asCode, slices.DeleteFunc(commands, func(command string) bool { return sameSort(command, asCode) })...)
}

// codeAsked returns the code in one item of a list, but not what is an example, a place or another way.
func codeAsked(item phrase) (pieces []string) {
	for i, w := range item {
		before := item[:i].without(determiners).last()
		switch {
		case item[:i].has("like which") || item[:i].has("or") && item[:i].hasCode() || item.starts("or"):
			return pieces
		case w.code && !before.is("from in on inside under see") && !isCaveat(w.aside) && !isAreaLabel(w.aside):
			pieces = append(pieces, w.text)
		case w.aside != nil && !item.hasCode() && w.aside.skip("run via like use with").at(0).code && !isCaveat(w.aside):
			pieces = append(pieces, w.aside.upTo("; - which or").code()...)
		}
	}
	return pieces
}

// codePointedTo returns what "it" stands for in "`make check` covers everything. Run it before you commit".
func (d duty) codePointedTo(core phrase) []string {
	opening := d.first().clauses[0].words
	ofItem := opening.at(0).code && d.first().clauses[0] != d.clause && (d.inCode || len(opening.without(joiners)) == len(opening.code()))
	if !d.isObjectless(core) && !ofItem {
		return nil
	}
	if ofItem {
		return codeAsked(opening)
	}
	for other := range d.earlier() {
		named := slices.DeleteFunc(codeAsked(other.words), func(code string) bool { return !d.isCommand(code, true) })
		switch {
		case isCaveat(other.words), len(named) == 0 && other.words.has("is are") && !other.words.starts("it they this"):
			return nil
		case len(named) > 1 && core.has("it this"):
			return named[:1]
		case len(named) > 0:
			return named
		}
	}
	var pieces []string
	for _, item := range d.listAbove() {
		if isCaveat(item.words.whole().from(1)) || !core.has("these both them above all") {
			return nil
		}
		pieces = append(pieces, item.words.code()[:min(1, len(item.words.code()))]...)
	}
	return slices.DeleteFunc(pieces, func(code string) bool { return !d.isCheck(code) })
}

var (
	aCheck = pattern(`(?i)test|lint|check|vet|clippy|build|fmt|format|verify|validate|tsc|mypy|pyright|ruff|black|pretti|biome|`,
		`pre-?commit|prek|spec\b|rubocop|brakeman|analy[sz]e|spotless|tidy|style|quality|phpstan|pint|credo|dialyzer|knip|flake8|isort|`,
		`\b(?:ci|cs|qa|tox|nox|fix|types?|gate|preflight|presubmit|cargo (?:doc|deny|audit))\b`)
	// A check runs to an end and says pass or fail. A server, an installer or a look at the changes does not.
	noCheck = pattern(
		`[<\[…\\]|path/to|\s\.\.\.$|`,                // a blank to fill in
		`\.md$|^\S+(?:\.(?:ya?ml|json|toml|db)|/)$|`, // a file
		`^(?:git|gh|nix develop|mise trust|docker|curl|chmod|export|open|cd|cp|rm|mkdir|apt|apt-get|brew|cat|tail|grep|rg|ls|source|npm ci)\b|`,
		`[ :](?:watch|install|uninstall|sync|serve|start|stop|ui|teardown|preview|clean|help|setup|up|changeset|add|migrate)\b|`,
		`[ :-](?:update|up$|down$)\b|--(?:watch|help|install)|destroy|^\S+(?: [^-]\S*)?[ :]dev(?:$|:| [^-])|--port|uvicorn|runserver`)
	settings = pattern(`^(?:[A-Z_]+=\S+ )+`)
)

// isCheck reports whether a piece of code is a command that looks like a check.
func (d *document) isCheck(code string) bool {
	code = settings().ReplaceAllString(code, "")
	if strings.HasPrefix(code, "cd ") {
		_, code, _ = strings.Cut(code, "&& ")
	}
	return aCheck.has(code) && d.isCommand(code, true)
}

func hasArguments(code string) bool { return strings.ContainsAny(code, " /") }

// isPlainlyAsked reports whether the duty's code is said to be run, and so need not look like a check.
func (d duty) isPlainlyAsked() bool {
	// With these words, "after changes" means those to what the command makes, or to what is running.
	const remakes = "generate regenerate rebuild restart reload sync update refresh schema doc snapshot"
	said := slices.Concat(d.giver.sentence.words, d.sentence.words, spoken(strings.NewReplacer("-", " ", ":", " ").Replace(d.sentence.words.String())))
	switch {
	case d.kind == rule.BeforeStop && d.giver.words.has("after when") && (said.has(remakes) || d.giver.inCode || d.giver.words.has("done finished")):
		return false
	case d.kind == rule.BeforeStop && d.words.has("after") && d.words.has("it them") && !d.words.has("run execute"): // it is about one thing
		return false
	case d.giver == d.clause || d.words.has("run execute"):
		return true
	}
	return d.giver.introduces || d.giver.sentence == d.sentence
}

// checksIn returns the checks among some pieces of code. If they are plainly asked for, any command that comes to an end is one.
func (d duty) checksIn(pieces []string, asked bool) (commands []string) {
	start, known := d.folder()
	if !known {
		return nil
	}
	for _, piece := range d.withTasks(pieces) {
		folder, line := start, strings.Trim(piece, "()")
		if strings.HasPrefix(line, "cd ") {
			folder, line, _ = strings.Cut(line, "&&")
			folder += "&& "
		}
		for command := range strings.SplitSeq(line, "&&") {
			if d.isVariant(strings.TrimSpace(command), pieces) {
				continue
			}
			command = d.withFiles(strings.TrimSpace(command))
			wanted := d.isCheck(command) || asked && d.isCommand(command, true) && !toolName.has(command)
			if wanted && (!noCheck.has(command) || mavenBuild.has(command)) && d.isOfSortAsked(command) {
				commands = append(commands, folder+command)
			}
		}
	}
	return commands
}

// mavenBuild runs the tests too, whatever its goals are called.
var mavenBuild = pattern(`^(?:mvn|\./mvnw|\./gradlew|gradle) [^<]*\b(?:install|package|verify|build|test|check)\b[^<]*$`)

var blankForFiles = pattern(`(?i) [<\[][\w -]*(?:file|path)[\w .-]*[>\]]$`)

// withFiles lets a linter or a formatter have any arguments, if it is to be given the files that changed.
func (d duty) withFiles(command string) string {
	_, scope := d.core().cut("on over against")
	switch {
	case theTests.inCommand.has(command):
		return command
	case blankForFiles.has(command):
		return blankForFiles().ReplaceAllString(command, " *")
	case scope.has("file") && scope.has("change modify touch edit") && !strings.HasSuffix(command, "."):
		return command + " *"
	}
	return command
}

// isOfSortAsked reports whether a line under "run the tests before committing" is the first that runs tests.
func (d duty) isOfSortAsked(command string) bool {
	if len(d.sorted) == 0 || d.giver.sentence == d.sentence || d.opens() && (!d.inCode || len(d.giver.under) == 1) {
		return true
	}
	return slices.ContainsFunc(d.sorted, func(c check) bool { return c.inCommand.has(command) }) && !sameSort(command, d.codeAbove())
}

var variation = pattern(`^ |^[:_-](?:fix|check|watch|all|ci|cov|front|back)`)

// isVariant reports whether a command is another way to do one beside it, as `make lint-fix` is beside `make lint`.
func (d duty) isVariant(command string, beside []string) bool {
	return slices.ContainsFunc(slices.Concat(beside, d.codeAbove()), func(other string) bool {
		rest, longer := strings.CutPrefix(command, other)
		return longer && variation.has(rest)
	})
}

// longestList bounds what is searched for each line. No real list of checks comes near it.
const longestList = 50

// codeAbove returns the lines of code that come before the duty's own in its block.
func (d duty) codeAbove() (lines []string) {
	if d.giver == d.clause {
		return nil
	}
	for s := d.above; s != nil && len(lines) < longestList; s = s.above {
		if !d.giver.inCode || s.lead == d.lead {
			lines = append(lines, s.words[0].text)
		}
	}
	return lines
}

// folder returns where the `cd` lines of a block of code have led, ready to go before a command.
func (d duty) folder() (cd string, known bool) {
	at := "."
	for _, line := range slices.Backward(d.codeAbove()) {
		to, moves := strings.CutPrefix(line, "cd ")
		switch {
		case !moves || strings.Contains(to, "&&"):
		case strings.ContainsAny(to, "<$~ ") || to == "-" || to[0] == '/':
			return "", false
		case d.project.has(path.Join(at, to)) || !d.project.has(to):
			at = path.Join(at, to)
		default: // people often start each part from the top
			at = path.Clean(to)
		}
	}
	if at == "." {
		return "", true
	}
	return "cd " + at + " && ", true
}
