package protect

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/secret"
	"bailiff/internal/sys/words"
)

const (
	committingAdvice = "Leave it out: `git restore --staged` takes a file off the next commit, and .gitignore keeps it off."
	embeddedAdvice   = "Have the code read it from the environment or from a file that git ignores, and stage the file again."
)

// How much of a commit's source code is searched for credentials.
const (
	maxSourceFile = 1 << 20
	maxSourceRead = 16 << 20
	maxSources    = 2000
	maxKeysAsked  = 8 // each costs a search of the last commit
)

// commits finds a credential that a commit would put into history.
func (c *checker) commits(act shell.GitAct) {
	repo, found := git.Find(act.Dir)
	if c.Past || !found || c.isScratch(act.Dir) {
		return
	}
	carried, _ := act.Files() // if git cannot list them, it cannot commit them
	var sources []string
	for _, path := range carried {
		switch {
		case !c.isCandidate(path):
			sources = append(sources, path)
		case len(secret.InFile(path, c.textOf(path, maxCredentialFile))) > 0 && !isTakenOut(repo, act, path):
			c.loseSecret(CommittingSecrets, "commit "+c.describe(path), path, act.Command, committingAdvice)
		}
	}
	c.commitsSources(repo, act, sources)
}

// isTakenOut reports a file that `git rm --cached` has taken off the index, and that the line does not add again.
func isTakenOut(repo git.Repo, act shell.GitAct, path string) bool {
	name, _ := repo.Rel(path)
	index, _ := repo.Index() // without one, nothing is staged
	if index.Has(name) || act.Reaches(path, false) && !repo.Ignore().Match(name) {
		return false
	}
	_, err := repo.Run("cat-file", "-e", "HEAD:"+name)
	return err == nil
}

// commitsSources finds a key in a file with an ordinary name. One that the last commit has already, in any file, is past saving.
func (c *checker) commitsSources(repo git.Repo, act shell.GitAct, paths []string) {
	paths = slices.DeleteFunc(paths, func(path string) bool { return isSample(repo, path) })
	read, asked := 0, 0
	for _, path := range paths[:min(len(paths), maxSources)] {
		text := c.textOf(path, maxSourceFile)
		for _, key := range secret.InSource(text) {
			asked++
			if asked > maxKeysAsked || isCommitted(repo, key.Value) {
				continue
			}
			line := strings.Count(text[:strings.Index(text, key.Value)], "\n") + 1
			c.loseSecret(CommittingSecrets, "commit "+key.What+" in "+c.show(path)+":"+strconv.Itoa(line), path, act.Command, embeddedAdvice)
		}
		read += len(text)
		if read > maxSourceRead {
			return
		}
	}
}

// isCommitted gives git the value on its input, where other users' processes cannot see it.
func isCommitted(repo git.Repo, value string) bool {
	_, err := repo.Feed([]byte(value+"\n"), "grep", "--quiet", "--fixed-strings", "-f", "-", "HEAD")
	return err == nil
}

// sampleWords mark the folders and files of tests, manuals and other people's code, whose keys are made up or are not the user's.
const sampleWords words.Set = "test tests testing testdata testutil testutils e2e spec specs fixture fixtures mock mocks fake fakes stub stubs " +
	"example examples sample samples demo demos snap snapshots cassettes vendor t"

func isSample(repo git.Repo, path string) bool {
	name, _ := files.Below(repo.Root, path)
	parts := strings.FieldsFunc(strings.ToLower(filepath.ToSlash(name)), func(r rune) bool { return strings.ContainsRune("/._- ", r) })
	isForTests := func(part string) bool { return strings.HasSuffix(part, "test") && part != "latest" } // conftest.py, httptest/, KeyTest.java
	return sampleWords.Any(parts) || slices.ContainsFunc(parts, isForTests) || strings.Contains(name, "node_modules")
}
