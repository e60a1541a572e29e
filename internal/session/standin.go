package session

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"bailiff/internal/sys/files"
)

// Sittings is the folder of Bailiff's cache in which each repository's sittings have a folder for throwaway work trees.
const Sittings = "sitting"

// standInSuffix names the file, beside such a folder, that says which project it is for. It outlasts the folder.
const standInSuffix = ".project"

// StandIn has the sessions in a sitting's folder filed under the project that its work trees are made from.
func StandIn(folder, project string) error {
	return files.Replace(folder+standInSuffix, []byte(project))
}

// FiledUnder returns the project that the sessions of a work tree are listed
// under, and that their findings belong to: the work tree itself, unless it is a sitting's.
func FiledUnder(tree string) string {
	const within = "/bailiff/" + Sittings + "/"
	cache, rest, inSitting := strings.Cut(filepath.ToSlash(tree), within)
	if !inSitting {
		return tree
	}
	folder, _, _ := strings.Cut(rest, "/")
	project, _ := os.ReadFile(cache + within + folder + standInSuffix) // the cache may have been emptied
	return cmp.Or(string(project), tree)
}
