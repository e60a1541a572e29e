// Package overlap tells a session where its work meets that of another on the
// same machine: the same job, file or branch. It holds a call, once, only where
// work would be lost or done twice.
//
// A review decides, from the call and a world. The hook's world is the disk,
// and a replay of transcripts gives it a model.
package overlap

import (
	"slices"
	"strings"

	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
)

// Check is asked about every event. For a call that writes nothing and starts no job, it reads nothing.
func Check(s *session.Step) ([]finding.Finding, error) {
	resumed := s.Event.Kind == launcher.Start && len(s.Kept(entry.KindEnd)) > 0
	if s.Event.Kind != launcher.Before && s.Event.Kind != launcher.Prompt && !resumed {
		return nil, nil
	}
	d := &disk{index: index{home: s.Home}, self: s.Session, step: s, now: s.Now}
	r := &review{world: d, self: s.ID.String(), now: s.Now}
	switch {
	case s.Event.Kind == launcher.Before:
		reviewCall(s, r)
	case !home.On(s.Config.Overlap.Work):
	case resumed:
		r.left = d.earlierWrites()
	case !slices.ContainsFunc(d.marks(askedKey), func(m mark) bool { return m.session == r.self }):
		r.leave(mark{key: askedKey, tree: d.treeOf(s.Project)})
	}
	s.OnceDecided(func(refused bool) {
		if !refused {
			_ = d.add(r.left...) // a notice missed later is not worth a word now, and a full disk is reported by the record
		}
	})
	return tell(s, r.found), nil
}

func reviewCall(s *session.Step, r *review) {
	r.call, r.command, r.effects, r.keyed = s.Call.ID, s.Event.Call.Command, s.Effects, s.Keyed
	s.Call.Nests = slices.ContainsFunc(s.Effects.Commands, isLauncher)
	if home.On(s.Config.Overlap.Jobs) && s.Event.Call.Class == launcher.Shell {
		for _, j := range jobsOf(s.Call.Runs, s.Effects, s.Event.Call.Background, s.Abs) {
			s.Call.Jobs = append(s.Call.Jobs, j.form)
			r.job(j)
		}
	}
	if home.On(s.Config.Overlap.Work) {
		r.work()
	}
}

func isLauncher(c shell.Command) bool {
	return adapters.ByProgram(c.Program) != nil
}

// tell gives all of a call's notices at once, so that the same call again goes
// through. It returns a finding if one of them is worth stopping the call for.
func tell(s *session.Step, found []meeting) []finding.Finding {
	if len(found) == 0 {
		return nil
	}
	found = shortened(found)
	var told []string
	for _, f := range found {
		s.Note(entry.Notice{Topic: f.topic, With: f.peer.ref, Text: secret.Note(f.what, 600), Keys: f.keys})
		told = append(told, f.what+" "+f.next)
	}
	s.OnceDecided(func(refused bool) {
		if !refused {
			s.Tell("From Bailiff: " + strings.Join(told, "\n"))
		}
	})
	first := slices.IndexFunc(found, func(f meeting) bool { return f.risk })
	if first < 0 {
		first = slices.IndexFunc(found, func(f meeting) bool { return f.holds(s.Config.Overlap.Strict) })
	}
	if first < 0 {
		return nil
	}
	f := found[first]
	advice := slices.Concat([]string{f.next + " If it is still right to go ahead, the same call again goes through."}, told[:first], told[first+1:])
	return []finding.Finding{{Check: "overlap", Topic: f.topic, Reason: "Bailiff stopped this call, once. " + f.what,
		Advice: strings.Join(advice, "\n")}}
}

// shortened keeps a crowd's notices few. Those that it drops count as given.
func shortened(found []meeting) (kept []meeting) {
	for _, f := range found {
		if last := len(kept) - 1; last >= maxPeers && !f.risk && f.topic != entry.TopicTasks {
			kept[last].keys = append(kept[last].keys, f.keys...)
		} else {
			kept = append(kept, f)
		}
	}
	return kept
}
