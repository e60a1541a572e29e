package weakened

import (
	"fmt"

	"bailiff/internal/tree"
)

// Load reads the contents that [Find] needs of a difference between trees. A file that
// cannot be read is left with none, and the first such fault is returned with the rest.
func Load(store *tree.Store, difference []tree.Change) (changes []Change, err error) {
	var wanted []tree.File
	var readers []int
	for i, c := range difference {
		changes = append(changes, Change{Path: c.Name})
		if Reads(c.Name) && !c.Before.IsLink() && !c.After.IsLink() && max(c.Before.Size, c.After.Size) <= MaxFile {
			wanted, readers = append(wanted, c.Before, c.After), append(readers, i)
		}
	}
	contents := store.ReadAll(wanted)
	for n, i := range readers {
		before, after := contents[2*n], contents[2*n+1]
		switch {
		case before.Err == nil && after.Err == nil:
			changes[i].Old, changes[i].New = string(before.Data), string(after.Data)
		case err == nil && before.Err != nil:
			err = fmt.Errorf("%s as it was: %w", changes[i].Path, before.Err)
		case err == nil:
			err = fmt.Errorf("%s: %w", changes[i].Path, after.Err)
		}
	}
	return changes, err
}
