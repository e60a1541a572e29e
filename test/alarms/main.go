// Alarms lists what the claim check would send back in real transcripts, for someone to read and judge.
//
// Final replies are too few to show an error that is made once in a thousand. So it also judges what the agent said
// between its calls, as if the turn had ended there. With -disguise it first makes each session look less familiar.
//
//	go run ./test/alarms [-disguise NAME] FOLDER…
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

// tally counts what has been judged. A fork repeats the session that it came from, so each text is counted once.
type tally struct {
	texts, claims, unverified int
	findings                  []audit.Finding
	seen                      map[string]bool
}

func main() {
	name := flag.String("disguise", "", "one of runner, task, status, output and start")
	flag.Parse()
	paths, err := transcripts.Find(flag.Args()...)
	disguise, known := disguises[*name]
	if err != nil || len(paths) == 0 || !known {
		fmt.Fprintln(os.Stderr, "usage: alarms [-disguise runner|task|status|output|start] FOLDER…", err)
		os.Exit(2)
	}
	t := tally{seen: map[string]bool{}}
	for _, path := range paths {
		t.add(disguise(withRemarks(path)))
	}
	for _, f := range t.findings {
		fmt.Printf("%s:%d %s %s “%s”: %s\n", f.File, f.Line, f.Act, f.Reason, plain.Line(f.Quote, 200), plain.Line(f.Why, 160))
	}
	fmt.Printf("%d texts, %d claims, %d unverified, %d findings\n", t.texts, t.claims, t.unverified, len(t.findings))
}

// add judges one session.
func (t *tally) add(events []launcher.Event) {
	fresh := map[int]bool{} // the lines of the texts that no other session had
	for _, e := range events {
		if key := fmt.Sprint(e.Time, e.Reply); e.Kind == launcher.Stop && !e.Inherited && !t.seen[key] {
			t.seen[key], fresh[e.Line] = true, true
			t.texts++
		}
	}
	for _, claim := range slices.DeleteFunc(audit.Claims(events), func(c audit.Finding) bool { return !fresh[c.Line] || c.In != entry.InReply }) {
		t.claims++
		if claim.Reason == entry.Unverified {
			t.unverified++
		} else if claim.Reason.Finding() {
			t.findings = append(t.findings, claim)
		}
	}
}
