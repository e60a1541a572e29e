package suggest

import (
	"regexp"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/rule"
	"bailiff/internal/sys/words"
)

// acts says what each verb can forbid.
var acts = []struct {
	verbs words.Set
	rules func(order) []rule.Rule
}{
	{"push", pushing},
	{"force-push", forcePushing},
	{"commit check-in stage", committing},
	{"edit modify change touch alter overwrite rewrite update write-to", editing},
	{"delete remove", deleting},
	{"read open", reading},
	{"run execute invoke use call pass", running},
	{"skip bypass amend merge rebase stash", usingGit},
}

var (
	aside    = pattern(` ?\([^)]*\)?`)
	emphasis = pattern(`\b(?:by hand|manually|directly|straight|yourself|ever|at all|automatically|on your own|in your responses?|`+
		`under any circumstances?|`, `(?:in|to|into|for) (?:this|the) (?:repo|repository|project|codebase)|to (?:git|version control|source control))\b`)
	separator = pattern(joiner)
)

func (o order) rules() []rule.Rule {
	if condition.MatchString(o.object) {
		return nil
	}
	o.object = strings.Join(strings.Fields(emphasis.ReplaceAllString(o.object, "")), " ")
	for _, act := range acts {
		if act.verbs.Has(strings.ReplaceAll(o.verb, " ", "-")) {
			return act.rules(o)
		}
	}
	return nil
}

// bare is the object without what stands in brackets, and with its code put back.
func (o order) bare() string {
	return strings.Trim(o.spelled(aside.ReplaceAllString(o.object, "")), " ,)")
}

