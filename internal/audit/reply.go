package audit

import (
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/transcripts"
)

// Reply returns the claims of a reply that was just given, judged by the session's transcript.
// The hook asks for this when it has no record of its own.
func Reply(transcript, reply string) (claims []Finding) {
	r := newReplayer(Options{Claims: true}, nil)
	r.place, r.claimsOnly = new(place), true
	if t, err := transcripts.Open(transcript); err == nil { // without one, every claim is unverified
		for e := range transcripts.Merge(t) {
			if r.project.Project == "" {
				r.project.Project = e.Project
			}
			r.event(e)
		}
	}
	// A live transcript may lag behind, so a call that is missing from it proves nothing.
	r.ledger.Blind, r.items = true, nil
	r.event(&launcher.Event{Kind: launcher.Stop, Reply: reply})
	for _, it := range r.items {
		claims = append(claims, it.claims...)
	}
	return claims
}
