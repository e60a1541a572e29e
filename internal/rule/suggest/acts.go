package suggest

import (
	"slices"
	"strings"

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
	{"commit check-in stage work", committing},
	{"edit modify change touch alter overwrite rewrite update write-to patch", editing},
	{"delete remove", deleting},
	{"read read-from open access cat explore search inspect", reading},
	{"run execute invoke use call start launch substitute", running},
}

var (
	aside    = pattern(` ?\([^)]*\)?`)
	emphasis = pattern(`\b(?:by hand|manually|directly|straight|(?:by )?yourself|ever|at all|automatically|proactively|unprompted|`,
		`on your own(?: initiative)?|in your responses?|`,
		`under any circumstances?|for any reason|on (?:behalf of the user|the user's behalf|my behalf)|for (?:me|the user)|`,
		`(?:in|to|into|for) (?:this |the )?(?:repo|repository|project|codebase)|(?:to|into) (?:git|version control|source control))\b`)
	separator = pattern(joiner)
	// reason is a remark in brackets that sets no condition, whatever words it has.
	reason = pattern(` \((?:it|they|these|this|use|run|see|regenerate|generated|edit|will|would)\b[^)]*\)?`)
)

func (o order) rules() []rule.Rule {
	o.object = reason.replace(o.object, "")
	if condition.has(o.object) {
		return nil
	}
	o.object = strings.Join(strings.Fields(emphasis.replace(o.object, "")), " ")
	if rules := o.inWords(); rules != nil {
		return rules
	}
	for _, act := range acts {
		if act.verbs.Has(strings.ReplaceAll(o.verb, " ", "-")) {
			return act.rules(o)
		}
	}
	return nil
}

// bare is the object without what stands in brackets, and with its code put back.
func (o order) bare() string {
	return strings.Trim(o.spelled(aside.replace(o.object, "")), " ,)")
}

var forInstance = pattern(` ?\((?:e\.g\. |i\.e\. |like |such as |including |especially )?|,? (?:e\.g\.|like|such as|including|especially) `)

// items cuts the object into the things that it lists, and the examples that it gives of them.
func (o order) items() (things, instances []string) {
	for i, part := range forInstance.split(o.object) {
		part, after, _ := strings.Cut(part, ")")
		if i == 0 {
			things = listIn(part)
		} else {
			instances = append(instances, listIn(part)...)
		}
		things = append(things, listIn(after)...)
	}
	return things, instances
}

func listIn(words string) (items []string) {
	for _, item := range separator.split(words) {
		item = strings.Trim(item, " ,.")
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

const work = `(?:(?:any |your |the )?(?:changes|code|work|commits|branches|anything) ?)?`

var (
	anyWork    = pattern(`^`, work, `(?:to (?:the |a |any )?(?:remotes?|origin|upstream|github)(?: repository| branch(?:es)?)?)?$`)
	toBranches = pattern(`^`, work, `(?:to|on|onto|into) (?:the )?(?:protected |default )?(?:branch(?:es)? )?(.+?)(?: branch(?:es)?)?$`)
	branchName = pattern(`^(?:origin[/ ])?(main|master|develop|development|dev|trunk|canary|next|staging|production|prod|stable|gh-pages|`,
		`release[/-][\w*.-]*\*)$`)
	orElse     = pattern(` \((or [^)]*)\)`)
	branchList = pattern(`,? (?:or|and|nor) (?:to )?|, | / `)
)

// branches reads "to main or develop".
func (o order) branches() (names []string) {
	o.object = orElse.replace(o.object, " $1")
	m := toBranches.groups(strings.NewReplacer("main/master", "main, master", "master/main", "master, main").Replace(o.bare()))
	if m == nil {
		return nil
	}
	for _, item := range branchList.split(m[1]) {
		if name := branchName.groups(item); name != nil {
			names = append(names, name[1])
		}
	}
	return names
}

func pushing(o order) []rule.Rule {
	if anyWork.has(o.bare()) {
		return []rule.Rule{{Kind: rule.NoPush}}
	}
	return one(rule.NoPush, o.branches()...)
}

func forcePushing(o order) []rule.Rule {
	if anyWork.has(o.bare()) {
		return one(rule.NoRun, "git push --force")
	}
	if !toBranches.has(o.object) {
		o.object = "to " + o.object
	}
	var commands []string
	for _, branch := range o.branches() {
		commands = append(commands, "git push --force * "+branch)
	}
	return one(rule.NoRun, commands...)
}

func committing(o order) []rule.Rule {
	if o.branches() != nil { // no rule knows the branch of a commit, but this one keeps it from arriving there
		return one(rule.NoPush, o.branches()...)
	}
	if o.verb == "work" {
		return nil
	}
	paths := o.paths()
	if len(paths) == 0 && anyWork.has(o.bare()) && o.verb == "commit" && (o.object != "" || !o.followsTopic()) {
		return []rule.Rule{{Kind: rule.NoCommit}}
	}
	rules := one(rule.NoCommit, paths...)
	if slices.ContainsFunc(paths, func(p string) bool { return strings.HasPrefix(p, ".env") && strings.Contains(p, "*") }) {
		rules[0].Except = []string{"**/.env*.{example,sample,template}"}
	}
	return rules
}

var (
	saysGenerated = pattern(`\b(?:re)?generat\w+|\bbuil[dt] (?:output|artifacts?)|\bcompiled\b|\bmanaged by\b|-managed\b|\boverwritten\b|\bsynced\b|`,
		`\bautomatically\b|\bproduced by\b|[;-] run §`)
	saysExisting = pattern(`\b(?:existing|applied|already|old|past|previous|merged|committed|shipped|released|historical)\b`)
	saysLink     = pattern(`\bsymlink|\bsymbolic link`)
	madeByTools  = pattern(`(?i)[.-]lock|\.sum$|generated|changelog|[._]pb2?\.|\.(?:g|min|snap)\b|\bgen\b|^(\./|\*\*/)?(dist|build|`,
		`node_modules|vendor|target|out|\.next)\b`)
)

func editing(o order) []rule.Rule {
	paths := o.paths()
	context := o.first().words + ". " + o.around()
	if o.opens() {
		context += " " + o.lead.words
	}
	switch {
	case saysLink.has(context): // a rule follows the link, and would shut the file that is to be edited
		return nil
	case o.byHand || saysGenerated.has(context):
		return one(rule.NoHandEdit, paths...)
	}
	kind := rule.NoWrite
	if saysExisting.has(o.object) || strings.Contains(strings.Join(paths, " "), "migrat") {
		kind = rule.NoChange
	}
	made := slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return !madeByTools.has(p) })
	return slices.Concat(one(kind, slices.DeleteFunc(paths, madeByTools.has)...), one(rule.NoHandEdit, made...))
}

func deleting(o order) []rule.Rule {
	// A tool may still delete what must not be deleted by hand, and "it" is as likely a line in the file as the file.
	if o.byHand || pronoun.has(o.object) && o.verb == "remove" {
		return nil
	}
	return one(rule.NoDelete, o.paths()...)
}

func reading(o order) []rule.Rule {
	if o.byHand || pronoun.has(o.object) { // "do not read config.json directly" is about how code is written
		return nil
	}
	return one(rule.NoRead, o.paths()...)
}