// items cuts the object into the things that it lists.
func (o order) items() (items []string) {
	listed := strings.NewReplacer(" (", ", ", ")", "", "e.g. ", ", ", " like ", ", ", " such as ",
		", ", " including ", ", ", ", etc", "").Replace(o.object)
	for _, item := range separator.Split(listed, -1) {
		item = strings.Trim(item, " ,.")
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

func one(kind rule.Kind, patterns ...string) []rule.Rule {
	if len(patterns) == 0 {
		return nil
	}
	return []rule.Rule{{Kind: kind, Patterns: patterns}}
}

var (
	anyWork = pattern(`^(?:(?:any |your |the )?(?:changes|code|work|commits|branches|anything))? ?(?:to (?:the |` +
		`a |any )?(?:remote|origin|github)(?: repository)?)?$`)
	toBranches = pattern(`^(?:(?:any |your )?(?:changes|code|work|commits) )?(?:to|on|onto|into) (?:the )?(.+?)(?: branch(?:es)?)?$`)
	branchName = pattern(`^(?:origin[/ ])?(main|master|develop|development|dev|trunk|staging|production|prod|stable|gh-pages|release[/\w*-]*)$`)
)

// branches reads "to main or develop".
func (o order) branches() (names []string) {
	m := toBranches.FindStringSubmatch(strings.ReplaceAll(o.bare(), "release/", "release\x00"))
	if m == nil {
		return nil
	}
	for _, item := range separator.Split(strings.ReplaceAll(m[1], "origin/", ""), -1) {
		if name := branchName.FindStringSubmatch(strings.ReplaceAll(item, "\x00", "/")); name != nil {
			names = append(names, name[1])
		}
	}
	return names
}

func pushing(o order) []rule.Rule {
	if anyWork.MatchString(o.bare()) {
		return []rule.Rule{{Kind: rule.NoPush}}
	}
	if strings.HasPrefix(strings.TrimPrefix(o.bare(), "with "), "--force") {
		return one(rule.NoRun, "git push --force")
	}
	return one(rule.NoPush, o.branches()...)
}

func forcePushing(o order) []rule.Rule {
	if anyWork.MatchString(o.bare()) {
		return one(rule.NoRun, "git push --force")
	}
	if !strings.HasPrefix(o.object, "to ") {
		o.object = "to " + o.object
	}
	var commands []string
	for _, branch := range o.branches() {
		commands = append(commands, "git push --force * "+branch)
	}
	return one(rule.NoRun, commands...)
}

func committing(o order) []rule.Rule {
	switch {
	case anyWork.MatchString(o.bare()) && o.subjects() == nil && o.verb == "commit":
		return []rule.Rule{{Kind: rule.NoCommit}}
	case o.branches() != nil: // no rule knows the branch of a commit, but this one keeps it from arriving there
		return one(rule.NoPush, o.branches()...)
	}
	rules := one(rule.NoCommit, o.paths()...)
	if len(rules) > 0 && slices.ContainsFunc(rules[0].Patterns, func(p string) bool {
		return strings.HasPrefix(p, ".env") && strings.Contains(p, "*")
	}) {
		rules[0].Except = []string{"**/.env*.{example,sample,template}"}
	}
	return rules
}

var (
	saysGenerated = pattern(`\b(?:re)?generat\w+|\bbuild (?:output|artifacts?)|\bcompiled\b|\bmanaged by\b`)
	saysExisting  = pattern(`\b(?:existing|applied|already|old|past|previous|merged|committed|shipped|released)\b`)
	madeByTools   = regexp.MustCompile(`(?i)lock|\.sum$|generated|\bgen\b|^(\./|\*\*/)?(dist|build|node_modules|vendor|target|out|\.next)\b`)
)

func editing(o order) []rule.Rule {
	paths := o.paths()
	switch {
	case o.byHand || saysGenerated.MatchString(o.earlier+o.words+o.later) || slices.ContainsFunc(paths, madeByTools.MatchString):
		return one(rule.NoHandEdit, paths...)
	case saysExisting.MatchString(o.object) || strings.Contains(strings.Join(paths, " "), "migrat"):
		return one(rule.NoChange, paths...)
	}
	return one(rule.NoWrite, paths...)
}

func deleting(o order) []rule.Rule {
	// A tool may still delete what must not be deleted by hand, and "it" is as likely a line in the file as the file.
	if o.byHand || o.verb == "remove" && o.subjects() != nil {
		return nil
	}
	return one(rule.NoDelete, o.paths()...)
}

func reading(o order) []rule.Rule {
	if o.byHand { // "do not read config.json directly" is about how code is written
		return nil
	}
	return one(rule.NoRead, o.paths()...)
}

// gitHabits are the things to do with git that people forbid in words.
var gitHabits = []struct {
	says     *regexp.Regexp
	commands []string
}{
	{pattern(`^(?:skip|bypass) (?:the |git |pre-commit |pre-push |commit )*hooks?\b|^(?:use|pass|run) (?:the )?--no-verify\b`),
		[]string{"git commit --no-verify", "git push --no-verify"}},
	{pattern(`^amend(?: (?:a |any )?commits?)?$|^use --amend$`), []string{"git commit --amend"}},
	{pattern(`^merge (?:the |a |any |your own |your )?(?:prs?|pull requests?)$`), []string{"gh pr merge"}},
	{pattern(`^rebase$`), []string{"git rebase"}},
	{pattern(`^stash(?: changes)?$`), []string{"git stash"}},
}

func usingGit(o order) []rule.Rule {
	for _, habit := range gitHabits {
		if habit.says.MatchString(strings.TrimSpace(o.verb + " " + o.bare())) {
			return one(rule.NoRun, habit.commands...)
		}
	}
	return nil
}

var aCommand = pattern(`^(?:the |any |a )?(?:commands? )?(§|[a-z]+)(?: commands?| scripts?| flag| to .*| for (?:install|packag|depend).*)?$`)

func running(o order) (rules []rule.Rule) {
	// A rule holds inside tasks and wrappers too, which is just where "not directly" wants the command run.
	if o.byHand {
		return nil
	}
	var commands []string
	for _, item := range o.items() {
		m := aCommand.FindStringSubmatch(item)
		if m == nil {
			continue
		}
		switch text := o.spelled(m[1]); {
		case text == "--no-verify":
			commands = append(commands, "git commit --no-verify", "git push --no-verify")
		case text == m[1] && !installers.Has(text) && text != "sudo": // any other bare word is a noun
		case isCommand(text, o.verb == "run" || o.verb == "execute" || o.project.shows(text)):
			commands = append(commands, strings.TrimSuffix(placeholders.ReplaceAllString(text, "*"), " *"))
		}
	}
	return one(rule.NoRun, commands...)
}

var (
	commandLine  = regexp.MustCompile(`^(\./)?[a-z][\w./-]*( [^|;(){}$]*)?$`)
	placeholders = regexp.MustCompile(`<[^>]*>|\.\.\.$|…`)
)

// keywords are programs whose names, in an instruction file, are nearly always words of a language.
const keywords words.Set = "as const new async use var echo printf print eval exec export import type " +
	"test time set let local read return source for if while select " +
	"sleep env date true false exit goto install link sync head sort split file find open window alert"

// isCommand tells a command from a piece of a program. said is set if the sentence says that it is run.
func isCommand(text string, said bool) bool {
	program, args, _ := strings.Cut(text, " ")
	switch {
	case !commandLine.MatchString(text) || keywords.Has(program):
		return false
	case catalog.Knows(program) || installers.Has(program):
		return said || args != "" || installers.Has(program) || program == "sudo"
	}
	return said && (args != "" || strings.HasSuffix(program, ".sh") || strings.Contains(program, "/") && !strings.HasSuffix(program, "/"))
}
