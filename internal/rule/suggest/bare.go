package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/rule/prose"
	"bailiff/internal/sys/words"
)

// This file finds the commands that are typed without backticks, as in "run pnpm test" and "never cargo publish".

const (
	taskRunners words.Set = "npm pnpm yarn bun make just"
	// otherPrograms are followed by a subcommand. Their names are no words of English, or seldom come before such a word.
	otherPrograms words.Set = "git go cargo uv poetry pip dotnet swift flutter dart mix terraform kubectl gh mvn gradle ruff prisma wrangler"
	// gitDeeds are read as verbs, unless they have an option.
	gitDeeds words.Set = "commit push add rebase stash"
	// gitVerbs are known for git's by an option after them, as in "reset --hard".
	gitVerbs words.Set = "commit push reset clean rebase checkout branch"
)

var option = pattern(`^(?:--?[a-zA-Z][\w=-]*|\./)$`)

// bareCommand returns how many of the first tokens make a command.
func (f *folder) bareCommand(tokens []prose.Token) (size int) {
	if len(tokens) < 2 || tokens[0].Text != tokens[0].Word || tokens[1].Word == "" {
		return 0
	}
	program, second := tokens[0].Text, tokens[1].Text
	switch {
	case gitVerbs.Has(program) && option.has(second):
		size = 1
	case !taskRunners.Has(program) && !otherPrograms.Has(program):
		return 0
	case second == "run" && len(tokens) > 2 && (f.hasTask(program, tokens[2].Word) || tools.Has(tokens[2].Word)):
		size = 3
	case f.hasTask(program, second), second != "run" && catalog.Lookup(program+" "+second).Exists():
		size = 2
	default:
		return 0
	}
	options := 0
	for size+options < len(tokens) && tokens[size+options].Word != "" && option.has(tokens[size+options].Text) {
		options++
	}
	if program == "git" && options == 0 && gitDeeds.Has(second) {
		return 0
	}
	return size + options
}

// hasTask reports whether a runner has a task of some name in this project.
func (f *folder) hasTask(runner, name string) bool {
	if !taskRunners.Has(runner) {
		return false
	}
	return slices.ContainsFunc(f.tasks(), func(t task) bool {
		return t.name == name && (t.runner == runner || installers.Has(t.runner) && installers.Has(runner))
	})
}

func asWritten(tokens []prose.Token) string {
	var texts []string
	for _, t := range tokens {
		texts = append(texts, t.Text)
	}
	// The dots of Go's ./... were taken for the end of a sentence.
	return strings.Replace(strings.Join(texts, " "), " ./", " ./...", 1)
}
