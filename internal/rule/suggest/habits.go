package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/rule"
)

// This file reads the commands that are forbidden in words, as in "never amend a commit" and "do not run the tests".

// tagsVersion makes a tag, where `git tag` alone only lists them.
const tagsVersion = "git tag *.*"

var skipHooks = []string{"git commit --no-verify", "git push --no-verify"}

// The flag has one use, so words about why it is used do not narrow the order.
var refusesHookFlag = pattern(clauseStart, `(?:do not|never) (?:use|pass|add|skip|bypass|disable|circumvent|commit|push)\b[^;:]{0,50}--no-verify`)

// skippingHooks reads an order against --no-verify, wherever in its clause the flag stands.
func (s *sentence) skippingHooks() []rule.Rule {
	words := s.spelled(s.completed())
	if !strings.Contains(words, "--no-verify") || !refusesHookFlag.has(words) {
		return nil
	}
	if circumstance.has(words) || mentionsAny(words, "unless", "except", "without") {
		return nil
	}
	return one(rule.NoRun, skipHooks...)
}

// habits are the commands that people forbid in words.
var habits = []struct {
	says     phrase
	commands []string
}{
	{pattern(`^(?:skip|bypass|disable) (?:the |git |pre-commit |pre-push |commit |failing )*hooks?(?:$| with| using| via|,| or)|`,
		`^(?:skip|bypass) (?:the )?pre-commit(?: checks)?$|`,
		`^(?:use|pass|run|add|(?:commit|push|skip|bypass)\b.* ?(?:with|using|via)) (?:the )?--no-verify(?:$|,| or| flag| option| to (?:skip|`,
		`bypass)| on| with)`),
		skipHooks},
	{pattern(`^amend(?: (?:a |any |existing |previous )?commits?)?$|^use --amend$`), []string{"git commit --amend"}},
	{pattern(`^push (?:with )?--force$`), []string{"git push --force"}},
	{pattern(`^push (?:git |any )?tags$`), []string{"git push --tags"}},
	{pattern(`^merge (?:the |a |any |your own |your )?prs?$`), []string{"gh pr merge"}},
	{pattern(`^(?:open|create|submit|publish|file|raise|send) (?:an? |any |new |github )*prs?$`), []string{"gh pr create"}},
	{pattern(`^(?:open|create|submit|publish|file|raise) (?:an |any |new |github )*issues?$`), []string{"gh issue create"}},
	{pattern(`^(?:create|publish|cut|make) (?:a |any |new |github )*releases?$|^release$`), []string{"gh release create"}},
	{pattern(`^(?:reply to|comment on) (?:an? |any |github )*issues?$`), []string{"gh issue comment"}},
	{pattern(`^(?:reply to|comment on) (?:an? |any |github )*prs?$`), []string{"gh pr comment"}},
	{pattern(`^post (?:any |github )*comments(?: on (?:github|issues or prs|prs or issues))?$`), []string{"gh issue comment", "gh pr comment"}},
	{pattern(`^close (?:an? |any |github )*issues?$`), []string{"gh issue close"}},
	{pattern(`^close (?:an? |any )*prs?$`), []string{"gh pr close"}},
	{pattern(`^approve (?:an? |any |your own )*prs?$`), []string{"gh pr review --approve"}},
	{pattern(`^(?:create (?:a |any |git |release )*tags?|tag(?: (?:a )?releases?)?)$`), []string{"git tag -a", tagsVersion}},
	{pattern(`^mark (?:the |a |your )?(?:pr )?(?:as )?ready(?: for review)?$`), []string{"gh pr ready"}},
	{pattern(`^(?:clear|drop) stashes$`), []string{"git stash clear", "git stash drop"}},
	{pattern(`^rewrite (?:git )?history$`), []string{"git push --force"}},
	{pattern(`^rebase$`), []string{"git rebase"}},
	{pattern(`^stash(?: changes)?$`), []string{"git stash"}},
}

// byProject are the deeds whose command depends on the project, if it has one language. The first file that it has decides.
var byProject = []struct {
	says     phrase
	commands [][2]string
}{
	{pattern(`^(?:add|install|introduce) (?:a |any |new )*(?:dependenc(?:y|ies)|packages)$`), [][2]string{
		{"pnpm-lock.yaml", "pnpm add"}, {"yarn.lock", "yarn add"}, {"bun.lock", "bun add"}, {"uv.lock", "uv add"},
		{"poetry.lock", "poetry add"}, {"Cargo.toml", "cargo add"}, {"go.mod", "go get"}, {"composer.json", "composer require"},
	}},
	{pattern(`^publish(?: (?:the |a |any )?(?:packages?|crates?|gems?))?(?: to (?:npm|crates\.io|rubygems|pypi))?$`), [][2]string{
		{"Cargo.toml", "cargo publish"}, {"uv.lock", "uv publish"}, {"Gemfile", "gem push"}, {"package.json", "npm publish"},
	}},
}

// inWords returns a rule for the commands that an order names in words, or nil.
func (o order) inWords() []rule.Rule {
	deeds := []string{strings.TrimSpace(o.verb + " " + o.bare())}
	// In "issues or pull requests" each stands alone, but in "tags or branches on the mirror" neither does.
	things, _ := o.items()
	if len(things) > 1 && !slices.ContainsFunc(things, func(thing string) bool { return strings.Count(thing, " ") > 1 }) {
		for _, thing := range things {
			deeds = append(deeds, o.verb+" "+o.spelled(thing))
		}
	}
	var commands []string
	for _, deed := range deeds {
		commands = append(commands, o.commandsOf(deed)...)
	}
	rules := one(rule.NoRun, commands...)
	if slices.Contains(commands, tagsVersion) {
		rules[0].Except = []string{"git tag -l"}
	}
	return rules
}

var runsTask = pattern(`^(?:run|start) (?:the |any )?(?:(dev|development) servers?|(builds?)(?: commands?)?|(tests|test suite)|`,
	`(integration|e2e|end-to-end) tests)(?: locally| with (?:npm|pnpm|yarn|bun) .*)?$`)

func (s *sentence) commandsOf(deed string) []string {
	for _, habit := range habits {
		if habit.says.has(deed) {
			return habit.commands
		}
	}
	for _, kind := range byProject {
		if kind.says.has(deed) && len(s.project.languages()) == 1 {
			return s.project.firstWith(kind.commands)
		}
	}
	m := runsTask.groups(deed)
	switch {
	case m == nil:
		return nil
	case m[1] != "":
		return s.project.firstTask("dev")
	case m[2] != "":
		return s.project.firstTask("build")
	case m[3] != "":
		return s.commandFor(theTests)
	}
	sort := strings.Replace(m[4], "end-to-end", "e2e", 1)
	return s.project.firstTask("test:"+sort, "test-"+sort, sort+"-test", sort)
}
