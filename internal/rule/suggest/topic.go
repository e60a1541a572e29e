package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/rule/prose"
	"bailiff/internal/sys/words"
)

// This file works out which files "it" or "these" stands for.

// A path after one of these words is where files come from, or what makes them.
const sources words.Set = "from by via using see per run use source read"

// A path after one of these verbs is what a tool makes.
const making words.Set = "generate regenerate produce write update emit overwrite render assemble compile rebuild manage maintain"

// topic returns the paths that "it" stands for, as in "`a.lock` is generated: do not edit it".
// They are in the nearest words that name any: in the clause, in those before it, or in what it stands under.
func (b ban) topic() []string {
	said := []phrase{b.start}
	for c := range b.earlier() {
		said = append(said, c.words)
	}
	if b.lead != nil && b.lead.lead != nil && b.form != prose.Heading || b.lead != nil && b.lead.form != prose.Heading { // a file's title is no topic
		said = append(said, b.lead.words)
	}
	between := b.words.whole()
	for i, p := range said {
		between = append(between, p.whole()...)
		paths := b.topicOf(p, between)
		switch {
		case len(paths) > 0 && b.isAboutPart(p, paths, between):
			return nil
		case len(paths) > 0:
			return paths
		case i == 0 && b.object.has("these those them"):
			paths = b.pathsOfItems(b.listAbove())
			if len(paths) > 0 {
				return paths
			}
		}
		if b.hasOwnSubject(p) {
			return nil
		}
	}
	return nil
}

func (b ban) pathsOfItems(items []*sentence) (globs []string) {
	for _, item := range items {
		if item.words.at(0).code {
			globs = append(globs, b.pathsIn(item.clauses[0].words)...)
		}
	}
	return globs
}

// hasOwnSubject reports whether p speaks of something that is not files, so that "it" can mean nothing before p.
func (b ban) hasOwnSubject(p phrase) bool {
	subject, rest := p.cut("is are was were")
	named := subject.without(pointers + " they " + stress + " " + joiners)
	return len(rest) > 0 && !p.has("never") && len(named) > 0 && !named.last().is(wholeFiles) && !b.object.has("directory folder")
}

var ownSettings = pattern(`^(?:[\w/.-]+/)?(?:\.env(?:\.local|\*)?|\w+\.env|\.dev\.vars|(?:secrets?|credentials)\.\w+|local\.properties)$`)

// topicOf returns the paths that p is about. context is all that is said from p to the ban.
func (b ban) topicOf(p, context phrase) []string {
	// Whatever else is said of a file of settings, or one that git ignores, it is the thing not to commit.
	secrets := slices.DeleteFunc(p.code(), func(code string) bool {
		return !ownSettings.has(code) && (b.verb.is("read") || b.project.ignores(strings.TrimSuffix(code, "/")) == "")
	})
	if len(secrets) > 0 && b.verb.is("commit read") {
		return b.globs(secrets)
	}
	subject := subjectOf(p)
	if p.starts("treat") {
		p, subject = p[1:], p[1:].upTo("as")
	}
	if examples := b.examplesIn(subject.last().aside); len(examples) > 0 && b.verb.is("commit stage") && !subject.hasCode() {
		return examples // "recordings (`*.wav`) are huge"
	}
	made := context.has(madeByTools+" ignored gitignored written maintained off-limits") || p.starts("run use") && p.has("update")
	asSubject := ban{clause: b.clause, verb: word{text: "edit"}, byHand: made}
	paths := slices.DeleteFunc(asSubject.pathsIn(subject), allSource.has)
	if len(paths) > 0 && !p.at(0).exactly(verbs) && !subject.has(conditions) {
		return paths
	}
	named := b.globs(p.code())
	if len(named) > 0 && b.canOnlyMean(p, named) {
		return named
	}
	if !made {
		return nil
	}
	paths = nil
	// What a tool makes may also be named last, as in "`make api` writes `gen/`".
	for i, w := range p {
		role := p[:i].at(p[:i].lastIndex(sources + " of with edit change modify into to in under at " + making))
		goal := role.is("into "+making) || role.is("to in under at") && p[:i].has(madeByTools+" written")
		if w.code && goal && w.text != ".gitignore" && !p[:i].afterLast(", and to generated").has(sources) {
			paths = append(paths, b.globs([]string{w.text})...)
		}
	}
	return slices.DeleteFunc(paths, func(glob string) bool { return allSource.has(glob) || sourceFolder.has(glob) })
}

// canOnlyMean reports whether the paths in p are what "it" means, wherever in p they stand: "the keys are in `keys/`. Never commit them".
func (b ban) canOnlyMean(p phrase, named []string) bool {
	before, list := p[:p.firstCode()], p[p.firstCode():]
	if end := slices.IndexFunc(list, func(w word) bool { return !w.code && !w.is(joiners) }); end >= 0 {
		list = list[:end]
	}
	after := p.at(len(before) + len(list))
	oneList := len(list.code()) == len(p.code()) && len(named) == len(p.code()) && !after.is(parts+" run "+making)
	isSource := before.has(sources+" "+edits+" of copy") || slices.ContainsFunc(named, sourceFolder.has) || slices.ContainsFunc(named, allSource.has)
	pointed := b.object.only(pointers+" two file directory folder anything") && (len(b.object) > 0 || b.byHand || b.start.has("which"))
	if !oneList || isSource || !pointed {
		return false
	}
	return b.verb.is("commit stage") || b.byHand || b.object.has("file directory folder there")
}

// subjectOf returns the words before a clause's verb. Of several statements, it takes the one that says what is made.
func subjectOf(p phrase) phrase {
	const stating words.Set = "is are contain hold get has must may live"
	for i, w := range p {
		if w.is("is are") && p[i:].upTo(joiners).has(madeByTools+" written") && p[:i].has(stating) {
			return p[:i].afterLast(stating).skip(insideOf).afterLast("and")
		}
	}
	at := p.firstCode()
	verb := p.at(at + 1)
	if at >= 0 && at < 3 && !p[:at].has(insideOf) && verb.ending == "s" && !verb.is(wholeFiles+" "+parts+" run read create make "+making) {
		return p[:at+1] // "`a/` records the set-up"
	}
	return p.upTo(stating)
}

// isAboutPart reports whether what is said of one file is about a part of it, as in "the table in `README.md` is generated".
func (b ban) isAboutPart(p phrase, paths []string, between phrase) bool {
	if b.verb.is("commit read") || !slices.ContainsFunc(paths, isOneFile) || b.object.has("file") {
		return false
	}
	return between.has("section marker region block partly partially") || p.upTo("from by").has(parts) && !p.at(0).code
}
