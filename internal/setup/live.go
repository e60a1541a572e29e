package setup

import (
	"bailiff/internal/overlap"
	"bailiff/internal/sys/plain"
)

func (m *Machine) live() (lines []string, _ any, _ error) {
	all, err := overlap.Live(m.Home, m.Now)
	for _, s := range all {
		line := s.Launcher + " " + s.Session[len(s.Launcher)+1:min(len(s.Session), len(s.Launcher)+14)]
		if s.Model != "" {
			line += " (" + s.Model + ")"
		}
		line += " in " + m.Short(s.Project)
		if s.Branch != "" {
			line += " on " + s.Branch
		}
		lines = append(lines, plain.Line(line+", active "+m.ago(s.Active), 300))
		if s.Task != "" {
			lines = append(lines, "  asked: "+plain.Line(s.Task, 100))
		}
		for _, job := range s.Jobs {
			lines = append(lines, "  running for "+plain.Span(m.Now.Sub(job.Started))+": "+plain.Line(job.Command, 100))
		}
	}
	return lines, all, err
}
