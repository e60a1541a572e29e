package claims

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/tree"
)

// Bounds on the search for importers, which starts git once for each step.
const (
	importSteps = 3
	importNames = 40
)

// importersOf returns the files that import one, directly or through others, going by the names in their import lines.
// Paths are from root, with slashes.
func importersOf(root, file string) (found []string) {
	language, frontier := runs.Language(file), []string{file}
	for range importSteps {
		args := []string{"grep", "--untracked", "-I", "-l", "-z", "-E"}
		for _, imported := range frontier[:min(len(frontier), importNames)] {
			args = append(args, "-e", importPattern(imported, language))
		}
		listed, _ := tree.Git(root, "", args...) // git grep fails when it finds nothing
		frontier = nil
		for name := range strings.SplitSeq(listed, "\x00") {
			if runs.Language(name) != language || name == file || slices.Contains(found, name) {
				continue
			}
			found = append(append(found, name), packageTests(root, name, language)...)
			if !runs.IsTest(name) {
				frontier = append(frontier, name)
			}
		}
		if len(frontier) == 0 {
			break
		}
	}
	return found
}

// importPattern returns an expression for a line that imports the file, or the package that it is in.
func importPattern(file, language string) string {
	folder := literal(path.Base(path.Dir(file)))
	if language == "go" {
		return `^[[:space:]]*(import )?([A-Za-z_.]+ )?"[^"]*/` + folder + `"`
	}
	names := literal(strings.TrimSuffix(path.Base(file), path.Ext(file)))
	if slices.Contains([]string{"index", "__init__", "mod", "lib"}, names) {
		names = folder
	}
	if workspace := runs.WorkspacePackage(file); workspace != "" {
		names += "|" + literal(workspace)
	}
	return `(import|from|require|use|using|include)[ (_](.*[^A-Za-z0-9_])?(` + names + `)([^A-Za-z0-9_]|$)`
}

// literal spells a name in an expression. Any mark in it matches any character, since a crate's "-" is imported as "_".
func literal(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`-.[]()*+?{}|^$\`, r) {
			return '.'
		}
		return r
	}, name)
}

// packageTests returns the tests beside a Go file, which use it without importing it.
func packageTests(root, file, language string) (tests []string) {
	if language != "go" {
		return nil
	}
	matches, _ := filepath.Glob(filepath.Join(root, filepath.FromSlash(path.Dir(file)), "*_test.go")) // an odd folder name matches nothing
	for _, match := range matches {
		tests = append(tests, path.Join(path.Dir(file), filepath.Base(match)))
	}
	return tests
}
