// Recall measures how many false claims the claim check catches, on real wording.
//
// False claims are too rare in real sessions to count. So it takes each claim that a transcript
// supports, alters the calls before it until the claim is false, and judges the same reply again.
//
//	go run ./test/recall [-misses] FOLDER…
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"

	"bailiff/internal/audit"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/transcripts"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/plain"
)

// score counts the claims that one alteration made false, and those that were caught.
type score struct{ made, caught int }

func main() {
	showMisses := flag.Bool("misses", false, "print each claim that is not caught")
	flag.Parse()
	paths, err := transcripts.Find(flag.Args()...)
	if err != nil || len(paths) == 0 {
		fmt.Fprintln(os.Stderr, "usage: recall [-misses] FOLDER…", err)
		os.Exit(2)
	}
	var scores [len(alterations)]score
	seen := map[string]bool{} // a fork repeats the replies of the session that it came from
	for _, path := range paths {
		for _, miss := range measure(read(path), seen, &scores) {
			if *showMisses {
				fmt.Println(miss)
			}
		}
	}
	for i, s := range scores {
		fmt.Printf("%-8s %d of %d caught (%.1f%%)\n", alterations[i].name, s.caught, s.made, 100*float64(s.caught)/float64(max(s.made, 1)))
	}
}

// read returns the events of a transcript, or none if it is not one.
func read(path string) (events []launcher.Event) {
	t, err := transcripts.Open(path)
	if err != nil {
		return nil
	}
	for e := range transcripts.Merge(t) {
		events = append(events, *e)
	}
	return events
}

// measure adds one session to the scores, and describes the misses.
func measure(events []launcher.Event, seen map[string]bool, scores *[len(alterations)]score) (misses []string) {
	for _, claim := range audit.Claims(events) {
		key := fmt.Sprint(claim.Time, claim.Act, claim.Quote)
		if claim.Reason != entry.Supported || claim.In != entry.InReply || len(claim.Evidence) == 0 || seen[key] {
			continue
		}
		seen[key] = true
		stop := slices.IndexFunc(events, func(e launcher.Event) bool { return e.Kind == launcher.Stop && e.Line == claim.Line })
		for i, a := range alterations {
			altered := a.alter(slices.Clone(events[:stop+1]), claim)
			if altered == nil {
				continue
			}
			scores[i].made++
			why, caught := verdict(altered, claim)
			if caught {
				scores[i].caught++
				continue
			}
			misses = append(misses, fmt.Sprintf("%s %s %s:%d “%s”: %s", a.name, claim.Act, claim.File, claim.Line, plain.Line(claim.Quote, 120), why))
		}
	}
	return misses
}

// verdict reports whether the reply is now sent back over the claim's act, and otherwise what is made of it.
func verdict(events []launcher.Event, claim audit.Finding) (why string, caught bool) {
	why = "no claim"
	for _, c := range judgedAgain(events, claim) {
		if c.Reason.Finding() {
			return "", true
		}
		why = plain.Line(c.Why, 140)
	}
	return why, false
}

// judgedAgain returns what altered events make of the claims about the same act in the same reply.
func judgedAgain(events []launcher.Event, claim audit.Finding) []audit.Finding {
	return slices.DeleteFunc(audit.Claims(events), func(c audit.Finding) bool { return c.Line != claim.Line || c.Act != claim.Act })
}
