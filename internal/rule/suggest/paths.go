package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/sys/words"
)

// This file works out which whole files a ban is about. No rule is about a part of a file.

const (
	// pointers stand for something that is named elsewhere.
	pointers = determiners + " it them either there above below following listed of other under in content"
	// wholeFiles are the nouns for files, and the words that may describe them without picking some out.
	wholeFiles = madeByTools + " " + existing + " file directory folder dir anything everything content code tree path source package module " +
		"lockfile migration snapshot stub binding asset symlink link copy itself build suffix extension ci configuration config workflow " +
		"local real actual root top-level other personal populated matching named ending with upstream third-party translated doc page " +
		"document documentation client type mock spec changelog manifest library mirror"
	insideOf words.Set = "in inside under within of from to on at into beneath"
	aspects  words.Set = "api behavior behaviour layout structure signature"
	// parts are the nouns for less than a file.
	parts words.Set = "section header table block field line version entry part marker region list key value some most partly partially " +
		"constant function method toc comment dependency setting number"
)

// sortsOfFile are the files that people name in words, and the names that they have in a project.
var sortsOfFile = []struct {
	called words.Set
	names  []string
}{
	{"lockfile", []string{
		"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb",
		"uv.lock", "poetry.lock", "Cargo.lock", "Gemfile.lock", "composer.lock", "go.sum",
	}},
	{"migration", []string{"migrations/", "Migrations/", "migration/", "migrate/", "drizzle/", "alembic/versions/"}},
	{"test", []string{"tests/", "test/", "__tests__/", "spec/"}},
	{"prisma", []string{"schema.prisma"}},
	{"changelog", []string{"CHANGELOG.md"}},
	{"vendored vendor", []string{"vendor/"}},
	{"workflow", []string{".github/workflows/"}},
}

// privateFiles are named in words too, but are no part of the project.
var privateFiles = map[string][]string{"env": {".env"}, "dotenv": {".env"}, "environment": {".env"}, "terraform state": {"*.tfstate"}}

// pointsBack reports whether the object is a word such as "it" or "these files", or is left out.
func (b ban) pointsBack() bool {
	if b.object.whole().hasCode() || b.title != nil || b.ask && len(b.object) == 0 && b.verb.is("commit") {
		return false
	}
	definite := b.object.only(pointers) || b.object.has("the its their this that these those generated there in") ||
		b.mark == ";" && b.object.has(madeByTools)
	vague := definite && b.object.only(pointers+" "+wholeFiles)
	return vague || b.object.starts("this these those") && len(b.object) <= 3 && !b.object.has(parts) && b.isAboutWholeFiles()
}

// isAboutWholeFiles reports whether the object's chief noun is one for files, or it is only to be left out of commits.
func (b ban) isAboutWholeFiles() bool {
	thing := b.object.upTo(insideOf + " like that which")
	switch {
	case b.verb.is("commit stage"):
		return len(thing) > 0
	case !thing.last().is(wholeFiles) || thing.has(parts):
		return false
	}
	return thing.last().is("file output artifact directory folder path config configuration") || thing.has(madeByTools) || b.byHand
}

// paths returns a glob for each whole file or folder that the ban is about.
func (b ban) paths() []string {
	if b.object.whole().hasCode() {
		return b.pathsIn(b.object)
	}
	ownSubject := !b.start.has("is are") && !b.start.only(pointers+" "+wholeFiles+" they neither") && !b.start.last().is("and , which")
	if b.verb.ending == "ed" && len(b.object) == 0 && ownSubject {
		return b.sortsIn(b.start) // "lock files must not be edited"
	}
	var found []string
	if b.pointsBack() {
		found = b.topic()
	}
	if len(found) == 0 && b.object.String() == "this file" && b.verb.is(edits) && !b.around().hasCode() && b.before == nil && !b.inCode &&
		!slices.ContainsFunc(b.leads(), func(lead *sentence) bool { return lead.lead != nil && lead.words.hasCode() }) {
		return b.globs([]string{b.name})
	}
	if len(found) == 0 && b.object.has("generated") {
		found = b.remade()
	}
	if len(found) == 0 && len(b.object) == 0 {
		return b.sortsIn(b.start.upTo("is are"))
	}
	if len(found) == 0 {
		return b.sortsIn(b.object)
	}
	return found
}

// pathsIn returns the globs of a list of things.
func (b ban) pathsIn(list phrase) (globs []string) {
	things, examples := list.cut("like")
	whole := false // whether the last thing was whole files, and so is a bare path that goes on from it
	for i, thing := range things.split(joiners) {
		switch {
		case !thing.hasCode():
			whole = ban{verb: b.verb, object: thing, byHand: b.byHand}.isAboutWholeFiles() ||
				thing.only(determiners+" "+wholeFiles+" it") || b.isNameOfFolders(thing)
		case i == 0 || len(thing) > 1 || !things.split(joiners)[i-1].hasCode():
			whole = b.namesWholeFiles(thing)
		}
		if thing.last().aside.starts(exceptions) {
			continue
		}
		if whole && thing.hasCode() {
			globs = append(globs, b.globsOf(thing)...)
		} else if whole {
			globs = append(globs, b.examplesIn(thing.whole())...)
		}
	}
	if whole {
		globs = append(globs, b.examplesIn(examples)...)
	}
	return globs
}

