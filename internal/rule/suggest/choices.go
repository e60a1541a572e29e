package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/rule"
)

// This file reads which of several tools is to be used.

// choiceOfTool reads which of two commands, or which package manager, is to be used.
func choiceOfTool(c *clause) []rule.Rule {
	isComment := c.inCode && c.sentence.words.at(0).code // on a command, and so about that one
	hedged := c.sentence.words.has(hedges + " if when unless except globally there try")
	if isComment || hedged || c.words.has("never") && len(c.ownBans()) > 0 {
		return nil
	}
	chosen, rest := c.words.cut("instead-of not")
	if len(chosen) == 0 && c.before != nil && c.mark != "." {
		chosen = c.before.words
	}
	if len(rest) == 0 {
		return c.forbid(c.rivals(), true, false)
	}
	others := c.commandsIn(rest[1:].upTo("which to").skip("directly by via through with using").without("not"))
	tool := chosen.at(slices.IndexFunc(chosen, c.isName))
	if tool.text == "" && chosen.has("manager") { // "uv - package manager (not pip)"
		tool = c.sentence.words.at(c.sentence.words.index(installers))
	}
	ordered := slices.ContainsFunc(chosen, func(w word) bool { return w.exactly("use run through via with") }) ||
		installers.Has(tool.text) || len(chosen) == 1
	if !ordered || chosen.last().is("is are does will") || len(c.titles()) > 0 || c.setsCondition(chosen) {
		return nil
	}
	isProgram := c.isCommand(tool.text, strings.Contains(tool.text, " ")) || catalog.Knows(tool.text)
	if !isProgram && !chosen.has("script task recipe wrapper target binary tool command") {
		return nil
	}
	program, _, _ := strings.Cut(tool.text, " ")
	// Which options to use is advice for the job at hand.
	others = slices.DeleteFunc(others, func(other string) bool { return strings.HasPrefix(other, program+" -") })
	for i, other := range others {
		if installers.Has(other) && (chosen.has("install add") || strings.HasSuffix(tool.text, " add")) {
			others[i] += " install"
		}
	}
	return c.forbid(slices.DeleteFunc(others, func(other string) bool { return !c.knowsProgram(other) }), true, true)
}

// rivals returns the package managers that "only use this one" rules out: those that an agent would reach for by habit.
func (c *clause) rivals() []string {
	var chosen []string
	rest := slices.DeleteFunc(slices.Clone(c.words), func(w word) bool {
		manager := strings.TrimSuffix(w.text, " install")
		if installers.Has(manager) {
			chosen = append(chosen, manager)
		}
		return installers.Has(manager)
	})
	if len(chosen) == 0 && c.words.has("this") && c.words.has("manager") && c.before != nil { // "It is pnpm. Only use this manager"
		chosen = slices.DeleteFunc(strings.Fields(c.before.words.String()), func(text string) bool { return !installers.Has(text) })
	}
	rest = rest.upTo("like")
	only := rest.has("always only must exclusively") || rest.at(0).exactly("use") && rest.has("manager management all every everything")
	const general = usualPurposes + " " + addressees + " use only must every exclusively is project repo repository pip-style this frontend " +
		"javascript " +
		"typescript environment"
	if len(chosen) != 1 || !only || !rest.only(general) {
		return nil
	}
	var rivals []string
	switch chosen[0] {
	case "npm", "yarn", "pnpm", "bun":
		rivals = []string{"npm", "yarn", "pnpm"}
	case "uv", "poetry", "pipenv", "pdm":
		rivals = []string{"pip"}
	}
	return slices.DeleteFunc(rivals, func(name string) bool { return name == chosen[0] })
}

// wrapped are the environments that people insist on, and what an agent would run without them.
var wrapped = map[string][]string{
	"uv run": {"python", "python3", "pytest"}, "poetry run": {"python", "python3", "pytest"}, "pipenv run": {"python", "python3", "pytest"},
	"pixi run": {"python", "python3", "pytest"}, "bundle exec": {"rspec", "rubocop", "rake"},
}

// wrapperAlways reads "always use `uv run` for Python".
func wrapperAlways(c *clause) []rule.Rule {
	const general = usualPurposes + " " + addressees + " use prefix with through via when must should be only every ruby code"
	code := c.words.code()
	if len(code) != 1 || !c.words.has("always all every must only python") || !slices.DeleteFunc(slices.Clone(c.words), isCode).only(general) {
		return nil
	}
	wrapper := strings.TrimSpace(blanks().ReplaceAllString(code[0], ""))
	rules := one(rule.NoDirectRun, wrapped[wrapper]...)
	if len(rules) > 0 {
		rules[0].Except = []string{wrapper}
	}
	return rules
}
