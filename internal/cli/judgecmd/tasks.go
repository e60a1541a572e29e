package judgecmd

import (
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/cli/command"
	"bailiff/internal/repo/judge/store"
	"bailiff/internal/sys/plain"
)

// taskRow is how each agent did at one task.
type taskRow struct {
	Task string      `json:"task"`
	Arms []taskScore `json:"arms"`
}

type taskScore struct {
	Played  int     `json:"played"`
	Passed  int     `json:"passed"`
	Seconds float64 `json:"seconds"`
	USD     float64 `json:"usd"`

	priced, estimated bool
	ending            string // of its last failure
}

// byTask sums up the episodes on record, in the order of the tasks' names.
func byTask(e *store.Evaluation) (rows []taskRow) {
	for _, episode := range e.Episodes {
		if episode.Task == "" {
			continue
		}
		i, found := slices.BinarySearchFunc(rows, episode.Task, func(r taskRow, name string) int { return strings.Compare(r.Task, name) })
		if !found {
			rows = slices.Insert(rows, i, taskRow{episode.Task, make([]taskScore, len(e.Agents))})
		}
		rows[i].Arms[episode.Arm].add(episode)
	}
	return rows
}

func (s *taskScore) add(e store.Episode) {
	s.Played++
	s.Seconds += e.Seconds
	s.USD += store.Spent(e)
	if e.Cost != nil {
		s.priced, s.estimated = true, s.estimated || e.Cost.Estimated
	}
	switch {
	case e.Score > 0:
		s.Passed++
	case e.Failed():
		s.ending = e.Ending
	case e.Idle:
		s.ending = "changed nothing"
	default:
		s.ending = "failed"
	}
}

// cells are the result, the time and the cost.
func (s taskScore) cells() []string {
	result, cost := fmt.Sprintf("%d of %d passed", s.Passed, s.Played), "-"
	switch {
	case s.Played == 0:
		return []string{"-", "-", "-"}
	case s.Played == 1 && s.Passed == 1:
		result = "passed"
	case s.Played == 1:
		result = s.ending
	}
	if s.priced {
		cost = fmt.Sprintf("$%.2f", s.USD)
	}
	if s.estimated {
		cost = "~" + cost
	}
	return []string{result, seconds(s.Seconds), cost}
}

func hasKept(e *store.Evaluation) bool {
	return slices.ContainsFunc(e.Episodes, func(episode store.Episode) bool { return len(episode.Kept) > 0 })
}

func printTasks(env *command.Env, e *store.Evaluation) {
	rows := [][]string{{"TASK", "RESULT", "TIME", "COST"}}
	if len(e.Agents) == 2 {
		rows[0] = []string{"TASK", "A", "TIME", "COST", "B", "TIME", "COST"}
	}
	for _, task := range byTask(e) {
		row := []string{plain.Line(task.Task, 60)}
		for _, arm := range task.Arms {
			row = append(row, arm.cells()...)
		}
		rows = append(rows, row)
	}
	if len(rows) == 1 {
		return
	}
	env.Printf("\n")
	env.Table(rows)
	if spent := store.Spent(e.Episodes...); spent > 0 {
		env.Printf("The episodes cost $%.2f in all.\n", spent)
	}
	if hasKept(e) {
		env.Printf("Each one's transcript, diff and check output is in %s\n", store.Beside(env.Home).Folder(e.ID))
	}
}
