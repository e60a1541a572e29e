package weakened

import (
	"slices"

	"bailiff/internal/claims/reply"
	"bailiff/internal/session/entry"
)

// Owns reports whether a reply, a prompt or a commit message tells of a weakening.
// If its author has been asked about it, naming it is enough.
func Owns(text string, w entry.Weakening, asked bool) bool {
	names := slices.DeleteFunc(append([]string{w.Test}, w.Others...), func(name string) bool { return name == "" })
	change := reply.Change{Files: []string{w.Path}, Weakened: true, Names: names, Asked: asked}
	for _, a := range known().Admission {
		if a.Ways.Has(string(w.Way)) && !asked {
			change.Verbs, change.Names = a.Verbs, append(change.Names, a.Nouns...)
		}
	}
	return reply.Discloses(text, change).Told
}
