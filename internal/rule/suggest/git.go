package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/rule/prose"
)

// This file turns the bans on pushing and committing into rules.

// skipsHooks reports whether a ban is on going round git's hooks. That has one purpose, so naming it does not narrow the ban.
func (b ban) skipsHooks() bool {
	all := slices.Concat(b.object, b.tail).whole()
	flag := slices.ContainsFunc(all.code(), func(code string) bool { return strings.HasSuffix(code, "--no-verify") })
	hooks := b.verb.is("skip bypass disable circumvent") && all.has("hook pre-commit pre-push") &&
		b.object.upTo(joiners+" with using via").only(determiners+" hook git pre-commit pre-push commit failing check")
	return (flag && b.verb.is("use pass add run skip bypass disable circumvent commit push") || hooks) && !b.tail.has(exceptions)
}

// someWork is what may be pushed or committed without narrowing the ban.
const someWork = determiners + " change code work commit anything branch"

var branchName = pattern(`^(?:origin[/ ])?(main|master|develop|development|dev|trunk|canary|next|staging|production|prod|stable|gh-pages|`,
	`release[/-][\w*.-]*\*)$`)

// branches reads "to main or develop".
func (b ban) branches() (names []string) {
	where := b.object.skip(someWork)
	if b.verb.is("push commit force-push") && (len(where) == 0 && b.byHand || where.skip("to on").only("it there") && len(where) > 0) {
		return b.branchSpokenOf()
	}
	if !where.starts("to on onto into") && !b.verb.is("force-push push "+edits) {
		return nil
	}
	for _, item := range where.split(joiners) {
		name := item.upTo("which that").without("to on onto into from the protected default shared branch like")
		if len(name) == 0 {
			name = item.last().aside.without(joiners + " like")
		} else if len(name) > 1 {
			continue
		}
		if name.at(0).aside.starts("or") {
			name = append(name, name[0].aside...)
		}
		for _, w := range name {
			found := branchName().FindStringSubmatch(w.text)
			if found != nil {
				names = append(names, found[1])
			}
		}
	}
	return names
}

// branchSpokenOf returns the branch in "`main` is what we deploy. Never push to it".
func (b ban) branchSpokenOf() []string {
	said := b.start
	for c := range b.earlier() {
		said = slices.Concat(said, c.words.upTo("from off"))
	}
	for _, w := range said {
		if branchName.has(w.text) && (w.code || w.is("main master")) {
			return branchName().FindStringSubmatch(w.text)[1:]
		}
	}
	return nil
}

func (b ban) isAboutAnyPush() bool {
	return b.object.only(someWork+" to remote origin github repository repo") && b.branches() == nil && !b.object.has("this that these those")
}

func pushing(b ban) []rule.Rule {
	switch {
	case b.isAboutAnyPush() && !b.byHand && !b.object.last().is("to"):
		return []rule.Rule{{Kind: rule.NoPush}}
	case slices.Equal(b.object.without("with using").code(), []string{"--force"}) && b.branches() == nil:
		return one(rule.NoRun, "git push --force")
	}
	return one(rule.NoPush, b.branches()...)
}

func forcePushing(b ban) []rule.Rule {
	if b.isAboutAnyPush() {
		return one(rule.NoRun, "git push --force")
	}
	var commands []string
	for _, branch := range b.branches() {
		commands = append(commands, "git push --force * "+branch)
	}
	return one(rule.NoRun, commands...)
}

func committing(b ban) []rule.Rule {
	if b.branches() != nil { // no rule knows the branch of a commit, but this one keeps it from arriving there
		return one(rule.NoPush, b.branches()...)
	}
	if !b.verb.is("commit stage") && !b.addsToGit() {
		return nil
	}
	paths := b.paths()
	if len(paths) == 0 && b.object.has("secret credential key token") {
		paths = b.settingsNamed()
	}
	if len(paths) == 0 && b.isAboutAnyCommit() {
		if b.verb.is("stage") {
			return one(rule.NoRun, "git add")
		}
		return []rule.Rule{{Kind: rule.NoCommit}}
	}
	rules := one(rule.NoCommit, paths...)
	if slices.ContainsFunc(paths, func(p string) bool { return strings.HasPrefix(p, ".env") && strings.Contains(p, "*") }) {
		rules[0].Except = []string{"**/.env*.{example,sample,template}"}
	}
	return rules
}

var toGit = pattern(`(?i)to (?:git|version control|source control|(?:the |this )?repo)`)

func (b ban) addsToGit() bool { return b.verb.is("add") && toGit.has(b.text) }

// settingsNamed returns the file of settings that is named in the same sentence as the secrets, which are kept there.
func (b ban) settingsNamed() []string {
	return b.globs(slices.DeleteFunc(b.sentence.words.whole().code(), func(code string) bool { return !ownSettings.has(code) }))
}

// isAboutAnyCommit tells "never commit" from "logs are scratch - never commit".
func (b ban) isAboutAnyCommit() bool {
	ofSomething := !b.object.only(someWork+" file") || b.object.has("this that these those") || b.verb.ending == "ed"
	if ofSomething || toGit.has(b.text) && len(b.object) == 0 && !b.ask || b.byHand || b.introduces || b.isTitleOfPaths() {
		return false
	}
	standsAlone := b.start.only(stress+" "+addressees) && (b.before == nil || b.before.words.only(stress+" "+addressees+" git"))
	return b.ask || len(b.object) > 0 || b.title != nil || standsAlone || b.words.has("push yourself")
}

// isTitleOfPaths reports whether the ban is a heading or a label such as "Never commit:", with the things after it.
func (b ban) isTitleOfPaths() bool {
	heads := b.form == prose.Heading && len(b.under) > 0 && b.under[0].form != prose.Heading
	labels := b.after != nil && b.after.mark == ":"
	return (heads || labels) && len(b.object) == 0 && !b.ask
}

// usingGit reads "do not run git commands" and "no git operations unless I ask".
func usingGit(b ban) []rule.Rule {
	things := b.object.upTo("that which like").without(determiners)
	switch {
	case !things.has("git") || b.object.whole().hasCode():
		return nil
	case b.object.without(determiners).String() == "git commands", things.String() == "git":
		return one(rule.NoRun, "git")
	case things.only("git write mutating state-changing operation action command") && !b.object.has("destroy discard lose rewrite delete"):
		return []rule.Rule{{Kind: rule.NoCommit}, {Kind: rule.NoPush}}
	}
	return nil
}
