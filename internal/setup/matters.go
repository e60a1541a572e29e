package setup

import (
	"context"

	"bailiff/internal/sys/plain"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner"
)

func (m *Machine) matters() (lines []string, _ any, _ error) {
	var data struct {
		Findings int    `json:"findings"`
		Open     int    `json:"open"`
		Waiting  int    `json:"awaiting_judge"`
		Runner   string `json:"runner,omitempty"`
	}
	cases, err := runner.Cases(m.Home, m.Now)
	for _, c := range cases {
		switch {
		case c.State == procedure.Ready:
			data.Waiting++
		case c.Finding() != nil && (c.Lapses().IsZero() || m.Now.Before(c.Lapses())):
			data.Findings++
		case c.Finding() == nil && c.Stands():
			data.Open++
		}
	}
	if data.Findings+data.Open > 0 {
		lines = append(lines, plain.Count(data.Findings+data.Open, "thing")+" that an agent has not put right: see `bailiff matter list --open`")
	}
	if data.Waiting > 0 {
		lines = append(lines, plain.Count(data.Waiting, "matter")+" for you to decide: see `bailiff matter list`")
	}
	if system, enabled := runner.Enabled(m.Home); enabled {
		data.Runner, lines = string(system), append(lines, "the runner is enabled, under "+string(system))
	}
	return lines, data, err
}

func (m *Machine) probeRunner(ctx context.Context) (found []Finding) {
	if system, enabled := runner.Enabled(m.Home); enabled && !runner.Loaded(ctx, m.Home) {
		found = append(found, warning("the runner was enabled, and "+string(system)+" no longer has it", "bailiff runner enable"))
	}
	cases, err := runner.Cases(m.Home, m.Now)
	if err != nil {
		found = append(found, problem(err.Error(), ""))
	}
	for _, c := range cases {
		if c.Stopped() {
			found = append(found, warning(c.ID+" is stopped: "+c.Trouble, "bailiff matter retry "+c.ID))
		}
	}
	return found
}

func (m *Machine) planUnschedule() Plan {
	system, enabled := runner.Enabled(m.Home)
	if !enabled {
		return nil
	}
	return Plan{{Path: string(system), What: "remove the runner's job", apply: func(ctx context.Context) error { return runner.Disable(ctx, m.Home) }}}
}
