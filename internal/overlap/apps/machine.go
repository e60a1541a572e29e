package apps

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/proc"
)

// crowded says why the machine has no room for a launch, if it has none.
func crowded(s *session.Step, l launch) (reason, advice string) {
	all, _ := proc.List()
	if open := copies(l.app, all); len(open) > 0 && l.handOver {
		return "", ""
	} else if len(open) > 0 {
		var list []string
		for _, p := range open[:min(len(open), 10)] {
			list = append(list, fmt.Sprintf("pid %d, started %s ago, %d MB", p.PID, plain.Span(s.Now.Sub(p.Since)), p.Memory>>20))
		}
		return "it is already running", "use that copy or wait for it to end, and do not retry or give the next attempt a profile of its own. Running: " +
			strings.Join(list, "; ") + ". " + ownLaunches(s, l.app.Name) + " You may quit a hung copy that you started, and never one that you did not."
	}
	if strain, err := proc.Measure(); err == nil {
		reason = strained(strain, s.Config.Apps)
	}
	return reason, "ask your user before you start it."
}

// copies returns the first process of each running copy, with the memory of those under it.
func copies(app home.App, all []proc.Process) (open []proc.Process) {
	all = slices.DeleteFunc(all, func(p proc.Process) bool { return !slices.ContainsFunc(app.Processes, p.Runs) })
	slices.SortStableFunc(all, func(a, b proc.Process) int { return a.Since.Compare(b.Since) })
	copyOf := map[int]int{}
	for _, p := range all {
		i, under := copyOf[p.Parent]
		if under {
			open[i].Memory += p.Memory
		} else {
			i, open = len(open), append(open, p)
		}
		copyOf[p.PID] = i
	}
	return open
}

func strained(s proc.Strain, config home.AppsConfig) string {
	free, load := float64(memoryFreeBelow), loadPerCore
	if config.MemoryFreeBelow != nil {
		free = *config.MemoryFreeBelow
	}
	if config.LoadPerCore != nil {
		load = *config.LoadPerCore
	}
	switch {
	case s.FreePercent < free || s.Pressure && free > 0:
		return fmt.Sprintf("the machine is short of memory (%.0f%% is free)", s.FreePercent)
	case load > 0 && s.Load > load*float64(s.Processors):
		return fmt.Sprintf("the machine is busy (a load of %.1f on %s)", s.Load, plain.Count(s.Processors, "processor"))
	}
	return ""
}

// ownLaunches says when the session started the app, so that the agent can tell its own copies.
func ownLaunches(s *session.Step, app string) string {
	var ages []string
	for line := range s.Lines(entry.KindCall) {
		if call, _ := entry.Decode[entry.Call](line); call.App == app && !call.Held {
			ages = append(ages, plain.Span(s.Now.Sub(line.Time))+" ago")
		}
	}
	if len(ages) == 0 {
		return "This session has started none."
	}
	return "This session started it " + strings.Join(ages[max(0, len(ages)-5):], ", ") + "."
}

// crashReport reports whether macOS has written a report on the app since then.
func crashReport(app home.App, user string, since time.Time) bool {
	reports, _ := os.ReadDir(filepath.Join(user, "Library", "Logs", "DiagnosticReports"))
	return slices.ContainsFunc(reports, func(report os.DirEntry) bool {
		if !slices.ContainsFunc(app.Processes, func(name string) bool { return strings.HasPrefix(report.Name(), name+"-") }) {
			return false
		}
		info, err := report.Info()
		return err == nil && info.ModTime().After(since)
	})
}
