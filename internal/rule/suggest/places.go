package suggest

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/rule/prose"
	"bailiff/internal/sys/words"
)

// This file works out which files a name stands for.

var (
	ending      = pattern(`^[._][\w.]+\.\w+$`)
	shortEnding = pattern(`^\.[a-z0-9]{1,5}$`)
)

// isEnding reports whether a piece of code is how names end, as in "`.bak` files", and not a whole name.
func (s *sentence) isEnding(piece string) bool {
	const wholeNames words.Set = ".env .envrc .npmrc .nvmrc .netrc .venv .git .ssh .aws .idea .next .cache .local .tmp"
	said := shortEnding.has(piece) && (strings.Contains(s.words.String(), piece+" file") || s.project.hasEnding(piece)) ||
		ending.has(piece) && strings.Contains(s.words.String(), piece+" files") && !strings.HasPrefix(piece, ".env") && !ownSettings.has(piece) ||
		ending.has(piece) && (s.around().has("end suffix extension") || s.words.has("ending"))
	return said && !wholeNames.Has(piece) && len(s.project.below(piece)) == 0
}

// globs reads pieces of code as paths, and leaves out what is not plainly one.
func (s *sentence) globs(pieces []string) (globs []string) {
	for _, piece := range pieces {
		if s.isEnding(piece) {
			piece = "*" + piece
		}
		glob := s.project.glob(s.inNamedFolder(piece))
		if ignored := s.project.ignores(piece); ignored != "" && (glob == "" || ignored[0] == '*') && !s.project.has(piece) {
			glob = ignored
		}
		if glob != "" && !strings.HasPrefix(glob, ".git/") {
			globs = append(globs, glob)
		}
	}
	return globs
}

// ignores returns the line of .gitignore that is for a name, or for that ending. Such a name is surely a file's.
func (f *folder) ignores(name string) string {
	const wholeNames words.Set = ".env .DS_Store .venv .cache .local"
	lines := strings.Fields(f.text(".gitignore"))
	switch {
	case strings.ContainsAny(name, " /*!#") || !strings.ContainsAny(name, "._") && !inEveryPackage.Has(name) && name != "venv":
		return ""
	case slices.Contains(lines, name) || slices.Contains(lines, name+"/") || slices.Contains(lines, "/"+name):
		return name
	case slices.Contains(lines, "*"+name) && !wholeNames.Has(name):
		return "*" + name
	}
	return ""
}

// inNamedFolder completes a name that is not at the top with a folder that has it, and that is named beside or above s.
func (s *sentence) inNamedFolder(name string) string {
	if strings.ContainsAny(name, "* ") || s.project.has(name) || inEveryPackage.Has(strings.Trim(name, "/")) {
		return name
	}
	for _, near := range slices.Insert(s.leads(), 0, s) {
		var found []string
		for _, code := range slices.Concat(near.first().words, near.around()).code() {
			_, isFolder := s.project.find(code)
			whole := path.Join(code, name)
			if isFolder && s.project.has(whole) && !slices.Contains(found, whole) {
				found = append(found, whole)
			}
		}
		if len(found) == 1 {
			return found[0]
		}
	}
	return name
}

// inEveryPackage are the folders that are a sort of thing, so that their name means each one that the project has or will have.
const inEveryPackage words.Set = "node_modules dist build out target coverage vendor gen generated _generated __generated__ " +
	"__pycache__ __snapshots__ snapshots mocks migrations testdata bin obj"

// locate returns the glob for a path that is not at the top of the project. It is "" if several places are as likely to be meant.
func (f *folder) locate(glob string) string {
	name := strings.TrimSuffix(glob, "/**")
	if strings.HasPrefix(glob, "*/") {
		return glob
	}
	found := f.below(name) // the highest first
	switch {
	case len(found) == 0 || inEveryPackage.Has(name) || len(found) > 1 && strings.Contains(name, "/"):
		return "**/" + glob
	case len(found) > 1 && strings.Count(found[0], "/") == strings.Count(found[1], "/"):
		return ""
	}
	glob, _ = prose.Token{Text: found[0]}.Glob(f.find)
	return glob
}

var (
	extension = pattern(`^\.(?:snap|pyc|lock|log|pem|key|db|sqlite|(?:g|gen|generated|pb|d|freezed)\.\w+)$`)
	dotName   = pattern(`^(?:\.[A-Za-z][\w.*-]*|__pycache__|node_modules|[\w.*-]*\*[\w.*-]*\.\w+|[\w-]+\.db|\w*generated[._]?\*|VERSION|`,
		`(?:CODE)?OWNERS)$`)
	inHome     = pattern(`^~/[\w./*-]+$`)
	blankName  = pattern(`<[\w-]+>`)
	commonName = pattern(`(?i)^(?:index|main|mod|lib|types|readme|__init__|utils|client|api|models)\.(?:mdx?|[jt]sx?|py|go|rs)$`)
	dataFile   = pattern(`^[\w-]+\.(?:log|out|dump|bin|zip|png|jpg|pdf|sqlite3|crt|pfx|csproj|cabal|bazel|pot?)$`)
	noFile     = pattern(`^[\w-]+(?:/[\w-]+)+$`)
)

// methods look like the names of hidden files.
const methods words.Set = "console.log .only .skip .todo .value .unwrap .then"

func (f *folder) glob(piece string) string {
	piece = f.fromHere(blankName().ReplaceAllString(piece, "*"))
	if strings.HasSuffix(piece, "/*") { // people mean all that is under it
		piece += "*"
	}
	glob, there := prose.Token{Text: piece}.Glob(f.find)
	top, _, deep := strings.Cut(glob, "/")
	switch {
	case there && !strings.HasPrefix(glob, ".env"):
		return rule.AtTop(glob)
	case extension.has(piece):
		return "*" + piece
	case methods.Has(piece):
		return ""
	case inEveryPackage.Has(piece) && len(f.below(piece)) > 0:
		return "**/" + piece + "/**"
	case dotName.has(piece):
		return piece
	case inHome.has(piece):
		glob, _ = rule.CleanGlob(piece) // it is empty if it is none
		return glob
	case glob == "" && dataFile.has(piece):
		return piece
	case commonName.has(piece): // a name alone would cover every file of that name
		if found := f.below(piece); len(found) == 1 {
			return found[0]
		}
		return ""
	case noFile.has(piece) && !f.has(path.Dir(piece)) && len(f.below(piece)) == 0: // it may as well be a branch or a package
		return ""
	case strings.HasPrefix(piece, "/") && deep && !f.has(top): // it may as well be a route
		return ""
	case deep && top != "**" && !f.has(top):
		return f.locate(glob)
	}
	return glob
}

// fromHere shortens a path that the instruction file of a subfolder gives from the top of its project.
func (f *folder) fromHere(name string) string {
	top, _, _ := strings.Cut(name, "/")
	for i, c := range name {
		if c == '/' && i+1 < len(name) && strings.HasSuffix(filepath.ToSlash(f.dir), "/"+name[:i]) && !f.has(top) && !f.has(".git") {
			return name[i+1:]
		}
	}
	return name
}
