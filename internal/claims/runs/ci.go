package runs

import (
	"strings"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/secret"
)

// bots put their reports among a pull request's checks, and are not what "CI" means.
const bots set = "vercel netlify codecov coveralls sonarcloud snyk cla rabbit bugbot review"

// ciOutcome reads how CI stands from what `gh pr checks` or `gh run` printed. A command that watches prints
// each state in turn, and a list of runs holds old ones, so only a job that failed or a plain table is trusted.
func ciOutcome(run entry.Run, text string) (state, note string) {
	table := strings.HasPrefix(run.Command, "gh pr checks")
	one := strings.HasPrefix(run.Command, "gh run watch")
	state = entry.StateUnknown
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		name, rest, _ := strings.Cut(line, "\t")
		result, _, _ := strings.Cut(rest, "\t")
		switch {
		case table && result == "fail" && !bots.Any(nameParts(name+" ")):
			return entry.StateFail, secret.Note(name, 100)
		case one && strings.Contains(line, "completed with 'failure'"):
			return entry.StateFail, secret.Note(line, 100)
		case table && result == "pending" && !strings.Contains(run.Command, "--watch") && named([]string{name}).does&checks != 0:
			state = entry.StateEmpty // a reviewer's bot that is still at work is not CI
		case table && result == "pass" && state != entry.StateEmpty && run.Filter == "", one && strings.Contains(line, "completed with 'success'"):
			state = entry.StatePass
		}
	}
	return state, ""
}
