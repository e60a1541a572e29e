package suggest

import (
	"regexp"
	"slices"
	"strings"

	"bailiff/internal/rule"
)

const (
	// These words stand around a path without changing which files are meant.
	beforePath = `(?:(?:the|any|all|a|an|your|anything|everything|files?|code|contents?|of|in|` +
		`inside|under|within|from|to|generated|compiled|built|vendored|` +
		`existing|applied|already|already-applied|old|past|previous|merged|committed|local|real|actual|output|build|artifacts?|root) )*`
	afterPath = `(?: (?:files?|director(?:y|ies)|folders?|dirs?|contents?|output|artifacts?|tree))*`
)

var (
	namedPath = pattern(`^(?:(?:the )?(?:generated|translated|compiled|vendored) [\w -]{1,35} (?:in|under) )?`,
		beforePath, `(§)`, afterPath, `(?: (?:with|containing|that contain) .*)?$`)
	pronoun = pattern(`^(?:it|them|(?:its|their) contents|(?:this|that|these|those)(?: files?| directory| folder)?)?$`)
	// A paragraph may open with the files that it is about.
	opening = pattern(`^(?:\w+: )?(?:(?:generated|translated|compiled|built) [\w -]{1,35} (?:in|under) )?`, beforePath, `(§(?:`,
		joiner, `§)*)`, afterPath, `(?:$|:| -| \(|\.| (?:is|are|contains?|holds?|after)\b)`)

	pathShape = regexp.MustCompile(`^[\w.*~/@\[\]{},+-]+$`)
	fileName  = regexp.MustCompile(`/$|\*|^\.\w|\.(json|jsonc|ya?ml|toml|lock|lockb|md|txt|csv|` +
		`sql|xml|html|css|py|js|jsx|ts|tsx|mjs|go|rs|rb|java|kt|swift|` +
		`dart|cs|c|h|cpp|php|sh|proto|sum|mod|pbxproj|xcodeproj|snap|db|sqlite|pem|key|properties|env|log|nix|tfvars|tfstate)$`)
)

// sortsOfFile are the files that people name in words, and the names that they have in a project.
var sortsOfFile = []struct {
	says  *regexp.Regexp
	names []string
}{
	{pattern(`^`, beforePath, `lockfiles?$`), []string{
		"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb",
		"uv.lock", "poetry.lock", "Cargo.lock", "Gemfile.lock", "composer.lock", "go.sum",
	}},
	{pattern(`^`, beforePath, `(?:database |db )?migrations?(?: files?)?(?: that (?:has|have) .*)?$`), []string{"migrations/", "migrate/"}},
	{pattern(`^`, beforePath, `(?:tests|test files)$`), []string{"tests/", "test/", "__tests__/", "spec/"}},
	{pattern(`^`, beforePath, `node_modules$`), []string{"node_modules/"}},
}

// paths returns a glob for each whole file or folder that the order is about.
func (o order) paths() (globs []string) {
	pieces := o.subjects()
	for _, item := range o.items() {
		if m := namedPath.FindStringSubmatch(item); m != nil {
			pieces = append(pieces, o.codeAt(m[1]))
		}
	}
	for _, piece := range pieces {
		if glob := o.project.glob(piece); glob != "" && !slices.Contains(globs, glob) {
			globs = append(globs, glob)
		}
	}
	for _, item := range o.items() {
		for _, sort := range sortsOfFile {
			if len(pieces) == 0 && sort.says.MatchString(item) {
				globs = append(globs, o.project.named(sort.names)...)
			}
		}
	}
	return globs
}

// subjects returns the files that "it" stands for, as in "`a.lock` is generated: do not edit it".
func (o order) subjects() []string {
	if !pronoun.MatchString(aside.ReplaceAllString(o.object, "")) {
		return nil
	}
	earlier := strings.Split(strings.TrimRight(o.earlier, ". "), ". ")
	if m := opening.FindStringSubmatch(earlier[len(earlier)-1]); m != nil {
		return o.codeIn(m[1])
	}
	return nil
}

// glob reads a piece of code as a path. It returns "" for what is not plainly one.
func (f *folder) glob(piece string) string {
	name := strings.TrimPrefix(strings.TrimPrefix(piece, "./"), "/")
	exists, isFolder := f.stat(strings.TrimSuffix(name, "/"))
	switch {
	case !pathShape.MatchString(name) || name == "." || strings.Trim(name, "*/") == "" || name == ".git" || name == ".git/":
		return ""
	case isFolder:
		return strings.TrimSuffix(name, "/") + "/**"
	case exists && !strings.HasPrefix(name, ".env"):
		return rule.AtTop(name)
	case !fileName.MatchString(name):
		return ""
	case strings.HasSuffix(name, "/"):
		name += "**"
	}
	top, _, deep := strings.Cut(name, "/")
	if exists, _ := f.stat(top); deep && !exists && top != "**" && top != "~" && top != ".." {
		return "**/" + name // it is somewhere in the project, or will be
	}
	return name
}
