// Package apps keeps agents from filling the machine with copies of one
// application. It holds a launch while a copy is running, while the machine is
// strained, after a failure that has not been explained, and from a script that
// has not been checked. What it cannot read holds nothing.
package apps

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
)

// Check is asked about every event. It reads nothing for a call that runs no script and starts no application.
func Check(s *session.Step) ([]finding.Finding, error) {
	switch {
	case s.Event.Kind == launcher.Before && s.Event.Call.Class == launcher.Shell:
		return before(s), nil
	case s.Event.Kind == launcher.After && s.Call.App != "":
		after(s)
	}
	return nil, nil
}

func before(s *session.Step) []finding.Finding {
	began := time.Now()
	f := finder{apps: table(s.Config.Apps), project: s.Project, user: s.Home.User(), late: func() bool { return time.Since(began) > readFor }}
	if len(f.apps) == 0 {
		return nil
	}
	l, launches := f.find(s.Effects)
	if !launches {
		return nil
	}
	s.OnceDecided(func(refused bool) {
		if !refused {
			s.Call.App, s.Call.AppDecides = l.app.Name, l.decides
		}
	})
	return objections(s, l)
}

// objections applies the four rules to a launch.
func objections(s *session.Step, l launch) (found []finding.Finding) {
	name := l.app.Name
	past := historyOf(s.Session, name)
	switch {
	case past.failures > 1:
		return append(found, objection(name, finding.ByCheck, "it has failed "+strconv.Itoa(past.failures)+" times in this session",
			"stop, and tell your user what failed and what you found. Only they can let it start again."))
	case past.unexplained != "":
		return append(found, objection(name, finding.ByCheck, "the last one failed ("+past.unexplained+"), and the agent has not found out why",
			findOut(s.Home.AgentCommand())))
	}
	if reason, advice := crowded(s, l); reason != "" {
		found = append(found, objection(name, finding.ByCode, reason, advice))
	}
	script := secret.Path(s.Rel(l.script))
	if l.script == "" || slices.Contains(past.checked, script) {
		return found
	}
	if !slices.Contains(past.held, script) {
		s.Note(entry.App{Event: entry.AppScript, App: name, Script: script})
	}
	script = plain.Line(script, 300)
	unchecked := objection(name, finding.ByPause, script+" starts it, and the agent has not checked that script",
		"read "+script+" and see that it starts one "+name+
			" for all its files, and not a copy or a profile for each; that it stops at the first "+
			"failure; and that it does not start while a copy is open. "+
			"Mend what is wrong, then record what it does now, or that it turns out not to start "+name+": "+
			s.Home.AgentCommand()+" checked "+plain.Quote(script)+` --changed "…"`)
	unchecked.Topic = "scripts that start " + name // allowing another copy does not excuse the script
	return append(found, unchecked)
}

func objection(app string, lift finding.Lift, reason, advice string) finding.Finding {
	reason = "Bailiff stopped a launch of " + app + ": " + reason + "."
	return finding.Finding{Check: "apps", Topic: topic(app), Lift: lift, Reason: reason, Advice: advice}
}

func topic(app string) string { return "one copy of " + app }

func findOut(agent string) string {
	return "find out why before you start it again. Look at its output, " +
		"for a copy that is still running or hung, for a profile lock left by a crash, " +
		"at the input file and the output folder, at free memory, and for a crash report. Then record it: " + agent + ` found "CAUSE" --changed "…"`
}

// after marks a launch that failed, and says so at once.
func after(s *session.Step) {
	apps := table(s.Config.Apps)
	i := slices.IndexFunc(apps, func(app home.App) bool { return app.Name == s.Call.App })
	if i < 0 {
		return
	}
	cause := failure(apps[i], s.Event.Result, s.Call.AppDecides)
	if cause == "" && crashReport(apps[i], s.Home.User(), s.CallLine.Time) {
		cause = "it left a crash report"
	}
	if cause == "" {
		return
	}
	s.Note(entry.App{Event: entry.AppFailed, App: s.Call.App, Cause: cause})
	next := "Bailiff stops the next launch, so " + findOut(s.Home.AgentCommand())
	if historyOf(s.Session, s.Call.App).failures > 0 {
		next = "That is not its first failure in this session. Do not start it again: tell your user, who can allow it."
	}
	s.Tell(s.Call.App + " failed: " + cause + ". " + next)
}

// failure returns the sign that a launch failed, or "".
func failure(app home.App, r launcher.Result, decides bool) string {
	for _, sign := range slices.Concat(app.Failures, []string{"Segmentation fault", "core dumped"}) {
		if sign != "" && strings.Contains(r.Output, sign) {
			return `it printed "` + secret.Note(sign, 100) + `"`
		}
	}
	switch {
	case r.Status == launcher.Failed:
		return "it timed out or was killed"
	case r.Status == launcher.Exited && r.Exit != 0 && decides:
		return "exit status " + strconv.Itoa(r.Exit)
	}
	return ""
}