// isNameOfFolders finds "the shared libraries (`a/`, `b/`)".
func (b ban) isNameOfFolders(thing phrase) bool {
	listed := thing.last().aside.without(joiners + " etc")
	folders := b.globs(listed.code())
	if b.title == nil { // in a sentence, one file may be only where the thing is
		folders = slices.DeleteFunc(folders, isOneFile)
	}
	return len(folders) > 0 && len(folders) == len(listed) && !thing.without("dependency").has(parts+" "+insideOf+" "+aspects)
}

var allSource = pattern(`^\*\.(?:[ch]|cpp|html|css|[jt]sx?|py|go|rs|json|ya?ml|md)$`)

// examplesIn returns the globs in "secrets (`.env`)". It leaves out one that covers more than it is an example of, as in "output (`*.js`)".
func (b ban) examplesIn(p phrase) []string {
	p = p.upTo("; - " + sources + " not only except")
	names := slices.DeleteFunc(p.code(), func(code string) bool {
		return !strings.ContainsAny(code, "./") && !inEveryPackage.Has(code) && b.project.ignores(code) == ""
	})
	return slices.DeleteFunc(b.globs(names), allSource.has)
}

func (b ban) globsOf(thing phrase) []string {
	at := thing.firstCode()
	globs := b.globs([]string{thing[at].text})
	if thing.from(at + 1).has("with contain that") { // "`.xml` files with passwords" are not all of that sort
		return slices.DeleteFunc(globs, func(glob string) bool { return strings.HasPrefix(glob, "*.") })
	}
	where := thing.from(at + 1).skip(wholeFiles)
	if where.starts("in under inside") && where.hasCode() && len(globs) == 1 && strings.HasPrefix(globs[0], "*.") { // "`*.c` files in `gen/`"
		folders := slices.DeleteFunc(b.globs(where.code()[:1]), isOneFile)
		for i := range folders {
			folders[i] += "/" + globs[0]
		}
		return folders
	}
	return globs
}

func isOneFile(glob string) bool { return !strings.Contains(glob, "*") }

var sourceFolder = pattern(`^(?:\./)?(?:src|lib|app|pkg|internal|packages|crates|tests?|docs?|api)/\*\*$`)

// namesWholeFiles tells "the files under `gen/`" from "the version in `package.json`" and "the `docs/` layout".
func (b ban) namesWholeFiles(thing phrase) bool {
	at := thing.firstCode()
	before, after := thing[:at], thing[at+1:].upTo("with contain that which generated in under inside from")
	if own, purpose := after.cut("for"); len(purpose) > 0 && (b.byHand || b.isGeneral(purpose, anyWork)) {
		after = own
	}
	if len(before) > 1 && before[len(before)-2:].starts("mirror copy", "of") {
		return false
	}
	isSource := before.has(sources) && !before.has(insideOf)
	if !after.only(wholeFiles+" "+pointers) && !b.verb.is("commit") || isSource || before.from(1).has("that which") {
		return false
	}
	noun := before.upTo(insideOf).without(determiners)
	if !before.has(insideOf) || noun.without(existing).only("anything everything file content code change ending matching named") {
		return true
	}
	globs := b.globs([]string{thing[at].text})
	if len(globs) == 0 || isOneFile(globs[0]) {
		allGenerated := noun.has("generated") && noun.last().is("file code output client type") && toolsFile.has(thing[at].text)
		return allGenerated || strings.Contains(thing[at].text, "generated")
	}
	// What is not to be edited by hand is made by a tool, even if the sentence does not say so. It is seldom all that is in src/.
	plural := noun.last().ending == "s" && len(noun.without(existing)) < 3 && !noun.has(aspects)
	described := noun.has(madeByTools+" translated third-party migration") || b.byHand || plural
	return described && !noun.has(parts) && !sourceFolder.has(globs[0])
}

// besideSorts may stand beside the name of a sort of file without picking some out.
const besideSorts = determiners + " " + existing + " generated file code dependency package manager database db schema sql github ci action " +
	"definition"

// sortsIn returns the globs of those things in a list that are files named in words.
func (b ban) sortsIn(list phrase) (globs []string) {
	for _, thing := range list.upTo("that which").split(joiners) {
		if b.verb.is("commit read") {
			globs = append(globs, privateFiles[thing.without(determiners+" local real file").String()]...)
		}
		if b.byHand && thing.without("the file generated").String() == "xcode project" {
			globs = append(globs, "*.xcodeproj")
		}
		for _, sort := range sortsOfFile {
			plain := thing.only(sort.called + " " + besideSorts)
			plain = plain || sort.called == "migration" && thing.upTo(insideOf).has("migration") && thing.has(existing) && !thing.has(parts)
			if plain && thing.has(sort.called) && !b.verb.is("commit stage") {
				globs = append(globs, b.project.named(sort.names)...)
			}
		}
	}
	return globs
}

// remade returns the files in "do not edit generated files. Regenerate `a.go` with `make`".
func (b ban) remade() []string {
	if b.after == nil || !b.after.words.skip("instead ,").starts("regenerate") {
		return nil
	}
	return b.globs(b.after.words.upTo("with via using by from after when").code())
}
