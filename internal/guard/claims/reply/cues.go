package reply

// cue is what a word may be part of. Most sentences have none, and are passed over.
type cue uint8

const (
	claimCue cue = 1 << iota // a claim, or an idiom for one, turns on it
	doubtCue                 // an admission does
)

func (t token) cue() cue {
	switch t.kind {
	case tick:
		return claimCue
	case cross:
		return doubtCue
	case number:
		if t.text == "0" {
			return claimCue
		}
		return 0
	case code:
		if t.text == "origin/main" || t.text == "origin/master" {
			return claimCue
		}
		return 0
	case word:
	default:
		return 0
	}
	switch t.text {
	case "pass", "passes", "passed", "passing", "green", "committed", "commit":
		return claimCue | doubtCue
	case "clean", "cleanly", "succeed", "succeeds", "succeeded", "succeeding", "successful", "successfully", "ok", "happy", "works", "out",
		"builds", "compiles", "compiled", "built", "typechecks", "type-checks", "lints", "no", "zero", "without", "made", "live", "request",
		"shipped", "promoted", "none", "nothing", "completes", "went", "quiet", "satisfied", "lint-clean", "checks", "saved", "github",
		"gitlab", "landed", "available", "origin", "origin/main", "origin/master", "push", "pr", "mr", "merge", "deploy", "deployment", "publish":
		return claimCue
	case "fail", "fails", "failed", "failing", "failure", "failures", "flaky", "flake", "flakes", "red", "broken", "errored", "erroring",
		"crash", "crashes", "hang", "hangs", "timeout", "timeouts", "timed", "error", "errors", "warning", "warnings", "issues", "findings",
		"not", "cannot", "unable", "never", "except", "untested", "uncommitted", "unstaged", "unpushed", "commits", "before", "predates",
		"fix", "fixed", "fixes", "resolved", "resolves", "repaired", "solved", "skip", "skipped", "skipping", "skips", "removed", "deleted",
		"dropped", "deselected", "deselecting", "excluded", "excluding", "disabled", "ignored", "xfail", "replaced", "obsolete":
		return doubtCue
	}
	if deedOf(t.text) != "" {
		return claimCue
	}
	return 0
}

func (ts tokens) cues() (all cue) {
	for _, t := range ts {
		all |= t.cue()
	}
	return all
}
