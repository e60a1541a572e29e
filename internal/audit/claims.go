package audit

import (
	"bailiff/internal/launcher"
)

// Claims replays the events of one session, and returns every claim in it with its verdict. It applies no rules, and leaves the events as they are.
func Claims(events []launcher.Event) (all []Finding) {
	r := &replayer{Options: Options{Claims: true}, place: new(place), open: map[string]started{}, found: map[string]bool{}}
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
