package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/sys/words"
)

// This file turns a ban into rules.

// acts says what each verb can forbid.
var acts = []struct {
	verbs words.Set
	rules func(ban) []rule.Rule
}{
	{"push", pushing},
	{"force-push", forcePushing},
	{"commit stage work merge develop add", committing},
	{edits + " write", editing},
	{"delete remove", deleting},
	{reads, reading},
	{runs, running},
	{"create add introduce use", creating},
	{"run use execute perform do make take", usingGit},
}

// prohibitions returns a rule for each thing that a clause forbids.
func prohibitions(c *clause) (rules []rule.Rule) {
	late := c.lateException()
	for _, b := range c.bans() {
		for _, r := range b.rules() {
			r.Ask = b.ask || isWaiver(late)
			rules = append(rules, r)
		}
	}
	rules = slices.Concat(rules, choiceOfTool(c), wrapperAlways(c))
	switch {
	case len(rules) == 0 || len(late) > 0 && !isWaiver(late) || c.hasException() || c.givesOwnCase():
		return nil
	case c.isLimited():
		return slices.DeleteFunc(rules, func(r rule.Rule) bool { return !holdsAlways(r) })
	}
	return rules
}

// holdsAlways reports whether a rule is about what a thing is, such as a generated file. Whatever task it is said of, it holds for all.
func holdsAlways(r rule.Rule) bool {
	switch r.Kind {
	case rule.NoHandEdit, rule.NoChange, rule.NoCommit, rule.NoPush:
		return len(r.Patterns) > 0
	default:
		return slices.ContainsFunc(r.Patterns, func(line string) bool { return line == "git push --force" || strings.HasSuffix(line, "--no-verify") })
	}
}

// lateException returns the end of "never rebase - not even once - unless I ask".
func (c *clause) lateException() phrase {
	if c.after == nil || c.after.sentence != c.sentence || !c.after.words.starts("not even") {
		return nil
	}
	_, exception := c.after.words.cut("unless except")
	return exception
}

// givesOwnCase finds "because you think so", which narrows an order where most reasons do not.
func (c *clause) givesOwnCase() bool {
	return c.after != nil && c.after.mark == "because" && c.after.words.starts("you")
}

func (b ban) rules() []rule.Rule {
	if b.skipsHooks() {
		return one(rule.NoRun, "git commit --no-verify", "git push --no-verify")
	}
	if b.verb.is(edits) && b.tail.starts("outside") && b.object.only(pointers+" "+wholeFiles) && !b.byHand {
		return b.onlyIn(b.tail[1:])
	}
	if len(b.tail) > 0 && !b.tailSaysNoMore() {
		return nil
	}
	rules := b.inWords()
	for _, act := range acts {
		if b.verb.is(act.verbs) && (rules == nil || b.object.hasCode()) {
			rules = append(act.rules(b), rules...)
		}
	}
	if len(rules) == 0 {
		return byMeans(b)
	}
	return rules
}

// onlyIn reads the end of "do not edit anything outside `app/`". Beside a word on generated files, it only says which are not.
func (b ban) onlyIn(places phrase) []rule.Rule {
	if len(places.without(joiners+" of the directory folder")) != len(places.code()) || b.around().has(madeByTools) {
		return nil
	}
	return one(rule.OnlyWrite, slices.DeleteFunc(b.globs(places.code()), isOneFile)...)
}

// tailSaysNoMore reports whether the tail leaves the ban as wide as it was, as in "npm to install packages".
func (b ban) tailSaysNoMore() bool {
	switch {
	case b.tail.starts("outside"): // of the tool that should do it
		return b.byHand && b.verb.is(runs+" "+edits)
	case b.verb.is(edits):
		return b.tail.starts("after once") && b.words.has("migration")
	case !b.verb.is(runs):
		return false
	case b.tail.starts("to"):
		hasOption := strings.Contains(b.object.last().text, " --") // an option has one purpose
		return hasOption || b.tail.only(usualPurposes)
	}
	return b.tail.only("alone") && b.words.has("run")
}

const (
	madeByTools words.Set = "generate regenerate generator generation codegen output artifact artefact compile managed overwritten sync " +
		"produce built rendered assembled exported bundled derived emitted automatically submodule vendored"
	existing words.Set = "existing applied already old past previous merged committed shipped released historical"
)

var toolsFile = pattern(`(?i)[.-]lock|\.sum$|generated|changelog|[._]pb2?\.|\.(?:g|min|snap)\b|\bgen\b|(^|/)(dist|build|`,
	`node_modules|vendor|target|out|coverage|\.next)\b`)

func editing(b ban) []rule.Rule {
	if b.verb.is("write") && !b.byHand && !b.object.skip(wholeFiles).starts("in under inside") {
		return nil
	}
	ofBranch := b.object.skip(someWork+" file").starts("on") || b.object.without("the branch").only("main master")
	if ofBranch && b.branches() != nil {
		return one(rule.NoPush, b.branches()...)
	}
	paths := b.paths()
	context := slices.Concat(b.first().words.whole(), b.around())
	if b.title != nil {
		context = append(context, b.title.around()...)
	}
	switch {
	case context.has("symlink symbolic") && slices.ContainsFunc(paths, isOneFile):
		return nil // a rule follows the link, and would shut the file that is to be edited
	case b.object.has("migration") && b.object.has(existing): // a tool makes it, but it may be edited until it has been applied
	case b.byHand || context.has(madeByTools) || b.after != nil && b.after.words.starts("run use") && b.after.words.hasCode():
		return one(rule.NoHandEdit, paths...)
	}
	kind := rule.NoWrite
	if b.object.has(existing) || strings.Contains(strings.Join(paths, " "), "migrat") {
		kind = rule.NoChange
	}
	made := slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return !toolsFile.has(p) })
	return slices.Concat(one(kind, slices.DeleteFunc(paths, toolsFile.has)...), one(rule.NoHandEdit, made...))
}

var notALibrary = pattern(`^requirements\.txt$|\.(?:md|rs|toml|ya?ml|cfg|ini)$`)

// creating reads "do not add a `setup.py`". It is no more than that only if the project has none.
func creating(b ban) []rule.Rule {
	if b.byHand || b.ask || b.object.has(insideOf+" for with") || b.addsToGit() {
		return nil
	}
	var globs []string
	for _, thing := range b.object.split(joiners) {
		name := thing.without("a an any new root top-level separate file directory folder")
		if b.verb.is("use") && !thing.has("file") && !notALibrary.has(name.String()) {
			continue
		}
		if len(name) == 1 && name[0].code && b.project.lacks(name[0].text) {
			globs = append(globs, b.globs(name.code())...)
		}
	}
	return one(rule.NoWrite, globs...)
}

func deleting(b ban) []rule.Rule {
	// A tool may still delete what must not be deleted by hand, and "it" is as likely a line in the file as the file.
	if b.byHand || b.pointsBack() {
		return nil
	}
	return one(rule.NoDelete, b.paths()...)
}

func reading(b ban) []rule.Rule {
	// But for secrets, "do not read config.json directly" is about how code is written.
	if b.pointsBack() && len(b.object) > 0 || b.byHand && !b.pointsBack() {
		return one(rule.NoRead, slices.DeleteFunc(b.paths(), func(glob string) bool { return !ownSettings.has(strings.TrimPrefix(glob, "./")) })...)
	}
	if b.pointsBack() || b.words.has("whole entire full entirely fully wholesale") {
		return nil
	}
	return one(rule.NoRead, b.paths()...)
}
