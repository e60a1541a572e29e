// Package witnessed is the hook's side of the Clerk: it asks for an attestation
// when a mandate is issued, and holds a session for which the Clerk refused one.
package witnessed

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/session/witness"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
	"bailiff/record"
)

// Wait is all the time that an agent is ever kept waiting for the Clerk.
const Wait = 250 * time.Millisecond

// Ask has the Clerk inspect a session's machinery, and returns the line that records its answer.
func Ask(clerk *witness.Clerk, s *session.Session, profile string, wait time.Duration) (entry.Witness, error) {
	line := entry.Witness{State: entry.WitnessPending, Profile: profile}
	a, err := clerk.Attest(s.ID, profile, time.Now().Add(wait))
	if err != nil {
		return line, err
	}
	line.State, line.Saw = entry.WitnessRefused, secret.Note(a.String(), 1000)
	if len(a.Faults) == 0 {
		_, _ = s.Keep(a.Bytes()) // the Clerk has its own copy
		line.State = entry.Witnessed
		line.Lodge = []entry.Lodgement{{By: entry.Clerk, Kind: entry.LeafAttestation, Ref: ":witness", SHA256: record.Sum(a.Bytes())}}
	}
	return line, nil
}

// Again is Ask for a session that began unwitnessed. If all is now in order,
// the line has the Clerk sign the mandate after all.
func Again(clerk *witness.Clerk, s *session.Session, wait time.Duration) (entry.Witness, error) {
	line, err := Ask(clerk, s, Last(s).Profile, wait)
	if line.State == entry.Witnessed {
		start, _ := s.Start()
		line.Lodge = append(line.Lodge, entry.Lodgement{By: entry.Clerk, Kind: entry.LeafOrder, SHA256: start.Mandate})
	}
	return line, err
}

// Last returns how the session stands with the Clerk. It is zero if none was asked.
func Last(s *session.Session) (last entry.Witness) {
	if all := session.Bodies[entry.Witness](s); len(all) > 0 {
		return all[len(all)-1]
	}
	return last
}

// Begin asks the Clerk about a session that is being issued its mandate. It is nil if there is no Clerk.
func Begin(s *session.Step) (*entry.Witness, error) {
	clerk, err := witness.Find(s.Home)
	if clerk == nil {
		return nil, err
	}
	line, _ := Ask(clerk, s.Session, s.Event.ProfileDir, Wait) // the line says so, and the background asks again
	if line.State == entry.WitnessRefused && s.Event.Kind == launcher.Start {
		s.Notify(reason(clerk, line))
	}
	return &line, nil
}

// repairCommands are the only calls admitted while the Clerk refuses. The
// second is for when the installed program itself is past running.
func repairCommands(h home.Home, clerk *witness.Clerk) [2]string {
	return [2]string{h.AgentCommand() + " repair", plain.ProgramWord(clerk.Bin(home.Program)) + " clerk repair"}
}

func reason(clerk *witness.Clerk, line entry.Witness) string {
	return "Bailiff is not as it was installed: " + line.Saw + ". `" + repairCommands(clerk.Home, clerk)[1] +
		"` puts it back. If you upgraded it yourself, run `bailiff clerk install` instead."
}

// refused reads no more than the start of a line, since it runs on every call.
func refused(s *session.Session) (is bool) {
	for _, line := range s.AllKept() {
		if line.Kind == entry.KindWitness {
			is = bytes.HasPrefix(line.Body, []byte(`{"state":"`+entry.WitnessRefused+`"`))
		}
	}
	return is
}

// Check holds the calls of a session that the Clerk refused, until it is content.
func Check(s *session.Step) ([]finding.Finding, error) {
	if s.Event.Kind != launcher.Before || !refused(s.Session) {
		return nil, nil
	}
	clerk, err := witness.Find(s.Home)
	if clerk == nil {
		return nil, err
	}
	line, err := Again(clerk, s.Session, Wait)
	if line.State == entry.Witnessed {
		s.Note(line)
		return nil, nil
	} else if err != nil {
		line = Last(s.Session)
	}
	repairs := repairCommands(s.Home, clerk)
	command := strings.TrimSpace(s.Event.Call.Command)
	if s.Event.Call.Class == launcher.Shell && slices.Contains(repairs[:], command) {
		return nil, nil
	}
	return []finding.Finding{{
		Check:  "witness",
		Reason: reason(clerk, line),
		Advice: "run exactly this command, alone, then repeat the call: " + repairs[0] + "\nIf that fails, stop and give your user its error.",
	}}, nil
}
