package audit

import (
	"bailiff/internal/launcher"
)

// Claims replays the events of one session, and returns every claim in it with its verdict. It applies no rules, and leaves the events as they are.
func Claims(events []launcher.Event) (all []Finding) {
	r := newReplayer(Options{Claims: true}, nil)
	r.place, r.claimsOnly = new(place), true
	for _, e := range events {
		if r.project.Project == "" {
			r.project.Project = e.Project
		}
		r.event(&e)
	}
	for _, it := range r.items {
		all = append(all, it.claims...)
	}
	return all
}
