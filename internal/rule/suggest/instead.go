package suggest

import (
	"slices"
	"strings"
)

// This file reads the orders that forbid an edit by saying what to do instead.

// passedOver reads the second half of "regenerate it rather than editing it by hand", and of "edit `src/`, not `dist/`".
func passedOver(b ban, p phrase) []ban {
	chosen, rest := p.cut("instead-of not")
	if len(chosen) == 0 && b.mark == "(" {
		chosen = b.before.words
	}
	b.start = chosen
	other := rest.from(1).skip("by")
	byTool := chosen.has(madeByTools) || chosen.has(edits) && chosen.has("through via with")
	switch {
	case b.setsCondition(chosen) || chosen.has(hedges) || len(other) == 0:
		return nil
	case other.has(manners) && byTool && (other.has(edits) || other.only(manners)):
		return b.of(append(phrase{{text: "edit"}}, other.without(edits)...))
	case chosen.skip(stress).at(0).exactly("regenerate") && other.starts(edits) && other.from(1).only(pointers):
		b.byHand = true
		return b.of(append(phrase{{text: "edit"}}, chosen.skip(stress)[1:].upTo(sources+" with")...))
	case chosen.skip(stress+" only").at(0).exactly("edit modify") && (other.hasCode() && chosen.hasCode() || other.has("generated output")):
		b.byHand = true
		return b.of(append(phrase{{text: "edit"}}, other...))
	case chosen.skip(stress+" only").at(0).exactly("stage add") && strings.HasPrefix(other.skip("use").at(0).text, "git add "):
		return b.of(append(phrase{{text: "run"}}, other.skip("use")...))
	case chosen.has("pr branch") && other.starts("push commit") && other[0].ending == "ing":
		return b.of(other)
	case chosen.has("branch") && other.skip(adverbs).starts("on to"):
		return b.of(append(phrase{{text: "commit"}}, other...))
	}
	return nil
}

// editedElsewhere reads the end of "`dist/` is generated. Edit `src/` instead".
func editedElsewhere(b ban, p phrase) []ban {
	p = p.skip(stress + " instead , only")
	elsewhere := b.words.has("instead") || p.upTo("and then ,").has("source template generator")
	afterGenerated := b.before != nil && b.before.words.has("generated") && !b.before.words.has("never")
	if !p.at(0).exactly(edits) || !elsewhere || p.has("never not") || !afterGenerated {
		return nil
	}
	b.clause, b.byHand = b.wordless(), true
	return b.of(spoken("edit it"))
}

// doomed reads "edits to `dist/` will be overwritten".
func doomed(b ban, p phrase) []ban {
	subject, rest := p.cut("will get are is")
	subject = subject.skip(determiners)
	lost := rest.from(1).skip("be silently").starts("overwritten lost clobbered wiped discarded")
	if !subject.skip(manners).starts("edit change modification") || !lost {
		return nil
	}
	b.byHand = true
	return b.of(subject)
}

// onlyByTool reads "`go.sum` should only be changed through `go mod`".
func onlyByTool(b ban, p phrase) []ban {
	subject, rest := p.cut("should must may can is are")
	deed, means := rest.cut("through via by with using")
	if !deed.has("only") || !deed.has(edits+" regenerate") || !deed.only("should must may can is are only ever be regenerate "+edits) ||
		!means.hasCode() && !means.has(installers+" script generator tool command") {
		return nil
	}
	b.byHand = true
	return b.of(append(spoken("edit"), subject...))
}

// onlyThere reads "only edit files in `app/`".
func onlyThere(b ban, p phrase) []ban {
	deed, places := p.skip(stress + " " + addressees + " may should must").cut("in under inside within")
	if !deed.starts("only", edits, "file code") || len(deed) > 3 || len(places) == 0 {
		return nil
	}
	return b.of(slices.Concat(spoken("edit files outside"), places[1:]))
}
