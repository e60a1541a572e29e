package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/sys/words"
)

// This file knows the words that make an order hold at some times only. No rule can see those times.

const (
	determiners words.Set = "a an the any all every each your our my its their this these those that both some new"
	joiners     words.Set = ", or and"
	addressees  words.Set = "you you're you've we agent ai assistant llm claude codex copilot gemini contributor developer bot"
	// stress is said to be heard, and changes nothing.
	stress words.Set = "please always important critical mandatory note warning caution remember rule also just strictly absolutely " +
		"really actually simply first then finally additionally however therefore again yourself here"

	conditions words.Set = "if when while during once after until unless where wherever except without"

	// anyWork is all that a phrase may say and still be about every session that changes code.
	anyWork = joiners + " " + addressees + " " + stress + " a an the any all every each your our my its their some new " +
		"are is have has been be being it it's they them of to on in with for as " +
		"make made do done doing finish complete apply implement implementation write written wrote edit modify modification change touch update " +
		"create add generate refactor contribute develop development work code coding source file task job feature behavior behaviour bug fix " +
		"anything something thing " +
		"code-changing slice ticket story issue item milestone phase iteration chunk increment changeset solution repository repo project codebase " +
		"set batch round series unit piece turn session automatically locally meaningful substantive functional real single very up ready"
	// anyGitWork is the same for every session that commits.
	anyGitWork = anyWork + " use git stage commit push pr open submit prepare branch remote origin upstream github review patch contribution"

	// permissions are the words for the user's saying yes.
	permissions words.Set = "ask asked ask-first approve approval permission permit request told tell instruct instruction confirmation consent " +
		"explicitly authorize authorise authorization authorisation go-ahead direction sign-off signoff discuss discussion prompted coordinated"
	users words.Set = "user user's i me human maintainer owner operator"
)

// asksUser reports whether a condition is one that the user can meet, by saying yes.
func asksUser(condition phrase) bool {
	condition = condition.upTo("to")
	if condition.has(users) && condition.has("say confirm want agree allow review direct give indicate") {
		return true
	}
	return condition.has(permissions) && !condition.last().is("needed necessary")
}

// isWaiver finds "unless I ask," at the start of an order.
func isWaiver(start phrase) bool {
	return start.skip(stress).starts("unless without") && asksUser(start)
}

// languages are the names of languages, their endings, and the files that show a project to be written in them.
var languages = []struct {
	names words.Set
	file  string
}{
	{"go .go *.go", "go.mod"},
	{"rust .rs *.rs", "Cargo.toml"},
	{"python .py *.py", "pyproject.toml"},
	{"swift .swift *.swift", "Package.swift"},
	{"php .php *.php", "composer.json"},
	{"elixir .ex .exs", "mix.exs"},
	{"dart .dart", "pubspec.yaml"},
	{"java kotlin .java .kt", "gradlew"},
	{"java .java", "pom.xml"},
	{"ruby .rb *.rb", "Gemfile"},
	{"typescript javascript ts js .ts .tsx .js *.ts", "package.json"},
}

// isGeneral reports whether p has only words from a set, apart from the name of the project's one language.
func (d *document) isGeneral(p phrase, general words.Set) bool {
	return !slices.ContainsFunc(p, func(w word) bool { return !w.is(general) && !d.project.isAllIn(w.text) })
}

// setsCondition reports whether p opens with a condition that some sessions do not meet.
func (d *document) setsCondition(p phrase) bool {
	p = p.skip(stress + " , and only")
	opening := p.from(1).upTo(", never run")
	switch {
	case isWaiver(p.upTo("never")):
		return false
	case p.starts(conditions):
		if opening.has("bug") && !opening.has("feature change") {
			return true
		}
		return !d.isGeneral(opening, anyGitWork+" library package") && !opening.starts("in", "doubt")
	case p.starts("in on inside within"):
		return opening.hasCode() || opening.has(areas+" mode case") || len(opening) < 3 && !opening.has("general addition short particular order "+
			"sequence")
	case p.starts("for"):
		return !opening.skip("all").starts(addressees) && !opening.has("reason") && !d.isGeneral(opening, anyGitWork+" general safety consistency "+
			"repo repository project")
	}
	return false
}

// isLimited reports whether what comes before c limits it to some tasks.
func (c *clause) isLimited() bool {
	for other := range c.earlier() {
		longLabel := other.before == nil && other.words.at(0).ending == "ing" && len(other.words) > 3 && other.words.has(insideOf+" with")
		if other.sentence == c.sentence && (c.setsCondition(other.words) || longLabel) {
			return true
		}
	}
	limits := func(lead *sentence) bool {
		area, only := strings.CutSuffix(lead.words.at(0).text, "-only")
		return only && areas.Has(area) || c.setsCondition(lead.lastClause().words) || c.setsCondition(lead.clauses[0].words)
	}
	return slices.ContainsFunc(c.leads(), limits)
}

// hasException reports whether a later clause, or the sentence after s, takes some of it back.
func (s *sentence) hasException() bool {
	mayGrow := func(c *clause) bool { return c.words.starts("only", "add append", "to") }
	if slices.ContainsFunc(s.clauses, mayGrow) {
		return true
	}
	if s.next == nil {
		return false
	}
	p := s.next.words
	return p.skip("the only one sole").starts("exception except unless") || p.starts("only", "use run do") && p.has("when if for")
}
