package suggest

import (
	"slices"

	"bailiff/internal/rule"
	"bailiff/internal/sys/words"
)

// This file reads the commands that are forbidden in words, as in "never amend a commit" and "do not run the tests".

// tagsVersion makes a tag, where `git tag` alone only lists them.
const tagsVersion = "git tag *.*"

const opening words.Set = "open create submit publish raise send make file"

// habits are the commands that people forbid in words: one of some verbs, done to one of some things. "-" stands for no thing.
var habits = []struct {
	verbs, things words.Set
	commands      []string
}{
	{"amend", "- commit", []string{"git commit --amend"}},
	{"push", "tag", []string{"git push --tags"}},
	{"merge", "pr", []string{"gh pr merge"}},
	{opening, "pr", []string{"gh pr create"}},
	{opening, "issue", []string{"gh issue create"}},
	{opening, "draft pr", []string{"gh pr create --draft"}},
	{"create publish cut make", "release", []string{"gh release create"}},
	{"reply respond comment", "issue", []string{"gh issue comment"}},
	{"reply respond comment", "pr", []string{"gh pr comment"}},
	{"post", "comment", []string{"gh issue comment", "gh pr comment"}},
	{"close", "issue", []string{"gh issue close"}},
	{"close", "pr", []string{"gh pr close"}},
	{"approve", "pr", []string{"gh pr review --approve"}},
	{"create make", "tag", []string{"git tag -a", tagsVersion}},
	{"delete remove", "tag", []string{"git tag -d"}},
	{"tag", "- release version", []string{"git tag -a", tagsVersion}},
	{"mark", "ready", []string{"gh pr ready"}},
	{"create", "branch", []string{"git checkout -b", "git switch -c"}},
	{"switch change", "branch", []string{"git switch"}},
	{"search browse", "web internet", []string{"WebSearch"}},
	{"use create", "worktree", []string{"git worktree add"}},
	{"clear drop", "stash", []string{"git stash clear", "git stash drop"}},
	{"rewrite", "history", []string{"git push --force"}},
	{"rebase", "-", []string{"git rebase"}},
	{"stash", "- change", []string{"git stash"}},
}

// byProject are the deeds whose command depends on the project, if it has one language. The first file that it has decides.
var byProject = []struct {
	verbs, things words.Set
	commands      [][2]string
}{
	{"add install introduce", "dependency package npm library runtime production dev", [][2]string{
		{"pnpm-lock.yaml", "pnpm add"}, {"yarn.lock", "yarn add"}, {"bun.lock", "bun add"}, {"uv.lock", "uv add"},
		{"poetry.lock", "poetry add"}, {"Cargo.toml", "cargo add"}, {"go.mod", "go get"}, {"composer.json", "composer require"},
	}},
	{"publish", "- package crate gem npm crates.io rubygems pypi", [][2]string{
		{"Cargo.toml", "cargo publish"}, {"uv.lock", "uv publish"}, {"Gemfile", "gem push"}, {"package.json", "npm publish"},
	}},
}

// byTask are the things that people say not to run, and the names of the tasks that run them.
var byTask = []struct {
	things words.Set
	tasks  []string
}{
	{"dev development server", []string{"dev"}},
	{"integration test", []string{"test:integration", "test-integration", "integration-test", "integration"}},
	{"e2e end-to-end test", []string{"test:e2e", "test-e2e", "e2e-test", "e2e"}},
}

// besideThings may stand around a thing without narrowing it.
const besideThings = determiners + " own git github to on as for review third-party external locally"

// inWords returns a rule for the commands that a ban names in words, or nil.
func (b ban) inWords() []rule.Rule {
	things := b.object.split(joiners)
	if len(things) == 0 && b.pointsToNothing() {
		things = []phrase{{{text: "-"}}}
	}
	var commands []string
	for _, thing := range things {
		_, narrowing := thing.from(1).cut(insideOf + " that which about for with")
		switch {
		case thing.has("follow-up second another"):
			return nil
		case narrowing.last().is("repository repo github"):
			thing = thing[:len(thing)-len(narrowing)]
		case !narrowing.only(besideThings + " production pr issue npm crates.io pypi rubygems"):
			return nil // in "tags or branches on the mirror", neither stands alone
		}
		commands = append(commands, b.commandsOf(thing.without(besideThings))...)
	}
	kind := rule.NoRun
	if b.byHand && b.words.has("manually") { // a task of the project may do it
		kind = rule.NoDirectRun
	}
	rules := one(kind, commands...)
	if slices.Contains(commands, tagsVersion) {
		rules[0].Except = []string{"git tag -l"}
	}
	return rules
}

func (s *sentence) isAboutGit() bool {
	return s.speaksOf("git commit push force-push branch rebase amend pr")
}

// pointsToNothing reports whether a verb with no object is meant in general, and not of something just named.
func (b ban) pointsToNothing() bool { return b.verb.ending != "ed" && b.mark != "(" }

func (b ban) commandsOf(thing phrase) []string {
	if thing.has("comment ready") && b.verb.is("post mark") {
		thing = thing.without("pr issue")
	}
	if len(thing) == 0 || thing.has("history") && !b.isAboutGit() {
		return nil
	}
	for _, habit := range habits {
		if b.verb.is(habit.verbs) && thing.without(existing).only(habit.things) && thing.has(habit.things) {
			return habit.commands
		}
	}
	for _, kind := range byProject {
		if b.verb.is(kind.verbs) && thing.only(kind.things) && len(b.project.languages()) == 1 {
			return b.project.firstWith(kind.commands)
		}
	}
	switch {
	case b.verb.is("deploy") && thing.only("- production prod"):
		return b.firstTask("deploy")
	case b.verb.is("merge") && thing.only("-") && b.speaksOf("pr"):
		return []string{"gh pr merge"}
	case b.verb.is("lint format typecheck build") && (thing.only("project app") || thing.only("-") && b.words.has("run")):
		return b.taskFor(phrase{b.verb})
	case b.verb.is("run start launch") && !b.byHand:
		return b.taskFor(thing)
	}
	return nil
}

// taskFor returns the command that runs a thing, such as "the tests" or "the dev server".
func (s *sentence) taskFor(thing phrase) []string {
	named := checksNamedIn(thing)
	if len(named) == 1 && thing.only(checkNames+" command script") {
		return s.commandFor(named[0])
	}
	for _, kind := range byTask {
		if thing.only(kind.things) && !thing.only("test server") {
			return s.firstTask(kind.tasks...)
		}
	}
	return nil
}
