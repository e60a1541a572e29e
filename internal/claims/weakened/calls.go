package weakened

import (
	"slices"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/secret"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
)

// InCalls returns the checks that some calls weakened, each with what became of it if a reply has been held against it.
func InCalls(timeline *history.Timeline, calls []*history.Call, shown []tree.Change) ([]entry.Weakened, error) {
	list := []entry.Weakened{}
	if len(calls) == 0 {
		return list, nil
	}
	changes, err := ChangesOf(timeline, calls)
	if err != nil {
		return nil, err
	}
	var noted []entry.Weakened
	s, err := session.Open(timeline.Store.Home, calls[0].Session)
	if err == nil {
		noted, _ = Of(s) // without its record they are still listed
	}
	for _, w := range Listed(changes, noted) {
		if slices.ContainsFunc(shown, func(c tree.Change) bool { return c.Name == w.Path }) {
			w.Was, w.Now = secret.Mask(w.Was), secret.Mask(w.Now)
			list = append(list, w)
		}
	}
	return list, nil
}
